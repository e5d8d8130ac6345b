package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// Object is what the baseline has on the object of one change. It is not safe for concurrent use.
type Object struct {
	baseline *Baseline
	aligner  *align.Aligner
	change   *model.Change
	// recorded is all that is recorded at its address, and snapshots those that are of this very object.
	recorded, snapshots []*snapshot

	leaves  map[place]model.Leaf
	surveys map[surveyKey]*survey
}

// Of returns the record of a change's object. It is safe for concurrent use, also on a nil baseline.
func (b *Baseline) Of(aligner *align.Aligner, change *model.Change) *Object {
	o := &Object{baseline: b, aligner: aligner, change: change}
	if b == nil || change.Deposed != "" || change.Address.Mode() != model.Managed {
		return o
	}
	o.recorded = b.snapshots(addressInState(change))
	for _, s := range o.recorded {
		if s.describes(change.Previous) {
			o.snapshots = append(o.snapshots, s)
		}
	}
	return o
}

// Recall returns what the baseline knows about a diff of the object.
func (o *Object) Recall(d *model.Diff) Fact {
	known := o.recall(d)
	if known.fact == Stale && known.from != nil && o.lacksUnseenEdit(known.from, d) {
		return MaybeFailed
	}
	hasKeys := align.Fields(d.Previous).Kind() == model.Map && align.Fields(d.Desired).Kind() == model.Map
	isRecordedByKey := known.fact == EditedAgain && known.hasParts() && hasKeys
	if isRecordedByKey {
		for _, fact := range []Fact{Unedited, Edited} {
			if o.holdsForEachKey(d, fact) {
				return fact
			}
		}
	}
	return known.fact
}

// lacksUnseenEdit reports whether a plain apply has put an edit into state, while the object may still have the recorded value.
// Only the whole attribute has a fingerprint, so that cannot be ruled out once another part of it differs too.
func (o *Object) lacksUnseenEdit(s *snapshot, d *model.Diff) bool {
	if !d.Previous.Equal(d.Desired) || d.Previous.Equal(d.Live) || d.Path.IsWhole() {
		return false
	}
	own := placeOf(d.Path)
	for at, leaf := range o.allLeaves() {
		isOtherPart := at.attribute() == own.attribute() && at != own && !at.isBelow(own) && !leaf.Branch
		if isOtherPart && !leaf.Previous.Equal(leaf.Live) {
			return true
		}
	}
	recorded, live := o.survey(s, d.Path).top, o.change.Live.Get(d.Path.Attribute())
	return recorded.asked.is(live) || recorded.stored.is(live)
}

// holdsForEachKey reports whether all the keys that a diff changes have one fact. A map that turns unknown is one diff, as is an item that is gone.
func (o *Object) holdsForEachKey(d *model.Diff, fact Fact) bool {
	previous, live, desired := align.Fields(d.Previous), align.Fields(d.Live), align.Fields(d.Desired)
	return !slices.ContainsFunc(slices.Concat(previous.Entries(), live.Entries(), desired.Entries()), func(e model.Entry) bool {
		path := d.Path.Child(model.Step{Kind: model.KeyStep, Name: e.Key})
		key := &model.Diff{Path: path, Previous: previous.Get(e.Key), Live: live.Get(e.Key), Desired: desired.Get(e.Key)}
		isUnchanged := key.Previous.Equal(key.Live) && key.Live.Equal(key.Desired)
		return !isUnchanged && o.Recall(key) != fact
	})
}

// HasAsked reports whether the live value at a diff's place is the one that was asked for, as it is after a failed apply that state stored.
func (o *Object) HasAsked(d *model.Diff) bool {
	return o.Recall(&model.Diff{Path: d.Path, Previous: d.Previous, Live: d.Live, Desired: d.Live}) == Unedited
}

// WasLeftToDefault reports whether the configuration did not set a diff's argument when its outside change was last kept.
func (o *Object) WasLeftToDefault(d *model.Diff) bool { return o.recall(d).unwritten }

// answer is a fact, with the entry and the snapshot that it comes from.
type answer struct {
	fact Fact
	entry
	from *snapshot
}

// hasParts reports whether the places below have entries that may say more.
func (a answer) hasParts() bool { return a.branch || a.asked == mixed }

// recall asks the snapshots that have the whole attribute as state has it, or else all.
func (o *Object) recall(d *model.Diff) answer {
	if o.change.Previous.Unset() {
		return o.recallCreate(d)
	}
	fitting := o.snapshots
	if len(fitting) > 1 && !d.Path.IsWhole() {
		fitting = slices.DeleteFunc(slices.Clone(fitting), func(s *snapshot) bool { return !o.survey(s, d.Path).stateKept })
	}
	if len(fitting) == 0 {
		fitting = o.snapshots
	}
	var result answer
	for i, s := range fitting {
		e, recorded := o.entryIn(s, d)
		if e.followed.is(d.Desired) && o.readsAnything(d.Path) {
			e.asked = e.followed
		}
		a := answer{entry: e, from: s}
		if recorded {
			a.fact = e.compare(d)
		}
		if i > 0 {
			a = combine(result, a, d)
		}
		result = a
	}
	if result.fact.IsEdited() && !d.Path.IsWhole() && o.hasUntracedRead(d.Path) {
		result.fact = Stale
	}
	return result
}

// combine returns what holds whichever of two snapshots came true. A planned one comes later.
func combine(earlier, later answer, d *model.Diff) answer {
	contradict := earlier.fact.IsEdited() != later.fact.IsEdited() || earlier.fact.IsUnedited() != later.fact.IsUnedited()
	switch {
	case !later.fact.Knows() && !earlier.fact.Knows():
		if later.fact != earlier.fact {
			later.fact = Stale
		}
		return later
	case !later.fact.Knows():
		return earlier
	case earlier.fact == Unrecorded && later.from.planned:
		return earlier // the plan may never have been applied
	case !earlier.fact.Knows():
		return later
	case !contradict:
		return earlier
	case d.Previous.Equal(d.Live):
		return answer{fact: Stale, from: later.from}
	}
	return answer{MaybeFailed, entry{unverified: true}, later.from}
}

// entryIn returns the entry that holds for a diff's place in one snapshot, whether or not it is written there.
func (o *Object) entryIn(s *snapshot, d *model.Diff) (e entry, recorded bool) {
	if d.Path.IsWhole() {
		e, recorded = s.leaves[wholeObject]
		return e, recorded
	}
	attribute := o.survey(s, d.Path)
	if !attribute.recorded {
		return entry{}, false
	}
	at := placeOf(d.Path)
	e, listed := attribute.entries[at]
	// While the attribute is as recorded, an entry with another value belongs to another item that had this name.
	isOfOtherItem := at != at.attribute() && attribute.stateKept && !e.fits(d.Previous) && e.stored != mixed
	isOwn := listed && !isOfOtherItem
	if !isOwn {
		e = attribute.implied(at, d)
	}
	if partsDecide := e.branch || !isOwn; partsDecide && e.fits(d.Previous) && !stillAsks(e.asked, d) {
		e.asked = attribute.askedOfWhole(at, e)
	}
	return e, true
}

// recallCreate answers for an object that state lacks.
func (o *Object) recallCreate(d *model.Diff) answer {
	for _, s := range o.snapshots {
		if e, listed := s.leaves[wholeObject]; listed {
			return answer{e.compare(d), e, s}
		}
	}
	existed := slices.ContainsFunc(o.recorded, func(s *snapshot) bool { return !s.missing && !s.planned })
	wasToBeReplaced := slices.ContainsFunc(o.recorded, func(s *snapshot) bool { return s.renewed })
	switch wasDestroyed := len(o.snapshots) > 0; {
	case wasDestroyed, !existed && o.baseline != nil && o.baseline.upToDate:
		return answer{fact: Edited, entry: inStepWith(absent)}
	case existed && wasToBeReplaced:
		return answer{fact: Stale}
	case existed:
		return answer{fact: StaleUnedited}
	}
	return answer{}
}
