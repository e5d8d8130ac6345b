package engine

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/mattn/go-shellwords"
)

// ArgsVariable gives arguments to every subcommand, or with _NAME to one.
const ArgsVariable = "TF_CLI_ARGS"

// EnvironmentWords returns what the engines insert after a subcommand: the words of its own variable, and then the general ones.
// Nothing else reads these variables, and an engine that we start gets only the flags that we pass on.
func EnvironmentWords(subcommand string) (words []string, err error) {
	for _, name := range []string{ArgsVariable + "_" + subcommand, ArgsVariable} {
		parsed, err := shellwords.Parse(os.Getenv(name))
		if err != nil {
			return nil, fmt.Errorf("%s cannot be split into arguments; close its quotes, and put quotes around any parentheses", name)
		}
		words = append(words, parsed...)
	}
	return words, nil
}

func environmentArgs(subcommand string) (Args, error) {
	words, err := EnvironmentWords(subcommand)
	args, operands := SplitArgs(words)
	if len(operands) > 0 {
		err = fmt.Errorf("%s or %[1]s_%s has a word that is not a flag; write each as -NAME=VALUE, with quotes around any spaces", ArgsVariable, subcommand)
	}
	for i := range args {
		args[i].fromEnvironment = true
	}
	return args, err
}

// applyDefaults returns the flags that the environment adds to an apply. [PlanArgs] has reported any mistake in them.
func applyDefaults() Args {
	args, _ := environmentArgs("apply")
	return args
}

// PlanArgs returns all the flags of the user's plan: those of the environment, and then the given words.
// A plan that is made to be applied also gets what a plain apply would plan with, and refreshes as that would.
func PlanArgs(words []string, toApply bool) (Args, error) {
	given, operands := SplitArgs(words)
	if len(operands) > 0 {
		// The word is not repeated, because it may be a part of a secret.
		return nil, errors.New("a word after -- is not a flag; write each as -NAME=VALUE, and name a saved plan before the --")
	}
	defaults, err := environmentArgs("plan")
	if err == nil && toApply {
		var ofApply Args
		ofApply, err = environmentArgs("apply")
		ofApply = ofApply.Only(slices.Concat(PlanningFlags, RunFlags)...)
		defaults = append(defaults.Without(RefreshFlags...).Where(func(a Arg) bool { return !slices.Contains(ofApply, a) }), ofApply...)
	}
	return append(defaults.Without(ApplyOnlyFlags...), given...), err
}

// OnlyForPlan names the targets and modes that args has only from TF_CLI_ARGS_plan. A plain apply would not see them.
// Variables are not among them: whoever applies saved plans has them only there, and needs them.
func (args Args) OnlyForPlan() (names []string) {
	ofApply := slices.Concat(applyDefaults(), args.Typed())
	for _, arg := range args.ofEnvironment().Only(PlanningFlags...).Without(VariableFlags...) {
		settlesIt := func(later Arg) bool {
			addsUp := TakesValue(arg.Name) && arg.Value != later.Value
			return arg.Name == later.Name && !addsUp
		}
		if name := "-" + arg.Name; args.On(arg.Name) && !slices.ContainsFunc(ofApply, settlesIt) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Typed returns the flags that were not given through the environment.
func (args Args) Typed() Args { return args.Where(func(a Arg) bool { return !a.fromEnvironment }) }

// Requested returns the flags that a caller passes on to a plan. Those of the environment that
// only say how the engine works are left out: each subcommand gets its own, so a plan's -lock=false reaches no apply.
func (args Args) Requested() Args {
	return args.Where(func(a Arg) bool { return !a.fromEnvironment || slices.Contains(PlanningFlags, a.Name) }).Without(PlanOnlyFlags...)
}

func (args Args) ofEnvironment() Args {
	return args.Where(func(a Arg) bool { return a.fromEnvironment })
}

// environmentFor returns the settings under which a subcommand gets exactly these flags from the environment.
// There are none where it does already, so that an engine which a provisioner starts gets its arguments too.
func environmentFor(subcommand []string, flags Args) []string {
	if current, err := environmentArgs(strings.Join(subcommand, "_")); err == nil && slices.Equal(current, flags) {
		return nil
	}
	return environmentWith(subcommand, flags.Words())
}

func environmentWith(subcommand, words []string) []string {
	return []string{ArgsVariable + "=", ArgsVariable + "_" + strings.Join(subcommand, "_") + "=" + shellescape.QuoteCommand(words)}
}
