package planparse

import "github.com/tfsift/tfsift/model"

// mayHaveFailed is for Terraform 1.4 and 1.5. They were the first to save a failed plan, and the last not to say so in its JSON.
func (d *planReader) mayHaveFailed() bool {
	major, minor := majorAndMinor(d.plan.EngineVersion)
	return !d.engine.hasErrored && major == 1 && (minor == 4 || minor == 5)
}

// mayBeTargeted is for OpenTofu and for Terraform before 1.8, which do not say whether a plan is complete.
// A plan that has an entry for all of state and for every resource block is taken to be.
func (d *planReader) mayBeTargeted() bool {
	if d.engine.hasComplete || d.plan.Errored || d.plan.Incomplete {
		return false
	}
	planned, existing := map[model.Block]bool{}, 0
	note := func(address model.Address, exists bool) {
		planned[address.Block()] = true
		if exists && address.Mode() == model.Managed {
			existing++
		}
	}
	for _, e := range d.changes {
		note(e.Address, e.Action != model.Create)
	}
	for _, instance := range d.unchanged {
		note(instance.address, true)
	}
	for block := range writtenArguments(d.plan.Outline) {
		if block.Mode == model.Managed && !planned[block] {
			return true
		}
	}
	return existing < d.objectsInState
}

// Amend adds to the plan that was read from s's JSON what only the saved plan says.
func (s *Saved) Amend(plan *model.Plan) {
	if encrypted := s.Sources == nil; !encrypted {
		plan.Errored = plan.Errored || s.Errored
		plan.MayHaveFailed, plan.MayBeTargeted = false, false
	}
}
