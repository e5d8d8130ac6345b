package planparse

import (
	"cmp"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// entry is a change whose values arrive from the decoders.
type entry struct {
	model.Change
	pair
}

// unchangedInstance is an instance that the plan leaves as it is.
type unchangedInstance struct {
	address model.Address
	masks   *pair // nil without secrets
	// position is the number of changes that the plan lists before it.
	position int
}

func (d *planReader) readRecord() *record {
	r := d.decoders.blank()
	r.read(d.valueReader)
	return r
}

func (d *planReader) describe(r *record) model.Change {
	d.engine.noteProvider(r.resource.ProviderName)
	change, err := r.describe()
	if err != nil {
		d.fail(damaged{"a change with no valid address ends", d.offset()})
	}
	return change
}

// decode has r's values decoded into a new entry.
func (d *planReader) decode(change model.Change, r *record) *entry {
	e := &entry{Change: change}
	d.decoders.start(job{record: r, into: &e.pair, like: d.refreshed[change.Address]})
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
	d.objects.add(c.Address, r)
	if guesses := credential.LikelyIn(r.before); guesses || r.mayHoldSecret() {
		masks := new(pair)
		d.unchanged = append(d.unchanged, unchangedInstance{c.Address, masks, len(d.changes)})
		d.decoders.start(job{record: r, into: masks, masksOnly: true, guesses: guesses})
	} else {
		d.unchanged = append(d.unchanged, unchangedInstance{address: c.Address, position: len(d.changes)})
		d.decoders.recycle(r)
	}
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
		d.objects.noteDrift(e.Address, e.before, e.after)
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
		if c.Action, c.Replacement = action(r.change.Actions); c.Action != model.NoOp || d.wanted(c.Address) {
			d.outputs = append(d.outputs, d.decode(c, r))
		} else {
			d.decoders.start(job{record: r, masksOnly: true, isOutput: true})
		}
	}
}
