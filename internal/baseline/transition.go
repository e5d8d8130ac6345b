package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// transition is one instance in two plans: as it was reviewed, and as it is now.
// Where nothing was applied, they are the same plan.
type transition struct {
	// baseline is the one being changed, and known the one that the review used.
	baseline, known *Baseline
	rules           *rules.Set
	reached         stage
	// foreseen is set where is was worked out from the plan, and not read back.
	foreseen    bool
	before, now View
	was, is     *model.Change
	diffs       []Decided

	// snapshots sets the rest. old has the snapshots of the object as it was.
	old     []*snapshot
	planned map[place]Decided
	// renewed is set where the apply made a new object.
	renewed bool
	// earlier has the leaves of was, and kept says of those that are branches now which values are unchanged.
	earlier map[place]model.Leaf
	kept    map[place]keptValues
	renamed renamedItems
}

type keptValues struct{ previous, live, desired bool }

// unchanged returns what is recorded already.
func (t transition) unchanged() []placed {
	return placeAt(addressInState(t.was), t.baseline.snapshots(addressInState(t.was))...)
}

// snapshots returns the instance's new record, which is empty if there is nothing to keep.
func (t transition) snapshots() []*snapshot {
	t.old = t.known.find(t.was)
	t.index()
	var s *snapshot
	switch {
	case t.is.Previous.Unset():
		s = t.missingObject()
	case t.is.Live.Unset():
		return t.deletedObject()
	default:
		s = t.object()
	}
	if s == nil || len(s.leaves) == 0 && !s.complete {
		return nil
	}
	s.expected = t.foreseen
	return []*snapshot{s}
}

func (t *transition) index() {
	t.planned = map[place]Decided{}
	for _, d := range t.diffs {
		if d.Action == model.Move || d.Action == model.Import {
			continue
		}
		t.planned[placeOf(d.Path)] = d
		t.renewed = t.renewed || d.Applied && (d.Replaces() || d.Destroys() || d.Action == model.Create)
	}
	sameID := t.is.Previous.Get("id").Equal(t.was.Live.Get("id"))
	t.renewed = t.renewed && (t.reached == applied || t.reached == failed && !sameID)
}

func (t *transition) object() *snapshot {
	complete, wanted := t.wanted()
	if wanted == nil {
		return nil
	}
	secrets := secretsOf(t.was, t.is)
	s := &snapshot{id: t.baseline.printOf(t.is.Previous.Get("id"), secrets), leaves: map[place]entry{}, complete: complete}
	for name, leaves := range t.attributes() {
		entries, surprising := t.entries(leaves)
		if complete && t.needsNoEntry(entries) || !surprising && !wanted(name) {
			continue
		}
		for _, e := range entries {
			s.leaves[e.at] = t.baseline.concealed(e, secrets)
		}
	}
	t.noteMaskedAbsences(s)
	return s
}

// needsNoEntry is true of an attribute that is in sync, and either blank or a plain value that only the provider sets.
func (t *transition) needsNoEntry(entries []leafEntry) bool {
	e := entries[0]
	if len(entries) > 1 || e.asked != e.stored || e.rewritten != unsettled {
		return false
	}
	shape := t.now.Aligner.Shape(t.is).Member(e.leaf.Path.Steps()[0])
	// The plugin SDK calls id settable, though it is not.
	readOnly := shape != nil && shape.Computed && (!shape.Settable || e.leaf.Path.Attribute() == "id" && t.now.Aligner.Shape(t.is).FromSDK())
	return e.stored.blank() || readOnly
}

// wanted returns the test for the attributes to record, or nil where none can be.
func (t *transition) wanted() (complete bool, wanted func(attribute string) bool) {
	recorded := t.baseline.snapshots(addressInState(t.was))
	if t.rules == nil || slices.ContainsFunc(recorded, func(s *snapshot) bool { return s.complete }) {
		return true, func(string) bool { return true }
	}
	selectors, known := t.rules.Reaching(t.is.Address), map[place]bool{}
	for _, s := range recorded {
		for at := range s.leaves {
			known[at.attribute()] = true
		}
	}
	for at, d := range t.planned {
		// Any apply saves into state the outside changes that it leaves.
		if ownChange := !d.KnockOn() || !d.Previous.Equal(d.Live); ownChange && !d.Applied && t.reached >= saved {
			known[at.attribute()] = true
		}
	}
	maySurprise := t.reached >= applied && !t.foreseen && len(t.planned) > 0
	if len(selectors) == 0 && len(known) == 0 && !maySurprise {
		return false, nil
	}
	return false, func(attribute string) bool {
		return known[attributePlace(attribute)] ||
			slices.ContainsFunc(selectors, func(s model.Selector) bool { return s.Reaches(t.is.Address, attribute) })
	}
}

// attributes returns the instance's leaves by top-level attribute.
func (t *transition) attributes() map[string][]model.Leaf {
	leaves := t.now.Aligner.Leaves(t.is)
	earlier := leaves
	if t.was != t.is {
		was := *t.was
		if was.Live.Unset() {
			// A create is one diff, so its leaves are those of the object that it asks for.
			was.Action, was.Previous, was.Live = model.NoOp, was.Desired, was.Desired
		}
		earlier = t.before.Aligner.Leaves(&was)
		t.renamed = findRenamed(earlier, leaves)
	}
	t.earlier = make(map[place]model.Leaf, len(earlier))
	for _, leaf := range earlier {
		if t.was.Live.Unset() {
			leaf.Previous, leaf.Live = model.Value{}, model.Value{}
		}
		t.earlier[placeOf(leaf.Path)] = leaf
	}
	t.kept = map[place]keptValues{}
	byName := map[string][]model.Leaf{}
	for _, leaf := range leaves {
		at := placeOf(leaf.Path)
		if was, found := t.earlier[t.renamed.former(at)]; found && leaf.Branch && !was.Branch {
			t.kept[at] = keptValues{was.Previous.Equal(leaf.Previous), was.Live.Equal(leaf.Live), was.Desired.Equal(leaf.Desired)}
		}
		byName[leaf.Path.Attribute()] = append(byName[leaf.Path.Attribute()], leaf)
	}
	return byName
}
