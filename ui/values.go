package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// values shows a diff's three values, a row for each. It reports whether that shows them whole.
func (s *sheet) values(d *model.Diff) (whole bool) {
	values := [...]model.Value{d.Previous, d.Live, d.Desired}
	texts := [...]string{d.Previous.String(), d.Live.String(), d.Desired.String()}
	// Where the values can be told apart at sight, a remark would only repeat them.
	remarked := slices.ContainsFunc(values[:], model.Value.HoldsSecret)
	room := s.width - labelWidth
	if remarked {
		room -= len("  differs from previous")
	}
	var rows [3]line
	short := texts
	for i, text := range texts {
		short[i] = view.Shorten(text, room, texts[:]...)
		rows[i] = line{valueTone(values[i]).of(short[i])}
	}
	if worthMarking(d.Previous, d.Live) {
		rows[0], rows[1] = markWords(short[0], short[1], ink{plain, strong}, ink{plain, strong})
	}
	if worthMarking(d.Live, d.Desired) {
		rows[1], rows[2] = markWords(short[1], short[2], ink{plain, removedWord}, ink{plain, addedWord})
	}
	if remarked {
		live, desired := relations(d)
		rows[1], rows[2] = rows[1].with(faint.of("  "+live)), rows[2].with(faint.of("  "+desired))
	}
	for i, label := range [...]string{"previous", "live", "desired"} {
		s.field(faint.of(label), rows[i]...)
	}
	return short == texts
}

// relations says how the live and the desired value stand to those before them.
func relations(d *model.Diff) (live, desired string) {
	live = "differs from previous"
	if d.Live.Equal(d.Previous) {
		live = "same as previous"
	}
	switch {
	case d.Desired.Unknown():
		return live, ""
	case d.Desired.Equal(d.Live):
		return live, "same as live"
	case d.Desired.Equal(d.Previous):
		return live, "same as previous"
	}
	return live, "differs from both"
}

// worthMarking reports whether marking the words in which two values differ would help.
func worthMarking(a, b model.Value) bool {
	return a.Kind() == b.Kind() && !a.Sensitive() && !a.Equal(b)
}

func valueTone(v model.Value) tone {
	if v.Unset() || v.Unknown() || v.Sensitive() {
		return faint
	}
	return plain
}

// listing adds lines. Those of a whole value run on where they would not fit the pane.
func (s *sheet) listing(lines []view.Line) {
	l := listing{lines, s.context}
	if cramped := s.cramped && len(s.rows)+len(lines) > s.height; cramped {
		if rows := l.runOn(s.width); rows != nil {
			s.rows = append(s.rows, rows...)
			return
		}
	}
	s.rows = append(s.rows, l.draw(s.width)...)
}

// excerpt folds the lines that are far from the wanted ones. Where rows are scarce, it starts just before the first of those.
func (s *sheet) excerpt(lines []view.Line, wanted func(view.Line) bool) []view.Line {
	if len(lines) < 2 || !slices.ContainsFunc(lines, wanted) {
		return lines
	}
	excerpt := view.Excerpt(lines, s.context, wanted)
	if fits := len(s.rows)+len(excerpt) <= s.height; fits || !s.cramped || s.context != contextSteps[defaultContext] {
		return excerpt
	}
	excerpt = view.Excerpt(lines, 1, wanted)
	if last := len(excerpt) - 1; excerpt[last].Hidden > 0 {
		excerpt = excerpt[:last]
	}
	return excerpt[max(slices.IndexFunc(excerpt, wanted)-1, 0):]
}
