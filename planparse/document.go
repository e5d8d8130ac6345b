package planparse

import (
	"fmt"
	"regexp"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/model"
)

// document gathers the sections of one plan, which may come in any order.
type document struct {
	*valueReader
	keep     func(model.Address) bool
	decoders *decoders

	keys   keySet
	engine engineSigns
	plan   model.Plan
	// changes has the instances and outputs whose values are wanted, and idle the rest.
	changes, drift []*entry
	idle           []idleInstance
	// guessVariables is set for a format that may be older than sensitive variables.
	guessVariables   bool
	sensitiveOutputs map[string]bool
	// declaredSecrets has the sensitive values of the configuration and of outputs in state.
	declaredSecrets []model.Value
}

// entry is a change whose values arrive from the decoders.
type entry struct {
	model.Change
	pair
}

// idleInstance is an instance that the plan leaves as it is.
type idleInstance struct {
	address model.Address
	masks   *pair // nil without secrets
}

func (d *document) read() {
	d.sensitiveOutputs = map[string]bool{}
	for key := range d.members() {
		d.keys.add(key)
		switch name := string(key); name {
		case "format_version":
			d.readFormatVersion()
		case "terraform_version":
			d.plan.EngineVersion = model.Printable(d.text())
		case "errored":
			d.plan.Errored, d.engine.errored = d.truth(), true
		case "applyable":
			d.engine.applyable = true
		case "complete":
			d.plan.Incomplete = d.value() == model.BoolValue(false) || d.plan.Incomplete
		case "variables":
			d.readVariables()
		case "resource_changes":
			d.readEach(func() { d.addChange(d.readRecord(), "") })
		case "resource_drift":
			d.readEach(d.readDrift)
		case "deferred_changes":
			d.readEach(d.readDeferred)
		case "action_invocations":
			d.readEach(func() { d.addInvocation(d.readRecord(), "") })
		case "deferred_action_invocations":
			d.readEach(d.readDeferred)
		case "output_changes":
			d.readOutputs()
		case "planned_values", "prior_state":
			d.readState()
		case "configuration":
			d.readConfiguration()
		case "checks":
			d.readEach(d.readCheck)
		case "condition_results":
			d.readEach(d.readCondition)
		default:
			d.noteUnread(name)
		}
	}
}

func (d *document) readEach(readItem func()) {
	for range d.items() {
		readItem()
	}
}

var versionPattern = regexp.MustCompile(`^\d{1,4}(\.\d{1,4}){0,2}$`)

func (d *document) readFormatVersion() {
	version := d.text()
	d.guessVariables = version == "0.1"
	switch plan := (tfjson.Plan{FormatVersion: version}); {
	case plan.Validate() == nil:
	case versionPattern.MatchString(version):
		d.fail(fmt.Errorf("the plan has format version %s, and this tfsift reads %s; upgrade tfsift, or run `terraform show -json tfplan` "+
			"with an engine that writes format 1", version, tfjson.PlanFormatVersionConstraints))
	default:
		d.fail(notPlan("its format_version is not a version"))
	}
}

// noteUnread warns of a section that is new to us, if its name says that it holds planned work.
func (d *document) noteUnread(section string) {
	if strings.HasSuffix(section, "_changes") || strings.HasSuffix(section, "_invocations") {
		if !d.value().Empty() {
			d.plan.Unread = append(d.plan.Unread, model.Printable(section))
		}
	}
}

func (d *document) readVariables() {
	d.plan.Variables = map[string]model.Value{}
	for key := range d.members() {
		name := string(key)
		d.plan.Variables[name] = d.value().Get("value")
	}
}

func (d *document) readRecord() *record {
	r := d.decoders.blank()
	r.read(d.valueReader)
	return r
}

func (d *document) describe(r *record) model.Change {
	d.engine.noteProvider(r.resource.ProviderName)
	change, err := r.describe()
	if err != nil {
		d.fail(damaged("a change with no valid address ends", d.offset()))
	}
	return change
}

// decode has r's values decoded into a new entry.
func (d *document) decode(change model.Change, r *record) *entry {
	e := &entry{Change: change}
	d.decoders.jobs <- job{record: r, into: &e.pair}
	return e
}

func (d *document) wanted(address model.Address) bool {
	return d.err == nil && d.keep != nil && d.keep(address)
}

func (d *document) addChange(r *record, deferred model.Reason) {
	c := d.describe(r)
	c.Deferred = deferred
	idle := c.Action == model.NoOp && !c.Importing && c.MovedFrom.IsZero() && c.Deposed == "" && deferred == ""
	switch {
	case !idle || d.wanted(c.Address):
		d.changes = append(d.changes, d.decode(c, r))
	case r.mayHoldSecret():
		masks := new(pair)
		d.idle = append(d.idle, idleInstance{c.Address, masks})
		d.decoders.jobs <- job{record: r, into: masks, masksOnly: true}
	default:
		d.idle = append(d.idle, idleInstance{address: c.Address})
		d.decoders.recycle(r)
	}
}

func (d *document) readDrift() {
	r := d.readRecord()
	d.drift = append(d.drift, d.decode(d.describe(r), r))
}

func (d *document) readDeferred() {
	var r *record
	reason, add := "", d.addChange
	for key := range d.members() {
		switch string(key) {
		case "reason":
			reason = d.text()
		case "resource_change":
			r = d.readRecord()
		case "action_invocation":
			r, add = d.readRecord(), d.addInvocation
		}
	}
	if reason == "" {
		reason = "unknown"
	}
	if d.plan.Incomplete = true; r != nil {
		add(r, model.Reason(model.Printable(reason)))
	}
}

func (d *document) addInvocation(r *record, deferred model.Reason) {
	r.change.Actions = append(r.change.Actions[:0], tfjson.Action(model.Invoke))
	d.addChange(r, deferred)
}

func (d *document) readOutputs() {
	for key := range d.members() {
		c := model.Change{Address: model.OutputAddress(string(key))}
		r := d.readRecord()
		if c.Action, c.Replacement = action(r.change.Actions); c.Action != model.NoOp || d.wanted(c.Address) {
			d.changes = append(d.changes, d.decode(c, r))
		} else {
			d.decoders.jobs <- job{record: r, masksOnly: true}
		}
	}
}
