package origin

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// recall notes what the baseline knows about an attribute's diff, or about the create of an object that state lacks.
func (f *finding) recall() {
	record := f.resource.record
	if !f.Planned && f.node != nil {
		f.endsKeptChange = !record.Since(&f.Diff).IsZero() && record.Recall(&f.Diff) == baseline.Unedited
	}
	if mayHaveRecord := f.node != nil || f.isNewObject(); !f.Planned || !mayHaveRecord {
		return
	}
	f.recorded = record.Recall(&f.Diff)
	switch {
	case f.recorded == baseline.StaleUnedited && f.resource.in.Masked:
		// No apply ships a masked edit, so it does not matter that plain applies have changed state since.
		f.recorded = baseline.Unedited
	case f.recorded == baseline.Edited && f.node != nil && f.respellsPrevious():
		// While the two agreed, the provider planned its own spelling, and that was recorded as asked.
		f.recorded = baseline.Unedited
	}
	f.mayHaveFailed = f.recorded == baseline.MaybeFailed
}

// recallStored returns what the baseline would say of f if the configuration asked for the value in state.
func (f *finding) recallStored() baseline.Fact {
	asStored := f.Diff
	asStored.Desired = f.Previous
	return f.resource.record.Recall(&asStored)
}

// respellsPrevious reports whether the plan undoes an outside change with another spelling of the value in state.
func (f *finding) respellsPrevious() bool {
	likeness := f.node.Likeness
	return f.changedOutside() && likeness.Proven(align.Edited) && !likeness.Identical(align.Edited) && !f.Desired.Unset()
}

// fromBaseline corrects a verdict by the baseline. An apply saves drift and normalization
// into state, after which a plan alone takes them for edits.
func fromBaseline(f *finding) model.Verdict {
	if f.Noise() || f.Desired.Unknown() {
		return noOpinion
	}
	if v := f.remembered(); v != noOpinion {
		return by(model.ByBaseline, v)
	}
	return noOpinion
}

// fromUnrecordedObject is for the delete of an object that no recorded apply has asked for. It may be another branch's work.
func fromUnrecordedObject(f *finding) model.Verdict {
	if !f.deletesUnrecordedObject() {
		return noOpinion
	}
	return by(model.ByBaseline, uncertain(model.Edit, "The configuration does not have it, and an apply that tfsift did not record has made it, perhaps from another branch."))
}

func (f *finding) deletesUnrecordedObject() bool {
	isNoLongerWritten := f.Event() && f.Action == model.Delete && f.change.Reason != "" && f.Deposed == ""
	return isNoLongerWritten && f.resource.record.WasMadeUnseen()
}

// fromUntracedRead doubts an edit, where the configuration reads something that has changed outside.
func fromUntracedRead(f *finding) model.Verdict {
	if hasExpression := f.node != nil || f.mayFollowKeys(); !hasExpression || !f.Planned || !f.Origin.IsEdit() || f.mayHaveFailed {
		return noOpinion
	}
	value, found := f.resource.record.UntracedRead(f.Path)
	if f.hasUntracedRead = found; !found {
		return noOpinion
	}
	return by(model.ByBaseline, uncertain(f.Origin, "Either it was edited, or it only follows "+model.Printable(value.Attribute)+" of "+
		value.Address.Block().String()+", which may have changed outside Terraform."))
}

func (f *finding) remembered() model.Verdict {
	switch f.recorded {
	case baseline.Unedited:
		return f.rememberedUnedited()
	case baseline.Rewritten:
		if f.Origin == model.Normalization {
			return f.Verdict
		}
		return uncertain(model.Normalization, "The configuration is unedited, and the provider stored this other value when it was applied.")
	case baseline.Edited:
		return f.rememberedEdit()
	case baseline.EditedAgain:
		return certain(model.Conflict, "Edited in the configuration, over an outside change that was saved into state.")
	case baseline.MaybeFailed:
		return uncertain(model.Edit, "State has your last edit and the live resource does not: either that apply failed, or someone changed it outside Terraform.")
	default:
		return noOpinion
	}
}

func (f *finding) rememberedUnedited() model.Verdict {
	switch {
	case f.Origin == model.Drift:
		return certain(model.Drift, f.Evidence)
	case f.Origin == model.Normalization:
		return noOpinion
	case f.Event():
		return certain(model.Drift, "Deleted outside Terraform, and since removed from state; the plan creates it again.")
	case f.changedOutside():
		return certain(model.Drift, "Changed outside Terraform once more; the baseline shows that the configuration is unedited.")
	}
	return certain(model.Drift, "Changed outside Terraform and saved into state; the baseline shows that the configuration is unedited.")
}

func (f *finding) rememberedEdit() model.Verdict {
	switch {
	case f.Event():
		return certain(model.Edit, "The configuration has it, and the baseline shows that the last apply did not.")
	case !f.changedOutside():
		return certain(model.Edit, "The configuration has changed since the baseline was recorded.")
	case f.node.Likeness.Identical(align.Edited):
		return certain(model.Edit, "Edited in the configuration since the baseline; state has the edit, but the live resource does not.")
	}
	if f.resource.record.HasAsked(&f.Diff) {
		return certain(model.Edit, "Edited in the configuration since the baseline; state has an earlier edit that never reached the live resource.")
	}
	return certain(model.Conflict, f.whatHappened()+", and the baseline shows an edit in the configuration too.")
}
