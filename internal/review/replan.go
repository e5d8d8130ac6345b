package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/overlay"
	"github.com/tfsift/tfsift/internal/apply/target"
	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// replanner makes a candidate's plan, with overrides and targets that hold the ignored diffs back.
type replanner struct {
	*candidate
	scratch   *scratch
	progress  func(model.Progress)
	selection *target.Selection
	recipe    target.Recipe
	// current is the configuration as it is now in moduleDir, an absolute path with no symbolic link in it.
	current   *tfconfig.Sources
	moduleDir string
}

// replan fills in the candidate's file and verdict.
func (s *Session) replan(ctx context.Context, c *candidate, progress func(model.Progress)) (err error) {
	p := replanner{candidate: c, scratch: &s.scratch, progress: progress}
	if err := p.readConfiguration(ctx); err != nil {
		return err
	}
	schemas, err := s.allSchemas(ctx, c.root, progress)
	if err != nil {
		return err
	}
	p.selection = c.selection(schemas)
	if p.recipe, err = p.selection.Recipe(func(b model.Block) model.Block { return overlay.Home(p.current, b) }); err != nil {
		return err
	}
	var first *attempt
	for _, overrides := range p.selection.Spellings(p.recipe.Overrides) {
		next := p.try(ctx, overrides)
		if first == nil || next.passed() || first.err != nil && next.err == nil {
			first = &next
		}
		if !next.mayBeSpelling(overrides) {
			break
		}
	}
	if ctx.Err() != nil {
		return runner.ErrInterrupted
	}
	c.file, c.verdict, c.secrets = first.file, first.verdict, first.secrets
	return first.err
}

func (p *replanner) readConfiguration(ctx context.Context) (err error) {
	if err := p.engine.Installed(); err != nil {
		return fmt.Errorf("applying needs an engine: %w", err)
	}
	if !dirHas(p.dir, isConfiguration) {
		return fmt.Errorf("tfsift must plan again, and there is no configuration in %s; name the plan's root module with -C", describeDir(p.dir))
	}
	if p.moduleDir, p.current, err = p.currentSources(ctx); err != nil {
		return err
	}
	// The check sees values, and not provisioners, providers' settings or what is known only after apply.
	if changed := p.current.ChangedSince(p.sources); p.saved != nil && len(changed) > 0 {
		p.staleSources = fmt.Errorf("the configuration has changed since the reviewed plan was made, so nothing was applied; "+
			"plan and review again. What changed: %s", strings.Join(changed, ", "))
	}
	return nil
}

// currentSources reads the configuration as it is now where the engine plans, and returns that directory as a farm needs it.
func (r *root) currentSources(ctx context.Context) (dir string, sources *tfconfig.Sources, err error) {
	dir, err = r.engine.ModuleDir(ctx)
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", nil, err
	}
	inModule := r.engine
	inModule.Dir = dir
	return dir, loadSources(inModule), nil
}

// allSchemas insists on schemas, which a review can do without. A root that has only the built-in provider has no cached ones.
func (s *Session) allSchemas(ctx context.Context, r *root, progress func(model.Progress)) (model.Schemas, error) {
	s.schemas.fetch(ctx, r, progress)
	schemas := s.schemas.lookup(r)
	if schemas != nil {
		return schemas, nil
	}
	err := r.engine.Schemas(ctx, func(stream io.Reader) (err error) {
		schemas, err = planparse.ReadSchemas(stream)
		return err
	})
	return schemas, redacted(err, r.plan.Secrets)
}

// attempt is one new plan.
type attempt struct {
	file    string
	verdict target.Verdict
	secrets *model.Secrets
	err     error
}

func (a *attempt) passed() bool { return a.err == nil && len(a.verdict.Surprises) == 0 }

// mayBeSpelling reports whether other pins for the same values could do better.
func (a *attempt) mayBeSpelling(overrides model.Overrides) bool {
	var failure *runner.Failure
	if errors.As(a.err, &failure) {
		return !strings.Contains(failure.Output, "state lock")
	}
	pinned := map[model.Address]bool{}
	for _, pin := range overrides.Pins {
		pinned[pin.Address] = true
	}
	return slices.ContainsFunc(a.verdict.Surprises, func(d model.Diff) bool { return pinned[d.Address] })
}

func (p *replanner) try(ctx context.Context, overrides model.Overrides) (a attempt) {
	if a.file, a.err = p.scratch.file("tfplan"); a.err != nil {
		return a
	}
	if a.err = p.run(ctx, overrides, a.file); a.err != nil {
		return a
	}
	p.progress(model.Progress{Step: "Checking the new plan"})
	plan, err := p.read(ctx, a.file)
	if a.err = err; err == nil {
		a.secrets = plan.Secrets
		a.verdict, a.err = p.selection.Check(plan, p.recipe.Targeted)
	}
	return a
}

func (p *replanner) run(ctx context.Context, overrides model.Overrides, out string) error {
	built, err := overlay.Build(p.current, overrides)
	var unpinnable *overlay.UnpinnableError
	var unmovable *overlay.UnmovableError
	switch {
	case errors.As(err, &unpinnable):
		return p.selection.Unpinnable(unpinnable.Pin, unpinnable.Why)
	case errors.As(err, &unmovable):
		return p.selection.Unmovable(unmovable.From)
	case err != nil:
		return cmp.Or(p.staleSources, err)
	}
	request := p.inputsFor(built).request(out)
	request.OnResource = countResources("Planning what was accepted", p.progress)
	err = redacted(p.scratch.planInFarm(ctx, p.engine, p.moduleDir, built.Files, request), p.plan.Secrets)
	var failure *runner.Failure
	if errors.As(err, &failure) {
		return errors.Join(fmt.Errorf("nothing was applied, because the new plan could not be made. %w", err), p.staleSources)
	}
	return err
}

func (p *replanner) inputsFor(built overlay.Overlay) planInputs {
	in := p.inputs
	in.args = slices.Concat(in.args, addressArgs("replace", p.selection.Replaces()))
	if p.recipe.Targeted {
		// Ours lie within the reviewed ones. The anchor also keeps an empty list from meaning everything.
		in.args = slices.Concat(in.args.without(scopeFlags...), addressArgs("target", p.recipe.Targets), engineArgs{valueArg("target", overlay.Anchor)})
	}
	if !built.Values.Unset() {
		in.variables += tfconfig.Assignment(overlay.ValuesVariable, built.Values)
	}
	return in
}

// read marks the reviewed plan's secrets in the new one, which may hold copies of them and no longer the originals.
func (p *replanner) read(ctx context.Context, file string) (*model.Plan, error) {
	reviewed := make(map[model.Address]bool, len(p.plan.Changes))
	for i := range p.plan.Changes {
		reviewed[p.plan.Changes[i].Address] = p.plan.Changes[i].Action != model.NoOp
	}
	var plans []*model.Plan
	err := p.engine.Show(ctx, file, func(stream io.Reader) (err error) {
		plans, err = planparse.Read(stream, planparse.Options{Keep: func(a model.Address) bool { return reviewed[a] }})
		return err
	})
	switch {
	case err != nil:
		return nil, redacted(err, p.plan.Secrets)
	case len(plans) != 1 || plans[0].Errored:
		return nil, errors.New("the engine did not show one finished plan, so nothing was applied")
	case len(plans[0].Unread) > 0:
		return nil, fmt.Errorf("the new plan has work that this version of tfsift cannot check (%s), so nothing was applied; upgrade tfsift",
			strings.Join(plans[0].Unread, ", "))
	}
	for i := range plans[0].Changes {
		c := &plans[0].Changes[i]
		c.Live, c.Desired = p.plan.Secrets.Mark(c.Live), p.plan.Secrets.Mark(c.Desired)
	}
	return plans[0], nil
}
