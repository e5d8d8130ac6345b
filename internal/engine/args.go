package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Arg is one flag of the engine's plan command.
type Arg struct {
	Name, Value string
	hasValue    bool
	// fromEnvironment is set for a flag of TF_CLI_ARGS. It reaches the engine that way too,
	// so that it stays off the command line, and yields to Terragrunt's extra_arguments.
	fromEnvironment bool
}

// Args is what the operator wrote after --.
type Args []Arg

// valueFlags take the next word as their value where they have no equals sign.
var valueFlags = []string{
	"var", "var-file", "target", "target-file", "exclude", "exclude-file", "replace", "invoke",
	"out", "generate-config-out", "json-into", "lock-timeout", "parallelism", "state", "state-out", "backup", "deprecation",
}

// TakesValue reports whether the flag with that name takes a value.
func TakesValue(name string) bool { return slices.Contains(valueFlags, name) }

// Groups of flags, by name.
var (
	VariableFlags = []string{"var", "var-file"}
	ScopeFlags    = []string{"target", "target-file", "exclude", "exclude-file", "invoke"}
	ModeFlags     = []string{"destroy", "refresh-only"}
	RefreshFlags  = []string{"refresh", "minimal-refresh"}
	// PlanningFlags say what to plan. A saved plan has settled them.
	PlanningFlags = slices.Concat(VariableFlags, ScopeFlags, ModeFlags, RefreshFlags, []string{"replace"})
	// PlanOnlyFlags are about what a plan command writes.
	PlanOnlyFlags = []string{"out", "generate-config-out", "detailed-exitcode", "json", "json-into"}
	// ApplyOnlyFlags are unknown to plan.
	ApplyOnlyFlags = []string{"auto-approve", "suppress-forget-errors"}
	// RunFlags are about how the engine works, and mean the same to the apply of a saved plan.
	RunFlags = []string{"lock", "lock-timeout", "parallelism", "no-color", "compact-warnings", "state", "state-out", "backup"}
)

// ParseArgs reads flags in either form, `-var a=b` or `-var=a=b`.
func ParseArgs(words []string) Args {
	var args Args
	for i := 0; i < len(words); i++ {
		var arg Arg
		arg.Name, arg.Value, arg.hasValue = strings.Cut(strings.TrimLeft(words[i], "-"), "=")
		if !arg.hasValue && TakesValue(arg.Name) && i+1 < len(words) {
			i++
			arg.Value, arg.hasValue = words[i], true
		}
		args = append(args, arg)
	}
	return args
}

// SplitArgs reads a whole command line as the engines do: the flags end at -- or at the first word that is none.
func SplitArgs(words []string) (flags Args, operands []string) {
	end := 0
	for end < len(words) && len(words[end]) > 1 && words[end][0] == '-' {
		if words[end] == "--" {
			return ParseArgs(words[:end]), words[end+1:]
		}
		if TakesValue(strings.TrimLeft(words[end], "-")) {
			end++
		}
		end = min(end+1, len(words))
	}
	return ParseArgs(words[:end]), words[end:]
}

// ValueArg returns the flag -name=value.
func ValueArg(name, value string) Arg { return Arg{Name: name, Value: value, hasValue: true} }

func (a Arg) String() string {
	if a.hasValue {
		return "-" + a.Name + "=" + a.Value
	}
	return "-" + a.Name
}

// Variable returns what a -var sets. The name is empty for any other flag.
func (a Arg) Variable() (name, value string) {
	if a.Name == "var" {
		name, value, _ = strings.Cut(a.Value, "=")
	}
	return name, value
}

// Words returns the flags as the engine takes them.
func (args Args) Words() []string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg.String()
	}
	return words
}

// Where returns the flags that pass a test.
func (args Args) Where(keep func(Arg) bool) Args {
	return slices.DeleteFunc(slices.Clone(args), func(a Arg) bool { return !keep(a) })
}

// Only returns the flags with these names.
func (args Args) Only(names ...string) Args {
	return args.Where(func(a Arg) bool { return slices.Contains(names, a.Name) })
}

// Without returns the flags with other names.
func (args Args) Without(names ...string) Args {
	return args.Where(func(a Arg) bool { return !slices.Contains(names, a.Name) })
}

// Last returns the value of the last flag with that name, or nothing.
func (args Args) Last(name string) string {
	if given := args.Only(name); len(given) > 0 {
		return given[len(given)-1].Value
	}
	return ""
}

// On reports whether any of the flags is given, and not turned off. Of a switch that is given twice, the last counts.
func (args Args) On(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		given := args.Only(name)
		if len(given) == 0 {
			return false
		}
		last := given[len(given)-1]
		on, _ := strconv.ParseBool(last.Value) // the engine refuses any other word
		return on || !last.hasValue || TakesValue(name)
	})
}

// AddressArgs returns one flag for each address, such as -target=ADDRESS.
func AddressArgs(flag string, addresses []model.Address) Args {
	args := make(Args, len(addresses))
	for i, address := range addresses {
		args[i] = ValueArg(flag, address.String())
	}
	return args
}
