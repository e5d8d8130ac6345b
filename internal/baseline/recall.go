package baseline

import "github.com/tfsift/tfsift/model"

// Recall returns what the baseline knows about a diff of the change. It is safe for concurrent use.
func (b *Baseline) Recall(change *model.Change, d *model.Diff) model.Memory {
	o := b.find(change)
	if o == nil {
		return model.Unrecorded
	}
	at := placeOf(d.Path.Steps())
	e, listed := o.Leaves[at]
	if listed {
		if memory := b.compare(e, d); memory != model.Stale || len(d.Path.Steps()) <= 1 {
			return memory
		}
	}
	above, recorded := nearestAbove(o.Leaves, at)
	if !recorded {
		return model.Unrecorded
	}
	if s := b.survey(o, change, d.Path.Attribute()); s.stateKept {
		return b.recallReshaped(s, above, d)
	}
	if !listed && above.listsAll() {
		return b.compare(entry{Asked: absent, Stored: absent}, d)
	}
	return model.Stale
}

// listsAll reports whether whatever was below the entry's place has an entry too.
func (e entry) listsAll() bool { return e.Branch || e.Asked.blank() && e.Stored.blank() }

// find returns the record of the change's remote object, or nil.
func (b *Baseline) find(change *model.Change) *object {
	o := b.workspaces[b.workspace][addressInState(change)]
	if o == nil || change.Deposed != "" || !b.hasher.is(o.ID, quickPrint(change.Previous.Get("id"))) {
		return nil
	}
	return o
}

// current returns the entry that describes state with the given value, and whether there is one.
func (b *Baseline) current(e entry, stored fingerprint) (entry, bool) {
	switch {
	case b.hasher.is(e.Stored, stored), b.hasher.is(e.Rewritten, stored), e.Stored.blank() && stored.blank():
		return e, true
	case e.Next != nil:
		return b.current(*e.Next, stored)
	}
	return entry{}, false
}

func (b *Baseline) compare(e entry, d *model.Diff) model.Memory {
	e, found := b.current(e, quickPrint(d.Previous))
	switch {
	case !found:
		return model.Stale
	case e.Asked == unsettled:
		return model.Unrecorded
	case b.stillAsks(e.Asked, d):
		if b.hasher.is(e.Rewritten, quickPrint(d.Live)) {
			return model.Rewritten
		}
		return model.Unedited
	case e.inSync(), b.hasher.is(e.Asked, quickPrint(d.Live)):
		return model.Edited
	}
	return model.EditedAgain
}

// inSync reports whether state held what was asked for, in the provider's spelling.
func (e entry) inSync() bool {
	return e.Stored == e.Asked || e.Stored == e.Rewritten || e.Stored.blank() && e.Asked.blank()
}

// stillAsks reports whether the diff's desired value is the asked one.
func (b *Baseline) stillAsks(asked fingerprint, d *model.Diff) bool {
	steps := d.Path.Steps()
	if !d.Desired.Unset() || len(steps) > 0 && steps[len(steps)-1].InDocument {
		return b.hasher.is(asked, askedPrint(d.Live, d.Desired))
	}
	return asked == absent || asked == null || asked.zero() && plansNullAgain(d)
}

// plansNullAgain reports whether the desired null may be that of an argument that was never written.
// Providers plan their zero value for one until it drifts, or the object or block is planned anew.
func plansNullAgain(d *model.Diff) bool {
	anew := d.Action == model.Replace && !d.ForcesReplacement || len(d.Path.Steps()) > 1 && d.Live.Empty()
	return d.Desired.Kind() == model.Null && (anew || !quickPrint(d.Live).zero())
}
