package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/overlay"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// carried is the baseline that a plan stores in state, whatever becomes of the rest of it. The zero value is none.
type carried struct {
	baseline *baseline.Baseline
	// text is the input of the baseline's resource.
	text string
}

// baselineToCarry returns nothing where no plan can update the resource, or where the plan is an exact one already.
func (d Decisions) baselineToCarry() (carried, error) {
	root := d.Root
	if !root.Store().InState() || root.GivenArgs().On(engine.ModeFlags...) || IsExact(root) {
		return carried{}, nil
	}
	b, err := root.LoadBaselineToStore()
	if err != nil {
		return carried{}, err
	}
	text := b.ExpectInState(d.recording(true))
	if stored := root.Plan.Baseline.Stored; b.IsStoredAs(stored) {
		text = stored
	}
	return carried{b, text}, nil
}

// IsExact reports whether tfsift made the root's plan. Its pins look like configured values, so the baseline must not learn from it.
func IsExact(root *rootmodule.Root) bool {
	resource := root.Plan.Baseline
	return resource.Planned != "" && resource.Planned != resource.Stored || overlay.In(root.Sources)
}

// isIn reports whether a plan leaves state with the baseline, if there is one.
func (c carried) isIn(root *rootmodule.Root) bool {
	return c.text == "" || c.text == root.Plan.Baseline.Planned
}

// addTo makes a plan store the baseline.
func (c carried) addTo(replan *rootmodule.Replan, sources *tfconfig.Sources) {
	if c.text == "" {
		return
	}
	replan.Overlay.Files = append(replan.Overlay.Files, overlay.Baseline(sources, c.text))
	if replan.Inputs.Args.On("target", "target-file") {
		replan.Inputs.Args = append(replan.Inputs.Args, engine.ValueArg("target", model.BaselineAddress.String()))
	}
}

var errBaselineMoved = errors.New("another apply has changed the baseline in state since the reviewed plan was made; plan and review again")

// StoreBaseline writes b to state, and changes nothing else there. State must still have the baseline that root's plan found.
func StoreBaseline(ctx context.Context, root *rootmodule.Root, b *baseline.Baseline) error {
	return storeBaseline(ctx, root, b, root.Plan.Baseline.Stored)
}

// storeBaseline replaces the baseline that state should have. That is cheapest in place. Where
// the resource is new, or the engine refuses, a plan that targets it and refreshes nothing does it.
func storeBaseline(ctx context.Context, root *rootmodule.Root, b *baseline.Baseline, expected string) error {
	if b.IsStoredAs(expected) {
		return nil
	}
	in, text := root.Inputs(), b.EncodeForState()
	backup := root.Engine.LocalBackup(ctx, in.Env, in.Args)
	if expected != "" && root.Engine.ReplaceInState(ctx, in.Env, in.Args, expected, text) == nil {
		return backup.Restore()
	}
	dir, err := root.Engine.ModuleDir(ctx)
	if err != nil {
		return err
	}
	sources := root.LoadSources(dir)
	files, err := overlay.WithoutMoves(sources, root.Plan)
	if err != nil {
		return err
	}
	in.Args = append(in.Args.Without(slices.Concat(engine.ScopeFlags, engine.ModeFlags, []string{"refresh"})...),
		engine.ValueArg("refresh", "false"), engine.ValueArg("target", model.BaselineAddress.String()))
	planned, err := root.PlanAgain(ctx, rootmodule.Replan{
		Inputs: in, Overlay: engine.Overlay{Dir: dir, Files: append(files, overlay.Baseline(sources, text))},
		Keep: func(model.Address) bool { return false },
	}, func(model.Progress) {})
	if err != nil {
		return err
	}
	switch resource := planned.Plan.Baseline; {
	case resource.Stored != root.Plan.Baseline.Stored && resource.Stored != expected:
		return errBaselineMoved
	case resource.Planned != text || len(planned.Plan.Unread) > 0 || slices.ContainsFunc(planned.Plan.Changes, changesState):
		return fmt.Errorf("%s cannot update %s alone; `tfsift apply` will store the baseline with the other changes", root.Engine.Kind, model.BaselineAddress)
	}
	var problems strings.Builder
	plan := Plan{decisions: Decisions{Root: root}, planned: planned}
	if err := plan.run(ctx, engine.Args{{Name: "no-color"}}, io.Discard, &problems); err != nil {
		return fmt.Errorf("%w\n%s", err, strings.TrimSpace(problems.String()))
	}
	return backup.Restore()
}

func changesState(c model.Change) bool {
	return c.Action != model.NoOp || c.Importing || !c.MovedFrom.IsZero()
}
