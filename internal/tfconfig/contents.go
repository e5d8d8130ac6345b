package tfconfig

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// contents is what the files of one directory declare, with override files merged in.
type contents struct {
	// Directory has all that lies in the directory. In a saved plan, that is only the source files.
	Directory fs.FS
	files     []*file
	// blocks has resources, data sources and outputs. The Module of each key is empty.
	blocks map[model.Block]*block
	locals map[string]*attribute
	// calls has the module blocks. providers are keyed by name or name.alias.
	calls, variables, providers map[string]*block
}

func newContents() *contents {
	return &contents{
		blocks: map[model.Block]*block{}, locals: map[string]*attribute{},
		calls: map[string]*block{}, variables: map[string]*block{}, providers: map[string]*block{},
	}
}

// readContents reads the files of fsys, which stands for dir.
func readContents(fsys fs.FS, dir string, openTofu bool) (c *contents, problems []error) {
	c = newContents()
	c.Directory = fsys
	for _, name := range sourceNames(fsys, openTofu) {
		f, err := readFile(fsys, dir, name)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		c.files = append(c.files, f)
		for _, b := range f.top.blocks {
			c.declare(b, isOverride(name))
		}
	}
	return c, problems
}

// sourceNames lists the files that the engine loads, in its order: override files come last.
func sourceNames(fsys fs.FS, openTofu bool) []string {
	entries, _ := fs.ReadDir(fsys, ".") // a directory that is not there declares nothing
	byTwin := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		stem, extension, format := splitSourceName(name)
		switch twin := stem + format; {
		case entry.IsDir(), strings.HasPrefix(name, "."):
		case extension == ".tf" && byTwin[twin] == "", extension == ".tofu" && openTofu:
			byTwin[twin] = name
		}
	}
	names := slices.Sorted(maps.Values(byTwin))
	return slices.Concat(
		slices.DeleteFunc(slices.Clone(names), isOverride),
		slices.DeleteFunc(names, func(name string) bool { return !isOverride(name) }))
}

// splitSourceName cuts main.tf.json into main, .tf and .json.
func splitSourceName(name string) (stem, extension, format string) {
	native := strings.TrimSuffix(name, ".json")
	extension = filepath.Ext(native)
	return strings.TrimSuffix(native, extension), extension, name[len(native):]
}

func isOverride(name string) bool {
	stem, _, _ := splitSourceName(filepath.Base(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

func readFile(fsys fs.FS, dir, name string) (*file, error) {
	path := filepath.Join(dir, name)
	if info, err := fs.Stat(fsys, name); err == nil && (info.Size() > maxFileSize || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s: it is not a regular file of at most %d MB", model.Printable(path), maxFileSize>>20)
	}
	raw, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", model.Printable(path), model.Printable(err.Error()))
	}
	return parseFile(path, raw)
}

var resourceModes = map[string]model.Mode{"resource": model.Managed, "data": model.Data, "ephemeral": model.Ephemeral}

func (c *contents) declare(b *block, override bool) {
	if mode, ok := resourceModes[b.kind]; ok && len(b.labels) == 2 {
		declare(c.blocks, model.Block{Mode: mode, Type: b.labels[0], Name: b.labels[1]}, b, override)
	}
	if b.kind == "locals" {
		maps.Copy(c.locals, b.attributes)
	}
	if len(b.labels) != 1 {
		return
	}
	switch name := b.labels[0]; b.kind {
	case "output":
		declare(c.blocks, model.Block{Mode: model.Output, Name: name}, b, override)
	case "module":
		declare(c.calls, name, b, override)
	case "variable":
		declare(c.variables, name, b, override)
	case "provider":
		if alias := b.attributes["alias"]; alias != nil {
			name += "." + constantString(alias.expr)
		}
		declare(c.providers, name, b, override)
	case "check":
		for _, scoped := range b.nested("data") {
			c.declare(scoped, override)
		}
	}
}

func declare[K comparable](declared map[K]*block, key K, b *block, override bool) {
	switch base := declared[key]; {
	case base == nil:
		declared[key] = b
	case override:
		declared[key] = base.overriddenBy(b)
	}
}
