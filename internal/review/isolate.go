package review

import (
	"context"
	"fmt"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/overlay"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// isolate asks the engine which knock-ons hide an edit, if the root's last review left any in question.
// It reports whether there is news for the next review. Plan JSON is never planned again for this.
func isolate(ctx context.Context, r *rootmodule.Root, progress func(model.Progress)) bool {
	question := r.Isolation.Question.Load()
	if question == nil || !question.Open() || r.SavedFile == "" || r.Plan.Errored || r.Isolation.Answer.Load() != nil {
		return false
	}
	plan, err := planIsolated(ctx, r, question, progress)
	if ctx.Err() != nil {
		return false
	}
	r.Isolation.Answer.Store(&rootmodule.IsolatedPlan{Plan: plan, Failure: err})
	return true
}

// planIsolated makes a plan that is never applied, so it needs no lock.
func planIsolated(ctx context.Context, r *rootmodule.Root, question *origin.Question, progress func(model.Progress)) (*model.Plan, error) {
	dir, err := r.Engine.ModuleDir(ctx)
	if err != nil {
		return nil, err
	}
	sources := r.LoadSources(dir)
	if changed := sources.ChangedSince(r.Sources); len(changed) > 0 {
		return nil, fmt.Errorf("the configuration has changed since the plan was made (%s)", strings.Join(changed, ", "))
	}
	holds := question.Holds(func(b model.Block) model.Block { return overlay.Home(sources, b) })
	built, err := overlay.Build(sources, model.Overrides{Holds: holds})
	if err != nil {
		return nil, err
	}
	inputs := r.Inputs()
	inputs.Args = append(inputs.Args.Without("refresh", "refresh-only", "lock"), engine.ValueArg("refresh", "false"), engine.ValueArg("lock", "false"))
	planned, err := r.PlanToRead(ctx, rootmodule.Replan{
		Step: "Looking for edits behind knock-ons", Inputs: inputs, Overlay: engine.Overlay{Dir: dir, Files: built.Files}, Keep: question.About,
	}, progress)
	if err != nil {
		return nil, err
	}
	return planned.Plan, nil
}
