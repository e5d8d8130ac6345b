package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

const (
	// commentLimit is in bytes, and leaves a pipeline room to add its own lines within GitHub's 65,536 characters.
	commentLimit = 63_000
	// frameSize is more than the headings, the counts and the notes on shortening take.
	frameSize = 2_500
	// longestList bounds the addresses and knock-ons under one row.
	longestList = 50

	shortenedNotice = "_This report was shortened to fit in a comment. `tfsift report` prints all of it._"
)

func writeMarkdown(out *output, r Report) {
	d := newDigest(r)
	headline := markdown.headline(r, d)
	warnings := newSection("", r.Review.Warnings, func(warning string) string { return "- **Warning:** " + markdown.prose(warning) })
	undone := newSection(fmt.Sprintf("### %s (%d)", undoneTitle, countEntries(d.undone)), d.undone, bullet(markdown.undoing))
	destroyed := newSection(fmt.Sprintf("### %s (%d)", destroyedTitle, len(d.destroyed)), d.destroyed, bullet(markdown.destruction))
	var groups []*section
	for _, g := range d.groups {
		groups = append(groups, groupSections(g)...)
	}
	byImportance := slices.Concat([]*section{destroyed, undone, warnings}, groups)
	whole := fit(byImportance, commentLimit-frameSize-len(defuse([]byte(headline))))

	out.lines("## tfsift review\n")
	if r.Review.Errored {
		out.lines("**Error: " + erroredNotice + "**\n")
	}
	warnings.write(out)
	out.lines(headline + "\n")
	for _, s := range slices.Concat([]*section{undone, destroyed}, groups) {
		s.write(out)
	}
	if d.uncertain() {
		out.lines("_" + uncertainLegend + "_\n")
	}
	if !whole {
		out.lines(shortenedNotice)
	}
}

func bullet(describe func(*row) string) func(*row) string {
	return func(r *row) string { return "- " + describe(r) }
}

// groupSections splits a group into the rows that need reading, and those that are folded.
func groupSections(g group) []*section {
	var open, folded []*row
	for _, r := range g.rows {
		if u := r.urgency(); u >= heldBack || r.Noise() && u != destroying {
			folded = append(folded, r)
		} else {
			open = append(open, r)
		}
	}
	first, second := rowSection(open), rowSection(folded)
	second.fold = plural(countEntries(folded), "diff") + " that an apply would leave alone"
	if g.origin == model.Normalization {
		second.fold = plural(countEntries(folded), "respelling")
	}
	first.heading = "### " + g.title()
	if len(open) == 0 {
		second.heading = first.heading
	}
	return []*section{first, second}
}

func rowSection(rows []*row) *section {
	s := newSection("", rows, bullet(markdown.oneLine))
	s.full = func(i int) string { return markdownRow(rows[i]) }
	return s
}

func markdownRow(r *row) string {
	effect, values := markdown.change(r.entry)
	title := "- " + doubt(r.entry) + markdown.subject(r) + " - " + effect + " " + markdown.action(r.entry)
	details := slices.Concat(values, markdown.reasons(r))
	if objects := markdown.objects(r); objects != nil {
		details = append(details, "On: "+strings.Join(atMost(longestList, objects), ", "))
	}
	var knockOns []string
	for _, rows := range r.knockOnLines() {
		knockOns = append(knockOns, markdown.knockOn(rows, r))
	}
	return strings.Join(slices.Concat([]string{title}, details, atMost(longestList, knockOns)), "\n  - ")
}
