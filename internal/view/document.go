package view

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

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
	return flattenJSON(inner.lines), true
}

// textRuns writes a text whose children are its shared lines and the runs between them.
func (l *lister) textRuns(n *align.Node) (lines []Line) {
	for _, run := range n.Children {
		from, to := l.sides(run)
		diff, isDiff := l.diffAt[run]
		if !isDiff {
			diff = None
		}
		lines = append(lines, ofDiff(compareRun(from, to), diff)...)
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
	return compare("", from, to)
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
