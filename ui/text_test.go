package ui

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func randomText(random *rand.Rand, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(40) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestWrappingDropsNothingAndFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	piece := func() string { return randomText(random, "a", "word", " ", "  ", "東", "e\u0301", "👩‍🔧") }
	for range 2000 {
		whole, width := line{plain.of(piece()), strong.of(piece())}, 2+random.IntN(30)
		var joined strings.Builder
		for _, row := range whole.wrap(width) {
			if joined.WriteString(row.String()); row.width() > width {
				t.Fatalf("%q is wider than %d", row, width)
			}
		}
		if joined.String() != whole.String() {
			t.Fatalf("%q became %q at width %d", whole, joined.String(), width)
		}
		if whole.fit(width).width() != width || whole.clipMiddle(width).width() > width {
			t.Fatalf("%q does not fit %d", whole, width)
		}
	}
}

func TestAComparisonHoldsBothValuesInFull(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		old, next := randomText(random, "a", "bc", " ", "\n", "=\n"), randomText(random, "a", "bc", " ", "\n", "=\n")
		var before, after []string
		for _, row := range compareLines(appendText(nil, "", old), appendText(nil, "", next), math.MaxInt32, 500) {
			sign, text := row[0].text, row[1:].String()
			if sign != "+ " {
				before = append(before, text)
			}
			if sign != "- " {
				after = append(after, text)
			}
		}
		if strings.Join(before, "\n") != old || strings.Join(after, "\n") != next {
			t.Fatalf("%q against %q was drawn as %q and %q", old, next, before, after)
		}
	}
}

func TestOnlyTheChangedWordsAreMarked(t *testing.T) {
	_, after := markWords("image: app:v2.20.2 # pinned", "image: app:v2.20.3 # pinned", ink{plain, removedWord}, ink{plain, addedWord})
	if len(after) != 3 || after[1] != addedWord.of("3") {
		t.Errorf("got %#v", after)
	}
}

func TestADifferenceOfLayoutAloneIsShown(t *testing.T) {
	d, s := respelled("role.ci", "policy", `{"a":1,"b":"`+strings.Repeat("x", 200)+`"}`, `{"a": 1,"b":"`+strings.Repeat("x", 200)+`"}`), &sheet{width: 80}
	s.longValues(&d, 0)
	if first := s.rows[2].String(); !strings.HasPrefix(first, `- "{\"a\":1`) {
		t.Errorf("the comparison starts with %q", first)
	}
}
