//go:build e2e

package e2e

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// This file says what can be known from the plan, the baseline and git, and so which questions are allowed.

// reason is why a question is allowed.
type reason string

const (
	// No evidence could spare these: they are choices.
	opaqueConflict    reason = "an edit and an outside change in one unknown value"
	readsKeptValue    reason = "a reader of a kept value changes beyond the review"
	destroysUsed      reason = "a kept value names an object that is destroyed"
	startsWithout     reason = "a replacement would lack a configured value that state lacks too"
	inputOverDrift    reason = "a new answer overwrites an outside change"
	inputBesideEdit   reason = "an edit and a new answer together force a replacement"
	inputBesideLookUp reason = "one opaque map has an edited data source and a new answer"

	undoesNewerWork reason = "the checkout lacks what was applied"
	unknownOutcome  reason = "an apply may have failed"
	unprovenOrigin  reason = "neither the baseline nor git has proof"
)

func (r reason) isAboutOrigin() bool {
	return r == undoesNewerWork || r == unknownOutcome || r == unprovenOrigin
}

// blindSpot is a history that leaves the same plan, baseline and commits as another, in which the other value is right.
type blindSpot string

const (
	unseenRequest   blindSpot = "applies of which no record is at hand changed what was asked for, and left state as it was"
	editOnlyInState blindSpot = "state has an edit that the object lacks, and nothing recorded the apply"
	savedRollback   blindSpot = "state has saved a rollback by hand, which git takes for an edit that waits"
)

// record is what the baseline has on a place.
type record struct {
	stored  string
	written expression
	// before is set while nobody has read the apply back. It is the record that holds if that apply failed.
	before *record
}

// records is never changed, since commits share it.
type records map[place]record

type evidence struct {
	// records is the baseline in state, or in main's file.
	records records
	// changedBy has the commit of the release that last changed each thing or found it in step.
	changedBy map[string]*commit
	// lastRelease is the last that the baseline has, and lastApplied the last commit whose edits were all applied.
	lastRelease, lastApplied *commit
}

func (r review) baseline() records {
	if r.store == fileStore {
		return r.head.file
	}
	return r.records
}

// leaveEvidence notes what a step records. It is called before the model takes the step's values.
func (r review) leaveEvidence(e expectation, before map[place]request, result, stored values) {
	if r.lastApplied = nil; r.fails == "" && r.intent != revertDrift {
		r.lastApplied = r.head
	}
	if !r.method.isRelease() || r.store == noStore || r.store == fileStore && !r.reachesMain {
		return
	}
	doubts := map[place]reason{}
	for _, p := range r.places {
		doubts[p], _ = r.doubt(p)
	}
	r.records, r.lastRelease = records{}, r.head
	for _, p := range r.places {
		id, known := place{p.thing, "id"}, record{stored: stored[p], written: r.applied[p].written}
		switch r.records[id] = (record{stored: stored[id]}); {
		case r.intent == revertDrift && r.kept[p] && e.mayAsk[p].isAboutOrigin():
			known = record{stored: unknown} // to leave it out with the edits does not say what it is
		case p.thing == r.fails && r.intent == applyAll && r.isPlanned(p) && doubts[p] != "":
			known = record{stored: unknown} // nobody was asked, and a failure proves nothing
		case r.kept[p] && isUnknown(r.desired[p]) && e.mayAsk[p].isAboutOrigin() && r.stored[p] == r.live[p]:
			known = record{stored: unknown} // no plan shows the value that is asked for
		case r.method == unrecordedPlan && isUnknown(r.desired[p]):
			known = record{unknown, r.head.written[p], &record{stored: r.live[p], written: before[p].written}}
		case r.method == unrecordedPlan && result[p] != r.live[p]:
			known = record{result[p], r.head.written[p], &record{stored: r.live[p], written: before[p].written}}
		case r.method == recordedPlan && p.thing == r.fails && stored[p] != r.live[p]:
			known = record{stored[p], r.head.written[p], &record{stored: unknown}}
		}
		if known.before != nil && r.replaces(p.thing, result) {
			known.before.stored = unknown // that record is of the old object
		}
		r.records[p] = known
		waits := p.thing == r.fails || r.intent == revertDrift
		if !waits || result[p] != r.live[p] && slices.Contains(r.head.history(), r.changedBy[p.thing]) {
			r.changedBy[p.thing] = r.head
		}
	}
}

func (r review) allowances() expectation {
	e := expectation{keeps: maps.Clone(r.kept), mayAsk: map[place]reason{}, mustAsk: map[place]reason{}, untraceable: map[place]blindSpot{}, alsoRight: values{}}
	if !r.method.isRelease() || len(r.stored) == 0 {
		return e
	}
	var earlierDoubt reason
	for _, p := range r.places {
		if r.isPlanned(p) && r.intent != applyAll {
			e.mayAsk[p], e.untraceable[p] = r.doubt(p)
		}
		if r.isPlanned(p) && r.mayBeBehind(p) {
			e.mayAsk[p] = undoesNewerWork
		}
		if earlierDoubt = cmp.Or(e.mayAsk[p], earlierDoubt); isUnknown(r.desired[p]) && r.holdsDrift(p) {
			e.mayAsk[p] = earlierDoubt // whether its outside change stays depends on what it reads
		}
		if value, exists := r.secondRightValue(p); exists {
			e.alsoRight[p] = value
		}
		e.mustAsk[p] = r.neededQuestion(p)
		e.mayAsk[p] = cmp.Or(e.mustAsk[p], e.mayAsk[p], r.choice(p))
		if r.adopts(p) && e.mustAsk[p] == opaqueConflict {
			e.mustAsk[p] = ""
		}
	}
	maps.DeleteFunc(e.mustAsk, func(_ place, why reason) bool { return why == "" })
	return e
}

func (r review) adopts(p place) bool { return r.head.written[p] == expression{text: r.live[p]} }

// secondRightValue returns what an apply may leave at a place instead of the model's value.
func (r review) secondRightValue(p place) (value string, exists bool) {
	// To mix a map, tfsift may pin a reader of a kept value to the value that was accepted.
	if isMixed := slices.ContainsFunc(r.attributeOf(p), func(p place) bool { return r.kept[p] }); isMixed && r.choice(p) == readsKeptValue {
		return r.desired[p], true
	}
	// One commit has adopted a hotfix, and a later one asks for another value. That is an edit, whether or not the first was applied.
	adopts := func(c *commit) bool {
		return c.number > r.changedOutsideAt[p] && c.written[p] == expression{text: r.live[p]}
	}
	if r.kept[p] && r.isDrifted(p) && slices.ContainsFunc(r.head.history(), adopts) {
		return r.desired[p], true
	}
	// A hotfix that only an abandoned branch has adopted is still a hotfix.
	if r.applied[p].isAdopted && !r.contains(r.applied[p].in) && r.intent.keepsDrift() {
		return r.live[p], true
	}
	// A hotfix has just been taken back by hand. A rule need not keep its reader, which nobody changed outside.
	source := r.head.written[p].reads
	isTakenBack := source.field == "note" && r.stored[source] != r.live[source] && !r.isDrifted(source)
	if r.intent == keepByRule && r.kept[p] && !r.isDrifted(p) && isTakenBack {
		return r.desired[p], true
	}
	// A failed apply has asked for this answer already, so the hotfix came after it.
	if r.neededQuestion(p) == inputOverDrift && r.failedWith[p] == r.answer {
		return r.live[p], true
	}
	// An unknown map whose edits only adopt hotfixes has those edits already, so to keep all of it loses nothing.
	waits := func(p place) bool { return !r.adopts(p) && (r.isOwnEdit(p) || r.readsEdit(p)) }
	if r.neededQuestion(p) == opaqueConflict && !slices.ContainsFunc(r.sameDiff(p), waits) {
		return r.live[p], true
	}
	// A hotfix or a held answer may stay where an edit only puts off a data source, whose answer stays the same.
	isOnlyPutOff := func(p place) bool {
		return r.routes[p] == throughData && !r.isOwnEdit(p) && r.head.written[p].value(r.result()) == r.applied[p].value
	}
	isReachedByEdit := func(p place) bool { return r.isOwnEdit(p) || r.readsEdit(p) && !isOnlyPutOff(p) }
	if r.holds() && r.hasNewAnswer(p) && !slices.ContainsFunc(r.sameDiff(p), isReachedByEdit) {
		return r.live[p], true
	}
	return r.live[p], isOnlyPutOff(p) && r.neededQuestion(p) == opaqueConflict
}

func (r review) neededQuestion(p place) reason {
	switch overwritesDrift := r.intent.keepsDrift() && r.isPlanned(p) && r.isDrifted(p) && !r.kept[p]; {
	case overwritesDrift && isUnknown(r.desired[p]):
		return opaqueConflict
	case overwritesDrift && r.hasNewAnswer(p) && !r.isOwnEdit(p):
		return inputOverDrift
	case r.isPlanned(p) && r.isSeenToBeBehind(p):
		return undoesNewerWork
	}
	return ""
}

// choice returns why the operator may be asked about a place, however well its origin is known.
func (r review) choice(p place) reason {
	getsThirdValue := func(p place) bool { return !isUnknown(r.desired[p]) && r.exact[p] != r.desired[p] }
	followsKeptValue := func(p place) bool { return r.exact[p] != r.live[p] && getsThirdValue(p) }
	onlyFollowsKeptValues := r.intent.keepsDrift() && !r.edited[p]
	answerMoved := r.head.written[p].reads == latest && (r.hasNewAnswer(p) || r.stored[latest] != r.answer)
	isKeptUser := func(user place) bool {
		return r.kept[user] && strings.Contains(r.live[user], r.live[place{p.thing, "id"}])
	}
	isEditedLookUp := func(p place) bool { return r.routes[p] == throughData && r.isOwnEdit(p) }
	switch {
	case p.thing == outputs && r.intent == revertDrift && isEditedLookUp(p):
		return readsKeptValue
	case r.intent == applyAll || p.thing == outputs:
	case followsKeptValue(p), r.exact[p] != r.live[p] && onlyFollowsKeptValues,
		r.intent == revertDrift && isUnknown(r.desired[p]) && slices.ContainsFunc(r.places, followsKeptValue):
		return readsKeptValue
	case p.field == "zone" && r.replaces(p.thing, r.exact) && slices.ContainsFunc(r.places, isKeptUser):
		return destroysUsed
	case r.kept[p] && r.live[p] == "" && r.stored[p] == "" && r.replaces(p.thing, r.exact):
		return startsWithout
	case p.field == "zone" && answerMoved && r.isOwnEdit(p):
		return inputBesideEdit
	case p.isTag() && r.unknownMap[p.thing] && answerMoved && slices.ContainsFunc(r.attributeOf(p), isEditedLookUp):
		return inputBesideLookUp
	case p.isTag() && r.unknownMap[p.thing] && r.isOwnEdit(p) && r.head.written[p] == expression{r.applied[p].written.text, latest}:
		return inputBesideLookUp // it looks just like a new answer that a refresh has stored
	case p.isTag() && r.unknownMap[p.thing] && r.outputsInDoubt && r.hasNewAnswer(p) && slices.ContainsFunc(r.attributeOf(p), r.isOwnEdit):
		return inputBesideLookUp // a refresh has stored the new answer
	case r.intent == revertDrift && r.isDrifted(p) && r.followsNewAnswer(p),
		r.isDrifted(p) && !r.kept[p] && !r.isOwnEdit(p) && r.followsNewAnswer(p):
		return inputOverDrift
	}
	return ""
}

// followsNewAnswer reports whether a place reads a new answer, or a place that does. An unknown value follows all of the thing that it reads.
func (r review) followsNewAnswer(p place) bool {
	written := r.head.written[p]
	if written.isLiteral() || written.reads == latest {
		return r.hasNewAnswer(p)
	}
	if isUnknown(r.desired[p]) {
		return slices.ContainsFunc(r.placesOf(written.reads.thing), r.followsNewAnswer)
	}
	return r.followsNewAnswer(written.reads)
}

// recordOf returns the record that holds, now that state shows what became of a plan.
func (r review) recordOf(p place) (recorded record, exists bool) {
	recorded, exists = r.baseline()[p]
	if recorded.before != nil && recorded.stored != r.stored[p] {
		return *recorded.before, exists
	}
	return recorded, exists
}

// doubt returns why a planned change cannot be proven, or else why its proof is false.
func (r review) doubt(p place) (reason, blindSpot) {
	written, stored := r.head.written[p], r.stored[p]
	recorded, isRecorded := r.recordOf(p)
	// The baseline has one fingerprint for each attribute, and none of an object that was replaced unseen.
	isKnown := isRecorded && !slices.ContainsFunc(append(r.attributeOf(p), place{p.thing, "id"}), r.hasChangedUnseen)
	isReplacedUnseen := func(thing string) bool {
		return r.baseline()[place{thing, "id"}].stored != r.stored[place{thing, "id"}]
	}
	looksEdited := isKnown && recorded.written != written
	mayBeRolledBack := looksEdited && !r.isOrdinaryEdit(p) && r.gitHas(p, stored) && slices.ContainsFunc(r.places, r.hasChangedUnseen)
	switch {
	case p == extra && stored == "" && slices.ContainsFunc(thingNames, isReplacedUnseen):
		return unprovenOrigin, "" // the apply that replaced it may have created this one too
	case p.thing == outputs && r.store == stateStore:
		return "", ""
	case p.thing == outputs && (written.reads == latest || r.routes[p] == throughData):
		return unprovenOrigin, ""
	case p.thing == outputs:
		return "", ""
	case r.baseline()[p].stored == unknown && r.live[p] != stored:
		return unknownOutcome, ""
	case isKnown && recorded.before != nil && r.live[p] != stored:
		return unknownOutcome, ""
	case isKnown && recorded.written == written && r.wasAdoptedUnseen(p):
		return unprovenOrigin, ""
	case mayBeRolledBack && r.isOwnEdit(p):
		return unprovenOrigin, ""
	case mayBeRolledBack:
		return unprovenOrigin, unseenRequest // git need not show the apply that the baseline has missed
	case isKnown && (recorded.written != written) != r.isOwnEdit(p):
		return "", unseenRequest
	case isKnown:
		return "", ""
	case stored == r.desired[p]:
		otherPartDiffers := func(other place) bool { return other != p && r.live[other] != r.stored[other] }
		mayHaveRecordedValue := recorded.stored == r.live[p] || slices.ContainsFunc(r.attributeOf(p), otherPartDiffers)
		return r.doubtOfOutsideChange(p, isRecorded && mayHaveRecordedValue)
	case written.value(r.stored) == stored && r.live[p] != stored:
		_, spot := r.doubtOfOutsideChange(p, isRecorded)
		return unprovenOrigin, spot
	case isRecorded && recorded.written == written:
		return unprovenOrigin, ""
	case r.isOrdinaryEdit(p):
		return "", ""
	case !r.edited[p] && r.gitHas(p, stored):
		return unprovenOrigin, savedRollback
	}
	return unprovenOrigin, ""
}

// doubtOfOutsideChange is for an object that differs from both state and the configuration, as it also does after a failed apply.
func (r review) doubtOfOutsideChange(p place, hasRecordedValue bool) (reason, blindSpot) {
	history := r.visibleHistory()
	beforeEdit := slices.IndexFunc(history, func(c *commit) bool { return c.written[p] != r.head.written[p] })
	asksLive := func(c *commit) bool { return c.written[p].value(r.live) == r.live[p] }
	switch {
	case hasRecordedValue, beforeEdit >= 0 && asksLive(history[beforeEdit]):
		return unknownOutcome, ""
	case slices.ContainsFunc(history, asksLive) && r.isDrifted(p) && !r.edited[p]:
		return unknownOutcome, ""
	case slices.ContainsFunc(history, asksLive):
		return unknownOutcome, editOnlyInState // state may seem to show that the edits were applied apart
	case !r.head.written[p].isLiteral() && !r.shallow && !r.isDrifted(p):
		return unknownOutcome, editOnlyInState // the edit is one of what it reads, and git need not find it
	case r.edited[p] || !r.isDrifted(p):
		return "", editOnlyInState
	}
	return "", ""
}

// wasAdoptedUnseen reports whether git shows that a commit since the last recorded release asked for an outside change.
func (r review) wasAdoptedUnseen(p place) bool {
	last := r.lastRelease
	if r.store == fileStore {
		last = r.head.fileOf
	}
	return slices.ContainsFunc(r.visibleHistory(), func(c *commit) bool {
		adopts := func(value string) bool { return value != r.desired[p] && c.written[p] == expression{text: value} }
		return c != r.head && !slices.Contains(last.history(), c) && slices.ContainsFunc([]string{r.stored[p], r.live[p]}, adopts)
	})
}

func (r review) hasChangedUnseen(p place) bool {
	recorded, _ := r.recordOf(p)
	return recorded.stored != r.stored[p]
}

// isOrdinaryEdit reports whether a full clone's last commit changes a literal, and all before it was applied.
func (r review) isOrdinaryEdit(p place) bool {
	parent := r.head.parent
	looksApplied := func(p place) bool { return r.isOwnEdit(p) && r.desired[p] == r.stored[p] }
	return !r.shallow && parent != nil && parent == r.lastApplied && !slices.ContainsFunc(r.places, looksApplied) && r.head.written[p].isLiteral() && !isUnknown(r.desired[p]) &&
		r.routes[p] != throughData && parent.written[p] == expression{text: r.stored[p]} && r.live[p] == r.stored[p]
}

func (r review) visibleHistory() []*commit {
	if r.shallow {
		return []*commit{r.head}
	}
	return r.head.history()
}

func (r review) gitHas(p place, value string) bool {
	return slices.ContainsFunc(r.visibleHistory(), func(c *commit) bool { return c.written[p].value(r.stored) == value })
}

// contains reports whether the checkout has a commit's work, be it squashed.
func (r review) contains(work *commit) bool {
	return work == nil || slices.ContainsFunc(r.head.history(), func(c *commit) bool { return c == work || c.squashOf == work })
}

// mayBeBehind reports whether an edit is of an object whose last change the checkout lacks, or cannot be known to have.
func (r review) mayBeBehind(p place) bool {
	last := r.changedBy[p.thing]
	if last == nil || !r.edited[p] {
		return !r.contains(last) && r.isDrifted(p) && !r.head.written[p].isLiteral()
	}
	destroys := r.replaces(p.thing, r.desired) || p == extra && r.desired[p] == ""
	looksBehind := r.head.number < r.lastRelease.number || destroys && last.branch != r.head.branch
	// After a squash, only a commit that git can evaluate shows that the work is here.
	gitCannotExplain := !r.head.written[p].isLiteral() || !r.applied[p].written.isLiteral() || r.routes[p] == throughData || !r.gitHas(p, r.stored[p])
	isSquashed := !slices.Contains(r.head.history(), last)
	return !r.contains(last) || r.shallow && looksBehind || !r.shallow && isSquashed && gitCannotExplain
}

// isSeenToBeBehind reports whether the baseline in state shows that the step would undo an edit which the checkout lacks.
func (r review) isSeenToBeBehind(p place) bool {
	work, recorded := r.applied[p].in, r.records[p]
	if r.store != stateStore || p.thing == outputs || !r.isOwnEdit(p) || r.kept[p] || r.contains(work) || r.contains(r.changedBy[p.thing]) {
		return false
	}
	isInStep := recorded.stored == r.stored[p] && recorded.written == r.applied[p].written && !r.isDrifted(p) && !r.applied[p].isAdopted
	if r.shallow {
		return isInStep && r.head.number < r.lastRelease.number
	}
	return isInStep && !r.gitHas(p, r.stored[p])
}
