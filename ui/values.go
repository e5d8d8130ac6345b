package ui

import (
	"math"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// values shows a diff's three values together. Of long ones it shows a part, and leaves the whole to [sheet.longValues].
func (s *sheet) values(d *model.Diff) {
	if d.Event() {
		s.field(faint.of("previous"), object(d.Previous))
		s.field(faint.of("live"), object(d.Live))
		s.field(faint.of("desired"), object(d.Desired))
		return
	}
	texts := [...]string{d.Previous.String(), d.Live.String(), d.Desired.String()}
	// Where the values can be told apart at sight, a remark would only repeat them.
	remarked := d.Previous.HoldsSecret() || d.Live.HoldsSecret() || d.Desired.HoldsSecret()
	if s.anyLong(d) {
		room := s.width - labelWidth
		if remarked = remarked || worthMarking(d.Previous, d.Live) || worthMarking(d.Live, d.Desired); remarked {
			room -= len("  differs from previous")
		}
		texts = excerpts(texts, room)
	}
	previous, live, desired := line{valueTone(d.Previous).of(texts[0])}, line{valueTone(d.Live).of(texts[1])}, line{valueTone(d.Desired).of(texts[2])}
	if worthMarking(d.Previous, d.Live) {
		previous, live = markWords(texts[0], texts[1], ink{plain, strong}, ink{plain, strong})
	}
	if worthMarking(d.Live, d.Desired) {
		live, desired = markWords(texts[1], texts[2], ink{plain, removedWord}, ink{plain, addedWord})
	}
	if remarked {
		liveRemark, desiredRemark := relations(d)
		live, desired = live.with(faint.of("  "+liveRemark)), desired.with(faint.of("  "+desiredRemark))
	}
	s.field(faint.of("previous"), previous...)
	s.field(faint.of("live"), live...)
	s.field(faint.of("desired"), desired...)
}

// object stands for a whole resource, of which any one line would be an accident.
func object(v model.Value) span {
	if v.Kind() != model.Map || v.Sensitive() {
		return faint.of(v.String())
	}
	return plain.of("exists")
}

// relations says how the live and the desired value stand to those before them.
func relations(d *model.Diff) (live, desired string) {
	live = "differs from previous"
	if d.Live.Equal(d.Previous) {
		live = "same as previous"
	}
	switch {
	case d.Desired.Kind() == model.Unknown:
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
	if v.Unset() || v.Kind() == model.Unknown || v.Sensitive() {
		return faint
	}
	return plain
}

// excerpts cuts texts to width, from shortly before the first place at which two long ones differ.
func excerpts(texts [3]string, width int) [3]string {
	width = max(width, 12)
	first := math.MaxInt
	for i, a := range texts {
		if b := texts[(i+1)%len(texts)]; a != b && min(len(a), len(b)) > width/2 {
			first = min(first, sharedPrefix(a, b))
		}
	}
	for i, text := range texts {
		if start := first - width/3; first > width*2/3 && start < len(text) && len(text) > width/2 {
			text = "…" + strings.ToValidUTF8(text[start:], "")
		}
		texts[i] = line{{text: text}}.clip(width).String()
	}
	return texts
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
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
	if !s.anyLong(d) && !d.Event() {
		return
	}
	drifted, planned := !d.Previous.Equal(d.Live), !d.Live.Equal(d.Desired)
	// Where the plan only goes back, one comparison says it all.
	if drifted && !d.Desired.Equal(d.Previous) {
		s.comparison("previous", "live", d.Previous, d.Live, d.Event(), context)
	}
	if planned || !drifted && !d.Live.Unset() {
		s.comparison("live", "desired", d.Live, d.Desired, d.Event(), context)
	}
}

func (s *sheet) comparison(oldName, newName string, old, next model.Value, whole bool, context int) {
	legend := line{removed.of("-" + oldName), gap(1), added.of("+" + newName)}
	s.rows = append(s.rows, nil, rule(legend, nil, s.width, false))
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
