package baseline

import (
	"maps"
	"slices"
	"time"

	"github.com/tfsift/tfsift/model"
)

// An apply saves an outside change that its plan leaves alone, such as a port that was opened
// by hand, and no later plan shows it. The baseline keeps it open until someone deals with it.

// OpenChange is such a change. Its old value is not known.
type OpenChange struct {
	// Leaf is the place that was changed. For something that was removed, it is the place that held it.
	model.Leaf
	Direction model.Direction
	Since     time.Time

	at place
	entry
}

func (e entry) isOpen() bool { return e.since != 0 && e.was != unsettled }

// IsUnseen reports whether it was saved where tfsift did not see it, so that it may also be the effect of a plain apply.
func (c OpenChange) IsUnseen() bool { return c.unseen }

// MayHaveOpenChanges is quick, and false where the record of an instance rules them out. The baseline may be nil.
func (b *Baseline) MayHaveOpenChanges(address model.Address) bool {
	if b == nil {
		return false
	}
	text := b.Objects[address.String()]
	return text.hasOpenChange() || b.canShowUnseenChanges(text)
}

// OpenChanges returns those that have not been reverted.
func (o *Object) OpenChanges() (open []OpenChange) {
	if len(o.snapshots) == 0 || o.change.Live.Unset() {
		return nil
	}
	if open = o.unseenChanges(); !o.baseline.Objects[addressInState(o.change)].hasOpenChange() {
		return open
	}
	s := o.snapshots[len(o.snapshots)-1]
	for _, attribute := range o.change.Live.Entries() {
		entries := o.survey(s, model.AttributePath(attribute.Key)).entries
		for _, at := range slices.Sorted(maps.Keys(entries)) {
			if change, isOpen := o.openChange(at, entries[at]); isOpen {
				open = append(open, change)
			}
		}
	}
	return open
}

// HoldsOpenChange reports whether one is recorded at or below a path. It also sees into a value that the plan leaves unknown.
func (o *Object) HoldsOpenChange(path model.Path) bool {
	if len(o.snapshots) == 0 {
		return false
	}
	own := placeOf(path)
	for at, e := range o.survey(o.snapshots[len(o.snapshots)-1], path).entries {
		if isInside := at == own || at.isBelow(own); isInside && e.isOpen() {
			return true
		}
	}
	return false
}

func (o *Object) openChange(at place, e entry) (change OpenChange, isOpen bool) {
	if !e.isOpen() {
		return change, false
	}
	change = OpenChange{Since: time.Unix(e.since, 0).UTC(), at: at, entry: e}
	leaf, exists := o.allLeaves()[at]
	if exists {
		if change.Leaf, change.Direction = leaf, model.Changed; e.was.blank() && !e.unseen {
			change.Direction = model.Added
		}
		return change, !e.isRevertedBy(leaf.Live)
	}
	_, change.Leaf = o.around(at)
	change.Direction = model.Removed
	isBack := entry{stored: e.was}.isSomewhereIn(change.Live)
	return change, e.stored == absent && !change.Path.IsWhole() && !isBack
}

func (e entry) isRevertedBy(live model.Value) bool { return entry{stored: e.was}.fits(live) }

// Since returns when an earlier run first saw the outside change that a diff is about, or the zero time.
func (o *Object) Since(d *model.Diff) time.Time {
	if since := o.recall(d).since; since != 0 {
		return time.Unix(since, 0).UTC()
	}
	return time.Time{}
}

// DealtWith reports whether a new outside change only reverts an open one, or is one that the operator has vouched for.
func (o *Object) DealtWith(d *model.Diff) bool {
	known := o.recall(d)
	revertsOpenChange := known.isOpen() && known.isRevertedBy(d.Live)
	return known.vouched.is(d.Live) || revertsOpenChange || o.undoesUnseenChange(d)
}
