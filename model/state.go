package model

import "slices"

// StateIsEmpty reports whether the plan found a state that never held an object. A targeted plan does not show that.
func (p *Plan) StateIsEmpty() bool {
	inState := func(c Change) bool { return c.Address.Mode() == Managed && !c.Previous.Unset() && !c.Importing }
	return len(p.Unchanged) == 0 && p.Baseline.Stored == "" && !slices.ContainsFunc(p.Changes, inState)
}

// ByAddress returns the changes by address, without those of deposed objects.
func ByAddress(changes []Change) map[Address]*Change {
	found := make(map[Address]*Change, len(changes))
	for i := range changes {
		if c := &changes[i]; c.Deposed == "" {
			found[c.Address] = c
		}
	}
	return found
}

// UnchangedObject returns the change that an instance in [Plan.Unchanged] would have, if its values are at hand.
func (p *Plan) UnchangedObject(address Address) (change Change, known bool) {
	if p.Objects == nil {
		return change, false
	}
	v := p.Objects.Object(address)
	return Change{Address: address, Action: NoOp, Previous: v, Live: v, Desired: v}, !v.Unset()
}
