package history

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// maxSearchedDirs bounds the search for a -var-file that the plan does not name.
const maxSearchedDirs = 200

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
		h.start.variableFiles = h.guessVariableFiles()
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

// guessVariableFiles returns the files that the plan was evidently made with, since plans do not record -var-file.
// A file counts if the plan has all its values but those that another such file overrides, and if no other file could be meant.
func (h *History) guessVariableFiles() (chosen []string) {
	v := h.newView(viewKey{commit: h.graph.disk}, h.start, h.files.at(h.graph.disk))
	candidates, explained := h.variableFilesNearby(), map[string]bool{}
	for {
		setters := map[string][]*content{}
		for _, c := range candidates {
			for _, name := range h.explainedBy(v, c, explained) {
				setters[name] = append(setters[name], c)
			}
		}
		names := slices.Sorted(maps.Keys(setters))
		i := slices.IndexFunc(names, func(name string) bool { return len(setters[name]) == 1 })
		if i < 0 {
			return chosen
		}
		file := setters[names[i]][0]
		chosen = slices.Insert(chosen, 0, file.path)
		for name := range file.file.Top.Attributes {
			explained[name] = true
		}
	}
}

// explainedBy returns the untracked inputs that a file gives, or none if the file contradicts the plan.
func (h *History) explainedBy(v *view, c *content, overridden map[string]bool) (names []string) {
	for name, a := range c.file.Top.Attributes {
		planned, isInput := h.in.Plan.Variables[name]
		_, isUntracked := h.untracked[name]
		switch {
		case !isInput || overridden[name] || slices.Contains(h.in.Variables, name):
		case !v.config.Gives(name, a, planned):
			return nil
		case isUntracked:
			names = append(names, name)
		}
	}
	return names
}

// variableFilesNearby returns the variables files in git that lie below the root module, or else below a directory above it.
func (h *History) variableFilesNearby() (found []*content) {
	head, searched := h.files.at(h.graph.head), map[string]bool{}
	for top := h.start.root; !searched["."] && len(searched) < maxSearchedDirs; top = path.Dir(top) {
		for queue := []string{top}; len(queue) > 0 && len(searched) < maxSearchedDirs; queue = queue[1:] {
			dir := queue[0]
			if searched[dir] {
				continue
			}
			searched[dir] = true
			at, err := head.find(dir, nil)
			if err != nil {
				continue
			}
			entries, _ := head.list(at.object) // one that cannot be listed has none
			for _, entry := range entries {
				name := path.Join(dir, entry.Name)
				if entry.Kind == git.Dir {
					queue = append(queue, name)
				} else if c := h.namedVariablesFile(name); c != nil {
					found = append(found, c)
				}
			}
		}
	}
	return found
}

// namedVariablesFile returns a file on disk if it is one that only -var-file loads, and else nil.
func (h *History) namedVariablesFile(name string) *content {
	loadsByItself := isVariablesFile(path.Base(name)) && len(h.sourcesIn(h.files.at(h.graph.head), path.Dir(name), nil).names) > 0
	if path.Ext(strings.TrimSuffix(name, ".json")) != ".tfvars" || loadsByItself {
		return nil
	}
	if c := h.files.read(object{path: name}); h.files.parse(c) == nil && c.file != nil {
		return c
	}
	return nil
}

// Untracked returns the plan's variables that git does not have. Outside a repository there are none.
func (h *History) Untracked() map[string]model.Value {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.open()
	return h.untracked
}
