package model

import "cmp"

// Question is a planned diff whose decision would rest on a guess.
type Question struct {
	*Diff
	// Guess is the decision that follows if the best guess is right.
	Guess Decision
}

// Questions returns what the choices leave open: what a selection or a rule asks about, and newer work that would be undone.
func (r *Review) Questions(choices Choices) (open []Question) {
	for i, decision := range r.Decide(choices) {
		d := &r.Diffs[i]
		if choice := choices[d.ID]; choice.Asks {
			open = append(open, Question{d, choice.Decision})
		} else if d.Asks(choice, decision) {
			open = append(open, Question{d, d.guess(choice)})
		}
	}
	return open
}

// Asks reports whether a rule, or newer work that would be undone, needs an answer that the choice does not give.
// The decision is the one that [Review.Decide] returns.
func (d *Diff) Asks(choice Choice, decision Decision) bool {
	isAnswered := choice.Decision != Undecided && !choice.Bulk
	undoesNewerWork := d.Behind() && !d.KnockOn() && decision != Ignore && !isAnswered
	ruleAsks := d.Ruling.Standing == Asks && decision == Undecided
	needsAnswer := undoesNewerWork || ruleAsks
	return d.Planned && needsAnswer
}

// guess returns the decision that a choice would lead to, were the diff's origin proven.
func (d *Diff) guess(choice Choice) Decision {
	ruleKeepsIt := d.Ruling.Standing == Asks && !d.Origin.IsEdit()
	if ruleKeepsIt {
		return Ignore
	}
	return cmp.Or(choice.Decision, Accept)
}

// Answer returns the selector that settles the question about d, and decides nothing else.
func (d *Diff) Answer() Selector {
	return Selector{append(d.Selector().terms, literalTerm(IsFacet, questionWord))}
}
