package apply

import (
	"slices"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// stateNotes says what the operator must know about the outside changes that stay.
func (c *Candidate) stateNotes(outcome model.Outcome) (notes []string) {
	const maxNames = 3
	root := c.decisions.Root
	var open []*model.Diff
	for i := range root.Diffs {
		if d := &root.Diffs[i]; d.Open && d.Ruling.Standing != model.Holds {
			open = append(open, d)
		}
	}
	if len(open) > 0 {
		notes = append(notes, "The plan does nothing about "+phrase.Count(len(open), "outside change")+
			", which `tfsift check` goes on reporting: "+phrase.List(maxNames, open, exact.Name)+".")
	}
	switch keepsDrift := slices.ContainsFunc(outcome.Left, (*model.Diff).Reverts); {
	case keepsDrift && !root.Store().InState():
		notes = append(notes, "Commit "+baseline.FileName+" after this, or a later apply will ask about the kept values. "+
			"Where that cannot be done, as in a pipeline, run `tfsift init` to keep the baseline in state.")
	case c.planned != nil && !c.carried.isIn(c.planned):
		notes = append(notes, "This plan cannot store the baseline in state, so "+baseline.FileName+" has it until state does.")
	}
	return notes
}
