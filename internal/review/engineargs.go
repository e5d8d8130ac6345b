package review

import (
	"slices"
	"strings"
)

// engineArg is one flag of the engine's plan command.
type engineArg struct {
	name, value string
	hasValue    bool
}

// engineArgs is what the operator wrote after --.
type engineArgs []engineArg

// valueFlags take the next word as their value where they have no equals sign.
var valueFlags = []string{
	"var", "var-file", "target", "target-file", "exclude", "exclude-file", "replace", "invoke",
	"out", "generate-config-out", "lock-timeout", "parallelism", "state", "state-out", "backup",
}

var (
	variableFlags = []string{"var", "var-file"}
	scopeFlags    = []string{"target", "target-file", "exclude", "exclude-file"}
	modeFlags     = []string{"destroy", "refresh-only"}
	// planOnlyFlags are about what a plan command writes.
	planOnlyFlags = []string{"out", "generate-config-out", "detailed-exitcode", "json"}
	// runFlags are about how the engine works, and mean the same to the apply of a saved plan.
	runFlags = []string{"lock", "lock-timeout", "parallelism", "no-color", "compact-warnings", "state"}
)

func parseEngineArgs(words []string) engineArgs {
	var args engineArgs
	for i := 0; i < len(words); i++ {
		var arg engineArg
		arg.name, arg.value, arg.hasValue = strings.Cut(strings.TrimLeft(words[i], "-"), "=")
		if !arg.hasValue && slices.Contains(valueFlags, arg.name) && i+1 < len(words) {
			i++
			arg.value, arg.hasValue = words[i], true
		}
		args = append(args, arg)
	}
	return args
}

func valueArg(name, value string) engineArg { return engineArg{name, value, true} }

func (a engineArg) String() string {
	if a.hasValue {
		return "-" + a.name + "=" + a.value
	}
	return "-" + a.name
}

// variable returns what a -var sets. The name is empty for any other flag.
func (a engineArg) variable() (name, value string) {
	if a.name == "var" {
		name, value, _ = strings.Cut(a.value, "=")
	}
	return name, value
}

func (args engineArgs) words() []string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg.String()
	}
	return words
}

func (args engineArgs) where(keep func(engineArg) bool) engineArgs {
	return slices.DeleteFunc(slices.Clone(args), func(a engineArg) bool { return !keep(a) })
}

func (args engineArgs) only(names ...string) engineArgs {
	return args.where(func(a engineArg) bool { return slices.Contains(names, a.name) })
}

func (args engineArgs) without(names ...string) engineArgs {
	return args.where(func(a engineArg) bool { return !slices.Contains(names, a.name) })
}

// on reports whether any of the flags is given, and not turned off.
func (args engineArgs) on(names ...string) bool {
	return slices.ContainsFunc(args.only(names...), func(a engineArg) bool { return a.value != "false" })
}
