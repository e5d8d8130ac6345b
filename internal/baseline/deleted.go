package baseline

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// deletedObject returns the record of an object that was deleted outside, and that state still has.
func (r *recorder) deletedObject() []*snapshot {
	if r.hasLostItsBlock() {
		notAsked := r.concealed(entry{stored: quickPrint(r.change.Previous), asked: absent}, r.change.Previous)
		return []*snapshot{{id: r.idOf(r.change.Previous), leaves: map[place]entry{wholeObject: notAsked}, by: r.changedBy()}}
	}
	create, found := r.create()
	if !found || !create.isNoEdit() {
		return r.snapshots
	}
	others := slices.DeleteFunc(slices.Clone(r.snapshots), func(s *snapshot) bool {
		_, isWhole := s.leaves[wholeObject]
		return isWhole
	})
	e := r.createEntry(create, r.change.Previous)
	return append(others, &snapshot{id: r.idOf(r.change.Previous), leaves: map[place]entry{wholeObject: e}, by: r.by()})
}

// hasLostItsBlock reports whether an object was deleted outside, and is gone from the configuration too. To write it again is an edit.
func (r *recorder) hasLostItsBlock() bool {
	return r.change.Live.Unset() && r.change.DriftOnly && r.Whole
}

// missingObject returns the record of an object that state lacks and the configuration has. A new resource needs none.
func (r *recorder) missingObject() []*snapshot {
	create, found := r.create()
	if !found {
		return nil
	}
	own := &snapshot{id: absent, missing: true}
	r.addFormulas(own, align.Previous)
	maps.DeleteFunc(own.formulas, func(at place, _ fingerprint) bool { return at != keysPlace })
	own.hasFormulas = false
	var all []*snapshot
	if !create.isInput() {
		all = r.missingByEditOrDrift(create)
	}
	if len(all) == 0 && len(own.formulas)+len(own.held) > 0 {
		return []*snapshot{own}
	}
	for i, s := range all {
		if s.missing {
			withKeys := *s
			withKeys.formulas, withKeys.held, all[i] = own.formulas, nil, &withKeys
		}
	}
	return all
}

func (r *recorder) missingByEditOrDrift(create Decided) []*snapshot {
	isNew := !create.DeletedOutside() && create.Origin == model.Edit && create.Certain
	switch isUnanswered := create.Answer == model.Undecided && !create.isNoEdit(); {
	case isNew, create.Answer == model.Accept, r.After.isWitnessed() && !create.isNoEdit() && len(r.snapshots) == 0:
		return slices.DeleteFunc(slices.Clone(r.snapshots), func(s *snapshot) bool { return len(s.leaves) > 0 })
	case isUnanswered && !create.DeletedOutside() && len(r.recorded) > 0:
		return slices.Clone(r.recorded)
	}
	e := r.createEntry(create, model.Value{})
	return []*snapshot{{id: absent, missing: true, leaves: map[place]entry{wholeObject: e}, by: r.by()}}
}

func (r *recorder) create() (create Decided, found bool) {
	at := slices.IndexFunc(r.diffs, func(d Decided) bool { return d.Planned && d.Event() && d.Action == model.Create })
	if at < 0 {
		return create, false
	}
	return r.diffs[at], true
}

// createEntry returns the entry for the whole of an object that was deleted outside.
func (r *recorder) createEntry(create Decided, stored model.Value) entry {
	e := entry{stored: quickPrint(stored), since: r.firstSeen(r.recall(create.Diff).entry)}
	switch {
	case create.isNoEdit():
		e.asked = askedPrint(create.Live, create.Desired)
	case create.Certain:
		e.asked = mixed
	}
	return r.concealed(e, stored, create.Desired)
}
