// Package export turns rules into plain Terraform.
package export

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// Draft gathers the edits that turn rules into plain Terraform, and what must be said about them.
type Draft struct {
	sources *tfconfig.Sources
	plan    *model.Plan
	config  *eval.Config
	changes map[model.Address]*model.Change
	schemas model.Schemas

	// instances has the plan's managed instances, by where their block is written.
	instances map[blockKey][]model.Address
	levels    map[attributeOf]*level
	splices   map[*tfconfig.File][]edit.Splice
	// byHand has the lines to add to blocks whose files are not at hand.
	byHand []string
	notes  []string
	noted  map[string]bool
}

// blockKey tells a block from all others, whichever module calls share it and whatever overrides it.
type blockKey struct {
	file        *tfconfig.File
	kind, label string
}

func keyOf(b *tfconfig.Block) blockKey {
	return blockKey{b.File, b.Kind, strings.Join(b.Labels, ".")}
}

// New starts an export into the files of s, which must be those on disk. The schemas may be nil.
func New(s *tfconfig.Sources, plan *model.Plan, schemas model.Schemas) *Draft {
	x := &Draft{
		sources: s, plan: plan, config: eval.New(s, plan), changes: map[model.Address]*model.Change{}, schemas: schemas, levels: map[attributeOf]*level{},
		instances: map[blockKey][]model.Address{}, splices: map[*tfconfig.File][]edit.Splice{}, noted: map[string]bool{},
	}
	for i := range plan.Changes {
		if change := &plan.Changes[i]; change.Deposed == "" {
			x.changes[change.Address] = change
		}
	}
	for _, address := range tfconfig.Instances(plan) {
		_, b := s.Find(address.Block())
		if b == nil {
			b = standIn(address.Block())
		}
		at := keyOf(b)
		x.instances[at] = append(x.instances[at], address)
	}
	return x
}

// standIn returns an empty block, in no file, for one that was not found.
func standIn(name model.Block) *tfconfig.Block {
	return &tfconfig.Block{Labels: []string{name.String()}}
}

func (x *Draft) instancesOf(b *tfconfig.Block) []model.Address { return x.instances[keyOf(b)] }

// Has reports whether the plan shows an instance to have an attribute.
func (x *Draft) Has(address model.Address, attribute string) bool {
	change := x.changes[address]
	return change != nil && change.Desired.Get(attribute).Kind() != model.Absent
}

// Note adds a sentence to the proposal, once.
func (x *Draft) Note(format string, args ...any) {
	note := model.Printable(x.plan.Secrets.Redact(fmt.Sprintf(format, args...)))
	if !x.noted[note] {
		x.noted[note], x.notes = true, append(x.notes, note)
	}
}

func (x *Draft) add(splices ...edit.Splice) {
	for _, s := range splices {
		x.splices[s.File] = append(x.splices[s.File], s)
	}
}

// editable returns an instance's block as it is written. If that cannot be edited, it says why and returns nil.
func (x *Draft) editable(address model.Address) *tfconfig.Block {
	if b := x.own(address); b != nil && b.File != nil {
		return b
	}
	return nil
}

// own is editable that gives a stand-in for a block which the user could edit by hand.
func (x *Draft) own(address model.Address) *tfconfig.Block {
	name := address.Block()
	m, b := x.sources.Find(name)
	switch {
	case m != nil && m.Remote, m == nil && x.isRemote(address):
		x.Note("%s cannot be edited: it is in a remote module, which `init` downloads and overwrites, and a caller cannot set a lifecycle in a module. "+
			"Keep the rule, and apply with `tfsift apply` or `tfsift plan --out`, which reach into modules; "+
			"or change the module's inputs, or copy or fork the module.", name)
		return nil
	case b == nil:
		x.Note("%s cannot be edited: its block was not found. Name its root module with -C.", name)
		return standIn(name)
	}
	return b
}

// isRemote reports whether the way to a module that is not at hand leads through a call of a remote one.
func (x *Draft) isRemote(address model.Address) bool {
	outline, path := x.plan.Outline, model.ModulePath("")
	for _, step := range address.ModuleSteps() {
		source := ""
		if outline != nil {
			source, outline = outline.Calls[step.Name].Source, outline.Calls[step.Name].Module
		}
		if caller := x.sources.Modules[path]; caller != nil && caller.Calls[step.Name] != nil {
			source = cmp.Or(caller.SourceOf(step.Name), source)
		}
		if source != "" && !tfconfig.IsLocalSource(source) {
			return true
		}
		path = path.Child(step.Name)
	}
	return false
}

// Proposal returns the edits and their patch. Each edited file has been parsed again.
func (x *Draft) Proposal() (model.Proposal, error) {
	files := slices.SortedFunc(maps.Keys(x.splices), func(a, b *tfconfig.File) int { return strings.Compare(a.Name, b.Name) })
	base := x.patchBase(files)
	// git and patch pass over what comes before a patch.
	proposal := model.Proposal{Text: strings.Join(x.byHand, "\n")}
	for _, f := range files {
		edited, err := edit.Apply(f, x.splices[f])
		if err != nil {
			return model.Proposal{}, fmt.Errorf("the export would break %s, so make the edit by hand: %w", model.Printable(f.Name), err)
		}
		proposal.Edits = append(proposal.Edits, model.FileEdit{File: f.Name, Before: f.Raw, After: edited.Raw})
		proposal.Text += x.patch(base, f, edited)
	}
	if base != absolute(x.sources.Root().Dir) {
		x.Note("The edits reach outside the root module, so the patch's paths start in %s.", base)
	}
	proposal.Notes = x.notes
	return proposal, nil
}

// patchBase returns the root module's directory, or the nearest one above it
// that holds all files: neither git nor patch takes a path that leads upwards.
func (x *Draft) patchBase(files []*tfconfig.File) string {
	base := absolute(x.sources.Root().Dir)
	for _, f := range files {
		for !filepath.IsLocal(relative(base, f.Name)) && base != filepath.Dir(base) {
			base = filepath.Dir(base)
		}
	}
	return base
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func relative(base, path string) string {
	if rel, err := filepath.Rel(base, absolute(path)); err == nil {
		return rel
	}
	return path
}

func (x *Draft) patch(base string, before, after *tfconfig.File) string {
	if !utf8.Valid(before.Raw) {
		x.Note("%s is not in UTF-8, so a patch cannot hold it. Its edit is made only when the export is written in place (--write).", before.Name)
		return ""
	}
	p, name := edit.NewPatch(string(before.Raw), string(after.Raw), x.hiddenLines(before)), filepath.ToSlash(relative(base, before.Name))
	if !p.Showable(x.isShowable) || !x.isShowable(name) {
		x.Note("The patch leaves out %s, because a line that it changes may hold a secret or a control character. "+
			"That edit is made only when the export is written in place (--write).", before.Name)
		return ""
	}
	text, bare := p.Format(name)
	if bare {
		x.Note("The patch leaves out context lines that may hold secrets, so apply it with `patch -p1` or `git apply --unidiff-zero`.")
	}
	return text
}

// some lists the first few names, and counts the rest.
func some[T any](names []T) string {
	const listed = 3
	words := make([]string, min(len(names), listed))
	for i := range words {
		words[i] = fmt.Sprint(names[i])
	}
	if len(names) > listed {
		return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), len(names)-listed)
	}
	return strings.Join(words, ", ")
}
