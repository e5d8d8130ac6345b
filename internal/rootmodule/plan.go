package rootmodule

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
)

// Planner has an engine plan, and save the plan as the file out.
type Planner func(ctx context.Context, e engine.Engine, out string) error

// runPlan has the engine plan the root module in dir.
func (l *Loader) runPlan(ctx context.Context, dir string, progress func(model.Progress)) ([]*Root, error) {
	// The engines destroy what state has, even with no configuration. Under the shim they say themselves that it is missing.
	if needsOne := !l.planArgs.On("destroy") && l.opts.FirstPlan == nil; needsOne && !HasConfiguration(dir) {
		return nil, fmt.Errorf("there is no Terraform configuration in %s; name a root module with -C, give a plan file, or try `tfsift demo`", DescribeDir(dir))
	}
	plan := l.opts.FirstPlan
	var warnings []engine.Diagnostic
	if plan == nil {
		args := slices.Concat(l.planArgs.Requested(), l.planArgs.Only(generateFlag))
		plan = l.planner(engine.Overlay{}, engine.PlanRequest{
			Args: args, OnResource: countResources("Planning", progress), OnWarning: func(d engine.Diagnostic) { warnings = append(warnings, d) },
		})
	}
	roots, err := l.planAndRead(ctx, l.newRoot(dir, ""), plan, progress)
	if err != nil && len(roots) == 1 {
		roots, err = roots[0].reviewUnprotected(ctx, err, progress)
	}
	if err == nil && len(roots) == 1 && len(warnings) > 0 {
		// The plan lacks the value of a variable that is ephemeral.
		roots[0].engineWarnings = describeWarnings(warnings, roots[0].Plan.Secrets.ByLine(l.secretsOfFailedPlan(*roots[0], nil)))
	}
	return roots, err
}

// ErrOtherState means that a root module's directory no longer leads to the state of its saved plan.
var ErrOtherState = errors.New("the saved plan was made from another state")

var errRemote = errors.New("the cloud backend made this plan remotely, where tfsift can review a run but cannot change it or plan again; " +
	"apply it whole, or set the workspace's execution mode to local")

// Replan says how to plan a root once more.
type Replan struct {
	// Step is what the progress calls it, such as "Planning what was accepted".
	Step    string
	Inputs  Inputs
	Overlay engine.Overlay
	// Keep picks the unchanged instances whose values are read.
	Keep func(model.Address) bool
}

// PlanAgain returns the same root module with a new saved plan, which is not classified.
// It marks r's secrets in that plan, which may hold copies of them and no longer the originals.
func (r *Root) PlanAgain(ctx context.Context, replan Replan, progress func(model.Progress)) (*Root, error) {
	if r.Saved != nil && r.Saved.Remote {
		return nil, errRemote
	}
	template := Root{Name: r.Name, Dir: r.Dir, Engine: r.Engine, loader: r.loader, keep: replan.Keep}
	if err := r.generateAgain(&replan); err != nil {
		return nil, err
	}
	if len(replan.Overlay.Files) > 0 {
		replan.Overlay.Paths = r.possiblePaths()
	}
	in := replan.Inputs
	request := engine.PlanRequest{Args: in.Flags(), Variables: in.Variables, Env: in.Env, OnResource: countResources(replan.Step, progress)}
	roots, err := r.loader.planAndRead(ctx, template, r.loader.planner(replan.Overlay, request), progress)
	if err != nil {
		return nil, engine.Redacted(err, r.Plan.Secrets)
	}
	if len(roots) != 1 || roots[0].Plan.Errored {
		return nil, fmt.Errorf("%s did not show one finished plan", r.Engine.Kind)
	}
	again, mark := roots[0], r.Plan.Secrets.Mark
	if r.Saved != nil && !r.Saved.SameState(again.Saved) {
		return nil, fmt.Errorf("%w than the one that %s is initialised for; run `%s init -reconfigure` with the plan's backend settings, or plan again here",
			ErrOtherState, DescribeDir(r.Dir), r.Engine.Kind)
	}
	for i := range again.Plan.Changes {
		c := &again.Plan.Changes[i]
		c.Previous, c.Live, c.Desired = mark(c.Previous), mark(c.Live), mark(c.Desired)
	}
	return again, nil
}

func (l *Loader) planner(overlay engine.Overlay, request engine.PlanRequest) Planner {
	return func(ctx context.Context, e engine.Engine, out string) error {
		request.Out, request.OnEvent = out, l.opts.OnEvent
		return e.PlanWith(ctx, overlay, &l.scratch, request)
	}
}

// planAndRead returns with the engine's failure the partial plan, if it wrote one.
func (l *Loader) planAndRead(ctx context.Context, template Root, plan Planner, progress func(model.Progress)) (_ []*Root, err error) {
	if template.SavedFile, err = l.scratch.File("tfplan"); err != nil {
		return nil, err
	}
	err = plan(ctx, template.Engine, template.SavedFile)
	if engine.Failed(err) {
		partial, _ := l.readSaved(ctx, template, func(model.Progress) {})
		return partial, engine.Redacted(err, l.secretsOfFailedPlan(template, partial))
	}
	if err != nil {
		return nil, err
	}
	return l.readSaved(ctx, template, progress)
}

// DescribeDir names a directory in a message.
func DescribeDir(dir string) string {
	if dir == "." {
		return "this directory"
	}
	return dir
}

// countResources reports the start of a step, and returns what reports each resource that it reaches.
func countResources(step string, progress func(model.Progress)) func(address string) {
	progress(model.Progress{Step: step})
	seen := map[string]bool{}
	return func(address string) {
		seen[address] = true
		progress(model.Progress{Step: step, Resources: len(seen), Current: model.Printable(credential.HideKeys(address, &model.Plan{}))})
	}
}

// secretsOfFailedPlan returns what must not be repeated from the engine's errors: the secrets of the partial
// plan, if it wrote one, those given for variables, and whatever an ephemeral resource may have given to a provider.
func (l *Loader) secretsOfFailedPlan(template Root, partial []*Root) *model.Secrets {
	secrets, sources := credential.NewSecrets(), template.LoadSources(template.Dir)
	if len(partial) > 0 {
		secrets = partial[0].Secrets()
	} else {
		AddGivenSecrets(secrets, template.Engine, sources, l.planArgs)
	}
	if sources.HasEphemeralResource() {
		var written strings.Builder
		for _, module := range sources.Modules {
			for _, f := range module.Files {
				written.Write(f.Text)
			}
		}
		secrets.Guesser = credential.AlsoRandomWords(written.String())
	}
	return secrets
}
