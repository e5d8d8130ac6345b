package tfconfig

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Instances returns the managed instances that a plan leaves in place or creates.
func Instances(plan *model.Plan) []model.Address {
	addresses := slices.Clone(plan.Unchanged)
	for i := range plan.Changes {
		if c := &plan.Changes[i]; c.Deposed == "" && !c.Desired.Unset() {
			addresses = append(addresses, c.Address)
		}
	}
	return slices.DeleteFunc(addresses, func(a model.Address) bool { return a.Mode() != model.Managed })
}

// EngineDir returns the path by which the engines read the module.
func (m *Module) EngineDir() string { return cmp.Or(m.installedAt, m.Dir) }

// maxModules bounds a tree in which each module calls the next one several times.
const maxModules = 100_000

// Options says how the engine reads the directory.
type Options struct {
	// OpenTofu makes .tofu files count, each hiding its .tf twin.
	OpenTofu bool
	// DataDir is the value of TF_DATA_DIR: absolute, relative to the root module, or empty.
	DataDir string
	// Open returns the files of a directory, such as those of an earlier commit. The directory
	// is the one given to [Load], joined with the way to a module. If Open is nil, the disk is read.
	Open func(dir string) fs.FS
}

// Sources is the parsed source files of a root module and of the modules that it calls.
type Sources struct {
	Modules  map[model.ModulePath]*Module
	warnings []string
	// Saved is set where the files come from a saved plan, so that they are exactly what was planned.
	Saved bool
	open  func(dir string) fs.FS
}

// Module is the root module or one module call. Calls of one directory share its contents.
type Module struct {
	*Contents
	path model.ModulePath
	// Dir is absolute, or relative to the working directory.
	Dir string
	// installedAt is where the manifest has the engine read it, which is not dir behind a symbolic link. It may be empty.
	installedAt string
	// Remote is set where `init` installed the module, or one above it.
	Remote bool
	// Parent calls this module by name. It is nil for the root module.
	Parent *Module
	Name   string
}

// Load reads the root module in dir, with its local and installed modules.
// A file that cannot be read is left out, with a warning.
func Load(dir string, opts Options) *Sources {
	if opts.Open == nil {
		opts.Open = os.DirFS
	}
	dataDir := Within(dir, cmp.Or(opts.DataDir, ".terraform"))
	s := load(loader{
		root: dir, openTofu: opts.OpenTofu, installed: readManifest(opts.Open(filepath.Join(dataDir, "modules"))),
		open: func(_, dir string) fs.FS { return opts.Open(dir) },
	})
	s.open = opts.Open
	return s
}

// LoadSaved reads the sources that a saved plan carries: saved is its tfconfig
// directory. Locations name the files as they would lie below dir.
func LoadSaved(dir string, saved fs.FS) *Sources {
	s := load(loader{
		root: dir, openTofu: true, installed: readManifest(saved), // a saved plan has only the files that its engine loaded
		open: func(key, _ string) fs.FS {
			if sub, err := fs.Sub(saved, "m-"+key); err == nil {
				return sub
			}
			return noFiles{}
		},
	})
	s.Saved, s.open = true, os.DirFS
	return s
}

type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

// HasEphemeralResource reports whether any module has one. Its secrets are in no plan and no state.
func (s *Sources) HasEphemeralResource() bool {
	for _, module := range s.Modules {
		for block := range module.Blocks {
			if block.Mode == model.Ephemeral {
				return true
			}
		}
	}
	return false
}

// Warnings returns a printable sentence for each file that could not be read.
func (s *Sources) Warnings() []string { return s.warnings }

// Root returns the root module.
func (s *Sources) Root() *Module { return s.Modules[""] }

// Open returns the files of a directory, given from the root module with slashes. A saved plan carries none of them.
func (s *Sources) Open(dir string) fs.FS {
	return s.open(filepath.Join(s.Root().Dir, filepath.FromSlash(dir)))
}

// Path returns the module's place among the calls.
func (m *Module) Path() model.ModulePath { return m.path }

// Ignoring reports whether the block has ignore_changes.
func (s *Sources) Ignoring(b model.Block) bool {
	_, declared := s.Find(b)
	return declared != nil && declared.Lifecycle(IgnoreChanges) != nil
}

// Declares reports whether the files have a block.
func (s *Sources) Declares(b model.Block) bool {
	_, declared := s.Find(b)
	return declared != nil
}

// Find returns a block and its module. Either may be nil.
func (s *Sources) Find(b model.Block) (*Module, *Block) {
	m := s.Modules[b.Module]
	if m == nil {
		return nil, nil
	}
	b.Module = ""
	return m, m.Blocks[b]
}

// manifestRecord is an entry of modules.json.
type manifestRecord struct{ Key, Dir string }

// readManifest returns the directory of each installed module, by its key.
func readManifest(fsys fs.FS) map[string]string {
	raw, _ := fs.ReadFile(fsys, "modules.json") // without one, only local modules are found
	var manifest struct{ Modules []manifestRecord }
	if json.Unmarshal(raw, &manifest) != nil {
		_ = json.Unmarshal(raw, &manifest.Modules) // a saved plan has the bare list
	}
	dirs := map[string]string{}
	for _, record := range manifest.Modules {
		dirs[record.Key] = filepath.FromSlash(record.Dir)
	}
	return dirs
}

// Within returns a path that is absolute as it is, and any other joined to dir.
func Within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

type loader struct {
	root      string
	openTofu  bool
	installed map[string]string
	open      func(key, dir string) fs.FS

	sources *Sources
	byDir   map[string]*Contents
}

func load(l loader) *Sources {
	l.sources, l.byDir = &Sources{Modules: map[model.ModulePath]*Module{}}, map[string]*Contents{}
	l.add(&Module{Dir: filepath.Clean(l.root)}, "")
	return l.sources
}

func (l *loader) add(m *Module, key string) {
	if m.Contents = l.byDir[m.Dir]; m.Contents == nil {
		var problems []error
		m.Contents, problems = readContents(l.open(key, m.Dir), m.Dir, l.openTofu)
		l.byDir[m.Dir] = m.Contents
		for _, problem := range problems {
			l.sources.warnings = append(l.sources.warnings,
				"Could not read "+problem.Error()+". Causes and source lines from that file are missing.")
		}
	}
	l.sources.Modules[m.path] = m
	for _, name := range slices.Sorted(maps.Keys(m.Calls)) {
		childKey := strings.TrimPrefix(key+"."+name, ".")
		if child := l.locate(m, name, childKey); child != nil && !child.callsItself() && len(l.sources.Modules) < maxModules {
			l.add(child, childKey)
		}
	}
}

// locate returns the module that parent calls by name, or nil if it is not installed.
func (l *loader) locate(parent *Module, name, key string) *Module {
	child := &Module{path: parent.path.Child(name), Parent: parent, Name: name, Remote: parent.Remote}
	source := parent.SourceOf(name)
	dir, installed := l.installed[key]
	if installed {
		child.installedAt = Within(l.root, dir)
	}
	if IsLocalSource(source) {
		child.Dir = filepath.Join(parent.Dir, filepath.FromSlash(strings.ReplaceAll(source, `\`, "/")))
		return child
	}
	if !installed {
		return nil
	}
	child.Dir, child.Remote = child.installedAt, true
	return child
}

// SourceOf returns the source argument of one of the module's calls, or nothing if that is no constant.
func (m *Module) SourceOf(call string) string {
	if a := m.Calls[call].Attributes["source"]; a != nil {
		return ConstantString(a.Expr)
	}
	return ""
}

// IsLocalSource reports whether a module's source is a directory beside its caller, which `init` does not download.
func IsLocalSource(source string) bool {
	return slices.ContainsFunc([]string{"./", "../", `.\`, `..\`}, func(prefix string) bool { return strings.HasPrefix(source, prefix) })
}

func (m *Module) callsItself() bool {
	for above := m.Parent; above != nil; above = above.Parent {
		if above.Dir == m.Dir {
			return true
		}
	}
	return false
}
