package view

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsift/tfsift/model"
)

// compare writes how one named value becomes another, with all that the two share. Where they differ, so do the lines.
func compare(name string, from, to model.Value) []Line {
	var l layout
	l.change(Line{Name: name, Diff: None}, from, to, false)
	return l.lines
}

func (l *layout) change(at Line, from, to model.Value, isObject bool) {
	write := func(sign Sign, v model.Value) {
		at.Sign = sign
		l.value(at, v, isObject)
	}
	bothEmpty := from.Empty() && to.Empty()
	switch {
	case from.Equal(to):
		write(Same, to)
	case from.Kind() == model.Absent, from.Unset() && !bothEmpty:
		write(Add, to)
	case to.Kind() == model.Absent, to.Unset() && !bothEmpty:
		write(Remove, from)
	case to.Unknown() && !l.json:
		first := len(l.lines)
		write(Remove, from)
		last := &l.lines[len(l.lines)-1]
		l.lines[first].Sign, last.Sign, last.Becomes = Update, Update, to.String()
	case isDocumentPair(from, to):
		at.Sign = l.openerSign()
		lines, isJSON := compareTexts(from, to)
		if !isJSON && whitespaceStyle(from) != whitespaceStyle(to) {
			at.Note = "tabs or line ends differ"
		}
		if !isJSON {
			lines = numbered(lines)
		}
		l.document(at, isJSON, ofDiff(lines, at.Diff))
	default:
		l.compareValues(at, from, to, isObject)
	}
}

// openerSign is the sign of a line that opens a changed value. In a document, only changed lines have one.
func (l *layout) openerSign() Sign {
	if l.json {
		return Same
	}
	return Update
}

func (l *layout) compareValues(at Line, from, to model.Value, isObject bool) {
	old, next := layout{json: l.json, everything: true}, layout{json: l.json, everything: true}
	at.Sign = Same
	old.value(at, from, isObject)
	next.value(at, to, isObject)
	if len(old.lines) == 1 && len(next.lines) == 1 && !l.json {
		at.Sign, at.Becomes = Update, next.lines[0].Text
		l.add(at, old.lines[0].Text)
		return
	}
	lines := compareLines(old.lines, next.lines)
	if !slices.ContainsFunc(lines, Line.Changed) {
		lines = quotedPair(at, from, to)
	}
	if !lines[0].Changed() {
		lines[0].Sign = l.openerSign()
	}
	l.lines = append(l.lines, lines...)
}

// quotedPair writes both values in quotes, for a difference that their layouts do not show.
func quotedPair(at Line, from, to model.Value) []Line {
	old, next := at, at
	old.Sign, old.Text, next.Sign, next.Text = Remove, from.String(), Add, to.String()
	return []Line{old, next}
}

func isDocumentPair(from, to model.Value) bool {
	old, oldShown := textOf(from)
	next, nextShown := textOf(to)
	return oldShown && nextShown && slices.ContainsFunc([]string{old, next}, isDocument)
}

// whitespaceStyle says whether a text has the two characters that its lines do not show.
func whitespaceStyle(v model.Value) [2]bool {
	text, _ := textOf(v)
	return [2]bool{strings.Contains(text, "\t"), strings.Contains(text, "\r")}
}

// compareTexts lays out both strings alike. If that hides their difference, it compares them as they are written.
func compareTexts(from, to model.Value) (lines []Line, isJSON bool) {
	oldWritten, _ := textOf(from)
	nextWritten, _ := textOf(to)
	old, next := oldWritten, nextWritten
	if isXML(old) && isXML(next) && isMultiline(old) != isMultiline(next) {
		old, next = indentXML(old), indentXML(next)
	}
	oldLines, oldIsJSON := layOutText(old)
	newLines, newIsJSON := layOutText(next)
	if lines = compareLines(oldLines, newLines); slices.ContainsFunc(lines, Line.Changed) {
		return lines, oldIsJSON && newIsJSON
	}
	return compareWritten(oldWritten, nextWritten), false
}

// compareWritten compares two texts line by line. Lines that differ only in tabs or line ends show those.
func compareWritten(old, next string) []Line {
	lines := compareLines(textLines(old), textLines(next))
	if slices.ContainsFunc(lines, Line.Changed) || old == next {
		return lines
	}
	escaped := func(text string) (lines []Line) {
		for line := range strings.SplitSeq(text, "\n") {
			lines = append(lines, Line{Text: model.Printable(line)})
		}
		return lines
	}
	return compareLines(escaped(old), escaped(next))
}

func compareLines(old, next []Line) []Line {
	lines := make([]Line, 0, len(old)+len(next))
	add := func(some []Line, sign Sign) {
		for _, l := range some {
			l.Sign = sign
			lines = append(lines, l)
		}
	}
	at := 0
	for _, hunk := range lcs.DiffLines(lineKeys(old), lineKeys(next)) {
		add(old[at:hunk.Start], Same)
		add(old[hunk.Start:hunk.End], Remove)
		add(next[hunk.ReplStart:hunk.ReplEnd], Add)
		at = hunk.End
	}
	add(old[at:], Same)
	return lines
}

func lineKeys(lines []Line) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		if keys[i] = l.Lead() + l.Body(); l.secret != (model.Digest{}) {
			keys[i] += string(l.secret[:])
		}
	}
	return keys
}

// ofDiff makes lines a part of a diff.
func ofDiff(lines []Line, diff int) []Line {
	for i := range lines {
		lines[i].Diff = diff
	}
	return lines
}
