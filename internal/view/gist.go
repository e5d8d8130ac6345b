package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Gist is the old and the new value of a change, each on one line. A side that is not set is empty.
type Gist struct{ From, To string }

// Sides returns what a diff changes: the plan's part or, where it has none, what happened outside.
func Sides(d *model.Diff) (from, to model.Value) {
	switch {
	case d.Planned:
		return d.Live, d.Desired
	case d.Saved == model.Added:
		return model.Value{}, d.Live
	}
	return d.Previous, d.Live
}

// GistOf returns a diff's sides. A large value is reduced to the parts that neither the other side nor the path has.
func GistOf(d *model.Diff) Gist {
	from, to := Sides(d)
	if d.Saved != "" && !from.Unset() {
		return Gist{"(not recorded)", gist(to, model.Value{}, d.Path.String())}
	}
	if from.Empty() && to.Empty() {
		return Gist{nullIfUnset(from), nullIfUnset(to)}
	}
	if InText(d) {
		return Gist{linesGist(from, to), linesGist(to, from)}
	}
	return Gist{gist(from, to, d.Path.String()), gist(to, from, d.Path.String())}
}

// linesGist runs lines of a text together, with no quotes or indents. Lines that differ only in those keep them.
func linesGist(v, other model.Value) string {
	runOn := func(v model.Value) string {
		text, _ := textOf(v)
		return model.Printable(strings.Join(strings.Fields(text), " "))
	}
	text := runOn(v)
	showsDifference := text != "" && text != runOn(other)
	if showsDifference || v.Unset() {
		return text
	}
	return v.String()
}

// previousGist returns the parts of a diff's previous value that the live one lacks.
func previousGist(d *model.Diff) string {
	if d.Previous.Unset() {
		return nullIfUnset(d.Previous)
	}
	return Shorten(gist(d.Previous, d.Live, ""), inlineWidth, gist(d.Live, d.Previous, ""))
}

func nullIfUnset(v model.Value) string {
	if v.Unset() {
		v = model.NullValue()
	}
	return v.String()
}

// gist writes v on one line. If v is large, it leaves out the parts that the other value or the text named has too.
func gist(v, other model.Value, named string) string {
	if v.Unset() {
		return ""
	}
	whole, isOneLine := (&layout{everything: !other.Unset()}).inline(v, true)
	isSmall := v.Len() == 0 || len(whole) < inlineWidth/2
	if isOneLine && isSmall {
		return whole
	}
	own := ownParts(v, other)
	isNamed := func(part string) bool {
		_, value, _ := strings.Cut(part, " = ")
		return strings.Contains(named, "["+cmp.Or(value, part)+"]")
	}
	if unnamed := slices.DeleteFunc(slices.Clone(own), isNamed); len(unnamed) > 0 {
		own = unnamed
	}
	if len(own) == 0 {
		own = []string{ellipsis}
	}
	if text, isText := textOf(v); isText {
		if _, isJSON := parseJSON(text); !isJSON {
			return strings.Join(own, " ")
		}
	}
	return bracketed(v, strings.Join(own, ", "))
}

// ownParts returns, once each, the parts that v has more often than the other value.
func ownParts(v, other model.Value) []string {
	balance := map[string]int{}
	for _, part := range appendParts(nil, other) {
		balance[part]++
	}
	return slices.DeleteFunc(appendParts(nil, v), func(part string) bool {
		balance[part]--
		return balance[part] != -1
	})
}

// appendParts lists the scalars that say something in a value, those of a map with their keys, and the lines of its texts.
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
			parts = appendEntry(parts, entry)
		}
	}
	return parts
}

// appendEntry lists a short entry as `port = 22`, and a long one by its parts.
func appendEntry(parts []string, entry model.Entry) []string {
	var l layout
	first := len(parts)
	parts = appendParts(parts, entry.Value)
	if text, short := l.inline(entry.Value, true); short && len(parts) > first {
		return append(parts[:first], l.key(entry.Key)+" = "+text)
	}
	return parts
}

// Fit shortens both sides to width cells together, and keeps what tells them apart. Each has half, and any room that the other leaves.
func (g Gist) Fit(width int) Gist {
	from := shortenValue(g.From, max(width/2, width-Width(g.To)), g.To)
	return Gist{from, shortenValue(g.To, width-Width(from), g.From)}
}

// shortenValue leaves a string both of its quotes.
func shortenValue(text string, width int, other string) string {
	if len(text) > max(width, 1) && text[0] == '"' && text[len(text)-1] == '"' {
		return `"` + Shorten(text[1:len(text)-1], width-2, strings.Trim(other, `"`)) + `"`
	}
	return Shorten(text, width, other)
}

// HasThirdValue reports whether a diff's previous value is worth showing beside the two sides of its change.
func HasThirdValue(d *model.Diff) bool {
	shownAlready := !d.Planned || d.Event() || d.Previous.Equal(d.Live) || d.Previous.Equal(d.Desired)
	return !shownAlready && !d.Sensitive() && len(ownParts(d.Previous, d.Live)) > 0
}
