package model

import (
	"strings"
	"testing"
)

// guess returns a planned diff at a.NAME with a best guess and other possible origins. With no other, it is proven.
func guess(name string, origin Origin, others ...Origin) Diff {
	address, _ := ParseAddress("a." + name)
	path := AttributePath("size")
	return Diff{
		ID: NewDiffID("", address, "", path), Address: address, Path: path, Action: Update, Planned: true, Desired: NumberValue("1"),
		Verdict: Verdict{Origin: origin, Certain: len(others) == 0, By: ByPlan, Or: SetOf(others...)},
	}
}

// outcomes says what a selection does with each diff. A question is "ask", followed by its best guess.
func outcomes(t *testing.T, s Selection, diffs ...Diff) string {
	t.Helper()
	review := &Review{Diffs: diffs, Base: "main"}
	choices, err := review.Choose(s)
	if err != nil {
		t.Fatal(err)
	}
	words := map[Decision]string{Undecided: "apply", Accept: "apply", Ignore: "keep"}
	var all []string
	for i, decision := range review.Decide(choices) {
		all = append(all, words[decision])
		for _, q := range review.Questions(choices) {
			if q.ID == diffs[i].ID {
				all[i] = "ask:" + words[q.Guess]
			}
		}
	}
	return strings.Join(all, " ")
}

func TestASelectionAsksWhereItWouldTreatThePossibleOriginsDifferently(t *testing.T) {
	ruled := func(d Diff) Diff { d.Ruling = Ruling{Standing: Asks, Rule: &Rule{}}; return d }
	on := func(side Side, d Diff) Diff { d.Cause = &Cause{Side: side}; return d }
	edit, drift := guess("web", Edit, Drift, Conflict), guess("web", Drift, Edit, Conflict)
	secret := guess("web", Conflict, Drift)
	secret.Certain = true
	for _, c := range []struct {
		diff                 Diff
		accept, ignore, want string
	}{
		{edit, "", "", "apply"},
		{drift, "", "", "apply"},
		{edit, "", "origin:drift", "ask:apply"},
		{drift, "", "origin:drift", "ask:keep"},
		{edit, "origin:config", "", "ask:apply"},
		{edit, "", "origin:normalization", "apply"},
		{edit, "", "origin:drift;origin:config;origin:conflict", "keep"},
		{edit, "", "address:a.web", "keep"},
		{edit, "", "origin:drift;address:a.web path:size", "keep"},
		{guess("web", Edit), "", "origin:drift", "apply"},
		{guess("web", Drift), "", "origin:drift", "keep"},
		{guess("web", Conflict), "", "origin:drift", "apply"},
		{guess("web", Conflict, Drift), "origin:config", "", "keep"},
		{guess("web", Normalization, Drift), "", "origin:drift", "keep"},
		{guess("web", Normalization, Edit), "", "origin:normalization", "apply"},
		{secret, "", "origin:drift", "ask:apply"},
		{ruled(drift), "", "", "ask:keep"},
		{ruled(edit), "", "", "ask:apply"},
		{ruled(drift), "", "origin:drift", "ask:keep"},
		{ruled(drift), "", "path:size", "keep"},
		{ruled(drift), "path:size", "", "apply"},
		{on(OnBranch, edit), "edit:branch", "", "ask:apply"},
		{on(OnBranch, guess("web", Edit)), "edit:branch", "", "apply"},
		{on(OnBase, guess("web", Edit)), "edit:branch", "", "keep"},
		{on(Behind, drift), "", "", "ask:apply"},
		{on(Behind, drift), "", "edit:behind", "keep"},
		{on(Behind, drift), "edit:behind", "", "apply"},
		{on(Behind, drift), "edit:branch;edit:base", "", "keep"},
	} {
		if got := outcomes(t, Selection{Accept: selectorsIn(t, c.accept), Ignore: selectorsIn(t, c.ignore)}, c.diff); got != c.want {
			t.Errorf("%s or %v, --accept %q --ignore %q: got %s, want %s", c.diff.Origin, c.diff.Or.List(), c.accept, c.ignore, got, c.want)
		}
	}
}

func TestAnAnswerSettlesItsOwnDiffAlone(t *testing.T) {
	diffs := []Diff{guess("asked", Edit, Drift), guess("open", Drift, Edit), guess("edited", Edit), guess("drifted", Drift)}
	drift, answer := selectorsIn(t, "origin:drift"), selectorsIn(t, diffs[0].Answer().String())
	for want, s := range map[string]Selection{
		"ask:apply ask:keep apply keep": {Ignore: drift},
		"apply ask:keep apply keep":     {Ignore: drift, Accept: answer},
		"keep ask:keep apply keep":      {Ignore: append(answer, drift...)},
		"apply apply apply keep":        {Ignore: drift, Accept: selectorsIn(t, "is:question")},
		"apply apply apply apply":       {Ignore: answer},
	} {
		if got := outcomes(t, s, diffs...); got != want {
			t.Errorf("%v: got %s, want %s", s, got, want)
		}
	}
}

func TestAnAnswerAboutTheOrderOfAListSettlesNoneOfItsItems(t *testing.T) {
	at := func(text string) Diff {
		d := guess("web", Edit, Drift)
		d.Path, _ = ParsePath(text)
		d.ID = NewDiffID("", d.Address, "", d.Path)
		return d
	}
	order, first, second := at("args"), at(`args["a"]`), at(`args["b"]`)
	keepOrder := selectorsIn(t, "origin:drift;"+order.Answer().String())
	if got := outcomes(t, Selection{Ignore: keepOrder, Accept: []Selector{first.Answer()}}, order, first, second); got != "keep apply ask:apply" {
		t.Errorf("with a change of order: got %s", got)
	}
	if got := outcomes(t, Selection{Ignore: keepOrder}, first, second); got != "keep keep" {
		t.Errorf("with none, the path stands for all below it: got %s", got)
	}
}

func TestAnAnswerToASelectionThatLeavesEditsOutSaysSo(t *testing.T) {
	review := &Review{Diffs: []Diff{guess("asked", Edit, Drift)}}
	drift, answer := selectorsIn(t, "origin:drift"), selectorsIn(t, "is:question")
	for want, s := range map[bool]Selection{false: {Ignore: append(answer, drift...)}, true: {Accept: drift, Ignore: answer}} {
		if choices, _ := review.Choose(s); choices[review.Diffs[0].ID] != (Choice{Decision: Ignore, Answers: true, LeavesEdits: want, LeavesInputs: want}) {
			t.Errorf("%v: got %+v", s, choices)
		}
	}
}

func TestTheTreatmentOfEachVerdict(t *testing.T) {
	with := func(d Diff, change func(*Diff)) Diff { change(&d); return d }
	byGit := func(d *Diff) { d.By = ByGit }
	for reason, c := range map[string]struct {
		diff Diff
		want Treatment
	}{
		"a proven edit":                {guess("a", Edit), AnEdit},
		"a proven conflict":            {guess("a", Conflict), AnEdit},
		"proven drift":                 {guess("a", Drift), NotAnEdit},
		"drift or normalization":       {guess("a", Normalization, Drift), NotAnEdit},
		"what the plan leaves alone":   {with(guess("a", Edit, Drift), func(d *Diff) { d.Planned = false }), NotAnEdit},
		"an edit for want of evidence": {guess("a", Edit, Drift), Unproven},
		"what no commit asked for":     {with(guess("a", Drift, Edit), byGit), Unproven},
		"a knock-on that may hide one": {with(guess("a", Drift), func(d *Diff) { d.MayHideEdit = true }), Unproven},
		"an edit that git speaks for":  {with(guess("a", Edit, Drift), byGit), Suspected},
	} {
		if got := c.diff.Treatment(); got != c.want {
			t.Errorf("%s: got %d, want %d", reason, got, c.want)
		}
	}
}

func TestTheEditTermNeedsABase(t *testing.T) {
	if _, err := (&Review{}).Choose(Selection{Ignore: selectorsIn(t, "!edit:branch")}); err == nil || !strings.Contains(err.Error(), "needs --base") {
		t.Error(err)
	}
}

func TestAcceptingDriftAsksAboutAKnockOnThatMayHideAnEdit(t *testing.T) {
	cause, reader := guess("cause", Drift), guess("reader", Drift)
	reader.Certain, reader.MayHideEdit, reader.CausedBy = false, true, []DiffID{cause.ID}
	review := &Review{Diffs: []Diff{cause, reader}}
	for accept, asks := range map[string]bool{"origin:drift": true, "origin:drift;origin:config": false, "origin:config": false} {
		if choices, _ := review.Choose(Selection{Accept: selectorsIn(t, accept)}); choices[reader.ID].Asks != asks {
			t.Errorf("--accept %s: %+v", accept, choices)
		}
	}
}

func TestAKnockOnOfIgnoredDriftAndAnAcceptedEditIsApplied(t *testing.T) {
	drift, edit, reader := guess("drift", Drift), guess("edit", Edit), guess("reader", Drift)
	reader.CausedBy = []DiffID{drift.ID, edit.ID}
	for ignore, want := range map[string]string{"origin:drift": "keep apply apply", "origin:drift;address:a.reader": "keep apply keep"} {
		if got := outcomes(t, Selection{Ignore: selectorsIn(t, ignore)}, drift, edit, reader); got != want {
			t.Errorf("--ignore %s: got %s, want %s", ignore, got, want)
		}
	}
}

// selectorsIn reads selectors that semicolons separate.
func selectorsIn(t *testing.T, texts string) (selectors []Selector) {
	for text := range strings.FieldsFuncSeq(texts, func(r rune) bool { return r == ';' }) {
		selector, err := ParseSelector(text)
		if err != nil {
			t.Fatal(err)
		}
		selectors = append(selectors, selector)
	}
	return selectors
}
