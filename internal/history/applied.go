package history

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// State does not record which commit was applied. But where it holds a value that some commit
// brought in, that commit was applied, and with it all before it, unless the apply was targeted.

// appliedEdits remembers which commits state shows to be applied.
type appliedEdits struct {
	commits []*commit
	// unapplied has the commits for which state holds neither their own edits nor those of their descendants.
	unapplied []*commit
}

// appliedSince reports whether state holds an edit of the given commit, or of a later one.
func (h *History) appliedSince(c *commit) bool {
	return h.appliedAfter(c) || h.searchApplied(c)
}

// appliedAfter reports whether state holds an edit of a commit that descends from the given one.
func (h *History) appliedAfter(c *commit) bool {
	if c.hash == "" || c == h.graph.head {
		return false
	}
	for _, child := range h.graph.commits[1:] {
		if slices.Contains(child.parents, c) && h.searchApplied(child) {
			return true
		}
	}
	return false
}

func (h *History) searchApplied(first *commit) bool {
	if first.hash == "" || slices.ContainsFunc(h.applied.unapplied, func(c *commit) bool { return h.graph.since(c)[first.index] }) {
		return false
	}
	since := h.graph.since(first)
	isWanted := func(c *commit) bool { return since[c.index] }
	if slices.ContainsFunc(h.applied.commits, isWanted) {
		return true
	}
	for _, block := range h.state.blocks {
		for i, address := range h.state.instances[block] {
			c, touched := h.appliedTo(address, isWanted)
			if c != nil {
				h.applied.commits = append(h.applied.commits, c)
				return true
			}
			if i == 0 && !touched {
				break // the block's other instances read the same
			}
		}
	}
	h.applied.unapplied = append(h.applied.unapplied, first)
	return false
}

// appliedTo returns a wanted commit whose edit of one instance is in state, or nil.
// It also reports whether any wanted commit touches what the instance reads.
func (h *History) appliedTo(address model.Address, isWanted func(*commit) bool) (applied *commit, touched bool) {
	t := h.timeline(readArguments)
	t.within = isWanted
	head := t.start(h.graph.head, address, values)
	if head == nil || len(t.exits(head)) == 0 {
		return nil, false
	}
	stored := h.state.Object(address)
	t.search(head, func(change, _ step) bool {
		if !showsApplied(stored, change.newer.reading, change.older.reading) {
			return false
		}
		// A merge has the edits of both its sides, so the commit that made this one is still to be found.
		made := h.timeline(func(v *revision, address model.Address) reading {
			return reading{value: model.BoolValue(showsApplied(stored, readArguments(v, address), change.older.reading))}
		})
		shown := *change.newer
		shown.reading = reading{value: model.BoolValue(true)}
		c := made.blame(step{change.commit, &shown, change.older}).commit
		if isWanted(c) && !h.takesBack(change, stored) {
			applied = c
		}
		return applied != nil
	})
	return applied, true
}

// takesBack reports whether a change only took back one of the few before it. State may then be older than both, and proves nothing.
func (h *History) takesBack(change step, stored model.Value) (found bool) {
	const few = 8
	seen := 0
	h.timeline(readArguments).search(change.older, func(earlier, _ step) bool {
		seen, found = seen+1, !showsApplied(stored, change.newer.reading, earlier.older.reading)
		return found || seen == few
	})
	return found
}

func readArguments(v *revision, address model.Address) reading {
	if v.config.Has(address) == model.NotWritten {
		return reading{missing: true}
	}
	return reading{value: v.attribute(address, "").value}
}

// showsApplied reports whether a stored object has something that one version asks for and the other does not.
func showsApplied(stored model.Value, asked, other reading) bool {
	if asked.missing || other.missing {
		return !asked.missing && !asked.value.Unknown()
	}
	return showsValue(stored, asked.value, other.value, true)
}

// showsValue looks for such a difference at any depth. A block's argument that the other version leaves
// out shows nothing, because state may have the same value as the provider's default.
func showsValue(stored, asked, other model.Value, inBlock bool) bool {
	switch {
	case asked.Unset() || asked.Unknown() || other.Unknown() || stored.Unset() || asked.Equal(other):
		return false
	case asked.Kind() == model.Map:
		return slices.ContainsFunc(asked.Entries(), func(e model.Entry) bool {
			mayBeDefault := inBlock && other.Get(e.Key).Unset()
			return !mayBeDefault && showsValue(stored.Get(e.Key), e.Value, other.Get(e.Key), false)
		})
	case asked.Kind() == model.List && stored.Kind() == model.Map:
		return showsValue(stored, asked.Item(0), other.Item(0), true)
	case asked.Kind() == model.List:
		return showsItem(stored, asked, other)
	case sameScalar(stored, asked):
		return !sameScalar(stored, other)
	}
	var documents [3]model.Value
	for i, text := range [...]model.Value{stored, asked, other} {
		var ok bool
		if documents[i], _, ok = document.Parse(text.Reveal()); !ok {
			return false
		}
	}
	return showsValue(documents[0], documents[1], documents[2], false)
}

func showsItem(stored, asked, other model.Value) bool {
	for i, item := range asked.Items() {
		isItem := func(v model.Value) bool { return sameScalar(v, item) }
		if item.Scalar() && slices.ContainsFunc(stored.Items(), isItem) && !slices.ContainsFunc(other.Items(), isItem) && !other.HoldsUnknown() {
			return true
		}
		// Positions tell which items belong together only while none came or went.
		alongside := asked.Len() == other.Len() && asked.Len() == stored.Len()
		goesByPosition := !item.Scalar() || asked.Len() == 1
		if alongside && goesByPosition && !slices.ContainsFunc(other.Items(), item.Equal) && showsValue(stored.Item(i), item, other.Item(i), true) {
			return true
		}
	}
	return false
}

func sameScalar(a, b model.Value) bool {
	return a.Scalar() && align.AsString(a).Equal(align.AsString(b))
}
