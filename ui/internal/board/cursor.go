package board

import (
	"slices"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// MoveBy moves the cursor down, or up.
func (b *Board) MoveBy(rows int) { b.cursor = max(min(b.cursor+rows, len(b.rows)-1), 0) }

// ToUndecided goes to the next row that has something to decide, and reports whether there is one.
func (b *Board) ToUndecided() bool {
	return b.seek(1, func(n int) bool {
		if b.unfolded[n] {
			return b.between(n, n+1).Undecided > 0
		}
		return b.TallyOf(n).Undecided > 0
	})
}

// ToHeading goes to the nearest heading in a direction, +1 or -1.
func (b *Board) ToHeading(direction int) {
	b.seek(direction, func(n int) bool { return b.nodes[n].Kind == Heading })
}

// seek moves the cursor to the next wanted row in a direction. From one end of the list it goes on at the other.
func (b *Board) seek(direction int, wanted func(n int) bool) bool {
	size := len(b.rows)
	for distance := 1; distance <= size; distance++ {
		if row := (b.cursor + direction*distance + size) % size; wanted(b.rows[row]) {
			b.cursor = row
			return true
		}
	}
	return false
}

// ToDiff puts the cursor on a diff's own row, and drops the filter if that hides it.
func (b *Board) ToDiff(diff int) {
	if b.hidden[diff] {
		b.SetFilter(model.Selector{})
	}
	b.reveal(b.nodeOf(diff))
}

func (b *Board) toFirstChange() {
	b.cursor = max(slices.IndexFunc(b.rows, func(n int) bool {
		node := &b.nodes[n]
		isMatch := node.Kind == DiffRow && !b.hidden[node.Diff]
		return isMatch || node.Kind == Folded
	}), 0)
}

// toNode puts the cursor on a node, or on the nearest row above it.
func (b *Board) toNode(n int) {
	row, visible := slices.BinarySearch(b.rows, n)
	if !visible {
		row--
	}
	b.cursor = max(row, 0)
}

// reveal opens whatever hides a node, and puts the cursor on it.
func (b *Board) reveal(n int) {
	for above := b.nodes[n].Parent; above != None; above = b.nodes[above].Parent {
		if !b.unfolded[above] {
			b.setOpen(above, true)
		}
	}
	b.layOut()
	b.toNode(n)
}

func (b *Board) nodeOf(diff int) int {
	return slices.IndexFunc(b.nodes, func(n Node) bool { return n.Kind == DiffRow && n.Diff == diff })
}

// bookmark is the cursor's place, named by its diff, so that it can be found again after the rows have changed.
type bookmark struct {
	diff int
	kind Kind
}

func (b *Board) bookmark() bookmark {
	if n := b.Current(); n != None {
		return bookmark{b.nodes[n].Diff, b.nodes[n].Kind}
	}
	return bookmark{diff: None}
}

// returnTo goes to the bookmark's diff, or to the row of its kind that the diff is in.
func (b *Board) returnTo(at bookmark) {
	if at.diff == None || b.hidden[at.diff] {
		return
	}
	n := b.nodeOf(at.diff)
	for above := n; above != None; above = b.nodes[above].Parent {
		if b.nodes[above].Kind == at.kind {
			n = above
			break
		}
	}
	b.reveal(n)
}

// Fold opens or closes the cursor's row. Closing a closed one goes to its parent.
func (b *Board) Fold(open bool) {
	switch n := b.Current(); {
	case n == None:
	case b.nodes[n].end > n+1 && b.unfolded[n] != open:
		b.setOpen(n, open)
		b.layOut()
	case !open && b.nodes[n].Parent != None:
		b.toNode(b.nodes[n].Parent)
	}
}

// nodeKey names a node across reviews.
type nodeKey struct {
	kind    Kind
	section view.Section
	diff    model.DiffID
}

func (b *Board) keyOf(n int) nodeKey {
	key := nodeKey{kind: b.nodes[n].Kind, section: b.nodes[n].Section}
	if key.kind != Heading {
		key.diff = b.Diffs[b.nodes[n].Diff].ID
	}
	return key
}

func (b *Board) setOpen(n int, open bool) {
	if b.unfolded[n] = open; b.filter.IsZero() {
		b.folds[b.keyOf(n)] = open
	}
}

// unfold opens what starts open and what the operator has opened. Under a filter, it opens all that leads to a match.
func (b *Board) unfold() {
	b.selected, b.unfolded = nil, make([]bool, len(b.nodes))
	for n := range b.nodes {
		node := &b.nodes[n]
		open := node.startsOpen
		switch {
		case node.end == n+1:
			open = false
		case !b.filter.IsZero():
			open = open || node.Kind != DiffRow || b.hidden[node.Diff]
		case len(b.folds) > 0:
			if chosen, found := b.folds[b.keyOf(n)]; found {
				open = chosen
			}
		}
		b.unfolded[n] = open
	}
	b.layOut()
}

func (b *Board) layOut() {
	b.rows = b.rows[:0]
	for n := 0; n < len(b.nodes); {
		shown := b.TallyOf(n).Diffs > 0
		if shown {
			b.rows = append(b.rows, n)
		}
		if shown && b.unfolded[n] {
			n++
		} else {
			n = b.nodes[n].end
		}
	}
	b.MoveBy(0)
}

// Select adds the cursor's row to the selection, or takes it out, and moves on.
func (b *Board) Select() {
	switch n := b.Current(); {
	case n == None:
	case b.selected[n]:
		delete(b.selected, n)
	case b.selected == nil:
		b.selected = map[int]bool{n: true}
	default:
		b.selected[n] = true
	}
	b.MoveBy(1)
}

// Unselect drops the selection.
func (b *Board) Unselect() { b.selected = nil }
