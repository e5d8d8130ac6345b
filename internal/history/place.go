package history

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// Question is a diff whose cause is wanted.
type Question struct {
	Change *model.Change
	Diff   *model.Diff
	// Node is the diff's place in the tree that Aligner made. It is nil for an event or an output.
	Node    *align.Node
	Aligner *align.Aligner
}

type attributeKey struct {
	address model.Address
	name    string
}

// attribute is what a revision asks for in one top-level attribute, or in all of an instance.
type attribute struct {
	value model.Value
	// overlay lays the value over the tree that aligner made.
	overlay *align.Configured
	aligner *align.Aligner
}

func (v *revision) attribute(address model.Address, name string) *attribute {
	return v.attributes.Get(attributeKey{address, name}, func() *attribute {
		if name == "" {
			return &attribute{value: v.config.Setting(address, model.Path{}).Value}
		}
		value := v.config.Setting(address, model.AttributePath(name)).Value
		if value.Unknown() {
			value = v.config.Document(address, name)
		}
		return &attribute{value: value}
	})
}

// place reads what the commits ask for at a diff's place, so that readings of one meaning are equal.
type place struct {
	Question
	// now is what the files on disk ask for.
	now reading
}

// asksPrevious is the reading of a commit that asks for the value in state. No other is equal to it.
var asksPrevious = reading{value: model.NullValue(), formula: model.Digest{1}}

func (p *place) isCreate() bool { return p.Diff.Event() && p.Diff.Action == model.Create }

func (p *place) isAboutExistence() bool {
	return p.Diff.Event() && p.Diff.Action != model.Read && p.Diff.Action != model.Update && p.Diff.Action != model.Replace
}

// read returns what a revision asks for. A value that means the desired one reads as now, and one that means the previous one as asksPrevious.
func (p *place) read(v *revision, address model.Address) reading {
	r, overlay := p.readAsWritten(v, address)
	switch {
	case r.equal(p.now) || r.value.HoldsUnknown():
		return r
	case p.Node == nil:
		if p.asksStoredWhole(r) {
			return asksPrevious
		}
	case r.missing:
	case r.value.Unset() && p.Node.IsArgument():
		// Any other value may be the provider's default, or not.
		if overlay.IsDefault(p.Node, align.Previous) {
			return asksPrevious
		}
	case !p.Diff.Desired.HoldsUnknown() && overlay.Gives(p.Node, align.Desired):
		return p.now
	case overlay.Gives(p.Node, align.Previous):
		return asksPrevious
	}
	return r
}

// asksStoredWhole reports whether a reading of an event or an output agrees with state.
func (p *place) asksStoredWhole(r reading) bool {
	switch stored := p.Change.Previous; {
	case p.Diff.Address.Mode() == model.Output:
		return isSameOutput(r.value, stored)
	case p.Diff.Action == model.Delete || p.Diff.Action == model.Forget:
		return !r.missing
	}
	return r.missing && p.isAboutExistence()
}

// isSameOutput allows for an output that is null, which the engines do not store.
func isSameOutput(a, b model.Value) bool {
	if a.Unset() {
		return b.Unset()
	}
	return a.Equal(b)
}

// readAsWritten returns what a revision asks for, and its value laid over the diff's tree, if the diff has one.
func (p *place) readAsWritten(v *revision, address model.Address) (reading, *align.Configured) {
	presence := v.config.Has(address)
	switch {
	case presence == model.NotWritten:
		return reading{missing: true}, nil
	case p.isAboutExistence() && presence == model.Written:
		return reading{value: model.BoolValue(true)}, nil
	case p.isAboutExistence():
		return reading{value: model.UnknownValue()}, nil
	}
	a := v.attribute(address, p.Diff.Path.Attribute())
	if p.Node == nil {
		return reading{value: a.value}, nil
	}
	if a.aligner != p.Aligner {
		a.overlay, a.aligner = p.Aligner.Configured(p.Change, a.value), p.Aligner
	}
	r := reading{missing: a.overlay.LacksItemAround(p.Node), value: a.overlay.At(p.Node)}
	switch {
	case r.value.HoldsUnknown(), p.Node.InDocument():
	case r.value.Unset():
		r.value = model.Value{}
	default:
		r.value = align.AsString(r.value)
	}
	return r, a.overlay
}

// readFormula is read, but tells unknown values apart by how they are computed.
func (p *place) readFormula(v *revision, address model.Address) reading {
	r := p.read(v, address)
	if r.value.HoldsUnknown() {
		r.formula = v.config.Formula(address, p.Diff.Path)
	}
	return r
}

// isAsPlanned reports whether the files on disk are those that made the plan, as far as this place goes.
func (p *place) isAsPlanned(disk *revision, planned model.Config) bool {
	d := p.Diff
	switch {
	case d.Event():
		return p.now.missing == (d.Action == model.Delete || d.Action == model.Forget)
	case p.Node == nil:
		isUnsure := p.now.value.HoldsUnknown() || d.Desired.HoldsUnknown()
		return isUnsure || isSameOutput(p.now.value, d.Desired) || len(planned.Setting(d.Address, d.Path).Reads) > 0
	}
	_, overlay := p.readAsWritten(disk, d.Address)
	if overlay == nil {
		return false
	}
	if !p.now.value.Unset() && overlay.Gives(p.Node, align.Desired) {
		return true
	}
	// What reads other resources takes their planned values in the plan, and those in state here.
	setting := planned.Setting(d.Address, model.AttributePath(d.Path.Attribute()))
	asPlanned := p.Aligner.Configured(p.Change, setting.Value)
	written := asPlanned.At(p.Node)
	mayBeUnset := written.Unset() || written.Unknown()
	if mayBeUnset && p.now.value.Unset() {
		return overlay.Gives(p.Node, align.Desired)
	}
	return len(setting.Reads) > 0 && asPlanned.Gives(p.Node, align.Desired)
}
