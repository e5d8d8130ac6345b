package report

import (
	"fmt"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// listWidth is where a list of addresses wraps. Nothing else does, so that a log can be searched.
const listWidth = 100

var plain = wording{code: model.Printable, prose: model.Printable}

func writeText(out *output, r Report) {
	d := newDigest(r)
	if r.Review.Errored {
		out.lines("Error: " + erroredNotice)
	}
	for _, warning := range r.Review.Warnings {
		out.lines("Warning: " + plain.prose(warning))
	}
	if r.Review.Errored || len(r.Review.Warnings) > 0 {
		out.lines("")
	}
	out.lines(plain.headline(r, d))
	writeTextList(out, undoneTitle, countEntries(d.undone), d.undone, plain.undoing)
	writeTextList(out, destroyedTitle, len(d.destroyed), d.destroyed, plain.destruction)
	for _, g := range d.groups {
		out.lines("\n" + g.title() + "\n" + strings.Repeat("-", len(g.title())))
		for i, row := range g.rows {
			if i > 0 {
				out.lines("")
			}
			writeTextRow(out, row)
		}
	}
	if d.uncertain() {
		out.lines("\n" + uncertainLegend)
	}
}

func writeTextList(out *output, title string, count int, rows []*row, describe func(*row) string) {
	if count > 0 {
		out.lines(fmt.Sprintf("\n%s (%d):", title, count))
	}
	for _, row := range rows {
		out.lines("  " + describe(row))
	}
}

func writeTextRow(out *output, r *row) {
	const indent = "      "
	title := fmt.Sprintf("%-2s%s %s", doubt(r.entry), plain.subject(r), plain.action(r.entry))
	if len(r.entries) == 1 && r.Source.File != "" {
		title += "  " + relative(r.Source).String()
	}
	out.lines(title)
	effect, values := plain.change(r.entry)
	out.lines(indent + effect)
	for _, line := range values {
		out.lines(indent + "  " + line)
	}
	for _, line := range plain.reasons(r) {
		out.lines(indent + line)
	}
	writeWrapped(out, indent+"On: ", plain.objects(r))
	for _, rows := range r.knockOnLines() {
		out.lines(indent + plain.knockOn(rows, r))
		writeWrapped(out, indent+"  On: ", plain.objects(rows[0]))
	}
}

func writeWrapped(out *output, label string, items []string) {
	line := label
	for i, item := range items {
		if len(line) > len(label) && len(line)+len(item) > listWidth {
			out.lines(strings.TrimSuffix(line, " "))
			line = strings.Repeat(" ", len(label))
		}
		if line += item; i == len(items)-1 {
			out.lines(line)
		}
		line += ", "
	}
}
