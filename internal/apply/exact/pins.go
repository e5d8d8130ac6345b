package exact

import (
	"slices"

	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// pin sets one attribute of each instance that keeps a value in it.
func (r *recipe) pin(settings []setting) {
	for _, s := range settings {
		if len(s.ignored) == 0 {
			continue
		}
		o := s.object
		merged, err := r.merged(o)
		if err != nil {
			r.infeasible = append(r.infeasible, impossibleMix{s.ignored, s.applied, "their values cannot be combined: " + err.Error()})
			continue
		}
		pin := model.Pin{Address: o.Address, Attribute: s.attribute, Shape: r.shape(o.Address).Member(model.Step{Name: s.attribute})}
		live, desired := o.Live.Get(s.attribute), o.Desired.Get(s.attribute)
		pin.Value = r.in.Plan.Secrets.Mark(merged.Get(s.attribute).MarkLike(live).MarkLike(desired))
		if added, only := additions(pin.Shape, desired, pin.Value); only {
			pin.Value, pin.Appends = added, true
		}
		pin.Retypes = pin.Shape.Is(model.DynamicForm) && retypable(pin.Value, desired) && !twin.Has(o.Address, s.attribute)
		r.overrides.Pins = append(r.overrides.Pins, pin)
	}
}

// retypable is false where the configured type may not be known until apply, or where borrowing it would spread a mark.
func retypable(pinned, desired model.Value) bool {
	both := model.ListValue(pinned, desired)
	return pinned.Collection() && !both.HoldsUnknown() && !both.HoldsSecret()
}

// merged returns the value that an object should be left with.
func (s *Selection) merged(o *object) (model.Value, error) {
	if len(o.ignored) == 0 {
		return o.Desired, nil
	}
	return s.in.Aligner.Merge(o.Change, func(id model.DiffID) bool { return s.ignored[id] })
}

// additions returns what merged has beyond desired, and whether that is the only
// difference. The configuration's own elements can then stay as they are written.
func additions(shape *model.Shape, desired, merged model.Value) (added model.Value, only bool) {
	configured, all := desired.Items(), merged.Items()
	switch {
	case len(configured) == 0 || len(all) <= len(configured):
		return added, false
	case shape.Is(model.ListForm):
		return model.ListValue(all[len(configured):]...), slices.EqualFunc(configured, all[:len(configured)], model.Value.Equal)
	case !shape.Is(model.SetForm):
		return added, false
	}
	unmatched := map[model.Digest]int{}
	for _, item := range configured {
		unmatched[item.Digest()]++
	}
	extra := slices.DeleteFunc(slices.Clone(all), func(item model.Value) bool {
		digest := item.Digest()
		unmatched[digest]--
		return unmatched[digest] >= 0
	})
	return model.ListValue(extra...), len(extra) == len(all)-len(configured)
}

// pinOutputs keeps each ignored output at its stored value. In destroy mode the configuration has no say.
func (r *recipe) pinOutputs() {
	for _, o := range r.objects {
		if o.isOutput() && !r.in.Destroying && r.keepsOutput(o) {
			r.overrides.Pins = append(r.overrides.Pins, storedValueOf(o))
		}
	}
}

func storedValueOf(output *object) model.Pin {
	return model.Pin{Address: output.Address, Value: output.Live, Retypes: retypable(output.Live, output.Desired)}
}

// keepsOutput is false for an output that only reports on ignored diffs, or on outside changes that the plan
// leaves alone. It goes on telling the truth, unless a selector or a rule names it.
func (s *Selection) keepsOutput(o *object) bool {
	return slices.ContainsFunc(o.ignored, func(d *model.Diff) bool {
		onlyReports := s.goesAway(d) || s.followsUnplanned(d)
		isNamedByRule := d.Ruling.Standing == model.Holds && d.Ruling.Rule.Selector.Has(model.AddressFacet)
		return !onlyReports || s.ignoredByName(d) || isNamedByRule
	})
}

// followsUnplanned reports whether d is proven to follow only from outside changes that have happened already.
func (s *Selection) followsUnplanned(d *model.Diff) bool {
	isPlanned := func(id model.DiffID) bool { return s.byID[id] == nil || s.byID[id].Planned }
	return d.KnockOn() && d.Origin == model.Drift && !d.MayHideEdit && !slices.ContainsFunc(d.CausedBy, isPlanned)
}
