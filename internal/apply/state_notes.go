package apply

import (
	"slices"

	"github.com/tfsift/tfsift/internal/apply/target"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// unplannedDrift returns the outside changes that the plan does nothing about, by whether the apply
// saves them into state. It saves those of every resource that it refreshes, and then no plan shows them.
func (c *Candidate) unplannedDrift() (saved, left []*model.Diff) {
	if c.planned == nil {
		return nil, nil
	}
	refreshed := map[model.Address]bool{}
	for _, change := range c.planned.Plan.Changes {
		refreshed[change.Address] = !change.Previous.Equal(change.Live)
	}
	for i := range c.decisions.Root.Diffs {
		d := &c.decisions.Root.Diffs[i]
		switch {
		case d.Planned, d.Noise(), d.Bookkeeping, d.KnockOn(), d.Previous.Equal(d.Live):
		case refreshed[d.Address]:
			saved = append(saved, d)
		case d.Ruling.Standing != model.Holds:
			left = append(left, d)
		}
	}
	return saved, left
}

// stateNotes says what the operator must know about the outside changes that stay.
func (c *Candidate) stateNotes(outcome model.Outcome) (notes []string) {
	const maxNames, valueWidth = 3, 120
	saved, unsaved := c.unplannedDrift()
	for _, d := range saved {
		what := d.Previous.Brief(valueWidth) + " to " + d.Live.Brief(valueWidth)
		switch {
		case d.Live.Unset():
			what = "removed"
		case d.Previous.Unset():
			what = "added as " + d.Live.Brief(valueWidth)
		}
		notes = append(notes, "Changed outside Terraform and only saved into state, so no later plan will show it: "+target.Name(d)+", "+what+".")
	}
	if len(unsaved) > 0 {
		notes = append(notes, "The plan does nothing about "+phrase.Count(len(unsaved), "outside change")+", which later plans will still show: "+
			phrase.List(maxNames, unsaved, target.Name)+".")
	}
	root := c.decisions.Root
	switch keepsDrift := slices.ContainsFunc(outcome.Left, (*model.Diff).Reverts); {
	case keepsDrift && !root.Store().InState():
		notes = append(notes, "Commit "+baseline.FileName+" after this, or a later apply may take the kept values for edits and undo them. "+
			"Where that cannot be done, as in a pipeline, run `tfsift init` to keep the baseline in state.")
	case c.planned != nil && !c.carried.isIn(c.planned):
		notes = append(notes, "This plan cannot store the baseline in state, so it goes into "+baseline.FileName+".")
	}
	return notes
}
