package baseline

import (
	"sync"

	"github.com/tfsift/tfsift/model"
)

// recallReshaped answers for a leaf without a fitting entry, in an attribute
// whose state is as recorded. The leaf was absent, or it went by another path: an
// element is named by its position or among its siblings, and it is one leaf
// for as long as one of the three values lacks it.
func recallReshaped(s *survey, above entry, d *model.Diff) Memory {
	previous := quickPrint(d.Previous)
	if e, found := s.twin(d); found && above.listsAll() {
		return e.compare(d)
	}
	switch {
	case above.listsAll() && previous.blank(), above.asked.blank() && !above.branch:
		return entry{asked: absent, stored: previous}.compare(d)
	case s.askKept && above.rewritten != unsettled && d.Previous.Equal(d.Live):
		return Rewritten
	case s.askKept:
		return Unedited
	case above.asked == above.stored:
		return entry{asked: previous, stored: previous}.compare(d)
	}
	return Unrecorded
}

// survey is what is worked out once for all the reshaped leaves of an attribute.
type survey struct {
	// stateKept and askKept say that the attribute's whole previous and desired values are the recorded ones.
	stateKept, askKept bool
	// twins has the entries by what they hold. Where several differ in what was asked, that is unsettled.
	twins map[twinKey]entry
	// branches has their places by their parent and their stored value.
	branches map[twinKey]place
}

// twinKey finds an item by its list, or a field by a dot and its name, and by its stored value or else its asked one.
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
	beside, field := placeOf(d.Path).cut()
	switch kind := steps[len(steps)-1].Kind; {
	case kind == model.IndexStep, kind == model.ElementStep:
	case d.Previous.Kind() == model.Absent:
		return entry{}, false
	default:
		beside = "." + field
	}
	e, found := s.twins[newTwinKey(beside, quickPrint(d.Previous), quickPrint(d.Desired))]
	return e, found && e.asked != unsettled
}

type surveyKey struct {
	snapshot  *snapshot
	change    *model.Change
	state     model.Value
	attribute place
}

func (q question) survey(of *snapshot) *survey {
	top := q.at.attribute()
	result, _ := q.baseline.surveys.LoadOrStore(surveyKey{of, q.change, q.state, top}, sync.OnceValue(func() *survey {
		name := q.diff.Path.Attribute()
		whole, _ := of.entry(top, q.state, q.diff.Path)
		s := &survey{stateKept: whole.fits(q.state.Get(name)), twins: map[twinKey]entry{}, branches: map[twinKey]place{}}
		s.askKept = s.stateKept && whole.asked.is(q.change.Desired.Get(name))
		for at, e := range of.leaves {
			if at != top && at.attribute() == top {
				parent, step := at.cut()
				s.addTwin(parent, e)
				s.addTwin("."+step, e)
				s.addBranch(at, e)
			}
		}
		return s
	}))
	return result.(func() *survey)()
}

// addBranch leaves no place for two siblings that state has alike.
func (s *survey) addBranch(at place, e entry) {
	parent, _ := at.cut()
	key := twinKey{beside: parent, stored: e.stored}
	if _, taken := s.branches[key]; taken {
		s.branches[key] = wholeObject
	} else if e.branch {
		s.branches[key] = at
	}
}

func (s *survey) addTwin(beside place, e entry) {
	key := newTwinKey(beside, e.stored, e.asked)
	if other, found := s.twins[key]; found && (other.asked != e.asked || other.rewritten != e.rewritten) {
		e.asked = unsettled
	}
	s.twins[key] = e
}
