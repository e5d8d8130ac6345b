package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/model"
)

// undoneApply returns the apply whose work the diff would undo only because this checkout lacks it, or nil.
// The baseline is right that the configuration differs from what was applied, but not that this checkout changed it.
func (f *finding) undoneApply() *model.Apply {
	in := f.resource.in
	isRemovedBlock := f.Event() && f.Action == model.Delete && f.change.Reason != ""
	looksEdited := f.recordedAlone().IsEdited() || isRemovedBlock || f.subject() == outputs
	if !looksEdited || !f.Origin.IsEdit() {
		return nil
	}
	undone := slices.DeleteFunc(f.lackedApplies(), func(a *model.Apply) bool { return f.askedTheSame(a) || f.isEditedSince(a) })
	if len(undone) == 0 {
		return nil
	}
	if in.ReadsChangedVariable != nil && in.ReadsChangedVariable(&f.Diff) {
		return nil
	}
	return undone[0]
}

// askedTheSame reports whether state has the desired value from an apply that asked for it too, and failed.
// One that is newer than the last apply is only a `record`, of a checkout that has adopted the live value.
func (f *finding) askedTheSame(apply *model.Apply) bool {
	last := f.resource.in.Baseline.LastApply()
	if last == nil || f.node == nil || !f.Previous.Equal(f.Desired) {
		return false
	}
	return apply.Commit == last.Commit || apply.Time.Before(last.Time)
}

// lackedApplies returns those that have changed f's object, and that the checkout may not contain.
func (f *finding) lackedApplies() []*model.Apply {
	in := f.resource.in
	return slices.DeleteFunc(f.resource.record.AppliedBy(), func(changed *model.Apply) bool {
		return !in.Checkout.IsBehind(changed, in.Baseline.LastApply(), f.Destroys())
	})
}

func (f *finding) mayLackLastChange() bool { return len(f.lackedApplies()) > 0 }

// isEditedSince reports whether a commit here asked for what was applied, as after a squash, and a later change for the desired value.
func (f *finding) isEditedSince(apply *model.Apply) bool {
	isEdit := f.git.Finding == history.Edited || f.git.Finding == history.EditedOrRolledBack
	return isEdit && f.git.Cause != nil && apply.Commit != "" && !f.resource.in.Checkout.MayHaveApplied(apply, f.git.Cause.Commit)
}

// wasAppliedBefore reports whether the edit that git has found was in the last apply, after which state has changed unseen.
func (f *finding) wasAppliedBefore() bool {
	in := f.resource.in
	return f.recorded == baseline.Stale && f.git.Cause != nil && in.Checkout.MayHaveApplied(in.Baseline.LastApply(), f.git.Cause.Commit)
}
