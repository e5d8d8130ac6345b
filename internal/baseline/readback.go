package baseline

import (
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// Outcome is what is known of the apply that a plan follows.
type Outcome uint8

// The outcomes.
const (
	// NotReadBack is for a plan that may come any time after it.
	NotReadBack Outcome = iota
	// Unseen is for the plan of `tfsift record`, which a pipeline runs after the engine has applied a saved plan.
	Unseen
	Succeeded
	Failed
)

// isWitnessed reports whether tfsift ran the apply just now, so that it saw every change of state.
func (o Outcome) isWitnessed() bool { return o == Succeeded || o == Failed }

// tainted is the engines' reason for replacing an object whose create failed half way.
const tainted model.Reason = "replace_because_tainted"

// Succeed notes that the expected plan was applied in full. Only its results are left of the objects that it changed.
func (b *Baseline) Succeed(changed []model.Address) {
	for _, address := range changed {
		all := b.snapshots(address.String())
		if last := len(all) - 1; last >= 0 && all[last].planned {
			all[last].planned = !all[last].missing
			b.Objects[address.String()] = encode(all[last])
		}
	}
}

// NoteDestroyed records that an apply of tfsift's has destroyed an object, so that to create it again undoes no outside change.
func (b *Baseline) NoteDestroyed(address model.Address) {
	b.Objects[address.String()] = encode(goneBy())
}

// storedFailure reports whether an apply has just failed, and stored a new value although the object is as it was.
func (r *recorder) storedFailure(d Decided) bool {
	return r.After == Failed && !d.Previous.Equal(d.Live)
}

// beforeFailure returns what was asked for before such an apply.
func (r *recorder) beforeFailure(d Decided) (e entry, known bool) {
	if !r.storedFailure(d) || d.Path.IsWhole() {
		return e, false
	}
	if r.unchanged == nil {
		change := *r.change
		change.Previous = change.Live
		r.unchanged = &Object{baseline: r.baseline, aligner: r.aligner, change: &change, snapshots: r.beforeApply()}
	}
	old := r.unchanged.recall(&model.Diff{Path: d.Path, Previous: d.Live, Live: d.Live, Desired: d.Live})
	// Where only some parts were in step, those have entries of their own, unless the value is unknown and so one diff.
	partsDecide := old.asked == mixed && !d.Desired.HoldsUnknown()
	return entry{asked: old.asked, rewritten: old.rewritten}, old.fact.Knows() && !old.unverified && !partsDecide
}

// beforeApply returns the snapshots that hold if the last plan never reached the object.
func (o *Object) beforeApply() []*snapshot {
	return slices.DeleteFunc(slices.Clone(o.snapshots), func(s *snapshot) bool { return s.planned })
}

// readBack returns the entry of a diff that is what became of the last apply, if it is.
func (r *recorder) readBack(d Decided, old answer) (e entry, isResult bool) {
	if before, known := r.beforeFailure(d); known {
		return before, true
	}
	at := slices.IndexFunc(r.snapshots, func(s *snapshot) bool { return s.planned })
	wasNeverReached := slices.ContainsFunc(r.beforeApply(), func(s *snapshot) bool { return r.survey(s, d.Path).stateKept })
	if r.After == NotReadBack || at < 0 || wasNeverReached || r.change.Reason == tainted {
		return e, false
	}
	result := r.snapshots[at]
	planned, _ := r.entryIn(result, d.Diff)
	if d.Desired.HoldsUnknown() {
		// A value that waits for a kept change is unknown in every plan. The apply has just worked it out.
		wasWorkedOut := planned.asked == unsettled && planned.stored == unsettled && r.After.isWitnessed()
		if r.After == Failed && planned.unverified {
			return entry{asked: quickPrint(d.Live)}, wasWorkedOut // state may have the edit although the object does not
		}
		return entry{asked: quickPrint(d.Previous)}, wasWorkedOut && d.Previous.Equal(d.Live)
	}
	if d.Answer != model.Undecided {
		return e, false
	}
	hadNoException := planned.inStep() || planned.stored == unsettled
	wasCreated := result.renewed && hadNoException
	wasApplied := planned.unverified || wasCreated
	wasUnknown := wasApplied && planned.asked == unsettled && planned.stored == unsettled && r.After.isWitnessed()
	asksTheSame := stillAsks(planned.asked, d.Diff) || wasUnknown
	if !asksTheSame || planned.stored == mixed || old.fact == Rewritten {
		return e, false
	}
	e.asked = quickPrint(d.Desired)
	lacksEdit := planned.was.is(d.Live) || d.Live.Empty()
	isAddedByPlatform := d.Desired.Empty() && !inDocument(d.Path) && !planned.was.is(d.Live)
	switch {
	case !wasApplied, isAddedByPlatform && r.After == Succeeded:
		return e, r.After.isWitnessed()
	case r.tookEffect(d, planned, result.renewed) && !isAddedByPlatform:
		e.rewritten = quickPrint(d.Live)
	case r.After == Failed && planned.prior == unsettled && !result.renewed && d.Previous.Equal(d.Live):
		return e, false // it was not proven to be an edit, and a failure proves nothing
	case r.After.isWitnessed() && lacksEdit:
		e.asked = cmp.Or(planned.prior, quickPrint(d.Live)) // the edit is still to be made, even if state has it
		if r.After == Succeeded && !result.renewed {
			e.rewritten = quickPrint(d.Live) // should a new object read like this too, the provider rewrites the value
		}
	default:
		return e, false
	}
	return e, true
}

// tookEffect reports whether the object took what was applied, although it does not read back as that.
func (r *recorder) tookEffect(d Decided, planned entry, renewed bool) bool {
	switch {
	case planned.was.is(d.Live), planned.hasUnlistedEdits():
		return false
	case renewed && r.After != Failed:
		return true // it was made from the value, so even one that it lacks was dropped by the server
	case d.Live.Empty() || planned.was == unsettled:
		return false
	}
	// A provider that has read an object after its update stores what it found.
	return r.After == Succeeded || d.Previous.Equal(d.Live)
}

// wasJustWorkedOut reports whether the apply has just given a value that is unknown in every plan, because it waits for a kept change.
// That apply may have failed on another object.
func (r *recorder) wasJustWorkedOut(d Decided) bool {
	if !r.After.isWitnessed() || r.storedFailure(d) || !d.Desired.HoldsUnknown() {
		return false
	}
	_, isResult := r.readBack(d, answer{})
	return isResult
}
