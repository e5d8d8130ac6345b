package rootmodule

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// Site names a root's files as a git host does: from the top of the repository, or
// outside one from the working directory. It never names a file that init or Terragrunt has put there.
type Site struct {
	root *Root
	top  string
	// inRepository is false where top is only the working directory.
	inRepository bool
	// names remembers the name of each file.
	names        map[string]string
	name, anchor string
}

// Site returns what names the root's files for a git host.
func (r *Root) Site() *Site {
	s := &Site{root: r, names: map[string]string{}}
	if s.top, s.inRepository = userfile.Repository(resolved(r.Dir)); !s.inRepository {
		s.top = resolved(".")
	}
	// A root has a name other than its directory only where that has several plans.
	s.name = s.fromTop(r.Dir) + " " + r.Workspace() + " " + strings.TrimPrefix(r.Name, filepath.ToSlash(r.Dir))
	s.anchor = s.findAnchor()
	return s
}

// resolved returns the absolute path without symbolic links, so that one file has one name.
func resolved(path string) string {
	absolute, _ := filepath.Abs(path) // empty without a working directory
	followed, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(followed, absolute)
}

// Name tells the root, in its workspace, from all others in the repository.
func (s *Site) Name() string { return s.name }

// Dir names the root module's directory. At the top, that is its own name.
func (s *Site) Dir() string {
	if dir := s.fromTop(s.root.Dir); filepath.IsLocal(dir) && dir != "." {
		return dir
	}
	return filepath.Base(resolved(s.root.Dir))
}

// Source returns the line behind a diff. In a downloaded module, that is the line that calls it. It may be nowhere.
func (s *Site) Source(d *model.Diff) model.Location {
	var calls []model.Location
	var caller model.ModulePath
	for _, step := range d.Address.ModuleSteps() {
		if m := s.root.Sources.Modules[caller]; m != nil && m.Calls[step.Name] != nil {
			calls = append(calls, m.Calls[step.Name].Location())
		}
		caller = caller.Child(step.Name)
	}
	for _, place := range slices.Backward(append(calls, d.Source)) {
		if place.File = s.nameOf(place.File); place.File != "" {
			return place
		}
	}
	return model.Location{}
}

// Anchor returns what stands for the whole root: a file of its configuration, else its plan, else its directory.
func (s *Site) Anchor() string { return s.anchor }

func (s *Site) findAnchor() string {
	names := []string{"terragrunt.hcl", "main.tf"}
	entries, _ := os.ReadDir(s.root.Dir) // then only the plan is left
	for _, entry := range entries {
		if engine.IsConfiguration(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		if anchor := s.nameOf(filepath.Join(s.root.Dir, name)); anchor != "" {
			return anchor
		}
	}
	return cmp.Or(s.nameOf(s.root.File), s.fromTop(s.root.Dir))
}

// nameOf returns nothing for a file that the repository cannot have.
func (s *Site) nameOf(file string) string {
	name, known := s.names[file]
	if !known {
		if name = s.fromTop(file); !s.mayBeCommitted(file, name) {
			name = ""
		}
		s.names[file] = name
	}
	return name
}

func (s *Site) mayBeCommitted(file, name string) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	installed := slices.ContainsFunc(strings.Split(name, "/"), func(dir string) bool { return dir == ".terraform" || dir == ".terragrunt-cache" })
	outside := s.inRepository && !filepath.IsLocal(name)
	return !installed && !outside && !isBelow(file, s.root.Engine.DataDir())
}

func (s *Site) fromTop(file string) string {
	name, _ := filepath.Rel(s.top, resolved(file)) // there is no way to another volume
	return filepath.ToSlash(cmp.Or(name, file))
}

// isBelow reports whether path is dir, or lies in it.
func isBelow(path, dir string) bool {
	way, err := filepath.Rel(resolved(dir), resolved(path))
	return err == nil && filepath.IsLocal(way)
}
