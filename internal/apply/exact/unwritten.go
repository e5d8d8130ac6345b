package exact

import (
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// withoutUnwritten returns the overrides with pins that say no more than the configuration does, except where a value is ignored.
//
// A plan has all that the provider filled in, and the provider may refuse that as an argument: a listener reads back
// stickiness { duration = 0 }, where a written duration must be at least 1. What is left out, it fills in again.
func (s *Selection) withoutUnwritten(overrides model.Overrides) model.Overrides {
	overrides.Pins = slices.Clone(overrides.Pins)
	for i, pin := range overrides.Pins {
		o := s.byKey[objectKey{address: pin.Address}]
		if o == nil || !o.isResource() {
			continue
		}
		p := pruner{s.shape(pin.Address).FromSDK()}
		written := s.in.Config.Setting(pin.Address, model.AttributePath(pin.Attribute)).Value
		planned := o.Desired.Get(pin.Attribute)
		if pin.Appends {
			planned = model.Value{}
		}
		overrides.Pins[i].Value = p.prune(pin.Shape, pin.Value, planned, []model.Value{written})
	}
	return overrides
}

type pruner struct {
	// storesZeros is set for a provider that cannot tell a block of zero values from none.
	storesZeros bool
}

// prune works on the objects in v. written has what the configuration writes at this place, in any item of the lists above it.
func (p pruner) prune(shape *model.Shape, v, planned model.Value, written []model.Value) model.Value {
	switch {
	case shape == nil || slices.ContainsFunc(written, model.Value.Unknown):
	case shape.Is(model.ObjectForm) && v.Kind() == model.Map:
		for _, entry := range v.Entries() {
			v = v.With(entry.Key, p.field(shape.Fields[entry.Key], entry.Value, planned.Get(entry.Key), writtenAt(written, entry.Key)))
		}
	case v.Kind() == model.List && shape.Element.Is(model.ObjectForm):
		items := slices.Clone(v.Items())
		for i, at := range match.Items(planned.Items(), items) {
			items[i] = p.prune(shape.Element, items[i], planned.Item(at), written)
		}
		return model.ListValue(items...).MarkLike(v)
	}
	return v
}

func (p pruner) field(shape *model.Shape, v, planned model.Value, written []model.Value) model.Value {
	if shape == nil || shape.Required || len(written) > 0 {
		return p.prune(shape, v, planned, written)
	}
	isBlankBlock := p.storesZeros && shape.Block && isBlank(v)
	if v.Equal(planned) || isBlankBlock {
		return model.NullValue()
	}
	return p.prune(shape, v, planned, nil)
}

// writtenAt returns the values that are written for a field, in objects or in lists of them.
func writtenAt(written []model.Value, name string) (found []model.Value) {
	for _, v := range written {
		if field := v.Get(name); !field.Unset() {
			found = append(found, field)
		}
		found = append(found, writtenAt(v.Items(), name)...)
	}
	return found
}

// isBlank reports whether a value has nothing but zero values in it.
func isBlank(v model.Value) bool {
	if !v.Collection() {
		return v.Zero()
	}
	return !slices.ContainsFunc(v.Members(), func(member model.Value) bool { return !isBlank(member) })
}
