package origin

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// fromBaseline corrects a verdict by the baseline. An apply saves drift and normalization
// into state, after which a plan alone takes them for edits.
func fromBaseline(f *finding) model.Verdict {
	r := f.resource
	isNewObject := f.change.Previous.Unset() && f.change.Deferred == ""
	if r.in.Baseline == nil || !f.Planned || f.Event() && !isNewObject {
		return noOpinion
	}
	f.Memory = r.in.Baseline.Recall(r.change, &f.Diff)
	if f.Noise() || f.Desired.Unknown() {
		return noOpinion
	}
	switch f.Memory {
	case model.Unrecorded, model.Stale:
	case model.Unedited:
		return f.recallUnedited()
	case model.Rewritten:
		if f.Origin != model.Normalization {
			return uncertain(model.Normalization, "The configuration is unedited, and the provider stored this other value when it was applied.")
		}
	case model.Edited:
		return f.recallEdited()
	case model.MaybeFailed:
		f.Doubt = model.Disputed
		return uncertain(model.Edit, "State has your last edit and the object does not: either that apply failed, or someone undid it outside Terraform.")
	case model.EditedAgain:
		return certain(model.Conflict, "Edited in the configuration, over an outside change that was saved into state.")
	}
	return noOpinion
}

func (f *finding) recallUnedited() model.Verdict {
	switch {
	case f.Origin == model.Drift:
		return certain(model.Drift, f.Evidence)
	case f.Origin == model.Normalization:
	case f.Event():
		return certain(model.Drift, "Deleted outside Terraform, and since removed from state; the plan creates it again.")
	case f.changedOutside():
		return certain(model.Drift, "Changed outside Terraform once more; the baseline shows that the configuration is unedited.")
	default:
		return certain(model.Drift, "Changed outside Terraform and saved into state; the baseline shows that the configuration is unedited.")
	}
	return noOpinion
}

func (f *finding) recallEdited() model.Verdict {
	switch {
	case !f.changedOutside():
		return certain(model.Edit, "The configuration has changed since the baseline was recorded.")
	case f.node.Likeness.Identical(align.Edited):
		return certain(model.Edit, "Edited in the configuration since the baseline; state has the edit, but the object does not.")
	case f.node.Likeness.Proven(align.Edited) && !f.Desired.Unset():
		// While the two agreed, the provider planned its own spelling, and that was recorded as asked.
		f.Memory = model.Unedited
	default:
		return certain(model.Conflict, f.whatHappened()+", and the baseline shows an edit in the configuration too.")
	}
	return noOpinion
}
