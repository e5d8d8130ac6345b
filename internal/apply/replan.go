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
func planAgain(ctx context.Context, d Decisions, baseline carried, opts Options) attempt {
	root := d.Root
	p := &secondPlanner{root: root, progress: opts.Progress, carried: baseline}
	if opts.JustPlanned && root.File == "" && !root.GivenArgs().On("refresh-only") {
		// Terraform 1.5 stores create_before_destroy for an unchanged resource only when it refreshes.
		refresh := planparse.RefreshOf(root.SavedFile)
		p.skipsRefresh = refresh.FoundNothing && !refresh.EditsReplacementOrder
	}
	recipe, err := p.recipeFor(ctx, d)
	if err != nil {
		return attempt{err: err}
	}
	result := p.tryVariants(ctx, recipe)
	if recipe.Narrower != nil && result.fewerTargetsMayHelp() {
		if next := p.tryVariants(ctx, *recipe.Narrower); !result.asGoodAs(next) {
			result = next
		}
	}
	switch {
	case ctx.Err() != nil:
		return attempt{err: engine.ErrInterrupted}
	case result.err == nil && baseline.text != "" && result.planned.Plan.Baseline.Stored != root.Plan.Baseline.Stored:
		return attempt{err: fmt.Errorf("nothing was applied, because %w", errBaselineMoved)}
	}
	result.staleSources = p.staleSources
	return result
}

func (p *secondPlanner) recipeFor(ctx context.Context, d Decisions) (exact.Recipe, error) {
	if err := p.readConfiguration(ctx); err != nil {
		return exact.Recipe{}, err
	}
	// A plan that only repeats a saved one needs no schemas, so the engine is not started for them.
	if p.selection = d.Selection(p.root.Schemas); !p.selection.IgnoresNothing() || p.root.SavedFile == "" {
		schemas, err := p.root.RequireSchemas(ctx, p.progress)
		if err != nil {
			return exact.Recipe{}, err
		}
		p.selection = d.Selection(schemas)
	}
	return p.selection.Recipe(func(b model.Block) model.Block { return overlay.Home(p.sources, b) })
}

// errSavedWithOverrides is for a plan that no second one can repeat, because it no longer shows the changes that it keeps out.
var errSavedWithOverrides = errors.New("nothing was applied, because the rules or selectors now leave out a part of this plan, " +
	"and tfsift cannot narrow a plan that it has saved; plan again")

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
		if slices.ContainsFunc(changed, overlay.IsAddedFile) {
			return errSavedWithOverrides
		}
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

// attempt is one new plan with its check, or the reason why there is none.
type attempt struct {
	planned *rootmodule.Root
	check   exact.CheckResult
	err     error
	// staleSources is the error of a configuration that is no longer the reviewed one. It waits until the surprises have been shown.
	staleSources error
}

// cannotRepeatReview reports whether a second plan with nothing ignored fails only for being a second one, as with a data source that
// never answers the same or a configuration that has been edited since. The reviewed plan is exact, and then matters more than storing the baseline.
func (a attempt) cannotRepeatReview() bool {
	if a.err != nil {
		return errors.Is(a.err, errSandboxPath) || errors.Is(a.err, errSavedWithOverrides)
	}
	changedOutside := slices.ContainsFunc(a.check.Surprises, func(d model.Diff) bool { return d.Origin == model.Drift })
	differsByItself := len(a.check.Surprises) > 0 && !changedOutside
	return differsByItself || a.staleSources != nil
}

func (a attempt) betterThan(other attempt) bool {
	isProgress := other.err != nil || len(a.check.Surprises) == 0
	return a.err == nil && isProgress
}

// asGoodAs reports whether a has made a plan, with no surprise that the other attempt would have spared.
func (a attempt) asGoodAs(other attempt) bool {
	isNew := func(d model.Diff) bool {
		return !slices.ContainsFunc(other.check.Surprises, func(known model.Diff) bool { return known.ID == d.ID })
	}
	hasNewSurprise := other.err == nil && slices.ContainsFunc(a.check.Surprises, isNew)
	return a.err == nil && !hasNewSurprise
}

func (a attempt) isLockedOut() bool {
	var failure *engine.Failure
	return errors.As(a.err, &failure) && strings.Contains(failure.Output, "state lock")
}

func (a attempt) fewerTargetsMayHelp() bool {
	if a.err != nil {
		return !a.isLockedOut()
	}
	return len(a.check.Surprises) > 0
}

func (a attempt) otherPinsMayHelp(overrides model.Overrides) bool {
	if a.err != nil {
		return engine.Failed(a.err) && !a.isLockedOut()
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
	reviewed := model.ByAddress(p.root.Plan.Changes)
	replan := rootmodule.Replan{
		Step: "Planning what was accepted", Inputs: p.inputs(recipe, built.Values), Overlay: engine.Overlay{Dir: p.moduleDir, Files: built.Files},
		Keep: func(a model.Address) bool { return reviewed[a] != nil && reviewed[a].Action != model.NoOp },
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
		// Our targets lie within those of the reviewed plan, so they can take their place.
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

// targetArgs returns a -target for each address and for the anchor. With no -target at all, the engine would plan everything.
func targetArgs(targets []model.Address) engine.Args {
	return append(engine.AddressArgs("target", targets), engine.ValueArg("target", overlay.Anchor))
}
