package origin

import "github.com/tfsift/tfsift/model"

// Someone who wants to undo an outside change of an argument that was never set may write out its default, as in
// orphan = false or users = []. No plan shows that edit. It may also be a mere tidy-up, so it proves nothing.

// noteWrittenDefault asks the baseline about a kept change, and git about a new one.
func (f *finding) noteWrittenDefault() {
	if f.node == nil || !f.Planned || f.KnockOn() || !f.isRecordedDrift() {
		return
	}
	r, argument := f.resource, f.Path.Argument()
	setting := r.setting(f.Address, argument)
	isWritten := setting.Presence == model.Written && !setting.IsLeftToDefault()
	mayBeDefault := f.node.IsArgument() || setting.Value.Empty()
	if !isWritten || !mayBeDefault || r.record.DealtWith(&f.Diff) {
		return
	}
	switch past := r.in.History; {
	case r.record.WasLeftToDefault(&f.Diff):
		f.writtenDefaultBy = model.ByBaseline
	case past != nil && past.WasLeftToDefault(f.Address, argument, r.in.Baseline.LastApply()):
		f.writtenDefaultBy = model.ByGit
	}
}

func fromWrittenDefault(f *finding) model.Verdict {
	if f.writtenDefaultBy == "" {
		return noOpinion
	}
	return by(f.writtenDefaultBy, uncertain(model.Edit, "It was changed outside Terraform, and the configuration now writes out the default that it had, perhaps to undo that."))
}
