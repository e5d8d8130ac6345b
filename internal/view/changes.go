package view

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// DiffLines writes one diff by itself, with its values whole.
func (x *Index) DiffLines(diff int) []Line { return DiffLines(&x.Diffs[diff], diff) }

// DiffLines is [Index.DiffLines] for a diff that may be in no index. Its lines get the given position.
func DiffLines(d *model.Diff, diff int) []Line {
	if d.Event() {
		sign, object := Attributes(d)
		lines := objectLines(sign, object, diff)
		if id := d.Previous.Get("id"); sign == Add && id.Scalar() {
			lines = append(lines, Line{Sign: Remove, Name: "id", Text: id.String(), Note: "of the object that was deleted", Diff: diff})
		}
		return lines
	}
	var l layout
	from, to := Sides(d)
	at, steps := Line{Name: d.Path.String(), Diff: diff}, d.Path.Steps()
	if d.Path.IsWhole() {
		at.Name = "value"
	}
	isItem := len(steps) > 0 && (steps[len(steps)-1].Kind == model.IndexStep || steps[len(steps)-1].Kind == model.ElementStep)
	l.change(at, from, to, isItem && !steps[len(steps)-1].InDocument)
	if NamedByValue(d) && len(l.lines) == 1 {
		l.lines[0].Name, l.lines[0].Text = "", at.Name
	}
	if d.ForcesReplacement {
		l.lines[0].Note = forcesReplacement
	}
	return l.lines
}

// OutsideLines writes the outside change that came before a diff's own, where one line would not explain it.
func OutsideLines(d *model.Diff, context int) []Line {
	if !HasThirdValue(d) {
		return nil
	}
	lines := Compare(d.Path.String(), d.Previous, d.Live)
	if len(lines) == 1 && !d.Previous.Collection() {
		return nil
	}
	return append([]Line{{Text: "# before that, outside Terraform:", Diff: None}}, WithContext(lines, context)...)
}

// NamedByValue reports whether a diff adds or removes an element whose path has its value already, as users["ann"] does.
func NamedByValue(d *model.Diff) bool {
	from, to := Sides(d)
	steps, value := d.Path.Steps(), from
	if from.Unset() {
		value = to
	}
	text, shown := textOf(value)
	return shown && from.Unset() != to.Unset() && len(steps) > 0 && steps[len(steps)-1].Kind == model.ElementStep && steps[len(steps)-1].Name == text
}

// shortDocument is the number of lines up to which a document is written whole.
const shortDocument = 30

// ChangeLines writes a row's change once, with so many unchanged lines around what differs. A
// document's other lines are left out where the row has several objects, as they may not be the same.
func (x *Index) ChangeLines(row Row, context int) (lines []Line) {
	change := row[0]
	switch {
	case change.Kind == Resets:
		return x.resetLines(change.Diffs)
	case change.Kind == Hunks && len(row) == 1:
		if lines = x.hunkLines(change.Diffs, context); lines != nil {
			return lines
		}
	}
	for _, diff := range change.Diffs {
		lines = append(lines, WithContext(x.DiffLines(diff), context)...)
	}
	return lines
}

// WithContext folds the unchanged lines that are far from any change. Lines with no change among them stay whole.
func WithContext(lines []Line, context int) []Line {
	if len(lines) < 2 || !slices.ContainsFunc(lines, Line.Differs) {
		return lines
	}
	return Excerpt(lines, context, Line.Differs)
}

// hunkLines writes the parts of a document that have the given diffs, below its name.
func (x *Index) hunkLines(diffs []int, context int) []Line {
	lines, wanted, changed := x.Document(diffs[0]), map[int]bool{}, map[int]bool{}
	if lines == nil {
		return nil
	}
	for _, diff := range diffs {
		wanted[diff] = true
	}
	for i, l := range lines {
		lines[i].Depth++
		if l.Changed() && !changed[l.Diff] && l.Diff != None && !wanted[l.Diff] {
			lines[i].Note = strings.ToLower(OriginSection(&x.Diffs[l.Diff]).Title())
		}
		changed[l.Diff] = changed[l.Diff] || l.Changed()
	}
	path, _ := DocumentPath(x.Diffs[diffs[0]].Path)
	name := Line{Sign: Update, Text: path.String(), Diff: diffs[0]}
	if slices.ContainsFunc(diffs, func(diff int) bool { return x.Diffs[diff].ForcesReplacement }) {
		name.Note = forcesReplacement
	}
	if !slices.ContainsFunc(diffs, func(diff int) bool { return changed[diff] }) {
		return nil
	}
	if len(lines) <= shortDocument {
		context = shortDocument
	}
	lines = append([]Line{name}, Excerpt(lines, context, func(l Line) bool { return l.Changed() && wanted[l.Diff] })...)
	// A diff such as a new order has no changed line of its own in the document.
	for _, diff := range diffs {
		if !changed[diff] {
			lines = append(lines, WithContext(x.DiffLines(diff), context)...)
		}
	}
	return lines
}

// resetLines writes the values that a replacement loses, and then one line for all that are blank.
func (x *Index) resetLines(diffs []int) (lines []Line) {
	var blank []string
	for _, diff := range diffs {
		if d := &x.Diffs[diff]; onlyBlanks(d) && len(diffs) > 1 {
			blank = append(blank, d.Path.String())
		} else {
			lines = append(lines, x.DiffLines(diff)...)
		}
	}
	if len(blank) > 0 {
		lines = append(lines, Line{Text: "# blank, and reset by the replacement: " + strings.Join(blank, ", "), Diff: None})
	}
	return lines
}
