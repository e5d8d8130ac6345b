package phrase

import (
	"strconv"
	"strings"
	"testing"
)

func TestPhrases(t *testing.T) {
	letters := []string{"a", "b", "c", "d"}
	for _, c := range [][2]string{
		{Count(0, "diff"), "0 diffs"},
		{Count(1, "diff"), "1 diff"},
		{Count(1_002_030, "outside change"), "1,002,030 outside changes"},
		{Names(4, letters), "a, b, c, d"},
		{Names(2, letters), "a, b and 2 more"},
		{List(1, []int{7, 8}, strconv.Itoa), "7 and 1 more"},
		{strings.Join(AtMost(3, letters), "|"), "a|b|c|and 1 more"},
		{strings.Join(AtMost(4, letters), "|"), "a|b|c|d"},
	} {
		if got, want := c[0], c[1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
