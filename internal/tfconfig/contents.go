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

// Contents is what the files of one directory declare, with override files merged in.
type Contents struct {
	// Directory has all that lies in the directory. In a saved plan, that is only the source files.
	Directory fs.FS
	Files     []*File
	// Unreadable names the source files that are not among them.
	Unreadable []string
	// Blocks has resources, data sources and outputs. The Module of each key is empty.
	Blocks map[model.Block]*Block
	Locals map[string]*Attribute
	// Calls has the module blocks. Providers are keyed by name or name.alias.
	Calls, Variables, Providers map[string]*Block

	localsBlocks map[string]*Block
}

// NewContents returns the contents of an empty directory.
func NewContents() *Contents {
	return &Contents{
		Blocks: map[model.Block]*Block{}, Locals: map[string]*Attribute{}, localsBlocks: map[string]*Block{},
		Calls: map[string]*Block{}, Variables: map[string]*Block{}, Providers: map[string]*Block{},
	}
}

// readContents reads the files of fsys, which stands for dir.
func readContents(fsys fs.FS, dir string, openTofu bool) (c *Contents, problems []error) {
	c = NewContents()
	c.Directory = fsys
	for _, name := range SourceNames(fsys, openTofu) {
		f, err := ReadFile(fsys, dir, name)
		if err != nil {
			c.Unreadable, problems = append(c.Unreadable, name), append(problems, err)
			continue
		}
		c.Add(f)
	}
	return c, problems
}

// Add adds what a file declares. Override files must come last.
func (c *Contents) Add(f *File) {
	c.Files = append(c.Files, f)
	override := IsOverride(f.Name)
	for _, b := range f.Top.Blocks {
		c.declare(b, override)
	}
}

// SourceNames lists the files that the engine loads, in its order: override files come last.
func SourceNames(fsys fs.FS, openTofu bool) []string {
	entries, _ := fs.ReadDir(fsys, ".") // a directory that is not there declares nothing
	// For OpenTofu, main.tofu hides main.tf. So the names are kept by what they are without that extension.
	byStem := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		stem, extension, format := SplitSourceName(name)
		switch {
		case entry.IsDir(), strings.HasPrefix(name, "."):
		case extension == ".tf" && byStem[stem+format] == "", extension == ".tofu" && openTofu:
			byStem[stem+format] = name
		}
	}
	names := slices.Sorted(maps.Values(byStem))
	return slices.Concat(
		slices.DeleteFunc(slices.Clone(names), IsOverride),
		slices.DeleteFunc(names, func(name string) bool { return !IsOverride(name) }))
}

// SplitSourceName cuts main.tf.json into main, .tf and .json.
func SplitSourceName(name string) (stem, extension, format string) {
	native := strings.TrimSuffix(name, ".json")
	extension = filepath.Ext(native)
	return strings.TrimSuffix(native, extension), extension, name[len(native):]
}

// IsOverride reports whether a file is an override file, by its name.
func IsOverride(name string) bool {
	stem, _, _ := SplitSourceName(filepath.Base(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// ReadFile reads a source or variables file from fsys, which stands for dir.
func ReadFile(fsys fs.FS, dir, name string) (*File, error) {
	path := filepath.Join(dir, name)
	if info, err := fs.Stat(fsys, name); err == nil && !isSafeToRead(info) {
		return nil, fmt.Errorf("%s: it is not a regular file of at most %d MB", model.Printable(path), maxFileSize>>20)
	}
	raw, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", model.Printable(path), model.Printable(err.Error()))
	}
	return ParseFile(path, raw)
}

// isSafeToRead is false for a huge file, and for a pipe or a device, which may never end.
func isSafeToRead(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && info.Size() <= maxFileSize
}

// ResourceModes has the kinds of block that declare a resource.
var ResourceModes = map[string]model.Mode{"resource": model.Managed, "data": model.Data, "ephemeral": model.Ephemeral}

func (c *Contents) declare(b *Block, override bool) {
	if mode, ok := ResourceModes[b.Kind]; ok && len(b.Labels) == 2 {
		declare(c.Blocks, model.Block{Mode: mode, Type: b.Labels[0], Name: b.Labels[1]}, b, override)
	}
	if b.Kind == "locals" {
		for name, a := range b.Attributes {
			c.Locals[name], c.localsBlocks[name] = a, b
		}
	}
	if len(b.Labels) != 1 {
		return
	}
	switch name := b.Labels[0]; b.Kind {
	case "output":
		declare(c.Blocks, model.Block{Mode: model.Output, Name: name}, b, override)
	case "module":
		declare(c.Calls, name, b, override)
	case "variable":
		declare(c.Variables, name, b, override)
	case "provider":
		if alias := b.Attributes["alias"]; alias != nil {
			name += "." + ConstantString(alias.Expr)
		}
		declare(c.Providers, name, b, override)
	case "check":
		for _, scoped := range b.Nested("data") {
			c.declare(scoped, override)
		}
	}
}

func declare[K comparable](declared map[K]*Block, key K, b *Block, override bool) {
	switch base := declared[key]; {
	case base == nil:
		declared[key] = b
	case override:
		declared[key] = base.overriddenBy(b)
	}
}
