package view

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const ellipsis = "…"

// Width returns how many cells of a terminal text takes.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			// The character before may combine with this one.
			return max(i-1, 0) + ansi.StringWidth(text[max(i-1, 0):])
		}
	}
	return len(text)
}

// Shorten cuts text to width cells, around the place where it differs from the most similar of its rivals.
// With none it keeps both ends, because ids and names tend to differ at the last. Of a list or a map it keeps the start.
func Shorten(text string, width int, rivals ...string) string {
	width = max(width, 3)
	if len(text) <= width || len(text) <= utf8.UTFMax*width && Width(text) <= width {
		return text
	}
	runes := []rune(text)
	// Some characters are two cells wide.
	for kept := min(width, len(runes)-1); ; {
		short := shortenRunes(runes, kept, rivals)
		excess := Width(short) - width
		if excess <= 0 || kept <= 3 {
			return short
		}
		kept = max(kept-(excess+1)/2, 3)
	}
}

func shortenRunes(runes []rune, width int, rivals []string) string {
	if len(runes) <= max(width, 3) {
		return string(runes)
	}
	// In fewer characters, two ends say less than one.
	const leastForBothEnds = 16
	switch start, end := differingPart(runes, rivals); {
	case end < width:
		return window(runes, 0, width-1, 0, end)
	case len(runes)-start < width:
		return window(runes, len(runes)-width+1, len(runes), start, end)
	case end-start <= width-2:
		from := start - (width-2-(end-start))/2
		return window(runes, from, from+width-2, start, end)
	case start <= width/4 && (runes[0] == '{' || runes[0] == '['):
		return window(runes, 0, width-1, 0, start+width/2)
	case start <= width/4:
		return bothEnds(runes, width)
	case width < leastForBothEnds:
		return window(runes, start, start+width-2, start, end)
	default:
		return ellipsis + bothEnds(runes[start:], width-1)
	}
}

// window returns the text between from and to. It drops a word that those would cut, unless that is between start and end.
func window(text []rune, from, to, start, end int) string {
	for next := from; next <= min(start, from+longestWord, to-1) && from > 0; next++ {
		if !splitsWord(text, next) && text[next] != ' ' {
			from = next
			break
		}
	}
	for next := to; next >= max(end, to-longestWord, from+1) && to < len(text); next-- {
		if !splitsWord(text, next) && text[next-1] != ' ' {
			to = next
			break
		}
	}
	cut := string(text[from:to])
	if from > 0 {
		cut = ellipsis + cut
	}
	if to < len(text) {
		cut = strings.TrimSuffix(strings.TrimSuffix(cut, ` "`), ",") + ellipsis
	}
	return cut
}

// longestWord is how far a cut moves to spare a word. A longer run of letters is no word, but a hash or the like.
const longestWord = 8

func splitsWord(text []rune, at int) bool {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return at > 0 && at < len(text) && inWord(text[at-1]) && inWord(text[at])
}

func bothEnds(text []rune, width int) string {
	head := width / 2
	return string(text[:head]) + ellipsis + string(text[len(text)-(width-head-1):])
}

// differingPart returns the range in which text differs from the rival that shares the longest start with it.
func differingPart(text []rune, rivals []string) (start, end int) {
	start, end = -1, len(text)
	for _, other := range rivals {
		rival, prefix, suffix := []rune(other), 0, 0
		shortest := min(len(text), len(rival))
		for prefix < shortest && text[prefix] == rival[prefix] {
			prefix++
		}
		for suffix < shortest-prefix && text[len(text)-1-suffix] == rival[len(rival)-1-suffix] {
			suffix++
		}
		if prefix > start && prefix < max(len(text), len(rival)) {
			start, end = prefix, len(text)-suffix
		}
	}
	// A little of the word around the difference makes it readable: "30", not "3".
	const reach = 3
	start = max(start, 0)
	for limit := start - reach; start > limit && splitsWord(text, start); {
		start--
	}
	for limit := end + reach; end < limit && splitsWord(text, end); {
		end++
	}
	return start, end
}
