// Package shim stands in for terraform and tofu, so that rules hold under tools that run the engine themselves.
//
// [Install] links the engines' names to tfsift, and [Run] answers a call by such a name. In a root module that has
// rules or a baseline, plan, apply and destroy make the exact plan, and print what the engine would
// print for that plan. Every other call is handed over to the real engine.
package shim

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// The engines' exit codes.
const (
	exitOK      = 0
	exitError   = 1
	exitChanges = 2
)

// Options is a call of the shim.
type Options struct {
	Engine engine.Kind
	Args   []string
	engine.Streams
	// Selection, Refuse and Confirm are as for `tfsift apply`.
	Selection model.Selection
	Refuse    []model.Selector
	Confirm   string
	// Mistake is set where those could not be read. It fails only the calls that they are for.
	Mistake error
	// Review has the settings that do not follow from the call, such as the cache.
	Review rootmodule.Options
}

// Run answers a call, and returns the exit code. An error has not been printed yet.
func Run(opts Options) (exitCode int, err error) {
	program, err := realEngine(opts.Engine, opts.Args)
	if err != nil {
		return exitError, err
	}
	call, changesState := parseCall(opts.Args)
	if !changesState || slices.Contains(os.Environ(), engine.ShimOff) {
		return handOver(program, opts.Args)
	}
	s := &shimRun{Options: opts, call: call, program: program, answers: bufio.NewReader(opts.Stdin), events: map[string][]string{}}
	s.dialect = dialectOf(call)
	s.readsTerminal, s.writesTerminal = atTerminal(opts.Streams)
	needed, err := s.locate()
	if err == nil && !needed {
		return handOver(program, opts.Args)
	}
	err = errors.Join(err, call.dropEnvironment())
	if words, onlyPrints := call.helpOrComplaint(s.dir); err == nil && onlyPrints {
		return handOverBare(program, call.command, words)
	}
	if err == nil && refusesGlobal(program, call.global) {
		return handOverBare(program, call.command, append(call.global, string(call.command)))
	}
	step := s.startGitHubStep()
	s.out = &baselineFilter{to: s.Stdout, dialect: s.dialect}
	if err = cmp.Or(err, opts.Mistake, call.check()); err != nil {
		return step.end(s.fail(errors.Join(err, s.discardOut())))
	}
	ctx, stop := engine.Interruptible(context.Background())
	defer stop()
	if exitCode, err = s.run(ctx); err != nil {
		return step.end(s.fail(err))
	}
	return step.end(exitCode, nil)
}

// shimRun is one run of plan, apply or destroy under the rules.
type shimRun struct {
	Options
	call    call
	program string
	// dir is where the engine works, and rulesDir is where the operator keeps that root module.
	dir, rulesDir string

	readsTerminal, writesTerminal bool

	dialect dialect
	out     *baselineFilter
	answers *bufio.Reader
	// first is what the engine printed of the plan that was typed.
	first        transcript
	firstFailure *engine.Failure
	// events has the lines of `plan -json` that describe the changes of each later plan, by its file.
	events map[string][]string
	// questions are those that the approval answers.
	questions *apply.Questions
}

// locate finds the root module, and reports whether the shim has anything to add there.
func (s *shimRun) locate() (needed bool, err error) {
	// With no symbolic link left in it, .. means to us what it means to the engine.
	if s.dir, err = realDir(s.call.chdir); err != nil {
		return false, nil //nolint:nilerr // the engine cannot work there either, and says so
	}
	if s.call.isOurs() {
		return false, nil
	}
	if s.rulesDir, err = unitOf(s.dir); err != nil {
		return false, err
	}
	set, err := rules.Load(s.rulesDir)
	if err != nil {
		return false, err
	}
	return s.hasFlags() || len(set.Rules) > 0 || s.hasBaseline(), nil
}

// hasFlags reports whether TFSIFT_ARGS has selectors, or may have.
func (o Options) hasFlags() bool {
	return !o.Selection.IsZero() || len(o.Refuse) > 0 || o.Mistake != nil
}

// hasBaseline also looks into state in a repository, where the checkout may be from before `tfsift init`. A plain apply would
// delete the baseline then. Asking a remote backend takes a run of the engine, which a plan that is not saved is not worth.
func (s *shimRun) hasBaseline() bool {
	for _, file := range []string{filepath.Join(s.dir, baseline.ResourceFileName), filepath.Join(s.rulesDir, baseline.FileName)} {
		if _, err := os.Stat(file); err == nil {
			return true
		}
	}
	if _, inRepository := userfile.Repository(s.rulesDir); !inRepository {
		return false
	}
	e, access := engine.Named(s.program, s.dir), engine.StateAccess{Args: s.call.flags.Only("state")}
	state, isRead := e.LocalState(access)
	mayBeApplied := s.call.command != planCommand || s.call.out() != ""
	if !isRead && mayBeApplied {
		state, _ = e.State(context.Background(), access) // the engine will say what is wrong
	}
	return state.HasBaseline
}

func realDir(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		start, err := os.Getwd()
		if err != nil {
			return "", err
		}
		dir = start + string(filepath.Separator) + dir
	}
	return filepath.EvalSymlinks(dir)
}

func (s *shimRun) run(ctx context.Context) (exitCode int, err error) {
	if s.call.command == planCommand {
		return s.plan(ctx)
	}
	if len(s.call.operands) > 0 {
		return exitOK, s.applyFile(ctx, userfile.Within(s.dir, s.call.operands[0]))
	}
	return exitOK, s.apply(ctx)
}

// alreadyReported is a failure whose message has been printed, so that only its exit code is left to pass on.
type alreadyReported struct{ exitCode int }

func (e alreadyReported) Error() string { return fmt.Sprint("exit code ", e.exitCode) }

// fail returns the exit code for an error, and the error if it is still to be printed.
func (s *shimRun) fail(err error) (exitCode int, unprinted error) {
	var reported alreadyReported
	switch {
	case errors.As(err, &reported):
		return max(reported.exitCode, exitError), nil
	case s.dialect == events:
		s.print(errorEvent(err.Error()))
		return exitError, nil
	}
	return exitError, err
}

// print writes whole lines to standard output. A closed output is no reason to stop.
func (s *shimRun) print(text string) { _, _ = s.out.Write([]byte(text)) }

// note says something that the engine would not, without disturbing whoever reads its output.
func (s *shimRun) note(text string) {
	// The engine's version must be the first event, and the apply of a saved plan has yet to print it.
	if s.dialect == events && len(s.call.operands) == 0 {
		s.print(logEvent(text))
	} else {
		fmt.Fprintln(s.Stderr, "tfsift:", text)
	}
}
