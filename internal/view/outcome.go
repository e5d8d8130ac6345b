package view

import (
	"slices"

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
	Follows
	Ignores
)

var headingWords = [...]struct{ does, noun string }{
	Destroys: {"Destroys", "resource"},
	Undoes:   {"Undoes", "outside change"},
	Makes:    {"Makes", "change"},
	Follows:  {"Also changes", "dependent resource"},
	Ignores:  {"Ignores", "change"},
}

// Does words the heading for n things: "Undoes 2 outside changes".
func (h Heading) Does(n int) string {
	return headingWords[h].does + " " + phrase.Count(n, headingWords[h].noun)
}

// OutcomeList is the diffs under one heading of a checked plan.
type OutcomeList struct {
	Heading Heading
	// Title is the heading with its count.
	Title    string
	Diffs    []*model.Diff
	Decision model.Decision
}

// OutcomeLists returns the lists of an outcome that are not empty.
func OutcomeLists(o model.Outcome) (lists []OutcomeList) {
	makes := Makes.Does(len(o.Changes))
	if len(o.Destroys)+len(o.Reverts) > 0 {
		makes = "Makes " + phrase.Count(len(o.Changes), "other change")
	}
	dependents := dependentsOf(o)
	return slices.DeleteFunc([]OutcomeList{
		{Destroys, Destroys.Does(DestroyedCount(o)), o.Destroys, model.Accept},
		{Undoes, Undoes.Does(len(o.Reverts)), o.Reverts, model.Accept},
		{Makes, makes, o.Changes, model.Accept},
		{Follows, Follows.Does(len(dependents)), dependents, model.Accept},
		{Ignores, Ignores.Does(len(o.Left)), o.Left, model.Ignore},
	}, func(list OutcomeList) bool { return len(list.Diffs) == 0 })
}

// dependentsOf returns one knock-on of each resource or output that changes only because others do.
func dependentsOf(o model.Outcome) (dependents []*model.Diff) {
	isListed := map[object]bool{}
	for _, d := range slices.Concat(o.Destroys, o.Reverts, o.Changes) {
		isListed[objectOf(d)] = true
	}
	for _, d := range o.KnockOns {
		if !isListed[objectOf(d)] && d.Address.Mode() != model.Data {
			isListed[objectOf(d)], dependents = true, append(dependents, d)
		}
	}
	return dependents
}

// DestroyedCount counts the objects that an outcome destroys. Several diffs may force one replacement.
func DestroyedCount(o model.Outcome) int { return len(GroupBy(o.Destroys, objectOf)) }

// TotalsOf counts the objects that an outcome changes.
func TotalsOf(o model.Outcome) (totals Totals) {
	byObject := map[object]Trait{}
	for _, d := range slices.Concat(o.Destroys, o.Reverts, o.Changes, o.KnockOns) {
		if byObject[objectOf(d)] |= actionTrait(d); d.Destroys() {
			byObject[objectOf(d)] |= Destroying
		}
	}
	for _, traits := range byObject {
		totals.add(traits)
	}
	return totals
}
