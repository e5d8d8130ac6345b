package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// list is a tree as the operator sees it: filtered, folded and with a cursor.
// Nothing in it takes more than one pass over the nodes.
type list struct {
	*ledger
	grouping grouping
	nodes    tree

	filter model.Selector
	// hidden says which diffs the filter leaves out.
	hidden []bool
	// sums[n] is the tally of all nodes before n.
	sums []tally

	// folds has what the operator opened or closed, with no filter on.
	folds    map[nodeKey]bool
	unfolded []bool

	// rows has the visible nodes, in order. The cursor and the top are positions in it.
	rows        []int
	cursor, top int
	selection   selection
}

// tally counts diffs that pass the filter. Open, accepted and ignored count only decidable ones.
type tally struct{ diffs, open, accepted, ignored, destroys int32 }

func (t tally) decidable() int { return int(t.open + t.accepted + t.ignored) }

// nodeKey names a node across reviews.
type nodeKey struct {
	kind       nodeKind
	section    view.Section
	root, name string
}

func newList(l *ledger) *list {
	s := &list{ledger: l, folds: map[nodeKey]bool{}}
	s.rebuild()
	s.toFirstDiff()
	return s
}

// rebuild works everything out again from the review, the grouping and the filter.
func (l *list) rebuild() {
	l.hidden = l.hiddenBy(l.filter)
	if l.trees[l.grouping] == nil {
		l.grouping = byOrigin
	}
	l.replant()
}

func (l *list) replant() {
	l.nodes, l.selection = l.trees[l.grouping], selection{}
	l.recount()
	l.unfolded = resized(l.unfolded, len(l.nodes))
	for n := range l.nodes {
		l.unfolded[n] = l.nodes[n].end > n+1 && l.startsOpen(n)
	}
	l.layOut()
}

func resized[Element bool | tally](elements []Element, size int) []Element {
	return slices.Grow(elements[:0], size)[:size]
}

func (l *list) startsOpen(n int) bool {
	node := &l.nodes[n]
	if !l.filter.IsZero() {
		return node.kind != diffNode || node.startsOpen || l.hidden[node.diff]
	}
	if len(l.folds) > 0 {
		if open, chosen := l.folds[l.keyOf(n)]; chosen {
			return open
		}
	}
	return node.startsOpen
}

func (l *list) keyOf(n int) nodeKey {
	d := l.diffOf(n)
	key := nodeKey{kind: l.nodes[n].kind}
	if l.grouping.hasSections() && key.kind != diffNode {
		key.section = view.OriginSection(d)
	}
	switch key.kind {
	case sectionNode:
	case resourceNode:
		key.root, key.name = d.Root, d.Address.String()
	case moduleNode:
		key.root, key.name = d.Root, d.Address.ModuleInstance()
	default:
		key.name = string(d.ID)
	}
	return key
}

func (l *list) diffOf(n int) *model.Diff { return &l.Diffs[l.nodes[n].diff] }

// recount brings the tallies up to date with the decisions.
func (l *list) recount() {
	l.sums = resized(l.sums, len(l.nodes)+1)
	var sum tally
	for n := range l.nodes {
		if node := &l.nodes[n]; node.kind == diffNode && !l.hidden[node.diff] {
			sum.add(l.Traits[node.diff], l.decisions[node.diff])
		}
		l.sums[n+1] = sum
	}
}

func (t *tally) add(traits view.Trait, decision model.Decision) {
	t.diffs++
	if traits.Has(view.Destroying) && decision != model.Ignore {
		t.destroys++
	}
	switch {
	case !traits.Has(view.Decidable):
	case decision == model.Accept:
		t.accepted++
	case decision == model.Ignore:
		t.ignored++
	default:
		t.open++
	}
}

// tallyOf counts a node and all below it.
func (l *list) tallyOf(n int) tally { return l.between(n, l.nodes[n].end) }

func (l *list) between(first, end int) tally {
	a, b := l.sums[first], l.sums[end]
	return tally{b.diffs - a.diffs, b.open - a.open, b.accepted - a.accepted, b.ignored - a.ignored, b.destroys - a.destroys}
}

// below returns the diffs at and below a node that pass the filter.
func (l *list) below(n int) []int { return l.appendDiffs(nil, n, l.nodes[n].end) }

func (l *list) appendDiffs(diffs []int, first, end int) []int {
	diffs = slices.Grow(diffs, int(l.between(first, end).diffs))
	for _, node := range l.nodes[first:end] {
		if node.kind == diffNode && !l.hidden[node.diff] {
			diffs = append(diffs, node.diff)
		}
	}
	return diffs
}

func (l *list) layOut() {
	l.rows = l.rows[:0]
	for n := 0; n < len(l.nodes); {
		shown := l.tallyOf(n).diffs > 0
		if shown {
			l.rows = append(l.rows, n)
		}
		if shown && l.unfolded[n] {
			n++
		} else {
			n = l.nodes[n].end
		}
	}
	l.moveBy(0)
}

// foldable reports whether a node has anything to show below it.
func (l *list) foldable(n int) bool { return l.between(n+1, l.nodes[n].end).diffs > 0 }

func (l *list) setOpen(n int, open bool) {
	l.unfolded[n] = open
	if l.filter.IsZero() {
		l.folds[l.keyOf(n)] = open
	}
}

func (l *list) setFilter(filter model.Selector) {
	at := l.bookmark()
	l.filter = filter
	l.rebuild()
	if filter.IsZero() {
		l.returnTo(at)
	} else {
		l.toFirstDiff()
	}
}

func (l *list) regroup() {
	at := l.bookmark()
	if l.grouping = (l.grouping + 1) % groupingCount; l.trees[l.grouping] == nil {
		l.grouping++
	}
	clear(l.folds)
	l.replant()
	l.returnTo(at)
}

// replace shows the next review, with the cursor where it was.
func (l *list) replace(next *index, newIndexes succession) {
	at := l.bookmark()
	if at.diff != none {
		if diff, found := next.Positions[l.Diffs[at.diff].ID]; found {
			at.diff = diff
		} else if len(newIndexes[at.diff]) > 0 {
			at.diff = newIndexes[at.diff][0]
		} else {
			at.diff = none
		}
	}
	l.moveTo(next, newIndexes)
	wasAtTop := l.top == 0
	l.rebuild()
	if l.returnTo(at); wasAtTop {
		l.top = 0 // so that a section which has come first is seen
	}
}
