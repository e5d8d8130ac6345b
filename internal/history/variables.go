package history

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// findVariables works out which of the plan's variables come from git, and from which -var-file files.
func (h *History) findVariables() {
	from := h.in.Variables
	h.untracked = h.notInGit(from)
	if !slices.ContainsFunc(from.Args, func(arg tfconfig.VariableArg) bool { return arg.File != "" }) {
		if file, found := h.guessVariablesFile(); found {
			from.Args = slices.Concat([]tfconfig.VariableArg{{File: file}}, from.Args)
			h.untracked = h.notInGit(from)
		}
	}
	for _, arg := range from.Args {
		if arg.File != "" {
			h.start.variableFiles = append(h.start.variableFiles, h.files.originalOf(tfconfig.Within(h.files.workDir, arg.File)))
		}
	}
}

// notInGit returns the plan's variables that neither a default nor a file in git gives.
func (h *History) notInGit(from tfconfig.VariableSources) map[string]model.Value {
	disk, inputs := h.newRevision(revisionKey{commit: h.graph.disk}, h.start, h.files.at(h.graph.disk)), map[string]*tfconfig.Attribute{}
	from.Environment = maps.Clone(from.Environment)
	for name := range h.in.Plan.Variables {
		if inputs[name] = disk.input(name); inputs[name] != nil {
			delete(from.Environment, name) // Terragrunt has set it
		}
	}
	lines, _ := h.in.Sources.Assignments(from) // a -var-file that cannot be read may set any variable
	untracked := map[string]model.Value{}
	maps.Copy(untracked, h.in.Plan.Variables)
	for name, declared := range h.in.Sources.Root().Variables {
		line, hasLine := lines[name]
		isInNoVariablesFile := hasLine && line == declared.Attributes["default"]
		if isInNoVariablesFile {
			line = cmp.Or(inputs[name], line)
		}
		if !h.in.Config.Gives(name, line) {
			continue
		}
		if isInNoVariablesFile || h.isTracked(h.files.originalOf(line.File.Name)) {
			delete(untracked, name)
		}
	}
	return untracked
}

// guessVariablesFile returns the file that the plan was evidently made with, since plans do not record -var-file: the only
// one in git, near the root module, that has the plan's values and gives a variable that nothing else does.
func (h *History) guessVariablesFile() (file string, found bool) {
	unexplained, checked := maps.Clone(h.untracked), maps.Clone(h.in.Plan.Variables)
	for _, arg := range h.in.Variables.Args {
		delete(unexplained, arg.Name)
		delete(checked, arg.Name)
	}
	if len(unexplained) == 0 {
		return "", false
	}
	doesNotFit := func(f *tfconfig.File) bool {
		explainsAny := false
		for name, line := range f.Top.Attributes {
			if _, isChecked := checked[name]; isChecked && !h.in.Config.Gives(name, line) {
				return true
			}
			_, isUnexplained := unexplained[name]
			explainsAny = explainsAny || isUnexplained
		}
		return !explainsAny || !h.isTracked(h.files.pathOf(f.Name))
	}
	fitting := slices.DeleteFunc(tfconfig.VariableFilesBelow(h.files.rootDir), doesNotFit)
	if len(fitting) == 0 && h.start.root != "." {
		fitting = slices.DeleteFunc(tfconfig.VariableFilesBelow(filepath.Dir(h.files.rootDir)), doesNotFit)
	}
	if len(fitting) != 1 {
		return "", false
	}
	return fitting[0].Name, true
}

// isTracked reports whether HEAD has a file.
func (h *History) isTracked(name string) bool {
	at, err := h.files.at(h.graph.head).find(name, nil)
	return err == nil && at.hash != ""
}

// Untracked returns the plan's variables that git does not have. Outside a repository there are none.
func (h *History) Untracked() map[string]model.Value {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.open()
	return h.untracked
}
