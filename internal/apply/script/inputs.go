package script

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// changedInputs returns sentences on how the inputs of a plain apply may differ from those of the reviewed plan.
func changedInputs(root *rootmodule.Root) (flaws []string) {
	if names := changedVariables(root); len(names) > 0 {
		flaws = append(flaws, "A plain apply would not get the values that these variables had in the reviewed plan: "+strings.Join(names, ", ")+".")
	}
	if mayBeDestroyPlan(root) {
		flaws = append(flaws, "Plan JSON does not carry -destroy. If the plan was made with it, run tfsift again with `-- -destroy`: a plain apply would update what the configuration still has.")
	}
	// Only Terragrunt knows where a unit's sources are.
	if root.File != "" && root.Saved != nil && root.Engine.Kind != engine.Terragrunt {
		if files := root.LoadSources(root.Dir).ChangedSince(root.Sources); len(files) > 0 {
			flaws = append(flaws, "A plain apply would include edits that the reviewed plan lacks, in "+strings.Join(files, ", ")+".")
		}
	}
	return flaws
}

// changedVariables names the variables of a plan made elsewhere to which the arguments, the environment and the files here do not give the same value.
func changedVariables(root *rootmodule.Root) []string {
	if root.File == "" {
		return nil
	}
	lines, err := root.Sources.Assignments(root.VariableSources())
	return slices.DeleteFunc(slices.Sorted(maps.Keys(root.Plan.Variables)), func(name string) bool {
		planned := root.Plan.Variables[name]
		text, isGiven := givenText(root, name)
		switch {
		case name == model.ValuesVariable, slices.Contains(root.Sources.Ephemeral(), name):
			return true
		case err != nil:
			return false
		case lines[name] != nil:
			return root.Config.Gives(name, lines[name])
		case isGiven && planned.Scalar():
			return planned.Reveal() == text
		case isGiven:
			return planned.Equal(parsed(text))
		}
		return root.Plan.Outline != nil && exact.SameOrUnset(planned, root.Plan.Outline.Variables[name].Default)
	})
}

// givenText returns a variable's last -var, or else its TF_VAR_.
func givenText(root *rootmodule.Root, variable string) (text string, isGiven bool) {
	for _, arg := range slices.Backward(root.VariableArgs()) {
		if name, value := arg.Variable(); name == variable {
			return value, true
		}
	}
	return os.LookupEnv("TF_VAR_" + variable)
}
