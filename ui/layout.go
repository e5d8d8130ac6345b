package ui

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// valueLine is one line of a value that is laid out for comparing.
type valueLine struct {
	text string
	// secret tells apart lines that read alike because their secrets are masked. It is never shown.
	secret model.Digest
}

type valueLayout struct {
	// skipsNull leaves out the many attributes that a whole resource does not set.
	skipsNull   bool
	indentsJSON bool
}

func (f valueLayout) lines(v model.Value) []valueLine {
	if v.Kind() == model.Absent {
		return nil
	}
	return f.appendLines(nil, "", "", v)
}

func (f valueLayout) appendLines(lines []valueLine, indent, name string, v model.Value) []valueLine {
	add := func(text string) { lines = append(lines, valueLine{text: indent + text}) }
	deeper := indent + "  "
	switch {
	case v.Sensitive():
		return append(lines, valueLine{indent + name + v.String(), v.Digest()})
	case v.Kind() == model.List && v.Len() > 0:
		add(name + "[")
		for _, item := range v.Items() {
			lines = f.appendLines(lines, deeper, "", item)
		}
		add("]")
	case v.Kind() == model.Map && v.Len() > 0:
		add(name + "{")
		for _, entry := range v.Entries() {
			if !f.skipsNull || !entry.Value.Unset() {
				lines = f.appendLines(lines, deeper, entry.Key+" = ", entry.Value)
			}
		}
		add("}")
	default:
		text := f.text(v)
		switch {
		case !strings.Contains(text, "\n"):
			add(name + v.String())
		case indent == "":
			lines = appendText(lines, "", text)
		default:
			add(name + "|")
			lines = appendText(lines, deeper, text)
		}
	}
	return lines
}

// text returns a scalar's text, which must not be sensitive. A JSON document gets one field a line.
func (f valueLayout) text(v model.Value) string {
	text := v.Reveal()
	var indented bytes.Buffer
	if f.indentsJSON && json.Indent(&indented, []byte(text), "", "  ") == nil {
		return indented.String()
	}
	return text
}

func appendText(lines []valueLine, indent, text string) []valueLine {
	for row := range strings.SplitSeq(text, "\n") {
		lines = append(lines, valueLine{text: indent + row})
	}
	return lines
}
