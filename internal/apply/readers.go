package apply

import (
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// A mount is recreated outside and kept, and a policy reads its accessor. The reviewed plan replaces the mount, so the policy's
// value is unknown there. Once state has the live accessor, the configuration gives the policy another value with no edit.

// askForKeptValues gives each ignored reader the desired value that it will have once state has the kept ones.
// The baseline must record that as asked for, or the next plan would take it for an edit.
func (d Decisions) askForKeptValues(diffs []baseline.Decided) {
	configs := sync.OnceValues(func() (before, after model.Config) {
		return d.Root.Config.OnPreviousState(), d.Root.Config.OnPlan(d.acceptedPlan())
	})
	for i := range diffs {
		if !d.mayReadKeptValue(i) {
			continue
		}
		reader := *diffs[i].Diff
		configBefore, configAfter := configs()
		before, after := configBefore.Setting(reader.Address, reader.Path).Value, configAfter.Setting(reader.Address, reader.Path).Value
		if areKnown := !before.HoldsUnknown() && !after.HoldsUnknown(); areKnown && !before.Equal(after) {
			after = credential.Mark(reader.Path.Attribute(), after.MarkLike(reader.Live).MarkLike(reader.Desired))
			reader.Desired = d.Root.Plan.Secrets.Mark(after)
			diffs[i].Diff = &reader
		}
	}
}

// mayReadKeptValue reports whether a diff is an ignored argument whose unknown value may come from an outside change.
func (d Decisions) mayReadKeptValue(i int) bool {
	diff := &d.Root.Diffs[i]
	isUnknownArgument := diff.Planned && !diff.Event() && diff.Address.Mode() == model.Managed && diff.Desired.HoldsUnknown()
	isKeptDrift := diff.Origin == model.Drift && diff.Certain && d.Of[i] == model.Ignore
	return isUnknownArgument && isKeptDrift && len(d.Root.Config.Setting(diff.Address, diff.Path).Reads) > 0
}

// acceptedPlan returns the reviewed plan with the live value in place of each ignored one.
func (d Decisions) acceptedPlan() *model.Plan {
	root, ignored := d.Root, map[model.DiffID]bool{}
	for i := range root.Diffs {
		ignored[root.Diffs[i].ID] = d.Of[i] == model.Ignore
	}
	accepted := *root.Plan
	accepted.Changes = slices.Clone(accepted.Changes)
	for i := range accepted.Changes {
		merged, err := root.Classifier.Merge(&root.Plan.Changes[i], func(id model.DiffID) bool { return ignored[id] })
		if err == nil { // the recipe reports that
			accepted.Changes[i].Desired = merged
		}
	}
	return &accepted
}
