package history

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// findVariables works out which of the plan's inputs come from git, and from which files.
func (h *History) findVariables() {
	root := h.in.Sources.Root().Dir
	for _, name := range h.in.VariableFiles {
		if !filepath.IsAbs(name) {
			name = filepath.Join(root, name)
		}
		h.start.variableFiles = append(h.start.variableFiles, h.files.pathOf(root, name))
	}
	h.untracked = h.unexplained()
	if len(h.untracked) > len(h.in.Variables) && len(h.in.VariableFiles) == 0 {
		h.start.variableFiles = h.findVariablesFile()
		h.untracked = h.unexplained()
	}
}

// unexplained returns the plan's inputs that neither a default nor a file in git gives.
func (h *History) unexplained() map[string]model.Value {
	v, untracked := h.newView(viewKey{commit: h.graph.disk}, h.start, h.files.at(h.graph.disk)), map[string]model.Value{}
	for name, planned := range h.in.Plan.Variables {
		given := v.Assignment(name)
		// TF_VAR_ beats a default, but no file.
		isInGit := given == nil && !slices.Contains(h.in.Environment, name) || given != nil && h.isTracked(given.File.Name)
		if declared := v.root.Find(tfconfig.VariableKey.Named(name)); given == nil && declared != nil {
			given = declared.Attributes["default"]
		}
		if slices.Contains(h.in.Variables, name) || given == nil || !isInGit || !v.config.Gives(name, given, planned) {
			untracked[name] = planned
		}
	}
	return untracked
}

// isTracked reports whether HEAD has a file.
func (h *History) isTracked(name string) bool {
	at, err := h.files.at(h.graph.head).find(name, nil)
	return err == nil && at.hash != ""
}

// findVariablesFile returns the file that the plan was evidently made with, since plans do not record -var-file: the only
// one in git, near the root module, that has the plan's values and gives an input that nothing else does.
func (h *History) findVariablesFile() (found []string) {
	v := h.newView(viewKey{commit: h.graph.disk}, h.start, h.files.at(h.graph.disk))
	for _, dir := range slices.Compact([]string{h.start.root, path.Dir(h.start.root)}) {
		names, _ := doublestar.Glob(h.files.at(h.graph.head).open(dir, nil), "{*,*/*,*/*/*}.tfvars{,.json}") // what cannot be listed has none
		for _, name := range names {
			if c := h.files.read(object{path: path.Join(dir, name)}); h.files.parse(c) == nil && c.file != nil && h.isExplainedBy(v, c.file) {
				found = append(found, c.path)
			}
		}
		if len(found) == 1 {
			return found
		}
	}
	return nil
}

func (h *History) isExplainedBy(v *view, file *tfconfig.File) (explains bool) {
	for name, a := range file.Top.Attributes {
		if planned, isInput := h.in.Plan.Variables[name]; isInput && !slices.Contains(h.in.Variables, name) {
			if !v.config.Gives(name, a, planned) {
				return false
			}
			_, isUntracked := h.untracked[name]
			explains = explains || isUntracked
		}
	}
	return explains
}

// Untracked returns the plan's variables that git does not have. Outside a repository there are none.
func (h *History) Untracked() map[string]model.Value {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.open()
	return h.untracked
}
