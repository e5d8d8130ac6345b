package baseline

import (
	"sync"

	"github.com/tfsift/tfsift/model"
)

// recallReshaped answers for a leaf without a fitting entry, in an attribute
// whose state is as recorded. The leaf was absent, or it went by another path: an
// element is named by its position or among its siblings, and it is one leaf
// for as long as one of the three values lacks it.
func (b *Baseline) recallReshaped(s *survey, above entry, d *model.Diff) model.Memory {
	previous := quickPrint(d.Previous)
	if e, found := s.twin(d); found && above.listsAll() {
		return b.compare(e, d)
	}
	switch {
	case above.listsAll() && previous.blank(), above.Asked.blank() && !above.Branch:
		return b.compare(entry{Asked: absent, Stored: previous}, d)
	case s.askKept && above.Rewritten != unsettled && d.Previous.Equal(d.Live):
		return model.Rewritten
	case s.askKept:
		return model.Unedited
	case above.Asked == above.Stored:
		return b.compare(entry{Asked: previous, Stored: previous}, d)
	}
	return model.Unrecorded
}

// survey is what is worked out once for all the reshaped leaves of an attribute.
type survey struct {
	// stateKept and askKept say that the attribute's whole previous and desired values are the recorded ones.
	stateKept, askKept bool
	// twins has the entries by what they hold. Where several differ in what was asked, that is unsettled.
	twins map[twinKey]entry
}

// twinKey finds an item by its list, or a field by its name, and by its stored value or else its asked one.
type twinKey struct {
	beside        place
	stored, asked fingerprint
}

func newTwinKey(beside place, stored, asked fingerprint) twinKey {
	if stored != absent {
		asked = unsettled
	}
	return twinKey{beside, stored, asked}
}

// twin returns the entry that the diff's leaf had under another path.
func (s *survey) twin(d *model.Diff) (entry, bool) {
	steps := d.Path.Steps()
	beside, field := placeOf(steps).cut()
	switch kind := steps[len(steps)-1].Kind; {
	case kind == model.IndexStep, kind == model.ElementStep:
	case d.Previous.Kind() == model.Absent:
		return entry{}, false
	default:
		beside = field
	}
	e, found := s.twins[newTwinKey(beside, quickPrint(d.Previous), quickPrint(d.Desired))]
	return e, found && e.Asked != unsettled
}

type surveyKey struct {
	change    *model.Change
	attribute string
}

func (b *Baseline) survey(o *object, change *model.Change, attribute string) *survey {
	result, _ := b.surveys.LoadOrStore(surveyKey{change, attribute}, sync.OnceValue(func() *survey {
		top := attributePlace(attribute)
		whole, stateKept := b.current(o.Leaves[top], quickPrint(change.Previous.Get(attribute)))
		s := &survey{stateKept, stateKept && b.hasher.is(whole.Asked, quickPrint(change.Desired.Get(attribute))), map[twinKey]entry{}}
		for at, e := range o.Leaves {
			if at != top && at.attribute() == top {
				parent, step := at.cut()
				s.addTwin(parent, e)
				s.addTwin(step, e)
			}
		}
		return s
	}))
	return result.(func() *survey)()
}

func (s *survey) addTwin(beside place, e entry) {
	key := newTwinKey(beside, e.Stored, e.Asked)
	if other, found := s.twins[key]; found && (other.Asked != e.Asked || other.Rewritten != e.Rewritten) {
		e.Asked = unsettled
	}
	s.twins[key] = e
}
