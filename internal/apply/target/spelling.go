package target

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// spelling says which zero values of optional fields a pin leaves out.
//
// Providers built on the older SDK store "", 0 and false for what was never
// set, and may refuse those as arguments. Yet they also store them for what
// was set so, against a default, and the schema does not tell the two apart.
type spelling struct {
	empties, zeros, falses bool
}

// sdkSpellings has the likeliest first.
var sdkSpellings = []spelling{{empties: true, zeros: true}, {empties: true, zeros: true, falses: true}, {empties: true}, {}}

// Spellings returns the overrides to try, in order, and none twice.
func (s *Selection) Spellings(overrides model.Overrides) []model.Overrides {
	var all []model.Overrides
	for _, forSDK := range sdkSpellings {
		spelled := overrides
		spelled.Pins = slices.Clone(overrides.Pins)
		for i, pin := range spelled.Pins {
			var how spelling
			if s.shape(pin.Address).FromSDK() {
				how = forSDK
			}
			spelled.Pins[i].Value = how.field(pin.Shape, pin.Value)
		}
		if !slices.ContainsFunc(all, func(other model.Overrides) bool { return samePins(other.Pins, spelled.Pins) }) {
			all = append(all, spelled)
		}
	}
	return all
}

func samePins(a, b []model.Pin) bool {
	return slices.EqualFunc(a, b, func(a, b model.Pin) bool { return a.Value.Equal(b.Value) })
}

// field returns null for a field that is left out or cannot be set, and else its value with the same done inside.
func (sp spelling) field(shape *model.Shape, v model.Value) model.Value {
	switch {
	case shape == nil || shape.Form == model.DynamicForm:
		return v
	case shape.Computed && !shape.Settable, !shape.Required && !shape.Block && sp.omits(v):
		return model.NullValue()
	case !shape.Block:
		// The schema does not say which fields of an attribute's objects are required, such as a port that is 0.
		sp.zeros, sp.falses = false, false
	}
	return sp.members(shape, v)
}

func (sp spelling) omits(v model.Value) bool {
	return sp.empties && v.Empty() || sp.zeros && v.Equal(model.NumberValue("0")) || sp.falses && v.Equal(model.BoolValue(false))
}

func (sp spelling) members(shape *model.Shape, v model.Value) model.Value {
	var spelled model.Value
	switch {
	case v.Kind() == model.List && shape != nil:
		items := slices.Clone(v.Items())
		for i, item := range items {
			items[i] = sp.members(shape.Element, item)
		}
		spelled = model.ListValue(items...)
	case v.Kind() == model.Map && shape != nil:
		entries := slices.Clone(v.Entries())
		for i, entry := range entries {
			if shape.Form == model.ObjectForm {
				entries[i].Value = sp.field(shape.Fields[entry.Key], entry.Value)
			} else {
				entries[i].Value = sp.members(shape.Element, entry.Value)
			}
		}
		spelled = model.MapValue(entries...)
	default:
		return v
	}
	if v.Sensitive() {
		return spelled.MarkSensitive()
	}
	return spelled
}
