package rootmodule

import (
	"fmt"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// Recording returns the root's review as the baseline learns from it, with nothing applied and nothing answered.
func (r *Root) Recording() baseline.Recording {
	diffs := make([]baseline.Decided, len(r.Diffs))
	for i := range diffs {
		diffs[i] = baseline.Decided{Diff: &r.Diffs[i], Adopted: r.Diffs[i].AsksForLive}
	}
	showsAllOfState := !r.Partial() && !r.GivenArgs().On(engine.ModeFlags...) && !r.Plan.Errored
	return baseline.Recording{
		Plan: r.Plan, Config: r.Config, Aligner: r.Classifier.Aligner, Rules: r.Rules.Rules, Diffs: diffs,
		Whole: showsAllOfState, Now: r.Options().Now(), CopiesOf: origin.CopiesOf,
	}
}

// Unplanned returns the root module with its engine and sources, and no plan.
func Unplanned(opts Options) (*Root, error) {
	dir, err := opts.RootDir()
	if err != nil {
		return nil, err
	}
	if !HasConfiguration(dir) {
		return nil, fmt.Errorf("there is no Terraform configuration in %s; name a root module with -C", DescribeDir(dir))
	}
	root := NewLoader(opts).newRoot(dir, "")
	root.Sources = root.LoadSources(dir)
	return &root, nil
}

// After returns the root as it is once an apply has left the given changes. It has no diffs yet.
func (r *Root) After(changes []model.Change) *Root {
	after, plan := *r, *r.Plan
	plan.Changes = changes
	after.Plan, after.Config, after.Diffs = &plan, eval.New(r.Sources, &plan), nil
	return &after
}

// ClassifyBy gives the changes of a root from [Root.After] their origins and rulings, by the given baseline and without git.
func (r *Root) ClassifyBy(records *baseline.Baseline) {
	// It fails only on equivalences that the review has already accepted.
	r.Classifier, _ = origin.New(origin.Input{
		Root: r.Name, Plan: r.Plan, Config: r.Config, Schemas: r.Schemas, Equivalences: r.Rules.Equivalences, Baseline: records,
		OldAnswers: r.OldAnswers,
	})
	r.Diffs = r.Classifier.Diffs()
	r.judge()
}

// ReadBack classifies the changes of a root from [Root.After] by a baseline that expects them, for that baseline to learn from.
func (r *Root) ReadBack(records *baseline.Baseline, outcome baseline.Outcome) baseline.Recording {
	r.ClassifyBy(records)
	recording, readBack := r.Recording(), model.ByAddress(r.Plan.Changes)
	recording.After, recording.Whole = outcome, false
	recording.Only = func(address model.Address) bool { return readBack[address] != nil }
	return recording
}
