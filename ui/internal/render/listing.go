package render

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// Listing draws the lines of a value, a document or a resource.
type Listing []view.Line

// Draw wraps each line.
func (s Listing) Draw(width int) (rows []text.Line) {
	for i := range s {
		rows = append(rows, s.drawLine(i, width)...)
	}
	return rows
}

// drawLine wraps one line, with the words marked that differ from its other side.
func (s Listing) drawLine(i, width int) []text.Line {
	l := s[i]
	lead := func(sign view.Sign) text.Line {
		return text.Line{lineTone(sign).Of(string(sign))}.Fit(max(len(sign)+1, 2)).With(text.Faint.Of(l.Lead())).Clip(width / 2)
	}
	var name, note text.Line
	if l.Name != "" {
		name = text.Line{lineTone(l.Sign).Of(l.Name + " = ")}
	}
	if l.Note != "" {
		note = text.Line{text.Caution.Of("  # " + l.Note)}
	}
	if l.Becomes == "" {
		return text.Hang(lead(l.Sign), slices.Concat(name, foldWords(s.markedText(i), width), note), width)
	}
	from, to := markWords(l.Text, l.Becomes)
	if whole := slices.Concat(name, from, text.Line{text.Faint.Of(view.Arrow)}, to, note); whole.Width() <= width*3/2 {
		return text.Hang(lead(l.Sign), whole, width)
	}
	// Long values are easier to compare one below the other.
	return slices.Concat(text.Hang(lead(view.Remove), slices.Concat(name, foldWords(from, width)), width),
		text.Hang(lead(view.Add), slices.Concat(name, foldWords(to, width), note), width))
}

func lineTone(sign view.Sign) text.Tone {
	switch sign {
	case view.Add:
		return text.Added
	case view.Remove:
		return text.Removed
	case view.Same:
		return text.Faint
	}
	return text.Plain
}

func (s Listing) markedText(i int) text.Line {
	other := s.counterpart(i)
	if other == view.None {
		return text.Line{lineTone(s[i].Sign).Of(s[i].Text)}
	}
	from, to := markWords(s[min(i, other)].Text, s[max(i, other)].Text)
	if s[i].Sign == view.Remove {
		return from
	}
	return to
}

// counterpart pairs the n-th of some removed lines with the n-th of the added ones that follow them.
func (s Listing) counterpart(i int) int {
	const longestRun = 100
	runOf := func(sign view.Sign, from, step int) (length int) {
		for at := from; at >= 0 && at < len(s) && s[at].Sign == sign && length < longestRun; at += step {
			length++
		}
		return length
	}
	switch s[i].Sign {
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
	return view.None
}

// resemble reports whether two texts start or end alike. Marking the words of others would only add colour.
func resemble(a, b string) bool {
	const least = 3
	a, b = strings.TrimLeft(a, " "), strings.TrimLeft(b, " ")
	return min(len(a), len(b)) >= least && (a[:least] == b[:least] || a[len(a)-least:] == b[len(b)-least:])
}

// foldWords folds the middle of each long unchanged stretch of a changed line.
func foldWords(marked text.Line, width int) (folded text.Line) {
	const kept = 80
	for _, part := range marked {
		characters, tone := []rune(part.Text()), part.Tone()
		hidden := len(characters) - 2*kept
		if len(marked) == 1 || tone == text.RemovedWord || tone == text.AddedWord || hidden < width {
			folded = append(folded, part)
			continue
		}
		folded = append(folded, tone.Of(string(characters[:kept])), text.Accent.Of("… "+phrase.Count(hidden, "unchanged character")+" …"),
			tone.Of(string(characters[kept+hidden:])))
	}
	return folded
}

// markWords returns two texts with the words in which they differ marked.
func markWords(old, next string) (before, after text.Line) {
	if !resemble(old, next) {
		return text.Line{text.Removed.Of(old)}, text.Line{text.Added.Of(next)}
	}
	oldWords, newWords := words(old), words(next)
	oldAt, newAt := 0, 0
	join := func(t text.Tone, words []string) text.Span { return t.Of(strings.Join(words, "")) }
	for _, hunk := range lcs.DiffLines(oldWords, newWords) {
		before = append(before, join(text.Removed, oldWords[oldAt:hunk.Start]), join(text.RemovedWord, oldWords[hunk.Start:hunk.End]))
		after = append(after, join(text.Added, newWords[newAt:hunk.ReplStart]), join(text.AddedWord, newWords[hunk.ReplStart:hunk.ReplEnd]))
		oldAt, newAt = hunk.End, hunk.ReplEnd
	}
	return append(before, join(text.Removed, oldWords[oldAt:])), append(after, join(text.Added, newWords[newAt:]))
}

// words cuts text into runs of letters and digits, and single other characters.
func words(value string) []string {
	var words []string
	start, inWord := 0, false
	for i, r := range value {
		wordy := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if i > 0 && (!wordy || !inWord) {
			words, start = append(words, value[start:i]), i
		}
		inWord = wordy
	}
	return append(words, value[start:])
}
