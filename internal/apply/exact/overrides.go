package exact

import (
	"slices"

	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// Recipe says how to plan again.
type Recipe struct {
	Overrides model.Overrides
	// Targeted is set where some instance can only be ignored by leaving it out.
	// Targets may be empty even then, and the plan must still not be a full one.
	Targeted bool
	Targets  []model.Address
	// Narrower, if set, targets less of what does not change. It is for where this recipe gives no plan that passes the check.
	Narrower *Recipe
}

// Recipe returns the way to a plan that does what was accepted, or [Infeasible].
// The blocks of module calls that share a directory must have the same home.
func (s *Selection) Recipe(home func(model.Block) model.Block) (Recipe, error) {
	r := recipe{Selection: s, leftOut: map[model.Address]*object{}}
	resources := slices.DeleteFunc(slices.Clone(s.objects), func(o *object) bool { return !o.isResource() })
	for _, siblings := range groupBy(resources, func(o *object) model.Block { return home(o.block) }) {
		r.keepValues(siblings)
	}
	r.checkLeftOut(resources)
	r.cancelMoves(resources)
	r.pinOutputs()
	if len(r.infeasible) > 0 {
		return Recipe{}, r.infeasible
	}
	if len(r.leftOut) == 0 {
		return Recipe{Overrides: r.overrides}, nil
	}
	return r.widen(r.targeting(nil)), nil
}

// recipe is a Recipe in the making.
type recipe struct {
	*Selection
	overrides  model.Overrides
	leftOut    map[model.Address]*object
	infeasible Infeasible
}

// keepValues keeps the ignored values of all instances that one declaration makes.
func (r *recipe) keepValues(siblings []*object) {
	updates := slices.ContainsFunc(siblings, func(o *object) bool { return o.hasLeaves() && o.expectedAction() != model.NoOp })
	var settable []setting
	var ignoreAll bool
	for _, o := range siblings {
		switch hasComputedChange := slices.ContainsFunc(o.ignored, r.beyondConfiguration); {
		case slices.ContainsFunc(o.ignored, r.needsLeavingOut), hasComputedChange && updates && !o.applies():
			r.leftOut[o.Address] = o
		case o.hasLeaves():
			if hasComputedChange && !updates {
				ignoreAll = true
			}
			settable = append(settable, r.settings(o)...)
		}
	}
	hold := model.Hold{Block: siblings[0].block}
	if ignoreAll {
		hold.Paths, settable = []model.Path{{}}, nil
	}
	for _, settings := range groupBy(settable, func(s setting) string { return s.attribute }) {
		paths, enough := r.ignorable(settings)
		if hold.Paths = append(hold.Paths, paths...); !enough {
			r.pin(settings)
		}
	}
	if len(hold.Paths) > 0 {
		r.overrides.Holds = append(r.overrides.Holds, hold)
	}
}

// needsLeavingOut reports whether no override can keep d from happening.
func (r *recipe) needsLeavingOut(d *model.Diff) bool {
	switch {
	case !d.Event() || d.Action == model.Update:
		return false
	case d.Action == model.Replace:
		return !r.goesAway(d) && r.objectOf(d).Reason != byRequest
	}
	return true
}

// beyondConfiguration reports whether d is an update that no single argument causes.
func (r *recipe) beyondConfiguration(d *model.Diff) bool {
	if d.Event() {
		return d.Action == model.Update
	}
	return !d.KnockOn() && r.providerOwns(d.Address, d.Path)
}

// setting is the diffs of one top-level attribute of one instance.
type setting struct {
	object           *object
	attribute        string
	applied, ignored []*model.Diff
}

// defeatsIgnoreChanges holds for a replacement, and for a map that is unknown as a whole, which Terraform then leaves unknown.
func (r *recipe) defeatsIgnoreChanges(s setting) bool {
	action, shape := s.object.expectedAction(), r.shape(s.object.Address).Member(model.Step{Name: s.attribute})
	keepsUnknownMap := len(s.applied) == 0 && shape.Is(model.MapForm) && s.object.Desired.Get(s.attribute).Kind() == model.Unknown
	return action == model.Replace || keepsUnknownMap || twin.DefeatsIgnoreChanges(s.object.Address, s.attribute, action != model.NoOp)
}

// settings leaves out the diffs that the provider or the engine derives, which follow without help.
func (r *recipe) settings(o *object) []setting {
	diffs := slices.DeleteFunc(slices.Concat(o.applied, o.ignored), func(d *model.Diff) bool {
		return d.Event() || r.providerOwns(d.Address, d.Path) || r.providerDerives(d) || r.leftToEngine(d)
	})
	var settings []setting
	for _, group := range groupBy(diffs, func(d *model.Diff) string { return d.Path.Attribute() }) {
		s := setting{object: o, attribute: group[0].Path.Attribute()}
		for _, d := range group {
			if r.ignored[d.ID] {
				s.ignored = append(s.ignored, d)
			} else {
				s.applied = append(s.applied, d)
			}
		}
		settings = append(settings, s)
	}
	return settings
}

// ignorable returns the ignore_changes entries for one attribute of a block,
// unless they would catch an applied diff too, or would have no effect.
func (r *recipe) ignorable(settings []setting) (paths []model.Path, enough bool) {
	var applied, ignored pathSet
	for _, s := range settings {
		for _, d := range s.applied {
			applied.add(r.reach(s.object, d))
		}
	}
	for _, s := range settings {
		for _, d := range s.ignored {
			path := r.reach(s.object, d)
			if applied.overlaps(path) || r.defeatsIgnoreChanges(s) {
				return nil, false
			}
			if ignored.add(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths, true
}

// reach returns as much of a diff's path as ignore_changes can name. It needs
// the schema, because the wrong punctuation silently ignores nothing, or everything.
func (r *recipe) reach(o *object, d *model.Diff) model.Path {
	var steps []model.Step
	shape, live, desired := r.shape(o.Address), o.Live, o.Desired
	for _, step := range d.Path.Steps() {
		next, nameable := ignoreStep(step, shape, live, desired)
		if len(steps) == 0 {
			next, nameable = model.Step{Kind: model.FieldStep, Name: step.Name}, true
		}
		if !nameable {
			break
		}
		steps, shape = append(steps, next), shape.Member(next)
		if next.Kind == model.IndexStep {
			live, desired = live.Item(next.Index), desired.Item(next.Index)
		} else {
			live, desired = live.Get(next.Name), desired.Get(next.Name)
		}
	}
	// ignore_changes goes by position, so it would keep another item where the items of a list have moved.
	leadsToDiff := live.Equal(d.Live) && desired.Equal(d.Desired)
	moved := len(steps) == len(d.Path.Steps()) && !leadsToDiff
	if list := slices.IndexFunc(steps, func(s model.Step) bool { return s.Kind == model.IndexStep }); moved && list >= 0 {
		steps = steps[:list]
	}
	return model.NewPath(steps...)
}

func ignoreStep(step model.Step, shape *model.Shape, live, desired model.Value) (model.Step, bool) {
	switch {
	case step.InDocument || live.Empty() || desired.Kind() == model.Unknown:
		return step, false
	case shape.Is(model.ObjectForm):
		return model.Step{Kind: model.FieldStep, Name: step.Name}, desired.Kind() == model.Map
	case shape.Is(model.MapForm):
		return model.Step{Kind: model.KeyStep, Name: step.Name}, true
	case shape.Is(model.ListForm):
		return model.Step{Kind: model.IndexStep, Index: step.Index}, step.Index >= 0 && live.Len() == desired.Len()
	}
	return step, false
}

// pathSet finds paths that lie above or below each other.
type pathSet struct {
	exact, above map[string]bool
}

// add reports whether the path is new.
func (p *pathSet) add(path model.Path) bool {
	if p.exact == nil {
		p.exact, p.above = map[string]bool{}, map[string]bool{}
	}
	if p.exact[path.String()] {
		return false
	}
	p.exact[path.String()] = true
	for _, prefix := range prefixes(path) {
		p.above[prefix] = true
	}
	return true
}

func (p *pathSet) covers(path model.Path) bool {
	return p.exact[path.String()] || slices.ContainsFunc(prefixes(path), func(prefix string) bool { return p.exact[prefix] })
}

func (p *pathSet) overlaps(path model.Path) bool { return p.covers(path) || p.above[path.String()] }

func prefixes(path model.Path) []string {
	texts := make([]string, len(path.Steps()))
	for i := range texts {
		texts[i] = model.NewPath(path.Steps()[:i]...).String()
	}
	return texts
}
