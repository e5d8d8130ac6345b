package ui

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// span is text in one tone. All that is drawn is made by [tone.of], so none of it can steer the terminal.
type span struct {
	text string
	tone tone
	// lit is set on the cursor's row.
	lit bool
}

func (t tone) of(text string) span { return span{text: model.Printable(text), tone: t} }

func gap(width int) span { return span{text: strings.Repeat(" ", max(width, 0))} }

// line is one row of text.
type line []span

func (l line) with(spans ...span) line { return append(slices.Clip(l), spans...) }

func (l line) width() int {
	width := 0
	for _, s := range l {
		width += view.Width(s.text)
	}
	return width
}

func (l line) String() string {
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
		size, cells := 1, 1
		if text[at] >= utf8.RuneSelf || at+1 < len(text) && text[at+1] >= utf8.RuneSelf {
			cluster, clusterCells := ansi.FirstGraphemeCluster(text[at:], ansi.GraphemeWidth)
			size, cells = len(cluster), clusterCells
		}
		if used+cells > width {
			break
		}
		at, used = at+size, used+cells
	}
	return text[:at], text[at:], used
}

// cut splits l after at most width cells.
func (l line) cut(width int) (head, rest line) {
	for i, s := range l {
		before, after, used := cutText(s.text, width)
		if after != "" {
			return l[:i].with(span{before, s.tone, s.lit}), append(line{{after, s.tone, s.lit}}, l[i+1:]...)
		}
		width -= used
	}
	return l, nil
}

// clip shortens l to width cells, with an ellipsis.
func (l line) clip(width int) line {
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

// clipMiddle shortens l to width cells, and keeps both its ends.
func (l line) clipMiddle(width int) line { return l.clipAfter(width/2, width) }

// clipAfter shortens l to width cells, by dropping what follows its first kept ones.
func (l line) clipAfter(kept, width int) line {
	excess := l.width() - width
	if excess <= 0 {
		return l
	}
	head, _ := l.cut(kept)
	_, tail := l.cut(kept + excess + 1)
	return slices.Concat(head, line{faint.of("…")}, tail).clip(width)
}

// fit makes l exactly width cells wide.
func (l line) fit(width int) line {
	l = l.clip(width)
	return l.with(gap(width - l.width()))
}

// spread puts left and right at the two ends of width cells. Left gives way.
func spread(left, right line, width int) line {
	return left.clip(width - right.width() - 1).fit(width - right.width()).with(right...).clip(width)
}

// light marks l as the cursor's row.
func (l line) light() line {
	lit := slices.Clone(l)
	for i := range lit {
		lit[i].lit = true
	}
	return lit
}

// wrap breaks l into rows of at most width cells, between words where it can. It drops no character.
func (l line) wrap(width int) []line {
	width = max(width, 2) // the widest character
	rows, room := []line{nil}, width
	for _, s := range l {
		for text := s.text; text != ""; {
			head, rest, used := cutText(text, room)
			if word := strings.LastIndexByte(head, ' ') + 1; rest != "" && fitsAlone(text[word:], width) && (word > 0 || room < width) {
				head, rest = text[:word], text[word:]
			}
			if head == "" && room == width {
				_, size := utf8.DecodeRuneInString(text)
				head, rest = text[:size], text[size:]
			}
			rows[len(rows)-1] = append(rows[len(rows)-1], span{text: head, tone: s.tone})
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

// hang wraps body beside a label, which only the first row has.
func hang(label, body line, width int) []line {
	indent := label.width()
	rows := body.wrap(width - indent)
	for i := range rows {
		rows[i] = label.with(rows[i]...)
		label = line{gap(indent)}
	}
	return rows
}

// paragraphs wraps each line of text.
func paragraphs(t tone, text string, width int) []line {
	var rows []line
	for row := range strings.Lines(text) {
		rows = append(rows, line{t.of(withoutLayout(row))}.wrap(width)...)
	}
	return rows
}

// withoutLayout turns a line's tabs into spaces and drops its line end.
func withoutLayout(row string) string {
	return strings.ReplaceAll(strings.TrimRight(row, "\r\n"), "\t", "    ")
}
