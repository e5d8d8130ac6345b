package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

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
func (x *Export) Adopt(adoptions []Adoption) {
	type place struct {
		block     *block
		attribute string
	}
	var places []place
	byPlace := map[place][]Adoption{}
	for _, a := range adoptions {
		if m, _ := x.config.sources.find(a.Address.Block()); m != nil && m.remote {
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
			x.edit(agreed.splices...)
			changes.add(agreed.members)
		}
	}
	x.edit(changes.splices()...)
}

// noteInput names the user's own line that feeds an attribute in a remote module.
func (x *Export) noteInput(a Adoption) {
	if at := x.config.trace(a.Address, model.AttributePath(a.Attribute)).origin; at.expr != nil && at.attribute.file != nil {
		if m := x.config.sources.modules[at.scope.in.module.path]; m != nil && !m.remote {
			x.Note("%s: %s comes from %s, where you can set it to %s.", a.Address, a.Attribute, x.whence(at), describe(a.To))
		}
	}
}

// agree returns the edits of an attribute, provided that they suit every instance that shares its text.
func (x *Export) agree(b *block, adoptions []Adoption) *adopter {
	var first *adopter
	same := len(adoptions) == len(x.instancesOf(b))
	for _, a := range adoptions {
		in := x.config.instanceOf(a.Address)
		planned := in.module.block(a.Address.Block())
		if planned == nil {
			return nil
		}
		ad := &adopter{export: x, Adoption: a}
		ad.member(body{planned, x.config.scopeOf(in, planned, a.Address.Key())}, shift{
			path: model.AttributePath(a.Attribute), shape: x.schemas[a.Address.Type()].Member(model.Step{Name: a.Attribute}), from: a.From, to: a.To,
		})
		if first == nil {
			first = ad
		}
		same = same && slices.Equal(ad.splices, first.splices) && slices.EqualFunc(ad.members, first.members, memberChange.equal)
		if !same && len(ad.splices)+len(ad.members)+len(first.splices)+len(first.members) > 0 {
			x.Note("%s: %s is not adopted: all %d instances share it at %s, and their live values differ.",
				a.Address.Block(), a.Attribute, len(x.instancesOf(b)), x.config.trace(a.Address, model.AttributePath(a.Attribute)).source)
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
}

func (s shift) below(step model.Step, from, to model.Value) shift {
	return shift{s.path.Child(step), s.shape.Member(step), from, to}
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

func (s shift) name() string { return s.path.Steps()[len(s.path.Steps())-1].Name }

// adopter works out the edits for one attribute of one instance.
type adopter struct {
	Adoption
	export *Export

	splices []splice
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
func (ad *adopter) refer(at spot, s shift) {
	if keys := s.keys(model.KeyStep); len(keys) > 0 && !s.from.Sensitive() && !s.to.Sensitive() {
		for _, key := range keys {
			ad.refer(at.below(model.Step{Kind: model.KeyStep, Name: key.name()}), key)
		}
		return
	}
	remedy := "set it to " + describe(s.to)
	if s.to.Unset() {
		remedy = "remove it"
	}
	ad.refuse(s, "it is not a literal, but comes from "+ad.export.whence(ad.export.config.follow(at).origin)+"; "+remedy+" there")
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

func (ad *adopter) expression(at spot, s shift) {
	switch e := at.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		ad.expression(at.at(e.Expression), s)
		return
	case *hclsyntax.ObjectConsExpr:
		if s.isOpen(model.Map) && at.attribute.json == nil {
			ad.object(at, e, s.keys(model.KeyStep))
			return
		}
	case *hclsyntax.TupleConsExpr:
		if s.isOpen(model.List) && at.attribute.json == nil && ad.tuple(at, e, s) {
			return
		}
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) > 0 && !e.ExpandFinal && at.attribute.json == nil && ad.call(at, e, s) {
			return
		}
	}
	switch {
	case !isLiteral(at.expr):
		ad.refer(at, s)
	case fromCty(valueOf(at.expr, nil)).Equal(s.to):
	case ad.writable(s, at.location()):
		ad.replace(at, s.to)
	}
}

// isOpen reports whether a shift can be made member by member.
func (s shift) isOpen(kind model.Kind) bool {
	return (s.to.Kind() == kind || s.to.Unset()) && (s.from.Kind() == kind || s.from.Unset()) && !s.to.Sensitive() && !s.from.Sensitive()
}

func isLiteral(expr hclsyntax.Expression) bool {
	return len(expr.Variables()) == 0 && len(functionsIn(expr)) == 0
}

func (ad *adopter) replace(at spot, v model.Value) {
	f, old := at.attribute.file, at.expr.Range()
	if at.attribute.json != nil {
		ad.splices = append(ad.splices, splice{f, spanOf(at.attribute.json.Range()), sequenceEscaper.Replace(v.RevealJSON())})
		return
	}
	text, fits := formatHeredoc(at.attribute.textOf(at.expr), v.Reveal())
	if !fits {
		text = f.formatValue(v, f.indentAt(old.Start.Byte))
	}
	ad.splices = append(ad.splices, splice{f, spanOf(old), text})
}

func (ad *adopter) object(at spot, e *hclsyntax.ObjectConsExpr, keys []shift) {
	index := ad.export.config.indexObject(e, at.scope)
	c, r := objectContainer(at.attribute.file, e), newRearrangement()
	var added []string
	for _, key := range keys {
		i, written := index.byKey[key.name()]
		switch {
		case written && key.to.Kind() == model.Absent && isLiteral(e.Items[i].ValueExpr):
			r.removed[i] = true
		case written:
			ad.expression(at.at(e.Items[i].ValueExpr), key)
		case !key.to.Unset() && ad.writable(key, at.location()):
			added = append(added, formatKey(key.name())+" = "+c.file.formatValue(key.to, c.valueIndent()))
		}
	}
	r.add(len(e.Items)-1, added...)
	ad.splices = append(ad.splices, c.rearrange(r)...)
}

func (ad *adopter) tuple(at spot, e *hclsyntax.TupleConsExpr, s shift) bool {
	written := make([]model.Value, len(e.Exprs))
	for i, item := range e.Exprs {
		written[i] = fromCty(ad.export.config.eval(item, at.scope))
	}
	edits, matched := alignItems(written, s)
	if !matched {
		return false
	}
	c, r := listContainer(at.attribute.file, e), newRearrangement()
	for _, edit := range edits {
		switch {
		case edit.added() && ad.writable(edit.shift, at.location()):
			r.add(edit.position, c.file.formatValue(edit.to, c.valueIndent()))
		case edit.added():
		case edit.to.Kind() == model.Absent && isLiteral(e.Exprs[edit.position]):
			r.removed[edit.position] = true
		default:
			ad.expression(at.at(e.Exprs[edit.position]), edit.shift)
		}
	}
	ad.splices = append(ad.splices, c.rearrange(r)...)
	return true
}

// call adopts into the arguments of the functions that pass them on, and reports whether e is one.
func (ad *adopter) call(at spot, e *hclsyntax.FunctionCallExpr, s shift) bool {
	switch e.Name {
	case "toset", "tolist", "tomap":
	case "jsonencode", "yamlencode":
		from, to, parsed := ad.Parse(s.path, s.from.Reveal(), s.to.Reveal())
		if !parsed || s.from.Sensitive() || s.to.Sensitive() {
			return false
		}
		if from.Equal(to) {
			ad.refuse(s, "only its layout differs, which "+e.Name+" decides, at "+at.location().String())
			return true
		}
		s.shape, s.from, s.to = nil, from, to
	case "merge":
		return s.isOpen(model.Map) && ad.merge(at, e.Args, s)
	default:
		return false
	}
	ad.expression(at.at(e.Args[0]), s)
	return true
}

// merge adopts each key in the object that sets it, and a new key in the last object that is written out.
func (ad *adopter) merge(at spot, args []hclsyntax.Expression, s shift) bool {
	keys := make([][]shift, len(args))
	for _, key := range s.keys(model.KeyStep) {
		place := at.below(model.Step{Kind: model.KeyStep, Name: key.name()})
		near := ad.export.config.follow(place).near.expr.Range()
		holder := -1
		for i, arg := range args {
			_, isObject := arg.(*hclsyntax.ObjectConsExpr)
			if isObject && (key.from.Unset() || arg.Range().ContainsOffset(near.Start.Byte)) {
				holder = i
			}
		}
		if holder < 0 {
			ad.refer(place, key)
		} else {
			keys[holder] = append(keys[holder], key)
		}
	}
	for i, arg := range args {
		if len(keys[i]) > 0 {
			ad.object(at.at(arg), arg.(*hclsyntax.ObjectConsExpr), keys[i])
		}
	}
	return true
}
