package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfsift/tfsift/model"
)

// side is one of a diff's three values, printed.
type side struct{ label, text string }

// change says what the decision does, and gives the values that this leaves
// out. Short ones stand beside the effect, and long ones on lines of their own.
func (w wording) change(e entry) (effect string, lines []string) {
	effect, named := w.effect(e, fullWidth)
	others := sides(e, named)
	if len(others) == 0 {
		return effect, nil
	}
	all := sides(e, nil)
	if !slices.ContainsFunc(all, func(s side) bool { return utf8.RuneCountInString(s.text) > briefWidth }) {
		words := make([]string, len(others))
		for i, s := range others {
			words[i] = s.label + " " + w.code(s.text)
		}
		return effect + " (" + strings.Join(words, ", ") + ")", nil
	}
	effect, _ = w.effect(e, briefWidth)
	for _, s := range excerpts(all) {
		lines = append(lines, fmt.Sprintf("%-8s %s", s.label, w.code(s.text)))
	}
	return effect, lines
}

// sides returns the values that tell the reader something, other than the one that is already named.
func sides(e entry, named *model.Value) []side {
	if e.Event() || e.Sensitive() {
		return nil
	}
	var shown []side
	add := func(label string, v *model.Value, telling bool) {
		if telling && v != named {
			shown = append(shown, side{label, v.String()})
		}
	}
	add("previous", &e.Previous, !e.Previous.Equal(e.Live) && (!e.Planned || !e.Previous.Equal(e.Desired)))
	add("live", &e.Live, !e.Live.Unset() || !e.Planned)
	add("desired", &e.Desired, e.Planned && !e.Desired.Unset())
	return shown
}

// excerpts cuts long values to the part where they begin to differ.
func excerpts(sides []side) []side {
	const leadIn = 40
	first, shared := sides[0].text, 0
	if len(sides) > 1 {
		shared = len(first)
	}
	for _, s := range sides[1:] {
		n := 0
		for n < min(shared, len(s.text)) && s.text[n] == first[n] {
			n++
		}
		shared = n
	}
	start := 0
	if shared > fullWidth-leadIn {
		start = shared - leadIn
	}
	for start > 0 && !utf8.RuneStart(first[start]) {
		start--
	}
	for i := range sides {
		if sides[i].text = clip(sides[i].text[start:], fullWidth); start > 0 {
			sides[i].text = "…" + sides[i].text
		}
	}
	return sides
}

// clip cuts text to at most width characters and an ellipsis.
func clip(text string, width int) string {
	for at := range text {
		if width--; width < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
