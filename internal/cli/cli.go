// Package cli is tfsift's command line: flags, wiring and exit codes.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/report"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Environment is what a run reads and writes, beside files.
type Environment struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Demo has the recorded plan that `demo` reviews.
	Demo fs.FS
}

// The exit codes.
const (
	exitOK       = 0
	exitError    = 1
	exitFindings = 2
)

// errFindings ends a command that has reported something which needs attention.
var errFindings = errors.New("there are findings")

// Run runs tfsift with the given arguments, and returns its exit code.
func Run(args []string, env Environment) int {
	ctx, stop := engine.Interruptible(context.Background())
	defer stop()
	output := &watchedWriter{to: env.Stdout}
	if !isTerminal(env.Stdout) {
		env.Stdout = output
	}
	command := Command(env)
	ran := command
	args, err := readTerraformFlags(command, args)
	if err == nil {
		command.SetArgs(args)
		ran, err = command.ExecuteContextC(ctx)
	}
	ranToEnd := err == nil || errors.Is(err, errFindings)
	if ranToEnd && output.err != nil {
		err = fmt.Errorf("the command ran to its end, but its output could not be written: %w", output.err)
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	case ran.Name() == "plan":
		err = errors.Join(err, discardOutFile(args))
	}
	fmt.Fprintln(env.Stderr, "tfsift:", printableLines(err.Error()))
	return exitError
}

// watchedWriter remembers the first write that failed, so that no command has to check each one.
type watchedWriter struct {
	to  io.Writer
	err error
}

func (w *watchedWriter) Write(text []byte) (int, error) {
	n, err := w.to.Write(text)
	w.err = cmp.Or(w.err, err)
	return n, err
}

// printableLines keeps an error's line breaks, and escapes whatever else in it could steer a terminal or a CI runner.
func printableLines(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = report.Inert(line)
	}
	return strings.Join(lines, "\n")
}

// app is what the commands share: the environment and the global flags.
type app struct {
	Environment
	dir, engine, base string
	noHistory, chdir  bool
}

// Command returns the tree of commands.
func Command(env Environment) *cobra.Command {
	a := &app{Environment: env}
	root := a.reviewCommand()
	root.Version = version()
	root.SilenceUsage, root.SilenceErrors = true, true
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.SetFlagErrorFunc(explainFlagError)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "chdir", "C", "", "the root module's `DIR` (default: this one)")
	flags.BoolVar(&a.chdir, terraformsChdir, false, "")
	flags.Lookup(terraformsChdir).Hidden = true
	flags.StringVar(&a.engine, "engine", "", "terraform, tofu, terragrunt or the `PATH` of one (default: detected)")
	flags.StringVar(&a.base, "base", "", "the branch, or other git `REF`, that a pull request would merge into")
	flags.BoolVar(&a.noHistory, "no-history", false, "do not read git history")
	setUpHelp(root)
	addJob(root, "Review:", a.demoCommand(), a.reportCommand(), a.checkCommand(), a.auditCommand())
	addJob(root, "Apply:", a.applyCommand(), a.planCommand(), a.commandCommand())
	addJob(root, "Keep:", a.ruleCommand(), a.exportCommand())
	addJob(root, "Set up:", a.initCommand(), a.recordCommand(), a.mergeCommand(), a.shimCommand())
	root.SetCompletionCommandGroupID("Set up:")
	root.AddCommand(selectorsTopic())
	return root
}

// options returns the session's options for a command whose arguments are plans, and after -- the engine's.
func (a *app) options(cmd *cobra.Command, args []string) rootmodule.Options {
	plans, engineArgs := splitAtDash(cmd, args)
	return rootmodule.Options{
		Dir: a.dir, Chdir: a.chdir, Engine: a.engine, Plans: plans, EngineArgs: engineArgs, Stdin: a.Stdin, CacheDir: cacheDir(),
		Base: a.base, NoHistory: a.noHistory,
	}
}

func splitAtDash(cmd *cobra.Command, args []string) (ours, engines []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// argsBeforeDash applies a check of the positional arguments to those that are ours.
func argsBeforeDash(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		ours, _ := splitAtDash(cmd, args)
		if err := check(cmd, ours); err != nil {
			return fmt.Errorf("%w; the usage is `%s`", err, cmd.UseLine())
		}
		return nil
	}
}

// cacheDir is empty for a user who has no home directory.
func cacheDir() string {
	if dir := os.Getenv("TFSIFT_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tfsift")
}

// withReview loads the plans, showing progress, and gives their review to use.
func (a *app) withReview(ctx context.Context, opts rootmodule.Options, use func(*review.Session, *model.Review) error) error {
	session := review.New(opts)
	defer session.Close()
	meter := a.startMeter()
	var loaded *model.Review
	err := engine.Await(ctx, func() (err error) {
		loaded, err = session.LoadFully(ctx, meter.update)
		return err
	})
	meter.stop()
	if err != nil {
		return err
	}
	return engine.Await(ctx, func() error { return use(session, loaded) })
}

// withRoot is withReview for work that needs one root. The error for several names that work.
func (a *app) withRoot(ctx context.Context, opts rootmodule.Options, work string, use func(*rootmodule.Root, *model.Review) error) error {
	return a.withReview(ctx, opts, func(session *review.Session, loaded *model.Review) error {
		root, err := session.Single(work)
		if err != nil {
			return err
		}
		return use(root, loaded)
	})
}

// say prints one line in which users' text stays text.
func (a *app) say(format string, values ...any) {
	fmt.Fprintln(a.Stdout, report.Inert(fmt.Sprintf(format, values...)))
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(a.Stderr, "Warning:", printableLines(warning))
	}
}

// dirName returns the name of a directory, without its parents.
func dirName(dir string) string {
	absolute, _ := filepath.Abs(dir) // without a working directory, the name is "."
	return filepath.Base(absolute)
}

func isTerminal(output io.Writer) bool {
	file, isFile := output.(*os.File)
	return isFile && term.IsTerminal(file.Fd())
}

// canAsk reports whether there is an operator to answer a question.
func (a *app) canAsk() bool {
	keyboard, isFile := a.Stdin.(*os.File)
	return isFile && isTerminal(keyboard) && isTerminal(a.Stdout)
}
