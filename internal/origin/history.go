package origin

import (
	"strings"

	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/model"
)

// fromHistory asks git about a diff that looks like an edit. State that differs from the configuration proves
// none: it also holds drift that an earlier apply saved, and whatever the provider stored at creation.
func fromHistory(f *finding) model.Verdict {
	past := f.resource.in.History
	if past == nil || !f.looksEdited() || !f.hasPastValue() {
		return noOpinion
	}
	answer := past.Explain(f.historyQuestion())
	f.Cause = answer.Cause
	switch answer.Finding {
	case history.Behind, history.BehindAndEdited:
		// The plan and the baseline are right that the configuration differs, but not that this branch changed it.
		f.Memory = model.Stale
		return f.behind(answer.Finding == history.BehindAndEdited)
	case history.NothingKnown:
		return noOpinion
	}
	if f.Certain || f.Doubt != model.NoDoubt {
		return noOpinion // the plan or the baseline knew
	}
	return f.byHistory(answer.Finding)
}

// looksEdited reports whether f is taken for an edit that has a decision of its own.
func (f *finding) looksEdited() bool {
	return f.Planned && !f.KnockOn() && (f.Origin == model.Edit || f.Origin == model.Conflict)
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

func (f *finding) behind(editedToo bool) model.Verdict {
	applied := "State holds what " + f.causeTitle() + " asks for, which this branch lacks"
	if editedToo {
		return certain(model.Conflict, applied+"; the branch edited it too, to another value.")
	}
	return certain(model.Drift, applied+"; the plan would undo it.")
}

func (f *finding) byHistory(found history.Finding) model.Verdict {
	edit, stored := f.editByCause(), f.storedValue()
	switch found {
	case history.Edited:
		if f.Origin == model.Conflict {
			return certain(model.Conflict, edit+", and "+lowerFirst(f.whatHappened())+" too.")
		}
		return certain(model.Edit, edit+".")
	case history.EditedOrRolledBack:
		f.Doubt = model.Disputed
		return uncertain(f.Origin, edit+", but state already holds a later edit, so this may be a rollback made outside Terraform.")
	case history.NeverAsked:
		return f.neverAsked("No commit ever asked for " + stored)
	case history.AppliedBefore:
		return f.neverAsked("State shows that its last edit was applied, and no commit is seen to ask for " + stored)
	case history.EditedOverOther:
		f.Doubt = model.Disputed
		return uncertain(model.Conflict, edit+", but no commit ever asked for "+stored+", so it was probably changed outside Terraform too.")
	case history.FirstSet:
		f.Doubt = model.Disputed
		return uncertain(f.Origin, edit+"; no commit asked for "+stored+", which is either the provider's default or an outside change.")
	case history.ModuleUpgraded:
		return f.because("It probably comes with the module's new version, from " + f.causeTitle() + ".")
	case history.ProviderUpgraded:
		return f.because("The configuration does not set it; the new default probably comes with the provider's upgrade in " + f.causeTitle() + ".")
	default:
		return f.because("What it reads was edited by " + f.causeTitle() + ", but git cannot show that this is all that changed.")
	}
}

func (f *finding) neverAsked(evidence string) model.Verdict {
	f.Doubt = model.NeverAsked
	if f.Event() {
		return uncertain(model.Drift, "The configuration has long had it, so it was probably deleted outside Terraform and then dropped from state.")
	}
	return uncertain(model.Drift, evidence+", so an outside change or the provider put that into state.")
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

// fromOutdatedBaseline covers a leaf whose asked value is still the recorded one, while state has moved on.
func fromOutdatedBaseline(f *finding) model.Verdict {
	records := f.resource.in.Baseline
	isOpen := f.looksEdited() && !f.Certain && f.Doubt == model.NoDoubt
	asked := &f.Diff
	if f.Desired.HoldsUnknown() && f.alone.place != nil {
		asked = f.asIf(f.alone)
	}
	if !isOpen || f.Memory != model.Stale || asked.Desired.HoldsUnknown() || !records.StillAsks(f.change, asked) {
		return noOpinion
	}
	if f.Cause != nil {
		f.Doubt = model.Disputed
		return f.because("What it reads was edited by " + f.causeTitle() + ", but the baseline already had this value, and state has changed since.")
	}
	f.Doubt = model.NeverAsked
	return uncertain(model.Drift, "The configuration asks for what the baseline recorded, and state has changed since, where tfsift did not see it.")
}

// markUnconfirmed runs last. A knock-on takes what history says of its first cause.
func (f *finding) markUnconfirmed() {
	if f.KnockOn() {
		f.Cause = f.roots[0].Cause
	}
	isEdit := f.Origin == model.Edit || f.Origin == model.Conflict
	// An update that the provider does not explain, or a value that may only be unknown, has another doubt than whether it is saved drift.
	lacksProof := f.isNewObject() || !f.Event() && (!f.Desired.Unknown() || f.alone.outcome == remains)
	if f.KnockOn() {
		lacksProof = f.roots[0].Doubt == model.Unconfirmed
	}
	if isEdit && f.Planned && !f.Certain && f.Doubt == model.NoDoubt && lacksProof {
		f.Doubt = model.Unconfirmed
	}
}

// isUneditedInHistory reports whether git shows that the expression of a seeming knock-on was never edited.
func (f *finding) isUneditedInHistory() bool {
	past := f.resource.in.History
	return past != nil && past.IsUnedited(f.historyQuestion())
}
