package planparse

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// baselineIn returns the baseline in the JSON of an object at [model.BaselineAddress]. Only a
// resource that does nothing else is tfsift's own: any other is reviewed like the rest.
func baselineIn(object []byte) (baseline string, isOurs bool) {
	v := parseAside(object)
	input := v.Get("input")
	isBaseline := input.Kind() == model.String && strings.HasPrefix(input.Reveal(), model.BaselinePrefix)
	hasOurInput := isBaseline || input.Unset()
	return input.Reveal(), hasOurInput && v.Get("triggers_replace").Unset()
}

// parseAside parses text with a reader of its own, since the plan's reader is in the middle of the input.
func parseAside(text []byte) model.Value {
	return newValueReader(new(stream)).parse(text, model.Value{})
}

// takeBaselineChange reports whether r is the change of the baseline's resource, which it then keeps apart.
func (d *planReader) takeBaselineChange(c model.Change, r *record) bool {
	if c.Address != model.BaselineAddress || c.Deposed != "" || c.Importing || !c.MovedFrom.IsZero() {
		return false
	}
	stored, wasOurs := baselineIn(r.before)
	planned, staysOurs := stored, wasOurs
	if c.Action != model.NoOp {
		planned, staysOurs = baselineIn(r.after)
	}
	unknown := parseAside(r.unknown)
	readsOthers := isTrue(unknown.Get("input")) || isTrue(unknown.Get("triggers_replace"))
	if d.baselineIsOther = !wasOurs || !staysOurs || readsOthers; d.baselineIsOther {
		return false
	}
	d.plan.Baseline = model.BaselineResource{Action: c.Action, Stored: stored, Planned: planned}
	return true
}

// isBaselineInState reports whether r is the baseline's resource. A targeted plan has it nowhere but in prior_state.
func (d *planReader) isBaselineInState(r *record) bool {
	if string(r.stateAddress) != model.BaselineAddress.String() || d.baselineIsOther {
		return false
	}
	if d.plan.Baseline.Action != "" || !d.inPriorState {
		return true
	}
	stored, isOurs := baselineIn(r.before)
	if d.baselineIsOther = !isOurs; isOurs {
		d.plan.Baseline.Stored, d.plan.Baseline.Planned = stored, stored
	}
	return isOurs
}

// settleBaseline takes the baseline's resource out of the outline and the drift, once all sections are read.
func (d *planReader) settleBaseline() {
	resource := &d.plan.Baseline
	if d.baselineIsOther {
		*resource = model.BaselineResource{}
		return
	}
	d.drift = slices.DeleteFunc(d.drift, func(e *entry) bool { return e.Address == model.BaselineAddress })
	resource.Declared = resource.Action != "" && resource.Action != model.Delete && resource.Action != model.Forget
	if outline := d.plan.Outline; outline != nil {
		isOurs := func(b model.OutlineBlock) bool {
			return b.Block == model.BaselineAddress.Block() && len(b.Depends) == 0
		}
		resource.Declared = resource.Declared || slices.ContainsFunc(outline.Resources, isOurs)
		outline.Resources = slices.DeleteFunc(outline.Resources, isOurs)
	}
}
