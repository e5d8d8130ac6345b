package origin

import (
	"strings"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/model"
)

// askGit notes what history shows about f, and the commit behind it. A knock-on takes that of its first cause.
func (f *finding) askGit() {
	past := f.resource.in.History
	switch {
	case f.KnockOn():
		f.Cause, f.EditedOnBranch, f.Undoes = f.roots[0].Cause, f.roots[0].EditedOnBranch, f.roots[0].Undoes
		return
	case past == nil || !f.Planned:
		return
	case f.isRecordedDrift():
		if !f.resource.record.DealtWith(&f.Diff) {
			f.git = past.TakesBack(f.historyQuestion(), f.resource.in.Baseline.LastApply())
			// An apply with targets, or one that only refreshed, has not recorded what its commit asks of every object.
			if whole := f.resource.in.Baseline.LastWholeApply(); whole != nil && f.git.Finding != history.TakenBack {
				f.git = past.TakesBack(f.historyQuestion(), whole)
			}
		}
	case !f.hasPastValue():
		return
	case f.node != nil && f.onlyChangedOutside() && !f.recorded.Knows() && f.Origin == model.Drift:
		f.git = past.UndoesLastEdit(f.historyQuestion())
		f.mayHaveFailed = f.git.Finding == history.MayHaveFailed
	case f.looksEdited():
		f.git = past.Explain(f.historyQuestion())
	}
	if f.git.Finding == history.Edited && f.wasAppliedBefore() {
		f.git.Finding = history.EditedOrRolledBack
	}
	if f.Cause = f.git.Cause; !f.Behind() {
		if f.Undoes = f.undoneApply(); f.Undoes != nil {
			f.Cause = nil
		}
	}
}

// isRecordedDrift reports whether the baseline takes f for an outside change, or knows of no edit of an object that was deleted outside.
func (f *finding) isRecordedDrift() bool {
	if f.node == nil {
		return f.subject() == creates && f.Origin == model.Drift && f.Certain
	}
	return f.Origin == model.Drift && f.recorded == baseline.Unedited
}

// mayBeRolledBackUnseen reports whether the edit that the baseline shows may have been applied, and then undone by hand. State
// fits the record again after that, but has another value from that commit or a later one, which the baseline has missed.
func (f *finding) mayBeRolledBackUnseen() bool {
	in := f.resource.in
	if f.git.Finding != history.EditedOrRolledBack || f.git.Cause == nil || !f.recorded.IsEdited() {
		return false
	}
	return !in.Checkout.MayHaveApplied(in.Baseline.LastApply(), f.git.Cause.Commit) && in.History.ShowsApplied(f.git.Cause.Commit, in.Baseline.HasMissed)
}

// dropGuessedCause keeps the commit, its author and its line only where the diff is shown to come from there.
// The evidence may still mention the commit.
func (f *finding) dropGuessedCause() {
	hasLine := f.KnockOn() || f.git.Finding.NamesLine()
	isProvenOtherwise := f.Certain && hasLine
	isShown := f.git.Finding == history.Edited || isProvenOtherwise
	switch {
	case f.Behind():
	case !f.Origin.IsEdit():
		f.Cause, f.EditedOnBranch = nil, false
	case !isShown && f.Cause != nil:
		f.Cause, f.EditedOnBranch = nil, f.Cause.Side == model.OnBranch
	}
}

// looksEdited reports whether the configuration differs from state at f, and the baseline does not show it to be unedited.
func (f *finding) looksEdited() bool {
	mayBeRealChange := !f.Certain && f.Origin == model.Normalization && !f.recorded.Knows() && !f.changedOutside()
	isGuessedInput := !f.Certain && f.Origin == model.Input
	return f.Origin.IsEdit() || mayBeRealChange || isGuessedInput
}

// hasPastValue is false for an event that no earlier commit can explain, such as a tainted object's replacement.
func (f *finding) hasPastValue() bool {
	if !f.Event() {
		return f.Deposed == ""
	}
	switch f.Action {
	case model.Create:
		return f.change.Previous.Unset()
	case model.Delete, model.Forget, model.Move, model.Import, model.Read:
		return f.Deposed == ""
	default:
		return false
	}
}

func (f *finding) historyQuestion() history.Question {
	return history.Question{Change: f.change, Diff: &f.Diff, Node: f.node, Aligner: f.resource.Aligner}
}

// fromHistory settles what the plan and the baseline left open. Git proves edits and never drift, and does not overrule a baseline that has seen every apply.
func fromHistory(f *finding) model.Verdict {
	switch found := f.git.Finding; {
	case f.KnockOn() || !f.Planned:
		return noOpinion
	case f.Undoes != nil:
		return by(model.ByBaseline, uncertain(model.Drift, "It was last applied "+f.Undoes.String()+", which this checkout may not contain; the plan would undo that."))
	case found == history.Behind, found == history.BehindAndEdited:
		// The plan and the baseline are right that the configuration differs, but not that this checkout changed it.
		return by(model.ByGit, f.behind(found == history.BehindAndEdited))
	case found == history.MayHaveFailed:
		return by(model.ByGit, uncertain(model.Edit, "State has the edit of "+f.causeTitle()+
			", and the live resource seems to have the value from before it: either that apply failed, or someone undid it outside Terraform."))
	case found == history.TakenBack:
		return by(model.ByGit, f.takenBack())
	case f.mayBeRolledBackUnseen():
		return by(model.ByGit, f.byHistory())
	case f.Certain || f.isKnownToBaseline() || !f.looksEdited():
		return noOpinion
	case f.asksWhatWasRecorded():
		return by(model.ByBaseline, uncertain(model.Drift,
			"The configuration asks for what the baseline recorded, and state has changed since, where tfsift did not see it."))
	case f.Origin == model.Input && found == history.ProbablyEdited:
		return by(model.ByGit, uncertain(model.Edit, "It reads "+f.Input.Source+", and what it is made from was edited by "+f.causeTitle()+"."))
	case found == history.NothingKnown, !f.Origin.IsEdit() && found != history.Edited:
		return noOpinion
	}
	return by(model.ByGit, f.byHistory())
}

// isKnownToBaseline reports whether the baseline has had its say, so that git has none. Where an input is read, that takes a formula of f's own.
func (f *finding) isKnownToBaseline() bool {
	if f.Input != nil {
		return f.inputs != nil && f.inputs.recorded == baseline.Edited && !f.inputs.hasOtherParts
	}
	return f.recorded.Knows() && !f.Desired.Unknown()
}

// asksWhatWasRecorded reports whether state has moved on unseen, while the configuration has not.
func (f *finding) asksWhatWasRecorded() bool {
	return f.recordedAlone() == baseline.StaleUnedited && f.Origin != model.Normalization
}

func (f *finding) takenBack() model.Verdict {
	origin := model.Edit
	if f.node != nil && !f.onlyChangedOutside() {
		origin = f.editOrigin()
	}
	return uncertain(origin, "An outside change was written into the configuration and taken out again by "+f.causeTitle()+", with no recorded apply in between.")
}

func (f *finding) behind(editedToo bool) model.Verdict {
	applied := "State holds what " + f.causeTitle() + " asks for, which this checkout lacks"
	if editedToo {
		return uncertain(model.Conflict, applied+"; the branch edited it too, to another value.")
	}
	return uncertain(model.Drift, applied+"; the plan would undo it.")
}

func (f *finding) byHistory() model.Verdict {
	edit := f.editByCause()
	switch f.git.Finding {
	case history.Edited:
		if f.Origin == model.Conflict {
			return certain(model.Conflict, edit+", and "+lowerFirst(f.whatHappened())+" too.")
		}
		return certain(model.Edit, edit+".")
	case history.EditedOrRolledBack:
		return uncertain(f.Origin, edit+", but a later commit has been applied, so this may be a rollback made outside Terraform.")
	case history.NeverAsked:
		if f.Event() {
			return uncertain(model.Drift, "The configuration has long had it, so it was probably deleted outside Terraform and then dropped from state.")
		}
		return uncertain(model.Drift, "No commit here asked for "+f.storedValue()+", so it probably comes from an outside change or the provider.")
	case history.EditedOverOther:
		return uncertain(f.Origin, edit+", but no commit here asked for "+f.storedValue()+", which may be a default or an outside change.")
	case history.ModuleUpgraded:
		return f.because("It probably comes with the module's new version, from " + f.causeTitle() + ".")
	case history.ProviderUpgraded:
		return f.because("The configuration does not set it; the new default probably comes with the provider's upgrade in " + f.causeTitle() + ".")
	default:
		return f.because("What it reads was edited by " + f.causeTitle() + ", but git cannot show that this is all that changed.")
	}
}

// editByCause begins a sentence such as "Changed by commit 1a2b3c4".
func (f *finding) editByCause() string {
	verb := "Changed"
	switch {
	case f.Previous.Unset():
		verb = "Added"
	case f.Desired.Unset():
		verb = "Removed"
	}
	return verb + " by " + f.causeTitle()
}

func (f *finding) causeTitle() string {
	if f.Cause == nil {
		return "a commit"
	}
	return f.Cause.Title()
}

// storedValue names the previous value, which is the plan's own and never that of an old commit.
func (f *finding) storedValue() string {
	const width = 40
	switch {
	case f.Previous.Unset():
		return "it to be missing"
	case !f.Previous.Scalar() || f.Sensitive():
		return "the value in state"
	}
	return f.Previous.Brief(width)
}

func lowerFirst(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }

// isShownUnedited reports whether the baseline or git shows that the expression of a seeming knock-on was not edited.
func (f *finding) isShownUnedited() bool {
	switch {
	case f.inputs == nil:
	case f.inputs.recorded == baseline.Edited:
		return false // git does not overrule that, as after a failed apply of a value that it reads
	case f.lagsBehindOldAnswers():
		return false
	case f.subject() == outputs && f.resource.in.Baseline.RecallOutput(&f.Diff, f.inputs.Formula) == baseline.StaleUnedited:
		return true
	case f.changedOutside() && f.inputs.recorded == baseline.Unedited:
		return true // only here, where it has a decision of its own, can no new answer pass along with its causes
	}
	past := f.resource.in.History
	return past != nil && !f.mayLackLastChange() && past.IsUnedited(f.historyQuestion())
}
