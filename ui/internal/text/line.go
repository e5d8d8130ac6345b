// Package text is what the screen is drawn with: lines of toned text, a theme, and a few widgets. It knows nothing of plans.
package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// Span is text in one tone. All that is drawn is made by [Tone.Of], so none of it can steer the terminal.
type Span struct {
	text string
	tone Tone
	// lit is set on the cursor's row.
	lit bool
}

// Of returns text in the tone, with its control characters escaped.
func (t Tone) Of(text string) Span { return Span{text: model.Printable(text), tone: t} }

// Gap returns spaces.
func Gap(width int) Span { return Span{text: strings.Repeat(" ", max(width, 0))} }

// Text returns the span's printable text.
func (s Span) Text() string { return s.text }

// Tone returns what the span is for.
func (s Span) Tone() Tone { return s.tone }

// Line is one row of text.
type Line []Span

// With returns a longer copy of l.
func (l Line) With(spans ...Span) Line { return append(slices.Clip(l), spans...) }

// Width returns how many cells l takes.
func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += view.Width(s.text)
	}
	return width
}

func (l Line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

// cutText splits text after at most width cells, and says how many the head takes.
func cutText(text string, width int) (head, rest string, used int) {
	at := 0
	for at < len(text) {
		cluster, cells := ansi.FirstGraphemeCluster(text[at:], ansi.GraphemeWidth)
		if used+cells > width {
			break
		}
		at, used = at+len(cluster), used+cells
	}
	return text[:at], text[at:], used
}

// cut splits l after at most width cells.
func (l Line) cut(width int) (head, rest Line) {
	for i, s := range l {
		before, after, used := cutText(s.text, width)
		if after != "" {
			return l[:i].With(Span{before, s.tone, s.lit}), append(Line{{after, s.tone, s.lit}}, l[i+1:]...)
		}
		width -= used
	}
	return l, nil
}

// Clip shortens l to width cells, with an ellipsis.
func (l Line) Clip(width int) Line {
	if _, rest := l.cut(width); rest == nil {
		return l
	}
	if width < 1 {
		return nil
	}
	head, _ := l.cut(width - 1)
	head[len(head)-1].text += "…"
	return head
}

// Fit makes l exactly width cells wide.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return l.With(Gap(width - l.Width()))
}

// Spread puts left and right at the two ends of width cells. Left gives way.
func Spread(left, right Line, width int) Line {
	return left.Clip(width - right.Width() - 1).Fit(width - right.Width()).With(right...).Clip(width)
}

// Light marks l as the cursor's row.
func (l Line) Light() Line {
	lit := slices.Clone(l)
	for i := range lit {
		lit[i].lit = true
	}
	return lit
}

// Wrap breaks l into rows of at most width cells, between words where it can. It drops no character.
func (l Line) Wrap(width int) []Line {
	width = max(width, 2) // the widest character
	rows, room := []Line{nil}, width
	for _, s := range l {
		for text := s.text; text != ""; {
			head, rest, used := cutText(text, room)
			word := strings.LastIndexByte(head, ' ') + 1
			rowHasText := word > 0 || room < width
			if rest != "" && rowHasText && fitsAlone(text[word:], width) {
				head, rest = text[:word], text[word:]
			}
			if head == "" && room == width {
				_, size := utf8.DecodeRuneInString(text)
				head, rest = text[:size], text[size:]
			}
			rows[len(rows)-1] = append(rows[len(rows)-1], Span{text: head, tone: s.tone})
			if text, room = rest, room-used; rest != "" {
				rows, room = append(rows, nil), width
			}
		}
	}
	return rows
}

// fitsAlone reports whether the first word of text fits on a row of its own.
func fitsAlone(text string, width int) bool {
	head, rest, _ := cutText(text, width)
	return rest == "" || strings.Contains(head, " ")
}

// Hang wraps body beside a label, which only the first row has.
func Hang(label, body Line, width int) []Line {
	indent := label.Width()
	rows := body.Wrap(width - indent)
	for i := range rows {
		rows[i] = label.With(rows[i]...)
		label = Line{Gap(indent)}
	}
	return rows
}

// Paragraphs wraps each line of text.
func Paragraphs(t Tone, text string, width int) []Line {
	var rows []Line
	for row := range strings.Lines(text) {
		rows = append(rows, Line{t.Of(WithoutLayout(row))}.Wrap(width)...)
	}
	return rows
}

// WithoutLayout turns a line's tabs into spaces and drops its line end.
func WithoutLayout(row string) string {
	return strings.ReplaceAll(strings.TrimRight(row, "\r\n"), "\t", "    ")
}
