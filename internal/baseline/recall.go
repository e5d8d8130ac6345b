package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// Recall returns what the baseline knows about a diff of the change. It is safe for concurrent use.
func (b *Baseline) Recall(change *model.Change, d *model.Diff) Memory {
	memory := b.recall(change, d).memory
	if memory == Stale && b.StillAsks(change, d) {
		return StaleUnedited
	}
	return memory
}

// StillAsks reports whether the configuration asks for a value that is recorded as asked, whatever state has now.
// Where the memory is [Stale], that suggests an outside change that was saved into state, and does not prove one.
func (b *Baseline) StillAsks(change *model.Change, d *model.Diff) bool {
	snapshots, at := b.find(change), placeOf(d.Path)
	return len(snapshots) > 0 && !slices.ContainsFunc(snapshots, func(s *snapshot) bool {
		e, listed := s.leaves[at]
		if !listed {
			above, recorded := nearestAbove(s.leaves, at)
			if recorded && above.listsAll() || !recorded && s.complete {
				e.asked = absent
			}
		}
		return !stillAsks(e.asked, d)
	})
}

// answer is a memory, with the entry that it comes from if the leaf has one of its own.
type answer struct {
	memory Memory
	entry  *entry
}

func (a answer) edited() bool { return a.memory == Edited || a.memory == EditedAgain }

func (a answer) unedited() bool { return a.memory == Unedited || a.memory == Rewritten }

func (a answer) decides() bool { return a.edited() || a.unedited() || a.memory == MaybeFailed }

func (b *Baseline) recall(change *model.Change, d *model.Diff) answer {
	all := b.find(change)
	if len(all) == 0 {
		return answer{}
	}
	q := question{b, change, change.Previous, placeOf(d.Path), d}
	first := slices.DeleteFunc(slices.Clone(all), func(s *snapshot) bool { return s.fallback })
	if a := q.among(first); a.memory != Unrecorded || len(first) == len(all) {
		return a
	}
	return q.among(slices.DeleteFunc(all, func(s *snapshot) bool { return !s.fallback }))
}

// question is a diff, to be put to the snapshots of its object.
type question struct {
	baseline *Baseline
	change   *model.Change
	// state is the object as state is taken to have it.
	state model.Value
	at    place
	diff  *model.Diff
}

// among asks the snapshots that have the whole attribute as state has it, or else all. If they disagree, none counts.
func (q question) among(snapshots []*snapshot) (result answer) {
	fitting := snapshots
	if len(snapshots) > 1 {
		fitting = slices.DeleteFunc(slices.Clone(snapshots), func(s *snapshot) bool { return !q.survey(s).stateKept })
	}
	if len(fitting) == 0 {
		fitting = snapshots
	}
	onlyExpected := true
	for _, s := range fitting {
		a := q.in(s)
		switch {
		case a.decides() && result.decides() && a.unedited() != result.unedited():
			return q.disputed()
		case a.decides() && !result.decides(), result.memory == Unrecorded && result.entry == nil:
			result = a
		case result.memory == Stale && a.entry != nil:
			result = a
		}
		onlyExpected = onlyExpected && (s.expected || !a.decides())
	}
	if result.unedited() && onlyExpected && q.mayHaveFailed(snapshots) {
		return q.disputed()
	}
	return result
}

// disputed is the answer where the leaf's latest edit may or may not have been applied.
func (q question) disputed() answer {
	if q.diff.Previous.Equal(q.diff.Live) {
		return answer{memory: Stale}
	}
	return answer{MaybeFailed, &entry{asked: doubted}}
}

// mayHaveFailed reports whether the object is as it was before an edit that state has. Providers built on the
// plugin SDK store an edit that failed. If size went from 2 to 4 in the last apply and is 2 today, then
// either that apply failed, or someone has undone it.
func (q question) mayHaveFailed(snapshots []*snapshot) bool {
	if q.diff.Previous.Equal(q.diff.Live) {
		return false
	}
	unapplied := *q.diff
	unapplied.Previous = unapplied.Live
	q.state, q.diff = q.change.Live, &unapplied
	for i, before := range snapshots[:len(snapshots)-1] {
		if !snapshots[i+1].expected || before.expected {
			continue
		}
		if a := q.in(before); a.memory != Stale && !a.unedited() {
			return true
		}
	}
	return false
}

func (q question) in(s *snapshot) answer {
	d := q.diff
	q.at = q.recordedPlace(s)
	e, listed := s.entry(q.at, q.state, d.Path)
	if listed {
		if memory := e.compare(d); memory != Stale {
			return answer{memory, &e}
		}
	}
	top, recorded := s.entry(q.at.attribute(), q.state, d.Path)
	if !recorded {
		return answer{}
	}
	above, found := nearestAbove(s.leaves, q.at)
	if !found {
		above = top
	}
	switch {
	case len(d.Path.Steps()) <= 1:
	case q.survey(s).stateKept:
		return answer{memory: recallReshaped(q.survey(s), above, d)}
	case !listed && above.listsAll():
		return answer{memory: entry{asked: absent, stored: absent}.compare(d)}
	}
	return answer{memory: Stale}
}

// entry returns the entry at a place on the way to path. A blank attribute takes up no room
// in a complete snapshot, so state is trusted on whether it was null or empty.
func (s *snapshot) entry(at place, state model.Value, path model.Path) (entry, bool) {
	e, listed := s.leaves[at]
	if listed || !s.complete || len(at) != stepLength {
		return e, listed
	}
	blank := null
	if stored := state.Get(path.Attribute()); stored.Empty() {
		blank = quickPrint(stored)
	}
	return entry{asked: blank, stored: blank}, true
}

// listsAll reports whether whatever was below the entry's place has an entry too.
func (e entry) listsAll() bool { return e.branch || e.asked.blank() && e.stored.blank() }

// fits reports whether the entry describes a state that has the given value.
func (e entry) fits(stored model.Value) bool {
	return e.stored.is(stored) || e.rewritten.is(stored) || e.stored.blank() && stored.Empty()
}

func (e entry) compare(d *model.Diff) Memory {
	switch {
	case !e.fits(d.Previous):
		return Stale
	case e.asked == unsettled:
		return Unrecorded
	case e.asked == doubted:
		return MaybeFailed
	case stillAsks(e.asked, d):
		if e.rewritten.is(d.Live) {
			return Rewritten
		}
		return Unedited
	case e.inSync(), e.asked.is(d.Live):
		return Edited
	}
	return EditedAgain
}

// inSync reports whether state held what was asked for, or the provider's normalization of it.
func (e entry) inSync() bool {
	return e.stored == e.asked || e.stored == e.rewritten || e.stored.blank() && e.asked.blank()
}

// stillAsks reports whether the diff's desired value is the asked one.
func stillAsks(asked fingerprint, d *model.Diff) bool {
	if !d.Desired.Unset() || inDocument(d.Path) {
		return asked.isAsked(d.Live, d.Desired)
	}
	return asked == absent || asked == null || asked.zero() && plansNullAgain(d)
}

func inDocument(path model.Path) bool {
	steps := path.Steps()
	return len(steps) > 0 && steps[len(steps)-1].InDocument
}

// plansNullAgain reports whether the desired null may be that of an argument that was never written.
// Providers plan their zero value for one until it drifts, or the object or block is planned anew.
func plansNullAgain(d *model.Diff) bool {
	newObject := d.Action == model.Replace && !d.ForcesReplacement
	newBlock := len(d.Path.Steps()) > 1 && d.Live.Empty()
	drifted := !quickPrint(d.Live).zero()
	return d.Desired.Kind() == model.Null && (newObject || newBlock || drifted)
}
