package ui

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// trait is a fact about a diff. Traits are worked out once, as every decision counts over all diffs.
type trait uint8

const (
	// decidable diffs are planned, and do not just follow the decisions on their causes.
	decidable trait = 1 << iota
	// following diffs are knock-ons whose causes are all still to be applied.
	following
	destroying
	reverting
	// own diffs are what the operator's edits ask for.
	own
	// doubtful diffs look like respellings, but may be real changes.
	doubtful
)

func (t trait) has(other trait) bool { return t&other != 0 }

// none stands where a diff or a node could be named by position.
const none = -1

// index is a review, prepared for the screen. It names diffs by position, and never changes.
type index struct {
	*model.Review
	decide    func([]model.Choice) []model.Decision
	positions map[model.DiffID]int
	traits    []trait
	// resources numbers each diff's resource.
	resources []int
	// longestName is about how wide the longest address with its path is.
	longestName int
	// origins counts the diffs of each origin.
	origins [model.Normalization + 1]int
	trees   [groupingCount]tree
}

type resourceKey struct {
	root    string
	address model.Address
}

func newIndex(review *model.Review) *index {
	size := len(review.Diffs)
	x := &index{
		Review: review, decide: review.Decider(),
		positions: make(map[model.DiffID]int, size), traits: make([]trait, size), resources: make([]int, size),
	}
	numbers := map[resourceKey]int{}
	for i := range review.Diffs {
		d := &review.Diffs[i]
		key := resourceKey{d.Root, d.Address}
		if _, seen := numbers[key]; !seen {
			numbers[key] = len(numbers)
		}
		x.longestName = max(x.longestName, len(d.ID))
		x.positions[d.ID], x.resources[i] = i, numbers[key]
	}
	for i := range review.Diffs {
		x.traits[i] = x.traitsOf(&review.Diffs[i])
		x.origins[review.Diffs[i].Origin]++
	}
	for g := range groupingCount {
		x.trees[g] = newTree(x, g)
	}
	return x
}

func (x *index) traitsOf(d *model.Diff) trait {
	var t trait
	if x.follows(d) {
		t |= following
	} else if d.Planned {
		t |= decidable
	}
	if d.Destroys() {
		t |= destroying
	}
	if d.Reverts() {
		t |= reverting
	}
	if d.Planned && !d.KnockOn() && (d.Origin == model.Edit || d.Origin == model.Conflict) {
		t |= own
	}
	if d.Origin == model.Normalization && !d.Certain {
		t |= doubtful
	}
	return t
}

func (x *index) follows(d *model.Diff) bool {
	return d.KnockOn() && !slices.ContainsFunc(d.CausedBy, func(id model.DiffID) bool {
		cause, found := x.positions[id]
		return !found || !x.Diffs[cause].Planned
	})
}
