package rootmodule

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// Inputs is what it takes to make the reviewed plan again.
type Inputs struct {
	// Args has no -replace, and no -var that Variables makes needless.
	Args engine.Args
	// Variables is a variables file with the reviewed plan's values, secrets included.
	Variables string
	// Env has NAME=VALUE settings.
	Env []string
	// argsOverrideVariables is set for plan JSON, which may have been stripped of its secrets: the operator's arguments win.
	argsOverrideVariables bool
}

// InputsWithoutRefresh returns those of a plan that compares the configuration with state alone. It is never applied, so it needs no lock.
func (r *Root) InputsWithoutRefresh() Inputs {
	inputs := r.Inputs()
	inputs.Args = append(inputs.Args.Without("refresh", "refresh-only", "lock"), engine.ValueArg("refresh", "false"), engine.ValueArg("lock", "false"))
	return inputs
}

// GivenArgs returns the operator's arguments, from the command line and from TF_CLI_ARGS, with the mode and the targets that a saved plan records.
func (r *Root) GivenArgs() engine.Args {
	args := r.Engine.PlanArgs.Requested()
	if !r.recordsArgs() {
		return args
	}
	return append(args.Without(slices.Concat(engine.ScopeFlags, engine.ModeFlags)...), r.savedArgs()...)
}

// VariableArgs returns the -var and -var-file flags that the engine sees, in order. A file that was
// piped to us cannot be read again, so in its place stands a -var, with no value, for each variable that it sets.
func (r *Root) VariableArgs() (args engine.Args) {
	for _, arg := range r.Engine.PlanArgs.Only(engine.VariableFlags...) {
		content, isPiped, _ := r.Engine.Piped(arg) // the engine cannot be run with one that fails
		if !isPiped {
			args = append(args, arg)
			continue
		}
		for _, name := range variablesSetBy(content) {
			args = append(args, engine.ValueArg("var", name+"="))
		}
	}
	return args
}

// variablesSetBy returns the names in a variables file of either syntax.
func variablesSetBy(content []byte) []string {
	file, mistakes := hcljson.Parse(content, "")
	if mistakes.HasErrors() {
		file, _ = hclsyntax.ParseConfig(content, "", hcl.InitialPos) // the engine reports mistakes
	}
	attributes, _ := file.Body.JustAttributes()
	return slices.Sorted(maps.Keys(attributes))
}

// recordsArgs is false for plan JSON, and for a saved plan that is encrypted or remote.
func (r *Root) recordsArgs() bool { return r.Saved != nil && r.Saved.Sources != nil }

// invokedAction returns the action that the plan was made for with -invoke, or the zero Address.
func (r *Root) invokedAction() (action model.Address) {
	for i := range r.Plan.Changes {
		switch c := &r.Plan.Changes[i]; {
		case c.Action != model.Invoke || !c.TriggeredBy.IsZero():
		case action.IsZero():
			action = c.Address
		default:
			return c.Address.WithoutKey() // the flag named all its instances
		}
	}
	return action
}

func (r *Root) savedArgs() engine.Args {
	// Terraform saves such a plan as one that only refreshes.
	if action := r.invokedAction(); !action.IsZero() && r.Saved.Mode == planparse.RefreshOnlyMode {
		return engine.Args{engine.ValueArg("invoke", action.String())}
	}
	var args engine.Args
	saved := r.Saved
	switch saved.Mode {
	case planparse.DestroyMode:
		args = append(args, engine.Arg{Name: "destroy"})
	case planparse.RefreshOnlyMode:
		args = append(args, engine.Arg{Name: "refresh-only"})
	case planparse.NormalMode:
	}
	for _, address := range saved.Targets {
		args = append(args, engine.ValueArg("target", address))
	}
	for _, address := range saved.Excludes {
		args = append(args, engine.ValueArg("exclude", address))
	}
	return args
}

// Inputs returns the reviewed plan's inputs.
func (r *Root) Inputs() Inputs {
	in := Inputs{Args: r.GivenArgs().Without("replace"), argsOverrideVariables: r.SavedFile == ""}
	carried := maps.Clone(r.Plan.Variables)
	for _, name := range r.Sources.Ephemeral() {
		// The plan reports the default, even where another value was given.
		delete(carried, name)
	}
	var variables strings.Builder
	for _, name := range slices.Sorted(maps.Keys(carried)) {
		variables.WriteString(tfconfig.Assignment(name, carried[name]))
	}
	in.Variables = variables.String()
	mayOverrideFile := in.argsOverrideVariables && in.Args.Typed().On("var-file")
	in.Args = in.Args.Where(func(a engine.Arg) bool {
		name, value := a.Variable()
		planned, isCarried := carried[name]
		overridesPlan := in.argsOverrideVariables && planned.Reveal() != value
		return !isCarried || mayOverrideFile || overridesPlan
	})
	if workspace := r.Workspace(); workspace != r.Engine.Workspace() {
		in.Env = []string{"TF_WORKSPACE=" + workspace}
	}
	return in
}

// Flags returns the arguments, with the reviewed plan's variables before or after them. Either way, those come after the environment's arguments.
func (in Inputs) Flags() engine.Args {
	switch {
	case in.Variables == "":
		return in.Args
	case in.argsOverrideVariables:
		return slices.Concat(engine.Args{engine.VariablesArg}, in.Args)
	}
	return slices.Concat(in.Args, engine.Args{engine.VariablesArg})
}

// StateAccess says which state an apply with these inputs writes.
func (in Inputs) StateAccess() engine.StateAccess {
	return engine.StateAccess{Env: in.Env, Args: in.Args}
}

// CheckInputs refuses arguments that the reviewed plan contradicts, and asks for those that it is known to lack.
func (r *Root) CheckInputs() error {
	given := r.Engine.PlanArgs.Typed()
	hasLostTargets := !r.recordsArgs() && r.Plan.Incomplete && !slices.ContainsFunc(r.Plan.Changes, isDeferred)
	switch {
	case r.File == "":
		return nil
	case r.Unprotected():
		return fmt.Errorf("%s is a plan that failed, so it cannot be applied; let tfsift make the plan", describeFile(r.File))
	case hasLostTargets && !r.GivenArgs().On(engine.ScopeFlags...):
		return errors.New("this plan was made with targets that it does not record; " +
			"give the same -target arguments after --, or give tfsift the saved plan")
	case !r.recordsArgs(), r.Options().AsTyped:
		return nil
	}
	recorded := r.savedArgs()
	for _, address := range r.Saved.Replace {
		recorded = append(recorded, engine.ValueArg("replace", address))
	}
	for _, arg := range given {
		name, value := arg.Variable()
		planned := r.Plan.Variables[name]
		switch {
		case planned.Kind() == model.String && planned.Reveal() != value && !slices.Contains(r.Sources.Ephemeral(), name):
			return fmt.Errorf("the saved plan was made with another value of the variable %s; leave that -var out, or plan again", name)
		case slices.Contains([]string{"target", "exclude", "replace", "destroy", "refresh-only"}, arg.Name) && !slices.Contains(recorded, arg):
			return fmt.Errorf("the saved plan was not made with %s; choose what to apply with --accept and --ignore, or plan again", arg)
		}
	}
	return nil
}

// StandsInForApply reports whether tfsift made the root's plan in place of the one that a plain apply would make.
func (r *Root) StandsInForApply() bool { return r.Options().ToApply && r.File == "" }

// ArgsOnlyForPlan says what a plan that tfsift made in order to apply it has from TF_CLI_ARGS_plan alone, or nothing.
func (r *Root) ArgsOnlyForPlan() string {
	names := r.Engine.PlanArgs.OnlyForPlan()
	if !r.StandsInForApply() || len(names) == 0 {
		return ""
	}
	return "This plan has " + strings.Join(names, ", ") + " from TF_CLI_ARGS_plan, which `terraform apply` does not read."
}

func isDeferred(change model.Change) bool { return change.Deferred != "" }

// Encrypted reports whether the root has a saved plan that only OpenTofu can open.
func (r *Root) Encrypted() bool { return r.Saved != nil && r.Saved.Sources == nil && !r.Saved.Remote }
