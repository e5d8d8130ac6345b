package ui

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
)

// contextSteps are the numbers of unchanged lines that can be shown around a change.
var contextSteps = [...]int{0, 1, 3, 10, 30, math.MaxInt32}

const defaultContext = 2

// listing draws the lines of a value, a document or a resource.
type listing struct {
	lines []view.Line
	// context also says how much of a very long line stands around its changed words.
	context int
}

func (s listing) draw(width int) (rows []line) {
	for i := range s.lines {
		rows = append(rows, s.drawLine(i, width)...)
	}
	return rows
}

// drawLine wraps one line, with the words marked that differ from its other side.
func (s listing) drawLine(i, width int) []line {
	l := s.lines[i]
	lead := func(sign view.Sign) line {
		return line{signTone(sign).of(string(sign))}.fit(max(len(sign)+1, 2)).with(faint.of(l.Lead())).clip(width / 2)
	}
	var name, note line
	if l.Name != "" {
		name = line{lineTone(l).of(l.Name + " = ")}
	}
	if l.Note != "" {
		note = line{caution.of("  # " + l.Note)}
	}
	if l.Hidden > 0 {
		return []line{lead(view.Same).with(faint.of(l.Text+" ("), keycap.of("+"), faint.of(" shows more)")).clip(width)}
	}
	if l.Becomes == "" {
		return hang(lead(l.Sign), slices.Concat(name, s.foldWords(s.markedText(i), width), note), width)
	}
	from, to := markWords(l.Text, l.Becomes, ink{removed, removedWord}, ink{added, addedWord})
	if !resemble(l.Text, l.Becomes) {
		from, to = line{removed.of(l.Text)}, line{added.of(l.Becomes)}
	}
	if whole := slices.Concat(name, from, line{faint.of(view.Arrow)}, to, note); whole.width() <= width*3/2 {
		return hang(lead(l.Sign), whole, width)
	}
	// Long values are easier to compare one below the other.
	return slices.Concat(hang(lead(view.Remove), slices.Concat(name, s.foldWords(from, width)), width),
		hang(lead(view.Add), slices.Concat(name, s.foldWords(to, width), note), width))
}

func lineTone(l view.Line) tone {
	switch l.Sign {
	case view.Add:
		return added
	case view.Remove:
		return removed
	case view.Same:
		return faint
	}
	return plain
}

func (s listing) markedText(i int) line {
	l := s.lines[i]
	other := s.counterpart(i)
	if other == none || !resemble(l.Text, s.lines[other].Text) {
		return line{lineTone(l).of(l.Text)}
	}
	from, to := markWords(s.lines[min(i, other)].Text, s.lines[max(i, other)].Text, ink{removed, removedWord}, ink{added, addedWord})
	if l.Sign == view.Remove {
		return from
	}
	return to
}

// counterpart pairs the n-th of some removed lines with the n-th of the added ones that follow them.
func (s listing) counterpart(i int) int {
	const longestRun = 100
	runOf := func(sign view.Sign, from, step int) (length int) {
		for at := from; at >= 0 && at < len(s.lines) && s.lines[at].Sign == sign && length < longestRun; at += step {
			length++
		}
		return length
	}
	switch s.lines[i].Sign {
	case view.Remove:
		before, boundary := runOf(view.Remove, i-1, -1), i+runOf(view.Remove, i, 1)
		if before < runOf(view.Add, boundary, 1) {
			return boundary + before
		}
	case view.Add:
		before := runOf(view.Add, i-1, -1)
		if removedCount := runOf(view.Remove, i-before-1, -1); before < removedCount {
			return i - removedCount
		}
	}
	return none
}

// resemble reports whether two texts start or end alike. Marking the words of others would only add colour.
func resemble(a, b string) bool {
	const least = 3
	a, b = strings.TrimLeft(a, " "), strings.TrimLeft(b, " ")
	return min(len(a), len(b)) >= least && (a[:least] == b[:least] || a[len(a)-least:] == b[len(b)-least:])
}

// foldWords folds the middle of each long unchanged stretch of a changed line.
func (s listing) foldWords(text line, width int) line {
	if len(text) < 2 || s.context == math.MaxInt32 {
		return text
	}
	var out line
	kept := 20 * (s.context + 1)
	for _, part := range text {
		characters := []rune(part.text)
		folded := len(characters) - 2*kept
		if part.tone == removedWord || part.tone == addedWord || folded < width {
			out = append(out, part)
			continue
		}
		out = append(out, part.tone.of(string(characters[:kept])), accent.of("… "+phrase.Count(folded, "unchanged character")+" …"),
			part.tone.of(string(characters[kept+folded:])))
	}
	return out
}

// runOn joins the lines of a value that is added or removed as a whole, for where rows are scarce. Other lines give nil.
func (s listing) runOn(width int) []line {
	if len(s.lines) == 0 {
		return nil
	}
	sign := s.lines[0].Sign
	rows := []line{{signTone(sign).of(string(sign)), gap(2 - len(sign))}}
	for i, l := range s.lines {
		if l.Number > 0 || l.Changed() && l.Sign != sign && l.Note == "" || sign == view.Update {
			return nil
		}
		member := line{lineTone(l).of(strings.TrimSpace(l.Text))}
		if l.Name != "" {
			member = line{faint.of(l.Name + " = "), member[0]}
		}
		if l.Note != "" {
			member = append(member, caution.of(" # "+l.Note))
		}
		// A member starts a new row rather than being split, unless it needs more than one.
		last := len(rows) - 1
		if i > 0 {
			rows[last] = append(rows[last], faint.of(separator(s.lines[i-1], l)))
		}
		if i > 0 && rows[last].width()+member.width()+1 > width {
			rows, last = append(rows, line{gap(2)}), last+1
		}
		if member.width()+3 > width {
			rows = append(rows[:last], hang(rows[last], member, width-2)...)
		} else {
			rows[last] = append(rows[last], member...)
		}
	}
	for i := range rows {
		rows[i], _ = rows[i].cut(width)
	}
	return rows
}

// separator is what stands between two lines that run on: nothing inside a bracket, and a comma between members.
func separator(before, after view.Line) string {
	switch {
	case before.InString() || after.InString(), !after.Changed() && before.Changed():
		return " "
	case before.Depth != after.Depth:
		return ""
	}
	return ", "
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
