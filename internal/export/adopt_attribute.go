package export

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// adoption asks that an attribute of an instance, for which the configuration now gives From, give To.
type adoption struct {
	Address   model.Address
	Attribute string
	From, To  model.Value
	// Diffs has those that this ends.
	Diffs []*model.Diff
}

func (a adoption) place() attributeOf { return attributeOf{a.Address, a.Attribute} }

// adopt writes live values into the literals that give them. For any other expression it says where the value comes from.
// It returns the diffs that it has ended, and those of them that the patch ends too.
func (x *draft) adopt(adoptions []adoption) (written, inPatch []*model.Diff) {
	type argument struct {
		block *tfconfig.Block
		name  string
	}
	var adopters []*adopter
	var shared []*sharedEdit
	for _, a := range adoptions {
		if ad := x.adopterFor(a); ad != nil {
			adopters, shared = append(adopters, ad), append(shared, ad.shared...)
		}
	}
	var all edits
	for _, same := range groupBy(adopters, func(ad *adopter) argument { return argument{ad.block, ad.Attribute} }) {
		if x.agree(same) {
			all.add(same[0].edits)
		}
	}
	all.add(distinctEdits(x.harmless(shared)))
	x.add(all.allSplices()...)
	written = x.written(adopters, all)
	return written, x.choosePatch(written)
}

// adopterFor works out the edits of one instance's attribute, or nil if its block is not at hand.
func (x *draft) adopterFor(a adoption) *adopter {
	m, written := x.sources.Find(a.Address.Block())
	planned, declared := x.config.Body(a.Address)
	if written == nil || !declared {
		x.editable(a.Address) // for its note
		return nil
	}
	ad := &adopter{adoption: a, export: x, block: written}
	ad.member(planned, valueChange{
		path: model.AttributePath(a.Attribute), shape: x.schemas[a.Address.Type()].Member(model.Step{Name: a.Attribute}), from: a.From, to: a.To,
	})
	if m.Remote && !ad.isEmpty() {
		x.editable(a.Address)
		ad.edits, x.refused[a.place()] = edits{}, true
	}
	return ad
}

// agree reports whether all instances of a block ask for the same edits of an argument's own text.
func (x *draft) agree(adopters []*adopter) bool {
	first, instances := adopters[0], len(x.instancesOf(adopters[0].block))
	if !slices.ContainsFunc(adopters, func(ad *adopter) bool { return !ad.isEmpty() }) {
		return false
	}
	same := len(adopters) == instances && len(groupBy(adopters, (*adopter).key)) == 1
	if !same {
		for _, ad := range adopters {
			x.refused[ad.place()] = true
		}
		x.note("%s: %s is not adopted: all %d instances share it at %s, and their live values differ.",
			first.Address.Block(), first.Attribute, instances, x.config.Locate(first.Address, model.AttributePath(first.Attribute)).Source)
	}
	return same
}

// valueChange is a part of an attribute, with the value that it has and the one that it is to get.
type valueChange struct {
	path     model.Path
	shape    *model.Shape
	from, to model.Value
	// inDocument is set within JSON or YAML, which has no shape and no sets.
	inDocument bool
}

func (s valueChange) below(step model.Step, from, to model.Value) valueChange {
	return valueChange{s.path.Child(step), s.shape.Member(step), from, to, s.inDocument}
}

// keys returns the changes of the members that differ.
func (s valueChange) keys(kind model.StepKind) (changes []valueChange) {
	for _, e := range model.MapValue(slices.Concat(s.from.Entries(), s.to.Entries())...).Entries() {
		if from, to := s.from.Get(e.Key), s.to.Get(e.Key); !from.Equal(to) {
			changes = append(changes, s.below(model.Step{Kind: kind, Name: e.Key}, from, to))
		}
	}
	return changes
}

// firstKey returns the path of the first member that differs, or else the change's own.
func (s valueChange) firstKey() model.Path {
	if keys := s.keys(model.KeyStep); len(keys) > 0 {
		return keys[0].path
	}
	return s.path
}

func (s valueChange) isSecret() bool {
	bySchema := s.shape != nil && s.shape.Sensitive
	// To rewrite a script around credentials that stay as they are puts nothing new into its file.
	_, from, fromIsDocument := s.from.WithoutCredentials()
	_, to, toIsDocument := s.to.WithoutCredentials()
	if fromIsDocument && toIsDocument && from == to {
		return bySchema
	}
	return bySchema || s.from.HoldsSecret() || s.to.HoldsSecret()
}

func (s valueChange) step() model.Step { return s.path.Steps()[len(s.path.Steps())-1] }

func (s valueChange) name() string { return s.step().Name }

// adopter works out the edits for one attribute of one instance.
type adopter struct {
	adoption
	export *draft
	block  *tfconfig.Block
	// hops counts the references that have been followed away from the block.
	hops int

	edits
	shared []*sharedEdit
}

// describe returns a live value for a note, or only names it if it is long or secret.
func describe(v model.Value) string {
	const longest = 80
	if text := v.Brief(longest + 1); len(text) <= longest && !v.HoldsSecret() {
		return text
	}
	return "the live value"
}

func (ad *adopter) refuse(s valueChange, why string) {
	ad.export.refused[ad.place()] = true
	ad.export.note("%s: %s is not adopted: %s.", ad.Address, s.path, why)
}

// trace adopts what an expression only passes on, key by key if need be. Where it cannot, it says where the value comes from.
func (ad *adopter) trace(at eval.Expr, s valueChange, below ...model.Step) {
	place := at.Locate(below...)
	if ad.follow(at, place, s) {
		return
	}
	if keys := s.keys(model.KeyStep); len(keys) > 0 && s.isOpen(model.Map) {
		for _, key := range keys {
			ad.trace(at, key, slices.Concat(below, []model.Step{key.step()})...)
		}
		return
	}
	remedy := "set it to " + describe(s.to)
	if s.to.Unset() {
		remedy = "remove it"
	}
	ad.refuse(s, "it is not a literal, but comes from "+ad.export.describeSource(place.Origin)+"; "+remedy+" there")
}

// writable reports whether a change's new value can stand in a file, and says why not.
func (ad *adopter) writable(s valueChange, at model.Location) bool {
	switch {
	case s.isSecret():
		ad.refuse(s, "it is sensitive or looks like a credential, and is never written into a file; it is set at "+at.String())
	case s.to.HoldsUnknown():
		ad.refuse(s, "part of it is known only after apply; it is set at "+at.String())
	default:
		return true
	}
	return false
}

// documents returns the change between the JSON or YAML in two strings. If they differ in meaning, both
// are put in their canonical form, so that a part which is only spelled differently is not rewritten.
func (ad *adopter) documents(s valueChange) (_ valueChange, ok bool) {
	from, _, fromParsed := document.Parse(s.from.Reveal())
	to, _, toParsed := document.Parse(s.to.Reveal())
	site := equiv.Site{Type: ad.Address.Type(), Address: ad.Address, Steps: s.path.Steps(), Resource: ad.export.changes[ad.Address].Desired}
	if a, b := ad.export.catalogue.Canonical(site, from), ad.export.catalogue.Canonical(site, to); !a.Equal(b) {
		from, to = a, b
	}
	marked := func(text, parsed model.Value) model.Value {
		return credential.MarkInDocument(text, ad.export.plan.Secrets.Mark(parsed)).RedactCredentials()
	}
	return valueChange{path: s.path, from: marked(s.from, from), to: marked(s.to, to), inDocument: true}, fromParsed && toParsed
}
