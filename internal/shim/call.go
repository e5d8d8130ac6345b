package shim

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/tfsift/tfsift/internal/engine"
)

// command is a subcommand that the shim answers itself.
type command string

const (
	planCommand    command = "plan"
	applyCommand   command = "apply"
	destroyCommand command = "destroy"
)

// defaultArgsVariable gives arguments to every subcommand, or with _NAME to one.
const defaultArgsVariable = "TF_CLI_ARGS"

var (
	helpAndVersion = []string{"-h", "-help", "--help", "-v", "-version", "--version"}
	// applyOnlyFlags are unknown to plan.
	applyOnlyFlags = []string{"auto-approve", "suppress-forget-errors"}
	// planOnlyFlags are unknown to apply.
	planOnlyFlags = []string{"out", "detailed-exitcode", "generate-config-out"}
	// savedApplyFlags still mean something to the apply of a saved plan, beside [engine.RunFlags].
	savedApplyFlags = []string{
		"json", "state-out", "backup", "concise", "consolidate-warnings", "consolidate-errors", "deprecation", "suppress-forget-errors",
	}
)

// call is a command line, read as the engines read it.
type call struct {
	chdir   string
	command command
	// flags and operands include those from the environment.
	flags    engine.Args
	operands []string
}

// parseCall reports whether the engine would plan, apply or destroy.
func parseCall(words []string) (c call, changesState bool) {
	if len(words) > 0 && strings.HasPrefix(words[0], "-chdir=") {
		c.chdir, words = strings.TrimPrefix(words[0], "-chdir="), words[1:]
		if c.chdir == "" {
			return c, false
		}
	}
	// An unset shell variable in quotes leaves an empty word, which the engines skip.
	for len(words) > 0 && words[0] == "" {
		words = words[1:]
	}
	words, err := withDefaultArgs(words)
	if err != nil || len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(helpAndVersion, word) }) {
		return c, false
	}
	c.command = command(words[0])
	c.flags, c.operands = engine.SplitArgs(words[1:])
	if c.command != planCommand && slices.Equal(c.operands, []string{""}) {
		c.operands = nil
	}
	return c, slices.Contains([]command{planCommand, applyCommand, destroyCommand}, c.command)
}

// withDefaultArgs puts the environment's arguments after the subcommand. With none, they may name it.
func withDefaultArgs(words []string) ([]string, error) {
	general, err := shellwords.Parse(os.Getenv(defaultArgsVariable))
	if err != nil || len(words) == 0 {
		return general, err
	}
	own, err := shellwords.Parse(os.Getenv(defaultArgsVariable + "_" + words[0]))
	return slices.Concat(words[:1], own, general, words[1:]), err
}

// adoptEnvironment drops the default arguments, which are among the flags now.
// Else those for plan would steer the plans of an apply, and those for apply would be given twice.
func (c call) adoptEnvironment() error {
	if unknown := c.flags.Only(planOnlyFlags...); c.command != planCommand && len(unknown) > 0 {
		return fmt.Errorf("-%s is a flag of plan, and not of %s", unknown[0].Name, c.command)
	}
	return errors.Join(os.Unsetenv(defaultArgsVariable), os.Unsetenv(defaultArgsVariable+"_plan"), os.Unsetenv(defaultArgsVariable+"_apply"))
}

// engineRefuses reports whether the call is a mistake that the engine, working in dir, finds before it plans.
func (c call) engineRefuses(dir string) bool {
	switch {
	case len(c.operands) == 0:
		return c.command != planCommand && c.flags.On("json") && !c.flags.On("auto-approve")
	case len(c.operands) > 1 || c.command != applyCommand:
		return true
	}
	info, err := os.Stat(within(dir, c.operands[0]))
	return err != nil || info.IsDir()
}

// unambiguous returns the command line so that no engine can take an operand for a flag's value, and go ahead.
func (c call) unambiguous() (words []string) {
	if c.chdir != "" {
		words = append(words, "-chdir="+c.chdir)
	}
	return slices.Concat(words, []string{string(c.command)}, c.flags.Words(), []string{"--"}, c.operands)
}

func (c call) destroys() bool { return c.command == destroyCommand || c.flags.On("destroy") }

// planFlags returns the flags with which plan does the planning of this call.
func (c call) planFlags() engine.Args {
	flags := c.flags.Without("out", "detailed-exitcode")
	if c.command != planCommand {
		flags = flags.Without(applyOnlyFlags...)
	}
	if c.command == destroyCommand {
		flags = append(flags, engine.Arg{Name: "destroy"})
	}
	return flags
}

// out returns the file of -out, if there is one.
func (c call) out() string {
	if given := c.flags.Only("out"); len(given) > 0 {
		return given[len(given)-1].Value
	}
	return ""
}
