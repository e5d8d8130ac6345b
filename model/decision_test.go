package model_test

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

// stack has one diff of each sort that a selection treats in its own way.
func stack(t *testing.T) *model.Review {
	t.Helper()
	review := &model.Review{}
	add := func(id string, d model.Diff) {
		address, path, _ := strings.Cut(id, ":")
		var err error
		if d.Address, err = model.ParseAddress(address); err != nil {
			t.Fatal(err)
		}
		d.ID, d.Path, d.Planned = model.DiffID(id), model.AttributePath(path), true
		review.Diffs = append(review.Diffs, d)
	}
	add("a.web:size", model.Diff{Verdict: model.Verdict{Origin: model.Edit}})
	add("a.web:image", model.Diff{Verdict: model.Verdict{Origin: model.Drift}})
	add("a.web:version", model.Diff{Verdict: model.Verdict{Origin: model.Edit}, CausedBy: []model.DiffID{"a.web:size", "a.web:image"}})
	add("a.dns:target", model.Diff{Verdict: model.Verdict{Origin: model.Edit}, CausedBy: []model.DiffID{"a.web:size"}})
	add("a.db:ruled", model.Diff{Verdict: model.Verdict{Origin: model.Drift}, Ruling: model.Ruling{Standing: model.Holds}})
	add("a.db:asked", model.Diff{Verdict: model.Verdict{Origin: model.Edit}, Ruling: model.Ruling{Standing: model.Asks}})
	add("a.db:maybe", model.Diff{Verdict: model.Verdict{Origin: model.Normalization, Or: model.SetOf(model.Edit)}})
	return review
}

func TestWhatOnlyAReplacementBringsAboutGoesWithIt(t *testing.T) {
	trigger, _ := model.ParseAddress("a.trigger")
	db, _ := model.ParseAddress("a.db")
	causes := []model.DiffID{"a.trigger:size"}
	review := model.Review{Diffs: []model.Diff{
		{ID: "a.trigger:size", Address: trigger, Path: model.AttributePath("size"), Action: model.Update, Planned: true},
		{ID: "a.db:id", Address: db, Path: model.AttributePath("id"), Action: model.Replace, Planned: true, CausedBy: causes, OfReplacement: true},
		{ID: "a.db:size", Address: db, Path: model.AttributePath("size"), Action: model.Replace, Planned: true, CausedBy: causes},
		{ID: "a.db:", Address: db, Action: model.Replace, Planned: true, CausedBy: causes},
	}}
	for ignored, want := range map[model.DiffID]string{"a.db:": "uiui", "a.db:size": "uuiu", "a.trigger:size": "iiii"} {
		got := ""
		for _, decision := range review.Decide(model.Choices{ignored: {Decision: model.Ignore}}) {
			got += decision.String()[:1]
		}
		if got != want {
			t.Errorf("without %s: got %s, want %s", ignored, got, want)
		}
	}
}

func TestSelection(t *testing.T) {
	// want has a letter for each diff of the stack: accept, ignore or undecided.
	for _, test := range []struct{ reason, accept, ignore, want string }{
		{"only rules decide", "", "", "uuuuiuu"},
		{"an accept ignores the rest, and knock-ons follow", "path:size", "", "aiaaiii"},
		{"a knock-on goes when all its causes do", "", "address:a.web", "iiiiiuu"},
		{"a knock-on stays while one cause does", "", "path:size", "iuuiiuu"},
		{"a knock-on cannot be split from a cause in its resource", "", "path:version", "uuuuiuu"},
		{"a knock-on in another resource can be held", "", "address:a.dns", "uuuiiuu"},
		{"ignore beats accept", "address:a.web", "path:image", "aiaaiii"},
		{"a broad accept neither beats a rule nor answers it", "address:a.db", "", "iiiiiua"},
		{"an accept with a path beats a rule", "path:ruled", "", "iiiiaii"},
		{"ignoring an origin passes by what is uncertain", "", "origin:normalization", "uuuuiuu"},
		{"an uncertain diff can be ignored by name", "", "path:maybe", "uuuuiui"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			review := stack(t)
			choices, err := review.Choose(model.Selection{Accept: selectors(t, test.accept), Ignore: selectors(t, test.ignore)})
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			for _, decision := range review.Decide(choices) {
				got += decision.String()[:1]
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestSelectorThatMatchesNothingIsAnError(t *testing.T) {
	_, err := stack(t).Choose(model.Selection{Ignore: selectors(t, "address:a.wbe")})
	if err == nil || !strings.Contains(err.Error(), "'address:a.wbe' matches no change") {
		t.Errorf("got %v", err)
	}
}

func selectors(t *testing.T, text string) []model.Selector {
	t.Helper()
	if text == "" {
		return nil
	}
	selector, err := model.ParseSelector(text)
	if err != nil {
		t.Fatal(err)
	}
	return []model.Selector{selector}
}

func TestAcceptingACauseDoesNotAnswerAQuestionAboutItsKnockOn(t *testing.T) {
	cause := model.Diff{ID: "cause", Address: model.OutputAddress("a"), Planned: true}
	knockOn := model.Diff{ID: "knock-on", Planned: true, CausedBy: []model.DiffID{"cause"}, Ruling: model.Ruling{Standing: model.Asks}}
	review := model.Review{Diffs: []model.Diff{cause, knockOn}}
	for _, c := range []struct{ cause, own, want model.Decision }{
		{model.Accept, model.Undecided, model.Undecided},
		{model.Undecided, model.Accept, model.Accept},
		{model.Ignore, model.Undecided, model.Ignore},
	} {
		if got := review.Decide(model.Choices{"cause": {Decision: c.cause}, "knock-on": {Decision: c.own}})[1]; got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func TestAnIgnoredReaderOfAChangeThatStaysIsListedAsLeft(t *testing.T) {
	review := stack(t)
	size, reader := &review.Diffs[0], &review.Diffs[3]
	review.Diffs[2].Planned = false
	decisions := make([]model.Decision, len(review.Diffs))
	decisions[0], decisions[3] = model.Ignore, model.Ignore
	for isPlanned, want := range map[bool]*model.Diff{true: size, false: reader} {
		size.Planned = isPlanned
		if left := review.Outcome(decisions).Left; len(left) != 1 || left[0] != want {
			t.Errorf("with a cause that is planned (%t): got %d diffs, want only %s", isPlanned, len(left), want.ID)
		}
	}
}
