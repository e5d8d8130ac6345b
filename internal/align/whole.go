package align

import "github.com/tfsift/tfsift/model"

// object names one of a plan's changes.
type object struct {
	address model.Address
	deposed string
}

func changesByObject(plan *model.Plan) map[object]*model.Change {
	changes := make(map[object]*model.Change, len(plan.Changes))
	for i := range plan.Changes {
		if key := (object{plan.Changes[i].Address, plan.Changes[i].Deposed}); changes[key] == nil {
			changes[key] = &plan.Changes[i]
		}
	}
	return changes
}

// WholeTree lines up one object of the plan, with the places at which nothing differs too. It is nil if the plan lacks the object.
func (a *Aligner) WholeTree(address model.Address, deposed string) *Node {
	change := a.changes()[object{address, deposed}]
	if change == nil {
		return nil
	}
	values := ValuesOf(change)
	if values[Previous].Unset() {
		values[Previous] = values[Live]
	}
	if !HasAttributeDiffs(change) {
		values[Desired] = values[Live]
	}
	b := a.builder(change)
	b.everything = true
	return b.tree(values)
}
