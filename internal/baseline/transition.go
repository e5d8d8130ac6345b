package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// transition is one instance in two plans: as it was reviewed, and as it is now.
// Where nothing was applied, they are the same plan.
type transition struct {
	baseline    *Baseline
	reached     stage
	before, now View
	was, is     *model.Change

	// old is the record of the object as it was, or nil.
	old *object
	// verdicts has those on planned diffs, by place.
	verdicts map[place]Decided
	// renewed is set where the apply made a new object.
	renewed bool
	// earlier has the leaves of was, and kept says of those that are branches now which values are unchanged.
	earlier map[place]model.Leaf
	kept    map[place]keptValues
}

type keptValues struct{ previous, live, desired bool }

// object returns the instance's new record, or nil if there is nothing to keep.
func (h *transition) object(verdicts []Decided, covering *rules.Set) *object {
	h.old = h.baseline.find(h.was)
	h.index(verdicts)
	if h.is.Previous.Unset() {
		return h.missingObject()
	}
	if h.is.Live.Unset() {
		return h.old
	}
	wanted := h.wanted(covering)
	if wanted == nil {
		return nil
	}
	o := &object{ID: quickPrint(h.is.Previous.Get("id")), Leaves: map[place]entry{}}
	secrets := secretsOf(h.was, h.is)
	if secrets.in(h.is.Previous.Get("id")) {
		o.ID = h.baseline.hasher.conceal(o.ID)
	}
	for name, leaves := range h.attributes() {
		entries, surprising := h.entries(leaves)
		if surprising || wanted(name) {
			for _, e := range entries {
				o.Leaves[e.at] = h.baseline.concealed(e, secrets)
			}
		}
	}
	if len(o.Leaves) == 0 {
		return nil
	}
	return o
}

func (h *transition) index(verdicts []Decided) {
	h.verdicts = map[place]Decided{}
	for _, v := range verdicts {
		if v.Action == model.Move || v.Action == model.Import {
			continue
		}
		h.verdicts[placeOf(v.Path.Steps())] = v
		h.renewed = h.renewed || v.Applied && (v.Destroys() || v.Action == model.Create)
	}
	sameID := h.is.Previous.Get("id").Equal(h.was.Live.Get("id"))
	h.renewed = h.renewed && (h.reached == applied || h.reached == failed && !sameID)
}

// missingObject records that an object which was deleted outside was left so.
// State has forgotten it by now, so its create would look like a new resource.
func (h *transition) missingObject() *object {
	create, found := h.verdicts[""]
	if !found || create.Action != model.Create || create.Applied && h.reached >= applied || create.MayBeEdit() {
		return nil
	}
	asked := askedPrint(create.Live, create.Desired)
	if secretsOf(h.was).in(create.Desired) {
		asked = h.baseline.hasher.conceal(asked)
	}
	return &object{ID: absent, Leaves: map[place]entry{"": {Asked: asked, Stored: absent}}}
}

// wanted returns the test for the attributes to record, or nil where none can be.
func (h *transition) wanted(covering *rules.Set) func(attribute string) bool {
	if covering == nil {
		return func(string) bool { return true }
	}
	selectors, known := covering.Reaching(h.is.Address), map[place]bool{}
	if o := h.baseline.workspaces[h.baseline.workspace][addressInState(h.was)]; o != nil {
		for at := range o.Leaves {
			known[at.attribute()] = true
		}
	}
	for at, v := range h.verdicts {
		// Whoever applies a saved plan writes the outside changes that it keeps into state.
		if !v.Applied && (!v.KnockOn() || v.revertsToPrevious()) && (h.reached >= applied || h.reached == saved && !v.MayBeEdit()) {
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
func (h *transition) attributes() map[string][]model.Leaf {
	leaves := h.now.Aligner.Leaves(h.is)
	earlier := leaves
	if h.was != h.is {
		was := *h.was
		if was.Live.Unset() {
			// A create is one diff, so its leaves are those of the object that it asks for.
			was.Action, was.Previous, was.Live = model.NoOp, was.Desired, was.Desired
		}
		earlier = h.before.Aligner.Leaves(&was)
	}
	h.earlier = make(map[place]model.Leaf, len(earlier))
	for _, leaf := range earlier {
		if h.was.Live.Unset() {
			leaf.Previous, leaf.Live = model.Value{}, model.Value{}
		}
		h.earlier[placeOf(leaf.Path.Steps())] = leaf
	}
	h.kept = map[place]keptValues{}
	byName := map[string][]model.Leaf{}
	for _, leaf := range leaves {
		at := placeOf(leaf.Path.Steps())
		if was, found := h.earlier[at]; found && leaf.Branch && !was.Branch {
			h.kept[at] = keptValues{was.Previous.Equal(leaf.Previous), was.Live.Equal(leaf.Live), was.Desired.Equal(leaf.Desired)}
		}
		byName[leaf.Path.Attribute()] = append(byName[leaf.Path.Attribute()], leaf)
	}
	return byName
}
