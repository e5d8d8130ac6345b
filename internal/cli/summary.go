package cli

import (
	"fmt"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

const effectWidth = 100

// summary says in words what a checked plan does and leaves.
func summary(plan *model.CheckedPlan) string {
	var text strings.Builder
	for _, list := range view.OutcomeLists(plan.Outcome) {
		text.WriteString(list.Title + ":\n")
		for _, d := range list.Diffs {
			fmt.Fprintf(&text, "  %s: %s\n", view.Name(d), effect(d, list.Decision))
		}
		text.WriteString("\n")
	}
	for _, note := range plan.Notes {
		text.WriteString("Note: " + note + "\n")
	}
	return printableLines(text.String())
}

func effect(d *model.Diff, decision model.Decision) string {
	text := view.GistOf(d).Effect(d, decision, effectWidth)
	switch {
	case decision == model.Ignore && d.Ruling.Standing == model.Holds && d.Ruling.Rule != nil:
		return text + " (rule " + model.Printable(d.Ruling.Rule.Name) + ")"
	case decision != model.Ignore && d.ForcesReplacement:
		return text + ", which replaces the resource"
	}
	return text
}
