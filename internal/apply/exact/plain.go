package exact

import (
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// Plain is what targeting alone, with no override, can do for a selection.
type Plain struct {
	// Targets is empty if no resource has anything to apply.
	Targets []model.Address
	// Excludes, if it is not empty, is a shorter list that means the same to OpenTofu.
	Excludes []model.Address
	// Flaws are sentences on how the targets differ from the selection. There are none if they are exact.
	Flaws []string
}

// Plain returns the targets of a plain apply.
func (s *Selection) Plain() Plain {
	p := Plain{Targets: s.wanted()}
	for _, o := range s.objects {
		// The engines refuse targets that leave a pending move out.
		if len(p.Targets) > 0 && !o.MovedFrom.IsZero() && !o.applies() {
			p.Targets = append(p.Targets, o.MovedFrom, o.Address)
		}
	}
	reach := s.reachOf(p.Targets)
	for _, o := range s.objects {
		if flaw := reach.flaw(o); flaw != "" {
			p.Flaws = append(p.Flaws, flaw)
		}
	}
	for _, d := range s.inUse() {
		p.Flaws = append(p.Flaws, d.Address.String()+": "+d.Evidence)
	}
	if !s.IgnoresNothing() && slices.ContainsFunc(s.objects, s.hasUnknownDependencies) {
		p.Flaws = append(p.Flaws, "Some dependencies are not in the plan, so the targets may drag in an ignored change. Name the sources with -C.")
	}
	if excludes := s.excludes(); len(p.Flaws) == 0 && len(excludes) < len(p.Targets) {
		p.Excludes = excludes
	}
	return p
}

func (s *Selection) hasUnknownDependencies(o *object) bool {
	declaration, declared := s.in.Config.Declaration(o.block)
	sourceMissing := !declared && !removes(o.Action)
	isUnknown := declaration.Partial || sourceMissing
	return o.applies() && isUnknown
}

// targetReach knows what some targets make the engine plan.
type targetReach struct {
	*Selection
	targets  map[model.Address]bool
	targeted map[model.Block]bool
	neededBy map[model.Block]model.Block
	// readsPlanned and readsUnplanned tell blocks by whether the resources that they depend on are in the plan.
	readsPlanned, readsUnplanned func(model.Block) bool
}

func (s *Selection) reachOf(targets []model.Address) targetReach {
	blocks := blocksOf(targets)
	r := targetReach{Selection: s, targets: setOf(targets), targeted: setOf(blocks), neededBy: s.graph.upstream(blocks)}
	planned := func(block model.Block) bool {
		_, needed := r.neededBy[block]
		isPulledIn := needed && !s.in.Destroying
		return r.targeted[block] || isPulledIn
	}
	r.readsPlanned = s.graph.dependsOnAny(planned)
	r.readsUnplanned = s.graph.dependsOnAny(func(block model.Block) bool { return block.Mode != model.Output && !planned(block) })
	return r
}

func (r targetReach) flaw(o *object) string {
	if o.isOutput() {
		return r.outputFlaw(o)
	}
	dependent, needed := r.neededBy[o.block]
	needsOverride := func(d *model.Diff) bool { return !r.goesAway(d) || !r.follows(d) }
	switch {
	case len(o.ignored) == 0:
		return ""
	case o.applies() && slices.ContainsFunc(o.ignored, needsOverride):
		return fmt.Sprintf("The decisions split %s, which a target cannot do: it also applies %s.", o.Address, names(o.ignored))
	case o.applies():
		return ""
	case r.targets[o.Address] && !o.MovedFrom.IsZero():
		return fmt.Sprintf("Terraform makes every pending move, so the targets drag in %s.", names(o.ignored))
	case r.targets[o.Address] || r.targets[o.Address.WithoutKey()]:
		return fmt.Sprintf("The target %s also drags in %s.", o.Address.WithoutKey(), names(o.ignored))
	case r.targeted[o.block] && o.Reason == noModule:
		return fmt.Sprintf("The targets drag in %s, because its module instance is gone and another one is targeted.", names(o.ignored))
	case r.targeted[o.block]:
		return ""
	case r.in.Destroying && r.readsPlanned(o.block):
		return fmt.Sprintf("The targets drag in %s, which depends on one of them.", names(o.ignored))
	case !r.in.Destroying && needed:
		return fmt.Sprintf("The targets drag in %s, because %s depends on it.", names(o.ignored), dependent)
	}
	return ""
}

// outputFlaw follows the engines: a targeted plan has the outputs that read some resource, and only planned ones.
func (r targetReach) outputFlaw(o *object) string {
	planned := r.readsPlanned(o.block) && !r.readsUnplanned(o.block)
	switch {
	case r.in.Destroying:
		return ""
	case planned && r.keepsOutput(o):
		return fmt.Sprintf("The targets also change %s.", o.Address)
	case !planned && slices.ContainsFunc(o.applied, func(d *model.Diff) bool { return !d.KnockOn() }):
		return fmt.Sprintf("The targets leave out the accepted change of %s.", o.Address)
	}
	return ""
}

// excludes returns the instances to exclude, or none where that would drop an
// accepted change: the engine also excludes whatever depends on them, and plans all outputs.
func (s *Selection) excludes() []model.Address {
	var excludes []model.Address
	for _, o := range s.objects {
		switch {
		case len(o.ignored) == 0, o.isOutput() && !s.keepsOutput(o):
		case !o.isResource() || o.applies() || o.Reason == noModule || s.in.Destroying || s.in.Restricted:
			return nil
		default:
			excludes = append(excludes, o.Address)
		}
	}
	excluded, blocks := setOf(excludes), setOf(blocksOf(excludes))
	dropped := s.graph.dependsOnAny(func(block model.Block) bool { return blocks[block] })
	for _, o := range s.objects {
		isLeftOut := dropped(o.block) || excluded[o.Address] || excluded[o.Address.WithoutKey()]
		if o.applies() && isLeftOut {
			return nil
		}
	}
	return distinct(excludes)
}
