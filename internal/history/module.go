package history

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// sources is the names of the files that an engine loads from a directory.
type sources struct {
	location
	// names has the override files last, and overrides only those.
	names, overrides, variableFiles []string
}

func (h *History) sourcesIn(t *tree, dir string, seen *footprint) sources {
	at, err := t.find(dir, seen)
	if err == nil {
		_, err = t.list(at.object)
	}
	if seen.fail(err); err != nil {
		return sources{}
	}
	s := h.listed.Get(at.object, func() sources {
		files := t.open(at.path, nil)
		s := sources{names: tfconfig.SourceNames(files, h.in.OpenTofu), variableFiles: tfconfig.VariableFileNames(files)}
		if i := slices.IndexFunc(s.names, tfconfig.IsOverride); i >= 0 {
			s.overrides = s.names[i:]
		}
		return s
	})
	s.location = at
	return s
}

// module is one module call of a revision. It reads only the files that have what it is asked for, and implements [eval.Module].
type module struct {
	revision *revision
	place    model.ModulePath
	// dir is as the calls write it, which is not the path of sources behind a link.
	dir     string
	sources sources

	found    tfconfig.Cache[tfconfig.Key, *tfconfig.Block]
	children tfconfig.Cache[string, *module]
}

func (v *revision) module(place model.ModulePath, dir string) *module {
	return &module{revision: v, place: place, dir: dir, sources: v.h.sourcesIn(v.tree, dir, &v.seen)}
}

// Dir implements [eval.Module].
func (m *module) Dir() string {
	dir, _ := filepath.Rel(m.revision.root.dir, m.dir) // both start at the top of the checkout
	return filepath.ToSlash(dir)
}

// Child implements [eval.Module].
func (m *module) Child(call string) eval.Module {
	if child := m.child(call); child != nil {
		return child
	}
	return nil
}

// child returns nil for a module whose files are not at hand. For one that init installs, it returns the installed version.
func (m *module) child(call string) *module {
	return m.children.Get(call, func() *module {
		place, source := m.place.Child(call), m.argument(call, "source")
		dir, atHand := m.revision.h.files.installed[string(place)]
		if tfconfig.IsLocalSource(source) {
			dir, atHand = path.Join(m.dir, strings.ReplaceAll(source, `\`, "/")), true
		}
		if !atHand || source == "" {
			return nil
		}
		if child := m.revision.module(place, dir); len(child.sources.names) > 0 {
			return child
		}
		m.revision.seen.watchPath(dir)
		return nil
	})
}

// argument returns a constant argument of one of the module's calls.
func (m *module) argument(call, name string) string {
	if b := m.Find(tfconfig.CallKey.Named(call)); b != nil && b.Attributes[name] != nil {
		return tfconfig.ConstantString(b.Attributes[name].Expr)
	}
	return ""
}

// Find implements [eval.Module].
func (m *module) Find(key tfconfig.Key) *tfconfig.Block {
	return m.found.Get(key, func() *tfconfig.Block { return m.search(key) })
}

func (m *module) search(key tfconfig.Key) *tfconfig.Block {
	v := m.revision
	id, wanted := passageID{module: string(m.place), name: key.String()}, v.h.patternFor(key)
	base := m.fileWith(key, wanted)
	if base == nil {
		m.watch(isSourceFile, wanted)
		return nil
	}
	// A configuration declares each name once, so only an override file can change what was found.
	m.watch(isOverrideFile, wanted)
	m.record(id, key, base)
	declares := base.declares
	for _, name := range m.sources.overrides {
		if c := v.candidate(path.Join(m.sources.path, name), wanted); c != nil && c.file == nil {
			v.breaksAt(c)
		} else if c != nil && c != base && c.declares.Find(key) != nil {
			merged := tfconfig.NewContents()
			for _, f := range append(slices.Clip(declares.Files), c.file) {
				merged.Add(f)
			}
			declares, id.path = merged, name
			m.record(id, key, c)
		}
	}
	return declares.Find(key)
}

// fileWith returns the file that has a declaration, or nil. It first tries the file that has it now.
func (m *module) fileWith(key tfconfig.Key, wanted *pattern) *content {
	v, names := m.revision, m.sources.names
	if planned := v.h.in.Sources.Modules[m.place]; planned != nil && planned.Find(key) != nil {
		if likely := filepath.Base(planned.Find(key).File.Name); slices.Contains(names, likely) && !tfconfig.IsOverride(likely) {
			names = slices.Concat([]string{likely}, names)
		}
	}
	var broken *content
	for _, name := range names {
		switch c := v.candidate(path.Join(m.sources.path, name), wanted); {
		case v.seen.lost != nil:
			return nil
		case c == nil:
		case c.file == nil:
			broken = c
		case c.declares.Find(key) != nil:
			return c
		}
	}
	if broken != nil {
		v.breaksAt(broken)
	}
	return nil
}

func (m *module) record(id passageID, key tfconfig.Key, in *content) {
	var syntax hclsyntax.Node = in.declares.Find(key).Syntax
	if key.Kind == tfconfig.LocalKey {
		syntax = in.declares.Locals[key.Block.Name].Expr
	}
	p := passageOf(id, in, syntax)
	p.inLocals = key.Kind == tfconfig.LocalKey
	m.revision.seen.passages = append(m.revision.seen.passages, p)
}

func (m *module) watch(among func(name string) bool, wanted *pattern) {
	if m.sources.hash != "" {
		m.revision.seen.searches = append(m.revision.seen.searches, search{dir: m.sources.path, among: among, pattern: wanted})
	}
}

// All implements [eval.Module]. It reads only the files that may have outputs, since evaluation lists nothing else.
func (m *module) All() *tfconfig.Contents {
	wanted := m.revision.h.patternOf("output", `\bNAME\s`)
	m.watch(isSourceFile, wanted)
	return m.filesWith(wanted)
}

func (m *module) filesWith(wanted *pattern) *tfconfig.Contents {
	all := tfconfig.NewContents()
	for _, name := range m.sources.names {
		if c := m.revision.candidate(path.Join(m.sources.path, name), wanted); c != nil && c.file != nil {
			all.Add(c.file)
		}
	}
	return all
}

func isSourceFile(name string) bool {
	_, extension, _ := tfconfig.SplitSourceName(name)
	return extension == ".tf" || extension == ".tofu"
}

func isOverrideFile(name string) bool {
	return strings.Contains(name, "override") && isSourceFile(name) && tfconfig.IsOverride(name)
}

func (h *History) patternFor(key tfconfig.Key) *pattern {
	name, opener := key.Block.Name, key.Block.Type
	switch {
	case key.Kind == tfconfig.LocalKey:
		return h.patternOf(name, `(?s)\blocals\s*\{.*\bNAME\s*=`)
	case key.Kind == tfconfig.CallKey:
		opener = "module"
	case key.Kind == tfconfig.VariableKey:
		opener = "variable"
	case key.Kind == tfconfig.ProviderKey:
		name, _, _ = strings.Cut(name, ".")
		opener = "provider"
	case key.Block.Mode == model.Output:
		opener = "output"
	}
	return h.patternOf(name, regexp.QuoteMeta(opener)+`[\s"]+NAME[\s"{]`)
}

// patternOf returns the pattern for a name. The regular expression matches its declaration in native syntax, with NAME in the name's place.
func (h *History) patternOf(name, expression string) *pattern {
	expression = strings.ReplaceAll(expression, "NAME", regexp.QuoteMeta(strings.ToValidUTF8(name, "")))
	return h.patterns.Get(expression, func() *pattern { return &pattern{[]byte(name), regexp.MustCompile(expression)} })
}
