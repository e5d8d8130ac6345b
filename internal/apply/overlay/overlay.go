// Package overlay writes the temporary override files that keep ignored values out of the next plan.
package overlay

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

const (
	// ValuesVariable is the root module's variable that carries the pinned values, so that no file has to.
	ValuesVariable = model.ValuesVariable
	// Anchor is a resource with no instances. A targeted plan has the anchored outputs if it targets this.
	Anchor = "terraform_data.tfsift_anchor"
	// instanceVariable tells a module which instance of which call it is.
	instanceVariable = "tfsift_instance"

	declarationsFile = "~tfsift.tf"
	overridesFile    = "~tfsift_override.tf"
)

// Overlay is the files that, laid over a copy of the sources, carry out some overrides. They hold no pinned value.
type Overlay struct {
	Files []model.FileEdit
	// Values is what to give [ValuesVariable]. It is absent if there are no pins.
	Values model.Value
}

// IsAddedFile reports whether a file is one that an overlay adds.
func IsAddedFile(file string) bool { return strings.Contains(filepath.Base(file), "~tfsift") }

// UnpinnableError is a pin that no expression can write.
type UnpinnableError struct {
	Pin model.Pin
	// Why completes "because".
	Why string
}

func (e *UnpinnableError) Error() string {
	return fmt.Sprintf("cannot keep %s of %s, because %s", e.Pin.Attribute, e.Pin.Address, e.Why)
}

// Home returns one block for all those that an override of b would reach: the same in each call of its directory.
func Home(s *tfconfig.Sources, b model.Block) model.Block {
	if m := s.Modules[b.Module]; m != nil {
		b.Module = model.ModulePath(m.EngineDir())
	}
	return b
}

// Build writes overrides as configuration.
func Build(s *tfconfig.Sources, overrides model.Overrides) (Overlay, error) {
	w := overlayWriter{sources: s, dirs: map[string]*overlayDir{}, positions: map[model.Digest]int{}, connected: map[callSite]bool{}}
	for _, hold := range overrides.Holds {
		if err := w.hold(hold); err != nil {
			return Overlay{}, err
		}
	}
	if err := w.pins(overrides.Pins); err != nil {
		return Overlay{}, err
	}
	w.anchor(overrides.Anchored)
	w.revive(overrides.Revived)
	unmoved, err := withoutMoves(s, overrides.Unmoved)
	if err != nil {
		return Overlay{}, err
	}
	if len(w.dirs) > 0 || len(unmoved) > 0 {
		w.declareValues(s.Root()) // even with no pins, for [model.Plan.HasOverrides]
	}
	overlay := Overlay{Files: unmoved}
	for _, dir := range slices.Sorted(maps.Keys(w.dirs)) {
		overlay.Files = append(overlay.Files, w.dirs[dir].files()...)
	}
	if len(overrides.Pins) > 0 {
		overlay.Values = model.StringValue(model.ListValue(w.values...).RevealJSON()).MarkSensitive()
	}
	return overlay, nil
}

type overlayWriter struct {
	sources   *tfconfig.Sources
	dirs      map[string]*overlayDir
	values    []model.Value
	positions map[model.Digest]int
	connected map[callSite]bool
}

// callSite is a module block, which all calls of its directory share.
type callSite struct{ dir, name string }

func callSiteOf(m *tfconfig.Module) callSite { return callSite{m.Parent.EngineDir(), m.Name} }

// overlayDir is what is added to one directory.
type overlayDir struct {
	module *tfconfig.Module
	// overrides and declarations have the bodies of blocks, by their header.
	overrides, declarations map[string]string
	locals                  map[string]string
}

func (w *overlayWriter) dir(m *tfconfig.Module) *overlayDir {
	if w.dirs[m.EngineDir()] == nil {
		w.dirs[m.EngineDir()] = &overlayDir{m, map[string]string{}, map[string]string{}, map[string]string{}}
	}
	return w.dirs[m.EngineDir()]
}

func (d *overlayDir) files() []model.FileEdit {
	// Override files load in the order of their names, and ours must win.
	last := overridesFile
	for _, f := range d.module.Files {
		if name := filepath.Base(f.Name); tfconfig.IsOverride(name) && name >= last {
			stem, _, _ := tfconfig.SplitSourceName(name)
			last = stem + overridesFile
		}
	}
	var files []model.FileEdit
	add := func(name string, bodies map[string]string) {
		var text []byte
		for _, header := range slices.Sorted(maps.Keys(bodies)) {
			text = fmt.Appendf(text, "%s {\n%s}\n", header, bodies[header])
		}
		if text != nil {
			files = append(files, model.FileEdit{File: filepath.Join(d.module.EngineDir(), name), After: text})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.locals)) {
		d.declarations["locals"] += name + " = " + d.locals[name] + "\n"
	}
	add(declarationsFile, d.declarations)
	add(last, d.overrides)
	return files
}

func headerOf(b model.Block) string {
	if b.Mode == model.Output {
		return "output " + tfconfig.QuoteLiteral(b.Name)
	}
	return "resource " + tfconfig.QuoteLiteral(b.Type) + " " + tfconfig.QuoteLiteral(b.Name)
}

func (w *overlayWriter) find(b model.Block) (*tfconfig.Module, *tfconfig.Block, error) {
	m, declared := w.sources.Find(b)
	if declared == nil {
		return nil, nil, fmt.Errorf("the configuration in %s does not declare %s; name the plan's root module with -C, "+
			"run init there, and plan again if the files have changed", model.Printable(w.sources.Root().Dir), b)
	}
	return m, declared, nil
}

// hold adds to a block's ignore_changes. It repeats the user's own entries, because an override replaces the list.
func (w *overlayWriter) hold(hold model.Hold) error {
	m, declared, err := w.find(hold.Block)
	if err != nil || declared.Ignored().All {
		return err
	}
	var entries []string
	for _, entry := range declared.Ignored().Entries {
		entries = append(entries, entry.Text)
	}
	for _, path := range hold.Paths {
		entries = append(entries, tfconfig.TraversalOf(path.Steps()))
	}
	list := "[" + strings.Join(entries, ", ") + "]"
	if slices.ContainsFunc(hold.Paths, model.Path.IsWhole) {
		list = "all"
	}
	w.dir(m).overrides[headerOf(hold.Block)] += "lifecycle {\n" + tfconfig.IgnoreChanges + " = " + list + "\n}\n"
	return nil
}

// anchor keeps outputs in a targeted plan, which has an output only if that depends on some resource, and on none that is left out.
// So each one is made to read the anchor, and the anchor to read what they do. One that is no longer declared is set to null, which removes it.
func (w *overlayWriter) anchor(outputs []model.Address) {
	var values []string
	root := w.dir(w.sources.Root())
	for _, output := range outputs {
		value, blocks := "null", root.declarations
		if _, declared := w.sources.Find(output.Block()); declared != nil {
			value, blocks = originalOf(declared, "value"), root.overrides
		}
		blocks[headerOf(output.Block())] = fmt.Sprintf("value = [%s, %s][0]\n", value, Anchor)
		values = append(values, value)
	}
	if len(values) > 0 {
		kind, name, _ := strings.Cut(Anchor, ".")
		root.declarations[headerOf(model.Block{Type: kind, Name: name})] = "count = 0\ninput = [" + strings.Join(values, ", ") + "]\n"
	}
}

// originalOf returns an argument's expression, in a form that can stand inside another.
func originalOf(b *tfconfig.Block, name string) string {
	if a := b.Attributes[name]; a != nil {
		return "(" + a.TextOf(a.Expr) + "\n)"
	}
	return "null"
}

func (w *overlayWriter) declareValues(m *tfconfig.Module) {
	w.dir(m).declarations["variable "+tfconfig.QuoteLiteral(ValuesVariable)] = "type = string\nsensitive = true\ndefault = \"[]\"\n"
}

// connect has the values and the instance's name passed down to a module.
func (w *overlayWriter) connect(m *tfconfig.Module) {
	w.declareValues(m)
	w.dir(m).locals[ValuesVariable] = "jsondecode(var." + ValuesVariable + ")"
	if m.Parent == nil {
		return
	}
	// The default is for the other calls of the directory, and matches no instance.
	w.dir(m).declarations["variable "+tfconfig.QuoteLiteral(instanceVariable)] = "type = string\ndefault = \"another\"\n"
	if !w.connected[callSiteOf(m)] {
		w.connected[callSiteOf(m)] = true
		w.dir(m.Parent).overrides["module "+tfconfig.QuoteLiteral(m.Name)] += fmt.Sprintf("%s = var.%[1]s\n%s = %s\n",
			ValuesVariable, instanceVariable, instanceExpression(m.Parent, m.Name, m.Parent.Calls[m.Name]))
	}
	w.connect(m.Parent)
}

// instanceSeparator is a character that no sane instance key has.
const instanceSeparator = "\x1f"

// instanceExpression gives, inside a resource or module block, the text that instanceName gives for its address.
func instanceExpression(m *tfconfig.Module, name string, b *tfconfig.Block) string {
	parts := []string{tfconfig.QuoteLiteral(name), `""`}
	switch {
	case b.Attributes["count"] != nil:
		parts[1] = "count.index"
	case b.Attributes["for_each"] != nil:
		parts[1] = "each.key"
	}
	if m.Parent != nil {
		parts = slices.Insert(parts, 0, "var."+instanceVariable)
	}
	return fmt.Sprintf("join(%s, [%s])", tfconfig.QuoteLiteral(instanceSeparator), strings.Join(parts, ", "))
}

func instanceName(address model.Address) string {
	return nameOfSteps(append(address.ModuleSteps(), model.ModuleStep{Name: address.Block().Name, Key: address.Key()}))
}

func nameOfSteps(steps []model.ModuleStep) string {
	var parts []string
	for _, step := range steps {
		parts = append(parts, step.Name, step.Key.Reveal())
	}
	return strings.Join(parts, instanceSeparator)
}
