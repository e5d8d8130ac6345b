// Package view arranges a review for people: which diffs share a row, what an apply adds up
// to, and how a value, a document or a whole resource reads as lines. The screen and the
// text and Markdown reports only lay that out, so they say the same.
//
// All text that it returns is printable and holds no secret.
package view

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// None stands where a diff could be named by its position.
const None = -1

// Aligners has each plan's aligner, by the name of its root. They know the
// unchanged parts of a resource, which no diff has.
type Aligners map[string]*align.Aligner

// Index is a review, prepared for views. It names diffs by their position, and never changes.
type Index struct {
	*model.Review
	Positions map[model.DiffID]int
	Traits    []Trait
	// Objects numbers each diff's resource instance or output. A deposed object has a number of its own.
	Objects []int

	objectCount int
	diffsOf     func() [][]int
	// ruled has the decisions before the operator has made any.
	ruled      []model.Decision
	aligners   Aligners
	latestTree atomic.Pointer[objectTree]
}

type object struct {
	root, deposed string
	address       model.Address
}

func objectOf(d *model.Diff) object { return object{d.Root, d.Deposed, d.Address} }

// NewIndex prepares a review. With no aligners, resources and documents show only their diffs.
func NewIndex(review *model.Review, aligners Aligners) *Index {
	size := len(review.Diffs)
	x := &Index{
		Review: review, aligners: aligners, ruled: review.Decide(nil),
		Positions: make(map[model.DiffID]int, size), Traits: make([]Trait, size), Objects: make([]int, size),
	}
	numbers := map[object]int{}
	for i := range review.Diffs {
		d := &review.Diffs[i]
		if _, seen := numbers[objectOf(d)]; !seen {
			numbers[objectOf(d)] = len(numbers)
		}
		x.Positions[d.ID], x.Objects[i] = i, numbers[objectOf(d)]
	}
	for i := range review.Diffs {
		x.Traits[i] = x.traitsOf(i)
	}
	x.objectCount = len(numbers)
	x.diffsOf = sync.OnceValue(func() [][]int { return GroupBy(x.All(), x.ObjectOf) })
	return x
}

// All returns the position of every diff.
func (x *Index) All() []int {
	all := make([]int, len(x.Diffs))
	for i := range all {
		all[i] = i
	}
	return all
}

// ObjectOf returns the number of a diff's object.
func (x *Index) ObjectOf(diff int) int { return x.Objects[diff] }

// Ruled returns the decisions that the rules alone make.
func (x *Index) Ruled() []model.Decision { return x.ruled }

// Trait is a fact about a diff. Traits are worked out once, as each decision counts over all diffs again.
type Trait uint16

// The traits.
const (
	// Decidable diffs are planned, and do not just follow the decisions on their causes. Every count of a view counts these.
	Decidable Trait = 1 << iota
	// Following diffs are knock-ons whose causes are all still to be applied.
	Following
	Destroying

	// undoing diffs revert or overwrite an outside change.
	undoing
	behind
	guessed
	unconfirmed
	adding
	updating
	importing
	forgetting
	moving
	outputting
)

// Has reports whether t has any of the given traits.
func (t Trait) Has(some Trait) bool { return t&some != 0 }

func (x *Index) traitsOf(diff int) (traits Trait) {
	set := func(t Trait, holds bool) {
		if holds {
			traits |= t
		}
	}
	d, follows := &x.Diffs[diff], x.follows(diff)
	set(Following, follows)
	set(Decidable, d.Planned && !follows)
	set(Destroying, d.Destroys())
	set(undoing, d.Reverts())
	isEdit := d.Origin == model.Edit || d.Origin == model.Conflict
	set(behind, d.Behind() && traits.Has(Decidable))
	set(guessed, !d.Certain)
	set(unconfirmed, isEdit && d.Unconfirmed() && d.Planned && !d.KnockOn())
	set(actionTrait(d), d.Planned)
	return traits
}

// actionTrait says under which of Terraform's totals a planned diff counts.
func actionTrait(d *model.Diff) Trait {
	switch {
	case d.Address.Mode() == model.Output:
		return outputting
	case d.Address.Mode() != model.Managed:
		return 0
	case d.Replaces():
		return adding
	case !d.Event():
		return updating
	}
	return eventTraits[d.Action]
}

var eventTraits = map[model.Action]Trait{
	model.Create: adding, model.Update: updating, model.Import: importing, model.Forget: forgetting, model.Move: moving,
}

// Causes returns the diffs that a knock-on follows from.
func (x *Index) Causes(diff int) (causes []int) {
	for _, id := range x.Diffs[diff].CausedBy {
		if cause, found := x.Positions[id]; found {
			causes = append(causes, cause)
		}
	}
	return causes
}

func (x *Index) follows(diff int) bool {
	d, causes := &x.Diffs[diff], x.Causes(diff)
	isUnplanned := func(cause int) bool { return !x.Diffs[cause].Planned }
	return d.KnockOn() && len(causes) == len(d.CausedBy) && !slices.ContainsFunc(causes, isUnplanned)
}

// GroupBy splits items by key, in the order in which the keys first occur.
func GroupBy[Item any, Key comparable](items []Item, keyOf func(Item) Key) [][]Item {
	var groups [][]Item
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		place, seen := places[key]
		if !seen {
			place, places[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}

// DiffsOfObject returns all the diffs of a diff's object. The caller must not change them.
func (x *Index) DiffsOfObject(diff int) []int { return x.diffsOf()[x.Objects[diff]] }

// DiffsAt returns the diffs at some positions.
func (x *Index) DiffsAt(positions []int) []*model.Diff {
	diffs := make([]*model.Diff, len(positions))
	for i, position := range positions {
		diffs[i] = &x.Diffs[position]
	}
	return diffs
}
