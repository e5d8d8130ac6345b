package planparse

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// readState looks through prior_state or planned_values for secrets and dependencies.
// Data sources, and what a targeted plan leaves out, stand nowhere else.
// It returns the number of managed objects.
func (d *planReader) readState() (managed int) {
	for key := range d.members() {
		switch string(key) {
		case "values", "root_module":
			managed += d.readState()
		case "child_modules":
			for range d.items() {
				managed += d.readState()
			}
		case "resources":
			for range d.items() {
				if d.readStateResource() == tfjson.ManagedResourceMode {
					managed++
				}
			}
		case "outputs":
			for name := range d.members() {
				d.readStateOutput(string(name))
			}
		}
	}
	return managed
}

func (d *planReader) readStateResource() tfjson.ResourceMode {
	r, isGenerator := d.decoders.blank(), false
	for key := range d.members() {
		switch string(key) {
		case "address":
			r.stateAddress = appendUnquoted(r.stateAddress[:0], d.raw())
		case "depends_on":
			r.dependsOn = append(r.dependsOn[:0], d.raw()...)
		case "type":
			isGenerator = d.inPriorState && credential.IsGenerator(d.word())
		case "mode":
			r.mode = tfjson.ResourceMode(d.word())
		case "values":
			r.before = append(r.before[:0], d.raw()...)
		case "sensitive_values":
			r.beforeMask = append(r.beforeMask[:0], d.raw()...)
		}
	}
	if d.isBaselineInState(r) {
		d.decoders.recycle(r)
		return ""
	}
	if isGenerator {
		d.secrets.generators = append(d.secrets.generators, newValueReader(new(stream)).parse(r.before, model.Value{}))
	}
	d.dependencies.note(r.stateAddress, r.dependsOn)
	mode := r.mode
	if mode == tfjson.DataResourceMode {
		if address, err := model.ParseAddress(string(r.stateAddress)); err == nil {
			d.objects.add(address, r, d.offset())
			d.plan.DataSources = append(d.plan.DataSources, address)
		}
	} else {
		d.objects.addUntargeted(r, d.offset())
	}
	d.searchStateResource(r)
	return mode
}

// searchStateResource also reaches the objects that a targeted or refresh-only plan has no change for.
func (d *planReader) searchStateResource(r *record) {
	isData := r.mode == tfjson.DataResourceMode
	needsSearch := (d.inPriorState || isData) && d.needsSearch(r)
	mayBeMarked := isData || mayPick(r.beforeMask)
	if !needsSearch && !mayBeMarked {
		d.decoders.recycle(r)
		return
	}
	d.decoders.start(r, func(in *valueReader) {
		if mayBeMarked {
			r.collectSecrets(in, d.secrets.add)
		}
		if needsSearch {
			r.collectCredentials(in, d.secrets)
		}
	})
}

func (d *planReader) readStateOutput(name string) {
	output := d.value()
	if isTrue(output.Get("sensitive")) {
		d.sensitiveOutputs[name] = true
		d.secrets.addOutput(output.Get("value").MarkSensitive())
	} else if marked := credential.Mark(name, output.Get("value")); marked.HoldsCredential() {
		d.secrets.addOutput(marked)
		d.secrets.addCredentials(marked)
	}
}

// declareSecret returns v marked, and remembers it.
func (d *planReader) declareSecret(v model.Value) model.Value {
	if v.Kind() == model.Absent {
		return v
	}
	v = v.MarkSensitive()
	d.secrets.add(v)
	return v
}

func isTrue(v model.Value) bool { return v == model.BoolValue(true) }
