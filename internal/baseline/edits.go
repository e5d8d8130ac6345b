package baseline

import "maps"

// A plan's result lists each edit inside an attribute, so that a doubt about how the apply ended falls on that leaf alone.
// State has room for few of them. An apply that tfsift runs is read back with all, since it never loads them from there.

// State lists editsInAnyState of them, and one more for every instancesPerEdit instances.
const editsInAnyState, instancesPerEdit = 48, 4

// hasUnlistedEdits reports whether any place in the entry may have been edited, from any value.
func (e entry) hasUnlistedEdits() bool { return e.prior == anyValue }

// fitEdits unlists the edits of a plan that has too many. That costs questions, and not the state.
func fitEdits(all map[string][]*snapshot) {
	shortened, room := map[*snapshot]map[place]entry{}, editsInAnyState+len(all)/instancesPerEdit
	for _, snapshots := range all {
		for _, s := range snapshots {
			if s.planned {
				shortened[s] = withoutEdits(s.leaves)
				room -= len(s.leaves) - len(shortened[s])
			}
		}
	}
	if room < 0 {
		for s, leaves := range shortened {
			s.leaves = leaves
		}
	}
}

// withoutEdits moves the doubt about each edit to its attribute.
func withoutEdits(leaves map[place]entry) map[place]entry {
	rest := maps.Clone(leaves)
	for at, e := range leaves {
		isMereEdit := e.unverified && e.asked == e.stored && e.rewritten == unsettled && e.since == 0
		if top, listed := rest[at.attribute()]; listed && isMereEdit && at != at.attribute() {
			top.unverified, top.prior = true, anyValue
			rest[at.attribute()] = top
			delete(rest, at)
		}
	}
	return rest
}
