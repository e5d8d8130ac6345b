package target

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// maxTargets keeps a narrowed plan within a command line, and quick: the engines compare each target with each resource.
const maxTargets = 2000

// Narrow returns a recipe for the same plan that does not refresh again what the review found in sync. It reports
// false where that would spare nothing. The result may fail the check where the whole recipe passes it.
func (s *Selection) Narrow(whole Recipe) (Recipe, bool) {
	// A targeted plan never removes an output.
	removesOutput := slices.ContainsFunc(s.objects, func(o *object) bool { return o.isOutput() && o.applies() && o.Action == model.Delete })
	if removesOutput && !whole.Targeted {
		return Recipe{}, false
	}
	narrow := whole
	narrow.Narrowed = true
	outputs := s.withoutReaders(s.affectedOutputs(), whole.leftOut, func(*object) bool { return true })
	narrow.Overrides.Anchored = distinct(slices.Concat(whole.Overrides.Anchored, outputs))
	// An object that was deleted outside is still in state for its readers.
	planned := slices.Concat(s.wanted(), s.withoutReaders(s.alsoAffected(), whole.leftOut, func(o *object) bool { return !o.deletedOutside() }))
	stale := s.staleInState()
	for address := range whole.leftOut {
		delete(stale, address)
	}
	var worthwhile bool
	narrow.Targets, worthwhile = s.targetsFor(planned, narrow.Overrides.Anchored, stale)
	return narrow, worthwhile
}

// withoutReaders drops the addresses that are left out, and those that depend on one that the engine would then pull in.
func (s *Selection) withoutReaders(addresses []model.Address, leftOut map[model.Address]*object, pulledIn func(*object) bool) []model.Address {
	blocks := map[model.Block]bool{}
	for _, o := range leftOut {
		blocks[o.block] = blocks[o.block] || pulledIn(o)
	}
	reads := s.graph.dependsOnAny(func(block model.Block) bool { return blocks[block] })
	return slices.DeleteFunc(addresses, func(a model.Address) bool { return leftOut[a] != nil || reads(a.Block()) })
}

// staleInState returns the instances that state is no substitute for, to whatever reads them. Normalization
// alone does not count unless it has knock-ons: after a first apply, most objects read back some null as empty.
func (s *Selection) staleInState() map[model.Address]bool {
	stale := map[model.Address]bool{}
	for i := range s.in.Diffs {
		d := &s.in.Diffs[i]
		if d.Planned || !d.Noise() {
			stale[d.Address] = true
		}
		for _, id := range d.CausedBy {
			if cause := s.byID[id]; cause != nil && cause.Address != d.Address {
				stale[cause.Address] = true
			}
		}
	}
	return stale
}

// ReadBackTargets returns the targets of a plan that refreshes only the given instances. It reports false where that would spare nothing.
func (s *Selection) ReadBackTargets(applied []model.Address) ([]model.Address, bool) {
	return s.targetsFor(applied, nil, nil)
}

// targetsFor returns the targets that plan some instances and outputs. Of what those depend on, it has the engine
// refresh the stale instances, and take the others from state.
func (s *Selection) targetsFor(planned, outputs []model.Address, stale map[model.Address]bool) (targets []model.Address, worthwhile bool) {
	if s.in.Destroying || s.in.Restricted || s.in.RefreshOnly {
		return nil, false
	}
	upstream := s.graph.upstream(blocksOf(slices.Concat(planned, outputs)))
	triggers := s.triggersOf(slices.Concat(blocksOf(planned), slices.Collect(maps.Keys(upstream))))
	targets, isPlanned := slices.Clone(planned), setOf(planned)
	for _, address := range s.instances() {
		_, needed := upstream[address.Block()]
		switch {
		case isPlanned[address]:
		case !needed:
			worthwhile = true
		case stale[address] || triggers[address.Block()]:
			targets = append(targets, address)
		default:
			targets, worthwhile = append(targets, noInstanceOf(address)), true
		}
	}
	targets = distinct(slices.Concat(targets, s.deferredReads(blocksOf(outputs))))
	return targets, worthwhile && len(targets) <= maxTargets
}

// triggersOf returns the blocks in the replace_triggered_by of any of blocks. The engines fail unless those are planned.
func (s *Selection) triggersOf(blocks []model.Block) map[model.Block]bool {
	triggers := map[model.Block]bool{}
	for _, block := range distinct(blocks) {
		declaration, _ := s.in.Config.Declaration(block)
		for _, trigger := range declaration.ReplaceTriggeredBy {
			triggers[trigger.Block] = true
		}
	}
	return triggers
}

// alsoAffected returns the instances that must be planned even if nothing is applied to them. One is a knock-on of something
// that is ignored: only the engine can show that it goes away. Another has an outside change that is to be saved into state.
func (s *Selection) alsoAffected() []model.Address {
	var addresses []model.Address
	for i := range s.in.Diffs {
		d := &s.in.Diffs[i]
		ignored := s.in.Decisions[i] == model.Ignore
		followsAnother := d.Planned && ignored && s.goesAway(d) && !s.follows(d)
		savedIntoState := !d.Planned && !ignored && !d.Noise()
		if d.Address.Mode() == model.Managed && (followsAnother || savedIntoState) {
			addresses = append(addresses, d.Address)
		}
	}
	return distinct(addresses)
}

// affectedOutputs returns the outputs that may get another value: by the reviewed plan, or because they report an ignored attribute.
func (s *Selection) affectedOutputs() []model.Address {
	ignored := map[model.Block][]model.Path{}
	for _, o := range s.objects {
		for _, d := range o.ignored {
			ignored[o.block] = append(ignored[o.block], d.Path)
		}
	}
	readsIgnored := func(read model.Reference) bool {
		return slices.ContainsFunc(ignored[read.Block], func(path model.Path) bool {
			return read.Path.IsWhole() || path.IsWhole() || read.Path.Attribute() == path.Attribute()
		})
	}
	var outputs []model.Address
	for _, o := range s.objects {
		if o.isOutput() && o.Action != model.Delete && !s.keepsOutput(o) {
			outputs = append(outputs, o.Address)
		}
	}
	if s.in.Plan.Outline == nil {
		return outputs
	}
	for _, name := range slices.Sorted(maps.Keys(s.in.Plan.Outline.Outputs)) {
		address := model.OutputAddress(name)
		if o := s.byKey[objectKey{address: address}]; o != nil && o.Action != model.NoOp {
			continue
		}
		if setting := s.in.Config.Setting(address, model.Path{}); setting.Partial || slices.ContainsFunc(setting.Reads, readsIgnored) {
			outputs = append(outputs, address)
		}
	}
	return outputs
}
