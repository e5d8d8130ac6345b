package planparse

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// objects keeps unchanged instances and data sources as JSON. That is a fraction
// of the size of their values, of which few are ever asked for.
type objects struct {
	wanted   func(model.Address) bool
	targeted bool
	drifted  driftedObjects
	// driftMayFollow is set where the keys are not in the engines' order, which has drift before changes.
	driftMayFollow bool

	secrets *model.Secrets
	written map[model.Block]map[string]model.Expression

	mutex sync.Mutex
	texts map[model.Address]objectText
	// nearDrift has the managed objects that mention a drifted one. Of several equal objects, it has the first.
	nearDrift map[objectContent]nearObject
	reader    *valueReader
}

type objectText struct{ values, mask string }

type objectContent struct{ resourceType, values string }

type nearObject struct {
	objectText
	address model.Address
	// position is where the object stands in the input.
	position int64
}

func newObjects(opts Options) *objects {
	return &objects{
		wanted: opts.Objects, targeted: opts.Targeted, drifted: driftedObjects{names: map[string]bool{}, ids: map[string][][]byte{}},
		texts: map[model.Address]objectText{}, nearDrift: map[objectContent]nearObject{}, reader: newValueReader(new(stream)),
	}
}

// add keeps a record's object if it is wanted or near drift. It is safe for concurrent use, and does nothing on nil.
func (o *objects) add(address model.Address, r *record, position int64) {
	if o == nil {
		return
	}
	isWanted, isNear := o.wanted(address), o.driftMayFollow || o.drifted.areMentionedIn(address.Type(), r.before)
	if !isWanted && !isNear {
		return
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	equal, hasEqual := o.nearDrift[objectContent{address.Type(), string(r.before)}]
	text := objectText{values: equal.values}
	if !hasEqual {
		text.values = string(r.before)
	}
	if mayPick(r.beforeMask) {
		text.mask = string(r.beforeMask)
	}
	if isWanted || address.Mode() != model.Managed {
		o.texts[address] = text
	}
	isFirst := !hasEqual || position < equal.position
	if isNear && isFirst && address.Mode() == model.Managed {
		o.nearDrift[objectContent{address.Type(), text.values}] = nearObject{text, address, position}
	}
}

// addUntargeted adds a managed object of the prior state, unless the plan has had a change for it.
func (o *objects) addUntargeted(r *record, position int64) {
	if o == nil || !o.targeted {
		return
	}
	if address, err := model.ParseAddress(string(r.stateAddress)); err == nil && o.texts[address].values == "" {
		o.add(address, r, position)
	}
}

// finish gives the objects to their plan, once all of it is read.
func (o *objects) finish(plan *model.Plan) {
	for i := range plan.Changes {
		if change := &plan.Changes[i]; change.Action == model.Read {
			delete(o.texts, change.Address) // the prior state has its arguments, and no answer
		}
	}
	o.secrets, o.written, plan.Objects = plan.Secrets, writtenArguments(plan.Outline), o
	inPlanOrder := func(a, b nearObject) int { return cmp.Compare(a.position, b.position) }
	for _, near := range slices.SortedFunc(maps.Values(o.nearDrift), inPlanOrder) {
		plan.NearDrift, o.texts[near.address] = append(plan.NearDrift, near.address), near.objectText
	}
}

// Object implements [model.Objects].
func (o *objects) Object(address model.Address) model.Value {
	text, found := o.texts[address]
	if !found {
		return model.Value{}
	}
	o.mutex.Lock()
	v, mask := o.reader.parse([]byte(text.values), model.Value{}), o.reader.parseMask([]byte(text.mask))
	o.mutex.Unlock()
	markTogether(side{&v, mask.coveringMirrors()})
	c := model.Change{Address: address, Previous: v, Live: v, Desired: v}
	markComputedCopies(&c, o.written[address.Block()])
	markCredentials(&c)
	markCopiesInChange(&c, o.secrets)
	return c.Live
}
