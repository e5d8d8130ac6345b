package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// summary says what a checked plan does and leaves, with a line for each thing that a heading counts.
// What rules keep is the same in every run, so it is only counted.
func summary(plan *model.CheckedPlan) string {
	const wordsWidth, namedRules = 200, 5
	var rules []string
	outcome := plan.Outcome
	outcome.Left = slices.DeleteFunc(slices.Clone(outcome.Left), func(d *model.Diff) bool {
		isKept := d.Ruling.Standing == model.Holds && d.Ruling.Rule != nil
		if isKept {
			rules = append(rules, d.Ruling.Rule.Name)
		}
		return isKept
	})
	var text strings.Builder
	for _, list := range view.OutcomeLists(outcome) {
		text.WriteString(list.Title + ":\n")
		lineOf := func(d *model.Diff) string {
			if list.Heading == view.Destroys {
				return view.ObjectName(d)
			}
			return string(d.ID)
		}
		words := func(d *model.Diff) string { return view.WordsOf(d, list.Decision).Line(wordsWidth) }
		for _, same := range view.GroupBy(list.Diffs, lineOf) {
			fmt.Fprintf(&text, "  %s: %s\n", view.ObjectName(same[0]), phrase.List(len(same), same, words))
		}
		text.WriteString("\n")
	}
	if plan.File != "" {
		text.WriteString("In all: " + view.TotalsOf(outcome).String() + ".\n")
	}
	if kept := len(rules); kept > 0 {
		slices.Sort(rules)
		fmt.Fprintf(&text, "Rules keep %s (%s). `tfsift report` lists them.\n", phrase.Count(kept, "change"), model.Printable(phrase.Names(namedRules, slices.Compact(rules))))
	}
	for _, note := range plan.Notes {
		text.WriteString("Note: " + note + "\n")
	}
	return printableLines(text.String())
}
