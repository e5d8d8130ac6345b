package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

const (
	// commentLimit is in bytes, and leaves a pipeline room to add its own lines within GitHub's 65,536 characters.
	commentLimit = 62_000
	// A section of more than mostOpen rows shows its first openRows, and has the rest among the folded details.
	mostOpen, openRows = 20, 10
	// mostDestroyed bounds the addresses of one row, and mostLines its details.
	mostDestroyed, mostLines = 50, 300

	everyValue      = "Every value"
	shortenedNotice = "_This report was shortened to fit in a comment. `tfsift report` prints all of it._"
)

type markdownWriter struct {
	*digest
	details *details
	// shortened is set once a row has lost a part.
	shortened bool
}

func writeMarkdown(out *output, r Report) {
	w := &markdownWriter{digest: newDigest(r)}
	w.details = w.digest.details(func(d *model.Diff) model.Location { return r.site(d).Source(d) })
	parts := []*part{
		paragraph("### " + codeSpan(w.place()) + ": " + markdownProse(w.verdict())),
		alert("CAUTION", w.alarms(), func(alarm string) string { return "**" + markdownProse(alarm) + "**" }),
	}
	if w.shown > 0 {
		parts = append(parts, paragraph(w.totals()))
	}
	parts = append(parts, w.destroys(), paragraph(markdownProse(w.renameAdvice())), alert("WARNING", w.warnings(), markdownProse))
	var open, quiet []chapter
	afterDrift := len(parts)
	for _, c := range w.chapters {
		if c.quiet {
			quiet = append(quiet, c)
			continue
		}
		if open = append(open, c); c.section != view.Destroy {
			parts = append(parts, w.overview(c))
		}
		if c.section <= view.Drift {
			afterDrift = len(parts)
		}
	}
	parts = append(slices.Insert(parts, afterDrift, paragraph(markdownProse(w.advice()))), w.fold(everyValue, open...))
	for _, c := range quiet {
		parts = append(parts, w.fold(c.title, c))
	}
	for _, note := range w.footnotes() {
		parts = append(parts, paragraph(markdownProse(note)))
	}
	whole := fit(parts, commentLimit)
	for _, p := range parts {
		p.write(out)
	}
	if !whole || w.shortened {
		out.lines(shortenedNotice)
	}
}

// alert is a coloured box on GitHub and GitLab, and elsewhere a quotation.
func alert[T any](kind string, items []T, word func(T) string) *part {
	bullet := "> "
	if len(items) > 1 {
		bullet = "> - "
	}
	return listPart("> [!"+kind+"]", "", len(items), func(i int) string { return bullet + word(items[i]) })
}

// destroys is never folded.
func (w *markdownWriter) destroys() *part {
	told := map[model.Cause]bool{}
	stories := map[*model.Diff]string{}
	rows := w.destroying()
	for _, row := range rows {
		if d := w.first(row); d.Cause != nil && told[commitOf(d)] {
			stories[d] = "From " + d.Cause.Title() + "."
		} else if d.Cause != nil {
			told[commitOf(d)], stories[d] = true, "From "+w.CauseStory(d.Cause)+"."
		}
	}
	return alert("CAUTION", rows, func(row view.Row) string {
		d := w.first(row)
		why := []string{strings.TrimPrefix(w.words(row), "replaced: ") + ".", stories[d]}
		if d.KnockOn() {
			why = append(why, d.Evidence)
		}
		if d.Shift != nil && d.Hint != "" {
			why[0] = d.Hint
		}
		lost := slices.DeleteFunc(w.knockOnsOf(row), func(diff int) bool { return !view.LostWithObject(&w.Diffs[diff]) })
		if len(lost) > 0 {
			why = append(why, "Lost with it, from outside Terraform: "+phrase.List(fewNames, lost, func(diff int) string { return w.Diffs[diff].Path.String() })+".")
		}
		w.shortened = w.shortened || len(row) > mostDestroyed
		return "**" + w.names(row, mostDestroyed) + " " + markdownProse(view.Fate(d)) + ":** " + markdownProse(strings.Join(why, " "))
	})
}

func (w *markdownWriter) names(row view.Row, limit int) string {
	return phrase.List(limit, row.Firsts(), func(diff int) string { return codeSpan(w.objectName(diff)) })
}

// overview has a line for each row: edits by commit, and the others in a table.
func (w *markdownWriter) overview(c chapter) *part {
	heading, count, rest := "**"+c.title+"**"+strings.TrimPrefix(c.heading(), c.title)+"\n\n", len(c.rows), ""
	if count > mostOpen {
		count, rest = openRows, "\n_"+phrase.More(len(diffsOf(c.rows[openRows:]...)))+", under "+everyValue+"_\n"
	}
	if c.section == view.Edits {
		return listPart(heading+"```diff", "```\n"+rest, count, func(i int) string { return comment(w.commitHeading(c, i)) + w.brief(c.rows[i]) })
	}
	return listPart(heading+"| Resource | Change |\n|---|---|", rest, count, func(i int) string {
		row := c.rows[i]
		words := w.words(row)
		if cause := w.first(row).Cause; cause != nil {
			words += ", from " + cause.Title()
		}
		cell := strings.NewReplacer("|", `\u007c`).Replace
		return "| " + cell(w.names(row, fewNames)) + " | " + cell(markdownProse(words)) + " |"
	})
}

// comment is a line of a code block, if there is anything to say.
func comment(text string) string {
	if text == "" {
		return ""
	}
	return fenced("# "+model.Printable(view.Shorten(text, longestText))) + "\n"
}

// patchSign is the first column of a code block, by which forges colour its lines.
func patchSign(sign view.Sign) view.Sign {
	if sign == view.Update {
		return "!"
	}
	return cmp.Or(sign, " ")
}

func (w *markdownWriter) brief(row view.Row) string {
	return fenced(string(patchSign(view.SignOf(w.first(row)))) + " " + view.Shorten(w.Subject(row.Firsts()), longestText) + "  " + w.words(row))
}

// fold has the details of the chapters' rows, or where those do not fit a line for each.
func (w *markdownWriter) fold(title string, chapters ...chapter) *part {
	type place struct{ chapter, row int }
	var places []place
	for i, c := range chapters {
		for row := range c.rows {
			places = append(places, place{i, row})
		}
	}
	lead := func(i int) (text string) {
		c, row := chapters[places[i].chapter], places[i].row
		if row == 0 && len(chapters) > 1 {
			text = "@@ " + c.title + " @@\n"
		}
		// The overview has told the story of the first edits' commits.
		if cause := w.first(c.rows[row]).Cause; cause != nil && c.section == view.Edits && row < openRows && w.commitHeading(c, row) != "" {
			return text + comment(cause.Title())
		}
		return text + comment(w.commitHeading(c, row))
	}
	p := listPart("<details><summary>"+title+"</summary>\n\n```diff", "```\n\n</details>\n", len(places), func(i int) string {
		return lead(i) + w.brief(chapters[places[i].chapter].rows[places[i].row])
	})
	p.full = func(i int) string {
		return lead(i) + w.listing(w.details.row(chapters[places[i].chapter], places[i].row))
	}
	return p
}

func (w *markdownWriter) listing(lines []line) string {
	texts := make([]string, len(lines))
	for i, l := range lines[:min(len(lines), mostLines)] {
		// A removed line and the one that takes its place stand next to each other.
		old, next := lines[max(i-1, 0)].Text, lines[min(i+1, len(lines)-1)].Text
		cut := l.Line
		cut.Name = view.Shorten(l.Name, longestText)
		cut.Text, cut.Becomes = view.Shorten(l.Text, longestText, l.Becomes, old, next), view.Shorten(l.Becomes, longestText, l.Text)
		w.shortened = w.shortened || cut != l.Line
		if cut.Sign, cut.Depth = patchSign(l.Sign), l.Depth+2*l.indent; l.role == sentence {
			cut.Sign = "#"
		}
		texts[i] = fenced(strings.TrimRight(cut.String(), " "))
	}
	w.shortened = w.shortened || len(lines) > mostLines
	return strings.Join(phrase.AtMost(mostLines, texts), "\n")
}
