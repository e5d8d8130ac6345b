package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// Nobody tells `tfsift record` what was applied. Where state has changed unseen into
// what the checkout asks for, that is put down to the checkout, as if tfsift had applied it.

// showsPlainApply reports whether the object has been made, moved or changed so.
func (r *recorder) showsPlainApply() bool {
	if r.After != Unseen || r.Checkout == nil || r.change.Previous.Unset() {
		return false
	}
	address := addressInState(r.change)
	if hasMoved := r.baseline.asStored[address] != r.baseline.Objects[address]; hasMoved || len(r.snapshots) == 0 {
		return r.baseline.Whole && !r.waits()
	}
	return slices.ContainsFunc(r.change.Previous.Entries(), func(stored model.Entry) bool {
		return !r.isReadOnly(stored.Key) && stored.Value.Equal(r.change.Desired.Get(stored.Key)) && r.hasMissed(stored.Key)
	})
}

// notePlainDestroys records who destroyed the objects that have just been pruned, and reports whether there are any.
func (b *Baseline) notePlainDestroys(pruned []string, by applyKey) (found bool) {
	for _, address := range pruned {
		heads := b.asStored[address].heads()
		if len(heads) > 0 && !slices.ContainsFunc(heads, func(s *snapshot) bool { return s.missing }) {
			b.Objects[address], found = encode(&snapshot{id: absent, missing: true, by: []applyKey{by}}), true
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
