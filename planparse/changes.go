package planparse

import (
	"cmp"

	"github.com/tfsift/tfsift/model"
)

// entry is a change whose values arrive from the decoders.
type entry struct {
	model.Change
	pair
	// unchangedBefore is the number of unchanged instances that the plan lists before it.
	unchangedBefore int
}

func (d *planReader) readRecord() *record {
	r := d.decoders.blank()
	r.read(d.valueReader)
	return r
}

func (d *planReader) describe(r *record) model.Change {
	d.engine.noteProvider(r.provider)
	change, err := r.describe()
	if err != nil {
		d.fail(damaged{"a change with no valid address ends", d.offset()})
	}
	return change
}

// decode has r's values decoded into a new entry.
func (d *planReader) decode(change model.Change, r *record) *entry {
	e, live := &entry{Change: change, unchangedBefore: len(d.unchanged)}, d.refreshed[change.Address]
	d.decoders.start(r, func(in *valueReader) { e.pair = r.decode(in, live) })
	return e
}

func (d *planReader) wanted(address model.Address) bool {
	return d.err == nil && d.keep != nil && d.keep(address)
}

func (d *planReader) addChange(r *record) {
	c := d.describe(r)
	if d.takeBaselineChange(c, r) {
		d.decoders.recycle(r)
		return
	}
	isUnchanged := c.Action == model.NoOp && !c.Importing && c.MovedFrom.IsZero() && c.Deposed == ""
	if !isUnchanged || d.wanted(c.Address) {
		d.changes = append(d.changes, d.decode(c, r))
		return
	}
	d.addUnchanged(c.Address, r)
}

// addUnchanged has an instance searched for secrets.
func (d *planReader) addUnchanged(address model.Address, r *record) {
	d.unchanged = append(d.unchanged, address)
	_, hasDrift := d.refreshed[address]
	position, needsMasks, needsSearch := d.offset(), hasDrift || d.refreshed == nil, d.needsSearch(r)
	d.decoders.start(r, func(in *valueReader) {
		d.objects.add(address, r, position)
		if r.mayHoldSecret() {
			if found := r.collectSecrets(in, d.secrets.add); needsMasks {
				d.mutex.Lock()
				d.unchangedMasks[address] = found
				d.mutex.Unlock()
			}
		}
		if needsSearch {
			r.collectCredentials(in, d.secrets)
		}
	})
}

func (d *planReader) readChanges() {
	if d.objects != nil {
		d.objects.driftMayFollow = d.plan.Outline != nil && d.refreshed == nil
	}
	d.readEach(func() { d.addChange(d.readRecord()) })
	d.decoders.pending.Wait()
	d.dependencies.narrowTo(d.changes)
}

func (d *planReader) readDrift() {
	for range d.items() {
		r := d.readRecord()
		d.drift = append(d.drift, d.decode(d.describe(r), r))
	}
	d.decoders.pending.Wait()
	d.refreshed = make(map[model.Address]model.Value, len(d.drift))
	for _, e := range d.drift {
		d.refreshed[e.Address] = e.after
		if d.objects != nil {
			d.objects.drifted.add(e.Address.Type(), e.before, e.after)
		}
	}
}

func (d *planReader) readDeferred() {
	d.plan.Incomplete = true
	var e *entry
	var reason string
	for key := range d.members() {
		switch string(key) {
		case "reason":
			reason = d.text()
		case "resource_change":
			r := d.readRecord()
			e = d.decode(d.describe(r), r)
		case "action_invocation":
			e = d.decodeInvocation(d.readRecord())
		}
	}
	if e != nil {
		e.Deferred = model.Reason(model.Printable(cmp.Or(reason, "unknown")))
		d.deferred = append(d.deferred, e)
	}
}

func (d *planReader) decodeInvocation(r *record) *entry {
	c := d.describe(r)
	c.Action = model.Invoke
	return d.decode(c, r)
}

func (d *planReader) readOutputs() {
	for key := range d.members() {
		c := model.Change{Address: model.OutputAddress(string(key))}
		r := d.readRecord()
		if c.Action, c.Replacement = action(r.actions); c.Action != model.NoOp || d.wanted(c.Address) {
			d.outputs = append(d.outputs, d.decode(c, r))
		} else {
			d.decoders.start(r, func(in *valueReader) { r.collectSecrets(in, d.secrets.addOutput) })
		}
	}
}
