package view

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const ellipsis = "…"

// Width returns how many cells of a terminal text takes.
func Width(text string) int { return ansi.StringWidth(text) }

// Shorten cuts text to width cells. It keeps the place where text first differs from the most similar of the other texts.
func Shorten(text string, width int, others ...string) string {
	const leastWidth = 3
	if width = max(width, leastWidth); len(text) <= width {
		return text
	}
	characters, difference := []rune(text), firstDifference(text, others)
	// Some characters are two cells wide, so a first cut may still be too long.
	for length := width; ; {
		short := cutAround(characters, difference, length)
		excess := Width(short) - width
		if excess <= 0 || length == leastWidth {
			return short
		}
		length = max(length-(excess+1)/2, leastWidth)
	}
}

// cutAround returns length characters of text, among them the one at the given position. Where that is near the
// start, it keeps the end too, because ids and names tend to differ there. The end of a list or a map says little.
func cutAround(text []rune, at, length int) string {
	last := func(n int) string { return string(text[len(text)-n:]) }
	switch {
	case len(text) <= length:
		return string(text)
	case at <= length/4 && !strings.ContainsRune("{[", text[0]):
		return string(text[:length/2]) + ellipsis + last((length-1)/2)
	case len(text)-at < length:
		return ellipsis + last(length-1)
	case at < length*2/3:
		return string(text[:length-1]) + ellipsis
	}
	start := at - length/4
	return ellipsis + string(text[start:start+length-2]) + ellipsis
}

// firstDifference counts the characters at the start of text that it shares with the most similar of the other texts.
func firstDifference(text string, others []string) int {
	longest := 0
	for _, other := range others {
		shared := 0
		for other != text && shared < min(len(text), len(other)) && text[shared] == other[shared] {
			shared++
		}
		longest = max(longest, shared)
	}
	return utf8.RuneCountInString(strings.ToValidUTF8(text[:longest], ""))
}
