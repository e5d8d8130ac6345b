package planparse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// object names one remote object: an instance, or something that it left deposed.
type object struct {
	address model.Address
	deposed string
}

func (e *entry) object() object { return object{e.Address, e.Deposed} }

// assemble joins the sections into a plan, marks what they say is sensitive, and remembers those secrets.
func (d *planReader) assemble() *model.Plan {
	d.settleBaseline()
	plan := d.plan
	plan.Secrets, plan.OpenTofu = d.secrets.secrets, d.engine.openTofu(plan.EngineVersion)
	plan.MayHaveFailed, plan.MayBeTargeted = d.mayHaveFailed(), d.mayBeTargeted()
	plan.Changes, plan.Unchanged = d.joinDrift()
	plan.Dependencies = d.dependencies.of(d.changes, d.valueReader)
	if d.objects != nil {
		d.objects.finish(&plan)
	}
	d.markVariables()
	for i := range plan.Changes {
		c := &plan.Changes[i]
		add := d.secrets.add
		if c.Address.Mode() == model.Output {
			add = d.secrets.addOutput
		}
		add(c.Previous)
		add(c.Live)
		add(c.Desired)
	}
	return &plan
}

// joinDrift gives each change its drift. An instance that only has drift becomes a change too, at its place in the plan's order.
func (d *planReader) joinDrift() (joined []model.Change, unchanged []model.Address) {
	// The order of the result must not depend on the order of the JSON's keys.
	slices.SortFunc(d.outputs, func(a, b *entry) int { return strings.Compare(a.Address.String(), b.Address.String()) })
	changes := slices.Concat(d.changes, d.deferred, d.invocations, d.outputs)
	joined, unchanged = make([]model.Change, 0, len(changes)), d.unchanged[:0]
	drift := d.driftByObject(changes)
	add := func(e *entry) {
		joined = append(joined, d.join(e, drift[e.object()]))
		delete(drift, e.object())
	}
	added := 0
	for i, address := range d.unchanged {
		for ; added < len(d.changes) && changes[added].unchangedBefore <= i; added++ {
			add(changes[added])
		}
		if found := drift[object{address: address}]; found != nil {
			add(noOpAfter(found, d.unchangedMasks[address]))
		} else {
			unchanged = append(unchanged, address)
		}
	}
	for _, e := range changes[added:] {
		add(e)
	}
	for _, found := range d.drift {
		if drift[found.object()] != nil {
			e := noOpAfter(found, masks{})
			e.DriftOnly = true
			joined = append(joined, d.join(e, found))
		}
	}
	// The plan outlives the reader, so its lists keep no spare room.
	return slices.Clone(joined), slices.Clone(unchanged)
}

// driftByObject indexes drift by where its object is once the plan's moves are made.
func (d *planReader) driftByObject(changes []*entry) map[object]*entry {
	movedTo := map[object]model.Address{}
	for _, e := range changes {
		if !e.MovedFrom.IsZero() {
			movedTo[object{e.MovedFrom, e.Deposed}] = e.Address
		}
	}
	drift := make(map[object]*entry, len(d.drift))
	for _, found := range d.drift {
		if to, moved := movedTo[found.object()]; moved && found.MovedFrom.IsZero() {
			found.Address = to
		}
		drift[found.object()] = found
	}
	return drift
}

// noOpAfter returns the no-op that leaves an object as drift found it. Without masks of its own, it has that of the drift.
func noOpAfter(drift *entry, own masks) *entry {
	return &entry{
		Change: model.Change{Address: drift.Address, MovedFrom: drift.MovedFrom, Deposed: drift.Deposed, Provider: drift.Provider, Action: model.NoOp},
		pair:   pair{drift.after, drift.after, cmp.Or(own, masks{drift.afterMask, drift.afterMask})},
	}
}

// join gives a change its three values. The drift may be nil.
func (d *planReader) join(e, drift *entry) model.Change {
	c := e.Change
	c.Live, c.Desired = existing(e.before), existing(e.after)
	if c.Address.Mode() == model.Output {
		// An output that stays can be null.
		if c.Action == model.Update {
			c.Live, c.Desired = cmp.Or(c.Live, model.NullValue()), cmp.Or(c.Desired, model.NullValue())
		}
		if d.sensitiveOutputs[c.Address.Block().Name] {
			e.afterMask = wholeMask
		}
	}
	if c.Action == model.NoOp && c.Desired.Unset() {
		c.Desired = c.Live
	}
	if c.Action == model.Update {
		c.SensitivityChanges = differingFields(e.beforeMask, e.afterMask)
	}
	if drift == nil {
		markTogether(side{&c.Live, e.beforeMask}, side{&c.Desired, e.afterMask})
		c.Previous = c.Live
		return c
	}
	c.Previous = existing(drift.before)
	markTogether(side{&c.Previous, drift.beforeMask}, side{&drift.after, drift.afterMask},
		side{&c.Live, e.beforeMask}, side{&c.Desired, e.afterMask})
	return c
}

// existing turns the null that stands for no object into absence.
func existing(v model.Value) model.Value {
	if v.Unset() {
		return model.Value{}
	}
	return v
}

func (d *planReader) markVariables() {
	outline := d.plan.Outline
	for name, value := range d.plan.Variables {
		declared := outline != nil && outline.Variables[name].Sensitive
		marksUnknown := outline == nil || d.guessVariables
		guessed := marksUnknown && value.Kind() == model.String && credential.Named(name)
		if name == model.ValuesVariable {
			// Most of the kept values in it are no secrets, and the others are marked where they stand.
			d.plan.Variables[name] = value.MarkSensitive()
		} else if declared || guessed {
			d.plan.Variables[name] = d.declareSecret(value)
		}
	}
}
