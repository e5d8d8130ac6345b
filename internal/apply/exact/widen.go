package exact

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// widen adds what else a plain plan has, so that a policy gate sees it and state is brought up to date: the data sources,
// the siblings of a left-out instance, and their readers. Only the engine can tell whether one of those needs the left-out instance.
func (r *recipe) widen(narrow Recipe) Recipe {
	if r.in.Destroying {
		return narrow
	}
	blocks := blocksOf(slices.Concat(narrow.Targets, narrow.Overrides.Anchored))
	planned := setOf(slices.AppendSeq(blocks, maps.Keys(r.graph.upstream(blocks))))
	barred := r.barredBlocks(planned)
	readsBarred := r.graph.dependsOnAny(func(block model.Block) bool { return barred[block] })
	wide := r.targeting(slices.DeleteFunc(slices.Concat(r.instances(), r.lookUps(planned)), func(a model.Address) bool {
		return r.leftOut[a] != nil || barred[a.Block()] || readsBarred(a.Block())
	}))
	if maps.Equal(setOf(wide.Targets), setOf(narrow.Targets)) {
		return narrow
	}
	// An output that reads a whole block would otherwise be worked out without the instance that is left out.
	readsUnplanned := r.graph.dependsOnAny(func(block model.Block) bool { return block.Mode != model.Output && !planned[block] })
	wide.Overrides.Pins = slices.Clip(wide.Overrides.Pins)
	for _, o := range r.objects {
		if o.isOutput() && !o.applies() && !r.keepsOutput(o) && readsUnplanned(o.block) {
			wide.Overrides.Pins = append(wide.Overrides.Pins, storedValueOf(o))
		}
	}
	wide.Narrower = &narrow
	return wide
}

// barredBlocks returns the blocks that must not be added to a plan which has the given ones. Nor must their readers.
func (r *recipe) barredBlocks(planned map[model.Block]bool) map[model.Block]bool {
	unreadable := r.unreadableBlocks()
	barred := maps.Clone(unreadable)
	for _, address := range r.instances() {
		if r.leftOut[address] == nil {
			delete(barred, address.Block())
		}
	}
	readsUnreadable := r.graph.dependsOnAny(func(block model.Block) bool { return unreadable[block] })
	var leftOut []model.Block
	for _, o := range r.byKey {
		mayFollowLeftOut := o.Action == model.Read || len(o.ignored) > 0
		if r.leftOut[o.Address] != nil {
			leftOut = append(leftOut, o.block)
		} else if mayFollowLeftOut && readsUnreadable(o.block) {
			barred[o.block] = true
		}
	}
	// The old answer in state is what shows, in the next plan too, where a change that is left out comes from.
	upstream := r.graph.upstream(leftOut)
	for address, old := range r.oldAnswers() {
		if _, isRead := upstream[address.Block()]; isRead && !planned[address.Block()] && !r.stillAnswers(address, old) {
			barred[address.Block()] = true
		}
	}
	return barred
}

func (s *Selection) stillAnswers(address model.Address, old model.Value) bool {
	return s.in.Plan.Objects != nil && s.in.Plan.Objects.Object(address).Equal(old)
}

func (s *Selection) oldAnswers() map[model.Address]model.Value {
	if s.in.OldAnswers == nil {
		return nil
	}
	return s.in.OldAnswers()
}

// lookUps returns the data sources outside the given blocks: those that the plan reads, now or at its apply, and those that it drops from state.
func (s *Selection) lookUps(planned map[model.Block]bool) []model.Address {
	if s.in.Restricted {
		return nil // the plan does not say which lie within the operator's targets
	}
	addresses := slices.AppendSeq(slices.Clone(s.in.Plan.DataSources), maps.Keys(s.oldAnswers()))
	for i := range s.in.Plan.Changes {
		if change := &s.in.Plan.Changes[i]; change.Action == model.Read {
			addresses = append(addresses, change.Address)
		}
	}
	slices.SortFunc(addresses, func(a, b model.Address) int { return strings.Compare(a.String(), b.String()) })
	return slices.DeleteFunc(addresses, func(a model.Address) bool { return planned[a.Block()] })
}
