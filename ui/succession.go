package ui

import (
	"github.com/tfsift/tfsift/model"
)

// succession lists, for each diff of a review, the diffs of the next one that take over its decision.
type succession [][]int

// unchangedIn lets a decision pass only to the same diff with the same values and consequence.
func (l *ledger) unchangedIn(next *index) succession {
	heirs := make(succession, len(l.Diffs))
	for i := range l.Diffs {
		if heir, found := next.positions[l.Diffs[i].ID]; found && unchanged(&l.Diffs[i], &next.Diffs[heir]) {
			heirs[i] = []int{heir}
		}
	}
	return heirs
}

func unchanged(a, b *model.Diff) bool {
	return a.Destroys() == b.Destroys() && a.Previous.Equal(b.Previous) && a.Live.Equal(b.Live) && a.Desired.Equal(b.Desired)
}

// recutIn is for another reading of the same plan, which may cut an attribute into other
// diffs. Where all its old diffs had one choice, the new ones get it too.
func (l *ledger) recutIn(next *index) (heirs succession, lost int) {
	type attribute struct {
		resourceKey
		name string
	}
	attributeOf := func(d *model.Diff) attribute { return attribute{resourceKey{d.Root, d.Address}, d.Path.Attribute()} }

	heirs = l.unchangedIn(next)
	provided := make([]bool, len(next.Diffs))
	givers := map[attribute]int{}
	for i := range l.Diffs {
		if len(heirs[i]) > 0 {
			provided[heirs[i][0]] = true
			continue
		}
		key := attributeOf(&l.Diffs[i])
		if giver, seen := givers[key]; !seen {
			givers[key] = i
		} else if giver != none && l.choices[giver] != l.choices[i] {
			givers[key] = none
		}
	}
	for i := range next.Diffs {
		if giver, seen := givers[attributeOf(&next.Diffs[i])]; seen && giver != none && !provided[i] {
			heirs[giver] = append(heirs[giver], i)
		}
	}
	for i := range l.Diffs {
		if l.choices[i].Decision == model.Undecided || len(heirs[i]) > 0 {
			continue
		}
		if giver := givers[attributeOf(&l.Diffs[i])]; giver == none || len(heirs[giver]) == 0 {
			lost++
		}
	}
	return heirs, lost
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
func (l *ledger) moveTo(next *index, heirs succession) {
	choices := make([]model.Choice, len(next.Diffs))
	for i, choice := range l.choices {
		for _, heir := range heirs[i] {
			choices[heir] = choice
		}
	}
	*l = ledger{next, choices, next.decide(choices), heirs.translate(l.done), heirs.translate(l.undone)}
}

func (s succession) translate(steps []step) []step {
	var kept []step
	for _, old := range steps {
		translated := old
		translated.edits = nil
		for _, e := range old.edits {
			for _, heir := range s[e.diff] {
				translated.edits = append(translated.edits, edit{heir, e.before, e.after})
			}
		}
		if len(translated.edits)+len(translated.rules) > 0 {
			kept = append(kept, translated)
		}
	}
	return kept
}
