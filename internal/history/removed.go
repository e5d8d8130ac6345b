package history

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// shownByRemovedBlock returns the given commit or a later one that removed a resource which state has had, and has no more.
func (w witness) shownByRemovedBlock(first *commit) *commit {
	h := w.h
	if h.in.Partial || len(first.parents) == 0 || len(h.state.blocks) == 0 {
		return nil
	}
	// A revision of its own keeps all these files out of any footprint.
	before := h.newRevision(revisionKey{commit: first.parents[0]}, h.start, h.files.at(first.parents[0]))
	for _, block := range before.root.resources(0) {
		address, err := model.ParseAddress(block.String())
		isInState := len(h.state.instances[block]) > 0 || h.state.changes[address] != nil
		if err != nil || isInState || !w.counts(address, "") {
			continue
		}
		if removal := h.removalOfCreated(address); removal != nil && h.graph.isSince(first)(removal) {
			return removal
		}
	}
	return nil
}

// removalOfCreated returns the commit that removed an instance, if state shows that it was created before.
func (h *History) removalOfCreated(address model.Address) *commit {
	t := h.timeline(func(v *revision, address model.Address) reading {
		presence := v.config.Has(address)
		return reading{missing: presence == model.NotWritten, value: model.BoolValue(presence == model.Written)}
	})
	head := t.start(h.graph.head, address, values)
	if head == nil || !head.missing {
		return nil
	}
	removal, wasRemoved := t.lastChange(head)
	if !wasRemoved || !removal.older.value.Equal(model.BoolValue(true)) {
		return nil
	}
	isItsNewName := func(block model.Block) bool {
		return block.Type == address.Type() && addressIn(removal.older.revision, h.state.instances[block][0], head.revision.at(removal.commit)) == address
	}
	if slices.ContainsFunc(h.state.blocks, isItsNewName) {
		return nil
	}
	addition, wasAdded := t.lastChange(removal.older)
	mayNeverHaveExisted := wasAdded && h.wholeState().shownAmong(h.graph.isSince(addition.commit)) == nil
	if t.incomplete || mayNeverHaveExisted {
		return nil
	}
	return removal.commit
}

// maxModuleDepth ends modules that call each other.
const maxModuleDepth = 8

// resources returns the resources of a module and of those that it calls, except those with count or for_each.
func (m *module) resources(depth int) (blocks []model.Block) {
	all := m.filesWith(m.revision.h.patternOf("", `\b(resource|module)\s`))
	for block, written := range all.Blocks {
		if block.Module = m.place; block.Mode == model.Managed && written.Repetition() == nil {
			blocks = append(blocks, block)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all.Calls)) {
		if child := m.child(name); child != nil && all.Calls[name].Repetition() == nil && depth < maxModuleDepth {
			blocks = append(blocks, child.resources(depth+1)...)
		}
	}
	return blocks
}
