//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
)

// This file draws what a team does. Like the model, it runs no program, so a whole round is known before it is played.

// profile says what may happen in a round.
type profile struct {
	name   string
	steps  int
	stores []store
	// plain adds applies and refreshes that tfsift does not see, and saved plans that nobody records.
	plain bool
	// branches adds applies from a branch, and from an old commit.
	branches bool
}

// store is where the baseline is kept.
type store string

const (
	noStore    store = "no baseline"
	fileStore  store = "baseline in the file"
	stateStore store = "baseline in state"
)

// method is how a step is run.
type method string

const (
	tfsiftApply    method = "tfsift apply"
	recordedPlan   method = "saved plan with record"
	unrecordedPlan method = "saved plan without record"
	engineApply    method = "plain apply"
	engineRefresh  method = "plain refresh"
)

func (m method) isRelease() bool { return m != engineApply && m != engineRefresh }

// intent is what the operator wants of a step.
type intent string

const (
	keepByFlag  intent = "keep drift by a selection"
	keepByRule  intent = "keep drift by a rule"
	revertDrift intent = "only revert drift"
	applyAll    intent = "apply all"
)

func (i intent) keepsDrift() bool { return i == keepByFlag || i == keepByRule }

type commit struct {
	tag, branch string
	number      int
	parent      *commit
	// squashOf is the branch's commit that this one repeats.
	squashOf *commit
	written  configuration
	// file is what its baseline file has, and fileOf the release that left that file.
	file   records
	fileOf *commit
}

// history returns the commit and its ancestors.
func (c *commit) history() (all []*commit) {
	for ; c != nil; c = c.parent {
		all = append(all, c)
	}
	return all
}

// step is one run from a fresh clone, with what comes before it.
type step struct {
	commits []*commit
	outside values
	// answer is that of the data source. With holdsInputs, a selection or rule that keeps drift also holds a new answer back.
	answer      string
	holdsInputs bool
	head        *commit
	shallow     bool
	method      method
	intent      intent
	// fails is the thing whose update fails, and storesFailure says that state takes that update all the same.
	fails         string
	storesFailure bool
	// reachesMain is set if the baseline file that the run leaves gets committed there.
	reachesMain bool
	expectation
}

// round is a team's history.
type round struct {
	*graph
	profile profile
	store   store
	hasRule bool
	steps   []*step
	// covers has the kinds of event that were drawn.
	covers map[string]bool

	model   *teamModel
	main    *commit
	commits int
}

// answers are those that the data source gives. They recur, as when an image is withdrawn.
var answers = []string{"image1", "image2", "image3", "image4"}

func drawRound(p profile, seed int) *round {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(p.steps)))
	g, first := drawGraph(random)
	r := &round{graph: g, profile: p, store: pick(random, p.stores), hasRule: g.oneIn(3), covers: map[string]bool{}}
	r.model = newTeamModel(g, r.store)
	s := &step{method: tfsiftApply, intent: r.usualIntent(), answer: answers[0], holdsInputs: g.oneIn(2), reachesMain: true}
	r.model.live[latest] = s.answer
	if r.store == noStore {
		s.method = engineApply
	}
	if r.store == fileStore {
		s.method = recordedPlan
	}
	r.main = r.commit(s, "main", first)
	s.expectation, r.steps = r.model.run(s), []*step{s}
	for range p.steps {
		r.drawStep()
	}
	return r
}

func (r *round) usualIntent() intent {
	if r.hasRule {
		return keepByRule
	}
	return keepByFlag
}

// commit adds one on top of main, and makes it the step's head.
func (r *round) commit(s *step, branch string, written configuration) *commit {
	r.commits++
	s.head = &commit{
		tag: "c" + strconv.Itoa(r.commits), number: r.commits, branch: branch, parent: r.main, written: written,
		file: r.model.records, fileOf: r.model.lastRelease,
	}
	s.commits = append(s.commits, s.head)
	return s.head
}

func (r *round) drawStep() {
	s := &step{shallow: r.oneIn(2), method: r.drawMethod(), intent: r.usualIntent(), outside: r.drawOutsideChanges(), reachesMain: true}
	last := r.steps[len(r.steps)-1]
	if s.answer, s.holdsInputs = last.answer, last.holdsInputs; r.oneIn(3) {
		s.answer = pick(r.random, answers)
	}
	if !r.hasRule && r.oneIn(4) {
		s.holdsInputs = !s.holdsInputs
	}
	for p, value := range s.outside {
		r.model.live[p], r.model.changedOutsideAt[p] = value, r.commits
	}
	r.model.live[latest] = s.answer
	switch {
	case last.head.branch != "main" && last.reachesMain:
		r.main = r.commit(s, "main", last.head.written)
		r.main.squashOf = last.head
		r.covers["branch squashed"] = true
	case last.head.branch != "main":
		r.covers["branch abandoned"] = true
	}
	switch mayLeaveMain := r.profile.branches && s.method.isRelease(); {
	case mayLeaveMain && r.oneIn(5):
		r.commit(s, "branch-"+strconv.Itoa(r.commits), r.drawEdits())
		s.reachesMain = r.oneIn(2)
	case mayLeaveMain && r.main.parent != nil && r.oneIn(6):
		s.head, s.reachesMain = pick(r.random, r.main.parent.history()), false
		r.covers["rollback by checkout"] = true
	case r.main.parent != nil && r.oneIn(7):
		r.main = r.commit(s, "main", r.main.parent.written)
		r.covers["rollback by revert"] = true
	default:
		r.main = r.commit(s, "main", r.drawEdits())
	}
	r.drawIntent(s)
	if review := r.model.review(s); review.appliesNothing() && review.mayNeedPlan() {
		s.method = recordedPlan
	}
	r.drawFailure(s)
	review := r.model.review(s)
	for _, p := range r.places {
		if review.kept[p] {
			r.covers[string(s.intent)], r.covers[string(r.store)] = true, true
		}
		if s.method.isRelease() && review.hasNewAnswer(p) && p.thing != outputs {
			r.covers[fmt.Sprintf("new answer: edited %v, held %v", review.isOwnEdit(p), review.holds())] = true
		}
	}
	s.expectation, r.steps = r.model.run(s), append(r.steps, s)
	r.covers[string(s.method)], r.covers[fmt.Sprint("shallow clone: ", s.shallow)] = true, true
	for _, why := range s.mustAsk {
		r.covers[string(why)] = true
	}
}

func (r *round) drawMethod() method {
	methods := []method{tfsiftApply, tfsiftApply, tfsiftApply, tfsiftApply, tfsiftApply, tfsiftApply, recordedPlan, unrecordedPlan, engineApply, engineRefresh}
	if !r.profile.plain {
		methods = methods[:slices.Index(methods, unrecordedPlan)]
	}
	return methods[r.random.IntN(len(methods))]
}

func (r *round) drawIntent(s *step) {
	switch {
	case !s.method.isRelease(), !r.hasRule && r.oneIn(8):
		s.intent = applyAll
	case !r.hasRule && r.oneIn(7) && r.model.review(s).canRevertDrift():
		s.intent = revertDrift
	}
}

func (r *round) drawFailure(s *step) {
	isSeen := s.method == tfsiftApply
	if s.method == engineRefresh || !isSeen && !r.profile.plain || !r.oneIn(4) {
		return
	}
	if s.fails = r.model.review(s).lastUpdate(); s.fails != "" {
		s.storesFailure = r.oneIn(2)
		r.covers[fmt.Sprint("failed apply: stored ", s.storesFailure)] = true
	}
}

// drawOutsideChanges changes about one value of a step: to a new one, or back to one that a commit asked for.
func (r *round) drawOutsideChanges() values {
	changes := values{}
	for _, p := range r.places {
		if p.thing == outputs || !r.oneIn(20) {
			continue
		}
		earlier := pick(r.random, r.main.history()).written[p]
		switch {
		case p == extra && r.model.live[p] != "":
			changes[p], r.covers["object deleted outside"] = "", true
		case p == extra:
		case earlier.isLiteral() && earlier.text != r.model.live[p] && !r.oneIn(3):
			changes[p], r.covers["rollback by hand"] = earlier.text, true
		default:
			changes[p] = r.newText("outside")
		}
	}
	return changes
}

// drawEdits changes about two expressions of main's.
func (r *round) drawEdits() configuration {
	written := maps.Clone(r.main.written)
	for _, p := range r.places {
		switch e, live := written[p], r.model.live[p]; {
		case p == extra:
			if r.oneIn(6) {
				written[p] = expression{text: map[string]string{"": extra.thing}[e.text]}
			}
		case p.thing != outputs && r.model.isDrifted(p) && r.oneIn(5):
			written[p], r.covers["hotfix adopted"] = expression{text: live}, true
		case e.reads == latest && r.oneIn(6):
			written[p] = expression{r.newText("edit"), latest}
		case !r.oneIn(map[bool]int{true: 40, false: 12}[p.field == "zone"]):
		case r.oneIn(4):
			written[p] = pick(r.random, r.main.history()).written[p]
		case e.text != "" && r.oneIn(4):
			written[p] = expression{e.text, pick(r.random, sourcesOf(p))}
		default:
			written[p] = expression{r.newText("edit"), e.reads}
		}
	}
	return written
}
