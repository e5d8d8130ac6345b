package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// Nobody tells `tfsift record` what was applied. Where state has changed unseen into
// what the checkout asks for, that is put down to the checkout, as if tfsift had applied it.

// showsPlainApply reports whether the object has been made, moved or changed so. Other changes of it may still wait.
func (r *recorder) showsPlainApply() bool {
	isConfigured := !r.change.DriftOnly && r.change.Action != model.Delete && r.change.Action != model.Forget
	if r.After != Unseen || r.Checkout == nil || r.change.Previous.Unset() || !isConfigured {
		return false
	}
	address, before := addressInState(r.change), r.Object
	if len(r.snapshots) == 0 {
		before = &Object{change: r.change, snapshots: r.recorded} // the object that it has replaced
	}
	hasMoved := r.baseline.Whole && r.baseline.asStored[address] != r.baseline.Objects[address]
	isReplacedInStep := r.baseline.Whole && len(r.snapshots) == 0 && !r.waits()
	if r.WasMadeUnseen() || hasMoved || isReplacedInStep {
		return true
	}
	return len(before.snapshots) > 0 && slices.ContainsFunc(r.change.Previous.Entries(), func(stored model.Entry) bool {
		return before.hasMissed(stored.Key) && r.isUpToConfig(stored) && r.mayHaveEdit(stored, before.snapshots[len(before.snapshots)-1])
	})
}

// isUpToConfig is false for an attribute that plans leave as it is, so that a refresh has changed it as likely as an apply.
func (r *recorder) isUpToConfig(stored model.Entry) bool {
	path, field := model.AttributePath(stored.Key), r.aligner.Shape(r.change).Member(model.Step{Kind: model.FieldStep, Name: stored.Key})
	if original := model.Mirrors[stored.Key].Original; original != "" {
		return !r.hasMissed(original) // only default_tags changes tags_all alone
	}
	isMasked := slices.ContainsFunc(r.masks(), func(mask model.Path) bool { return len(mask.Steps()) <= 1 && mask.Reaches(path) })
	isProviders := isLeftToProvider(field) && !stored.Value.Empty() && r.Config != nil && r.Config.Setting(r.change.Address, path).IsLeftToDefault()
	return !r.isReadOnly(stored.Key) && !isMasked && !isProviders
}

// mayHaveEdit reports whether an attribute has what is asked for, or may have a part of an edit, like one tag next to a timestamp().
func (r *recorder) mayHaveEdit(stored model.Entry, last *snapshot) bool {
	desired := r.change.Desired.Get(stored.Key)
	staysInQuestion := slices.ContainsFunc(r.diffs, func(d Decided) bool {
		isSettled := d.Treatment() == model.AnEdit || d.Treatment() == model.NotAnEdit
		return d.Planned && placeOf(d.Path) == attributePlace(stored.Key) && !isSettled && !desired.HoldsUnknown()
	})
	isEdited := !last.leaves[attributePlace(stored.Key)].asked.is(desired) && !staysInQuestion
	return stored.Value.Equal(desired) || isEdited
}

// adopts reports whether the checkout has been edited to ask for a value that the object has. Once that is recorded, other checkouts seem to edit it back.
func (r *recorder) adopts() bool {
	if r.After != Unseen || r.Checkout == nil || len(r.snapshots) == 0 {
		return false
	}
	for at, e := range r.snapshots[len(r.snapshots)-1].leaves {
		leaf, exists := r.allLeaves()[at]
		isInStep := exists && leaf.Previous.Equal(leaf.Desired) && e.fits(leaf.Previous)
		if isInStep && !e.inStep() && !e.asked.is(leaf.Desired) && !r.isReadOnly(leaf.Path.Attribute()) && !r.mayBeMasked(leaf.Path) {
			return true
		}
	}
	return slices.ContainsFunc(r.diffs, func(d Decided) bool {
		isUnsaved := !d.Planned && !d.Path.IsWhole() && !d.Previous.Equal(d.Live)
		isWrittenIn := isUnsaved && r.Config != nil && r.Config.Setting(d.Address, d.Path).Value.Equal(d.Live)
		return d.Adopted || isWrittenIn
	})
}

// notePlainDestroys records who destroyed the objects that have just been pruned, and reports whether there are any.
func (b *Baseline) notePlainDestroys(pruned []string, by applyKey) (found bool) {
	for _, address := range pruned {
		heads := b.asStored[address].heads()
		if len(heads) > 0 && !slices.ContainsFunc(heads, func(s *snapshot) bool { return s.missing }) {
			b.Objects[address], found = encode(goneBy(by)), true
		}
	}
	return found
}

// expectedApplies returns those of the saved plans whose outcome is open.
func (b *Baseline) expectedApplies() map[applyKey]bool {
	expected := map[applyKey]bool{}
	for _, text := range b.Objects {
		for _, s := range text.heads() {
			for _, key := range s.by {
				expected[key] = expected[key] || s.planned
			}
		}
	}
	return expected
}
