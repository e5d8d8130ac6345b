package ui

import (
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

func TestOnlyTheChangedWordsAreMarked(t *testing.T) {
	_, after := markWords("image: app:v2.20.2 # pinned", "image: app:v2.20.3 # pinned", ink{plain, removedWord}, ink{plain, addedWord})
	if len(after) != 3 || after[1] != addedWord.of("3") {
		t.Errorf("got %#v", after)
	}
}
