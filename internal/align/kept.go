package align

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Kept is what is known of the outside changes that an earlier apply saved into a list. The values
// alone do not show them: with [a, x, b] in state and [a, c] desired, c may replace x as well as b.
type Kept struct {
	// Added has the positions of stored items that were never asked for, and Removed those of desired items that state had lost.
	Added, Removed []int
	// Changed has the position of a stored item, and of the desired one that was asked for in its place.
	Changed [][2]int
}

// KeptIn looks for those among some of the stored and the desired items of the list at a path.
type KeptIn func(list model.Path, stored, desired []model.Value) Kept

// recall notes which of the unmatched items came or went outside, and joins those that were changed there.
// It returns the pairs that differ in more than that change, for use once the surer signs have been tried.
// A block of which there can only be one is the same block, whoever added it.
func (m *matcher) recall(keptIn KeptIn) (mayBeEdited [][2]int) {
	stored, desired := m.unmatched(Previous, Desired), m.unmatched(Desired, Previous)
	if keptIn == nil || len(stored) == 0 || len(desired) == 0 || m.Shape.IsLone() {
		return nil
	}
	itemsAt := func(s Side, positions []int) (items []model.Value) {
		for _, i := range positions {
			items = append(items, m.items[s][i])
		}
		return items
	}
	kept := keptIn(model.NewPath(m.Steps...), itemsAt(Previous, stored), itemsAt(Desired, desired))
	m.kept = [3]map[int]bool{Previous: {}, Desired: {}}
	for _, i := range kept.Added {
		m.kept[Previous][stored[i]] = true
	}
	for _, j := range kept.Removed {
		m.kept[Desired][desired[j]] = true
	}
	for _, both := range kept.Changed {
		switch i, j := stored[both[0]], desired[both[1]]; {
		case differingFields(Fields(m.items[Previous][i]), Fields(m.items[Desired][j])) <= 1:
			m.join(Edited, i, j)
		case m.key(m.items[Previous][i]) == m.key(m.items[Desired][j]):
			mayBeEdited = append(mayBeEdited, [2]int{i, j})
		}
	}
	return mayBeEdited
}

// bindFlags finds the flags that were added outside with a value, as in -e x. The configuration's -e y needs an -e of its own.
func (m *matcher) bindFlags(keptIn KeptIn) {
	isFlag := func(v model.Value) bool { return v.Kind() == model.String && strings.HasPrefix(v.Reveal(), "-") }
	if !m.orderMayMatter() || !slices.ContainsFunc(m.items[Live], isFlag) {
		return
	}
	var saved []int
	if keptIn != nil {
		saved = keptIn(model.NewPath(m.Steps...), m.items[Previous], nil).Added
	}
	isAdded := func(r Row) bool { return !r.Has(Previous) || slices.Contains(saved, r[Previous]) }
	m.bound = map[int]bool{}
	for i := range len(m.items[Live]) - 1 {
		flag, value := m.items[Live][i], m.items[Live][i+1]
		if isFlag(flag) && !isFlag(value) && isAdded(m.rows[Live][i]) && isAdded(m.rows[Live][i+1]) {
			m.bound[i] = !slices.ContainsFunc(m.items[Desired], value.Equal)
		}
	}
}

// boundFlagsLast puts each bound flag behind its equals. They are numbered in this order, so it keeps the last number when one of them is removed.
func (m *matcher) boundFlagsLast(live []int) []int {
	for x := range live {
		for y := x + 1; y < len(live) && m.bound[live[x]]; y++ {
			if !m.bound[live[y]] && m.items[Live][live[x]].Equal(m.items[Live][live[y]]) {
				live[x], live[y] = live[y], live[x]
			}
		}
	}
	return live
}

func differingFields(a, b model.Value) (count int) {
	for _, field := range a.Entries() {
		if !field.Value.EqualOrBothEmpty(b.Get(field.Key)) {
			count++
		}
	}
	return count
}

// standsAlone reports whether an item was added or removed outside, so that it is neither side of an edit.
func (m *matcher) standsAlone(p Pair, s Side, i int) bool {
	r := m.rows[s][i]
	isJustAdded := s == Live && !r.Has(Previous)
	cameOrWent := isJustAdded || m.kept[Previous][r[Previous]] || m.kept[Desired][r[Desired]]
	return p != Outside && cameOrWent
}
