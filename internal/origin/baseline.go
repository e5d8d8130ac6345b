package origin

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// recall corrects a verdict by the baseline. An apply writes drift and respellings
// into state, after which a plan alone takes them for edits.
func (r *resource) recall(f *finding) {
	if r.in.Recall == nil || !f.Planned {
		return
	}
	f.Memory = r.in.Recall(r.change, &f.Diff)
	if f.Noise() || f.Desired.Unknown() {
		return
	}
	switch f.Memory {
	case model.Unrecorded, model.Stale:
	case model.Unedited:
		f.recallUnedited()
	case model.Rewritten:
		if f.Origin != model.Normalization {
			f.judge(model.Normalization, false, "The configuration is unedited, and the provider stored this other value when it was applied.")
		}
	case model.Edited:
		f.recallEdited()
	case model.EditedAgain:
		f.judge(model.Conflict, true, "Edited in the configuration, over an outside change that state had absorbed.")
	}
}

func (f *finding) recallUnedited() {
	switch {
	case f.Origin == model.Drift:
		f.Certain = true
	case f.Origin == model.Normalization:
	case f.Event():
		f.judge(model.Drift, true, "Deleted outside Terraform, which state has absorbed; the plan creates it again.")
	case f.changedOutside():
		f.judge(model.Drift, true, "Changed outside Terraform once more; the baseline shows that the configuration is unedited.")
	default:
		f.judge(model.Drift, true, "Changed outside Terraform, which state has absorbed; the baseline shows that the configuration is unedited.")
	}
}

func (f *finding) recallEdited() {
	switch {
	case !f.changedOutside() && f.Origin == model.Edit && f.Certain:
	case !f.changedOutside():
		f.judge(model.Edit, true, "The configuration has changed since the baseline was recorded.")
	case f.node.Likeness.Identical(align.Edited):
		f.judge(model.Edit, true, "Edited in the configuration since the baseline; state has the edit, but the object does not.")
	case f.node.Likeness.Proven(align.Edited) && !f.Desired.Unset():
		// While the two agreed, the provider planned its own spelling, and that was recorded as asked.
		f.Memory = model.Unedited
	default:
		f.judge(model.Conflict, true, f.whatHappened()+", and the baseline shows an edit in the configuration too.")
	}
}
