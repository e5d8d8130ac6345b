package ui

import (
	"github.com/tfsift/tfsift/model"
)

// succession lists, for each diff of a review, the diffs of the next one that take over its decision.
type succession [][]int

// unchangedIn lets a decision pass only to the same diff with the same values and consequence.
func (l *ledger) unchangedIn(next *index) succession {
	newIndexes := make(succession, len(l.Diffs))
	for i := range l.Diffs {
		if position, found := next.Positions[l.Diffs[i].ID]; found && unchanged(&l.Diffs[i], &next.Diffs[position]) {
			newIndexes[i] = []int{position}
		}
	}
	return newIndexes
}

func unchanged(a, b *model.Diff) bool {
	return a.Destroys() == b.Destroys() && a.Previous.Equal(b.Previous) && a.Live.Equal(b.Live) && a.Desired.Equal(b.Desired)
}

// regroupedIn is for another reading of the same plan, which may cut an attribute into other
// diffs. Where all its old diffs had one choice, the new ones get it too.
func (l *ledger) regroupedIn(next *index) (newIndexes succession, lost int) {
	type attribute struct {
		root    string
		address model.Address
		name    string
	}
	attributeOf := func(d *model.Diff) attribute { return attribute{d.Root, d.Address, d.Path.Attribute()} }

	newIndexes = l.unchangedIn(next)
	provided := make([]bool, len(next.Diffs))
	oldIndexes := map[attribute]int{}
	for i := range l.Diffs {
		if len(newIndexes[i]) > 0 {
			provided[newIndexes[i][0]] = true
			continue
		}
		key := attributeOf(&l.Diffs[i])
		if oldIndex, seen := oldIndexes[key]; !seen {
			oldIndexes[key] = i
		} else if oldIndex != none && l.choices[oldIndex] != l.choices[i] {
			oldIndexes[key] = none
		}
	}
	for i := range next.Diffs {
		if oldIndex, seen := oldIndexes[attributeOf(&next.Diffs[i])]; seen && oldIndex != none && !provided[i] {
			newIndexes[oldIndex] = append(newIndexes[oldIndex], i)
		}
	}
	for i := range l.Diffs {
		if l.choices[i].Decision == model.Undecided || len(newIndexes[i]) > 0 {
			continue
		}
		if oldIndex := oldIndexes[attributeOf(&l.Diffs[i])]; oldIndex == none || len(newIndexes[oldIndex]) == 0 {
			lost++
		}
	}
	return newIndexes, lost
}

// tally counts the choices that pass on, and those that do not.
func (s succession) tally(choices []model.Choice) (kept, lost int) {
	for i, choice := range choices {
		switch {
		case choice.Decision == model.Undecided:
		case len(s[i]) > 0:
			kept++
		default:
			lost++
		}
	}
	return kept, lost
}

// moveTo carries the choices and their history over to the next review.
func (l *ledger) moveTo(next *index, newIndexes succession) {
	choices := make([]model.Choice, len(next.Diffs))
	for i, choice := range l.choices {
		for _, position := range newIndexes[i] {
			choices[position] = choice
		}
	}
	*l = ledger{next, choices, next.decide(choices), newIndexes.translate(l.done), newIndexes.translate(l.undone)}
}

func (s succession) translate(steps []step) []step {
	var kept []step
	for _, old := range steps {
		translated := old
		translated.edits = nil
		for _, e := range old.edits {
			for _, position := range s[e.diff] {
				translated.edits = append(translated.edits, edit{position, e.before, e.after})
			}
		}
		if len(translated.edits)+len(translated.rules) > 0 {
			kept = append(kept, translated)
		}
	}
	return kept
}
