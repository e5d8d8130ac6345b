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
	// changed is set where that is more than the provider's normalization.
	changed bool
}

// entries returns the entries of one attribute, and whether the apply had a result in it that nobody planned.
func (t *transition) entries(leaves []model.Leaf) (entries []leafEntry, surprising bool) {
	below := map[place]contents{}
	for _, leaf := range slices.Backward(leaves) {
		at := placeOf(leaf.Path)
		d, planned := t.diffAt(at)
		e, surprised := t.entry(at, leaf)
		if e.asked == unsettled {
			e.asked = t.maskedStill(leaf)
		}
		if leaf.Branch {
			e = t.branchEntry(e, leaf, below[at], planned)
			surprised = surprised || !planned && below[at].applied && e.rewritten != unsettled
		}
		entries, surprising = append(entries, leafEntry{e, leaf, at}), surprising || surprised
		settled := e.asked.isAsked(leaf.Live, leaf.Desired)
		apart := !leaf.Branch && !leaf.Live.Equal(leaf.Desired)
		normalized := e.rewritten.is(leaf.Live) || leaf.Desired.Kind() == model.Null && quickPrint(leaf.Live).zero()
		justApplied := settled && planned && d.Applied && t.reached >= applied
		for above := range at.enclosing() {
			c := below[above]
			below[above] = contents{
				pending:   c.pending || !settled,
				unsettled: c.unsettled || !e.asked.known(),
				applied:   c.applied || justApplied,
				apart:     c.apart || apart,
				changed:   c.changed || apart && !normalized,
			}
		}
	}
	return entries, surprising
}

// branchEntry corrects a branch's entry by what is in it. With planned, the branch is or is part of a diff itself.
func (t *transition) branchEntry(e entry, branch model.Leaf, inside contents, planned bool) entry {
	desired := quickPrint(branch.Desired)
	partlyApplied := inside.applied && !planned
	switch {
	case inside.unsettled:
		e.asked = unsettled
	case inside.pending && (partlyApplied || e.asked == unsettled || e.asked.is(branch.Desired)):
		e.asked = mixed
	case inside.pending, planned, masked(t.now, t.is, branch.Path):
	case inside.applied && !inside.apart && !branch.Live.Equal(branch.Desired):
		// Each part is as it was applied, so the provider changed their order or layout.
		e.asked, e.rewritten = desired, quickPrint(branch.Live)
	case inside.apart && !inside.changed:
		e.asked, e.rewritten = desired, quickPrint(branch.Live)
	default:
		e.asked = desired
	}
	// Under ignore_changes, the configuration may have members that the plan does not show.
	e.branch = e.asked.known() || !masked(t.now, t.is, branch.Path)
	return e
}
