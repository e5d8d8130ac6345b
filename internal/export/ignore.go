package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// asIgnoreChanges adds ignore_changes entries.
func asIgnoreChanges(r request, x *draft) error {
	x.ignore(r.keptPlaces(x))
	return nil
}

// keptPlace is a place in an instance whose live value a rule keeps.
type keptPlace struct {
	Address model.Address
	Path    model.Path
	// Diffs has what the plan would change there, which may be nothing.
	Diffs []*model.Diff
}

// keptBlock is what is kept in the instances of one written block.
type keptBlock struct {
	block *tfconfig.Block
	name  model.Block
	// keeps has the places that each entry stands for, by its text.
	entries map[string]entry
	keeps   map[string][]keptPlace
}

// gather sorts places by block and entry, in a stable order.
func (x *draft) gather(keeps []keptPlace, blockOf func(model.Address) *tfconfig.Block) []*keptBlock {
	var blocks []*keptBlock
	byBlock := map[blockKey]*keptBlock{}
	for _, keep := range keeps {
		if twin.Has(keep.Address, keep.Path.Attribute()) {
			x.note("%s: %s is not exported: state never has the live value of %s, so ignore_changes would not keep it. Keep the rule, or export it as adopt.",
				keep.Address, keep.Path, keep.Path.Attribute())
			continue
		}
		b := blockOf(keep.Address)
		if b == nil {
			continue
		}
		k := byBlock[keyOf(b)]
		if k == nil {
			k = &keptBlock{b, keep.Address.Block(), map[string]entry{}, map[string][]keptPlace{}}
			blocks, byBlock[keyOf(b)] = append(blocks, k), k
		}
		for _, path := range x.withMirror(keep) {
			e := x.entryFor(keep.Address, b, path)
			if known, seen := k.entries[e.String()]; !seen || known.whole != "" {
				k.entries[e.String()] = e
			}
			k.keeps[e.String()] = append(k.keeps[e.String()], keep)
		}
	}
	return blocks
}

func isTags(attribute string) bool { return attribute == "tags" || attribute == "tags_all" }

// withMirror returns the paths that must be ignored together. A default tag needs both tags
// and tags_all, and any other tag only tags. With an entry for tags_all alone, plans would not show what an apply does.
func (x *draft) withMirror(keep keptPlace) []model.Path {
	attribute, below := keep.Path.Attribute(), keep.Path.Steps()[1:]
	if !isTags(attribute) {
		return []model.Path{keep.Path}
	}
	own := model.NewPath(slices.Concat([]model.Step{{Name: "tags"}}, below)...)
	all := model.NewPath(slices.Concat([]model.Step{{Name: "tags_all"}}, below)...)
	inherited := len(below) > 0 && x.config.Locate(keep.Address, own).Value.Kind() == model.Absent && x.config.Locate(keep.Address, all).Exact
	if attribute == "tags_all" || inherited {
		return []model.Path{own, all}
	}
	return []model.Path{own}
}

// missing returns the entries that the block does not ignore yet, without those that lie below another.
func (k *keptBlock) missing() []entry {
	ignored := k.block.Ignored()
	if ignored.All {
		return nil
	}
	covering := map[string]bool{}
	for _, written := range ignored.Entries {
		covering[entry{path: written.Path}.String()] = true
	}
	var missing []entry
	for _, text := range slices.Sorted(maps.Keys(k.entries)) { // an entry sorts before those below it
		if e := k.entries[text]; !e.isUnder(covering) {
			missing, covering[text] = append(missing, e), true
		}
	}
	return missing
}

// isUnder reports whether the entry, or one above it, is among the given ones.
func (e entry) isUnder(entries map[string]bool) bool {
	for n := range e.path.Steps() {
		if entries[entry{path: model.NewPath(e.path.Steps()[:n+1]...)}.String()] {
			return true
		}
	}
	return false
}

// ignore adds ignore_changes entries for the places. Others are the planned diffs that no rule keeps.
func (x *draft) ignore(keeps []keptPlace, others []*model.Diff) {
	pending := byAddress(others)
	for _, k := range x.gather(keeps, x.editableByHand) {
		x.dropEntriesThatMaskEdits(k, pending)
		if entries := x.explain(k, pending); k.block.File == nil {
			x.showLifecycle(k.name, entries)
		} else {
			x.extendLifecycle(k.block, entries, nil)
		}
	}
	if len(x.splices)+len(x.byHand) > 0 {
		x.note("Unlike a rule, ignore_changes also masks your own later edits of these attributes, and a replacement drops it. `tfsift audit` lists masked edits.")
	}
	x.suggestIgnoreTags(keeps)
}

// showLifecycle prints the entries for a block whose file is not at hand.
func (x *draft) showLifecycle(name model.Block, entries []string) {
	argument := tfconfig.IgnoreChanges + " = [" + strings.Join(entries, ", ") + "]"
	if x.isShowable(name.String() + argument) {
		x.byHand = append(x.byHand, "# Add to "+name.String()+":\nlifecycle {\n  "+argument+"\n}\n")
	}
}

func byAddress(diffs []*model.Diff) map[model.Address][]*model.Diff {
	sorted := map[model.Address][]*model.Diff{}
	for _, d := range diffs {
		sorted[d.Address] = append(sorted[d.Address], d)
	}
	return sorted
}

// explain returns the text of the entries that a block is missing, and says where they are wider than the rules.
func (x *draft) explain(k *keptBlock, pending map[model.Address][]*model.Diff) (texts []string) {
	instances, added := x.instancesOf(k.block), map[string]bool{}
	for _, e := range k.missing() {
		texts, added[e.String()] = append(texts, e.String()), true
		keeps := k.keeps[e.String()]
		if e.whole != "" {
			x.note("%s: wider than the rule: ignore_changes cannot name %s, so the whole %s %s is ignored.", k.name, keeps[0].Path, e.whole, e)
		}
		if kept := addressesOf(keeps); len(kept) < len(instances) {
			x.note("%s: wider than the rule: %s is ignored in all %d instances, not only in %s.", k.name, e, len(instances), phrase.List(listed, kept, model.Address.String))
		}
		if e.guessed {
			x.note("No provider schema was at hand to tell maps from objects and lists from sets. Check the entries with a plan, or export again after `init`.")
		}
	}
	if masked := x.maskedBy(added, k, pending); len(masked) > 0 {
		x.note("%s: this also masks planned changes that no rule keeps, so apply them first: %s.", k.name, listIDs(masked))
	}
	return texts
}

// dropEntriesThatMaskEdits drops each entry that would mask an edit: of another instance, or of another part of the same value.
func (x *draft) dropEntriesThatMaskEdits(k *keptBlock, pending map[model.Address][]*model.Diff) {
	isOther := func(d *model.Diff) bool { return d.Treatment() != model.AnEdit }
	for _, text := range slices.Sorted(maps.Keys(k.entries)) {
		if edits := slices.DeleteFunc(x.maskedBy(map[string]bool{text: true}, k, pending), isOther); len(edits) > 0 {
			x.note("%s: %s is not exported: ignore_changes would mask your edit of %s. Apply that, and export again.", k.name, text, listIDs(edits))
			delete(k.entries, text)
		}
	}
}

// maskedBy returns the pending diffs of a block's instances that lie under the entries.
func (x *draft) maskedBy(entries map[string]bool, k *keptBlock, pending map[model.Address][]*model.Diff) (masked []*model.Diff) {
	for _, address := range x.instancesOf(k.block) {
		for _, d := range pending[address] {
			if x.entryFor(address, k.block, d.Path).isUnder(entries) {
				masked = append(masked, d)
			}
		}
	}
	return masked
}

func listIDs(diffs []*model.Diff) string {
	return phrase.List(listed, diffs, func(d *model.Diff) string { return string(d.ID) })
}

func addressesOf(keeps []keptPlace) []model.Address {
	addresses := make([]model.Address, len(keeps))
	for i, keep := range keeps {
		addresses[i] = keep.Address
	}
	slices.SortFunc(addresses, func(a, b model.Address) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(addresses)
}

// extendLifecycle adds items to a block's ignore_changes and replace_triggered_by.
func (x *draft) extendLifecycle(b *tfconfig.Block, ignored, triggers []string) {
	var arguments []string
	for _, list := range []struct {
		name  string
		items []string
	}{{tfconfig.IgnoreChanges, ignored}, {tfconfig.ReplaceTriggeredBy, triggers}} {
		switch a := b.Lifecycle(list.name); {
		case len(list.items) == 0:
		case a != nil: // it may be in an override file, whose list is then the one that counts
			x.add(edit.ListOf(a.File, a.Written()).Append(references(a.File, list.items)...)...)
		case b.JSON != nil:
			arguments = append(arguments, `"`+list.name+`": [`+strings.Join(references(b.File, list.items), ", ")+"]")
		default:
			arguments = append(arguments, list.name+" = ["+strings.Join(list.items, ", ")+"]")
		}
	}
	if len(arguments) == 0 {
		return
	}
	if own := b.First("lifecycle"); own.File == b.File {
		x.add(edit.BodyOf(own).Append(arguments...)...)
		return
	}
	body := edit.BodyOf(b)
	text := `"lifecycle": {` + strings.Join(arguments, ", ") + "}"
	if b.JSON == nil {
		text = edit.FormatBlock(b.File, "lifecycle", body.Indent(), arguments)
	}
	x.add(body.Append(body.SetApart(text)...)...)
}

// references returns references as the file's syntax writes them.
func references(f *tfconfig.File, texts []string) []string {
	if !f.IsJSON() {
		return texts
	}
	written := make([]string, len(texts))
	for i, text := range texts {
		written[i] = model.StringValue(text).RevealJSON()
	}
	return written
}

// suggestIgnoreTags points to the AWS provider's own setting for tags that are added to many resources.
func (x *draft) suggestIgnoreTags(keeps []keptPlace) {
	blocks := map[string]map[model.Block]bool{}
	for _, keep := range keeps {
		paths := []model.Path{keep.Path}
		for _, d := range keep.Diffs {
			paths = append(paths, d.Path)
		}
		for _, path := range paths {
			if key, ok := x.foreignTag(keep.Address, path); ok {
				if blocks[key] == nil {
					blocks[key] = map[model.Block]bool{}
				}
				blocks[key][keep.Address.Block()] = true
			}
		}
	}
	maps.DeleteFunc(blocks, func(_ string, tagged map[model.Block]bool) bool { return len(tagged) < 2 })
	if len(blocks) > 0 {
		x.note(`For tags that are added everywhere, one setting in the provider "aws" block does more, as it covers new resources and remote modules too: `+
			"ignore_tags { keys = [%s] }", strings.Join(slices.Sorted(maps.Keys(blocks)), ", "))
	}
}

// foreignTag returns the quoted key of an AWS tag that the configuration does not set.
func (x *draft) foreignTag(address model.Address, path model.Path) (string, bool) {
	steps := path.Steps()
	if !isTags(path.Attribute()) || len(steps) != 2 || !strings.HasPrefix(address.Type(), "aws_") {
		return "", false
	}
	return tfconfig.QuoteLiteral(steps[1].Name), x.config.Setting(address, model.NewPath(model.Step{Name: "tags_all"}, steps[1])).Presence != model.Written
}
