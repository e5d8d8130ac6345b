package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// leafEntry is an entry with its leaf. Its fingerprints are not concealed yet.
type leafEntry struct {
	entry
	leaf model.Leaf
	at   place
}

// contents says what holds for any place below a branch.
type contents struct {
	// pending is set where the desired value is not the asked one, and unsettled where the asked one is not known.
	pending, unsettled bool
	// applied is set where the apply has just made a change.
	applied bool
	// apart is set where a leaf's live value is not the desired one.
	apart bool
	// changed is set where that is more than the provider's spelling.
	changed bool
}

// entries returns the entries of one attribute, and whether the apply had a result in it that nobody planned.
func (h *transition) entries(leaves []model.Leaf) (entries []leafEntry, surprising bool) {
	below := map[place]contents{}
	for _, leaf := range slices.Backward(leaves) {
		at := placeOf(leaf.Path.Steps())
		v, planned := h.verdict(at)
		e, surprised := h.entry(at, leaf)
		if leaf.Branch {
			e = h.branchEntry(e, leaf, below[at], planned)
			surprised = surprised || !planned && below[at].applied && e.Rewritten != unsettled
		}
		entries, surprising = append(entries, leafEntry{e, leaf, at}), surprising || surprised
		settled := h.baseline.hasher.is(e.Asked, askedPrint(leaf.Live, leaf.Desired))
		apart := !leaf.Branch && !leaf.Live.Equal(leaf.Desired)
		respelled := e.Rewritten == quickPrint(leaf.Live) || leaf.Desired.Kind() == model.Null && quickPrint(leaf.Live).zero()
		for above := range at.enclosing() {
			c := below[above]
			below[above] = contents{
				pending:   c.pending || !settled,
				unsettled: c.unsettled || e.Asked == unsettled,
				applied:   c.applied || settled && planned && v.Applied && h.reached >= applied,
				apart:     c.apart || apart,
				changed:   c.changed || apart && !respelled,
			}
		}
	}
	return entries, surprising
}

// branchEntry corrects a branch's entry by what is in it. With planned, the branch is or is part of a diff itself.
func (h *transition) branchEntry(e entry, branch model.Leaf, inside contents, planned bool) entry {
	desired := quickPrint(branch.Desired)
	switch {
	case inside.unsettled:
		e.Asked = unsettled
	case inside.pending && (inside.applied && !planned || e.Asked == unsettled || h.baseline.hasher.is(e.Asked, desired)):
		e.Asked = mixed
	case inside.pending, planned, masked(h.now, h.is, branch.Path):
	case inside.applied && !inside.apart && !branch.Live.Equal(branch.Desired):
		// Each part is as it was applied, so the provider changed their order or layout.
		e.Asked, e.Rewritten = desired, quickPrint(branch.Live)
	case inside.apart && !inside.changed:
		e.Asked, e.Rewritten = desired, quickPrint(branch.Live)
	default:
		e.Asked = desired
	}
	e.Branch = true
	return e
}
