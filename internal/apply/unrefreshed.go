package apply

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// overwrittenUnseen returns a surprise for each outside change that may be meant to stay, and that a plan without a refresh could undo.
// Many providers send a whole object, so an edit of its note also sets its size back to the one in state.
func (d Decisions) overwrittenUnseen(ctx context.Context, planned *model.Plan) (surprises []model.Diff) {
	root := d.Root
	if !root.SkipsRefresh() {
		return nil
	}
	written := slices.DeleteFunc(appliedChanges(planned), func(c model.Change) bool {
		reaches := func(rule model.Rule) bool { return rule.Selector.Reaches(c.Address, "") }
		mayKeep := d.hasSelection || slices.ContainsFunc(root.Rules.Rules, reaches)
		isWritten := c.Action == model.Update || c.Action == model.Replace
		return !isWritten || !mayKeep || c.Address.Type() == builtInType
	})
	if len(written) == 0 {
		return nil
	}
	refreshed, err := d.refresh(ctx, written, true)
	if err != nil {
		for _, c := range written {
			unread := model.Diff{ID: model.NewDiffID(root.Name, c.Address, "", model.Path{}), Address: c.Address, Action: c.Action}
			unread.Evidence = "It could not be read, and this plan has no refresh, so it may undo an outside change that is meant to stay. A plan with a refresh shows the error."
			surprises = append(surprises, unread)
		}
		return surprises
	}
	now, isWritten := root.After(refreshed.Plan.Changes), model.ByAddress(written)
	now.ClassifyBy(root.Baseline)
	for _, diff := range now.Diffs {
		isNew := !diff.Previous.Equal(diff.Live) && !diff.Noise() && !diff.Bookkeeping
		mayKeep := d.hasSelection || diff.Ruling.MayKeep()
		if isWritten[diff.Address] != nil && isNew && mayKeep {
			diff.Planned, diff.Evidence = false, fmt.Sprintf("It was changed outside, from %s to %s. This plan has no refresh, so it may undo that. To keep it, plan with a refresh.",
				diff.Previous.Brief(effectWidth), diff.Live.Brief(effectWidth))
			surprises = append(surprises, diff)
		}
	}
	return surprises
}
