package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// ledger has the operator's choices on a review, what follows from them, and their history.
type ledger struct {
	*index
	choices      []model.Choice
	decisions    []model.Decision
	done, undone []step
}

// step is what one undo takes back.
type step struct {
	// label says what was done, such as "accepting 3 diffs".
	label string
	edits []edit
	rules []model.Rule
	// notEdited is set once the operator has confirmed that the rules cover no edit.
	notEdited bool
}

type edit struct {
	diff          int
	before, after model.Choice
}

// newLedger starts from earlier choices, and says how many of them found their diff.
func newLedger(x *index, earlier model.Choices) (l *ledger, restored int) {
	l = &ledger{index: x, choices: make([]model.Choice, len(x.Diffs))}
	for id, choice := range earlier {
		if diff, found := x.Positions[id]; found && choice.Decision != model.Undecided {
			l.choices[diff] = choice
			restored++
		}
	}
	l.decisions = l.decide(l.choices)
	return l, restored
}

// open reports whether a diff still waits for a decision.
func (l *ledger) open(diff int) bool {
	return l.Traits[diff].Has(view.Decidable) && l.decisions[diff] == model.Undecided
}

// edits returns what it takes to give diffs the choice.
func (l *ledger) edits(diffs []int, choice model.Choice) []edit {
	edits := make([]edit, 0, len(diffs))
	for _, diff := range diffs {
		if l.choices[diff] != choice {
			edits = append(edits, edit{diff, l.choices[diff], choice})
		}
	}
	return edits
}

// wouldBe returns the decision on a diff if it had the given choice.
func (l *ledger) wouldBe(diff int, choice model.Choice) model.Decision {
	choices := slices.Clone(l.choices)
	choices[diff] = choice
	return l.decide(choices)[diff]
}

func (l *ledger) do(s step) {
	l.undone = append(l.undone[:0], s)
	l.redo()
}

func (l *ledger) undo() step {
	s := shift(&l.done, &l.undone)
	for _, e := range s.edits {
		l.choices[e.diff] = e.before
	}
	l.decisions = l.decide(l.choices)
	return s
}

func (l *ledger) redo() step {
	s := shift(&l.undone, &l.done)
	for _, e := range s.edits {
		l.choices[e.diff] = e.after
	}
	l.decisions = l.decide(l.choices)
	return s
}

func shift(from, to *[]step) step {
	s := *latest(*from)
	*from, *to = (*from)[:len(*from)-1], append(*to, s)
	return s
}

func latest(steps []step) *step { return &steps[len(steps)-1] }

// snapshot returns a function that gives the present choices by ID. It may be called later, from any goroutine.
func (l *ledger) snapshot() func() model.Choices {
	diffs, choices := l.Diffs, slices.Clone(l.choices)
	return func() model.Choices {
		byID := model.Choices{}
		for i, choice := range choices {
			if choice.Decision != model.Undecided {
				byID[diffs[i].ID] = choice
			}
		}
		return byID
	}
}

// forgetRuleSteps drops the saving of rules from the history, once the rules have been changed in another way.
func (l *ledger) forgetRuleSteps() {
	savesRules := func(s step) bool { return len(s.rules) > 0 }
	l.done, l.undone = slices.DeleteFunc(l.done, savesRules), slices.DeleteFunc(l.undone, savesRules)
}
