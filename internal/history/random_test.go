package history_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/history/gittest"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// revision is a commit, with what it asks for.
type revision struct {
	*gittest.Commit
	stack
	parents []*revision
}

func (r *revision) ancestry() map[*revision]bool {
	seen := map[*revision]bool{}
	for queue := []*revision{r}; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]], queue = true, append(queue, queue[0].parents...)
		}
	}
	return seen
}

// team works on one stack at random, and knows the truth about it.
type team struct {
	random    *rand.Rand
	repo      gittest.Repo
	revisions []*revision
	// feature is nil while there is no such branch.
	main, feature, fork *revision
	// applied has what the configuration asked for when each leaf was last applied.
	applied, state, live numbers
	// past has the numbers that each leaf was ever given.
	past  map[leaf][]int
	fresh int
}

func newTeam(seed uint64) *team {
	t := &team{random: rand.New(rand.NewPCG(seed, 14)), past: map[leaf][]int{}, fresh: 1000}
	first := stack{numbers: numbers{}}
	t.add(first.numbers, services[0])
	t.add(first.numbers, services[1])
	t.main = t.commit("main", first)
	t.applied, t.state, t.live = maps.Clone(first.numbers), maps.Clone(first.numbers), maps.Clone(first.numbers)
	return t
}

func (t *team) chance(percent int) bool { return t.random.IntN(100) < percent }

// number returns a new number for a leaf, or now and then one that it had before.
func (t *team) number(l leaf, rollbacks int) int {
	if past := t.past[l]; len(past) > 0 && t.chance(rollbacks) {
		return past[t.random.IntN(len(past))]
	}
	t.fresh++
	t.past[l] = append(t.past[l], t.fresh)
	return t.fresh
}

func (t *team) add(to numbers, service string) {
	for p := range places {
		to[leaf{service, p}] = t.number(leaf{service, p}, 0)
	}
}

func (t *team) anyLeaf() leaf {
	return leaf{services[t.random.IntN(len(services))], place(t.random.IntN(int(places)))}
}

func (t *team) commit(branch string, s stack, parents ...*revision) *revision {
	var before files
	var commits []*gittest.Commit
	for _, parent := range slices.Backward(parents) {
		before, commits = parent.files(), slices.Insert(commits, 0, parent.Commit)
	}
	r := &revision{t.repo.Commit(branch, strconv.Itoa(len(t.revisions)), s.changedSince(before), commits...), s, parents}
	t.revisions = append(t.revisions, r)
	return r
}

func (t *team) edited(s stack) stack {
	s = s.clone()
	for range 1 + t.random.IntN(3) {
		switch l := t.anyLeaf(); {
		case !s.numbers.has(l.service):
			t.add(s.numbers, l.service)
		case t.chance(4) && l.service != services[0]:
			s.numbers.take(l.service, nil)
		case t.chance(12):
			s.layout++
		default:
			s.numbers[l] = t.number(l, 25)
		}
	}
	return s
}

// merged returns main with the feature's changes, which win a conflict.
func (t *team) merged() stack {
	s := t.main.clone()
	for _, service := range services {
		if t.feature.numbers.has(service) != t.fork.numbers.has(service) {
			s.numbers.take(service, t.feature.numbers)
		}
	}
	for l, n := range t.feature.numbers {
		if n != t.fork.numbers[l] && s.numbers.has(l.service) {
			s.numbers[l] = n
		}
	}
	return s
}

// apply applies some services. Either way it saves their outside changes into state.
func (t *team) apply(from *revision, targets []string, keepDrift bool) {
	for _, service := range targets {
		hotfixes := numbers{}
		for p := range places {
			if l := (leaf{service, p}); keepDrift && t.live[l] != t.applied[l] && from.numbers[l] == t.applied[l] {
				hotfixes[l] = t.live[l]
			}
		}
		t.applied.take(service, from.numbers)
		t.live.take(service, from.numbers)
		maps.Copy(t.live, hotfixes)
		t.state.take(service, t.live)
	}
}

func (t *team) step() {
	switch n := t.random.IntN(100); {
	case n < 28:
		t.main = t.commit("main", t.edited(t.main.stack), t.main)
	case n < 46 && t.feature == nil:
		t.fork, t.feature = t.main, t.commit("feature", t.edited(t.main.stack), t.main)
	case n < 46:
		t.feature = t.commit("feature", t.edited(t.feature.stack), t.feature)
	case n < 51 && t.feature != nil:
		t.main, t.feature = t.commit("main", t.merged(), t.main, t.feature), nil
	case n < 54 && t.feature != nil:
		t.main, t.feature = t.commit("main", t.merged(), t.main), nil // squashed
	case n < 57 && t.feature != nil:
		t.fork, t.feature = t.main, t.commit("feature", t.merged(), t.feature, t.main)
	case n < 59 && t.feature != nil:
		t.apply(t.feature, services, true)
	case n < 74:
		t.apply(t.main, services, t.chance(75))
	case n < 80:
		t.apply(t.main, []string{t.anyLeaf().service}, t.chance(50))
	case n < 84:
		t.state = maps.Clone(t.live) // -refresh-only
	default:
		if l := t.anyLeaf(); t.live.has(l.service) {
			t.live[l] = t.number(l, 25)
		}
	}
}

// review is one plan of the team's.
type review struct {
	*team
	t       *testing.T
	head    *revision
	onDisk  stack
	base    string
	shallow bool
}

func (t *team) review(test *testing.T, tally map[string]int) {
	r, branch := review{team: t, t: test, head: t.main}, "main"
	if t.feature != nil && t.chance(70) {
		r.head, branch, r.base = t.feature, "feature", "main"
	}
	dir := checkOut(test, &t.repo, branch)
	if r.shallow = r.base == "" && t.chance(15); r.shallow {
		dir = clone(test, dir, "--depth="+strconv.Itoa(1+t.random.IntN(5)))
	}
	if r.onDisk = r.head.stack; t.chance(20) {
		r.onDisk = t.edited(r.onDisk)
		write(test, dir, r.onDisk.changedSince(r.head.files()))
	}
	root := classify(test, planOf(t.state, t.live, r.onDisk.numbers), rootmodule.Options{Dir: filepath.Join(dir, "live"), Base: r.base})
	for i := range root.Diffs {
		if d := &root.Diffs[i]; d.Planned {
			tally[r.check(d)]++
		}
	}
}

func leafOf(d *model.Diff) leaf {
	service := d.Address.Block().Name
	if steps := d.Address.ModuleSteps(); len(steps) > 0 {
		service = steps[0].Key.Reveal()
	}
	return leaf{service, placesByDiff[d.Address.Type()+" "+d.Path.String()]}
}

// check fails the test for a wrong verdict, and returns what kind of diff and verdict it saw.
func (r review) check(d *model.Diff) string {
	l := leafOf(d)
	edited, drifted := r.onDisk.numbers[l] != r.applied[l], r.live[l] != r.applied[l]
	if d.Event() {
		drifted = false
	}
	fail := func(problem string) {
		r.t.Errorf("%s: %s: %s (%+v); applied %d, state %d, live %d, configured %d", d.ID, problem, d.Evidence, d.Cause, r.applied[l], r.state[l], r.live[l], r.onDisk.numbers[l])
	}
	// A state that equals the configuration hides that the outside caught up with an edit.
	if r.state[l] == r.onDisk.numbers[l] {
		return "fresh drift"
	}
	if d.Cause != nil && d.Certain && !r.isCause(d, l) {
		fail("that change did not make it")
	}
	wasAppliedHere := r.wasAsked(l, r.applied[l], r.head)
	switch {
	case d.Behind() && (r.base == "" || !d.Event() && !r.wasAsked(l, r.state[l], r.main)):
		fail("the base never asked for that")
	case d.Behind():
		return "behind"
	case d.Certain && d.Origin == model.Drift:
		fail("only the base proves drift that state has saved")
	case d.Certain && !edited && (!r.wasAsked(l, r.state[l], r.head) || r.stateHasEditAfter(d.Cause)):
		fail("nobody edited it")
	case d.Certain && !edited:
		return "limit: a rollback outside, taken for an edit"
	case doubt(d) == "never asked" && edited && !drifted && wasAppliedHere:
		fail("an edit is taken for drift")
	}
	verdict := map[bool]string{true: "certain " + d.Origin.String(), false: "uncertain " + d.Origin.String()}[d.Certain]
	switch {
	case r.shallow:
		return "shallow"
	case edited && drifted && r.state[l] != r.applied[l]:
		return "edit over saved drift: " + verdict
	case edited && !wasAppliedHere:
		return "applied from elsewhere: " + verdict
	case edited:
		return "edit: " + strings.Fields(verdict)[0]
	}
	return "saved drift: " + verdict
}

func (r review) wasAsked(l leaf, n int, by *revision) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(by.ancestry())), func(a *revision) bool { return a.numbers[l] == n })
}

func (r review) revisionOf(cause *model.Cause) *revision {
	if cause.Commit == "" {
		return &revision{stack: r.onDisk, parents: []*revision{r.head}}
	}
	return r.revisions[slices.IndexFunc(r.revisions, func(c *revision) bool { return c.Hash == cause.Commit })]
}

// isCause reports whether the named commit brought the value in, on the named line.
func (r review) isCause(d *model.Diff, l leaf) bool {
	made, want := r.revisionOf(d.Cause), r.onDisk.numbers[l]
	if d.Behind() {
		want = r.state[l]
	}
	if d.Event() {
		return !slices.ContainsFunc(made.parents, func(p *revision) bool { return p.numbers.has(l.service) == (want != 0) }) && made.numbers.has(l.service) == (want != 0)
	}
	lines := strings.Split(made.files()[d.Cause.File], "\n")
	isNew := !slices.ContainsFunc(made.parents, func(p *revision) bool { return p.numbers[l] == want })
	return isNew && made.numbers[l] == want && d.Cause.Line <= len(lines) && strings.Contains(lines[d.Cause.Line-1], strconv.Itoa(want))
}

// stateHasEditAfter reports whether state holds a number that first came with a commit after the cause.
func (r review) stateHasEditAfter(cause *model.Cause) bool {
	made := r.revisionOf(cause)
	for l, n := range r.state {
		first := slices.IndexFunc(r.revisions, func(c *revision) bool { return c.numbers[l] == n })
		if first >= 0 && r.revisions[first] != made && r.head.ancestry()[r.revisions[first]] && r.revisions[first].ancestry()[made] {
			return true
		}
	}
	return false
}

// TFSIFT_ROUNDS sets the number of repositories, and -v prints how each kind of diff was judged.
func TestNoCertainVerdictOnARandomRepositoryIsWrong(t *testing.T) {
	tally := map[string]int{}
	for seed := range enginetest.Rounds(t, 90) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			team, steps := newTeam(uint64(seed)), 5+seed%40
			if seed%30 == 29 {
				steps = 600 // about 300 commits
			}
			for range steps {
				team.step()
			}
			team.review(t, tally)
		})
	}
	for _, kind := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%5d  %s", tally[kind], kind)
	}
	// Saying nothing would never be wrong.
	if tally["edit: certain"] < 2*tally["edit: uncertain"] || tally["saved drift: uncertain drift"] < tally["saved drift: uncertain config"] {
		t.Errorf("history decides too little: %v", tally)
	}
}
