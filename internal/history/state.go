package history

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// state is the objects as they were last saved. Every commit is evaluated against them,
// so that a value differs between two commits only by what those commits write.
type state struct {
	plan    *model.Plan
	changes map[model.Address]*model.Change
	// instances has the managed instances that state holds, by block, and blocks those blocks in the plan's order.
	instances map[model.Block][]model.Address
	blocks    []model.Block
}

func newState(plan *model.Plan) *state {
	s := &state{plan: plan, changes: model.ByAddress(plan.Changes), instances: map[model.Block][]model.Address{}}
	held := slices.Clone(plan.Unchanged)
	for i := range plan.Changes {
		change := &plan.Changes[i]
		if change.Deposed != "" {
			continue
		}
		if _, taken := s.changes[change.MovedFrom]; !taken && !change.MovedFrom.IsZero() {
			s.changes[change.MovedFrom] = change
		}
		if !change.Previous.Unset() && !change.Importing {
			held = append(held, change.Address)
		}
	}
	for _, address := range held {
		if block := address.Block(); block.Mode == model.Managed {
			if s.instances[block] = append(s.instances[block], address); len(s.instances[block]) == 1 {
				s.blocks = append(s.blocks, block)
			}
		}
	}
	return s
}

// Object implements [model.Objects]. An object that is still to be created has its planned values.
func (s *state) Object(address model.Address) model.Value {
	switch change := s.changes[address]; {
	case change != nil && change.Previous.Unset():
		return change.Desired
	case change != nil:
		return change.Previous
	case s.plan.Objects != nil:
		return s.plan.Objects.Object(address)
	}
	return model.Value{}
}

// change returns an instance's three values, also where the plan leaves it as it is.
func (s *state) change(address model.Address) *model.Change {
	if change := s.changes[address]; change != nil {
		return change
	}
	unchanged, _ := s.plan.UnchangedObject(address) // it has no values where state lacks the object
	unchanged.Address = address
	return &unchanged
}

// managedObjects is state without the data sources that were read, since they read what git does not have.
type managedObjects struct{ state *state }

func (m managedObjects) Object(address model.Address) model.Value {
	if address.Mode() != model.Managed && m.state.changes[address] == nil {
		return model.Value{}
	}
	return m.state.Object(address)
}
