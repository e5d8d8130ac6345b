package ui

import (
	"math"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// contextSteps are the numbers of unchanged lines that can be shown around a change.
var contextSteps = [...]int{0, 1, 3, 10, 30, math.MaxInt32}

const defaultContext = 2

// compareLines draws a unified diff, wrapped to width, with the changed words marked.
func compareLines(old, next []valueLine, context, width int) []line {
	c := comparer{context: context, width: width}
	hunks := lcs.DiffLines(lineKeys(old), lineKeys(next))
	at := 0
	for i, hunk := range hunks {
		c.unchanged(old[at:hunk.Start], i > 0, true)
		c.changed(old[hunk.Start:hunk.End], next[hunk.ReplStart:hunk.ReplEnd])
		at = hunk.End
	}
	c.unchanged(old[at:], true, len(hunks) == 0)
	return c.rows
}

func lineKeys(lines []valueLine) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		if keys[i] = l.text; l != (valueLine{text: l.text}) {
			keys[i] += string(l.secret[:])
		}
	}
	return keys
}

type comparer struct {
	context, width int
	rows           []line
}

func (c *comparer) add(sign span, text line) {
	c.rows = append(c.rows, hang(line{sign}, text, c.width)...)
}

// unchanged draws the lines between two changes, and folds those that are far from both.
func (c *comparer) unchanged(lines []valueLine, afterChange, beforeChange bool) {
	head, tail := 0, 0
	if afterChange {
		head = min(c.context, len(lines))
	}
	if beforeChange {
		tail = min(c.context, len(lines)-head)
	}
	folded := len(lines) - head - tail
	for i, l := range lines {
		switch {
		case folded < 2 || i < head || i >= head+folded:
			c.add(gap(2), line{faint.of(l.text)})
		case i == head:
			c.add(gap(2), foldNote(count(folded, "unchanged line")))
		}
	}
}

func foldNote(what string) line {
	return line{accent.of("… " + what + " ("), keycap.of("+"), accent.of(" shows more) …")}
}

func (c *comparer) changed(old, next []valueLine) {
	before, after := make([]line, len(old)), make([]line, len(next))
	for i, l := range old {
		before[i] = line{removed.of(l.text)}
	}
	for i, l := range next {
		if after[i] = (line{added.of(l.text)}); i < len(old) {
			before[i], after[i] = markWords(old[i].text, l.text, ink{removed, removedWord}, ink{added, addedWord})
		}
	}
	for _, text := range before {
		c.add(removed.of("- "), c.foldWords(text))
	}
	for _, text := range after {
		c.add(added.of("+ "), c.foldWords(text))
	}
}

// foldWords folds the middle of each long unchanged stretch of a changed line.
func (c *comparer) foldWords(text line) line {
	if len(text) < 2 || c.context == math.MaxInt32 {
		return text
	}
	var out line
	kept := 20 * (c.context + 1)
	for _, s := range text {
		characters := []rune(s.text)
		folded := len(characters) - 2*kept
		if s.tone == removedWord || s.tone == addedWord || folded < c.width {
			out = append(out, s)
			continue
		}
		out = append(out, s.tone.of(string(characters[:kept])))
		out = append(out, foldNote(count(folded, "unchanged character"))...)
		out = append(out, s.tone.of(string(characters[kept+folded:])))
	}
	return out
}

// ink has the tones for the words that two texts share, and for those that differ.
type ink struct{ shared, differing tone }

// markWords returns two texts with the words in which they differ marked.
func markWords(old, next string, oldInk, newInk ink) (before, after line) {
	oldWords, newWords := words(old), words(next)
	oldAt, newAt := 0, 0
	join := func(t tone, words []string) span { return t.of(strings.Join(words, "")) }
	for _, hunk := range lcs.DiffLines(oldWords, newWords) {
		before = append(before, join(oldInk.shared, oldWords[oldAt:hunk.Start]), join(oldInk.differing, oldWords[hunk.Start:hunk.End]))
		after = append(after, join(newInk.shared, newWords[newAt:hunk.ReplStart]), join(newInk.differing, newWords[hunk.ReplStart:hunk.ReplEnd]))
		oldAt, newAt = hunk.End, hunk.ReplEnd
	}
	return append(before, join(oldInk.shared, oldWords[oldAt:])), append(after, join(newInk.shared, newWords[newAt:]))
}

// words cuts text into runs of letters and digits, and single other characters.
func words(text string) []string {
	var words []string
	start, inWord := 0, false
	for i, r := range text {
		wordy := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if i > 0 && (!wordy || !inWord) {
			words, start = append(words, text[start:i]), i
		}
		inWord = wordy
	}
	return append(words, text[start:])
}
