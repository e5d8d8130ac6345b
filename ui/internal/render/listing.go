package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// Listing draws the lines of a value, a document or a resource.
type Listing []view.Line

// Draw wraps each line. In a removed line and the added one that takes its place, it marks the words that differ.
func (s Listing) Draw(width int) (rows []text.Line) {
	texts := make([]text.Line, len(s))
	var unpaired []int // the removed lines of the latest run
	for i, l := range s {
		texts[i] = text.Line{lineTone(l.Sign).Of(l.Text)}
		switch {
		case l.Sign == view.Remove && i > 0 && s[i-1].Sign == view.Remove:
			unpaired = append(unpaired, i)
		case l.Sign == view.Remove:
			unpaired = []int{i}
		case l.Sign == view.Add && len(unpaired) > 0:
			texts[unpaired[0]], texts[i] = markWords(s[unpaired[0]].Text, l.Text)
			unpaired = unpaired[1:]
		default:
			unpaired = nil
		}
	}
	for i, l := range s {
		rows = append(rows, drawLine(l, texts[i], width)...)
	}
	return rows
}

func drawLine(l view.Line, marked text.Line, width int) []text.Line {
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
		return text.Hang(lead(l.Sign), slices.Concat(name, foldWords(marked, width), note), width)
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

// resemble reports whether two texts start or end alike. Marking the words of others would only add colour.
func resemble(a, b string) bool {
	const least = 3
	a, b = strings.TrimLeft(a, " "), strings.TrimLeft(b, " ")
	if min(len(a), len(b)) < least {
		return false
	}
	return a[:least] == b[:least] || a[len(a)-least:] == b[len(b)-least:]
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

// word is a run of letters and digits, or any other single character.
var word = regexp.MustCompile(`(?s)[\pL\pN\pM]+|.`)

// markWords returns two texts with the words in which they differ marked.
func markWords(old, next string) (before, after text.Line) {
	if !resemble(old, next) {
		return text.Line{text.Removed.Of(old)}, text.Line{text.Added.Of(next)}
	}
	oldWords, newWords := word.FindAllString(old, -1), word.FindAllString(next, -1)
	oldAt, newAt := 0, 0
	join := func(t text.Tone, words []string) text.Span { return t.Of(strings.Join(words, "")) }
	for _, hunk := range lcs.DiffLines(oldWords, newWords) {
		before = append(before, join(text.Removed, oldWords[oldAt:hunk.Start]), join(text.RemovedWord, oldWords[hunk.Start:hunk.End]))
		after = append(after, join(text.Added, newWords[newAt:hunk.ReplStart]), join(text.AddedWord, newWords[hunk.ReplStart:hunk.ReplEnd]))
		oldAt, newAt = hunk.End, hunk.ReplEnd
	}
	return append(before, join(text.Removed, oldWords[oldAt:])), append(after, join(text.Added, newWords[newAt:]))
}
