package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Many providers store an update that failed. The baseline's file says so, but a failed pipeline commits nothing. Its retry
// would take the object's old value for an outside change, and keep that. A refresh takes the failed update out of state again.

// takeFailureOutOfState reports whether it has changed state. The root is the one that was read back.
func (p *Plan) takeFailureOutOfState(ctx context.Context, after *rootmodule.Root, stderr io.Writer) bool {
	if p.store().InState() {
		return false
	}
	failed := p.mistakenForDrift(after)
	if len(failed) == 0 {
		return false
	}
	if err := p.refreshState(ctx, failed); err != nil {
		p.warnOfStoredFailure(err, stderr)
		return false
	}
	fmt.Fprintln(stderr, "State had an update that failed. tfsift has refreshed it, so that the next run plans that update again.")
	return true
}

// warnOfStoredFailure is for a failed apply after which the providers cannot be reached.
func (p *Plan) warnOfStoredFailure(failure error, stderr io.Writer) {
	if failure != nil && !p.store().InState() {
		fmt.Fprintf(stderr, "Warning: state may have an update that failed. Before you try again, run `%s apply -refresh-only` or commit %s, "+
			"so that the old value is not kept as drift.\n", p.decisions.Root.Engine.Kind, baseline.FileName)
	}
}

// mistakenForDrift returns the resources of a failed apply whose update the same rules or selection would leave out the next time.
func (p *Plan) mistakenForDrift(after *rootmodule.Root) (failed []model.Address) {
	applied := model.ByAddress(appliedChanges(p.planned.Plan))
	for _, d := range after.ReadBack(nil, baseline.Failed).Diffs {
		isStoredFailure := applied[d.Address] != nil && d.Planned && !d.Event() && !d.Previous.Equal(d.Live)
		mayBeKept := p.decisions.hasSelection || d.Ruling.Rule != nil
		if isStoredFailure && mayBeKept {
			failed = append(failed, d.Address)
		}
	}
	return slices.Compact(failed)
}

// refreshState saves the live values of some resources into state, and keeps the local backup.
func (p *Plan) refreshState(ctx context.Context, resources []model.Address) error {
	root := p.decisions.Root
	in := root.Inputs()
	in.Args = in.Args.Without(slices.Concat(engine.ScopeFlags, engine.ModeFlags, []string{"refresh"})...)
	in.Args = slices.Concat(in.Args, engine.Args{{Name: "refresh-only"}}, engine.AddressArgs("target", resources))
	planned, err := root.PlanAgain(ctx, rootmodule.Replan{Inputs: in}, func(model.Progress) {})
	if err != nil {
		return err
	}
	backup := root.Engine.LocalBackup(ctx, in.StateAccess())
	err = root.Engine.Apply(ctx, p.applyRequest(planned, nil, engine.Streams{Stdout: io.Discard, Stderr: io.Discard}))
	return errors.Join(err, backup.Restore())
}
