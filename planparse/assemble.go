package planparse

import (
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

// assemble joins the sections into a plan, marks what they say is sensitive, and adds that to secrets.
func (d *planReader) assemble(secrets *secretCollector) *model.Plan {
	d.settleBaseline()
	plan := d.plan
	plan.Secrets, plan.OpenTofu = secrets.secrets, d.engine.openTofu(plan.EngineVersion)
	plan.MayHaveFailed, plan.MayBeTargeted = d.mayHaveFailed(), d.mayBeTargeted()
	// The order of the result must not depend on the order of the JSON's keys.
	slices.SortFunc(d.outputs, func(a, b *entry) int { return strings.Compare(a.Address.String(), b.Address.String()) })
	changes := slices.Concat(d.changes, d.deferred, d.invocations, d.outputs)
	plan.Changes = make([]model.Change, 0, len(changes))
	plan.Unchanged = make([]model.Address, 0, len(d.unchanged))
	drift := d.driftByObject(changes)
	added := 0
	addChangesUpTo := func(end int) {
		for _, e := range changes[added:end] {
			plan.Changes = append(plan.Changes, d.join(e, drift[e.object()]))
			delete(drift, e.object())
		}
		added = end
	}
	for _, instance := range d.unchanged {
		addChangesUpTo(instance.position)
		if found := drift[object{address: instance.address}]; found != nil {
			plan.Changes = append(plan.Changes, d.join(noOpAfter(found, instance.masks), found))
			delete(drift, found.object())
		} else {
			plan.Unchanged = append(plan.Unchanged, instance.address)
		}
	}
	addChangesUpTo(len(changes))
	for _, found := range d.drift {
		if drift[found.object()] != nil {
			e := noOpAfter(found, nil)
			e.DriftOnly = true
			plan.Changes = append(plan.Changes, d.join(e, found))
		}
	}
	plan.Dependencies = d.dependencies.of(d.changes, d.valueReader)
	if d.objects != nil {
		d.objects.secrets, d.objects.written = plan.Secrets, writtenArguments(plan.Outline)
		plan.Objects, plan.NearDrift = d.objects, d.objects.nearDrift
	}
	d.markVariables()
	for _, value := range d.declaredSecrets {
		secrets.add(value)
	}
	for _, value := range d.outputsInState {
		secrets.addOutput(value)
		secrets.addCredentials(value)
	}
	for i := range plan.Changes {
		c := &plan.Changes[i]
		add := secrets.add
		if c.Address.Mode() == model.Output {
			add = secrets.addOutput
		}
		add(c.Previous)
		add(c.Live)
		add(c.Desired)
	}
	return &plan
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

// noOpAfter returns the no-op that leaves an object as drift found it.
func noOpAfter(drift *entry, masks *pair) *entry {
	e := &entry{Change: model.Change{
		Address: drift.Address, MovedFrom: drift.MovedFrom, Deposed: drift.Deposed, Provider: drift.Provider, Action: model.NoOp,
	}}
	if e.beforeMask, e.afterMask = drift.afterMask, drift.afterMask; masks != nil {
		e.pair = *masks
	}
	e.before, e.after = drift.after, drift.after
	return e
}

// join gives a change its three values. The drift may be nil.
func (d *planReader) join(e, drift *entry) model.Change {
	c := e.Change
	c.Live, c.Desired = existing(e.before), existing(e.after)
	if c.Address.Mode() == model.Output {
		// An output that stays can be null.
		if c.Action == model.Update {
			c.Live, c.Desired = orNull(c.Live), orNull(c.Desired)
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

func orNull(v model.Value) model.Value {
	if v.Unset() {
		return model.NullValue()
	}
	return v
}

func (d *planReader) markVariables() {
	outline := d.plan.Outline
	for name, value := range d.plan.Variables {
		declared := outline != nil && outline.Variables[name].Sensitive
		marksUnknown := outline == nil || d.guessVariables
		guessed := marksUnknown && value.Kind() == model.String && credential.Named(name)
		if declared || guessed {
			d.plan.Variables[name] = d.declareSecret(value)
		}
	}
}
