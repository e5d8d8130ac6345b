package rootmodule

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/tfsift/tfsift/internal/apply/overlay"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

// isolation is the plan without the causes of some knock-ons, which shows whether those hide an edit.
// The screen has it made while a review goes on, so the fields are atomic.
type isolation struct {
	// question is set by [Root.Classify]. Once the engine has been asked, one of the other two is set.
	question atomic.Pointer[origin.Question]
	plan     atomic.Pointer[model.Plan]
	failure  atomic.Pointer[error]
}

// FindHiddenEdits asks the engine which knock-ons hide an edit, if the last [Root.Classify] left any in question.
// It reports whether the next one has more to go by. Plan JSON is never planned again for this.
func (r *Root) FindHiddenEdits(ctx context.Context, progress func(model.Progress)) bool {
	question := r.isolation.question.Load()
	wasAsked := r.isolation.plan.Load() != nil || r.isolation.failure.Load() != nil
	if question == nil || !question.Open() || r.SavedFile == "" || r.Plan.Errored || wasAsked {
		return false
	}
	switch planned, err := r.planIsolated(ctx, question, progress); {
	case ctx.Err() != nil:
		return false
	case err != nil:
		r.isolation.failure.Store(&err)
	default:
		r.isolation.plan.Store(planned.Plan)
	}
	return true
}

// planIsolated makes the plan that answers the question.
func (r *Root) planIsolated(ctx context.Context, question *origin.Question, progress func(model.Progress)) (*Root, error) {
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
	return r.PlanToRead(ctx, Replan{
		Step: "Looking for edits behind knock-ons", Inputs: r.InputsWithoutRefresh(), Overlay: engine.Overlay{Dir: dir, Files: built.Files}, Keep: question.About,
	}, progress)
}

// HiddenEditWarnings says why [Root.FindHiddenEdits] could not tell, if it failed.
func (r *Root) HiddenEditWarnings() []string {
	failure := r.isolation.failure.Load()
	if failure == nil {
		return nil
	}
	return r.Printable([]string{"Some knock-ons may hide an edit, and the plan with -refresh=false that would tell could not be made: " +
		strings.Join(strings.Fields((*failure).Error()), " ")})
}
