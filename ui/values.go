package ui

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// values shows a diff's three values together. Long ones are only named here, and compared by [sheet.longValues].
func (s *sheet) values(d *model.Diff) {
	previous, live, desired := s.brief(d.Previous), s.brief(d.Live), s.brief(d.Desired)
	if !s.anyLong(d) && !d.Sensitive() {
		if worthMarking(d.Previous, d.Live) {
			previous, _ = markWords(d.Previous.String(), d.Live.String(), plain, plain)
		}
		if worthMarking(d.Live, d.Desired) {
			live, desired = markWords(d.Live.String(), d.Desired.String(), plain, plain)
		}
	}
	liveRemark, desiredRemark := "differs from previous", "differs from both"
	if d.Live.Equal(d.Previous) {
		liveRemark = "same as previous"
	}
	switch {
	case d.Desired.Equal(d.Live):
		desiredRemark = "same as live"
	case d.Desired.Equal(d.Previous):
		desiredRemark = "same as previous"
	case d.Desired.Kind() == model.Unknown:
		desiredRemark = ""
	}
	// Where the values can be read, the remarks would only repeat them.
	if d.Previous.HoldsSecret() || d.Live.HoldsSecret() || d.Desired.HoldsSecret() || s.anyLong(d) {
		live, desired = live.with(faint.of("  "+liveRemark)), desired.with(faint.of("  "+desiredRemark))
	}
	s.field(faint.of("previous"), previous...)
	s.field(faint.of("live"), live...)
	s.field(faint.of("desired"), desired...)
}

// worthMarking reports whether marking the words in which two values differ would help.
func worthMarking(a, b model.Value) bool { return a.Kind() == b.Kind() && !a.Equal(b) }

func (s *sheet) brief(v model.Value) line {
	switch {
	case v.Unset(), v.Kind() == model.Unknown, v.Sensitive():
		return line{faint.of(v.String())}
	case s.long(v):
		return line{plain.of(v.Brief(max(s.width-labelWidth-len("  differs from previous"), 12)))}
	}
	return line{plain.of(v.String())}
}

// long reports whether a value needs more than a row or two.
func (s *sheet) long(v model.Value) bool {
	limit := s.width - labelWidth
	if v.Kind() == model.String {
		limit *= 2
	}
	return !v.Sensitive() && (len([]rune(v.Brief(limit+1))) > limit || strings.Contains(v.Reveal(), "\n"))
}

func (s *sheet) anyLong(d *model.Diff) bool {
	return s.long(d.Previous) || s.long(d.Live) || s.long(d.Desired)
}

// longValues compares long values line by line: what happened outside, and what the plan does.
func (s *sheet) longValues(d *model.Diff, context int) {
	if !s.anyLong(d) {
		return
	}
	drifted, planned := !d.Previous.Equal(d.Live), !d.Live.Equal(d.Desired)
	// Where the plan only goes back, one comparison says it all.
	if drifted && !d.Desired.Equal(d.Previous) {
		s.comparison("previous", "live", d.Previous, d.Live, d.Event(), context)
	}
	if planned || !drifted {
		s.comparison("live", "desired", d.Live, d.Desired, d.Event(), context)
	}
}

func (s *sheet) comparison(oldName, newName string, old, next model.Value, whole bool, context int) {
	s.rows = append(s.rows, nil)
	s.add(removed.of("- "+oldName), gap(2), added.of("+ "+newName))
	layout := valueLayout{skipsNull: whole, indentsJSON: true}
	oldLines, newLines := layout.lines(old), layout.lines(next)
	if slices.Equal(oldLines, newLines) && !old.Equal(next) {
		// The difference is in the layout itself.
		oldLines, newLines = valueLayout{}.lines(old), valueLayout{}.lines(next)
	}
	if slices.Equal(oldLines, newLines) && !old.Equal(next) {
		oldLines, newLines = []valueLine{{text: old.String()}}, []valueLine{{text: next.String()}}
	}
	s.rows = append(s.rows, compareLines(oldLines, newLines, context, s.width)...)
}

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
