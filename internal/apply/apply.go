package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/charmbracelet/x/term"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/userfile"
)

// Output says where an apply writes, and in which format.
type Output struct {
	// Stdout and Stderr get the engine's lines, redacted. Stderr gets our warnings too.
	Stdout, Stderr io.Writer
	// Progress is told of the steps that follow the engine's apply.
	Progress io.Writer
	// Args are more flags for the engine's apply, such as -json.
	Args engine.Args
}

// Planned returns the root with the saved plan that would be applied, or nil if there is nothing to apply.
func (p *Plan) Planned() *rootmodule.Root { return p.planned }

// Apply has the engine apply the plan in the real directory, and updates the baseline.
func (p *Plan) Apply(ctx context.Context, stdout, stderr io.Writer) error {
	output := Output{Stdout: stdout, Stderr: stderr, Progress: stderr}
	if !showsColour(stdout) {
		output.Args = engine.Args{{Name: "no-color"}}
	}
	return p.ApplyTo(ctx, output)
}

// ApplyTo is [Plan.Apply] for a caller that chooses the output.
func (p *Plan) ApplyTo(ctx context.Context, output Output) error {
	p.stateAfter = stateReader(ctx, p.decisions.Root)
	if p.planned == nil {
		p.recordUnapplied(ctx, output.Stderr)
		return nil
	}
	expected := p.recordSaved(output.Stderr) // tfsift may be killed before it reads back
	// With -json the errors go to standard output.
	stdout, stderr := &refusalWatch{Writer: output.Stdout}, &refusalWatch{Writer: output.Stderr}
	err := p.run(ctx, output.Args, stdout, stderr)
	refused := stdout.refused || stderr.refused
	if err != nil && refused {
		return errors.Join(err, userfile.Undo(expected))
	}
	p.restoreBaseline(ctx, err, output.Stderr)
	if isStored := p.recordApply(ctx, err, output); isStored && p.store().InState() {
		_ = userfile.Undo(expected) // where that fails, the records in the file have lapsed all the same
	}
	return err
}

func (p *Plan) run(ctx context.Context, args engine.Args, stdout, stderr io.Writer) error {
	root := p.decisions.Root
	stdout, flushWarnings := withoutOurTargets(stdout, root)
	defer flushWarnings()
	// The second plan may have secrets that the reviewed one had not.
	streams, flush := Redact(stdout, stderr, p.planned, p.stateAfter, root.Plan.Secrets)
	request := p.applyRequest(p.planned, args, streams)
	if root.Store().InState() {
		defer root.Engine.LocalBackup(ctx, engine.StateAccess{Env: request.Env, Args: request.Args}).RestoreIfOnlyBaselineChanged()
	}
	err := root.Engine.Apply(ctx, request)
	flush()
	if errors.Is(err, engine.ErrInterrupted) {
		return fmt.Errorf("%w; %s has stopped, and may have applied a part of the plan", err, root.Engine.Kind)
	}
	return err
}

// applyRequest adds to the given flags those of the reviewed plan that the engine takes with a saved one.
func (p *Plan) applyRequest(planned *rootmodule.Root, args engine.Args, streams engine.Streams) engine.ApplyRequest {
	in := p.decisions.Root.Inputs()
	if p.decisions.Root.NeedsVariablesAtApply() {
		in.Args = in.Args.Only(slices.Concat(engine.RunFlags, engine.VariableFlags)...)
	} else {
		in.Args, in.Variables = in.Args.Only(engine.RunFlags...), ""
	}
	in.Args = append(in.Args, args...)
	return engine.ApplyRequest{File: planned.SavedFile, Args: in.Flags(), Variables: in.Variables, Env: in.Env, Streams: streams}
}

func showsColour(output io.Writer) bool {
	file, isFile := output.(*os.File)
	return isFile && term.IsTerminal(file.Fd()) && os.Getenv("NO_COLOR") == ""
}
