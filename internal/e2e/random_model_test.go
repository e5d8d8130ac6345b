//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// This file says which values are right. It goes by what the team did, and not by what anyone could know of that.

// expectation is what a step must come to.
type expectation struct {
	want values
	// alsoRight has the places with a second right value, which needs no question.
	alsoRight values
	// keeps has the places whose planned change the operator does not want.
	keeps map[place]bool
	// mayAsk has the places about which a question is allowed, and mustAsk those where it is needed.
	mayAsk, mustAsk map[place]reason
	// untraceable has the places where all the evidence points the wrong way.
	untraceable map[place]blindSpot
}

// request is what an apply asked for at a place.
type request struct {
	written expression
	// value is what that gave. Reviewed is what it would have given, had nothing that it reads been kept.
	value, reviewed string
	// answer is the one that the data source gave, and source what had been asked for at the place that it reads.
	answer, source string
	// in is the commit that first had it applied.
	in *commit
	// isAdopted is set where it only wrote an outside change into the configuration.
	isAdopted bool
}

type teamModel struct {
	*graph
	store store
	// live is the remote objects, and stored is state.
	live, stored values
	applied      map[place]request
	// failedWith has the answer that the last failed apply of a place had.
	failedWith values
	// changedOutsideAt has the number of the last commit before each place's last outside change.
	changedOutsideAt map[place]int
	// creates and writes count them for each thing, and so give its id and revision.
	creates, writes map[string]int
	// outputsInDoubt is set from a failed apply or a refresh, which store some outputs, until all are applied again.
	outputsInDoubt bool
	evidence
}

func newTeamModel(g *graph, s store) *teamModel {
	m := &teamModel{graph: g, store: s, live: values{}, stored: values{}, applied: map[place]request{}, creates: map[string]int{}, writes: map[string]int{}}
	m.changedBy, m.failedWith, m.changedOutsideAt = map[string]*commit{}, values{}, map[place]int{}
	for _, thing := range thingNames {
		m.live[place{thing, "name"}] = thing
	}
	return m
}

func (m *teamModel) isDrifted(p place) bool { return m.live[p] != m.applied[p].value }

// unknown stands for a value that is known only after apply.
const unknown = "?"

func isUnknown(value string) bool { return strings.Contains(value, unknown) }

// review is a step's plan, with the truth about each change.
type review struct {
	*teamModel
	*step
	// desired is the plain engine's plan, and exact the one that leaves out what is kept.
	desired, exact values
	// asked is desired, but for the new answers that the step holds back.
	asked values
	// edited has the places to which an edit gives another value: their own, or one of what they read.
	edited, kept map[place]bool
}

func (m *teamModel) review(s *step) review {
	r := review{teamModel: m, step: s, edited: map[place]bool{}, kept: map[place]bool{}}
	r.desired = r.plan()
	if r.asked = r.desired; r.holds() {
		r.asked = r.planWithOldAnswers()
	}
	for _, p := range m.places {
		r.edited[p] = slices.ContainsFunc(r.sameDiff(p), func(p place) bool { return r.isOwnEdit(p) || r.readsEdit(p) })
	}
	for _, p := range m.places {
		r.kept[p] = r.isPlanned(p) && r.wantsToKeep(p)
	}
	r.exact = r.plan()
	return r
}

// sameDiff returns the places that are one diff with p. The tags of a map that is unknown can only be kept or applied together.
func (r review) sameDiff(p place) []place {
	if p.isTag() && r.unknownMap[p.thing] && isUnknown(r.desired[p]) {
		return r.attributeOf(p)
	}
	return []place{p}
}

func (r review) holdsDrift(p place) bool { return slices.ContainsFunc(r.sameDiff(p), r.isDrifted) }

func (r review) isPlanned(p place) bool { return r.desired[p] != r.live[p] }
func (r review) isOwnEdit(p place) bool { return r.head.written[p] != r.applied[p].written }

func (r review) holds() bool { return r.holdsInputs && r.intent.keepsDrift() }

func (r review) hasNewAnswer(p place) bool {
	return r.head.written[p].reads == latest && r.applied[p].written.reads == latest && r.applied[p].answer != r.answer
}

// planWithOldAnswers returns the plan in which only an edited expression gets the data source's new answer.
func (r review) planWithOldAnswers() values {
	s, head := *r.step, *r.head
	r.step, s.head, head.written = &s, &head, maps.Clone(head.written)
	for p, written := range head.written {
		if written.reads == latest && !r.isOwnEdit(p) {
			head.written[p] = expression{text: written.value(values{latest: r.applied[p].answer})}
		}
	}
	return r.plan()
}

// readsEdit counts a new answer as an edit, unless the step holds it back.
func (r review) readsEdit(p place) bool {
	written, last := r.head.written[p], r.applied[p]
	if !isUnknown(r.desired[p]) {
		return r.asked[p] != last.value && r.asked[p] != last.reviewed
	}
	changesByEdit := func(p place) bool { return r.edited[p] && r.isPlanned(p) }
	source := written.reads
	switch {
	case written.isLiteral():
		return false
	case source == latest:
		return r.hasNewAnswer(p) && !r.holds()
	case source.field != "note" && written.value(r.live) != last.value:
		return true
	case source.field == "note" && !r.isDrifted(source) && r.applied[source].value != last.source:
		return true
	case source.field == "revision" || r.routes[p] == throughData:
		return slices.ContainsFunc(r.placesOf(source.thing), changesByEdit)
	case source.field == "id":
		return changesByEdit(place{source.thing, "zone"})
	}
	return changesByEdit(source)
}

// wantsToKeep is the operator's wish. An edit beats an outside change, and a reader follows what it reads.
func (r review) wantsToKeep(p place) bool {
	switch r.intent {
	case applyAll:
		return false
	case revertDrift:
		followsItsSource := !r.isDrifted(p) && !r.isOwnEdit(p) && r.isPlanned(r.head.written[p].reads)
		isEdit, source := r.edited[p] && !followsItsSource, r.head.written[p].reads
		onlyCatchesUp := p.thing == outputs && !r.isPlanned(source) && r.live[source] == r.stored[source]
		return isEdit || onlyCatchesUp
	}
	// A reader that has followed a hotfix has an outside value of its own once the hotfix is gone.
	isLeftOver := p.thing != outputs && !isUnknown(r.desired[p]) && !r.isPlanned(r.head.written[p].reads)
	return !r.edited[p] && (r.holdsDrift(p) || isLeftOver || r.hasNewAnswer(p))
}

// canRevertDrift is false where an unknown value holds both an edit and an outside change, so that no value is the right one.
func (r review) canRevertDrift() bool {
	return !r.outputsInDoubt && !slices.ContainsFunc(r.places, func(p place) bool {
		return isUnknown(r.desired[p]) && (r.isDrifted(p) && r.edited[p] || p.isTag() && r.unknownMap[p.thing])
	})
}

// plan returns what the engine plans.
func (r review) plan() values {
	planned := maps.Clone(r.live)
	for _, thing := range append(slices.Clone(thingNames), extra.thing, outputs) {
		places := r.placesOf(thing)
		for _, p := range places {
			written := r.head.written[p]
			switch {
			case r.kept[p]:
			case r.routes[p] == throughData && planned[place{written.reads.thing, "revision"}] == unknown:
				planned[p] = unknown // a data source waits for any change of what it reads
			default:
				planned[p] = written.value(planned)
			}
		}
		if r.unknownMap[thing] && slices.ContainsFunc(places, func(p place) bool { return p.isTag() && isUnknown(planned[p]) }) {
			for _, name := range tagNames {
				planned[place{thing, name}] = unknown
			}
		}
		if r.replaces(thing, planned) {
			planned[place{thing, "id"}] = unknown
		}
		if r.changes(thing, planned) {
			planned[place{thing, "revision"}] = unknown
		}
	}
	return planned
}

func (r review) replaces(thing string, to values) bool {
	return to[place{thing, "zone"}] != r.live[place{thing, "zone"}]
}

func (r review) changes(thing string, to values) bool {
	return slices.Contains(thingNames, thing) && slices.ContainsFunc(r.placesOf(thing), func(p place) bool { return to[p] != r.live[p] })
}

// result returns what a successful apply leaves.
func (r review) result() values {
	result := maps.Clone(r.live)
	for _, thing := range append(slices.Clone(thingNames), extra.thing, outputs) {
		for _, p := range r.placesOf(thing) {
			if !r.kept[p] {
				result[p] = r.head.written[p].value(result)
			}
		}
		if r.changes(thing, result) {
			creates, writes := r.countsAfter(thing, result)
			result[place{thing, "id"}] = thing + "#" + strconv.Itoa(creates)
			result[place{thing, "revision"}] = result[place{thing, "id"}] + "." + strconv.Itoa(writes)
		}
	}
	return result
}

func (r review) countsAfter(thing string, result values) (creates, writes int) {
	if r.replaces(thing, result) {
		return r.creates[thing] + 1, 1
	}
	return r.creates[thing], r.writes[thing] + 1
}

// appliesNothing reports whether all that is planned is ignored. State then stays as it is.
func (r review) appliesNothing() bool {
	isAccepted := func(p place) bool { return r.isPlanned(p) && !r.kept[p] && r.edited[p] == (r.intent != revertDrift) }
	isKept := func(p place) bool { return r.kept[p] }
	return r.method == tfsiftApply && slices.ContainsFunc(r.places, isKept) && !slices.ContainsFunc(r.places, isAccepted)
}

// mayNeedPlan reports whether an apply of nothing would still move the readers of kept values, or store other dependencies.
func (r review) mayNeedPlan() bool {
	readsAnother := func(p place) bool { return r.head.written[p].reads != r.applied[p].written.reads }
	return !maps.Equal(r.exact, r.live) || slices.ContainsFunc(r.places, readsAnother)
}

// lastUpdate returns a thing whose failure holds up no other, or nothing.
func (r review) lastUpdate() (last string) {
	result := r.result()
	for _, thing := range thingNames {
		if r.replaces(thing, result) {
			return ""
		}
		if r.changes(thing, result) {
			last = thing
		}
	}
	return last
}

// run returns what a step must come to, and moves the model on to that.
func (m *teamModel) run(s *step) expectation {
	if s.method == engineRefresh {
		m.refresh(s)
		return expectation{want: m.checkable()}
	}
	r := m.review(s)
	e, result := r.allowances(), r.result()
	live, stored := maps.Clone(result), maps.Clone(result)
	for p := range result {
		outputWaits := p.thing == outputs && s.fails != "" && s.head.written[p].reads.thing == s.fails
		if p.thing != s.fails && !outputWaits {
			continue
		}
		m.failedWith[p] = s.answer
		isRefreshed := s.method == tfsiftApply && s.intent != applyAll && m.store != stateStore
		if live[p] = m.live[p]; !s.storesFailure || isRefreshed || outputWaits {
			stored[p] = m.live[p]
		}
	}
	if r.kept[extra] && live[extra] == "" {
		stored[extra] = m.stored[extra] // a plan with targets does not refresh it
	}
	if r.appliesNothing() {
		stored = m.stored
	}
	for _, thing := range thingNames {
		if r.changes(thing, live) {
			m.creates[thing], m.writes[thing] = r.countsAfter(thing, live)
		}
	}
	before := maps.Clone(m.applied)
	for _, p := range m.places {
		if last := before[p]; r.kept[p] && !r.edited[p] && !r.isDrifted(p) && !r.hasNewAnswer(p) && !isUnknown(r.asked[p]) {
			m.applied[p] = request{last.written, r.asked[p], r.asked[p], last.answer, m.applied[last.written.reads].value, last.in, last.isAdopted}
		}
		if last := m.applied[p]; !r.kept[p] && live[p] != result[p] && last.reviewed == result[p] {
			last.reviewed = last.value // it was accepted and has failed, so it still waits
			m.applied[p] = last
		}
		if r.kept[p] || live[p] != result[p] {
			continue
		}
		applied := request{s.head.written[p], live[p], r.asked[p], s.answer, m.applied[s.head.written[p].reads].value, before[p].in, before[p].isAdopted}
		if applied.written != before[p].written {
			applied.in, applied.isAdopted = s.head, live[p] == m.live[p]
		}
		m.applied[p] = applied
	}
	r.leaveEvidence(e, before, result, stored)
	keepsDoubtfulOutput := m.outputsInDoubt && slices.ContainsFunc(m.placesOf(outputs), func(p place) bool { return r.kept[p] })
	m.live, m.stored, m.outputsInDoubt = live, stored, s.fails != "" || keepsDoubtfulOutput
	e.want = m.checkable()
	return e
}

// refresh saves the live values. It also applies each output that reads only the data source, edited or not.
func (m *teamModel) refresh(s *step) {
	for _, p := range m.placesOf(outputs) {
		if written := s.head.written[p]; written.reads == latest {
			m.live[p] = written.value(m.live)
			m.applied[p] = request{written: written, value: m.live[p], reviewed: m.live[p], answer: s.answer, in: s.head}
		}
	}
	m.stored, m.outputsInDoubt = maps.Clone(m.live), true
}

func (m *teamModel) checkable() values {
	want := maps.Clone(m.live)
	maps.DeleteFunc(want, func(p place, _ string) bool { return p == latest || p.thing == outputs && m.outputsInDoubt })
	return want
}
