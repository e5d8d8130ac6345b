package target

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// wanted returns the instances that something is applied to. A move must be targeted by both its addresses.
func (s *Selection) wanted() []model.Address {
	var addresses []model.Address
	for _, o := range s.objects {
		switch {
		case !o.isResource() || !o.applies():
		case !o.MovedFrom.IsZero():
			addresses = append(addresses, o.MovedFrom, o.Address)
		default:
			addresses = append(addresses, o.Address)
		}
	}
	return distinct(addresses)
}

// targets returns what to target so that the instances in leftOut are not planned.
//
// The engines pull in every instance of a block that a target depends on,
// unless some of that block's instances are targets themselves.
func (r *recipe) targets() []model.Address {
	targets := r.wanted()
	if r.in.Destroying {
		return targets
	}
	partial, split := map[model.Block]bool{}, map[model.Address]bool{}
	for address, o := range r.leftOut {
		partial[o.block], split[address.WithoutKey()] = true, true
		if !o.MovedFrom.IsZero() {
			partial[o.MovedFrom.Block()], split[o.MovedFrom.WithoutKey()] = true, true
		}
	}
	targeted := setOf(blocksOf(targets))
	outputs := r.anchorOutputs(partial)
	upstream := r.graph.upstream(slices.Concat(blocksOf(targets), outputs))
	for _, address := range r.instances() {
		block := address.Block()
		_, needed := upstream[block]
		o := r.leftOut[address]
		if o != nil && o.Reason == noModule && (needed || targeted[block]) {
			r.overrides.Revived = append(r.overrides.Revived, address)
		}
		switch {
		case !needed || !partial[block] && !targeted[block] && !r.in.Restricted:
		case o != nil && o.Action != model.Create && !o.Importing && o.MovedFrom.IsZero():
			// Its dependents can read it from state. An object that is not there yet is pulled in, and the check says so.
			targets = append(targets, noInstanceOf(address))
		case o != nil:
		case split[address.WithoutKey()] || r.in.Restricted:
			targets = append(targets, address)
		default:
			targets = append(targets, address.WithoutKey())
		}
	}
	return distinct(slices.Concat(targets, r.deferredReads(outputs)))
}

// deferredReads returns the data sources that some outputs read during the apply. OpenTofu plans
// such a read for the anchor, and then skips it and the output unless it is a target itself.
func (s *Selection) deferredReads(outputs []model.Block) (reads []model.Address) {
	upstream := s.graph.upstream(outputs)
	for i := range s.in.Plan.Changes {
		change := &s.in.Plan.Changes[i]
		if _, needed := upstream[change.Address.Block()]; needed && change.Action == model.Read {
			reads = append(reads, change.Address)
		}
	}
	return reads
}

// anchorOutputs has the accepted outputs planned, but for those that may read what is left out. It returns their blocks.
func (r *recipe) anchorOutputs(partial map[model.Block]bool) []model.Block {
	readsPartial := r.graph.dependsOnAny(func(block model.Block) bool { return partial[block] })
	for _, o := range r.objects {
		if o.isOutput() && o.applies() && o.Action != model.Delete && !readsPartial(o.block) {
			r.overrides.Anchored = append(r.overrides.Anchored, o.Address)
		}
	}
	return blocksOf(r.overrides.Anchored)
}

// instances returns every managed instance of the plan.
func (s *Selection) instances() []model.Address {
	addresses := slices.Clone(s.in.Plan.Unchanged)
	for i := range s.in.Plan.Changes {
		if change := &s.in.Plan.Changes[i]; !change.DriftOnly && !inert(change) {
			addresses = append(addresses, change.Address)
		}
	}
	return slices.DeleteFunc(addresses, func(a model.Address) bool { return a.Mode() != model.Managed })
}

// noInstanceOf returns an address in the same resource that matches no instance.
func noInstanceOf(address model.Address) model.Address {
	none, _ := model.ParseAddress(address.WithoutKey().String() + `["tfsift: none"]`) // a printed address parses
	return none
}
