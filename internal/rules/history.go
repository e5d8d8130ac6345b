package rules

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// history is one instance in two plans: as it was reviewed, and as it is now.
// Where nothing was applied, they are the same plan.
type history struct {
	baseline    *Baseline
	reached     stage
	before, now Sighting
	was, is     *model.Change

	// old is the record of the object as it was, or nil.
	old *object
	// verdicts has those on planned diffs, by their place and by each place above it.
	verdicts, verdictsBelow map[place]Verdict
	// renewed is set where the apply made a new object.
	renewed bool
	// earlier has the leaves of was.
	earlier map[place]Leaf
}

// object returns the instance's new record, or nil if there is nothing to keep.
func (h *history) object(verdicts []Verdict, rules *Set) *object {
	h.old = h.baseline.find(h.was)
	h.index(verdicts)
	if h.is.Previous.Unset() {
		return h.missingObject()
	}
	if h.is.Live.Unset() {
		return h.old
	}
	wanted := h.wanted(rules)
	if wanted == nil {
		return nil
	}
	o := &object{ID: quickPrint(h.is.Previous.Get("id")), Leaves: map[place]entry{}}
	secrets := secretsOf(h.was, h.is)
	if secrets.in(h.is.Previous.Get("id")) {
		o.ID = h.baseline.hasher.conceal(o.ID)
	}
	for name, leaves := range h.attributes() {
		entries, surprising := h.attribute(name, leaves)
		if surprising || wanted(name) {
			for _, e := range entries {
				o.Leaves[placeOf(e.Path.Steps())] = h.baseline.concealed(e, secrets)
			}
		}
	}
	if len(o.Leaves) == 0 {
		return nil
	}
	return o
}

func (h *history) index(verdicts []Verdict) {
	h.verdicts, h.verdictsBelow = map[place]Verdict{}, map[place]Verdict{}
	for _, v := range verdicts {
		if v.Action == model.Move || v.Action == model.Import {
			continue
		}
		at := placeOf(v.Path.Steps())
		h.verdicts[at] = v
		for above := range at.enclosing() {
			// Of several diffs inside one leaf, an edit that is still to be made speaks for all.
			if other, found := h.verdictsBelow[above]; !found || other.Applied || !other.MayBeEdit() && !v.Applied {
				h.verdictsBelow[above] = v
			}
		}
		h.renewed = h.renewed || v.Applied && (v.Destroys() || v.Action == model.Create)
	}
	sameID := h.is.Previous.Get("id").Equal(h.was.Live.Get("id"))
	h.renewed = h.renewed && (h.reached == applied || h.reached == failed && !sameID)
}

// missingObject records that an object which was deleted outside was left so.
// State has forgotten it by now, so its create would look like a new resource.
func (h *history) missingObject() *object {
	create, found := h.verdicts[""]
	if !found || create.Action != model.Create || create.Applied && h.reached >= applied || create.MayBeEdit() {
		return nil
	}
	asked := eventPrint(create.Diff)
	if secretsOf(h.was).in(create.Desired) {
		asked = h.baseline.hasher.conceal(asked)
	}
	return &object{ID: absent, Leaves: map[place]entry{"": {Asked: asked, Stored: absent}}}
}

// wanted returns the test for the attributes to record, or nil where none can be.
func (h *history) wanted(rules *Set) func(attribute string) bool {
	if rules == nil {
		return func(string) bool { return true }
	}
	selectors, known := rules.Reaching(h.is.Address), map[place]bool{}
	if o := h.baseline.workspaces[h.baseline.workspace][addressInState(h.was)]; o != nil {
		for at := range o.Leaves {
			known[at.attribute()] = true
		}
	}
	for at, v := range h.verdicts {
		if h.reached >= applied && !v.Applied && !v.KnockOn() {
			known[at.attribute()] = true
		}
	}
	if len(selectors) == 0 && len(known) == 0 && (h.reached < applied || len(h.verdicts) == 0) {
		return nil
	}
	return func(attribute string) bool {
		return known[attributePlace(attribute)] ||
			slices.ContainsFunc(selectors, func(s model.Selector) bool { return s.Reaches(h.is.Address, attribute) })
	}
}

// attributes returns the instance's leaves by top-level attribute.
func (h *history) attributes() map[string][]Leaf {
	leaves := h.now.Leaves(h.is)
	earlier := leaves
	if h.was != h.is {
		was := *h.was
		if was.Live.Unset() {
			// A create is one diff, so its leaves are those of the object that it asks for.
			was.Action, was.Previous, was.Live = model.NoOp, was.Desired, was.Desired
		}
		earlier = h.before.Leaves(&was)
	}
	h.earlier = make(map[place]Leaf, len(earlier))
	for _, leaf := range earlier {
		if h.was.Live.Unset() {
			leaf.Previous, leaf.Live = model.Value{}, model.Value{}
		}
		h.earlier[placeOf(leaf.Path.Steps())] = leaf
	}
	byName := map[string][]Leaf{}
	for _, leaf := range leaves {
		if !leaf.Path.IsWhole() {
			byName[leaf.Path.Attribute()] = append(byName[leaf.Path.Attribute()], leaf)
		}
	}
	return byName
}

// leafEntry is an entry with its leaf. Its fingerprints are not concealed yet.
type leafEntry struct {
	Leaf
	entry
}

// attribute returns the entries of one attribute, and whether the apply gave any of them a value that nobody planned.
func (h *history) attribute(name string, leaves []Leaf) (entries []leafEntry, surprising bool) {
	settled := true
	for _, leaf := range leaves {
		e, surprised := h.entry(leaf)
		entries, surprising = append(entries, leafEntry{leaf, e}), surprising || surprised
		settled = settled && (e.Asked == quickPrint(leaf.Desired) && e.Asked != unsettled)
	}
	if len(leaves[0].Path.Steps()) == 1 {
		return entries, surprising
	}
	whole := leafEntry{Leaf: Leaf{model.AttributePath(name), h.is.Previous.Get(name), h.is.Live.Get(name), h.is.Desired.Get(name)}}
	if whole.Stored = quickPrint(whole.Previous); settled {
		whole.Asked = quickPrint(whole.Desired)
	}
	return append(entries, whole), surprising
}
