package persist

import (
	"errors"
	"slices"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Recorded is what [Record] did in one root.
type Recorded struct {
	File      string
	Instances int
	// Pending counts the diffs that may be edits, which are not recorded as asked for.
	Pending int
}

// Record writes the baseline for everything that is in step.
func Record(roots []*rootmodule.Root) ([]Recorded, error) {
	if slices.ContainsFunc(roots, func(r *rootmodule.Root) bool { return r.Plan.Errored }) {
		return nil, errors.New("the plan errored, so nothing was recorded; mend the engine's error and plan again")
	}
	results := make([]Recorded, len(roots))
	for i, r := range roots {
		result, recording := &results[i], Recording(r, nil)
		result.File = r.Store().File()
		for _, v := range recording.Diffs {
			if v.MayBeEdit() && !v.Path.IsWhole() && !v.KnockOn() {
				result.Pending++
			}
		}
		err := editBaseline(r, nil, func(b *baseline.Baseline) {
			b.Record(recording)
			result.Instances = b.Len()
		})
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Recording returns the root's review with nothing applied and nothing answered.
func Recording(r *rootmodule.Root, covering *rules.Set) baseline.Recording {
	verdicts := make([]baseline.Decided, len(r.Diffs))
	for i := range verdicts {
		verdicts[i].Diff = &r.Diffs[i]
	}
	return baseline.Recording{View: View(r), Diffs: verdicts, Rules: covering}
}

// View returns what the baseline reads from a root that has a classifier.
func View(r *rootmodule.Root) baseline.View {
	return baseline.View{Plan: r.Plan, Config: r.Config, Aligner: r.Classifier.Aligner}
}

// EditBaseline changes the baseline as it is on disk now, which another process may have written since the review.
func EditBaseline(r *rootmodule.Root, edit func(*baseline.Baseline)) error {
	return editBaseline(r, nil, edit)
}

// editBaseline adds what it did to edits, unless that is nil.
func editBaseline(r *rootmodule.Root, edits *[]model.FileEdit, edit func(*baseline.Baseline)) error {
	done, err := r.Store().UpdateFile(edit)
	if err == nil && edits != nil {
		*edits = append(*edits, done)
	}
	return err
}
