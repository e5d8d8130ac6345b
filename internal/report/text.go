package report

import (
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// listWidth is where a list of addresses wraps. Nothing else does, so that a log can be searched.
const listWidth = 100

const textIndent = "    "

var plain = style{code: model.Printable, prose: model.Printable}

func writeText(out *output, r Report) {
	w := wording{newDigest(r), plain}
	writeTextNotices(out, w)
	out.lines(w.headline())
	if note := w.LastApplyNote(); note != "" {
		out.lines(w.prose(note))
	}
	if note := w.UnconfirmedNote(w.summary); note != "" {
		out.lines(w.prose(note))
	}
	if w.summary.Totals.Destroy > 0 {
		out.lines("\n" + view.Destroys.Would(w.summary.Totals.Destroy) + ":\n  " + strings.Join(w.losses(), "\n  "))
	}
	if len(w.summary.Undone) > 0 {
		out.lines("\n" + view.Undoes.Would(len(w.summary.Undone)) + ":")
	}
	for _, row := range w.undone() {
		out.lines("  " + w.summedUp(row))
	}
	for _, c := range w.chapters {
		writeTextChapter(out, w, c)
	}
	if w.anyGuess() {
		out.lines("\n" + guessLegend)
	}
}

func writeTextNotices(out *output, w wording) {
	var notices []string
	if w.Errored {
		notices = append(notices, "Error: "+erroredNotice)
	}
	for _, alarm := range w.alarms() {
		notices = append(notices, "Warning: "+alarm)
	}
	for _, warning := range w.Warnings {
		notices = append(notices, "Warning: "+w.prose(warning))
	}
	if len(notices) > 0 {
		out.lines(strings.Join(notices, "\n") + "\n")
	}
}

func writeTextChapter(out *output, w wording, c chapter) {
	title := c.title() + ": " + c.Section.Gloss()
	out.lines("\n" + title + "\n" + strings.Repeat("-", len(title)))
	gap := ""
	for _, l := range c.lists {
		if l.title != "" {
			out.lines(gap + l.title)
			gap = ""
		}
		for _, it := range l.items {
			indent := ""
			if it.nested || l.title != "" {
				indent = "  "
			}
			_, _ = out.WriteString(gap)
			if writeTextBlock(out, w.block(it), indent); it.cause == nil {
				gap = "\n"
			} else {
				gap = ""
			}
		}
	}
	if diffs := c.Bands[view.NullOrEmpty]; len(diffs) > 0 {
		out.lines(gap + strings.Join(w.nullOrEmpty(diffs), "\n"+textIndent))
	}
}

func writeTextBlock(out *output, b block, indent string) {
	out.lines(indent + b.title)
	indent += textIndent
	writeWrapped(out, indent+"On: ", b.objects)
	for _, p := range b.parts {
		for _, line := range p.lines {
			out.lines(indent + strings.TrimRight(line.String(), " "))
		}
		for _, reason := range p.reasons {
			out.lines(indent + reason)
		}
	}
	for _, below := range b.below {
		writeTextBlock(out, below, indent)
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
