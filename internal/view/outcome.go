package view

import (
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Heading is one of the things that an apply does.
type Heading uint8

// The headings, the most harmful first.
const (
	Destroys Heading = iota
	Undoes
	Makes
	Ignores
)

var headingWords = [...]struct{ does, do, noun string }{
	Destroys: {"Destroys", "destroy", "resource"},
	Undoes:   {"Undoes", "undo", "outside change"},
	Makes:    {"Makes", "make", "other change"},
	Ignores:  {"Ignores", "ignore", "diff"},
}

// Does words the heading for n things: "Undoes 2 outside changes".
func (h Heading) Does(n int) string {
	return headingWords[h].does + " " + phrase.Count(n, headingWords[h].noun)
}

// Would words it for a plan that nobody has decided on: "An apply would undo 2 outside changes".
func (h Heading) Would(n int) string {
	return "An apply would " + headingWords[h].do + " " + phrase.Count(n, headingWords[h].noun)
}

// OutcomeList is the diffs under one heading of a checked plan.
type OutcomeList struct {
	Heading  Heading
	Count    int
	Diffs    []*model.Diff
	Decision model.Decision
}

// Title is the list's heading with its count.
func (l OutcomeList) Title() string { return l.Heading.Does(l.Count) }

// OutcomeLists returns the lists of an outcome that are not empty.
func OutcomeLists(o model.Outcome) (lists []OutcomeList) {
	for _, list := range []OutcomeList{
		{Destroys, DestroyedCount(o), o.Destroys, model.Accept},
		{Undoes, len(o.Reverts), o.Reverts, model.Accept},
		{Makes, len(o.Changes), o.Changes, model.Accept},
		{Ignores, len(o.Left), o.Left, model.Ignore},
	} {
		if list.Count > 0 {
			lists = append(lists, list)
		}
	}
	return lists
}

// DestroyedCount counts the objects that an outcome destroys. Several diffs may force one replacement.
func DestroyedCount(o model.Outcome) int { return len(GroupBy(o.Destroys, objectOf)) }
