package view

import (
	"cmp"
	"math"
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// lister writes the aligned tree of one object, and ties each line to its diff.
type lister struct {
	layout
	*Index
	*objectTree
	// from and to are the sides that are compared.
	from, to align.Side
	// reveals shows what only looks like a credential.
	reveals bool
}

func (x *Index) newLister(diff int) *lister {
	return &lister{Index: x, objectTree: x.treeOf(diff), from: align.Live, to: align.Desired}
}

// sides returns the two values of a node, as they may be shown. A diff has those that its row shows.
func (l *lister) sides(n *align.Node) (from, to model.Value) {
	values := n.Values.Redacted(n.Shape)
	if diff, isDiff := l.diffAt[n]; isDiff {
		values = align.Triple{l.Diffs[diff].Previous, l.Diffs[diff].Live, l.Diffs[diff].Desired}
	}
	if l.reveals {
		return values[l.from].RevealCredentials(), values[l.to].RevealCredentials()
	}
	return values[l.from], values[l.to]
}

// Resource writes a diff's whole resource as Terraform would, unchanged attributes included. Each of its diffs has a line.
// With reveal, which is for the screen alone, what only looks like a credential is in clear.
func (x *Index) Resource(diff int, reveal bool) []Line {
	l := x.newLister(diff)
	l.reveals = reveal
	return l.resource()
}

// diff returns a diff with the values that l may show.
func (l *lister) diff(position int) *model.Diff {
	d := l.Diffs[position]
	if l.reveals {
		d.Previous, d.Live, d.Desired = d.Previous.RevealCredentials(), d.Live.RevealCredentials(), d.Desired.RevealCredentials()
	}
	return &d
}

func (l *lister) resource() []Line {
	diffs := l.diffsOf()[l.object]
	var lines []Line
	shown := false
	for _, own := range diffs {
		if d := l.diff(own); d.Event() {
			lines = append(lines, Line{Sign: SignOf(d), Text: "# " + Fate(d), Diff: own})
			if sign, object := Attributes(d); sign != Same {
				lines, shown = append(lines, objectLines(sign, object, own)...), true
			}
		}
	}
	if l.root != nil && !shown {
		l.members(Line{Diff: None}, l.root)
		lines = append(lines, l.lines...)
	}
	return l.withMissing(lines, diffs)
}

// withMissing adds the diffs that have no line yet, so that a listing never leaves one out.
func (l *lister) withMissing(lines []Line, diffs []int) []Line {
	has := map[int]bool{}
	for _, line := range lines {
		has[line.Diff] = true
	}
	for _, diff := range diffs {
		if !has[diff] {
			lines = append(lines, DiffLines(l.diff(diff), diff)...)
		}
	}
	return lines
}

// members writes what is below a node. An object's unchanged blanks come last, as those of a new object do.
func (l *lister) members(at Line, n *align.Node) {
	isObject := len(n.Steps) == 0 || n.IsItem()
	var blanks []model.Entry
	for _, child := range l.inOrder(n) {
		from, to := l.sides(child)
		_, isDiff := l.diffAt[child]
		if n.Form == align.MapForm {
			at.Name = l.key(child.Last().Name)
		}
		unchanged := from.Equal(to) && !isDiff
		staysNull := unchanged && from.Kind() != model.Absent
		switch {
		case !isDiff && from.Unset() && to.Unset() && !staysNull:
		case unchanged && n.Form == align.MapForm && l.foldsBlanks(isObject) && isBlank(from):
			blanks = append(blanks, model.Entry{Key: child.Last().Name, Value: from})
		default:
			l.node(at, child)
		}
	}
	l.layout.members(at, model.MapValue(blanks...), true)
}

// isBlank reports whether a value is null, empty or false. The number 0 is not blank, since it is often a port or a limit.
func isBlank(v model.Value) bool {
	isSecret := v.Sensitive() && !v.Unset()
	return v.Zero() && v.Kind() != model.Number && !isSecret
}

// inOrder puts an item that is removed where it stood. The tree has those last.
func (l *lister) inOrder(n *align.Node) []*align.Node {
	if n.Form != align.ListForm {
		return n.Children
	}
	// A new item goes right before the next one that stays, and so after the removed ones that it replaces.
	places, next := make(map[*align.Node]int, len(n.Children)), math.MaxInt
	for _, child := range slices.Backward(n.Children) {
		switch {
		case !child.Row.Has(l.to):
			places[child] = child.Row[l.from]
			continue
		case child.Row.Has(l.from):
			next = min(next, child.Row[l.from])
		}
		places[child] = next
	}
	return slices.SortedStableFunc(slices.Values(n.Children), func(a, b *align.Node) int { return cmp.Compare(places[a], places[b]) })
}

func (l *lister) node(at Line, n *align.Node) {
	from, to := l.sides(n)
	first := len(l.lines)
	diff, isDiff := l.diffAt[n]
	if isDiff {
		at.Diff = diff
	}
	// A document is read from its parts even if nothing changes in it, because its secrets are marked there.
	unchangedDocument := !isDiff && !from.Sensitive() && from.Equal(to) && holdsDocument(n)
	switch {
	case !l.leadsToDiff[n] && !unchangedDocument:
		l.change(at, from, to, n.IsItem())
	case isSplitString(n):
		at.Sign = l.signOfBranch(from, to)
		lines, isJSON := l.documentLines(n)
		l.document(at, isJSON, lines)
	default:
		l.branch(at, n)
	}
	switch {
	case !isDiff || len(l.lines) == first:
	case n.Reordered && l.leadsToDiff[n]:
		l.lines[first].Note = "the order changes too"
	case !l.json:
		l.lines[first].Note = cmp.Or(l.note(diff), l.lines[first].Note)
	}
}

func isSplitString(n *align.Node) bool {
	return len(n.Children) > 0 && n.Values[align.Live].Kind() == model.String
}

func holdsDocument(n *align.Node) bool {
	return isSplitString(n) || slices.ContainsFunc(n.Children, holdsDocument)
}

func (l *lister) signOfBranch(from, to model.Value) Sign {
	if from.Equal(to) {
		return Same
	}
	return l.openerSign()
}

func (l *lister) branch(at Line, n *align.Node) {
	from, to := l.sides(n)
	opening, closing := "{", "}"
	if n.Form == align.ListForm {
		opening, closing = "[", "]"
	}
	at.Sign = l.signOfBranch(from, to)
	l.add(at, opening)
	l.members(Line{Depth: at.Depth + 1, Diff: None}, n)
	end := Line{Depth: at.Depth, Diff: None}
	if to.Unknown() {
		end.Sign, end.Becomes = Update, to.String()
	}
	l.add(end, closing)
}

// note says what a line's sign and values do not.
func (l *lister) note(diff int) string {
	switch d := l.diff(diff); {
	case d.ForcesReplacement:
		return forcesReplacement
	case !d.Planned && l.to == align.Desired:
		return "was " + previousGist(d)
	}
	return ""
}

const forcesReplacement = "forces replacement"
