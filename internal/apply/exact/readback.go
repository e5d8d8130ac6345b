package exact

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// maxReadBackTargets keeps a plan within a command line, and quick: the engines compare each target with each resource.
const maxReadBackTargets = 2000

// ReadBackTargets returns the targets of a plan that refreshes only the given instances, and takes what
// they depend on from state. That plan is never applied. It reports false where it would spare nothing.
func (s *Selection) ReadBackTargets(applied []model.Address) (targets []model.Address, worthwhile bool) {
	if s.in.Destroying || s.in.Restricted || s.in.RefreshOnly {
		return nil, false
	}
	upstream := s.graph.upstream(blocksOf(applied))
	triggers := s.triggersOf(slices.Concat(blocksOf(applied), slices.Collect(maps.Keys(upstream))))
	targets, isApplied := slices.Clone(applied), setOf(applied)
	for _, address := range s.instances() {
		_, needed := upstream[address.Block()]
		switch {
		case isApplied[address]:
		case !needed:
			worthwhile = true
		case triggers[address.Block()]:
			targets = append(targets, address)
		default:
			targets, worthwhile = append(targets, noInstanceOf(address)), true
		}
	}
	targets = distinct(targets)
	return targets, worthwhile && len(targets) <= maxReadBackTargets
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
