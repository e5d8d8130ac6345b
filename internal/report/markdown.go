package report

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
)

const (
	// commentLimit is in bytes, and leaves a pipeline room to add its own lines within GitHub's 65,536 characters.
	commentLimit = 63_000
	// frameSize is more than the headings, the counts and the notes on shortening take.
	frameSize = 3_500
	// longestList bounds the addresses, instances and knock-ons under one item, and longestListing its lines of one change.
	longestList, longestListing = 50, 300

	shortenedNotice = "_This report was shortened to fit in a comment. `tfsift report` prints all of it._"
)

// markdownWriter notes whether it has left anything out.
type markdownWriter struct {
	wording
	shortened bool
}

func writeMarkdown(out *output, r Report) {
	w := &markdownWriter{wording: wording{newDigest(r), markdown}}
	alarms := newSection("", w.alarms(), func(alarm string) string { return "- **Warning:** " + alarm })
	warnings := newSection("", w.Warnings, func(warning string) string { return "- **Warning:** " + w.prose(warning) })
	headline := "**" + w.headline() + "**\n"
	if note := w.LastApplyNote(); note != "" {
		headline += "\n" + w.prose(note) + "\n"
	}
	if note := w.UnconfirmedNote(w.summary); note != "" {
		headline += "\n" + w.prose(note) + "\n"
	}
	destroyed := newSection("### "+view.Destroys.Would(w.summary.Totals.Destroy), w.losses(), bullet)
	undone := newSection("### "+view.Undoes.Would(len(w.summary.Undone)), w.undone(), func(row view.Row) string { return bullet(w.summedUp(row)) })
	body := []*section{destroyed, undone}
	for _, c := range w.chapters {
		body = append(body, w.sections(c)...)
	}
	whole := fit(slices.Concat([]*section{alarms}, body[:2], []*section{warnings}, body[2:]), commentLimit-frameSize-size(headline))

	out.lines("## tfsift review\n")
	if w.Errored {
		out.lines("**Error: " + erroredNotice + "**\n")
	}
	alarms.write(out)
	warnings.write(out)
	out.lines(headline)
	for _, s := range body {
		s.write(out)
	}
	if w.anyGuess() {
		out.lines("_" + guessLegend + "_\n")
	}
	if !whole || w.shortened {
		out.lines(shortenedNotice)
	}
}

func bullet(text string) string { return "- " + text }

// sections has one for each of a chapter's lists. Those with a title start folded.
func (w *markdownWriter) sections(c chapter) (sections []*section) {
	for _, l := range c.lists {
		s := newSection("", l.items, func(it *item) string { return nestedIf(it.nested, w.brief(it)) })
		s.fold = l.title
		s.full = func(i int) string { return nestedIf(l.items[i].nested, w.bullets(w.block(l.items[i]))) }
		sections = append(sections, s)
	}
	if diffs := c.Bands[view.NullOrEmpty]; len(diffs) > 0 {
		sections = append(sections, newSection("", w.nullOrEmpty(diffs), bullet))
	}
	sections[slices.IndexFunc(sections, func(s *section) bool { return s.count > 0 })].heading = "### " + c.title()
	return sections
}

// nestedIf moves a list item one level down.
func nestedIf(nested bool, item string) string {
	if !nested {
		return item
	}
	return "  " + strings.ReplaceAll(item, "\n", "\n  ")
}

// brief is an item on one line, for when its details do not fit.
func (w *markdownWriter) brief(it *item) string {
	const mostChanges = 3
	if it.cause != nil {
		return bullet(w.block(it).title)
	}
	line := bullet(w.title(it))
	if first := &w.Diffs[it.first()]; !first.Event() {
		line += " " + phrase.List(mostChanges, it.rows, func(row view.Row) string { return w.briefChange(row[0]) })
	} else if variants := w.Variants(it.rows[0].Firsts()); len(variants.Names) > 0 {
		line += "; they differ in " + phrase.List(longestList, variants.Differences(), w.code)
	}
	return line
}

func (w *markdownWriter) bullets(b block) string {
	lines := []string{bullet(b.title)}
	add := func(text string) { lines = append(lines, nestedIf(true, text)) }
	for _, p := range b.parts {
		switch {
		case len(p.lines) == 1 && len(p.lines[0].Body()) <= briefWidth:
			add(bullet(w.code(strings.TrimSpace(p.lines[0].String()))))
		case len(p.lines) > 0:
			add(w.listing(p.lines))
		}
		for _, reason := range p.reasons {
			add(bullet(reason))
		}
	}
	if len(b.objects) > 0 {
		add(bullet("On: " + phrase.Names(longestList, b.objects)))
	}
	for _, below := range b.below[:min(len(b.below), longestList)] {
		add(w.bullets(below))
	}
	if left := len(b.below) - longestList; left > 0 {
		add(bullet("_" + phrase.More(left) + ", left out_"))
	}
	w.shortened = w.shortened || max(len(b.below), len(b.objects)) > longestList
	return strings.Join(lines, "\n")
}

// listing is a code block that forges colour as a patch.
func (w *markdownWriter) listing(lines []view.Line) string {
	texts := make([]string, len(lines))
	for i, l := range lines[:min(len(lines), longestListing)] {
		// A removed line and the one that takes its place stand next to each other.
		old, next := lines[max(i-1, 0)].Text, lines[min(i+1, len(lines)-1)].Text
		cut := l
		cut.Name = view.Shorten(l.Name, longestText)
		cut.Text, cut.Becomes = view.Shorten(l.Text, longestText, l.Becomes, old, next), view.Shorten(l.Becomes, longestText, l.Text)
		texts[i], w.shortened = fenced(strings.TrimRight(cut.String(), " ")), w.shortened || cut != l
	}
	w.shortened = w.shortened || len(lines) > longestListing
	return "```diff\n" + strings.Join(phrase.AtMost(longestListing, texts), "\n") + "\n```"
}
