package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/apply/overlay"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// secondPlanner plans again, with overrides and targets that keep the ignored diffs out.
type secondPlanner struct {
	root      *rootmodule.Root
	progress  func(model.Progress)
	selection *exact.Selection
	recipe    exact.Recipe
	// sources is the configuration as it is now in moduleDir.
	sources   *tfconfig.Sources
	moduleDir string
	// staleSources is set where that is no longer the reviewed configuration.
	staleSources error
	carried      carried
	// skipsRefresh is set where state is known to have what a refresh would find.
	skipsRefresh bool
}

// planAgain makes the second plan, which also stores the given baseline.
func planAgain(ctx context.Context, d Decisions, baseline carried, opts Options) (attempt, error) {
	p, err := newSecondPlanner(ctx, d, opts.Progress)
	if err != nil {
		return attempt{}, err
	}
	p.carried = baseline
	p.skipsRefresh = opts.JustPlanned && d.Root.File == "" && !d.Root.GivenArgs().On("refresh-only") && planparse.RefreshOf(d.Root.SavedFile).FoundNothing
	result := p.tryVariants(ctx, p.recipe)
	if ctx.Err() != nil {
		return attempt{}, engine.ErrInterrupted
	}
	if err = result.err; err == nil && baseline.text != "" && result.planned.Plan.Baseline.Stored != d.Root.Plan.Baseline.Stored {
		err = fmt.Errorf("nothing was applied, because %w", errBaselineMoved)
	}
	result.staleSources = p.staleSources
	return result, err
}

func newSecondPlanner(ctx context.Context, d Decisions, progress func(model.Progress)) (*secondPlanner, error) {
	p := &secondPlanner{root: d.Root, progress: progress}
	if err := p.readConfiguration(ctx); err != nil {
		return nil, err
	}
	var err error
	// Only overrides need schemas.
	if p.selection = d.Selection(d.Root.Schemas); !p.selection.IgnoresNothing() || d.Root.SavedFile == "" {
		schemas, err := d.Root.RequireSchemas(ctx, progress)
		if err != nil {
			return nil, err
		}
		p.selection = d.Selection(schemas)
	}
	p.recipe, err = p.selection.Recipe(func(b model.Block) model.Block { return overlay.Home(p.sources, b) })
	return p, err
}

func (p *secondPlanner) readConfiguration(ctx context.Context) (err error) {
	root := p.root
	if err := root.Engine.Installed(); err != nil {
		return fmt.Errorf("nothing was applied: %w", err)
	}
	if !rootmodule.HasConfiguration(root.Dir) {
		return fmt.Errorf("tfsift must plan again, and there is no configuration in %s; name the plan's root module with -C", rootmodule.DescribeDir(root.Dir))
	}
	if p.moduleDir, err = root.Engine.ModuleDir(ctx); err != nil {
		return err
	}
	p.sources = root.LoadSources(p.moduleDir)
	// The check sees values, and not provisioners, providers' settings or what is known only after apply.
	if changed := p.sources.ChangedSince(root.Sources); root.Saved != nil && len(changed) > 0 {
		p.staleSources = fmt.Errorf("the configuration has changed since the reviewed plan was made, so nothing was applied; "+
			"plan and review again. What changed: %s", strings.Join(changed, ", "))
	}
	return nil
}

// tryVariants tries each way to write the pins until one passes the check. If none does, it returns the first that made a plan.
func (p *secondPlanner) tryVariants(ctx context.Context, recipe exact.Recipe) (best attempt) {
	for i, overrides := range p.selection.Variants(recipe.Overrides) {
		recipe.Overrides = overrides
		next := p.try(ctx, recipe)
		if i == 0 || next.betterThan(best) {
			best = next
		}
		if !next.otherPinsMayHelp(overrides) {
			break
		}
	}
	return best
}

var errSandboxPath = errors.New("nothing was applied, because a value in the new plan has the path of the temporary directory that tfsift plans in. " +
	"That comes from abspath in a .tf.json file or a template, or from a data source that reports its working directory. " +
	"Build the path from path.cwd instead, or apply with nothing ignored")

// attempt is one new plan.
type attempt struct {
	planned *rootmodule.Root
	check   exact.CheckResult
	err     error
	// staleSources is the planner's.
	staleSources error
}

// cannotRepeatReview reports whether a second plan with nothing ignored fails only for being a second one, as with a data source that
// never answers the same or a configuration that has been edited since. The reviewed plan is exact, and then matters more than storing the baseline.
func (a attempt) cannotRepeatReview(err error) bool {
	if err != nil {
		return errors.Is(err, errSandboxPath)
	}
	changedOutside := slices.ContainsFunc(a.check.Surprises, func(d model.Diff) bool { return d.Origin == model.Drift })
	differsByItself := len(a.check.Surprises) > 0 && !changedOutside
	return differsByItself || a.staleSources != nil
}

func (a attempt) betterThan(other attempt) bool {
	return a.err == nil && (other.err != nil || len(a.check.Surprises) == 0)
}

// mayBeOurFault reports whether the engine failed for a reason that other overrides could change.
func (a attempt) mayBeOurFault() bool {
	var failure *engine.Failure
	return errors.As(a.err, &failure) && !strings.Contains(failure.Output, "state lock")
}

func (a attempt) otherPinsMayHelp(overrides model.Overrides) bool {
	if a.err != nil {
		return a.mayBeOurFault()
	}
	pinned := map[model.Address]bool{}
	for _, pin := range overrides.Pins {
		pinned[pin.Address] = true
	}
	return slices.ContainsFunc(a.check.Surprises, func(d model.Diff) bool { return pinned[d.Address] })
}

func (p *secondPlanner) try(ctx context.Context, recipe exact.Recipe) attempt {
	planned, err := p.planWith(ctx, recipe)
	if err != nil {
		return attempt{err: err}
	}
	if unread := planned.Plan.Unread; len(unread) > 0 {
		return attempt{err: fmt.Errorf("the new plan has work that this version of tfsift cannot check (%s), so nothing was applied; upgrade tfsift",
			strings.Join(unread, ", "))}
	}
	if planned.MentionsSandbox {
		return attempt{err: errSandboxPath}
	}
	check, err := p.selection.Check(planned.Plan, recipe.Targeted)
	return attempt{planned: planned, check: check, err: err}
}

func (p *secondPlanner) planWith(ctx context.Context, recipe exact.Recipe) (*rootmodule.Root, error) {
	built, err := overlay.Build(p.sources, recipe.Overrides)
	var unpinnable *overlay.UnpinnableError
	var unmovable *overlay.UnmovableError
	switch {
	case errors.As(err, &unpinnable):
		return nil, p.selection.Unpinnable(unpinnable.Pin, unpinnable.Why)
	case errors.As(err, &unmovable):
		return nil, p.selection.Unmovable(unmovable.From)
	case err != nil:
		return nil, cmp.Or(p.staleSources, err)
	}
	changing := make(map[model.Address]bool, len(p.root.Plan.Changes))
	for i := range p.root.Plan.Changes {
		changing[p.root.Plan.Changes[i].Address] = p.root.Plan.Changes[i].Action != model.NoOp
	}
	replan := rootmodule.Replan{
		Step: "Planning what was accepted", Inputs: p.inputs(recipe, built.Values), Overlay: engine.Overlay{Dir: p.moduleDir, Files: built.Files},
		Keep: func(a model.Address) bool { return changing[a] },
	}
	p.carried.addTo(&replan, p.sources)
	planned, err := p.root.PlanAgain(ctx, replan, p.progress)
	if errors.Is(err, rootmodule.ErrOtherState) {
		return nil, fmt.Errorf("nothing was applied, because %w", err)
	}
	if engine.Failed(err) {
		return nil, errors.Join(fmt.Errorf("nothing was applied, because the new plan could not be made. %w", err), p.staleSources)
	}
	return planned, err
}

// inputs returns the reviewed plan's inputs, with the recipe's targets and the values that the pins read.
func (p *secondPlanner) inputs(recipe exact.Recipe, pinned model.Value) rootmodule.Inputs {
	in := p.root.Inputs()
	in.Args = append(in.Args, engine.AddressArgs("replace", p.selection.Replaces())...)
	if recipe.Targeted {
		// Ours lie within the reviewed ones.
		in.Args = append(in.Args.Without(engine.ScopeFlags...), targetArgs(recipe.Targets)...)
	}
	if p.skipsRefresh {
		in.Args = append(in.Args.Without("refresh"), engine.ValueArg("refresh", "false"))
	}
	if !pinned.Unset() {
		in.Variables += tfconfig.Assignment(overlay.ValuesVariable, pinned)
	}
	return in
}

// targetArgs adds the anchor, which also keeps an empty list from meaning everything.
func targetArgs(targets []model.Address) engine.Args {
	return append(engine.AddressArgs("target", targets), engine.ValueArg("target", overlay.Anchor))
}
