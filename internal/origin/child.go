package origin

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// Many objects read back what other resources have attached to them: a network lists its subnets, a role its
// inline policies, a bucket has its policy. The refresh then finds a change in the parent that nobody made outside.

// fromManagedChild recognises a parent's copy of what another resource of the configuration manages.
func fromManagedChild(f *finding) model.Verdict {
	if f.Planned || f.Origin != model.Drift {
		return noOpinion
	}
	element, removed := f.copiedElement()
	if element.Empty() {
		return noOpinion
	}
	managing := func(side align.Side) []*child {
		return f.resource.managing(f.Path.Attribute(), element, side)
	}
	if removed {
		// Only a child that was deleted outside is still there to be found.
		f.copyOf = slices.DeleteFunc(managing(align.Previous), func(c *child) bool { return c.values[align.Previous].Equal(c.values[align.Live]) })
		return noOpinion
	}
	found := managing(align.Live)
	isNew := f.Previous.Empty() && len(f.node.Steps) <= 2
	switch {
	case len(found) == 0:
		return noOpinion
	case !isNew && len(managing(align.Previous)) == 0:
		f.copyOf = found // the child has drifted
		return noOpinion
	}
	return certain(model.Normalization, "It is a copy of what "+found[0].address.String()+" manages; nothing was changed outside Terraform.")
}

// copiedElement returns the item of a top-level list that f lies in, or the top-level
// document. It is the live one, or the previous one where that is gone.
func (f *finding) copiedElement() (element model.Value, removed bool) {
	steps, attribute := f.node.Steps, f.change.Live.Get(f.Path.Attribute())
	inList := len(steps) > 1 && !steps[1].InDocument && !steps[1].IsNamed()
	switch {
	case inList && len(steps) == 2 && f.Live.Unset():
		return f.node.Values[align.Previous], true
	case inList:
		return attribute.Item(steps[1].Index), false
	case strings.HasPrefix(attribute.Reveal(), "{"):
		return attribute, false
	}
	return model.Value{}, false
}

// traceCopies links each copy of a child that has drifted to the child's own diffs.
func (c changedResources) traceCopies(r *resource) {
	for _, f := range r.attributes {
		for _, manager := range f.copyOf {
			for _, other := range c.byAddress[manager.address] {
				f.follow(filter(other.findings, func(cause *finding) bool {
					isGone := cause.Event() && cause.Live.Unset() && !cause.Previous.Unset()
					return cause.changedOutside() || isGone
				})...)
			}
		}
	}
}

// child is a managed object that may be attached to another.
type child struct {
	address      model.Address
	resourceType string
	id           model.Value
	kind         func() []string
	values       [2]model.Value
	// isInStep is set where the plan leaves it as it is.
	isInStep bool
	// leaves is by side, as values is.
	leaves [2]func() leafSet
	// fields has the canonical text of each plain attribute, by side.
	fields [2]func() map[string]string
}

// childIndex finds objects by their id, and by the strings in their top-level attributes that name a parent that has drifted.
type childIndex map[string][]*child

var parentIdentifiers = [...]string{"id", "name", "arn"}

func (in Input) indexChildren(aligner *align.Aligner, changes []model.Change) childIndex {
	index, unchanged := childIndex{}, in.Plan.NearDrift
	for i := range changes {
		c := &changes[i]
		hasOpenChanges := in.Baseline.MayHaveOpenChanges(c.Address) && len(in.Baseline.Of(aligner, c).OpenChanges()) > 0
		if hasOpenChanges && in.Plan.Objects != nil {
			unchanged = in.Plan.Unchanged // the plan shows no drift there, so nothing is listed as near it
		}
		if c.Previous != c.Live || hasOpenChanges {
			index.addParent(c)
		}
	}
	for i := range in.Plan.Changes {
		if c := &in.Plan.Changes[i]; c.Deposed == "" {
			index.add(c.Address, c.Previous, c.Live, c.Action == model.NoOp)
		}
	}
	for _, address := range unchanged {
		object := in.Plan.Objects.Object(address)
		index.add(address, object, object, true)
	}
	return index
}

// addParent makes the index find what names an object. It comes before any child is added.
func (index childIndex) addParent(c *model.Change) {
	for _, attribute := range parentIdentifiers {
		index[c.Live.Get(attribute).Reveal()] = nil
	}
}

func (index childIndex) add(address model.Address, previous, live model.Value, isInStep bool) {
	if address.Mode() != model.Managed {
		return
	}
	object := cmp.Or(live, previous)
	c := &child{address: address, resourceType: address.Type(), id: object.Get("id"), values: [2]model.Value{previous, live}, isInStep: isInStep}
	c.kind = sync.OnceValue(func() []string { return wordsIn(c.resourceType + "_" + object.Get("type").Reveal()) })
	for side, v := range c.values {
		c.leaves[side] = sync.OnceValue(func() leafSet { return newLeafSet(v) })
		c.fields[side] = sync.OnceValue(func() map[string]string { return canonicalFields(v) })
	}
	addUnder := func(v model.Value, isID bool) {
		known, namesParent := index[v.Reveal()]
		isNew, isKey := len(known) == 0 || known[len(known)-1] != c, namesParent || isID
		if v.Kind() == model.String && !v.Empty() && isNew && isKey {
			index[v.Reveal()] = append(known, c)
		}
	}
	for _, attribute := range object.Entries() {
		for _, item := range attribute.Value.Items() {
			addUnder(item, attribute.Key == "id")
		}
		addUnder(attribute.Value, attribute.Key == "id")
	}
}

// managers is an answer of [childIndex.managing].
type managers struct {
	attribute string
	element   model.Value
	found     []*child
}

// managing remembers its last answer for each side, because every diff inside a document asks about all of it.
func (r *resource) managing(attribute string, element model.Value, side align.Side) []*child {
	last := &r.lastManagers[side]
	if last.attribute != attribute || last.element != element {
		*last = managers{attribute, element, r.children().managing(r.change, attribute, element, side)}
	}
	return slices.Clone(last.found)
}

// managing returns the children that between them have every value of an element in
// their parent's attribute, or nothing. Whatever they lack was put there from outside.
func (index childIndex) managing(parent *model.Change, attribute string, element model.Value, side align.Side) (found []*child) {
	wanted := leavesOf(nil, attribute, element)
	account := func(c *child) {
		count := len(wanted)
		if wanted = slices.DeleteFunc(wanted, c.leaves[side]().has); len(wanted) < count {
			found = append(found, c)
		}
	}
	fields := canonicalFields(element)
	id, parentType, kind := element.Get("id"), parent.Address.Type(), wordsIn(attribute)
	// The parent's own name says nothing of the kind, unless there is no other, as for a route in a route table.
	if own := slices.DeleteFunc(slices.Clone(kind), func(word string) bool { return slices.Contains(wordsIn(parentType), word) }); len(own) > 0 {
		kind = own
	}
	for _, attribute := range parentIdentifiers {
		for _, c := range index[parent.Live.Get(attribute).Reveal()] {
			if len(wanted) == 0 {
				break
			}
			hasSameID, isSameKind := !id.Empty() && id.Equal(c.id), c.resourceType != parentType && c.isKindOf(kind)
			fits := hasSameID || isSameKind
			if fits && c.address != parent.Address && c.mayBe(element, fields, side) {
				account(c)
			}
		}
	}
	if len(found) > 0 {
		// An association, as of a subnet with a route table, names the child and not the parent.
		for _, c := range index[id.Reveal()] {
			if id.Equal(c.id) {
				account(c)
			}
		}
	}
	if len(wanted) > 0 {
		return nil
	}
	return found
}

// mayBe reports whether c agrees with an element on each plain field that both have.
func (c *child) mayBe(element model.Value, fields map[string]string, side align.Side) bool {
	return !slices.ContainsFunc(element.Entries(), func(field model.Entry) bool {
		own := c.values[side].Get(field.Key)
		bothZero := own.Zero() && field.Value.Zero()
		return own.Scalar() && field.Value.Scalar() && !bothZero && !own.Equal(field.Value) && c.fields[side]()[field.Key] != fields[field.Key]
	})
}

func canonicalFields(object model.Value) map[string]string {
	fields := map[string]string{}
	for _, field := range object.Entries() {
		fields[field.Key] = canonical(field.Value)
	}
	return fields
}

// isKindOf reports whether c is the sort of thing that an attribute lists, by a word of the attribute's name that
// c's type, or its attribute "type", has too. Otherwise an egress rule would vouch for an ingress rule with its values.
func (c *child) isKindOf(words []string) bool {
	return slices.ContainsFunc(c.kind(), func(word string) bool { return slices.Contains(words, word) })
}

var singular = strings.NewReplacer("ies_", "y_", "s_", "_")

// wordsIn returns the words of a name, in the singular.
func wordsIn(name string) []string {
	return strings.FieldsFunc(singular.Replace(strings.ToLower(name)+"_"), func(r rune) bool { return r == '_' })
}

// leaf is a scalar that is set, with the name of the nearest field above it.
type leaf struct{ name, text string }

func leavesOf(leaves []leaf, name string, v model.Value) []leaf {
	if v.Scalar() && !v.Zero() {
		return append(leaves, leaf{name, canonical(v)})
	}
	for _, item := range v.Items() {
		leaves = leavesOf(leaves, name, item)
	}
	for _, entry := range v.Entries() {
		leaves = leavesOf(leaves, entry.Key, entry.Value)
	}
	return leaves
}

// canonical returns a scalar's text, and that of a JSON document without its layout.
func canonical(v model.Value) string {
	if parsed, format, ok := document.Parse(v.Reveal()); ok && format == document.JSON {
		return parsed.RevealJSON()
	}
	return v.Reveal()
}

// leafSet is all that an object holds.
type leafSet struct {
	leaves       map[leaf]bool
	names, texts map[string]bool
}

func newLeafSet(object model.Value) leafSet {
	s := leafSet{map[leaf]bool{}, map[string]bool{}, map[string]bool{}}
	for _, attribute := range object.Entries() {
		s.names[attribute.Key] = true
	}
	for _, l := range leavesOf(nil, "", object) {
		s.leaves[l], s.names[l.name], s.texts[strings.ToLower(l.text)] = true, true, true
	}
	return s
}

// has looks for a leaf under its own name, or where the object has no field of that name, under
// any: a group's cidr_blocks is a rule's cidr_ipv4, and enabled = true a status of "Enabled".
func (s leafSet) has(l leaf) bool {
	switch {
	case s.names[l.name]:
		return s.leaves[l]
	case l.text == "true":
		return s.texts[l.name]
	}
	return s.texts[strings.ToLower(l.text)]
}

// fromOtherManager names a second resource that manages what the plan would change: a rule beside a group's
// inline ones, or the same object under two addresses. Each apply then undoes the other resource's work.
func fromOtherManager(f *finding) model.Verdict {
	isGuessedEdit := f.Origin == model.Edit && !f.Certain
	mayBeDrift := f.Origin == model.Drift || isGuessedEdit
	if !f.Planned || f.Desired.HoldsUnknown() || !mayBeDrift {
		return noOpinion
	}
	var others []*child
	for _, c := range f.resource.children()[f.change.Live.Get("id").Reveal()] {
		// An id alone proves nothing: some providers give one to objects in different places, or to all of a type.
		if c.isInStep && c.resourceType == f.Address.Type() && c.values[align.Live].Equal(f.change.Live) {
			others = append(others, c)
		}
	}
	if element, removed := f.copiedElement(); len(others) == 0 && !removed && !element.Empty() {
		others = f.resource.managing(f.Path.Attribute(), element, align.Live)
	}
	if len(others) == 0 {
		return noOpinion
	}
	f.Fix = "Manage it in only one of " + f.Address.String() + " and " + others[0].address.String() + "."
	return f.because("Both " + f.Address.String() + " and " + others[0].address.String() + " manage this, so each apply undoes the other's value.")
}
