package model

import (
	"strings"
	"testing"
)

func TestASelectionTreatsEachDoubtInItsOwnWay(t *testing.T) {
	address, _ := ParseAddress("a.web")
	diff := func(origin Origin, doubt Doubt, change func(*Diff)) Diff {
		d := Diff{ID: "d", Address: address, Path: AttributePath("size"), Planned: true, Origin: origin, Doubt: doubt, Desired: NumberValue("1")}
		if change != nil {
			change(&d)
		}
		return d
	}
	asked := func(d *Diff) { d.Ruling = Ruling{Standing: Asks, Rule: &Rule{}} }
	on := func(side Side) func(*Diff) { return func(d *Diff) { d.Cause = &Cause{Side: side} } }
	for _, c := range []struct {
		diff                 Diff
		accept, ignore, want string
	}{
		{diff(Drift, NeverAsked, nil), "", "origin:drift", "ignore"},
		{diff(Edit, Unconfirmed, nil), "", "origin:drift", "undecided"},
		{diff(Edit, Disputed, nil), "", "", "undecided"},
		{diff(Edit, Disputed, nil), "", "origin:drift", "asks"},
		{diff(Edit, Disputed, nil), "origin:config", "", "asks"},
		{diff(Conflict, Disputed, nil), "origin:config", "", "ignore"},
		{diff(Edit, Disputed, nil), "", "origin:drift type:other;address:a.web path:size", "ignore"},
		{diff(Edit, Disputed, nil), "address:a.web path:size", "origin:drift", "accept"},
		{diff(Edit, Disputed, on(OnBranch)), "edit:branch", "", "asks"},
		{diff(Drift, NeverAsked, asked), "", "origin:drift", "the rule asks"},
		{diff(Drift, NeverAsked, asked), "origin:config", "", "the rule asks"},
		{diff(Drift, NeverAsked, asked), "", "path:size", "ignore"},
		{diff(Edit, NoDoubt, on(OnBranch)), "edit:branch", "", "accept"},
		{diff(Edit, NoDoubt, on(OnBase)), "edit:branch", "", "ignore"},
		{diff(Drift, NoDoubt, on(Behind)), "edit:branch;edit:base", "", "ignore"},
		{diff(Edit, Unconfirmed, nil), "edit:branch", "", "ignore"},
	} {
		other := Diff{ID: "other", Origin: Drift}
		other.Address, _ = ParseAddress("other.x")
		review := &Review{Diffs: []Diff{c.diff, other}, Base: "main"}
		choices, err := review.Choose(Selection{Accept: selectorsIn(t, c.accept), Ignore: selectorsIn(t, c.ignore)})
		decisions := review.Decide(choices)
		got := decisions[0].String()
		if len(review.Questions(decisions)) > 0 {
			got = "the rule asks"
		} else if choices["d"].Asks {
			got = "asks"
		}
		if err != nil || got != c.want {
			t.Errorf("%s with doubt %d, --accept %q --ignore %q: got %s, %v; want %s", c.diff.Origin, c.diff.Doubt, c.accept, c.ignore, got, err, c.want)
		}
	}
}

func TestTheEditTermNeedsABase(t *testing.T) {
	if _, err := (&Review{}).Choose(Selection{Ignore: selectorsIn(t, "!edit:branch")}); err == nil || !strings.Contains(err.Error(), "needs --base") {
		t.Error(err)
	}
}

func TestAcceptingDriftAsksAboutAKnockOnThatMayHideAnEdit(t *testing.T) {
	cause, reader := Diff{ID: "cause", Origin: Drift, Planned: true}, Diff{ID: "reader", Origin: Drift, Planned: true, Doubt: MayHideEdit, CausedBy: []DiffID{"cause"}}
	reader.Address, _ = ParseAddress("a.reader")
	review := &Review{Diffs: []Diff{cause, reader}}
	for accept, asks := range map[string]bool{"origin:drift": true, "origin:drift;origin:config": false, "origin:config": false} {
		if choices, _ := review.Choose(Selection{Accept: selectorsIn(t, accept)}); choices["reader"].Asks != asks {
			t.Errorf("--accept %s: %+v", accept, choices)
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
