package shim

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/userfile"
)

// command is a subcommand that the shim answers itself.
type command string

const (
	planCommand    command = "plan"
	applyCommand   command = "apply"
	destroyCommand command = "destroy"
)

var (
	commands = []command{planCommand, applyCommand, destroyCommand}
	// With one of these flags the engine only prints a text.
	helpFlags, versionFlags = []string{"h", "help"}, []string{"v", "version"}
	// planOnlyFlags are unknown to apply.
	planOnlyFlags = []string{"out", "detailed-exitcode", "generate-config-out"}
)

// call is a command line, read as the engines read it.
type call struct {
	// global has the words before the subcommand, among them the one that gives chdir.
	global  []string
	chdir   string
	command command
	// flags and operands include those from the environment.
	flags    engine.Args
	operands []string
	// mistake is set where the environment's arguments cannot be read.
	mistake error
}

// parseCall reports whether some version of the engine may plan, apply or destroy.
func parseCall(words []string) (c call, changesState bool) {
	words = c.takeGlobal(words)
	if len(words) == 0 {
		words, c.mistake = engine.EnvironmentWords("") // these may name the subcommand
	} else {
		var defaults []string
		defaults, c.mistake = engine.EnvironmentWords(words[0])
		words = slices.Concat(words[:1], defaults, words[1:])
	}
	if len(words) == 0 {
		return c, false
	}
	c.command = command(words[0])
	c.flags, c.operands = engine.SplitArgs(words[1:])
	if c.command != planCommand && slices.Equal(c.operands, []string{""}) {
		c.operands = nil
	}
	return c, slices.Contains(commands, c.command)
}

// takeGlobal reads the flags before the subcommand, and returns the rest. A flag that we do not know may have the next word as its value.
func (c *call) takeGlobal(words []string) (rest []string) {
	isGlobal := func(word string) bool { return word == "" || word[0] == '-' }
	for len(words) > 0 && isGlobal(words[0]) {
		name, value, hasValue := strings.Cut(strings.TrimLeft(words[0], "-"), "=")
		length := 1
		if mayTakeNext := name != "" && !hasValue && len(words) > 1; mayTakeNext {
			isValue := !strings.HasPrefix(words[1], "-") && !slices.Contains(commands, command(words[1]))
			if name == "chdir" || isValue {
				value, length = words[1], 2
			}
		}
		if name == "chdir" {
			c.chdir = value
		}
		// An unset shell variable in quotes leaves an empty word, which the engines skip.
		if words[0] != "" {
			c.global = append(c.global, words[:length]...)
		}
		words = words[length:]
	}
	return words
}

// dropEnvironment drops TFSIFT_ARGS, which is meant for this root module and not for one that a provisioner applies.
// A destroy ends in an apply, which must not get the default arguments of that command.
func (c call) dropEnvironment() error {
	err := os.Unsetenv(ArgsVariable)
	if c.command == destroyCommand {
		err = errors.Join(err, os.Unsetenv(engine.ArgsVariable+"_"+string(applyCommand)))
	}
	return err
}

// check refuses the flags that the engine's apply or destroy would refuse. The shim plans first, and plan would take them.
func (c call) check() error {
	if unknown := c.flags.Only(planOnlyFlags...); c.command != planCommand && len(unknown) > 0 {
		return fmt.Errorf("-%s is a flag of plan, and not of %s", unknown[0].Name, c.command)
	}
	if c.command == destroyCommand && c.flags.On("destroy") {
		return errors.New("-destroy is a flag of plan and apply, and not of destroy; leave it out")
	}
	return c.mistake
}

// helpOrComplaint is for a call to which the engine, working in dir, would only answer with its help, its version or a complaint.
// It returns a command line that gets the same answer. That has no flag with which another version could go ahead without the rules.
func (c call) helpOrComplaint(dir string) (words []string, isNeeded bool) {
	// The engines look for these among the operands too.
	asked := slices.Concat(engine.ParseArgs(c.global), c.flags, engine.ParseArgs(slices.DeleteFunc(slices.Clone(c.operands), isNoFlag)))
	switch {
	case len(asked.Only(versionFlags...)) > 0:
		return []string{"-version"}, true
	case len(asked.Only(helpFlags...)) > 0:
		return []string{string(c.command), "-help"}, true
	case c.mistake != nil || !c.engineRefuses(dir):
		return nil, false
	}
	if c.chdir != "" {
		words = append(words, "-chdir="+c.chdir)
	}
	return slices.Concat(words, []string{string(c.command)}, c.flags.Only("no-color", "json").Words(), []string{"--"}, c.operands), true
}

func isNoFlag(word string) bool { return !strings.HasPrefix(word, "-") }

// engineRefuses reports whether the call is a mistake that the engine finds before it plans.
func (c call) engineRefuses(dir string) bool {
	switch {
	case len(c.operands) == 0:
		return c.command != planCommand && c.flags.On("json") && !c.flags.On("auto-approve")
	case len(c.operands) > 1 || c.command != applyCommand:
		return true
	}
	info, err := os.Stat(userfile.Within(dir, c.operands[0]))
	return err != nil || info.IsDir()
}

func (c call) destroys() bool { return c.command == destroyCommand || c.flags.On("destroy") }

// planFlags returns the flags with which plan does the planning of this call.
func (c call) planFlags() engine.Args {
	flags := c.flags.Without("out", "detailed-exitcode", jsonIntoFlag)
	if c.command != planCommand {
		flags = flags.Without(engine.ApplyOnlyFlags...)
	}
	if c.command == destroyCommand {
		flags = append(flags, engine.Arg{Name: "destroy"})
	}
	return flags
}

// applyFlags returns the flags for the apply of a saved plan. One that we do not know is among them, for the engine to judge.
func (c call) applyFlags() engine.Args {
	if len(c.operands) > 0 {
		return c.flags
	}
	return c.flags.Without(engine.PlanningFlags...).Without("input", "allow-deferral")
}

// out returns the file of -out, if there is one.
func (c call) out() string { return c.flags.Last("out") }

// isOurs reports whether tfsift itself made the call, which a version manager has passed on to the shim. Each of our plans is in a
// scratch directory. A provisioner's call is not ours, even in the same root module.
func (c call) isOurs() bool {
	return engine.InScratch(c.out()) || slices.ContainsFunc(c.operands, engine.InScratch)
}
