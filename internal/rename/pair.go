package rename

import (
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/tfsift/tfsift/model"
)

// object is what state has at an address that the plan empties or overwrites.
type object struct {
	*model.Change
	// versions has the facts of its live value and, after an outside change, of its previous one.
	versions []facts
	taken    bool
}

// place is an address at which the plan wants an object that is not there.
type place struct {
	*model.Change
	demand
	takes  *object
	edited []string
}

// isRename reports whether a create is paired with a delete. Any other pair is a shift.
func (p *place) isRename() bool {
	return p.takes != nil && p.Action == model.Create && p.takes.Action == model.Delete
}

func inPlace(c *model.Change) bool { return c.Action == model.Update || c.Action == model.Replace }

// candidates returns what is worth comparing: the deletes and creates of one type, and the instances that may have shifted.
func candidates(plan *model.Plan) (objects []*object, places []*place) {
	var changes []*model.Change
	deleted, created := map[string]bool{}, map[string]bool{}
	for i := range plan.Changes {
		c := &plan.Changes[i]
		isNew := c.Action == model.Create && c.Previous.Unset()
		isPlain := c.Address.Mode() == model.Managed && c.Deposed == "" && c.Deferred == "" && !c.Importing
		switch {
		case !isPlain:
		case isNew:
			changes, created[c.Address.Type()] = append(changes, c), true
		case c.Action == model.Delete:
			changes, deleted[c.Address.Type()] = append(changes, c), true
		case inPlace(c) && isCounted(c.Address):
			changes = append(changes, c)
		}
	}
	shifting := shiftingBlocks(changes)
	for _, c := range changes {
		mayBeRenamed := !inPlace(c) && deleted[c.Address.Type()] && created[c.Address.Type()]
		if !mayBeRenamed && !shifting[c.Address.Block()] {
			continue
		}
		if c.Action != model.Create {
			objects = append(objects, newObject(c))
		}
		if c.Action != model.Delete {
			places = append(places, &place{Change: c})
		}
	}
	return objects, places
}

func isCounted(a model.Address) bool {
	return slices.ContainsFunc(keysOf(a), func(key model.Value) bool { return key.Kind() == model.Number })
}

func keysOf(a model.Address) (keys []model.Value) {
	for _, step := range a.ModuleSteps() {
		keys = append(keys, step.Key)
	}
	return slices.DeleteFunc(append(keys, a.Key()), model.Value.Unset)
}

// shiftingBlocks returns the blocks in which an instance changes in place, while another comes, goes or takes its value.
func shiftingBlocks(changes []*model.Change) map[model.Block]bool {
	type value struct {
		block     model.Block
		attribute string
		digest    model.Digest
	}
	resized, shifting := map[model.Block]bool{}, map[model.Block]bool{}
	lost, gained := map[value]bool{}, map[value]bool{}
	for _, c := range changes {
		block := c.Address.Block()
		if !inPlace(c) {
			resized[block] = true
			continue
		}
		for _, e := range c.Desired.Entries() {
			if live := c.Live.Get(e.Key); !e.Value.Unknown() && !live.Equal(e.Value) {
				lost[value{block, e.Key, live.Digest()}], gained[value{block, e.Key, e.Value.Digest()}] = true, true
			}
		}
	}
	for v := range gained {
		shifting[v.block] = shifting[v.block] || resized[v.block] || lost[v]
	}
	return shifting
}

// pair gives each place the object that it wants. A place that reads another is compared once that is paired,
// with the old object's values for the unknown ones. So two subnets that differ only in their VPC are told apart.
func pair(objects []*object, places []*place, in Input) {
	known := newIndex(objects)
	moved := *in.Plan
	moved.Changes = slices.Clone(moved.Changes)
	changes := model.ByAddress(moved.Changes)
	for places = slices.Clone(places); len(places) > 0; {
		config, isNew := in.Configure(&moved), newObjects(moved.Changes)
		for _, p := range places {
			if p.wants == nil || len(p.waiting) > 0 {
				p.demand = demandOf(p.Change, config, isNew)
			}
		}
		// The first method that pairs anything ends the round, since its pairs may tell others apart.
		if !slices.ContainsFunc(known.methods(), func(w method) bool { return pairUnique(places, w) }) {
			return
		}
		places = slices.DeleteFunc(places, func(p *place) bool {
			if p.takes != nil && p.takes.Change != p.Change {
				changes[p.Address].Action, changes[p.Address].Desired = model.NoOp, overlay(p.Desired, p.takes.Live, p.edited)
			}
			return p.takes != nil
		})
	}
}

// overlay returns the old object with the edits that the plan makes to it.
func overlay(desired, old model.Value, edited []string) model.Value {
	for _, attribute := range edited {
		old = old.With(attribute, desired.Get(attribute))
	}
	return old
}

// newObjects returns a test for the references that may lead to an object which does not exist yet.
func newObjects(changes []model.Change) func(model.Reference) bool {
	instances, blocks := map[model.Address]bool{}, map[model.Block]bool{}
	for i := range changes {
		if c := &changes[i]; c.Action == model.Create || c.Action == model.Replace {
			instances[c.Address], blocks[c.Address.Block()] = true, true
		}
	}
	return func(r model.Reference) bool {
		if r.Instance.IsZero() {
			return blocks[r.Block]
		}
		return instances[r.Instance]
	}
}

// method is one way to tell that an object is the one which a place wants.
type method struct {
	find func(*place) []*object
	// allowsEdits is set where the arguments need not all be equal, or even known.
	allowsEdits bool
}

// pairUnique pairs each place that finds one object, which no other place finds. It reports whether there was any.
func pairUnique(places []*place, w method) (paired bool) {
	found, claims := iter.Map(places, func(p **place) []*object { return w.find(*p) }), map[*object]int{}
	for _, objects := range found {
		for _, o := range objects {
			claims[o]++
		}
	}
	for i, p := range places {
		isReady := w.allowsEdits || len(p.waiting) == 0
		if isReady && len(found[i]) == 1 && claims[found[i][0]] == 1 {
			p.takes, paired = found[i][0], true
			p.takes.taken, p.edited = true, p.edits(p.takes)
		}
	}
	return paired
}
