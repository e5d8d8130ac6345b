package rules

import (
	"sync"

	"github.com/tfsift/tfsift/model"
)

// Recall returns what the baseline knows about a diff of the change. It is safe for concurrent use.
func (b *Baseline) Recall(change *model.Change, d *model.Diff) model.Memory {
	o := b.find(change)
	if o == nil {
		return model.Unrecorded
	}
	steps := d.Path.Steps()
	if e, found := o.Leaves[placeOf(steps)]; found && (len(steps) != 1 || e.Asked != unsettled) {
		return b.compare(e, d)
	}
	if _, recorded := o.Leaves[placeOf(steps[:min(len(steps), 1)])]; !recorded {
		return model.Unrecorded
	}
	return b.recallReshaped(o, change, d)
}

// find returns the record of the change's remote object, or nil.
func (b *Baseline) find(change *model.Change) *object {
	o := b.workspaces[b.workspace][addressInState(change)]
	if o == nil || change.Deposed != "" || !b.hasher.is(o.ID, quickPrint(change.Previous.Get("id"))) {
		return nil
	}
	return o
}

// current returns the entry that describes state with the given value, and whether there is one.
func (b *Baseline) current(e entry, previous model.Value) (entry, bool) {
	stored := quickPrint(previous)
	switch {
	case b.hasher.is(e.Stored, stored), b.hasher.is(e.Rewritten, stored), e.Stored.blank() && stored.blank():
		return e, true
	case e.Next != nil:
		return b.current(*e.Next, previous)
	}
	return entry{}, false
}

func (b *Baseline) compare(e entry, d *model.Diff) model.Memory {
	e, found := b.current(e, d.Previous)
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
	case e.inStep(), b.hasher.is(e.Asked, quickPrint(d.Live)):
		return model.Edited
	}
	return model.EditedAgain
}

// inStep reports whether state held what was asked for, in the provider's spelling.
func (e entry) inStep() bool {
	return e.Stored == e.Asked || e.Stored == e.Rewritten || e.Stored.blank() && e.Asked.blank()
}

// stillAsks reports whether the diff's desired value is the asked one. An
// argument that is not written is planned as null, but as the provider's zero
// value for as long as the live one is that too.
func (b *Baseline) stillAsks(asked fingerprint, d *model.Diff) bool {
	desired := eventPrint(d)
	if !d.Event() {
		desired = quickPrint(d.Desired)
	}
	steps := d.Path.Steps()
	if len(steps) == 0 || steps[len(steps)-1].InDocument || !d.Desired.Unset() {
		return b.hasher.is(asked, desired)
	}
	isZero := func(f fingerprint) bool { return f.blank() || f == falsePrint || f == zeroPrint }
	return asked == absent || asked == null || desired == null && isZero(asked) && !isZero(quickPrint(d.Live))
}

// eventPrint is the fingerprint of the object that a create asks for, whose computed attributes are unknown.
func eventPrint(d *model.Diff) fingerprint {
	digest := d.Desired.Digest()
	return quickPrint(model.StringValue(string(digest[:])))
}

// recallReshaped answers for a leaf that has no entry. Either it was absent, or
// the value is cut up differently now: an element that is in all three values
// has a leaf for each field, and one that is missing somewhere is a single leaf.
func (b *Baseline) recallReshaped(o *object, change *model.Change, d *model.Diff) model.Memory {
	s := b.survey(o, change, d.Path.Attribute())
	related, found := s.related(o, d.Path.Steps())
	switch {
	case s.stateKept && s.askKept && !related.rewritten:
		return model.Unedited
	case s.stateKept && s.askKept && d.Previous.Equal(d.Live):
		return model.Rewritten
	case !found:
		return b.compare(entry{Asked: absent, Stored: absent}, d)
	case !s.stateKept:
		return model.Stale
	case related.unsettled:
		return model.Unrecorded
	case !related.apart && !related.rewritten && d.Previous.Equal(d.Desired), !related.asked && d.Desired.Unset():
		return model.Unedited
	case !related.apart && !related.rewritten:
		return model.Edited
	case !related.asked, related.below && d.Desired.Unset():
		return model.EditedAgain
	}
	return model.Unrecorded
}

// summary says what holds for any of the entries above or below a place.
type summary struct {
	below, asked, apart, rewritten, unsettled bool
}

func (s summary) with(e entry) summary {
	s.asked = s.asked || !e.Asked.blank()
	s.apart = s.apart || !e.inStep()
	s.rewritten = s.rewritten || e.Rewritten != unsettled
	s.unsettled = s.unsettled || e.Asked == unsettled
	return s
}

// survey is what is worked out once for all the reshaped leaves of an attribute.
type survey struct {
	// stateKept and askKept say that the attribute's whole previous and desired values are the recorded ones.
	stateKept, askKept bool
	below              map[place]summary
}

type surveyKey struct {
	change    *model.Change
	attribute string
}

func (b *Baseline) survey(o *object, change *model.Change, attribute string) survey {
	key := surveyKey{change, attribute}
	result, _ := b.surveys.LoadOrStore(key, sync.OnceValue(func() survey {
		top := attributePlace(attribute)
		whole, stateKept := b.current(o.Leaves[top], change.Previous.Get(attribute))
		s := survey{stateKept, b.hasher.is(whole.Asked, quickPrint(change.Desired.Get(attribute))), map[place]summary{}}
		for at, e := range o.Leaves {
			if !top.encloses(at) {
				continue
			}
			for above := range at.enclosing() {
				s.below[above] = s.below[above].with(e)
			}
		}
		return s
	}))
	return result.(func() survey)()
}

// related sums up the entries below a path, or else the leaf above it.
func (s survey) related(o *object, steps []model.Step) (related summary, found bool) {
	at := placeOf(steps)
	if related, found = s.below[at]; found {
		related.below = true
		return related, true
	}
	for above := range at.enclosing() {
		if _, cutUp := s.below[above]; !cutUp {
			if e, found := o.Leaves[above]; found && (!e.Asked.blank() || !e.Stored.blank()) {
				return related.with(e), true
			}
		}
	}
	e, found := o.Leaves[at]
	return related.with(e), found
}
