package exact

import (
	"maps"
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

// targeting returns the recipe with its targets. It works on a copy, because the targets need overrides of their own.
func (r *recipe) targeting(more []model.Address) Recipe {
	own := *r
	targets := own.targets(more)
	return Recipe{Overrides: own.overrides, Targeted: true, Targets: targets}
}

// targets returns what to target so that the plan has all but the instances in leftOut, and what may not be planned without them.
// Of the latter, it has those in more.
//
// The engines pull in every instance of a block that a target depends on,
// unless some of that block's instances are targets themselves.
func (r *recipe) targets(more []model.Address) []model.Address {
	if r.in.Destroying {
		return r.wanted()
	}
	partial, split := map[model.Block]bool{}, map[model.Address]bool{}
	for address, o := range r.leftOut {
		partial[o.block], split[address.WithoutKey()] = true, true
		if !o.MovedFrom.IsZero() {
			partial[o.MovedFrom.Block()], split[o.MovedFrom.WithoutKey()] = true, true
		}
	}
	shortest := func(address model.Address) model.Address {
		if split[address.WithoutKey()] || r.in.Restricted {
			return address
		}
		return address.WithoutKey()
	}
	unreadable := r.unreadableBlocks()
	readsUnreadable := r.graph.dependsOnAny(func(block model.Block) bool { return unreadable[block] })
	targets := r.wanted()
	for _, address := range r.instancesToKeepInPlan(unreadable) {
		if r.leftOut[address] == nil && !readsUnreadable(address.Block()) {
			targets = append(targets, shortest(address))
		}
	}
	for _, address := range more {
		targets = append(targets, shortest(address))
	}
	targeted := setOf(blocksOf(targets))
	outputs := r.anchorOutputs(readsUnreadable)
	upstream := r.graph.upstream(slices.Concat(blocksOf(targets), outputs))
	for _, address := range r.instances() {
		block := address.Block()
		_, needed := upstream[block]
		o := r.leftOut[address]
		isInPlan := needed || targeted[block]
		if o != nil && o.Reason == noModule && isInPlan {
			r.overrides.Revived = append(r.overrides.Revived, address)
		}
		mayBePulledInWhole := !partial[block] && !targeted[block] && !r.in.Restricted
		switch {
		case !needed || mayBePulledInWhole:
		case o == nil:
			targets = append(targets, shortest(address))
		case o.inState():
			// Its dependents can read it from state. An object that is not there yet is pulled in, and the check says so.
			targets = append(targets, noInstanceOf(address))
		}
	}
	return distinct(slices.Concat(targets, r.dataSourcesOf(outputs)))
}

// inState reports whether state has the object at its address.
func (o *object) inState() bool { return !o.Previous.Unset() && !o.Importing && o.MovedFrom.IsZero() }

// unreadableBlocks returns the blocks whose readers would not get the values that they had. That is a resource with a left-out
// instance that is not in state or no longer in the configuration, and a data source that looks up an object which was deleted outside.
func (r *recipe) unreadableBlocks() map[model.Block]bool {
	unreadable, deleted := map[model.Block]bool{}, map[model.Block]bool{}
	for _, o := range r.leftOut {
		unreadable[o.block] = unreadable[o.block] || !o.inState() || o.Desired.Unset()
		deleted[o.block] = deleted[o.block] || o.deletedOutside()
	}
	readsDeleted := r.graph.dependsOnAny(func(block model.Block) bool { return deleted[block] })
	for i := range r.in.Plan.Changes {
		if change := &r.in.Plan.Changes[i]; change.Action == model.Read && readsDeleted(change.Address.Block()) {
			unreadable[change.Address.Block()] = true
		}
	}
	return unreadable
}

// instancesToKeepInPlan returns the instances that belong in the plan even if nothing is applied to them. An instance of an
// unreadable block belongs there only if it has conditions, because the engines would also plan the outputs that read the block.
func (r *recipe) instancesToKeepInPlan(unreadable map[model.Block]bool) []model.Address {
	addresses := slices.DeleteFunc(r.instances(), func(a model.Address) bool { return unreadable[a.Block()] })
	for _, condition := range r.in.Plan.Conditions {
		address := condition.Address
		isLookUp := address.Mode() == model.Data && !unreadable[address.Block()]
		isResource := !address.IsZero() && address.Mode() == model.Managed
		if isResource || isLookUp {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// dataSourcesOf returns those that some outputs read. If the new plan defers one, OpenTofu plans
// the read for the anchor, and then skips it and the output unless it is a target itself.
func (s *Selection) dataSourcesOf(outputs []model.Block) []model.Address {
	upstream, reads := s.graph.upstream(outputs), slices.Clone(s.in.Plan.DataSources)
	for i := range s.in.Plan.Changes {
		if change := &s.in.Plan.Changes[i]; change.Action == model.Read {
			reads = append(reads, change.Address)
		}
	}
	return slices.DeleteFunc(reads, func(address model.Address) bool {
		_, needed := upstream[address.Block()]
		return !needed
	})
}

// anchorOutputs makes the targeted plan include the outputs, except those that are kept or cannot be worked out. It returns their blocks.
func (r *recipe) anchorOutputs(readsUnreadable func(model.Block) bool) []model.Block {
	var outputs []model.Address
	for _, o := range r.objects {
		if o.isOutput() && o.applies() {
			outputs = append(outputs, o.Address)
		}
	}
	// Unchanged outputs are added only to an untargeted review, since they may read what the operator's own targets leave out.
	if outline := r.in.Plan.Outline; outline != nil && !r.in.Restricted {
		for _, name := range slices.Sorted(maps.Keys(outline.Outputs)) {
			outputs = append(outputs, model.OutputAddress(name))
		}
	}
	r.overrides.Anchored = slices.DeleteFunc(distinct(outputs), func(output model.Address) bool {
		o := r.byKey[objectKey{address: output}]
		isKept := o != nil && r.keepsOutput(o)
		return isKept || readsUnreadable(output.Block())
	})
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
