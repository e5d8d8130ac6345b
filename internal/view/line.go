package view

import (
	"fmt"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Arrow stands between an old value and a new one.
const Arrow = " → "

// Line is one line of a value, a document or a resource: `~ size = 8 → 3  # forces replacement`.
type Line struct {
	Sign  Sign
	Depth int
	// Number is the line's number in its document, or 0. A removed line has its old number, and any other its new one.
	Number int
	// Name is what the line is about, if it is an attribute or a key. Becomes is the value after the arrow.
	Name, Text, Becomes, Note string
	// Diff is the diff that the line is a part of, or None.
	Diff int

	// secret tells apart lines that read alike because their secrets are redacted. It is never shown.
	secret model.Digest
	// inString is set on the lines of a document that stands in another value.
	inString bool
}

// Lead is what comes between the sign and the name: the indent, and the line's number.
func (l Line) Lead() string {
	lead := strings.Repeat("  ", l.Depth)
	if l.Number > 0 {
		lead += fmt.Sprintf("%3d  ", l.Number)
	}
	return lead
}

// Body is the line without its sign, lead and note.
func (l Line) Body() string {
	body := l.Text
	if l.Name != "" {
		body = l.Name + " = " + body
	}
	if l.Becomes != "" {
		body += Arrow + l.Becomes
	}
	return body
}

// String returns the line with its sign in the first column, as in a patch.
func (l Line) String() string {
	text := fmt.Sprintf("%-1s %s%s", l.Sign, l.Lead(), l.Body())
	if l.Note != "" {
		text += "  # " + l.Note
	}
	return text
}

// Changed reports whether the line has a sign.
func (l Line) Changed() bool { return l.Sign != Same }

// Differs is [Line.Changed] without the lines that only open or close a changed value.
func (l Line) Differs() bool {
	isBracket := l.Sign == Update && l.Becomes == ""
	return l.Changed() && !isBracket
}

// RemarkLine returns a line of prose.
func RemarkLine(text string) Line { return Line{Sign: Remark, Text: text, Diff: None} }

// Indented moves lines to the right, in place.
func Indented(depth int, lines []Line) []Line {
	for i := range lines {
		lines[i].Depth += depth
	}
	return lines
}

// indent counts the spaces before the line's text, in a resource or in a document.
func (l Line) indent() int { return 2*l.Depth + len(l.Text) - len(strings.TrimLeft(l.Text, " ")) }

// Excerpt keeps the wanted lines, so many lines of context around each, and the
// lines that open the blocks that they are in. It counts what it leaves out.
func Excerpt(lines []Line, context int, wanted func(Line) bool) (excerpt []Line) {
	kept := make([]bool, len(lines))
	var open []int
	until := 0
	for i, l := range lines {
		if strings.TrimSpace(l.Body()) != "" {
			for len(open) > 0 && lines[open[len(open)-1]].indent() >= l.indent() {
				open = open[:len(open)-1]
			}
			open = append(open, i)
		}
		if !wanted(l) {
			continue
		}
		for _, opener := range open {
			kept[opener] = true
		}
		for until = max(until, i-context); until < len(lines) && until-i <= context; until++ {
			kept[until] = true
		}
	}
	for i := 0; i < len(lines); {
		end := i + 1
		for !kept[i] && end < len(lines) && !kept[end] {
			end++
		}
		// With context, a count in place of one line would save nothing.
		isSingleGap := end-i == 1 && context > 0
		if kept[i] || isSingleGap {
			excerpt = append(excerpt, lines[i])
		} else {
			excerpt = append(excerpt, Line{Depth: lines[i].Depth, Text: "… " + phrase.Count(end-i, "line"), Diff: None})
		}
		i = end
	}
	return excerpt
}
