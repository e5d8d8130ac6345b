package history

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/model"
)

// State does not record which commit was applied. But where it holds a value that some commit
// brought in, that commit was applied, and with it all before it, unless the apply was targeted.

// fewEdits is how many edits of one thing are taken to wait for the same apply at most.
const fewEdits = 8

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
	if slices.ContainsFunc(h.applied.commits, h.graph.isSince(first)) {
		return true
	}
	if c := h.wholeState().shownSince(first); c != nil {
		h.applied.commits = append(h.applied.commits, c)
		return true
	}
	h.applied.unapplied = append(h.applied.unapplied, first)
	return false
}

// witness is the values that may show a commit to be applied.
type witness struct {
	h *History
	// from is the newest commit in question.
	from   *commit
	object func(model.Address) model.Value
	// counts picks the attributes. The empty name stands for whether the object exists.
	counts func(address model.Address, attribute string) bool
}

func (h *History) wholeState() witness {
	return witness{h, h.graph.head, h.state.Object, func(model.Address, string) bool { return true }}
}

// ShowsApplied reports whether the attributes in state that counts picks hold an edit of a commit, or of a later one.
func (h *History) ShowsApplied(hash string, counts func(object *model.Change, attribute string) bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if hash == "" || !h.open() {
		return false
	}
	w, first := h.wholeState(), h.graph.find(git.Hash(hash))
	w.counts = func(address model.Address, attribute string) bool { return counts(h.state.change(address), attribute) }
	return first != nil && w.shownSince(first) != nil
}

// shownSince returns the given commit or a later one whose edit the witness has, or nil.
func (w witness) shownSince(first *commit) *commit {
	if c := w.shownAmong(w.h.graph.isSince(first)); c != nil {
		return c
	}
	return w.shownByRemovedBlock(first)
}

// shownAmong returns a wanted commit whose edit one of the objects has, or nil.
func (w witness) shownAmong(isWanted func(*commit) bool) *commit {
	for _, block := range w.h.state.blocks {
		for i, address := range w.h.state.instances[block] {
			c, touched := w.appliedTo(address, isWanted)
			if c != nil {
				return c
			}
			if i == 0 && !touched {
				break // the block's other instances read the same
			}
		}
	}
	return nil
}

// appliedTo returns a wanted commit whose edit one instance has, or nil.
// It also reports whether any wanted commit touches what the instance reads.
func (w witness) appliedTo(address model.Address, isWanted func(*commit) bool) (applied *commit, touched bool) {
	h := w.h
	t := h.timeline(readArguments)
	t.within = isWanted
	head := t.start(w.from, address, values)
	if head == nil || len(t.exits(head)) == 0 {
		return nil, false
	}
	stored := w.object(address)
	if stored.Unset() {
		return nil, true
	}
	t.search(head, func(change, _ step) bool {
		shows := func(asked reading) bool { return w.shows(address, stored, asked, change.older.reading) }
		if !shows(change.newer.reading) {
			return false
		}
		// A merge has the edits of both its sides, so the commit that made this one is still to be found.
		made := h.timeline(func(v *revision, address model.Address) reading {
			return reading{value: model.BoolValue(shows(readArguments(v, address)))}
		})
		shown := *change.newer
		shown.reading = reading{value: model.BoolValue(true)}
		c := made.blame(step{change.commit, &shown, change.older}).commit
		if isWanted(c) && !w.takesBack(address, stored, change) {
			applied = c
		}
		return applied != nil
	})
	return applied, true
}

// takesBack reports whether a change only took back one of the few before it. State may then be older than both, and proves nothing.
func (w witness) takesBack(address model.Address, stored model.Value, change step) (found bool) {
	seen := 0
	w.h.timeline(readArguments).search(change.older, func(earlier, _ step) bool {
		seen, found = seen+1, !w.shows(address, stored, change.newer.reading, earlier.older.reading)
		return found || seen == fewEdits
	})
	return found
}

// shows is showsApplied, but also knows an argument that was set for the first time, or removed.
func (w witness) shows(address model.Address, stored model.Value, asked, other reading) bool {
	if asked.missing || other.missing {
		return showsApplied(stored, asked, other) && w.counts(address, "")
	}
	return slices.ContainsFunc(stored.Entries(), func(e model.Entry) bool {
		now, before := asked.value.Get(e.Key), other.value.Get(e.Key)
		isShown := showsValue(e.Value, now, before, false)
		if isShown && before.Unset() {
			isShown = !e.Value.Zero() && w.h.defaultsToZero(argument{address.Type(), e.Key})
		}
		isShown = isShown || showsRemoval(e.Value, now, before)
		isWriteOnly := strings.HasSuffix(e.Key, "_wo")
		return isShown && !isWriteOnly && w.counts(address, e.Key)
	})
}

type argument struct{ resourceType, name string }

// defaultsToZero reports whether some object that leaves an argument out has no value for it.
func (h *History) defaultsToZero(a argument) bool {
	showsIt := func(block model.Block) bool {
		peer := h.state.instances[block][0]
		if block.Type != a.resourceType || !h.state.Object(peer).Get(a.name).Zero() {
			return false
		}
		written := h.timeline(readArguments).start(h.graph.head, peer, values)
		return written != nil && !written.missing && written.value.Get(a.name).Unset()
	}
	return h.zeroDefaults.Get(a, func() bool { return slices.ContainsFunc(h.state.blocks, showsIt) })
}

// showsRemoval reports whether a stored argument lacks a value, a key or an item that only the other version asks for.
func showsRemoval(stored, asked, other model.Value) bool {
	switch {
	case other.Zero() || other.HoldsUnknown() || asked.HoldsUnknown():
		return false
	case asked.Empty():
		return stored.Zero()
	}
	// A provider may respell keys and items, but then keeps their number.
	return asked.Kind() == stored.Kind() && asked.Len() < other.Len() && stored.Len() == asked.Len()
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
