package render

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// maxEntries bounds each list of an outcome. Its heading still counts all.
const maxEntries = 1000

// Outcome lists all that an apply changes, and what it leaves. The destroys come apart, so that a page can keep them in view.
func Outcome(o model.Outcome, width int) (destroys, rest []text.Line) {
	lists := view.OutcomeLists(o)
	var all []*model.Diff
	for _, list := range lists {
		all = append(all, list.Diffs[:min(len(list.Diffs), maxEntries)]...)
	}
	// What is left comes before the edits, since it is what the operator has just decided.
	rank := [...]int{view.Destroys: 0, view.Undoes: 1, view.Ignores: 2, view.Makes: 3, view.Follows: 4}
	slices.SortStableFunc(lists, func(a, b view.OutcomeList) int { return rank[a.Heading] - rank[b.Heading] })
	c := ColumnsFor(width, all)
	for _, list := range lists {
		title, entries := text.Strong.Of(list.Title), c.Entries(list.Diffs, list.Decision, maxEntries)
		switch list.Heading {
		case view.Destroys:
			destroys = append([]text.Line{{text.Danger.Of(list.Title)}}, entries...)
			continue
		case view.Undoes:
			guesses := slices.DeleteFunc(slices.Clone(list.Diffs), func(d *model.Diff) bool { return d.Certain })
			title = text.Alert.Of(list.Title + guessCount(len(guesses)))
		}
		rest = slices.Concat(rest, []text.Line{nil, text.Line{title}.Clip(width)}, entries)
	}
	return destroys, rest[min(len(rest), 1):]
}

// Destroyed is a sentence that names as many of the destroyed objects as fit in width cells. It is empty where there are none.
func Destroyed(o model.Outcome, width int) string {
	const mostNames = 5
	objects := view.GroupBy(o.Destroys, view.ObjectName)
	if len(objects) == 0 {
		return ""
	}
	for limit := mostNames; limit > 0; limit-- {
		names := phrase.List(limit, objects, func(same []*model.Diff) string { return view.ObjectName(same[0]) })
		if sentence := "This destroys " + names + "."; view.Width(sentence) <= width {
			return sentence
		}
	}
	return "This destroys " + phrase.Count(len(objects), "resource") + "."
}
