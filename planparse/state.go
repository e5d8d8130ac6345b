package planparse

import (
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/model"
)

// readState looks through prior_state or planned_values for secrets and dependencies.
// Data sources, and what a targeted plan leaves out, stand nowhere else.
func (d *document) readState() {
	for key := range d.members() {
		switch string(key) {
		case "values", "root_module":
			d.readState()
		case "child_modules":
			d.readEach(d.readState)
		case "resources":
			d.readEach(d.readStateResource)
		case "outputs":
			for name := range d.members() {
				d.readStateOutput(string(name))
			}
		}
	}
}

func (d *document) readStateResource() {
	r := d.decoders.blank()
	var changed model.Address
	for key := range d.members() {
		switch string(key) {
		case "address":
			changed = d.changedAddress(d.raw())
		case "depends_on":
			if !changed.IsZero() {
				d.readEach(func() { d.readDependency(changed) })
			}
		case "mode":
			r.resource.Mode = tfjson.ResourceMode(d.word())
		case "values":
			r.before = append(r.before[:0], d.raw()...)
		case "sensitive_values":
			r.beforeMask = append(r.beforeMask[:0], d.raw()...)
		}
	}
	if mayPick(r.beforeMask) || r.unmasked() && r.resource.Mode == tfjson.DataResourceMode {
		d.decoders.jobs <- job{record: r, masksOnly: true}
	} else {
		d.decoders.recycle(r)
	}
}

// changedAddress returns the address in a JSON string if the plan has a change for it, and else the zero one.
func (d *document) changedAddress(quoted []byte) model.Address {
	for ; d.indexed < len(d.changes); d.indexed++ {
		if d.changed == nil {
			d.changed, d.plan.Dependencies = map[string]model.Address{}, map[model.Address][]model.Block{}
		}
		address := d.changes[d.indexed].Address
		d.changed[address.String()] = address
	}
	var buffer [128]byte
	text, _ := jsontext.AppendUnquote(buffer[:0], quoted) // anything else names no change
	return d.changed[string(text)]
}

func (d *document) readDependency(of model.Address) {
	if dependency, err := model.ParseAddress(d.word()); err == nil {
		d.plan.Dependencies[of] = append(d.plan.Dependencies[of], dependency.Block())
	}
}

func (d *document) readStateOutput(name string) {
	if output := d.value(); isTrue(output.Get("sensitive")) {
		d.sensitiveOutputs[name] = true
		d.declareSecret(output.Get("value"))
	}
}

// declareSecret returns v marked, and remembers it.
func (d *document) declareSecret(v model.Value) model.Value {
	if v.Kind() == model.Absent {
		return v
	}
	v = v.MarkSensitive()
	d.declaredSecrets = append(d.declaredSecrets, v)
	return v
}

func isTrue(v model.Value) bool { return v == model.BoolValue(true) }
