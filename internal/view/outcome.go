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
	change, dependents := "change", dependentsOf(o)
	if len(o.Destroys)+len(o.Reverts) > 0 {
		change = "other change"
	}
	// Several diffs may force one replacement.
	destroyed := len(GroupBy(o.Destroys, objectOf))
	return slices.DeleteFunc([]OutcomeList{
		{Destroys, "Destroys " + phrase.Count(destroyed, "resource"), o.Destroys, model.Undecided},
		{Undoes, "Undoes " + phrase.Count(len(o.Reverts), "outside change"), o.Reverts, model.Undecided},
		{Makes, "Makes " + phrase.Count(len(o.Changes), change), o.Changes, model.Undecided},
		{Follows, "Also changes " + phrase.Count(len(dependents), "dependent resource"), dependents, model.Undecided},
		{Ignores, "Ignores " + phrase.Count(len(o.Left), "change"), o.Left, model.Ignore},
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
