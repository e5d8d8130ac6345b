package export

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// draft gathers the edits that turn rules into plain Terraform, and what must be said about them.
type draft struct {
	sources *tfconfig.Sources
	plan    *model.Plan
	config  *eval.Config
	changes map[model.Address]*model.Change
	schemas model.Schemas
	// The next three are set only to adopt.
	catalogue *equiv.Catalogue
	// assignments has the line that sets each root variable. Of the others, unassigned says where the value comes from.
	assignments map[string]*tfconfig.Attribute
	unassigned  map[string]string

	// instances has the plan's managed instances, by where their block is written.
	instances map[blockKey][]model.Address
	levels    tfconfig.Cache[attributeOf, *level]
	splices   map[*tfconfig.File][]edit.Splice
	// clearText has the values that the plan shows, one a line, once asked for. replacedParts has the parts of those that adopt replaces.
	clearText     string
	replacedParts map[string]bool
	// refused has the attributes that are not adopted in full.
	refused map[attributeOf]bool
	// inPatch has the splices that the patch shows of a file, where it must leave others out. Only adopt's splices work without one another.
	inPatch map[*tfconfig.File][]edit.Splice
	// baseline is the edit of the baseline's file that goes with all splices, and baselineInPatch the one that goes with the patch. Either may be nil.
	baseline, baselineInPatch *model.FileEdit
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

// newDraft starts an export into the files of s, which must be those on disk. The schemas may be nil.
func newDraft(s *tfconfig.Sources, plan *model.Plan, schemas model.Schemas) *draft {
	x := &draft{
		sources: s, plan: plan, config: eval.New(s, plan), changes: model.ByAddress(plan.Changes), schemas: schemas,
		instances: map[blockKey][]model.Address{}, splices: map[*tfconfig.File][]edit.Splice{}, noted: map[string]bool{}, replacedParts: map[string]bool{}, refused: map[attributeOf]bool{},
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

func (x *draft) instancesOf(b *tfconfig.Block) []model.Address { return x.instances[keyOf(b)] }

// note adds a sentence to the proposal, once.
func (x *draft) note(format string, args ...any) {
	note := model.Printable(x.plan.Secrets.Redact(credential.HideKeys(fmt.Sprintf(format, args...), x.plan)))
	if !x.noted[note] {
		x.noted[note], x.notes = true, append(x.notes, note)
	}
}

func (x *draft) add(splices ...edit.Splice) {
	for _, s := range splices {
		x.splices[s.File] = append(x.splices[s.File], s)
	}
}

// editable returns an instance's block as it is written. If that cannot be edited, it says why and returns nil.
func (x *draft) editable(address model.Address) *tfconfig.Block {
	if b := x.editableByHand(address); b != nil && b.File != nil {
		return b
	}
	return nil
}

// editableByHand is like editable, but returns a stand-in for a block that was not found, since the user can still edit that.
func (x *draft) editableByHand(address model.Address) *tfconfig.Block {
	name := address.Block()
	m, b := x.sources.Find(name)
	switch {
	case m != nil && m.Remote, m == nil && x.isRemote(address):
		x.note("%s cannot be edited: it is in a remote module, which `init` downloads and overwrites, and a caller cannot set a lifecycle in a module. "+
			"Keep the rule, and apply with `tfsift apply` or `tfsift plan --out`, which reach into modules; "+
			"or change the module's inputs, or copy or fork the module.", name)
		return nil
	case b == nil:
		x.note("%s cannot be edited: its block was not found. Name its root module with -C.", name)
		return standIn(name)
	}
	return b
}

// isRemote reports whether the way to a module that is not at hand leads through a call of a remote one.
func (x *draft) isRemote(address model.Address) bool {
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

// proposal returns the edits and their patch. Each edited file has been parsed again.
func (x *draft) proposal() (model.Proposal, error) {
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
		if some := x.inPatch[f]; len(some) > 0 {
			edited, _ = edit.Apply(f, some) // they were chosen by applying them
			x.note("The patch leaves out an edit of %s, because its line may hold a secret or a control character. "+
				"That edit is made only when the export is written in place (--write).", f.Name)
		}
		proposal.Text += x.patch(base, f, edited)
	}
	if record := x.baselineInPatch; record != nil {
		text, _ := edit.NewPatch(string(record.Before), string(record.After), func(int) bool { return false }).Format(filepath.ToSlash(relative(base, record.File)))
		proposal.Text += text
	}
	if record := x.baseline; record != nil {
		proposal.Edits = append(proposal.Edits, *record)
		x.note("%s records the adopted values, so that going back to the old ones counts as an edit. Commit it with the others.", record.File)
	}
	if base != absolute(x.sources.Root().Dir) {
		x.note("The edits reach outside the root module, so the patch's paths start in %s. They also change any other root module that uses those files.", base)
	}
	proposal.Notes = x.notes
	return proposal, nil
}

// patchBase returns the root module's directory, or the nearest one above it
// that holds all files: neither git nor patch takes a path that leads upwards.
func (x *draft) patchBase(files []*tfconfig.File) string {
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

func (x *draft) patch(base string, before, after *tfconfig.File) string {
	if !utf8.Valid(before.Raw) {
		x.note("%s is not in UTF-8, so a patch cannot hold it. Its edit is made only when the export is written in place (--write).", before.Name)
		return ""
	}
	p, name := edit.NewPatch(string(before.Raw), string(after.Raw), x.hiddenLines(before)), filepath.ToSlash(relative(base, before.Name))
	if !p.Showable(x.isShowable) || !x.isShowable(name) {
		x.note("The patch leaves out %s, because a line that it changes may hold a secret or a control character. "+
			"That edit is made only when the export is written in place (--write).", before.Name)
		return ""
	}
	text, bare := p.Format(name)
	if bare {
		x.note("The patch leaves out context lines that may hold secrets, so apply it with `patch -p1` or `git apply --unidiff-zero`.")
	}
	return text
}

// listed is how many names a note gives before it counts the rest.
const listed = 3
