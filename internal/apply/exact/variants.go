package exact

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// omission says which zero values of optional fields a pin leaves out.
//
// Providers built on the older SDK store "", 0 and false for what was never
// set, and may refuse those as arguments. Yet they also store them for what
// was set so, against a default, and the schema does not tell the two apart.
type omission struct {
	empties, zeros, falses bool
}

// sdkOmissions lists the omissions to try, with the one that most often works first.
var sdkOmissions = []omission{{empties: true, zeros: true}, {empties: true, zeros: true, falses: true}, {empties: true}, {}}

// Variants returns the overrides with each way to write their pins, in the order to try them and none twice.
func (s *Selection) Variants(overrides model.Overrides) []model.Overrides {
	var all []model.Overrides
	add := func(variant model.Overrides) {
		if !slices.ContainsFunc(all, func(other model.Overrides) bool { return samePins(other.Pins, variant.Pins) }) {
			all = append(all, variant)
		}
	}
	// Each variant costs a plan. In a pin that says no more than the configuration, a zero is meant, unless it is in a new block.
	asWritten := s.withoutUnwritten(overrides)
	add(s.omitting(asWritten, omission{empties: true, zeros: true}))
	if !samePins(asWritten.Pins, overrides.Pins) {
		add(s.omitting(asWritten, omission{empties: true}))
	}
	for _, forSDK := range sdkOmissions {
		add(s.omitting(overrides, forSDK))
	}
	return all
}

func (s *Selection) omitting(overrides model.Overrides, forSDK omission) model.Overrides {
	overrides.Pins = slices.Clone(overrides.Pins)
	for i, pin := range overrides.Pins {
		var how omission
		if s.shape(pin.Address).FromSDK() {
			how = forSDK
		}
		overrides.Pins[i].Value = how.field(pin.Shape, pin.Value)
	}
	return overrides
}

func samePins(a, b []model.Pin) bool {
	return slices.EqualFunc(a, b, func(a, b model.Pin) bool { return a.Value.Equal(b.Value) })
}

// field returns null for a field that is left out or cannot be set, and else its value with the same done inside.
func (om omission) field(shape *model.Shape, v model.Value) model.Value {
	switch {
	case shape == nil || shape.Form == model.DynamicForm:
		return v
	case shape.Computed && !shape.Settable, !shape.Required && !shape.Block && om.omits(v):
		return model.NullValue()
	case !shape.Block:
		// The schema does not say which fields of an attribute's objects are required, such as a port that is 0.
		om.zeros, om.falses = false, false
	}
	return om.members(shape, v)
}

func (om omission) omits(v model.Value) bool {
	switch v.Kind() {
	case model.Number:
		return om.zeros && v.Zero()
	case model.Bool:
		return om.falses && v.Zero()
	default:
		return om.empties && v.Zero()
	}
}

func (om omission) members(shape *model.Shape, v model.Value) model.Value {
	if shape == nil {
		return v
	}
	written := v.MapMembers(func(step model.Step, member model.Value) model.Value {
		if shape.Form == model.ObjectForm && step.Kind == model.KeyStep {
			return om.field(shape.Fields[step.Name], member)
		}
		return om.members(shape.Element, member)
	})
	if v.Sensitive() {
		return written.MarkSensitive()
	}
	return written
}
