package ui

import (
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// none stands where a diff or a node could be named by position.
const none = view.None

// index is a review with the trees that the list can show of it.
type index struct {
	*view.Index
	decide func([]model.Choice) []model.Decision
	// longestName is about how wide the longest address with its path is.
	longestName int
	groups      []view.Group
	// trees lacks the one by cause where history names none.
	trees    [groupingCount]tree
	variants map[nodeIn]view.Variants
	// foldedIn has, for a diff that shares a row by origin with others, that row's node. It is 0 for any other.
	foldedIn []int32

	// The rest is worked out when it is first needed.
	gists     map[int]view.Gist
	hunkLines map[int]int
	texts     *searchTexts
	sieves    []sieve
}

// index prepares a review that the workflow has just returned.
func (a *app) index(review *model.Review) *index { return newIndex(review, a.workflow.Aligners()) }

func newIndex(review *model.Review, aligners view.Aligners) *index {
	x := &index{
		Index: view.NewIndex(review, aligners), decide: review.Decider(),
		gists: map[int]view.Gist{}, hunkLines: map[int]int{}, variants: map[nodeIn]view.Variants{},
	}
	for i := range review.Diffs {
		x.longestName = max(x.longestName, len(review.Diffs[i].ID)+len("-/+ "))
	}
	var others sync.WaitGroup
	others.Go(func() { x.trees[byResource], x.trees[byModule] = x.objectTrees() })
	var knockOns view.KnockOns
	x.groups, knockOns = x.Groups(x.All())
	x.trees[byOrigin] = x.sectionTree(byOrigin, knockOns)
	x.foldedIn = x.trees[byOrigin].folds(len(review.Diffs))
	if slices.ContainsFunc(review.Diffs, func(d model.Diff) bool { return d.Cause != nil }) {
		x.trees[byCause] = x.sectionTree(byCause, knockOns)
	}
	others.Wait()
	return x
}

func (x *index) gist(diff int) view.Gist {
	g, known := x.gists[diff]
	if !known {
		g = view.GistOf(&x.Diffs[diff])
		x.gists[diff] = g
	}
	return g
}

// hunkLine returns the number of a diff's first line in its document, or 0 if that is not known.
func (x *index) hunkLine(diff int) int {
	if _, known := x.hunkLines[diff]; !known {
		x.hunkLines[diff] = 0
		for _, l := range slices.Backward(x.Document(diff)) {
			if l.Changed() {
				x.hunkLines[l.Diff] = l.Number
			}
		}
	}
	return x.hunkLines[diff]
}
