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

	shortenedNotice = "_This report was shortened to fit in a comment. `tfsift report` prints all of it._"
)

type markdownWriter struct {
	*digest
	// introduced has the commits that were named with their author and subject.
	introduced map[model.Cause]bool
	// shortened is set once a row has lost a part.
	shortened bool
}

func writeMarkdown(out *output, r Report) {
	w := &markdownWriter{digest: newDigest(r, func(d *model.Diff) model.Location { return r.Sites[d.Root].Source(d) }), introduced: map[model.Cause]bool{}}
	parts := []*part{
		{opening: "### " + codeSpan(w.place()) + ": " + markdownProse(w.verdict())},
		alert("CAUTION", w.alarms(), func(alarm string) string { return "**" + markdownProse(alarm) + "**" }),
		paragraph(w.totals()), alert("CAUTION", w.destroying(), w.destroyed), paragraph(w.renameAdvice()), alert("WARNING", w.warnings(), markdownProse),
	}
	var folds []*part
	afterDrift := len(parts)
	for _, c := range w.chapters {
		if folds = append(folds, w.fold(c)); !c.quiet && c.section != view.Destroy {
			parts = append(parts, w.overview(c))
		}
		if !c.quiet && c.section <= view.Drift {
			afterDrift = len(parts)
		}
	}
	parts = append(slices.Insert(parts, afterDrift, paragraph(w.advice())), folds...)
	for _, note := range w.footnotes() {
		parts = append(parts, paragraph(note))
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

// commit names a row's commit. The first time, it adds the author and the subject.
func (w *markdownWriter) commit(row view.Row) string {
	switch d := w.first(row); {
	case d.Cause == nil:
		return ""
	case w.introduced[commitOf(d)]:
		return ", from " + d.Cause.Title()
	default:
		w.introduced[commitOf(d)] = true
		return ", from " + w.CauseStory(d.Cause)
	}
}

func (w *markdownWriter) destroyed(row view.Row) string {
	d := w.first(row)
	words, commit := strings.TrimPrefix(w.words(row), "replaced: "), w.commit(row)
	why := words + commit + "."
	if d.Shift != nil && d.Hint != "" {
		why = "a count shift" + commit + ". " + d.Hint
	}
	if d.KnockOn() {
		why += " " + d.Evidence
	}
	if others := w.OtherResources(w.knockOnsOf(row), row.Firsts()...); len(others) > 0 {
		why += " That changes " + phrase.List(fewNames, others, w.objectName) + " too."
	}
	if lost := slices.DeleteFunc(w.knockOnsOf(row), func(diff int) bool { return !view.LostWithObject(&w.Diffs[diff]) }); len(lost) > 0 {
		why += " Lost with it, from outside Terraform: " + phrase.List(fewNames, lost, w.pathOf) + "."
	}
	return "**" + w.names(row, mostDestroyed) + " " + markdownProse(view.Fate(d)) + ":** " + markdownProse(why)
}

func (w *markdownWriter) names(row view.Row, limit int) string {
	return phrase.List(limit, row.Firsts(), func(diff int) string { return codeSpan(w.objectName(diff)) })
}

// overview has a line for each row: edits by commit, and the others in a table.
func (w *markdownWriter) overview(c chapter) *part {
	heading, count, rest := "**"+c.title+"**"+strings.TrimPrefix(c.heading(), c.title)+"\n\n", len(c.rows), ""
	if count > mostOpen {
		count, rest = openRows, "\n_"+phrase.More(len(diffsOf(c.rows[openRows:]...)))+", folded below_\n"
	}
	if c.section == view.Edits {
		return listPart(heading+"```diff", "```\n"+rest, count, func(i int) string {
			w.introduced[commitOf(w.first(c.rows[i]))] = true
			return comment(w.commitHeading(c, i)) + w.brief(c.rows[i])
		})
	}
	cell := strings.NewReplacer("|", `\u007c`).Replace
	return listPart(heading+"| Resource | Change |\n|---|---|", rest, count, func(i int) string {
		return "| " + cell(w.names(c.rows[i], fewNames)) + " | " + cell(markdownProse(w.words(c.rows[i])+w.commit(c.rows[i]))) + " |"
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

// fold has the details of a chapter's rows, or where those do not fit a line for each.
func (w *markdownWriter) fold(c chapter) *part {
	commit := func(i int) string {
		if d := w.first(c.rows[i]); d.Cause != nil && w.introduced[commitOf(d)] && w.commitHeading(c, i) != "" {
			return comment(d.Cause.Title())
		}
		return comment(w.commitHeading(c, i))
	}
	opening := "<details><summary>" + c.title + ", in full</summary>\n\n```diff"
	p := listPart(opening, "```\n\n</details>\n", len(c.rows), func(i int) string { return commit(i) + w.brief(c.rows[i]) })
	p.full = func(i int) string { return commit(i) + w.listing(w.details(c, i)) }
	return p
}

func (w *markdownWriter) listing(lines []view.Line) string {
	texts := make([]string, len(lines))
	for i, l := range lines[:min(len(lines), mostLines)] {
		// A removed line and the one that takes its place stand next to each other.
		old, next := lines[max(i-1, 0)].Text, lines[min(i+1, len(lines)-1)].Text
		cut := l
		cut.Name = view.Shorten(l.Name, longestText)
		cut.Text, cut.Becomes = view.Shorten(l.Text, longestText, l.Becomes, old, next), view.Shorten(l.Becomes, longestText, l.Text)
		w.shortened = w.shortened || cut != l
		cut.Sign = patchSign(l.Sign)
		texts[i] = fenced(strings.TrimRight(cut.String(), " "))
	}
	w.shortened = w.shortened || len(lines) > mostLines
	return strings.Join(phrase.AtMost(mostLines, texts), "\n")
}
