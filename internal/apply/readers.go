package apply

import (
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// A mount is recreated outside and kept, and a policy reads its accessor. The reviewed plan replaces the mount, so it shows the policy
// as an unknown knock-on. Yet the policy changes without that too, because the live accessor is a new one. This file is about such readers.

// mayReadKeptValue reports whether a diff is an ignored argument whose unknown value may come from an outside change.
func (d Decisions) mayReadKeptValue(i int) bool {
	diff := &d.Root.Diffs[i]
	isUnknownArgument := diff.Planned && !diff.Event() && diff.Address.Mode() == model.Managed && diff.Desired.HoldsUnknown()
	if !isUnknownArgument || diff.Origin != model.Drift || d.Of[i] != model.Ignore {
		return false
	}
	return len(d.Root.Config.Setting(diff.Address, diff.Path).Reads) > 0
}

// evaluator returns what works out a diff's expression on the state before the apply, and on the one that the decisions leave.
func (d Decisions) evaluator() func(*model.Diff) (before, after model.Value) {
	root := d.Root
	configs := sync.OnceValues(func() (before, after model.Config) {
		ignored := map[model.DiffID]bool{}
		for i := range root.Diffs {
			ignored[root.Diffs[i].ID] = d.Of[i] == model.Ignore
		}
		left := *root.Plan
		left.Changes = slices.Clone(left.Changes)
		for i := range left.Changes {
			merged, err := root.Classifier.Merge(&root.Plan.Changes[i], func(id model.DiffID) bool { return ignored[id] })
			if err == nil { // the recipe reports that
				left.Changes[i].Desired = merged
			}
		}
		return root.Config.OnPreviousState(), root.Config.OnPlan(&left)
	})
	return func(diff *model.Diff) (model.Value, model.Value) {
		before, after := configs()
		return before.Setting(diff.Address, diff.Path).Value, after.Setting(diff.Address, diff.Path).Value
	}
}

func isKnownChange(before, after model.Value) bool {
	return !before.HoldsUnknown() && !after.HoldsUnknown() && !before.Equal(after)
}

// acceptReaders applies the readers that the operator has accepted without their causes. Any value was accepted, since the plan showed none.
// One that is replaced, or whose value cannot be worked out, must be accepted by its path.
func (d *Decisions) acceptReaders() {
	evaluate := d.evaluator()
	for i := range d.Root.Diffs {
		diff := &d.Root.Diffs[i]
		choice := d.Choices[diff.ID]
		if diff.Decide(choice) != model.Accept || !d.mayReadKeptValue(i) {
			continue
		}
		// Behind a data source, the only sign is that its cause has a computed value which has changed outside.
		hasMoved := func(other model.Diff) bool {
			sharesCause := slices.ContainsFunc(other.CausedBy, func(id model.DiffID) bool { return slices.Contains(diff.CausedBy, id) })
			return sharesCause && !other.Event() && !other.Previous.Equal(other.Live)
		}
		before, after := evaluate(diff)
		changes := isKnownChange(before, after)
		if !choice.Bulk && after.HoldsUnknown() {
			changes = slices.ContainsFunc(d.Root.Diffs, hasMoved)
		}
		if needsPath := choice.Bulk && diff.Replaces(); changes && !needsPath {
			d.Of[i] = model.Accept
		}
	}
}

// askForKeptValues gives each ignored reader the desired value that it will have once state has the kept ones.
// The baseline must record that as asked for, or the next plan would take it for an edit.
func (d Decisions) askForKeptValues(diffs []baseline.Decided) {
	evaluate := d.evaluator()
	for i := range diffs {
		if !diffs[i].Certain || !d.mayReadKeptValue(i) {
			continue
		}
		reader := *diffs[i].Diff
		if before, after := evaluate(&reader); isKnownChange(before, after) {
			after = credential.Mark(reader.Path.Attribute(), after.MarkLike(reader.Live).MarkLike(reader.Desired))
			reader.Desired = d.Root.Plan.Secrets.Mark(after)
			diffs[i].Diff = &reader
		}
	}
}
