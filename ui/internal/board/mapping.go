package board

import (
	"slices"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// diffMapping lists, for each diff of a review, the diffs of the next one that take over its decision.
type diffMapping [][]int

// unchangedIn lets a decision pass only to the same diff with the same values and consequence.
func (s *State) unchangedIn(next *Index) diffMapping {
	newIndexes := make(diffMapping, len(s.Diffs))
	for i := range s.Diffs {
		if position, found := next.Positions[s.Diffs[i].ID]; found && unchanged(&s.Diffs[i], &next.Diffs[position]) {
			newIndexes[i] = []int{position}
		}
	}
	return newIndexes
}

func unchanged(a, b *model.Diff) bool {
	return a.Destroys() == b.Destroys() && a.Previous.Equal(b.Previous) && a.Live.Equal(b.Live) && a.Desired.Equal(b.Desired)
}

// regroupedIn is for another reading of the same plan, which may cut an attribute into other diffs.
// Where all the attribute's old diffs had one choice, the new ones get it too. It counts the choices that are lost.
func (s *State) regroupedIn(next *Index) (newIndexes diffMapping, lost int) {
	type attribute struct {
		root    string
		address model.Address
		name    string
	}
	attributeOf := func(d *model.Diff) attribute { return attribute{d.Root, d.Address, d.Path.Attribute()} }

	newIndexes = s.unchangedIn(next)
	isOld, appeared := make([]bool, len(next.Diffs)), map[attribute][]int{}
	for _, diff := range slices.Concat(newIndexes...) {
		isOld[diff] = true
	}
	for _, diff := range slices.DeleteFunc(next.All(), func(diff int) bool { return isOld[diff] }) {
		key := attributeOf(&next.Diffs[diff])
		appeared[key] = append(appeared[key], diff)
	}
	gone := slices.DeleteFunc(s.All(), func(diff int) bool { return len(newIndexes[diff]) > 0 })
	for _, old := range view.GroupBy(gone, func(diff int) attribute { return attributeOf(&s.Diffs[diff]) }) {
		first := old[0]
		if !slices.ContainsFunc(old, func(diff int) bool { return s.choices[diff] != s.choices[first] }) {
			newIndexes[first] = appeared[attributeOf(&s.Diffs[first])]
		}
		if len(newIndexes[first]) == 0 {
			lost += len(slices.DeleteFunc(old, func(diff int) bool { return s.choices[diff].Decision == model.Undecided }))
		}
	}
	return newIndexes, lost
}

// Replace shows a new plan. A choice stays only on a diff that is unchanged.
func (b *Board) Replace(next *Index) (kept, lost int) {
	newIndexes := b.unchangedIn(next)
	for i, choice := range b.choices {
		switch {
		case choice.Decision == model.Undecided:
		case len(newIndexes[i]) > 0:
			kept++
		default:
			lost++
		}
	}
	b.moveTo(next, newIndexes)
	return kept, lost
}

// Reread shows another reading of the same plan: with schemas and history, or under other rules.
func (b *Board) Reread(next *Index) (lost int) {
	newIndexes, lost := b.regroupedIn(next)
	b.moveTo(next, newIndexes)
	return lost
}

// moveTo carries the choices, their history and the cursor over to the next review.
func (b *Board) moveTo(next *Index, newIndexes diffMapping) {
	at := b.bookmark()
	if at.diff != None {
		if diff, found := next.Positions[b.Diffs[at.diff].ID]; found {
			at.diff = diff
		} else {
			at.diff = slices.Concat(newIndexes[at.diff], []int{None})[0]
		}
	}
	choices := make([]model.Choice, len(next.Diffs))
	for i, choice := range b.choices {
		for _, position := range newIndexes[i] {
			choices[position] = choice
		}
	}
	b.Index, b.choices, b.steps = next, choices, newIndexes.translate(b.steps)
	b.sums, b.hidden = nil, next.hiddenBy(b.filter)
	b.decideAgain()
	b.unfold()
	b.returnTo(at)
}

func (m diffMapping) translate(steps []step) (kept []step) {
	for _, old := range steps {
		translated := step{label: old.label, rule: old.rule}
		for _, e := range old.edits {
			for _, position := range m[e.diff] {
				translated.edits = append(translated.edits, edit{position, e.before})
			}
		}
		if len(translated.edits) > 0 || translated.rule != nil {
			kept = append(kept, translated)
		}
	}
	return kept
}
