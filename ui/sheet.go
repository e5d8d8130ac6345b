package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
)

// sheet collects the rows of a description.
type sheet struct {
	// height is how many rows are in view, where that matters.
	width, height int
	// roomy is set where there is height to spare for empty rows, and cramped where every row counts.
	roomy, cramped bool
	// context is the number of unchanged lines around a change.
	context int
	rows    []line
}

const labelWidth = 10

func (s *sheet) add(spans ...span) { s.rows = append(s.rows, line(spans).wrap(s.width)...) }

func (s *sheet) field(label span, value ...span) {
	s.rows = append(s.rows, hang(line{label}.fit(labelWidth), value, s.width)...)
}

// note adds a field that has something to say.
func (s *sheet) note(label, text string) {
	if text != "" {
		s.field(faint.of(label), plain.of(text))
	}
}

func (s *sheet) space() {
	if s.roomy && len(s.rows) > 0 && s.rows[len(s.rows)-1] != nil {
		s.rows = append(s.rows, nil)
	}
}

// entryWidth is the most that the second part of an entry may take.
func (s *sheet) entryWidth() int { return min(s.width-6, 80) }

// entry adds a diff's name to a list, and beside or below it what happens there.
func (s *sheet) entry(name, effect line) {
	if name.width()+effect.width()+4 <= s.width {
		s.add(slices.Concat(line{gap(2)}, name, line{gap(2)}, effect)...)
	} else {
		s.rows = append(append(s.rows, hang(line{gap(2)}, name, s.width)...), hang(line{gap(6)}, effect, s.width)...)
	}
}

// maxListed bounds a list that only gives an idea of what a row or a rule covers.
const maxListed = 50

func (s *sheet) more(total, listed int) {
	if total > listed {
		s.add(faint.of(phrase.More(total - listed)))
	}
}
