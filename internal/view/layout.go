package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// inlineWidth is how long a list or a map may be and still stand on one line.
const inlineWidth = 60

// layout writes values as lines, in Terraform's notation. A Line that it is given says where the
// value goes: its sign, depth, name and diff.
type layout struct {
	lines []Line
	// json writes the members of a JSON document.
	json bool
	// everything keeps the blank attributes of objects, as a comparison must.
	everything bool
}

func (l *layout) add(at Line, text string) {
	if l.json && at.Name != "" {
		at.Name, text = "", at.Name+": "+text
	}
	at.Text = text
	l.lines = append(l.lines, at)
}

// inside returns the place of a member of the value at l.
func (l Line) inside(name string) Line {
	return Line{Sign: l.Sign, Depth: l.Depth + 1, Name: name, Diff: l.Diff}
}

// closing returns the place of the bracket that ends the value at l.
func (l Line) closing() Line { return Line{Sign: l.Sign, Depth: l.Depth, Diff: l.Diff} }

var bareKey = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

func (l *layout) key(name string) string {
	if !l.json && bareKey.MatchString(name) {
		return name
	}
	return model.StringValue(name).String()
}

// value writes v. Plans do not tell objects from maps, so a list's item is taken for an object.
func (l *layout) value(at Line, v model.Value, isObject bool) {
	if text, short := l.inline(v, isObject); short {
		if v.HoldsSecret() || v.HoldsCredential() {
			at.secret = v.Digest()
		}
		l.add(at, text)
		return
	}
	switch v.Kind() {
	case model.List:
		l.add(at, "[")
		for _, item := range v.Items() {
			l.value(at.inside(""), item, true)
		}
		l.add(at.closing(), "]")
	case model.Map:
		l.add(at, "{")
		l.members(at.inside(""), v, isObject)
		l.add(at.closing(), "}")
	default:
		text, secrets := redactedText(v)
		lines, isJSON := layOutText(text)
		for i := range lines {
			if strings.Contains(lines[i].Text, "(sensitive)") {
				lines[i].secret = secrets
			}
		}
		l.document(at, isJSON, signed(lines, at))
	}
}

// document writes the lines of a string as Terraform brackets them.
func (l *layout) document(at Line, isJSON bool, lines []Line) {
	opening, closing := "<<EOT", "EOT"
	if isJSON {
		opening, closing = "jsonencode(", ")"
	}
	l.lines = slices.Grow(l.lines, len(lines)+2)
	l.add(at, opening)
	for _, line := range lines {
		line.Depth, line.inString = at.Depth+1, true
		l.lines = append(l.lines, line)
	}
	l.add(at.closing(), closing)
}

// signed gives lines the sign and the diff of at.
func signed(lines []Line, at Line) []Line {
	for i := range lines {
		lines[i].Sign, lines[i].Diff = at.Sign, at.Diff
	}
	return lines
}

func (l *layout) foldsBlanks(isObject bool) bool { return isObject && !l.everything && !l.json }

// members writes a map's entries. An object's false and unknown attributes come last, one line
// for each kind. Its empty ones are named at the top level only, and its null ones are left out.
func (l *layout) members(at Line, v model.Value, isObject bool) {
	var off, unknown, empty []string
	entries := v.Entries()
	for i, entry := range entries {
		switch at.Name = l.key(entry.Key); {
		case !l.foldsBlanks(isObject), entry.Value.Sensitive() && !entry.Value.Unset():
			l.value(at, entry.Value, false)
		case entry.Value.Unset():
		case entry.Value.Empty():
			empty = append(empty, at.Name)
		case entry.Value.Unknown():
			unknown = append(unknown, at.Name)
		case entry.Value.Equal(model.BoolValue(false)):
			off = append(off, at.Name)
		case i > 0 && repeats(entry.Value, entries[i-1].Value):
			l.add(at, "(same as "+l.key(entries[i-1].Key)+")")
		default:
			l.value(at, entry.Value, false)
		}
	}
	l.sameValue(at, off, model.BoolValue(false))
	l.sameValue(at, unknown, model.UnknownValue())
	if len(empty) > 0 && at.Depth == 0 {
		l.lines = append(l.lines, Line{Text: "# empty: " + strings.Join(empty, ", "), Diff: at.Diff})
	}
}

// repeats reports whether a list or map is the same as the one before it, as tags_all often is after tags.
func repeats(v, before model.Value) bool {
	return v.Len() > 1 && !v.HoldsSecret() && !before.HoldsSecret() && !v.HoldsUnknown() && v.Equal(before)
}

// sameValue writes one line for attributes that have the same value.
func (l *layout) sameValue(at Line, names []string, v model.Value) {
	if at.Name = strings.Join(names, ", "); at.Name != "" {
		l.add(at, v.String())
	}
}

// inline returns v on one line, if that is where it belongs.
func (l *layout) inline(v model.Value, isObject bool) (text string, short bool) {
	if v.Sensitive() || v.Len() == 0 {
		text, _ := redactedText(v)
		return v.String(), !isDocument(text)
	}
	// In a document, a field has a line of its own, as a formatter would give it.
	isJSONObject := l.json && v.Kind() == model.Map
	if isJSONObject || v.Len() > inlineWidth/2 {
		return "", false
	}
	var members []string
	width := 0
	add := func(name string, member model.Value, isObject bool) bool {
		text, short := l.inline(member, isObject)
		members, width = append(members, name+text), width+len(name)+len(text)+len(", ")
		return short && width <= inlineWidth
	}
	for _, item := range v.Items() {
		if !add("", item, true) {
			return "", false
		}
	}
	for _, entry := range v.Entries() {
		folded := l.foldsBlanks(isObject) && entry.Value.Empty() && !entry.Value.Sensitive()
		if !folded && !add(l.key(entry.Key)+" = ", entry.Value, false) {
			return "", false
		}
	}
	return bracketed(v, strings.Join(members, ", ")), true
}

func bracketed(v model.Value, members string) string {
	if v.Kind() == model.List {
		return "[" + members + "]"
	}
	return "{" + members + "}"
}

// textOf returns the content of a string that may be shown whole. Nothing else in this package reveals a value.
func textOf(v model.Value) (text string, shown bool) {
	if v.Kind() != model.String || v.Hidden() {
		return "", false
	}
	return v.Reveal(), true
}

// redactedText returns the content of a string without the credentials in it, and a digest of those. It is empty for any other value.
func redactedText(v model.Value) (text string, secrets model.Digest) {
	text, secrets, isRedacted := v.WithoutCredentials()
	if !isRedacted {
		text, _ = textOf(v)
	}
	return text, secrets
}
