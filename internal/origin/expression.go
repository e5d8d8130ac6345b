package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// An argument that reads a changed resource may have been edited as well, and the plan shows both as one
// diff: "${aws_lb.a.dns_name}:80" and "${aws_lb.a.dns_name}:443" are equally unknown. So a diff counts as
// a certain knock-on only once it is shown to vanish without its causes. This file asks that question.

// link says how a finding's values fit the changes that its expression reads.
type link uint8

const (
	noExpression link = iota // it follows from nothing, or from its own resource
	possibleLink             // it reads something that changes, and no more is known
	conflictLink             // as possibleLink, for a known value that was also changed outside
	likelyLink               // that change could account for all of its own
	exactLink                // it had the old value of what it reads, and gets the new one
)

// outcome says what becomes of a diff without its causes.
type outcome uint8

const (
	vanishes outcome = iota
	undecided
	remains
)

// isolated is a diff as it would be without its causes.
type isolated struct {
	outcome outcome
	// place has the previous value of the diff's place, and as its desired one what the expression gives. It may be nil.
	place *align.Node
	// difference is the first place that differs, where the diff remains.
	difference *align.Node
	byEngine   bool
}

// questionExpression settles whether f only follows from what it reads, and cuts its links where it does not.
// It reports whether a plan without the causes would tell more.
func (f *finding) questionExpression() (open bool) {
	if f.link == noExpression || len(f.follows) == 0 {
		return false
	}
	if f.link == conflictLink && f.leadingCause().Origin != model.Input && !f.hasFollowedDrift() {
		f.follows = nil // nothing else could make it anything but a conflict
		return false
	}
	causeIsEdit := f.leadingCause().Origin == model.Edit && !f.mayBeReset()
	if causeIsEdit && f.follows[0].change == f.change {
		f.link = noExpression // one resource, one origin and one decision either way
		return false
	}
	f.alone = f.withoutCauses()
	switch {
	case f.alone.outcome == vanishes && f.link == conflictLink && f.Previous.Equal(f.Desired):
		f.follows = nil // they make no difference to it, and state has an edit that failed
		return false
	case f.alone.outcome == vanishes:
		f.doubtful, f.newReference = false, false
		return false
	case f.alone.outcome == remains, f.link <= conflictLink && f.node != nil, f.isOutputOfEditedLookUp():
		if f.alsoReads, f.follows = f.follows, nil; f.mayLagBehind() {
			f.recorded = baseline.Stale
		}
	default:
		f.unchecked = !f.onlyGetsNewObjects()
	}
	// Beside an edit that it may not even follow from, it is an edit whatever the answer, unless it undoes newer work.
	editAnyway := causeIsEdit && f.link == possibleLink && !f.mayLackLastChange()
	return !f.alone.byEngine && !editAnyway
}

// mayLagBehind reports whether what the baseline takes for an edit may be a kept outside change of a computed
// value, which f did not follow. The apply that keeps it records that, but only where it can evaluate f.
func (f *finding) mayLagBehind() bool {
	seemsEdited := f.node != nil && f.alone.outcome == remains && f.recallAlone(f.alone) == baseline.Edited
	return seemsEdited && f.byEvaluation().outcome == undecided && slices.ContainsFunc(f.alsoReads, (*finding).givesKeptComputedValue)
}

func (f *finding) givesKeptComputedValue() bool {
	if f.Action == model.Read {
		return slices.ContainsFunc(f.follows, (*finding).givesKeptComputedValue)
	}
	return f.node != nil && f.computed() && f.recallStored() == baseline.EditedAgain
}

// hasFollowedDrift reports whether the value in state is what f's expression made of an outside change that was kept.
func (f *finding) hasFollowedDrift() bool {
	return f.leadingCause().Origin == model.Drift && f.byEvaluation().outcome == vanishes
}

// asksForLive reports whether an edit behind an unknown value only writes an outside change into the configuration.
func (f *finding) asksForLive() bool {
	isEditedBehindUnknown := f.node != nil && f.Desired.HoldsUnknown() && f.alone.outcome == remains && f.alone.place != nil
	return isEditedBehindUnknown && f.alone.place.Values[align.Desired].Equal(f.Live)
}

// onlyGetsNewObjects reports whether f was in step, and reads objects that an edit adds. It is an edit then, and ships only with those.
func (f *finding) onlyGetsNewObjects() bool {
	isOther := func(cause *finding) bool { return !cause.isNewObject() || cause.Origin != model.Edit || !cause.Certain }
	wasInStep := f.recorded == baseline.Edited && !f.changedOutside()
	return wasInStep && !f.mayLackLastChange() && !slices.ContainsFunc(f.follows, isOther)
}

// withoutCauses asks each source of evidence in turn. The engine overrules evaluation, which knows nothing of what a provider does to a value.
func (f *finding) withoutCauses() isolated {
	found := f.byEvaluation()
	isRewrittenByProvider := found.outcome == remains && f.recallAlone(found) == baseline.Rewritten
	fitsCausesExactly := found.outcome == undecided && f.link == exactLink
	if isRewrittenByProvider || fitsCausesExactly {
		found.outcome = vanishes
	}
	holdsSavedDrift := f.recorded == baseline.EditedAgain // that remains, however long the expression has been as it is
	// With no record, only the engine can show that the knock-on of an edit or an input overwrites none.
	causeIsApplied := f.leadingCause().Origin.IsEdit() || f.leadingCause().Origin == model.Input
	needsEngine := f.node != nil && !f.recorded.Knows() && causeIsApplied && f.resource.in.OldAnswers != nil
	uneditedIsEnough := !holdsSavedDrift && !needsEngine && !f.mayBeReset()
	if found.outcome == undecided && uneditedIsEnough && f.isShownUnedited() {
		found.outcome = vanishes
	}
	if found.outcome == vanishes {
		return found
	}
	if planned := f.byIsolatedPlan(); planned.outcome != undecided {
		return planned
	}
	return found
}

// byEvaluation evaluates f's expression on the previous state.
func (f *finding) byEvaluation() isolated {
	r := f.resource
	before := r.configBefore()
	if before == nil {
		return isolated{outcome: undecided}
	}
	// The files may be older or newer than a plan that came as JSON. They count only if they give what was planned.
	if !f.Desired.HoldsUnknown() && f.compareWith(currentValue, align.Desired, f.evaluatedOn(r.in.Config)).outcome != vanishes {
		return isolated{outcome: undecided}
	}
	return f.compareWith(previousValue, align.Previous, f.evaluatedOn(before))
}

// evaluatedOn returns what works out the value of f's attribute.
func (f *finding) evaluatedOn(config model.Config) func() model.Value {
	return func() model.Value {
		return credential.Mark(f.Path.Attribute(), config.Setting(f.Address, f.attributePath()).Value)
	}
}

// byIsolatedPlan looks f up in the plan that was made without its causes.
func (f *finding) byIsolatedPlan() isolated {
	changes := f.resource.isolatedChanges()
	change := changes[f.Address]
	// ignore_changes would mask an edit there, which a replacement in the reviewed plan applies.
	isMasked := f.node != nil && f.ignored()
	if change == nil || isMasked || !f.attributeOf(change.Live).Equal(f.attributeOf(f.change.Previous)) {
		return isolated{outcome: undecided}
	}
	found := f.compareWith(isolatedValue, align.Previous, func() model.Value { return f.attributeOf(change.Desired) })
	found.byEngine = true
	stillChanges := func(cause *finding) bool {
		other := changes[cause.Address]
		return other != nil && other.Action != model.NoOp && !cause.attributeOf(other.Desired).Equal(cause.attributeOf(other.Live))
	}
	if found.outcome == remains && slices.ContainsFunc(f.follows, stillChanges) {
		found.outcome = undecided
	}
	return found
}

// attributePath returns the path of the top-level attribute that f lies in, or the whole path for an event or an output.
func (f *finding) attributePath() model.Path {
	if f.node == nil {
		return model.Path{}
	}
	return model.AttributePath(f.Path.Attribute())
}

func (f *finding) attributeOf(object model.Value) model.Value {
	if f.node == nil {
		return object
	}
	return object.Get(f.Path.Attribute())
}

// recordedAlone is what the baseline says of f. An unknown value matches no record, so there it asks about the value without its causes.
func (f *finding) recordedAlone() baseline.Fact {
	if f.Desired.HoldsUnknown() && f.alone.place != nil {
		return f.recallAlone(f.alone)
	}
	return f.recorded
}

// recallAlone asks the baseline about the value that f's expression gives without its causes.
func (f *finding) recallAlone(alone isolated) baseline.Fact {
	switch {
	case f.subject() == outputs:
		return f.recorded
	case f.node == nil || alone.place == nil:
		return baseline.Unrecorded
	}
	return f.resource.record.Recall(f.asIf(alone))
}

// asIf returns f's diff with the desired value that it has without its causes.
func (f *finding) asIf(alone isolated) *model.Diff {
	d := f.Diff
	d.Desired = alone.place.Values[align.Desired]
	return &d
}

// fromExpression judges a diff that reads something which changes, and is not a knock-on of that.
func fromExpression(f *finding) model.Verdict {
	switch {
	case f.Origin == model.Input && !f.hasAskedAnswer():
	case f.alone.outcome == remains:
		return f.ownChange()
	case len(f.alsoReads) > 0 && f.isOutputOfEditedLookUp():
		return certain(model.Edit, "The arguments of a data source that it reads have changed.")
	case f.link == conflictLink && len(f.alsoReads) > 0:
		return uncertain(model.Conflict, "It overwrites an outside change, and was either edited or only follows from "+f.alsoReads[0].title(f)+".")
	case f.newReference:
		return f.because("The configuration has it, with a value known only after apply, and state does not.")
	case f.Origin != model.Edit:
	case len(f.alsoReads) > 0 && f.mayBeReset():
		return uncertain(model.Edit, "The configuration does not set it: either an edit has removed it, or the server filled it in and the replacement resets it.")
	case len(f.alsoReads) > 0:
		f.Hint = "It reads " + f.alsoReads[0].title(f) + ", which changes too, and may only follow from that."
		return by(f.By, certainIf(f.Certain && !slices.ContainsFunc(f.alsoReads, (*finding).changedOutside), model.Edit, f.Evidence))
	case f.doubtful && len(f.follows) == 0:
		return uncertain(model.Edit, f.Evidence)
	}
	return noOpinion
}

// hasAskedAnswer reports whether a data source whose read is deferred gives, without the changes that defer it, just what was applied.
func (f *finding) hasAskedAnswer() bool {
	isDeferred := f.inputs != nil && f.Desired.HoldsUnknown() && f.alone.outcome == remains
	return isDeferred && !f.inputs.held && f.recallAlone(f.alone) == baseline.Unedited
}

// ownChange judges a diff that would remain without the changes that it reads.
func (f *finding) ownChange() model.Verdict {
	if f.alone.place != nil && f.alone.place.Values[align.Desired].Equal(f.Desired) {
		return noOpinion // they make no difference to it
	}
	remainder := "even without the change to " + f.alsoReads[0].title(f) + ", " + f.describe(f.alone.difference) + "."
	recorded := f.recallAlone(f.alone)
	v := certainIf(recorded.IsEdited(), model.Edit, "Its own expression has changed: "+remainder)
	switch {
	case recorded == baseline.Unedited:
		v = f.overwrittenBy(f.alsoReads, "Changed outside Terraform and saved into state, here or in what it reads", true)
	case f.onlyHasNewAnswer():
		return by(model.ByBaseline, certain(model.Input, f.inputEvidence("the baseline shows that the configuration is unedited")))
	case f.mayLagBehind() && !f.changedOutside():
		return uncertain(model.Edit, "Either its expression has changed, or state has saved an outside change of what it reads: "+remainder)
	case f.subject() == outputs && slices.ContainsFunc(f.alsoReads, (*finding).followsProvenEdit):
		return certain(model.Edit, "It follows from an edit, and changes by itself too: "+remainder)
	case !v.Certain && f.looksUpSomethingElse() && f.hasOldAnswer():
		return certain(model.Edit, v.Evidence)
	case f.overwritesOutsideChange() || recorded == baseline.EditedAgain:
		v = certainIf(recorded.IsEdited(), model.Conflict, "Changed outside Terraform, and in the configuration too: "+remainder)
	}
	if v.Certain {
		v.By = model.ByBaseline
	}
	return v
}

// isOutputOfEditedLookUp is for where no plan can leave out all that defers the data source.
func (f *finding) isOutputOfEditedLookUp() bool {
	return f.subject() == outputs && f.looksUpSomethingElse()
}

func (f *finding) followsProvenEdit() bool {
	return slices.ContainsFunc(f.roots, func(root *finding) bool { return root.Treatment() == model.AnEdit })
}

// onlyHasNewAnswer reports whether an expression that reads both an input and something unknown is written as it was recorded.
// Only on the previous state has it a whole formula. If an edit reaches it too, it is an edit.
func (f *finding) onlyHasNewAnswer() bool {
	r := f.resource
	readsEdit := slices.ContainsFunc(f.alsoReads, func(read *finding) bool { return read.MayBe(model.Edit) || read.MayBe(model.Conflict) })
	if f.node == nil || f.inputs == nil || !f.inputs.Partial || readsEdit {
		return false
	}
	formula, _ := model.FormulaAt(r.configBefore().Formulas(f.Address), f.Path)
	return formula != nil && r.record.RecallFormula(&f.Diff, formula) == baseline.Unedited
}

// describe says in a clause what happens at a place at or near f's.
func (f *finding) describe(n *align.Node) string {
	const width = 60
	subject, values := "it", n.Values.Redacted(n.Shape)
	if f.Sensitive() {
		return "it would change"
	}
	if place := n.Path().String(); place != f.Path.String() {
		subject = place
	}
	switch from, to := values[align.Previous], values[align.Desired]; {
	case from.Unset():
		return subject + " would be added as " + to.Brief(width)
	case to.Unset():
		return subject + " would be removed"
	default:
		return subject + " would go from " + from.Brief(width) + " to " + to.Brief(width)
	}
}
