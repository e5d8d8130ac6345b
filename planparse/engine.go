package planparse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// engineSigns is what plan JSON gives away about its engine, which it does not name.
type engineSigns struct {
	tofuRegistry bool
	// These say which keys the JSON has.
	hasErrored, hasApplyable, hasComplete bool
}

func (e *engineSigns) noteProvider(source string) {
	e.tofuRegistry = e.tofuRegistry || strings.HasPrefix(source, "registry.opentofu.org/")
}

// openTofu relies on Terraform having written applyable since 1.8, and OpenTofu never.
func (e *engineSigns) openTofu(version string) bool {
	lacksApplyable := e.hasErrored && isAtLeast(version, 8)
	hasSigns := e.tofuRegistry || lacksApplyable
	return hasSigns && !e.hasApplyable
}

// isAtLeast reports whether a version is 1.minor or later. No version counts as an old one.
func isAtLeast(version string, minor int) bool {
	var numbers [2]int
	_, _ = fmt.Sscanf(version, "%d.%d", &numbers[0], &numbers[1])
	return slices.Compare(numbers[:], []int{1, minor}) >= 0
}

// mayHaveFailed is for Terraform 1.4 and 1.5. They were the first to save a failed plan, and the last not to say so in its JSON.
func (d *planReader) mayHaveFailed() bool {
	return !d.engine.hasErrored && isAtLeast(d.plan.EngineVersion, 4) && !isAtLeast(d.plan.EngineVersion, 6)
}

// mayBeTargeted is for OpenTofu and for Terraform before 1.8, which do not say whether a plan is complete.
// A plan that has an entry for all of state and for every resource block is taken to be.
func (d *planReader) mayBeTargeted() bool {
	if d.engine.hasComplete || d.plan.Errored || d.plan.Incomplete {
		return false
	}
	planned, existing := map[model.Block]bool{}, 0
	note := func(address model.Address, exists bool) {
		planned[address.Block()] = true
		if exists && address.Mode() == model.Managed {
			existing++
		}
	}
	for _, e := range d.changes {
		note(e.Address, e.Action != model.Create)
	}
	for _, address := range d.unchanged {
		note(address, true)
	}
	for block := range writtenArguments(d.plan.Outline) {
		if block.Mode == model.Managed && !planned[block] {
			return true
		}
	}
	return existing < d.objectsInState
}

// Amend adds to the plan that was read from s's JSON what only the saved plan says.
func (s *Saved) Amend(plan *model.Plan) {
	if encrypted := s.Sources == nil; !encrypted {
		plan.Errored = plan.Errored || s.Errored
		plan.MayHaveFailed, plan.MayBeTargeted = false, false
	}
}
