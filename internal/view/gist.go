package view

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tfsift/tfsift/model"
)

// Gist is the two sides of a change, each on one line. A side that is not set is empty.
type Gist struct{ From, To string }

// Sides returns what a diff changes: the plan's part or, where it has none, what happened outside.
func Sides(d *model.Diff) (from, to model.Value) {
	if d.Planned {
		return d.Live, d.Desired
	}
	return d.Previous, d.Live
}

// GistOf returns a diff's sides. Of a large value it has the parts that the other side and the path do not.
func GistOf(d *model.Diff) Gist {
	from, to := Sides(d)
	if from.Empty() && to.Empty() {
		return Gist{nullIfUnset(from), nullIfUnset(to)}
	}
	return Gist{gist(from, to, d.Path.String()), gist(to, from, d.Path.String())}
}

// PreviousGist returns the parts of a diff's previous value that the live one lacks.
func PreviousGist(d *model.Diff, width int) string {
	if d.Previous.Unset() {
		return nullIfUnset(d.Previous)
	}
	return Shorten(gist(d.Previous, d.Live, ""), width, gist(d.Live, d.Previous, ""))
}

func nullIfUnset(v model.Value) string {
	if v.Unset() {
		v = model.NullValue()
	}
	return v.String()
}

func gist(v, other model.Value, named string) string {
	if v.Unset() {
		return ""
	}
	if text, short := (&layout{everything: !other.Unset()}).inline(v, true); short && (v.Len() == 0 || len(text) < inlineWidth/2) {
		return text
	}
	shared := map[string]int{}
	for _, part := range appendParts(nil, other) {
		shared[part]++
	}
	own := slices.DeleteFunc(appendParts(nil, v), func(part string) bool {
		// Of a part that v has more often than the other side, one stays.
		shared[part]--
		return shared[part] != -1 || strings.Contains(named, "["+part+"]")
	})
	if len(own) == 0 {
		own = []string{"…"}
	}
	if _, isText := textOf(v); isText {
		return strings.Join(own, " ")
	}
	return bracketed(v, strings.Join(own, ", "))
}

// appendParts lists the scalars that say something in a value, and the lines of its texts.
func appendParts(parts []string, v model.Value) []string {
	text, _ := textOf(v)
	if parsed, isJSON := parseJSON(text); isJSON {
		return appendParts(parts, parsed)
	}
	switch {
	case isDocument(text):
		lines, _ := layOutText(text)
		for _, line := range lines {
			parts = append(parts, strings.TrimSpace(line.Text))
		}
	case v.Sensitive() && !v.Unset(), v.Scalar() && !v.Empty() && !v.Equal(model.BoolValue(false)):
		parts = append(parts, v.String())
	default:
		for _, item := range v.Items() {
			parts = appendParts(parts, item)
		}
		for _, entry := range v.Entries() {
			parts = appendParts(parts, entry.Value)
		}
	}
	return parts
}

// Fit shortens both sides to width characters together, and keeps what tells them apart.
func (g Gist) Fit(width int) Gist {
	from, to := []rune(g.From), []rune(g.To)
	fromWidth := max(width/2, width-len(to))
	return Gist{Shorten(g.From, fromWidth, g.To), Shorten(g.To, width-min(len(from), fromWidth), g.From)}
}

// Brief returns `old → new`, `+ new` or `- old` in about width characters.
func (g Gist) Brief(width int) string {
	switch g = g.Fit(width - len([]rune(Arrow))); {
	case g.From == "":
		return "+ " + g.To
	case g.To == "":
		return "- " + g.From
	}
	return g.From + Arrow + g.To
}

// Shorten cuts text to width characters, around the place where it differs from the most similar of its rivals.
// With none it keeps both ends, because ids and names tend to differ at the last.
func Shorten(text string, width int, rivals ...string) string {
	width = max(width, 3)
	if len(text) <= width {
		return text
	}
	runes := []rune(text)
	if len(runes) <= width {
		return text
	}
	start, end := differingPart(runes, rivals)
	const ellipsis = "…"
	switch {
	case end < width:
		return string(runes[:width-1]) + ellipsis
	case len(runes)-start < width:
		return ellipsis + string(runes[len(runes)-width+1:])
	case end-start <= width-2:
		start -= (width - 2 - (end - start)) / 2
		return ellipsis + string(runes[start:start+width-2]) + ellipsis
	case start > width/4:
		return ellipsis + bothEnds(runes[start:], width-1)
	}
	return bothEnds(runes, width)
}

func bothEnds(runes []rune, width int) string {
	head := width / 2
	return string(runes[:head]) + "…" + string(runes[len(runes)-(width-head-1):])
}

// differingPart returns the range in which text differs from the rival that shares the longest start with it.
func differingPart(text []rune, rivals []string) (start, end int) {
	start, end = -1, len(text)
	for _, other := range rivals {
		rival, prefix, suffix := []rune(other), 0, 0
		shortest := min(len(text), len(rival))
		for prefix < shortest && text[prefix] == rival[prefix] {
			prefix++
		}
		for suffix < shortest-prefix && text[len(text)-1-suffix] == rival[len(rival)-1-suffix] {
			suffix++
		}
		if prefix > start && prefix < max(len(text), len(rival)) {
			start, end = prefix, len(text)-suffix
		}
	}
	// A few characters of the word around the difference make it readable: "rate(30", not "3".
	const reach = 4
	start = max(start, 0)
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for limit := max(start-reach, 0); start > limit && inWord(text[start-1]); {
		start--
	}
	for limit := min(end+reach, len(text)); end < limit && inWord(text[end]); {
		end++
	}
	return start, end
}

// Effect says what a decision does, such as "revert to 3", in about width characters.
// Unlike [model.Diff.Effect], it keeps the part of a long value that tells it from the other side.
func Effect(d *model.Diff, decision model.Decision, width int) string {
	words, value := d.EffectParts(decision)
	if value == nil {
		return words
	}
	g := GistOf(d)
	if value == &d.Live {
		g.From, g.To = g.To, g.From
	}
	return words + " " + Shorten(g.To, width-len(words)-1, g.From)
}
