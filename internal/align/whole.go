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

func instancesByBlock(plan *model.Plan) map[model.Block][]model.Address {
	instances := map[model.Block][]model.Address{}
	for i := range plan.Changes {
		if c := &plan.Changes[i]; c.Deposed == "" {
			instances[c.Address.Block()] = append(instances[c.Address.Block()], c.Address)
		}
	}
	for _, address := range plan.Unchanged {
		instances[address.Block()] = append(instances[address.Block()], address)
	}
	return instances
}

// Instances returns a change for each instance of a block. That of an unchanged one has no values where the plan lacks them.
func (a *Aligner) Instances(block model.Block) (changes []*model.Change) {
	for _, address := range a.instances()[block] {
		change := a.changes()[object{address: address}]
		if change == nil {
			unchanged, _ := a.in.Plan.UnchangedObject(address)
			change = &unchanged
		}
		changes = append(changes, change)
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
