package planparse

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/model"
)

// planReader gathers the sections of one plan, which may come in any order.
type planReader struct {
	*valueReader
	keep     func(model.Address) bool
	decoders *decoders
	secrets  *secretCollector
	// searched has the hashes of the objects that needsSearch was asked about.
	searched map[uint64]bool

	keys   keySet
	engine engineSigns
	plan   model.Plan
	// These have the entries whose values are decoded, by section.
	changes, deferred, invocations, outputs, drift []*entry
	// unchanged has the other instances.
	unchanged []model.Address
	// unchangedMasks has the masks of those that may have drifted. The decoders hold the mutex to add one.
	unchangedMasks map[model.Address]masks
	mutex          sync.Mutex

	dependencies dependencies
	// objectsInState counts the managed objects in prior_state.
	objectsInState int
	// objects is nil unless they are asked for.
	objects *objects
	// refreshed has the live values that drift gave, for the changes that follow to share.
	refreshed    map[model.Address]model.Value
	inPriorState bool
	// baselineIsOther is set where the address of the baseline's resource has something of the user's.
	baselineIsOther bool
	// guessVariables is set for a format that may be older than sensitive variables.
	guessVariables   bool
	sensitiveOutputs map[string]bool
}

func (d *planReader) read() {
	d.sensitiveOutputs, d.unchangedMasks = map[string]bool{}, map[model.Address]masks{}
	for key := range d.members() {
		d.keys.add(key)
		switch name := string(key); name {
		case "format_version":
			d.readFormatVersion()
		case "terraform_version":
			d.plan.EngineVersion = model.Printable(d.text())
		case "timestamp":
			d.plan.Time, _ = time.Parse(time.RFC3339, d.text()) // it stays zero, as for an older engine
		case "errored":
			d.plan.Errored, d.engine.hasErrored = d.truth(), true
		case "applyable":
			d.engine.hasApplyable = true
		case "complete":
			d.plan.Incomplete = d.value() == model.BoolValue(false) || d.plan.Incomplete
			d.engine.hasComplete = true
		case "variables":
			d.readVariables()
		case "resource_changes":
			d.readChanges()
		case "resource_drift":
			d.readDrift()
		case "deferred_changes", "deferred_action_invocations":
			d.readEach(d.readDeferred)
		case "action_invocations":
			d.readEach(func() { d.invocations = append(d.invocations, d.decodeInvocation(d.readRecord())) })
		case "output_changes":
			d.readOutputs()
		case "planned_values":
			d.readState()
		case "prior_state":
			d.inPriorState = true
			d.objectsInState, d.inPriorState = d.readState(), false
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

func (d *planReader) readEach(readItem func()) {
	for range d.items() {
		readItem()
	}
}

var versionPattern = regexp.MustCompile(`^\d{1,4}(\.\d{1,4}){0,2}$`)

func (d *planReader) readFormatVersion() {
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
func (d *planReader) noteUnread(section string) {
	if strings.HasSuffix(section, "_changes") || strings.HasSuffix(section, "_invocations") {
		if !d.value().Empty() {
			d.plan.Unread = append(d.plan.Unread, model.Printable(section))
		}
	}
}

func (d *planReader) readVariables() {
	d.plan.Variables = map[string]model.Value{}
	for key := range d.members() {
		name := string(key)
		d.plan.Variables[name] = d.value().Get("value")
	}
}
