package apply

import (
	"context"
	"io"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// RunSealed applies a plan that [Plan.Save] wrote, with the engine's flags as they were typed.
// Saving it has told the baseline what to expect, so only a failure is left to record.
func RunSealed(ctx context.Context, root *rootmodule.Root, selection model.Selection, output Output) error {
	p := &Plan{decisions: Decisions{Root: root, hasSelection: !selection.IsZero()}, planned: root, stateAfter: stateReader(ctx, root)}
	stdout, stderr := &refusalWatch{Writer: output.Stdout}, &refusalWatch{Writer: output.Stderr}
	filtered, flushWarnings := withoutOurTargets(stdout, root)
	streams, flush := Redact(filtered, stderr, root, p.stateAfter)
	backup := root.Engine.LocalBackup(ctx, engine.StateAccess{Env: root.Inputs().Env, Args: output.Args})
	err := root.Engine.Run(ctx, streams, "apply", output.Args, root.SavedFile)
	backup.RestoreIfOnlyBaselineChanged()
	flush()
	flushWarnings()
	p.restoreBaseline(ctx, err, output.Stderr)
	if engine.Failed(err) && !stdout.refused && !stderr.refused {
		warnUnrecorded(output.Stderr, p.recordSealedFailure(ctx, output.Stderr))
	}
	return err
}

// recordSealedFailure plans the root module anew, because the sealed plan has pins in place of what the configuration asks for.
func (p *Plan) recordSealedFailure(ctx context.Context, stderr io.Writer) error {
	sealed, applied := p.planned, model.ByAddress(appliedChanges(p.planned.Plan))
	readBack := func() (*rootmodule.Root, error) {
		in := sealed.Inputs()
		in.Args = in.Args.Without(engine.ScopeFlags...).Without("refresh")
		after, err := sealed.PlanToRead(ctx, rootmodule.Replan{Inputs: in, Keep: func(a model.Address) bool { return applied[a] != nil }}, func(model.Progress) {})
		if err == nil {
			after.Schemas, after.Rules = sealed.Schemas, sealed.Rules
		}
		return after, err
	}
	after, err := readBack()
	if err == nil && p.takeFailureOutOfState(ctx, after, stderr) {
		after, err = readBack()
	}
	if err != nil {
		return err
	}
	p.decisions.Root = after
	return p.update(ctx, after.Store(), func(b *baseline.Baseline) { b.Record(after.ReadBack(b, baseline.Failed)) })
}
