package cli

import (
	"fmt"
	"strings"

	"github.com/tfsift/tfsift/model"
)

const summaryValueWidth = 60

// summary says in words what a checked plan does and leaves.
func summary(plan *model.CheckedPlan) string {
	var text strings.Builder
	section := func(title string, diffs []*model.Diff, decision model.Decision) {
		if len(diffs) == 0 {
			return
		}
		fmt.Fprintf(&text, "%s (%d):\n", title, len(diffs))
		for _, d := range diffs {
			fmt.Fprintf(&text, "  %s: %s\n", strings.TrimSpace(d.Address.String()+" "+d.Path.String()), effect(d, decision))
		}
		text.WriteString("\n")
	}
	section("Changes", plan.Outcome.Changes, model.Accept)
	section("Outside changes that get undone", plan.Outcome.Reverts, model.Accept)
	section("Destroyed", plan.Outcome.Destroys, model.Accept)
	section("Left as it is", plan.Outcome.Left, model.Ignore)
	for _, note := range plan.Notes {
		text.WriteString("Note: " + note + "\n")
	}
	return printableLines(text.String())
}

func effect(d *model.Diff, decision model.Decision) string {
	text := d.Effect(decision, summaryValueWidth)
	switch {
	case d.Deposed != "":
		return text + " (the deposed object " + model.Printable(d.Deposed) + ")"
	case decision == model.Ignore && d.Ruling.Standing == model.Holds && d.Ruling.Rule != nil:
		return text + " (rule " + model.Printable(d.Ruling.Rule.Name) + ")"
	case decision != model.Ignore && d.ForcesReplacement:
		return text + ", which replaces the object"
	}
	return text
}
