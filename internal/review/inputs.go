package review

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// planInputs is what it takes to make the reviewed plan again.
type planInputs struct {
	// args has no -replace, and no -var that variables makes needless.
	args engineArgs
	// variables is a variables file with the reviewed plan's values, secrets included.
	variables string
	// variablesLose is set for plan JSON, which may have been stripped of its secrets: the operator's arguments win.
	variablesLose bool
	env           []string
}

// givenArgs returns the operator's arguments, with the mode and the targets that a saved plan records.
func (r *root) givenArgs(words []string) engineArgs {
	args := parseEngineArgs(words).without(planOnlyFlags...)
	if r.saved == nil {
		return args
	}
	return append(args.without(slices.Concat(scopeFlags, modeFlags)...), savedArgs(r.saved)...)
}

func savedArgs(saved *planparse.Saved) engineArgs {
	var args engineArgs
	switch saved.Mode {
	case planparse.DestroyMode:
		args = append(args, engineArg{name: "destroy"})
	case planparse.RefreshOnlyMode:
		args = append(args, engineArg{name: "refresh-only"})
	case planparse.NormalMode:
	}
	for _, address := range saved.Targets {
		args = append(args, valueArg("target", address))
	}
	for _, address := range saved.Excludes {
		args = append(args, valueArg("exclude", address))
	}
	return args
}

// inputs returns the reviewed plan's inputs, given the arguments after --.
func (r *root) inputs(words []string) planInputs {
	in := planInputs{args: r.givenArgs(words).without("replace"), variablesLose: r.savedFile == ""}
	carried := maps.Clone(r.plan.Variables)
	for _, name := range r.sources.Ephemeral() {
		// The plan reports the default, even where another value was given.
		delete(carried, name)
	}
	var variables strings.Builder
	for _, name := range slices.Sorted(maps.Keys(carried)) {
		variables.WriteString(tfconfig.Assignment(name, carried[name]))
	}
	in.variables = variables.String()
	overruled := in.variablesLose && in.args.on("var-file")
	in.args = in.args.where(func(a engineArg) bool {
		name, value := a.variable()
		planned, isCarried := carried[name]
		return !isCarried || overruled || in.variablesLose && planned.Reveal() != value
	})
	if workspace := r.workspace(); workspace != r.engine.Workspace() {
		in.env = []string{"TF_WORKSPACE=" + workspace}
	}
	return in
}

// words returns args as the engine takes them, with the variables in their place.
func (in planInputs) words(args engineArgs) []string {
	switch {
	case in.variables == "":
		return args.words()
	case in.variablesLose:
		return slices.Insert(args.words(), 0, runner.VariablesArg)
	}
	return append(args.words(), runner.VariablesArg)
}

// request returns a request for a plan with these inputs.
func (in planInputs) request(out string) runner.PlanRequest {
	return runner.PlanRequest{Out: out, Args: in.words(in.args), Variables: in.variables, Env: in.env}
}

// checkInputs refuses arguments that the reviewed plan contradicts, and asks for those that it is known to lack.
func (r *root) checkInputs(words []string) error {
	given := parseEngineArgs(words)
	switch {
	case r.file == "":
		return nil
	case r.saved == nil && r.plan.Incomplete && !given.on(scopeFlags...) && !slices.ContainsFunc(r.plan.Changes, isDeferred):
		return errors.New("this plan was made with targets that it does not record; " +
			"give the same -target arguments after --, or give tfsift the saved plan")
	case r.saved == nil:
		return nil
	}
	recorded := savedArgs(r.saved)
	for _, address := range r.saved.Replace {
		recorded = append(recorded, valueArg("replace", address))
	}
	for _, arg := range given {
		name, value := arg.variable()
		planned := r.plan.Variables[name]
		switch {
		case planned.Kind() == model.String && planned.Reveal() != value && !slices.Contains(r.sources.Ephemeral(), name):
			return fmt.Errorf("the saved plan was made with another value of the variable %s; leave that -var out, or plan again", name)
		case slices.Contains([]string{"target", "exclude", "replace", "destroy", "refresh-only"}, arg.name) && !slices.Contains(recorded, arg):
			return fmt.Errorf("the saved plan was not made with %s; choose what to apply with --accept and --ignore, or plan again", arg)
		}
	}
	return nil
}

func isDeferred(change model.Change) bool { return change.Deferred != "" }

// The versions of OpenTofu that brought -exclude, and the comparison of variables at apply.
var (
	tofuExcludes          = version.Must(version.NewVersion("1.9"))
	tofuComparesVariables = version.Must(version.NewVersion("1.11"))
)

func (r *root) engineAtLeast(wanted *version.Version) bool {
	actual, err := version.NewVersion(r.plan.EngineVersion)
	return err == nil && actual.Core().GreaterThanOrEqual(wanted)
}

// needsVariablesAtApply is false wherever it can be, because older engines refuse variables with a saved
// plan. Ephemeral ones are not saved, and OpenTofu fails if the plan's differ from those that it finds by itself.
func (r *root) needsVariablesAtApply() bool {
	return len(r.sources.Ephemeral()) > 0 || (r.plan.OpenTofu || r.engine.Kind == runner.OpenTofu) && r.engineAtLeast(tofuComparesVariables)
}
