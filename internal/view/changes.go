package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// DiffLines writes one diff by itself, with its values whole. Its lines get the given position, which may be None.
func DiffLines(d *model.Diff, diff int) []Line {
	if d.Event() {
		sign, object := Attributes(d)
		lines := objectLines(sign, object, diff)
		if id := d.Previous.Get("id"); sign == Add && id.Scalar() {
			lines = append(lines, Line{Sign: Remove, Name: "id", Text: id.String(), Note: "of the resource that was deleted", Diff: diff})
		}
		return lines
	}
	var l layout
	from, to := Sides(d)
	at, last := Line{Name: cmp.Or(d.Path.String(), "value"), Diff: diff}, lastStep(d)
	isItem := last.Kind == model.IndexStep || last.Kind == model.ElementStep
	l.change(at, from, to, isItem && !last.InDocument)
	if NamedByValue(d) && len(l.lines) == 1 {
		l.lines[0].Name, l.lines[0].Text = "", at.Name
	}
	if d.ForcesReplacement {
		l.lines[0].Note = forcesReplacement
	}
	return l.lines
}

// lastStep returns the end of a diff's path, or the zero step for a whole resource.
func lastStep(d *model.Diff) model.Step {
	if steps := d.Path.Steps(); len(steps) > 0 {
		return steps[len(steps)-1]
	}
	return model.Step{}
}

// outsideLines writes the outside change that came before a diff's own, if there was one.
func outsideLines(d *model.Diff) []Line {
	if !HasThirdValue(d) {
		return nil
	}
	lines := compare(d.Path.String(), d.Previous, d.Live)
	if len(lines) == 1 && !d.Previous.Collection() {
		return []Line{RemarkLine("Before the outside change, state had " + previousGist(d) + ".")}
	}
	return append([]Line{RemarkLine("Before that, outside Terraform:")}, WithContext(lines, 1)...)
}

// NamedByValue reports whether a diff adds or removes an element whose path has its value already, as users["ann"] does.
func NamedByValue(d *model.Diff) bool {
	from, to := Sides(d)
	last, value := lastStep(d), from
	if from.Unset() {
		value = to
	}
	text, shown := textOf(value)
	return shown && from.Unset() != to.Unset() && last.Kind == model.ElementStep && last.Name == text
}

// ContextLines is how many unchanged lines stand around a change.
const ContextLines = 3

// ChangeLines writes a row's change once, and then any outside change that came before it. A document of up to wholeUpTo lines
// is written whole. Where the row has several resources, their documents may differ, so only the changes are written.
func (x *Index) ChangeLines(row Row, context, wholeUpTo int) (lines []Line) {
	change := row[0]
	switch {
	case change.Kind == Resets:
		lines = x.resetLines(change.Diffs)
	case change.Kind == Hunks && len(row) == 1:
		lines = x.hunkLines(change.Diffs, context, wholeUpTo)
	}
	// A diff such as a new order has no changed line of its own in a document.
	isWritten := changedDiffs(lines)
	for _, diff := range change.Diffs {
		if !isWritten[diff] && change.Kind != Resets {
			lines = append(lines, WithContext(DiffLines(&x.Diffs[diff], diff), context)...)
		}
		lines = append(lines, outsideLines(&x.Diffs[diff])...)
	}
	return lines
}

func changedDiffs(lines []Line) map[int]bool {
	changed := map[int]bool{}
	for _, l := range lines {
		changed[l.Diff] = changed[l.Diff] || l.Changed()
	}
	return changed
}

// WithContext folds the unchanged lines that are far from any change. Lines with no change among them stay whole.
func WithContext(lines []Line, context int) []Line {
	if len(lines) < 2 || !slices.ContainsFunc(lines, Line.Differs) {
		return lines
	}
	return Excerpt(lines, context, Line.Differs)
}

// hunkLines writes the parts of a document that have the given diffs, below its name. The other diffs there get a note of their origin.
func (x *Index) hunkLines(diffs []int, context, wholeUpTo int) []Line {
	lines, wanted, noted := x.Document(diffs[0]), map[int]bool{}, map[int]bool{None: true}
	for _, diff := range diffs {
		wanted[diff] = true
	}
	isWanted := func(l Line) bool { return l.Changed() && wanted[l.Diff] }
	if !slices.ContainsFunc(lines, isWanted) {
		return nil
	}
	for i, l := range lines {
		if l.Changed() && !wanted[l.Diff] && !noted[l.Diff] {
			lines[i].Note, noted[l.Diff] = strings.ToLower(OriginSection(&x.Diffs[l.Diff]).Title()), true
		}
	}
	path, _ := DocumentPath(x.Diffs[diffs[0]].Path)
	name := Line{Sign: Update, Text: path.String(), Diff: None}
	if slices.ContainsFunc(diffs, func(diff int) bool { return x.Diffs[diff].ForcesReplacement }) {
		name.Note = forcesReplacement
	}
	if len(lines) > wholeUpTo {
		lines = Excerpt(lines, context, isWanted)
	}
	return append([]Line{name}, Indented(1, lines)...)
}

// resetLines writes the values that a replacement loses, and then one line for all that are blank.
func (x *Index) resetLines(diffs []int) (lines []Line) {
	var blank []string
	for _, diff := range diffs {
		if d := &x.Diffs[diff]; onlyBlanks(d) && len(diffs) > 1 {
			blank = append(blank, d.Path.String())
		} else {
			lines = append(lines, DiffLines(d, diff)...)
		}
	}
	if len(blank) > 0 {
		lines = append(lines, Line{Text: "# blank, and reset by the replacement: " + strings.Join(blank, ", "), Diff: None})
	}
	return lines
}
