package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// Failure is the error of an engine that ran and failed.
type Failure struct {
	// Command is the engine and its subcommand, without arguments, which may hold secrets.
	Command string
	// Output is what the engine said about it, unless that was streamed.
	Output string
}

func (f *Failure) Error() string {
	if output := strings.TrimSpace(f.Output); output != "" {
		return f.Command + " failed:\n\n" + output
	}
	return f.Command + " failed"
}

// invocation is one run of an engine.
type invocation struct {
	args []string // the subcommand first
	// configDir is read in place of the engine's directory, if it is set.
	configDir      string
	env            []string
	variables      string
	stdout, stderr io.Writer
}

func (e Engine) run(ctx context.Context, call invocation) (err error) {
	var args []string
	if e.Kind == Terragrunt {
		if args, err = e.terragruntPrefix(ctx, call); err != nil {
			return err
		}
	}
	if call.configDir != "" {
		// Starting in the real directory keeps path.cwd as it was.
		args = append(args, "-chdir="+call.configDir)
	}
	return e.start(ctx, append(args, call.args...), call)
}

// start runs the program with exactly args, and waits for it to end whatever happens to ctx.
func (e Engine) start(ctx context.Context, args []string, call invocation) error {
	if err := e.Installed(); err != nil {
		return err
	}
	// Counted before ctx is looked at, so that Await never misses an engine that is about to start.
	running.Add(1)
	defer running.Add(-1)
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	cmd := exec.Command(e.Program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = e.Dir, call.stdout, call.stderr
	cmd.Env = append(append(cmd.Environ(), e.environment()...), call.env...)
	forget, err := feedVariables(cmd, call.variables)
	if err != nil {
		return err
	}
	defer forget()
	err = runDetached(ctx, cmd)
	var exit *exec.ExitError
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return nil
	case ctx.Err() != nil:
		return ErrInterrupted
	case errors.As(err, &exit):
		return &Failure{Command: filepath.Base(e.Program) + " " + call.args[0]}
	}
	return fmt.Errorf("running %s in %s: %w", e.Program, e.Dir, err)
}

// runDetached runs cmd out of the terminal's reach. It gets one interrupt at most: when ctx ends, or when we die.
func runDetached(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	dismiss := sync.OnceFunc(watchOver(cmd.Process))
	defer dismiss()
	defer context.AfterFunc(ctx, func() {
		dismiss()
		_ = interrupt(cmd.Process) // it may have ended already
	})()
	return cmd.Wait()
}

func (e Engine) environment() []string {
	env := []string{"TF_IN_AUTOMATION=1"}
	if e.Kind == Terragrunt {
		env = append(env, "TG_TF_FORWARD_STDOUT=true", "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true")
	}
	return env
}

// explained adds the engine's own words to a failure.
func explained(err error, output string) error {
	var failure *Failure
	if errors.As(err, &failure) {
		failure.Output = output
	}
	return err
}
