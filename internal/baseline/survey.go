package baseline

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// survey is one attribute of a snapshot, laid over the plan at hand.
type survey struct {
	recorded bool
	top      entry
	// stateKept and askKept say that the attribute's whole previous and desired values are the recorded ones.
	stateKept, askKept bool
	// entries has them by the places that they have in this plan.
	entries map[place]entry
	// unclear has the lists in which an entry's place could not be found again.
	unclear []place
}

type surveyKey struct {
	snapshot  *snapshot
	attribute string
}

func (o *Object) survey(s *snapshot, path model.Path) *survey {
	key := surveyKey{s, path.Attribute()}
	if known := o.surveys[key]; known != nil {
		return known
	}
	at, stored := attributePlace(key.attribute), o.change.Previous.Get(key.attribute)
	a := &survey{}
	if a.top, a.recorded = s.leaves[at]; !a.recorded && s.complete {
		// A blank attribute takes up no room, so state is trusted on whether it was null or empty.
		if a.top, a.recorded = inStepWith(null), true; stored.Empty() {
			a.top = inStepWith(quickPrint(stored))
		}
	}
	a.stateKept = a.recorded && a.top.fits(stored)
	a.askKept = a.top.asked.is(o.change.Desired.Get(key.attribute))
	a.entries = entriesBelow(s.leaves, at)
	o.findAgain(a)
	a.entries[at] = a.top
	if o.surveys == nil {
		o.surveys = map[surveyKey]*survey{}
	}
	o.surveys[key] = a
	return a
}

// entriesBelow returns the entries inside a place.
func entriesBelow(entries map[place]entry, at place) map[place]entry {
	inside := map[place]entry{}
	for p, e := range entries {
		if p.isBelow(at) {
			inside[p] = e
		}
	}
	return inside
}

// implied returns the entry of a place that has none of its own.
func (a *survey) implied(at place, d *model.Diff) entry {
	previous, desired := quickPrint(d.Previous), askedPrint(d.Live, d.Desired)
	above, _ := nearestAbove(a.entries, at)
	e := entry{stored: previous, unverified: above.unverified}
	if !a.stateKept {
		// An edit that has an entry of its own casts no doubt on the places beside it.
		editsAreListed := len(a.entries) > 1 && len(a.unclear) == 0
		e.stored, e.unverified = unsettled, e.unverified && !editsAreListed
	}
	if a.top.hasUnlistedEdits() {
		e.unverified, e.prior = true, anyValue
	}
	switch isPartOfException := !above.speaksForParts(); {
	case a.askKept:
		e.asked = desired
	case !a.stateKept, slices.ContainsFunc(a.unclear, at.isBelow):
	case isPartOfException && above.asked.blank():
		e.asked = absent
	case !isPartOfException:
		e.asked = previous
	}
	if a.askKept && !above.branch && above.rewritten != unsettled {
		e.rewritten = previous
	}
	return e
}

// askedOfWhole returns what was asked of a place that has been edited, going by the entries in it.
func (a *survey) askedOfWhole(at place, own entry) fingerprint {
	asked, hasEntries := own.stored, false
	for p, e := range a.entries {
		switch {
		case !p.isBelow(at):
			continue
		case e.asked == unsettled && e.stored != unsettled, e.stored == mixed:
			return unsettled
		case !e.inStep():
			asked = mixed
		}
		hasEntries = true
	}
	if !hasEntries || own.stored == anyValue {
		return own.asked
	}
	return asked
}

// findAgain moves each entry that is not plain to the place that its leaf has now. The name of a list's item
// depends on the plan: while an edit of its name waits, rule["http"].port goes by rule[0].port.
func (o *Object) findAgain(a *survey) {
	lost := map[place]entry{}
	for at, e := range a.entries {
		if onlyHoldsOthers := e.branch && e.rewritten == unsettled; onlyHoldsOthers || e.isPlain() {
			continue
		}
		leaf, exists := o.allLeaves()[at]
		if hasOtherValue := exists && a.stateKept && !e.mayBe(leaf); !exists || hasOtherValue {
			lost[at] = e
			delete(a.entries, at)
		}
	}
	missing := map[place]entry{}
	for _, at := range slices.Sorted(maps.Keys(lost)) {
		e := lost[at]
		around, holder := o.around(at)
		for a.stateKept && e.isOutside(holder) {
			around, holder = o.around(around)
		}
		found := o.candidates(a, at, around, e)
		switch isKeyOfMap := len(at) == len(around)+stepLength && holder.Previous.Kind() == model.Map; {
		case isKeyOfMap || !holder.Branch:
			a.entries[at] = e
		case len(found) == 1:
			a.entries[found[0]] = e
		case len(found) == 0 && e.stored == absent:
			missing[at] = e
		case !e.inStep() || e.unverified:
			a.unclear = append(a.unclear, around)
		}
	}
	// An item that state lacks keeps its place, unless another was found there. It may have been edited, or be missing still.
	for at, e := range missing {
		_, isTaken := a.entries[at]
		leaf, exists := o.allLeaves()[at]
		isVacant := exists && e.fits(leaf.Previous)
		if stillCounts := isVacant || e.since != 0; stillCounts && !isTaken {
			a.entries[at] = e
		}
	}
}

// mayBe reports whether a leaf has the value by which the entry can be recognised.
func (e entry) mayBe(leaf model.Leaf) bool {
	// Every new item is absent from state, and every dropped one from the configuration, so absence tells none apart.
	if e.stored == absent && isItem(leaf.Path) {
		if e.asked == absent {
			return e.was.is(leaf.Previous) || e.was.is(leaf.Live)
		}
		return e.fits(leaf.Previous) && e.isAskedAt(leaf)
	}
	hasUnverifiedEdit := e.unverified && e.isAskedAt(leaf)
	return e.stored == mixed || e.fits(leaf.Previous) || hasUnverifiedEdit
}

// isOutside reports whether an item, or a map in one, lacks the entry's stored value. So does one that has taken the position of the entry's own.
func (e entry) isOutside(holder model.Leaf) bool {
	if len(holder.Path.Steps()) <= 1 {
		return false
	}
	isRecognisable := !e.stored.blank() && e.stored != mixed && e.stored != unsettled && e.stored != anyValue
	holdsParts := isItem(holder.Path) || !holder.Previous.Scalar()
	return isRecognisable && holdsParts && !e.isSomewhereIn(holder.Previous)
}

func (e entry) isAskedAt(leaf model.Leaf) bool { return stillAsks(e.asked, diffAt(leaf)) }

func diffAt(leaf model.Leaf) *model.Diff {
	return &model.Diff{Path: leaf.Path, Previous: leaf.Previous, Live: leaf.Live, Desired: leaf.Desired}
}

// around returns the nearest place above a lost one that the plan still has.
func (o *Object) around(at place) (nearest place, leaf model.Leaf) {
	for above := range at.enclosing() {
		if found, exists := o.allLeaves()[above]; exists {
			nearest, leaf = above, found
		}
	}
	return nearest, leaf
}

// candidates returns the free places in a list that a lost entry may have now: those of the same name and value,
// or else in an item that has become one leaf, because it is added or removed as a whole.
func (o *Object) candidates(a *survey, lost, list place, e entry) []place {
	var alike, unedited, inside []place
	_, name := lost.cut()
	for at, leaf := range o.allLeaves() {
		other, listed := a.entries[at]
		if isTaken := listed && !other.isPlain(); isTaken || !at.isBelow(list) {
			continue
		}
		sameName := isItem(leaf.Path) || strings.HasSuffix(string(at), string(name))
		switch {
		case len(at) < len(lost) && !leaf.Branch && e.isSomewhereIn(leaf.Previous):
			inside = append(inside, at+lost[len(at):])
		case len(at) != len(lost) || !sameName || !e.mayBe(leaf):
		case e.isAskedAt(leaf) && !leaf.Previous.Equal(leaf.Desired):
			unedited = append(unedited, at)
		case e.stored != absent && e.stored != mixed:
			alike = append(alike, at)
		}
	}
	for _, found := range [][]place{unedited, alike} {
		if len(found) > 0 {
			return found
		}
	}
	return inside
}

func isItem(path model.Path) bool {
	return !path.Steps()[len(path.Steps())-1].IsNamed()
}

func (e entry) isSomewhereIn(whole model.Value) bool {
	return slices.ContainsFunc(align.Fields(whole).Members(), func(part model.Value) bool { return e.stored.is(part) || e.isSomewhereIn(part) })
}

// allLeaves returns every place of the object, whether or not it differs.
func (o *Object) allLeaves() map[place]model.Leaf {
	if o.leaves == nil {
		change := *o.change
		if !align.HasAttributeDiffs(&change) {
			change.Action, change.Live = model.Update, firstSet(change.Live, change.Previous)
			change.Desired = firstSet(change.Desired, change.Live)
		}
		o.leaves = map[place]model.Leaf{}
		for _, leaf := range o.aligner.Leaves(&change) {
			o.leaves[placeOf(leaf.Path)] = leaf
		}
	}
	return o.leaves
}

func firstSet(first, second model.Value) model.Value {
	if first.Unset() {
		return second
	}
	return first
}
