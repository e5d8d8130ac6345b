package export

import (
	"path/filepath"
	"slices"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
)

// variableSources returns what may have set the plan's variables. For a plan file that was
// given with no -var and no -var-file, it also returns the files that the plan may have been made with.
func (r request) variableSources() (from tfconfig.VariableSources, candidates []*tfconfig.File) {
	from = r.root.VariableSources()
	if r.root.Engine.Kind == engine.Terragrunt {
		for name := range from.Environment {
			from.Environment[name] = true // Terragrunt passes its inputs as TF_VAR_
		}
	}
	if r.root.File == "" || len(from.Args) > 0 {
		return from, nil
	}
	return from, slices.DeleteFunc(tfconfig.VariableFilesBelow(r.root.Dir), func(f *tfconfig.File) bool {
		return filepath.Dir(f.Name) == filepath.Clean(r.root.Dir) && tfconfig.IsLoadedVariableFile(filepath.Base(f.Name))
	})
}

// setVariables finds the line that gave each root variable its planned value, so that values can be followed there.
func (x *draft) setVariables(from tfconfig.VariableSources, candidates []*tfconfig.File) {
	x.assignments, x.unassigned = map[string]*tfconfig.Attribute{}, map[string]string{}
	lines, err := x.sources.Assignments(from)
	for name := range x.plan.Variables {
		switch rival := slices.IndexFunc(candidates, func(f *tfconfig.File) bool { return x.config.Gives(name, f.Top.Attributes[name]) }); {
		case err != nil:
			x.unassigned[name] = "perhaps set in a -var-file that could not be read: " + err.Error()
		case rival >= 0:
			x.unassigned[name] = "perhaps set in " + candidates[rival].Name + "; if the plan was made with that file, add -var-file after --"
		case x.sources.Root().Variables[name] != nil && x.config.Gives(name, lines[name]):
			x.assignments[name] = lines[name]
		default:
			x.unassigned[name] = "set by -var, -var-file or TF_VAR_" + name
		}
	}
	x.config = eval.WithAssignments(x.sources, x.plan, x.assignments)
}
