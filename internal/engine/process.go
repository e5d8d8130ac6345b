package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Failure is the error of an engine that ran and failed.
type Failure struct {
	// Command is the engine and its subcommand, without arguments, which may hold secrets.
	Command string
	// Output is what the engine said about it, unless that was streamed.
	Output string
	// Stdout is kept apart only by a caller that prints both streams as they were.
	Stdout string
	// ExitCode is negative for an engine that a signal ended.
	ExitCode int
}

func (f *Failure) Error() string {
	if output := strings.TrimSpace(f.Output); output != "" {
		return f.Command + " failed:\n\n" + output
	}
	return f.Command + " failed"
}

// Failure returns the error of a subcommand that has reported an error, whatever its exit code was.
func (e Engine) Failure(subcommand string) *Failure {
	return &Failure{Command: filepath.Base(e.Program) + " " + subcommand, ExitCode: 1}
}

// invocation is one run of an engine.
type invocation struct {
	// command is the subcommand, which may have two words.
	command  []string
	flags    Args
	operands []string
	// input, if set, is the content of a file that is the last operand.
	input []byte
	// configDir is read in place of the engine's directory, if it is set.
	configDir string
	// defaults and env have NAME=VALUE settings. Those of a Terragrunt unit come between the two.
	defaults, env  []string
	variables      string
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (e Engine) run(ctx context.Context, call invocation) error {
	var files servedFiles
	defer files.close()
	flags, err := e.serveFiles(ctx, call, &files)
	if err != nil {
		return err
	}
	args := slices.Concat(call.command, flags.Typed().Words(), call.operands)
	if call.input != nil {
		file, err := files.file("input", call.input)
		if err != nil {
			return err
		}
		args = append(args, file)
	}
	call.defaults = environmentFor(call.command, flags.ofEnvironment())
	if call.configDir != "" {
		// Starting in the real directory keeps path.cwd as it was.
		args = append([]string{"-chdir=" + call.configDir}, args...)
	}
	switch {
	case e.Kind != Terragrunt && e.Chdir:
		if call.configDir == "" {
			args = append([]string{"-chdir=" + e.Dir}, args...)
		}
		e.Dir = "."
		return e.start(ctx, args, call)
	case e.Kind != Terragrunt:
		return e.start(ctx, args, call)
	case call.configDir != "":
		return e.execInUnit(ctx, args, call)
	}
	return e.start(ctx, append([]string{"run", "--"}, args...), call)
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
	var scratch Scratch
	defer scratch.Remove()
	env, err := e.environment(call, &scratch)
	if err != nil {
		return err
	}
	exitCode, err := e.launcher().Run(ctx, Process{
		Program: e.Program, Args: args, Dir: e.Dir, Env: slices.Concat(env, call.defaults, call.env),
		DelaysInterrupt: e.Kind == Terragrunt, Stdin: call.stdin, Stdout: call.stdout, Stderr: call.stderr,
	})
	switch {
	case err == nil && exitCode == 0:
		return nil
	case ctx.Err() != nil:
		return ErrInterrupted
	case err != nil:
		return fmt.Errorf("running %s in %s: %w", e.Program, e.Dir, err)
	}
	failure := e.Failure(call.command[0])
	failure.ExitCode = exitCode
	return failure
}

func (e Engine) environment(call invocation, scratch *Scratch) (env []string, err error) {
	if call.command[0] != "apply" { // provisioners would inherit these
		// In GitHub Actions, a wrapper that we do not recognise would publish what is printed as the step's output.
		env = append(env, "TF_IN_AUTOMATION=1", StepOutputVariable+"="+os.DevNull)
	}
	if e.Kind != Terragrunt {
		return env, nil
	}
	env = append(env, ShimOff, "TG_TF_FORWARD_STDOUT=true", "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true")
	// Terragrunt runs these by itself, and they would lose the general arguments.
	for _, subcommand := range []string{"init", "output"} {
		words, _ := EnvironmentWords(subcommand) // the engine would refuse them too
		env = append(env, environmentWith([]string{subcommand}, words)...)
	}
	unwrapped, err := e.pastWrapper(scratch)
	return append(env, unwrapped...), err
}

// withOutput adds the engine's own words to a failure.
func withOutput(err error, output string) error {
	var failure *Failure
	if errors.As(err, &failure) {
		failure.Output = output
	}
	return err
}

// Redacted hides the secrets that a [*Failure] in err repeats.
func Redacted(err error, secrets *model.Secrets) error {
	var failure *Failure
	if errors.As(err, &failure) {
		secrets = secrets.ByLine()
		failure.Output, failure.Stdout = secrets.Redact(failure.Output), secrets.Redact(failure.Stdout)
	}
	return err
}

// Failed reports whether err is that of an engine that ran and failed.
func Failed(err error) bool { return errors.As(err, new(*Failure)) }
