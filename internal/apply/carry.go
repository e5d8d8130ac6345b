package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/tfsift/tfsift/internal/apply/overlay"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// carried is the baseline that a plan stores in state, even if the rest of that plan fails. The zero value stands for no baseline.
type carried struct {
	baseline *baseline.Baseline
	// text is the input of the baseline's resource.
	text string
	// lacksResource is set for a checkout from before `tfsift init`, whose plan would delete the resource.
	lacksResource bool
}

// baselineToCarry returns nothing where no plan can update the resource, or where the plan is an exact one already.
func (d Decisions) baselineToCarry() (carried, error) {
	root := d.Root
	if !root.Store().InState() || root.GivenArgs().On(engine.ModeFlags...) || IsExact(root) {
		return carried{}, nil
	}
	b, err := root.Store().Load()
	if err != nil {
		return carried{}, err
	}
	b.Expect(d.recording(true), true)
	c := carried{baseline: b, text: root.Plan.Baseline.Stored, lacksResource: !root.Plan.Baseline.Declared}
	if !b.AddsNothingTo(c.text) {
		c.text = b.EncodeForState()
	}
	return c, nil
}

// IsExact reports whether tfsift made the root's plan. Its pins look like configured values, so the baseline must not learn from it.
func IsExact(root *rootmodule.Root) bool {
	resource := root.Plan.Baseline
	storesBaseline := resource.Planned != "" && resource.Planned != resource.Stored
	return storesBaseline || root.Plan.HasOverrides()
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
	if c.lacksResource {
		replan.Overlay.Files = append(replan.Overlay.Files, overlay.DeclarationFile(sources, baseline.ResourceFile))
	}
	if replan.Inputs.Args.On("target", "target-file") {
		replan.Inputs.Args = append(replan.Inputs.Args, engine.ValueArg("target", model.BaselineAddress.String()))
	}
}

var errBaselineMoved = errors.New("another apply has changed the baseline in state since the reviewed plan was made; plan and review again")

// StoreBaseline writes b to state, and changes nothing else there. State must still have the baseline that root's plan found.
func StoreBaseline(ctx context.Context, root *rootmodule.Root, b *baseline.Baseline) error {
	if err := storeBaseline(ctx, root, stateReader(ctx, root), b, root.Plan.Baseline.Stored); err != nil {
		return err
	}
	return root.Store().RetireFile()
}

// restoreBaseline puts the baseline back after a destroy that has left other resources in state.
// Nothing depends on the baseline's resource, so the engine deletes it among the first.
func (p *Plan) restoreBaseline(ctx context.Context, failure error, stderr io.Writer) {
	root, resource := p.decisions.Root, p.planned.Plan.Baseline
	args := root.GivenArgs()
	mayHaveLeftSome := failure != nil || args.On("exclude", "exclude-file")
	wasAskedFor := args.On("target", "target-file")
	if resource.Action != model.Delete || resource.Stored == "" || !mayHaveLeftSome || wasAskedFor {
		return
	}
	ctx = context.WithoutCancel(ctx) // an interrupted destroy has lost it too
	state, err := stateReader(ctx, root)()
	isPlannedState := state.Lineage == cmp.Or(p.planned.Saved.Lineage, state.Lineage) // an encrypted plan names none
	if err == nil && isPlannedState && !state.HasBaseline && state.HasResources() {
		err = p.storeWithoutDestroyed(ctx, state)
		p.stateAfter = stateReader(ctx, root)
	}
	warnUnrecorded(stderr, engine.Redacted(err, root.Plan.Secrets))
}

func (p *Plan) storeWithoutDestroyed(ctx context.Context, state engine.State) error {
	root, left := p.decisions.Root, state.Objects()
	b, err := root.Store().Load()
	if err != nil {
		return err
	}
	for _, c := range appliedChanges(p.planned.Plan) {
		if left[c.Address].Unset() {
			b.NoteDestroyed(c.Address)
		}
	}
	return root.Engine.StoreBaseline(ctx, root.Inputs().StateAccess(), state, b.EncodeForState())
}

// stateReader returns a function that reads the root's state when it is first called.
func stateReader(ctx context.Context, root *rootmodule.Root) func() (engine.State, error) {
	return sync.OnceValues(func() (engine.State, error) { return root.Engine.State(ctx, root.Inputs().StateAccess()) })
}

// storeBaseline replaces the baseline that state should have by now, or the reviewed one if an apply has failed to store that.
func storeBaseline(ctx context.Context, root *rootmodule.Root, readState func() (engine.State, error), b *baseline.Baseline, expected string) error {
	text := b.EncodeForState()
	if text == expected {
		return nil
	}
	state, err := readState()
	switch knowsLineage := root.Saved != nil && root.Saved.Lineage != ""; {
	case err != nil:
	case knowsLineage && state.Lineage != root.Saved.Lineage:
		return fmt.Errorf("%w than the one that %s is initialised for; plan again there", rootmodule.ErrOtherState, rootmodule.DescribeDir(root.Dir))
	case state.Baseline != expected && state.Baseline != root.Plan.Baseline.Stored:
		return errBaselineMoved
	default:
		err = root.Engine.StoreBaseline(ctx, root.Inputs().StateAccess(), state, text)
	}
	return engine.Redacted(err, root.Plan.Secrets)
}
