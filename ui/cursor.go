package ui

import (
	"maps"
	"slices"
)

// current returns the node under the cursor, or none if no row is shown.
func (l *list) current() int {
	if len(l.rows) == 0 {
		return none
	}
	return l.rows[l.cursor]
}

func (l *list) moveBy(rows int) { l.cursor = max(min(l.cursor+rows, len(l.rows)-1), 0) }

// toNode puts the cursor on a node, or on the nearest row above it.
func (l *list) toNode(n int) {
	row, visible := slices.BinarySearch(l.rows, n)
	if !visible {
		row--
	}
	l.cursor = max(row, 0)
}

// reveal opens whatever hides a node, and puts the cursor on it.
func (l *list) reveal(n int) {
	for above := l.nodes[n].parent; above != none; above = l.nodes[above].parent {
		if !l.unfolded[above] {
			l.setOpen(above, true)
		}
	}
	l.layOut()
	l.toNode(n)
}

func (l *list) nodeOf(diff int) int {
	return slices.IndexFunc(l.nodes, func(n node) bool { return n.kind == diffNode && n.diff == diff })
}

// leaf reports whether a visible node stands for diffs, rather than heading the rows below it.
func (l *list) leaf(n int) bool {
	return !l.unfolded[n] || l.nodes[n].kind == diffNode && !l.hidden[l.nodes[n].diff]
}

// waits reports whether a visible node stands for a diff that is still to decide.
func (l *list) waits(n int) bool {
	if l.unfolded[n] {
		return l.between(n, n+1).open > 0
	}
	return l.tallyOf(n).open > 0
}

func (l *list) toFirstDiff() {
	l.cursor, l.top = max(slices.IndexFunc(l.rows, l.leaf), 0), 0
}

// seek moves to the nearest row in a direction, +1 or -1, whose node is wanted. It goes round the ends.
func (l *list) seek(direction int, wanted func(n int) bool) (found bool) {
	l.cursor, found = nearest(l.cursor, direction, len(l.rows), func(row int) bool { return wanted(l.rows[row]) })
	return found
}

// nearest returns the first wanted one of size positions in a direction from at, or else at.
func nearest(at, direction, size int, wanted func(int) bool) (position int, found bool) {
	for distance := 1; distance <= size; distance++ {
		if position = (at + direction*distance + size) % size; wanted(position) {
			return position, true
		}
	}
	return at, false
}

// bookmark is the cursor's place, in terms that outlast the tree.
type bookmark struct {
	diff      int
	kind      nodeKind
	screenRow int
}

func (l *list) bookmark() bookmark {
	n := l.current()
	if n == none {
		return bookmark{diff: none}
	}
	return bookmark{l.nodes[n].diff, l.nodes[n].kind, l.cursor - l.top}
}

// returnTo goes to the bookmark's diff, or to the group of its kind that the diff is in.
func (l *list) returnTo(at bookmark) {
	if at.diff == none || l.hidden[at.diff] && at.kind == diffNode {
		return
	}
	n := l.nodeOf(at.diff)
	for above := n; above != none; above = l.nodes[above].parent {
		if l.nodes[above].kind == at.kind {
			n = above
			break
		}
	}
	l.reveal(n)
	l.top = max(l.cursor-at.screenRow, 0)
}

// scroll moves the top so that the cursor is among height rows, with a margin.
func (l *list) scroll(height int) {
	margin := min(2, (height-1)/2)
	l.top = min(max(l.top, l.cursor+margin+1-height), l.cursor-margin)
	l.top = max(min(l.top, len(l.rows)-height), 0)
}

// fold opens or closes the cursor's row. Closing a closed one goes to its parent.
func (l *list) fold(open bool) {
	switch n := l.current(); {
	case n == none:
	case l.foldable(n) && l.unfolded[n] != open:
		l.setOpen(n, open)
		l.layOut()
	case !open && l.nodes[n].parent != none:
		l.toNode(l.nodes[n].parent)
	}
}

func (l *list) toggleFold() {
	if n := l.current(); n != none && l.foldable(n) {
		l.fold(!l.unfolded[n])
	}
}

func (l *list) foldAll(open bool) {
	at := l.current()
	for n := range l.nodes {
		l.unfolded[n] = open && l.nodes[n].end > n+1
	}
	clear(l.folds)
	l.layOut()
	l.toNode(at)
}

// selection is the rows that the next decision is for: marked ones, and a range from an anchor to the cursor.
type selection struct {
	marked  map[int]bool
	ranging bool
	anchor  int
}

func (s selection) active() bool { return s.ranging || len(s.marked) > 0 }

// inRange leaves out headings, or a range that passes over one would take in rows beyond its end.
func (l *list) inRange(n int) bool {
	s, at := l.selection, l.current()
	return s.ranging && min(s.anchor, at) <= n && n <= max(s.anchor, at) && l.leaf(n)
}

func (l *list) selected(n int) bool { return l.selection.marked[n] || l.inRange(n) }

func (l *list) toggleMark() {
	n, s := l.current(), &l.selection
	switch {
	case n == none:
	case s.marked[n]:
		delete(s.marked, n)
	case s.marked == nil:
		s.marked = map[int]bool{n: true}
	default:
		s.marked[n] = true
	}
	l.moveBy(1)
}

func (l *list) toggleRange() {
	l.selection.ranging, l.selection.anchor = !l.selection.ranging && l.current() != none, l.current()
}

// selectedDiffs returns the diffs of the selected rows.
func (l *list) selectedDiffs() []int {
	nodes := slices.Collect(maps.Keys(l.selection.marked))
	for _, n := range l.rows {
		if l.inRange(n) {
			nodes = append(nodes, n)
		}
	}
	slices.Sort(nodes)
	var diffs []int
	covered := 0
	for _, n := range nodes {
		if n >= covered {
			covered = l.nodes[n].end
			diffs = l.appendDiffs(diffs, n, covered)
		}
	}
	return diffs
}
