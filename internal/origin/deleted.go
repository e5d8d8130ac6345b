package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// fromDeletedObject looks for an edit of the block of an object that was deleted outside.
// The plan shows one create either way, so the new object is compared with the one in state.
func fromDeletedObject(f *finding) model.Verdict {
	if f.Origin != model.Drift || !f.Planned || f.change.Previous.Unset() {
		return noOpinion
	}
	edited, where := f.compareWithDeleted()
	switch edited {
	case baseline.Unedited, baseline.Rewritten:
		return noOpinion
	case baseline.Edited, baseline.EditedAgain:
		return by(model.ByBaseline, certain(model.Conflict, "Deleted outside Terraform, and the baseline shows an edit of "+where+" too; the plan creates it again."))
	default:
		return uncertain(model.Conflict, "Deleted outside Terraform; the plan creates it again, and "+where+" may have been edited too.")
	}
}

// compareWithDeleted returns the fact that speaks most for an edit, and the place that it is about.
func (f *finding) compareWithDeleted() (recorded baseline.Fact, where string) {
	r := f.resource
	recall := r.record.Recall
	if whole := recall(&f.Diff); whole.Knows() {
		return whole, "its block"
	}
	recorded = baseline.Unedited
	for _, step := range r.Differences(r.change, r.change.Previous, r.change.Desired) {
		// The provider's default tags are no part of the block.
		if model.IsMirror(step.Path.Attribute()) || r.onlyInputChanged(step) {
			continue
		}
		asked, mayBeEdited := r.askedOfNewObject(step)
		if step.To = asked; !mayBeEdited {
			continue
		}
		switch recall(&model.Diff{Path: step.Path, Action: model.Replace, Previous: step.From, Live: step.From, Desired: step.To}) {
		case baseline.Unedited, baseline.Rewritten:
		case baseline.Edited, baseline.EditedAgain:
			if !step.To.HoldsUnknown() {
				return baseline.Edited, step.Path.String()
			}
			fallthrough
		default:
			recorded, where = baseline.Unrecorded, step.Path.String()
		}
	}
	return recorded, where
}

// askedOfNewObject returns what the block asks for at a place, had nothing that it reads changed. That is no edit
// if state has it, or if it comes with any new object: what the provider has yet to give, or a zero value that was never written.
func (r *resource) askedOfNewObject(step align.Difference) (asked model.Value, mayBeEdited bool) {
	if !step.To.Unknown() {
		wasNeverWritten := step.To.Unset() && step.From.Zero()
		staysEmpty := step.To.Empty() && step.From.Empty()
		return step.To, !wasNeverWritten && !staysEmpty
	}
	setting := r.setting(r.change.Address, step.Path)
	if setting.Presence != model.Written || len(setting.Reads) == 0 {
		return step.To, setting.Presence == model.Written
	}
	if before := r.configBefore(); before != nil {
		if asked = before.Setting(r.change.Address, step.Path).Value; !asked.Unset() && !asked.HoldsUnknown() {
			object := func(v model.Value) model.Value {
				return model.MapValue(model.Entry{Key: step.Path.Attribute(), Value: v})
			}
			return asked, len(r.Differences(r.change, object(step.From), object(asked))) > 0
		}
	}
	// A data source that is read during the apply hides any edit of its own arguments.
	return step.To, slices.ContainsFunc(setting.Reads, func(read model.Reference) bool { return read.Block.Mode == model.Data })
}

func (r *resource) onlyInputChanged(step align.Difference) bool {
	formula, _ := model.FormulaAt(r.formulas(), step.Path)
	return formula != nil && r.record.RecallFormula(&model.Diff{Path: step.Path, Previous: step.From}, formula) == baseline.Unedited
}
