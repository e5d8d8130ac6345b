package rootmodule

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
)

// Stdin is the PLAN argument that stands for standard input.
const Stdin = "-"

// input is a place that a plan may come from.
type input struct {
	// file is a path or Stdin. If it is empty, the engine plans in dir.
	file string
	// dir is the plan's root module.
	dir string
	// found is set for a file that a directory search turned up, and that may be something else.
	found bool
}

// inputs returns a group of inputs for each PLAN argument.
func (o Options) inputs() ([][]input, error) {
	if _, err := o.RootDir(); err != nil {
		return nil, err
	}
	if len(o.Plans) == 0 {
		return [][]input{{{dir: o.dir()}}}, nil
	}
	groups := make([][]input, len(o.Plans))
	for i, argument := range o.Plans {
		var err error
		if groups[i], err = o.inputsAt(argument); err != nil {
			return nil, err
		}
	}
	return groups, nil
}

// RootDir returns the directory that -C names, or an error if it is none.
func (o Options) RootDir() (string, error) {
	if info, err := os.Stat(o.dir()); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory; -C names the root module", o.dir())
	}
	return o.dir(), nil
}

// CanPlan reports whether the options give a plan, or a configuration to make one from.
func (o Options) CanPlan() bool { return len(o.Plans) > 0 || HasConfiguration(o.dir()) }

func (o Options) dir() string { return filepath.Clean(o.Dir) }

// hasRootDir reports whether -C names a root module, or the working directory is one.
func (o Options) hasRootDir() bool { return o.Dir != "" || isRootModule(o.dir()) }

func (o Options) inputsAt(argument string) ([]input, error) {
	if argument == Stdin {
		return []input{{file: argument, dir: o.dir()}}, nil
	}
	path, info, err := o.resolve(argument)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return o.search(path)
	case len(o.Plans) == 1 && o.hasRootDir():
		return []input{{file: path, dir: o.dir()}}, nil
	}
	return []input{{file: path, dir: o.rootOf(path, ".")}}, nil
}

// resolve finds an argument from the working directory, or else from the root module. The engines' -chdir looks only there.
func (o Options) resolve(argument string) (path string, info fs.FileInfo, err error) {
	path = filepath.Clean(argument)
	info, err = os.Stat(path)
	if looksInRoot := o.Chdir || errors.Is(err, fs.ErrNotExist); looksInRoot && !filepath.IsAbs(path) {
		path = filepath.Join(o.dir(), path)
		info, err = os.Stat(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file, directory or command named %s; see `tfsift --help`", argument)
	}
	return path, info, err
}

// search returns the files below tree that may be plans.
func (o Options) search(tree string) ([]input, error) {
	var inputs []input
	err := walk(tree, func(path string, entry fs.DirEntry) {
		if mayBePlan(entry.Name()) {
			inputs = append(inputs, input{file: path, dir: o.rootOf(path, tree), found: true})
		}
	})
	return withoutShownPlans(inputs), err
}

// walk visits the files below tree, but not those in hidden directories.
func walk(tree string, visit func(path string, entry fs.DirEntry)) error {
	// The separator makes the walk follow a tree that is a symbolic link.
	start := tree + string(filepath.Separator)
	return filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch isPassedOver := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"; {
		case entry.IsDir() && path != start && isPassedOver:
			return filepath.SkipDir
		case !entry.IsDir():
			visit(path, entry)
		}
		return nil
	})
}

// withoutShownPlans drops the saved plans that have plan JSON beside them, which was made from them.
func withoutShownPlans(inputs []input) []input {
	hasJSON := map[string]bool{}
	for _, in := range inputs {
		if isJSON(in.file) && namedPlan(in.file) {
			hasJSON[filepath.Dir(in.file)] = true
		}
		if isJSON(in.file) {
			hasJSON[withoutExtensions(in.file)] = true
		}
	}
	return slices.DeleteFunc(inputs, func(in input) bool {
		sameName := hasJSON[withoutExtensions(in.file)]
		sameDirectory := isGenericName(in.file) && hasJSON[filepath.Dir(in.file)]
		hasJSONBeside := sameName || sameDirectory
		return !isJSON(in.file) && hasJSONBeside
	})
}

// isGenericName reports whether a file's name says only that it is a plan, and not of what.
func isGenericName(file string) bool {
	return slices.Contains([]string{"plan", "tfplan", "out", "terraform", "tofu"}, filepath.Base(withoutExtensions(file)))
}

func withoutExtensions(file string) string {
	stem, _, _ := strings.Cut(filepath.Base(file), ".")
	return filepath.Join(filepath.Dir(file), stem)
}

func isJSON(file string) bool {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz")) == ".json"
}

func mayBePlan(name string) bool {
	if strings.HasPrefix(name, ".") || engine.IsConfiguration(name) || strings.HasSuffix(name, ".tfvars.json") {
		return false
	}
	mayBeSaved := namedPlan(name) && slices.Contains([]string{"", ".tfplan", ".plan", ".out", ".bin"}, filepath.Ext(name))
	return isJSON(name) || mayBeSaved
}

func namedPlan(file string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(file)), "plan")
}

// rootOf returns the root module of one plan among several. A tree of plans
// may mirror the tree of roots, as Terragrunt's output does, and a plan may be named after its root.
func (o Options) rootOf(file, tree string) string {
	beside := filepath.Dir(file)
	candidates := []string{beside}
	if within, err := filepath.Rel(tree, file); err == nil {
		mirrored := filepath.Dir(within)
		// Some leading directories, such as plans/, may belong to the tree of plans alone.
		for ; mirrored != "."; mirrored = withoutFirstDir(mirrored) {
			candidates = append(candidates, filepath.Join(o.dir(), mirrored))
		}
		candidates = append(candidates, filepath.Join(o.dir(), filepath.Base(withoutExtensions(file))))
	}
	if at := slices.IndexFunc(candidates, isRootModule); at >= 0 {
		return candidates[at]
	}
	if o.hasRootDir() {
		return o.dir()
	}
	return beside
}

func withoutFirstDir(path string) string {
	_, rest, _ := strings.Cut(path, string(filepath.Separator))
	return filepath.Clean(rest)
}

// isRootModule reports whether dir has configuration, or at least files of ours.
func isRootModule(dir string) bool {
	return dirHas(dir, func(name string) bool { return engine.IsConfiguration(name) || strings.HasPrefix(name, ".tfsift.") })
}

// HasConfiguration reports whether dir holds a module or a Terragrunt unit.
func HasConfiguration(dir string) bool { return dirHas(dir, engine.IsConfiguration) }

func dirHas(dir string, wanted func(name string) bool) bool {
	entries, _ := os.ReadDir(dir) // what cannot be read holds nothing of use
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return wanted(entry.Name()) })
}
