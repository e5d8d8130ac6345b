package export

import (
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// Adoption asks that an attribute of an instance, for which the configuration now gives From, give To.
type Adoption struct {
	Address   model.Address
	Attribute string
	From, To  model.Value
	// Parse reads the JSON or YAML in two strings at a path, in one form as far as that leaves them different.
	Parse func(path model.Path, from, to string) (parsedFrom, parsedTo model.Value, ok bool)
}

// Adopt writes live values into the literals of the configuration. For any other expression it says where the value comes from.
func (x *Draft) Adopt(adoptions []Adoption) {
	type place struct {
		block     *tfconfig.Block
		attribute string
	}
	var places []place
	byPlace := map[place][]Adoption{}
	for _, a := range adoptions {
		if m, _ := x.sources.Find(a.Address.Block()); m != nil && m.Remote {
			x.noteInput(a)
		}
		if b := x.editable(a.Address); b != nil {
			p := place{b, a.Attribute}
			if byPlace[p] == nil {
				places = append(places, p)
			}
			byPlace[p] = append(byPlace[p], a)
		}
	}
	changes := bodyChanges{}
	for _, p := range places {
		if agreed := x.agree(p.block, byPlace[p]); agreed != nil {
			x.add(agreed.splices...)
			changes.add(agreed.members)
		}
	}
	x.add(changes.splices()...)
}

// noteInput names the user's own line that feeds an attribute in a remote module.
func (x *Draft) noteInput(a Adoption) {
	if at := x.config.Locate(a.Address, model.AttributePath(a.Attribute)).Origin; at.InFile() {
		if m := x.sources.Modules[at.Module()]; m != nil && !m.Remote {
			x.Note("%s: %s comes from %s, where you can set it to %s.", a.Address, a.Attribute, x.describeSource(at), describe(a.To))
		}
	}
}

// agree returns the edits of an attribute, provided that they suit every instance that shares its text.
func (x *Draft) agree(b *tfconfig.Block, adoptions []Adoption) *adopter {
	var first *adopter
	same := len(adoptions) == len(x.instancesOf(b))
	for _, a := range adoptions {
		planned, declared := x.config.Body(a.Address)
		if !declared {
			return nil
		}
		ad := &adopter{export: x, Adoption: a}
		ad.member(planned, shift{
			path: model.AttributePath(a.Attribute), shape: x.schemas[a.Address.Type()].Member(model.Step{Name: a.Attribute}), from: a.From, to: a.To,
		})
		if first == nil {
			first = ad
		}
		same = same && slices.Equal(ad.splices, first.splices) && slices.EqualFunc(ad.members, first.members, memberChange.equal)
		if !same && len(ad.splices)+len(ad.members)+len(first.splices)+len(first.members) > 0 {
			x.Note("%s: %s is not adopted: all %d instances share it at %s, and their live values differ.",
				a.Address.Block(), a.Attribute, len(x.instancesOf(b)), x.config.Locate(a.Address, model.AttributePath(a.Attribute)).Source)
			return nil
		}
	}
	return first
}

// shift is a part of an attribute that is to change.
type shift struct {
	path     model.Path
	shape    *model.Shape
	from, to model.Value
	// inDocument is set within JSON or YAML, which has no shape and no sets.
	inDocument bool
}

func (s shift) below(step model.Step, from, to model.Value) shift {
	return shift{s.path.Child(step), s.shape.Member(step), from, to, s.inDocument}
}

// keys returns the shifts of the members that differ.
func (s shift) keys(kind model.StepKind) (shifts []shift) {
	for _, e := range model.MapValue(slices.Concat(s.from.Entries(), s.to.Entries())...).Entries() {
		if from, to := s.from.Get(e.Key), s.to.Get(e.Key); !from.Equal(to) {
			shifts = append(shifts, s.below(model.Step{Kind: kind, Name: e.Key}, from, to))
		}
	}
	return shifts
}

// firstKey returns the path of the first member that differs, or else the shift's own.
func (s shift) firstKey() model.Path {
	if keys := s.keys(model.KeyStep); len(keys) > 0 {
		return keys[0].path
	}
	return s.path
}

func (s shift) step() model.Step { return s.path.Steps()[len(s.path.Steps())-1] }

func (s shift) name() string { return s.step().Name }

// adopter works out the edits for one attribute of one instance.
type adopter struct {
	Adoption
	export *Draft

	splices []edit.Splice
	members []memberChange
}

// describe returns a live value for a note, or only names it if it is long or secret.
func describe(v model.Value) string {
	const longest = 80
	if text := v.Brief(longest + 1); len(text) <= longest && !v.HoldsSecret() {
		return text
	}
	return "the live value"
}

func (ad *adopter) refuse(s shift, why string) {
	ad.export.Note("%s: %s is not adopted: %s.", ad.Address, s.path, why)
}

// refer says where a value comes from that cannot be written here.
func (ad *adopter) refer(at eval.Expr, s shift, below ...model.Step) {
	if keys := s.keys(model.KeyStep); len(keys) > 0 && !s.from.Sensitive() && !s.to.Sensitive() {
		for _, key := range keys {
			ad.refer(at, key, slices.Concat(below, []model.Step{key.step()})...)
		}
		return
	}
	remedy := "set it to " + describe(s.to)
	if s.to.Unset() {
		remedy = "remove it"
	}
	ad.refuse(s, "it is not a literal, but comes from "+ad.export.describeSource(at.Locate(below...).Origin)+"; "+remedy+" there")
}

// writable reports whether a shift's new value can stand in a file, and says why not.
func (ad *adopter) writable(s shift, at model.Location) bool {
	switch {
	case s.to.HoldsSecret() || s.from.HoldsSecret() || s.shape != nil && s.shape.Sensitive:
		ad.refuse(s, "it is sensitive, and is never written into a file; it is set at "+at.String())
	case s.to.HoldsUnknown():
		ad.refuse(s, "part of it is known only after apply; it is set at "+at.String())
	default:
		return true
	}
	return false
}
