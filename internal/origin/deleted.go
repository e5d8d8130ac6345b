package origin

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/mirror"
	"github.com/tfsift/tfsift/model"
)

// fromDeletedObject looks for an edit of the block of an object that was deleted outside.
// The plan shows one create either way, so the new object is compared with the one in state.
func fromDeletedObject(f *finding) model.Verdict {
	if f.Origin != model.Drift || !f.Planned || f.change.Previous.Unset() {
		return noOpinion
	}
	edited, where := f.compareWithDeleted()
	switch f.Memory = edited; edited {
	case model.Unedited, model.Rewritten:
		return noOpinion
	case model.Edited, model.EditedAgain:
		return certain(model.Conflict, "Deleted outside Terraform, and the baseline shows an edit of "+where+" too; the plan creates it again.")
	default:
		return uncertain(model.Conflict, "Deleted outside Terraform; the plan creates it again, with another value of "+where+" than state has.")
	}
}

// compareWithDeleted returns the memory that speaks most for an edit, and the place that it is about.
func (f *finding) compareWithDeleted() (memory model.Memory, where string) {
	r := f.resource
	recall := func(d *model.Diff) model.Memory {
		if r.in.Baseline == nil {
			return model.Unrecorded
		}
		return r.in.Baseline.Recall(r.change, d)
	}
	if whole := recall(&f.Diff); whole != model.Unrecorded && whole != model.Stale {
		return whole, "its block"
	}
	memory = model.Unedited
	for _, step := range r.Differences(r.change, r.change.Previous, r.change.Desired) {
		// The provider's default tags are no part of the block.
		if r.comesWithAnyNewObject(step) || mirror.Is(step.Path.Attribute()) {
			continue
		}
		switch recall(&model.Diff{Path: step.Path, Action: model.Replace, Previous: step.From, Live: step.From, Desired: step.To}) {
		case model.Unedited, model.Rewritten:
		case model.Edited, model.EditedAgain:
			if !step.To.HoldsUnknown() {
				return model.Edited, step.Path.String()
			}
			fallthrough
		default:
			memory, where = model.Unrecorded, step.Path.String()
		}
	}
	return memory, where
}

// comesWithAnyNewObject is true of what the provider or another resource has yet to give, and of a zero value that was never written.
func (r *resource) comesWithAnyNewObject(step align.Difference) bool {
	if !step.To.Unknown() {
		return step.To.Unset() && step.From.Zero() || step.To.Empty() && step.From.Empty()
	}
	setting := r.setting(r.change.Address, step.Path)
	return setting.Presence != model.Written || len(setting.Reads) > 0
}
