package text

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
		whole, width := Line{Plain.Of(piece()), Strong.Of(piece())}, 2+random.IntN(30)
		var joined strings.Builder
		for _, row := range whole.Wrap(width) {
			if joined.WriteString(row.String()); row.Width() > width {
				t.Fatalf("%q is wider than %d", row, width)
			}
		}
		if joined.String() != whole.String() {
			t.Fatalf("%q became %q at width %d", whole, joined.String(), width)
		}
		if whole.Fit(width).Width() != width {
			t.Fatalf("%q does not fit %d", whole, width)
		}
	}
}
