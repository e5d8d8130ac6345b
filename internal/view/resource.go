package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// lister writes the aligned tree of one object, and ties each line to its diff.
type lister struct {
	layout
	*Index
	*objectTree
	// from and to are the sides that are compared.
	from, to align.Side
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
	return values[l.from], values[l.to]
}

// Resource writes a diff's whole object as Terraform would, unchanged attributes included. Each of the object's diffs has a line.
func (x *Index) Resource(diff int) []Line {
	diffs := x.diffsOf()[x.Objects[diff]]
	var lines []Line
	shown := false
	for _, own := range diffs {
		if d := &x.Diffs[own]; d.Event() {
			lines = append(lines, Line{Sign: SignOf(d), Text: "# " + Fate(d), Diff: own})
			if sign, object := Attributes(d); sign != Same {
				lines, shown = append(lines, objectLines(sign, object, own)...), true
			}
		}
	}
	if l := x.newLister(diff); l.root != nil && !shown {
		l.members(Line{Diff: None}, l.root)
		lines = append(lines, l.lines...)
	}
	return x.completed(lines, diffs)
}

// completed adds the diffs that have no line yet, so that a listing never leaves one out.
func (x *Index) completed(lines []Line, diffs []int) []Line {
	has := map[int]bool{}
	for _, l := range lines {
		has[l.Diff] = true
	}
	for _, diff := range diffs {
		if !has[diff] {
			lines = append(lines, x.DiffLines(diff)...)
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
		switch unchanged := from.Equal(to) && !isDiff; {
		case unchanged && from.Kind() == model.Absent:
		case unchanged && n.Form == align.MapForm && l.foldsBlanks(isObject) && from.Zero() && from.Kind() != model.Number:
			blanks = append(blanks, model.Entry{Key: child.Last().Name, Value: from})
		default:
			l.node(at, child)
		}
	}
	l.layout.members(at, model.MapValue(blanks...), true)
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
	if isDiff && !l.json && len(l.lines) > first {
		l.lines[first].Note = l.note(diff)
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
	switch d := &l.Diffs[diff]; {
	case d.ForcesReplacement:
		return forcesReplacement
	case !d.Planned && l.to == align.Desired:
		return "was " + PreviousGist(d, inlineWidth)
	}
	return ""
}

const forcesReplacement = "forces replacement"

// documentLines writes the document in a node's string as one diff.
func (l *lister) documentLines(n *align.Node) (lines []Line, isJSON bool) {
	if n.Form == align.TextForm {
		return numbered(l.textRuns(n)), false
	}
	if n.Format != document.JSON {
		if lines, traced := l.writtenYAML(n); traced {
			return numbered(lines), false
		}
	}
	inner := *l
	inner.layout = layout{json: true}
	inner.branch(Line{Diff: None}, n)
	return numbered(flattenJSON(inner.lines)), true
}

// textRuns writes a text whose children are its shared lines and the runs between them.
func (l *lister) textRuns(n *align.Node) (lines []Line) {
	for _, run := range n.Children {
		from, to := l.sides(run)
		diff, isDiff := l.diffAt[run]
		if !isDiff {
			diff = None
		}
		lines = append(lines, owned(compareRun(from, to), diff)...)
	}
	if last := len(lines) - 1; last > 0 && lines[last] == (Line{Diff: None}) {
		return lines[:last] // what follows the last line end
	}
	return lines
}

// compareRun compares lines of a text. A side that has none of them is absent.
func compareRun(from, to model.Value) []Line {
	old, oldShown := textOf(from)
	next, nextShown := textOf(to)
	switch {
	case from.Unset() && to.Unset():
		return nil
	case oldShown && nextShown:
		return compareWritten(old, next)
	case oldShown:
		return signed(textLines(old), Line{Sign: Remove})
	case nextShown:
		return signed(textLines(next), Line{Sign: Add})
	}
	return Compare("", from, to)
}

// Document writes the whole document that a diff is in, with every hunk. It compares the sides that [Sides] returns.
func (x *Index) Document(diff int) []Line {
	l := x.newLister(diff)
	if !x.Diffs[diff].Planned {
		l.from, l.to = align.Previous, align.Live
	}
	at := slices.IndexFunc(l.above[diff], isSplitString)
	if at < 0 {
		return nil
	}
	lines, _ := l.documentLines(l.above[diff][at])
	return lines
}

// Element returns the set element or named item that a diff is a field of, and that element's unchanged fields on
// one line. Those say what the change means: which port a new range opens. A large item of a list has none.
func (x *Index) Element(diff int) (path model.Path, unchanged string) {
	const longest = 200
	d := &x.Diffs[diff]
	steps := d.Path.Steps()
	depth := slices.IndexFunc(steps, func(s model.Step) bool { return s.Kind == model.ElementStep }) + 1
	if depth == 0 || depth == len(steps) || steps[len(steps)-1].InDocument {
		return path, ""
	}
	l := x.newLister(diff)
	if len(l.above[diff]) <= depth {
		return path, ""
	}
	list, element := l.above[diff][depth-1], l.above[diff][depth]
	var fields []string
	saysMore := false // than the element's name does
	for _, child := range element.Children {
		if from, to := l.sides(child); from.Equal(to) && !from.Empty() && !child.IsDiff() && !l.leadsToDiff[child] {
			text, _ := textOf(from)
			saysMore = saysMore || text != element.Last().Name
			fields = append(fields, l.key(child.Last().Name)+" = "+from.String())
		}
	}
	if unchanged = strings.Join(fields, ", "); !saysMore || len(unchanged) > longest && !list.Shape.Is(model.SetForm) {
		return path, ""
	}
	return element.Path(), unchanged
}

// Fate words an event as Terraform's plan does, such as "will be created".
func Fate(d *model.Diff) string {
	switch {
	case !d.Planned && d.Live.Unset() && !d.Previous.Unset():
		return "has been deleted"
	case !d.Planned && d.Action == model.NoOp:
		return "has changed"
	case !d.Planned:
		return "is left to a later plan"
	case d.Replaces():
		return fates[model.Replace]
	case d.Action == model.Create && !d.Previous.Unset():
		return "will be created again"
	}
	return cmp.Or(fates[d.Action], "has the action "+model.Printable(strings.TrimSpace(string(d.Action))))
}

var fates = map[model.Action]string{
	model.Create: "will be created", model.Update: "will be updated", model.Replace: "will be replaced", model.Delete: "will be destroyed",
	model.Read: "will be read during apply", model.Move: "will be moved", model.Import: "will be imported",
	model.Forget: "will no longer be managed", model.Invoke: "will be invoked",
}
