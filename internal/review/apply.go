package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/model"
)

// Apply has the engine apply the plan that Prepare returned last, in the real directory.
func (s *Session) Apply(ctx context.Context, plan *model.CheckedPlan, stdout, stderr io.Writer) error {
	c := s.latest
	if c == nil || c.checked != plan {
		return errors.New("this plan is not the one that was checked last, so nothing was applied")
	}
	s.latest = nil
	if c.file == "" {
		c.recordUnapplied(stderr)
		return nil
	}
	watch := &refusalWatch{Writer: stderr}
	err := c.apply(ctx, stdout, watch)
	if err == nil || !watch.refused {
		s.recordApply(ctx, c, err, stderr)
	}
	return err
}

func (c *candidate) apply(ctx context.Context, stdout, stderr io.Writer) error {
	secrets := c.plan.Secrets.ByLine(c.secrets)
	out, errOut := &redactor{to: stdout, secrets: secrets}, &redactor{to: stderr, secrets: secrets}
	args := c.inputs.args.only(runFlags...)
	if !showsColour(stdout) {
		args = append(args, engineArg{name: "no-color"})
	}
	request := runner.ApplyRequest{File: c.file, Args: args.words(), Env: c.inputs.env, Stdout: out, Stderr: errOut}
	if c.needsVariablesAtApply() {
		request.Args, request.Variables = c.inputs.words(append(args, c.inputs.args.only(variableFlags...)...)), c.inputs.variables
	}
	err := c.engine.Apply(ctx, request)
	out.flush()
	errOut.flush()
	if errors.Is(err, runner.ErrInterrupted) {
		return fmt.Errorf("%w; the engine has stopped, and may have applied a part of the plan", err)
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

// SavePlan copies a checked plan to a file that only the user can read. The file is whole or untouched.
func SavePlan(plan *model.CheckedPlan, file string) error {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; name one with --out", file)
	}
	content, err := os.ReadFile(plan.File)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".tfsift-plan-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, errors.Unwrap(err))
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return os.Rename(temp.Name(), file)
}
