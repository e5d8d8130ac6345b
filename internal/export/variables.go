package export

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
)

// variables is where the root module's variables may get their values.
type variables struct {
	// files has the variables files of the plan. The last one wins.
	files []*tfconfig.File
	// byArgument has the variables that a -var sets, with no file after it that does.
	byArgument map[string]bool
	// byEnvironment has those that a TF_VAR_ sets, which beats only the default.
	byEnvironment map[string]bool
	// candidates has the other variables files nearby, where it is not known which of them the plan was made with.
	candidates []*tfconfig.File
	// unreadable is set where a -var-file cannot be read, so that it may set any variable.
	unreadable error
}

func variablesOf(root *rootmodule.Root, sources *tfconfig.Sources) variables {
	v := variables{files: sources.VariableFiles(), byArgument: map[string]bool{}, byEnvironment: map[string]bool{}}
	for name := range root.Plan.Variables {
		_, set := os.LookupEnv("TF_VAR_" + name)
		v.byEnvironment[name] = set || root.Engine.Kind == engine.Terragrunt // its inputs travel that way
	}
	args := root.VariableArgs()
	for _, arg := range args {
		if name, _ := arg.Variable(); name != "" {
			v.byArgument[name] = true
			continue
		}
		f, err := readVariables(root.Dir, arg.Value)
		if err != nil {
			return variables{unreadable: err}
		}
		v.files = append(v.files, f)
		maps.DeleteFunc(v.byArgument, func(name string, _ bool) bool { return f.Top.Attributes[name] != nil })
	}
	if root.File != "" && len(args) == 0 {
		v.candidates = v.otherFiles(root.Dir)
	}
	return v
}

func (v variables) otherFiles(dir string) (files []*tfconfig.File) {
	for _, pattern := range []string{"*.tfvars", "*.tfvars.json", "*/*.tfvars", "*/*.tfvars.json"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // fails only on a bad pattern
		for _, name := range names {
			f, err := readVariables(dir, name)
			if err == nil && !slices.ContainsFunc(v.files, func(loaded *tfconfig.File) bool { return loaded.Name == f.Name }) {
				files = append(files, f)
			}
		}
	}
	return files
}

func readVariables(dir, name string) (*tfconfig.File, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return tfconfig.ReadFile(os.DirFS(filepath.Dir(name)), filepath.Dir(name), filepath.Base(name))
}

// setVariables finds the line that gave each root variable its planned value, so that values can be followed there.
func (x *draft) setVariables(v variables) {
	x.assignments, x.unassigned = map[string]*tfconfig.Attribute{}, map[string]string{}
	for name, planned := range x.plan.Variables {
		gives := func(a *tfconfig.Attribute) bool { return a != nil && x.config.Gives(name, a, planned) }
		rival := slices.IndexFunc(v.candidates, func(f *tfconfig.File) bool { return gives(f.Top.Attributes[name]) })
		switch a := v.assignment(name, x.sources.Root().Variables[name]); {
		case v.unreadable != nil:
			x.unassigned[name] = "perhaps set in a -var-file that could not be read: " + v.unreadable.Error()
		case rival >= 0:
			x.unassigned[name] = "perhaps set in " + v.candidates[rival].Name + "; if the plan was made with that file, add -var-file after --"
		case gives(a):
			x.assignments[name] = a
		default:
			x.unassigned[name] = "set by -var, -var-file or TF_VAR_" + name
		}
	}
	x.config = eval.WithAssignments(x.sources, x.plan, x.assignments)
}

// assignment returns the line that wins for a variable, or nil if no file has the last word.
func (v variables) assignment(name string, declared *tfconfig.Block) *tfconfig.Attribute {
	if v.byArgument[name] || declared == nil {
		return nil
	}
	for _, f := range slices.Backward(v.files) {
		if a := f.Top.Attributes[name]; a != nil {
			return a
		}
	}
	if v.byEnvironment[name] {
		return nil
	}
	return declared.Attributes["default"]
}
