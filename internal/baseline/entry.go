package baseline

import "github.com/tfsift/tfsift/model"

// entry is the record of one attribute, or of a place in one.
type entry struct {
	asked, stored fingerprint
	// rewritten is what the provider made of the asked value when it was applied.
	rewritten fingerprint
	// followed is what the expression gives with the values in state, where an outside change of those makes it ask for another.
	// To ask for this one again, as an adoption of a kept value does, is no edit.
	followed fingerprint
	// branch is set where the places below it are in step, unless they have entries of their own.
	branch bool
	// unverified is set while nobody knows whether the edit to the asked value reached the object.
	unverified bool
	// prior is what was asked for before that edit.
	prior fingerprint
	// was is the live value before that edit, or before an outside change that the plan leaves alone.
	was fingerprint
	// since is the Unix time at which an outside change was first seen.
	since int64
	// unseen is set on one that a plain apply or refresh had saved by then.
	unseen bool
	// unwritten is set on a kept outside change of an argument that the configuration left to its default.
	unwritten bool
	// unread is set on a new value that the resources which read it have not been recorded with.
	unread bool
	// vouched is the live value of an outside change that the operator has dealt with, while state lacks it.
	vouched fingerprint
}

// inStepWith returns the entry of a place at which state has what was asked for.
func inStepWith(value fingerprint) entry { return entry{asked: value, stored: value} }

// isPlain reports whether the entry says no more than that the place is in step.
func (e entry) isPlain() bool {
	e.branch = false
	return e == inStepWith(e.stored) && e.stored != unsettled
}

// inStep reports whether state held what was asked for, or the provider's normalization of it.
func (e entry) inStep() bool {
	bothBlank := e.stored.blank() && e.asked.blank()
	agree := e.stored == e.asked || e.stored == e.rewritten || bothBlank
	return e.asked != unsettled && agree
}

// speaksForParts reports whether the places below the entry are in step, unless they have entries of their own.
func (e entry) speaksForParts() bool { return e.branch || e.inStep() }

// fits reports whether the entry describes a state that has the given value.
func (e entry) fits(stored model.Value) bool {
	bothBlank := e.stored.blank() && stored.Empty()
	return e.stored == anyValue || e.stored.is(stored) || e.rewritten.is(stored) || bothBlank
}

// compare returns what the entry says about a diff at its place.
func (e entry) compare(d *model.Diff) Fact {
	switch fits, unedited := e.fits(d.Previous), stillAsks(e.asked, d); {
	case e.unverified && e.stored == unsettled && !d.Previous.Equal(d.Live):
		return MaybeFailed // the plan did not know the value that its edit would store
	case !fits && unedited:
		return StaleUnedited
	case !fits:
		return Stale
	case unedited && e.rewritten.is(d.Live):
		return Rewritten
	case e.unverified && e.dependsOnOutcome(d):
		return MaybeFailed
	case e.asked == unsettled:
		return Unrecorded
	case unedited:
		return Unedited
	case e.inStep(), e.asked.is(d.Live):
		return Edited
	}
	return EditedAgain
}

// dependsOnOutcome reports whether the diff is an edit if the last one failed and none if it succeeded, or the reverse.
func (e entry) dependsOnOutcome(d *model.Diff) bool {
	asksForPrior := stillAsks(e.prior, d) || e.hasUnlistedEdits()
	isTakenBack := asksForPrior && !e.asked.is(d.Live)
	return stillAsks(e.asked, d) || e.asked == unsettled || isTakenBack
}

// stillAsks reports whether the diff's desired value is the asked one.
func stillAsks(asked fingerprint, d *model.Diff) bool {
	if !d.Desired.Unset() || inDocument(d.Path) {
		return asked.isAsked(d.Live, d.Desired)
	}
	wasNeverWritten := asked.zero() && plansNullAgain(d)
	return asked == absent || asked == null || wasNeverWritten
}

func inDocument(path model.Path) bool {
	steps := path.Steps()
	return len(steps) > 0 && steps[len(steps)-1].InDocument
}

// plansNullAgain reports whether the desired null may be that of an argument that was never written.
// Providers plan their zero value for one until it drifts, or the object or block is planned anew.
func plansNullAgain(d *model.Diff) bool {
	newObject := d.Action == model.Replace && !d.ForcesReplacement
	newBlock := len(d.Path.Steps()) > 1 && d.Live.Empty()
	drifted := !quickPrint(d.Live).zero()
	isPlannedAnew := newObject || newBlock || drifted
	return d.Desired.Kind() == model.Null && isPlannedAnew
}
