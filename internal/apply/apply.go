package apply

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
)

// Apply has the engine apply the plan in the real directory, and updates the baseline.
func (p *Plan) Apply(ctx context.Context, stdout, stderr io.Writer) error {
	if p.planned == nil {
		p.recordUnapplied(stderr)
		return nil
	}
	watch := &refusalWatch{Writer: stderr}
	err := p.run(ctx, stdout, watch)
	if err == nil || !watch.refused {
		p.recordApply(ctx, err, stderr)
	}
	return err
}

func (p *Plan) run(ctx context.Context, stdout, stderr io.Writer) error {
	root := p.decisions.Root
	// The second plan may have secrets that the reviewed one had not.
	secrets := root.Plan.Secrets.ByLine(p.planned.Plan.Secrets)
	out, errOut := &redactor{to: stdout, secrets: secrets}, &redactor{to: stderr, secrets: secrets}
	in := root.Inputs()
	if root.NeedsVariablesAtApply() {
		in.Args = in.Args.Only(slices.Concat(engine.RunFlags, engine.VariableFlags)...)
	} else {
		in.Args, in.Variables = in.Args.Only(engine.RunFlags...), ""
	}
	if !showsColour(stdout) {
		in.Args = append(in.Args, engine.Arg{Name: "no-color"})
	}
	err := root.Engine.Apply(ctx, engine.ApplyRequest{
		File: p.planned.SavedFile, Args: in.Words(), Variables: in.Variables, Env: in.Env, Stdout: out, Stderr: errOut,
	})
	out.flush()
	errOut.flush()
	if errors.Is(err, engine.ErrInterrupted) {
		return fmt.Errorf("%w; %s has stopped, and may have applied a part of the plan", err, root.Engine.Kind)
	}
	return err
}

func showsColour(output io.Writer) bool {
	file, isFile := output.(*os.File)
	if !isFile || os.Getenv("NO_COLOR") != "" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// redactor passes whole lines on, so that no secret slips through in two halves.
type redactor struct {
	to      io.Writer
	secrets *model.Secrets
	pending []byte
}

func (r *redactor) Write(chunk []byte) (int, error) {
	end := bytes.LastIndexByte(chunk, '\n') + 1
	if r.pending = append(r.pending, chunk[:end]...); end > 0 {
		r.flush()
	}
	r.pending = append(r.pending, chunk[end:]...)
	return len(chunk), nil
}

func (r *redactor) flush() {
	_, _ = io.WriteString(r.to, r.secrets.Redact(string(r.pending))) // a closed output is no reason to stop an apply
	r.pending = r.pending[:0]
}
