package text

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// KeepEnd shortens text to about width cells, at its start.
func KeepEnd(text string, width int) string {
	text = model.Printable(text)
	if excess := view.Width(text) - width; excess > 0 {
		return ansi.TruncateLeft(text, excess+1, "…")
	}
	return text
}

// Filled returns exactly height rows.
func Filled(rows []Line, height int) []Line {
	out := make([]Line, max(height, 0))
	copy(out, rows)
	return out
}

// Indented moves rows to the right.
func Indented(rows []Line, by int) []Line {
	out := make([]Line, len(rows))
	for i, row := range rows {
		out[i] = Line{Gap(by)}.With(row...)
	}
	return out
}

// Centered puts rows in the middle of an area, as one block.
func Centered(rows []Line, width, height int) []Line {
	widest := 0
	for _, row := range rows {
		widest = max(widest, row.Width())
	}
	return append(make([]Line, max(height-len(rows), 0)*2/5), Indented(rows, (width-widest)/2)...)
}

// Divider is a horizontal line, with a title and a remark in it. The remark gives way to the title.
func Divider(title, remark Line, width int) Line {
	left, right := Line{Border.Of("─")}, Line{Border.Of("─")}
	if title != nil {
		left = slices.Concat(left, Line{Gap(1)}, title.Clip(width-4), Line{Gap(1)})
	}
	if remark != nil && left.Width()+remark.Width()+4 <= width {
		right = slices.Concat(Line{Gap(1)}, remark, Line{Gap(1)}, right)
	}
	return left.With(Border.Of(strings.Repeat("─", max(width-left.Width()-right.Width(), 0)))).With(right...)
}

// Sheet collects the rows of a description.
type Sheet struct {
	Width int
	// Compact leaves out empty rows.
	Compact bool
	Rows    []Line
}

// LabelWidth is the width of the labels on a sheet.
const LabelWidth = 10

// Add adds a paragraph.
func (s *Sheet) Add(spans ...Span) { s.Rows = append(s.Rows, Line(spans).Wrap(s.Width)...) }

// Append adds rows that fit already.
func (s *Sheet) Append(rows ...Line) { s.Rows = append(s.Rows, rows...) }

// Field adds a paragraph beside a label.
func (s *Sheet) Field(label Span, value ...Span) {
	s.Append(Hang(Line{label}.Fit(LabelWidth), value, s.Width)...)
}

// Note adds a field that has something to say.
func (s *Sheet) Note(label, text string) {
	if text != "" {
		s.Field(Faint.Of(label), Plain.Of(text))
	}
}

// Space adds an empty row, unless there is one.
func (s *Sheet) Space() {
	if !s.Compact && len(s.Rows) > 0 && s.Rows[len(s.Rows)-1] != nil {
		s.Append(nil)
	}
}
