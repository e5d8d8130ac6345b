//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

var (
	mixed      = profile{name: "mixed", steps: 4, stores: []store{noStore, fileStore, stateStore}, plain: true, branches: true}
	onlyTfsift = profile{name: "only-tfsift", steps: 12, stores: []store{stateStore}}
	plainToo   = profile{name: "plain-too", steps: 13, stores: []store{stateStore}, plain: true}
	profiles   = []profile{mixed, onlyTfsift, plainToo}
)

// usualSeeds are the rounds that are played without TFSIFT_ROUNDS. Together they have every kind of event.
var usualSeeds = map[string][]int{
	mixed.name: {
		4, 58, 82, 185, 195,
		97, 144, // state stores a failed update of a reader
		366,  // a kept hotfix is unknown in every plan
		417,  // an output reads what the apply works out
		422,  // a squashed branch's apply has failed
		500,  // a knock-on hides a colleague's applied edit
		775,  // a refresh stores a new answer, beside an edit
		793,  // a refresh stores a hotfix on a deferred reader
		1014, // the update of a deferred reader fails behind kept drift
		1263, // a block is removed after a deletion outside, and added again
		1279, // a reader fails to follow a revert, in a saved plan
		1947, // only the targeted plan defers the read behind an edited output
	},
	plainToo.name: {
		5,   // saved drift lies behind a deferred read
		389, // a map that kept drift makes unknown gets a new answer, after a failed apply
	},
	onlyTfsift.name: {
		62,  // kept drift makes a reader unknown in every plan
		132, // a held answer is withdrawn, and its reader gets a hotfix
		140, // saved drift of the cause puts a data source off
		179, // an edit beside an input fails twice
		300, // an output follows an edit, and a failed apply has lost its old answer
		378, // the live value is the asked one, although state has another
		439, // so it is in a map that is unknown
		463, // an apply leaves out an edit and a new answer in one opaque map
		517, // a hotfix is adopted behind a deferred read, and taken back
		529, // the reader of a kept hotfix gets a hotfix
		543, // the reader of a hotfix fails to follow a new answer
		695, // the block of a deleted object is removed by an empty apply, and added again
		865, // an output's data source is edited, and even the plan without its causes defers it
	},
}

// TestRandomReaders plays a team's releases of a root module whose things read one another, each from a fresh clone.
// The draw alone says which values are right and which questions are allowed. Of what tfsift prints, the test reads only
// what it asks about, in order to check that it may, and to give the draw's answer.
func TestRandomReaders(t *testing.T) {
	t.Parallel()
	engines := []enginetest.Engine{enginetest.Terraform, enginetest.Tofu}
	for _, p := range profiles {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			counts := &tally{counts: map[string]int{}}
			t.Cleanup(func() { t.Log(counts) })
			for _, seed := range seedsOf(t, p) {
				t.Run(fmt.Sprintf("seed-%d", seed), func(t *testing.T) {
					t.Parallel()
					m := &player{t: t, Stack: enginetest.New(t, engines[seed%2]), round: drawRound(p, seed), tally: counts}
					m.play()
				})
			}
		})
	}
}

func seedsOf(t *testing.T, p profile) (seeds []int) {
	for seed := range enginetest.Rounds(t, 0) {
		seeds = append(seeds, seed)
	}
	if seeds == nil {
		return usualSeeds[p.name]
	}
	return seeds
}

func TestTheUsualSeedsCoverEveryKindOfEvent(t *testing.T) {
	missing := map[string]bool{}
	for seed := range 200 {
		maps.Copy(missing, drawRound(mixed, seed).covers)
	}
	for _, p := range profiles {
		for _, seed := range usualSeeds[p.name] {
			for event := range drawRound(p, seed).covers {
				delete(missing, event)
			}
		}
	}
	if len(missing) > 0 {
		t.Errorf("no usual seed has these: %q", slices.Sorted(maps.Keys(missing)))
	}
}

func TestTheDrawAllowsNoDoubtWhereTfsiftMakesEveryApply(t *testing.T) {
	for seed := range 100 {
		for i, s := range drawRound(onlyTfsift, seed).steps {
			if s.hasBlindSpot() || slices.ContainsFunc(slices.Collect(maps.Values(s.mayAsk)), reason.isAboutOrigin) {
				t.Errorf("step %d of seed %d allows %v and %v", i, seed, s.mayAsk, s.untraceable)
			}
		}
	}
}

// tally counts what happened in the rounds of one profile.
type tally struct {
	mutex  sync.Mutex
	counts map[string]int
}

func (c *tally) count(what string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.counts[what]++
}

func (c *tally) String() (text string) {
	for _, what := range slices.Sorted(maps.Keys(c.counts)) {
		text += fmt.Sprintf("\n%5d %s", c.counts[what], what)
	}
	return text
}

// player plays one round.
type player struct {
	t *testing.T
	*enginetest.Stack
	*round
	*tally
	repository string
	// story tells the steps so far, for the log.
	story string
	// file is the baseline file that the next commit gets.
	file string
	// asked has the places that the last release asked about.
	asked map[place]bool
	// ids has the model's name for each id, and creates counts the ids of each thing.
	ids     map[string]string
	creates map[string]int
}

func (m *player) play() {
	m.setUp()
	m.count("rounds")
	m.story = fmt.Sprint(m.Engine, ", ", m.store)
	for i, s := range m.steps {
		m.story += fmt.Sprintf("\nstep %d: %s, %s, at %s of %s, shallow %v, %s (held %v), outside %v, fails %q (stored %v)%s",
			i, s.method, s.intent, s.head.tag, s.head.branch, s.shallow, s.answer, s.holdsInputs, s.outside, s.fails, s.storesFailure, m.editsOf(s))
		m.prepare(s, i)
		output := m.runStep(s)
		goesOn := m.compare(s)
		if m.t.Failed() {
			m.t.Fatalf("%s\n%s\n%s", m.story, m.Read("main.tf"), output)
		}
		if !goesOn {
			return
		}
		if content, err := os.ReadFile(filepath.Join(m.Dir, baselineFile)); err == nil && m.store == fileStore && s.reachesMain {
			m.file = string(content)
		}
	}
}

func (m *player) editsOf(s *step) (text string) {
	for _, c := range s.commits {
		for _, p := range m.places {
			if c.parent != nil && c.written[p] != c.parent.written[p] {
				text += fmt.Sprintf("\n  %s edits %s from %s to %s", c.tag, p, c.parent.written[p].hcl(), c.written[p].hcl())
			}
		}
	}
	return text
}

func (m *player) setUp() {
	enginetest.Require(m.t, "git")
	m.repository, m.ids, m.creates = m.Dir, map[string]string{}, map[string]int{}
	// The first three save half the time. A pipeline's own variables would name its branch.
	m.Env = append(m.Env, "TF_DISABLE_PLUGIN_TLS=1", "GOGC=off", "GOMAXPROCS=1", "GITHUB_HEAD_REF=", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.test")
	m.Write("echo/main.tf", echoModule)
	m.Write("main.tf", m.mainTF(m.steps[0].head.written))
	if m.store == stateStore {
		m.Tfsift("init").Exits(0)
	}
	if m.hasRule {
		const rule = "rule %q {\n  selector = \"origin:%[1]s\"\n  reason = \"It stays\"\n}\n"
		rules := fmt.Sprintf(rule, "drift")
		if m.steps[0].holdsInputs {
			rules += fmt.Sprintf(rule, "input")
		}
		m.Write(".tfsift.hcl", rules)
	}
	m.Write(".gitignore", ".terraform/\n")
	m.Run("init", "-input=false")
	m.Shell("git init -q -b main").Exits(0)
}

// prepare makes a step's commits and outside changes, and goes into a fresh clone.
func (m *player) prepare(s *step, number int) {
	m.Dir = m.repository
	for _, c := range s.commits {
		if c.parent != nil {
			m.Shell("git checkout -q -B " + c.branch + " " + c.parent.tag).Exits(0)
		}
		m.Write("main.tf", m.mainTF(c.written))
		if m.file != "" {
			m.Write(baselineFile, m.file)
		}
		m.Shell(fmt.Sprintf(`export GIT_COMMITTER_DATE='%d +0000'; git add -A && git commit -q --allow-empty --date "$GIT_COMMITTER_DATE" -m %s && git tag %[2]s`,
			1_700_000_000+c.number*3600, c.tag)).Exits(0)
	}
	from, depth := s.head.tag, ""
	if slices.Contains(s.commits, s.head) {
		from = s.head.branch
	}
	if s.shallow {
		depth = "--depth 1"
	}
	m.Shell(fmt.Sprintf(`git clone -q %s --branch %s "file://$PWD" ../clone-%d && cp -RP .terraform ../clone-%[3]d`, depth, from, number)).Exits(0)
	m.Dir = filepath.Join(m.repository, "..", fmt.Sprint("clone-", number))
	m.Write("../latest.tfstate", fmt.Sprintf(latestState, s.answer))
	for p, value := range s.outside {
		if p == extra {
			m.Remove(p.thing)
		} else {
			m.Change(p.thing, func(thing *enginetest.Thing) { setField(thing, p.field, value) })
		}
	}
}

func setField(thing *enginetest.Thing, field, value string) {
	switch {
	case field == "zone":
		thing.Zone = value
	case field == "note":
		thing.Note = value
	case value == "":
		delete(thing.Tags, field)
	default:
		thing.Tags[field] = value
	}
}

var selections = map[intent][]string{keepByFlag: {"--ignore", "origin:drift"}, revertDrift: {"--accept", "origin:drift"}}

const outage = "the cloud is down"

// runStep returns what was printed, for the log.
func (m *player) runStep(s *step) string {
	if s.fails != "" {
		defer m.Fail(enginetest.Writing, s.fails, outage)()
	}
	if s.storesFailure {
		defer m.StoreFailures()()
	}
	apply := func(args ...string) enginetest.Result {
		return m.Finish(m.Command(string(m.Engine), append([]string{"apply", "-input=false", "-no-color"}, args...)...))
	}
	var result enginetest.Result
	var output string
	switch s.method {
	case engineRefresh:
		result = apply("-auto-approve", "-refresh-only")
	case engineApply:
		result = apply("-auto-approve")
	case tfsiftApply:
		result = m.release(s, "apply", "--auto-approve")
	default:
		output = m.release(s, "plan", "--out", "../exact.tfplan").Exits(0).Output()
		result = apply("../exact.tfplan")
	}
	if failed := result.Code != 0; failed != (s.fails != "") && !s.hasBlindSpot() {
		m.t.Errorf("the exit code is %d", result.Code)
	}
	if s.method == recordedPlan {
		m.Tfsift("record").Exits(0)
	}
	return output + result.Output()
}

func (e expectation) hasBlindSpot() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(e.untraceable)), func(b blindSpot) bool { return b != "" })
}

var (
	// A question names a diff, and has the selector that answers it. A difference that the check found has none.
	question     = regexp.MustCompile(`(?m)^  (?:fake_thing\.(\w+)|output\.(\w+))(?::(\w+)(?:\["(\w+)"\])?)?[ ,:].*(?:\n    to .*: --ignore '(.*)')?`)
	howToKeep    = regexp.MustCompile(`To keep it, add --ignore '(.*)'`)
	confirmToken = regexp.MustCompile(`--confirm (\S+)`)
)

// release runs tfsift until it has no more questions.
func (m *player) release(s *step, command ...string) enginetest.Result {
	args, asked := slices.Concat(command, selections[s.intent]), map[place]bool{}
	if s.intent == keepByFlag && s.holdsInputs {
		args = append(args, "--ignore", "origin:input")
	}
	m.asked = asked
	defer func() { m.countQuestions(s, asked) }()
	for range 4 {
		things := m.Things
		if len(m.ids) == 0 {
			things = func() map[string]enginetest.Thing { return nil } // there is no cloud yet
		}
		before := fmt.Sprint(things())
		result := m.Tfsift(args...)
		token := confirmToken.FindStringSubmatch(result.Stderr)
		if result.Code == 0 || token == nil {
			return result
		}
		if fmt.Sprint(things()) != before {
			m.t.Fatal("tfsift asked, and yet changed an object")
		}
		args = append(args, m.answers(s, result.Stderr, token[1], asked)...)
	}
	m.t.Fatal("the answers do not end the questions")
	return enginetest.Result{}
}

// answers returns the draw's answers, and notes what was asked. Differences are confirmed only once they no longer rest on a guess.
func (m *player) answers(s *step, text, token string, asked map[place]bool) (args []string) {
	matches := question.FindAllStringSubmatch(text, -1)
	hasQuestions := slices.ContainsFunc(matches, func(match []string) bool { return match[5] != "" })
	for _, match := range matches {
		selector := match[5]
		if hasQuestions && selector == "" {
			continue
		}
		places := m.placesNamed(match[1], match[2], match[3], match[4])
		if !slices.ContainsFunc(places, func(p place) bool { return s.mayAsk[p] != "" || s.untraceable[p] != "" }) && !s.hasBlindSpot() {
			m.t.Errorf("this question is not allowed:\n%s", match[0])
		}
		for _, p := range places {
			asked[p] = true
		}
		keeps, advice := slices.ContainsFunc(places, func(p place) bool { return s.keeps[p] }), howToKeep.FindStringSubmatch(match[0])
		switch {
		case keeps && advice != nil:
			args = append(args, "--ignore", advice[1])
		case selector == "":
		case keeps:
			args = append(args, "--ignore", selector)
		default:
			args = append(args, "--accept", selector)
		}
	}
	if len(matches) == 0 {
		m.t.Fatal("the question names no diff")
	}
	if len(args) == 0 {
		return []string{"--confirm", token}
	}
	return args
}

// placesNamed returns those of a diff: a tag, an attribute, an output, or all of a map or thing.
func (m *player) placesNamed(thing, output, attribute, key string) []place {
	if output != "" {
		return []place{{outputs, output}}
	}
	return slices.DeleteFunc(m.placesOf(thing), func(p place) bool {
		if attribute == "tags" {
			return !p.isTag() || key != "" && key != p.field
		}
		return attribute != "" && attribute != p.field
	})
}

func (m *player) countQuestions(s *step, asked map[place]bool) {
	m.count("releases")
	reasons := map[reason]bool{}
	for p := range asked {
		reasons[s.mayAsk[p]] = true
	}
	delete(reasons, "")
	for why := range reasons {
		m.count("releases asked because " + string(why))
	}
	if len(asked) > 0 {
		m.count("releases asked")
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(reasons)), reason.isAboutOrigin) {
		m.count("releases asked about an origin")
	}
}

// compare checks every value, and reports whether the round can go on. It cannot once a blind spot or a second right value has led it away from the draw.
func (m *player) compare(s *step) bool {
	got := m.observe()
	isAlsoRight := func(p place) bool {
		value, isListed := s.alsoRight[p]
		return isListed && got[p] == value
	}
	for p, why := range s.mustAsk {
		if !m.asked[p] && !s.hasBlindSpot() && !isAlsoRight(p) {
			m.t.Errorf("tfsift did not ask about %s, although %s", p, why)
		}
	}
	for _, p := range m.places {
		if want, isChecked := s.want[p]; isChecked && got[p] != want {
			if isAlsoRight(p) {
				m.count("rounds ended by a second right value")
				return false
			}
			if s.untraceable[p] == "" {
				break
			}
			m.t.Logf("%s is %q, not %q: %s\n%s", p, got[p], want, s.untraceable[p], m.story)
			m.count("wrong values because " + string(s.untraceable[p]))
			return false
		}
	}
	for p, want := range s.want {
		if got[p] != want {
			m.t.Errorf("%s is %q, want %q", p, got[p], want)
		}
	}
	return true
}

// observe reads the remote objects and the outputs, with the model's names for the ids.
func (m *player) observe() values {
	got := values{}
	for name, thing := range m.Things() {
		if m.ids[thing.ID] == "" {
			m.creates[name]++
			m.ids[thing.ID] = name + "#" + strconv.Itoa(m.creates[name])
		}
		fields := map[string]string{"name": name, "id": thing.ID, "revision": thing.ID + "." + strconv.Itoa(thing.Revision), "zone": thing.Zone, "note": thing.Note}
		maps.Copy(fields, thing.Tags)
		for field, value := range fields {
			got[place{name, field}] = value
		}
	}
	var state struct {
		Outputs map[string]struct{ Value string }
	}
	if err := json.NewDecoder(strings.NewReader(m.Read("../shared.tfstate"))).Decode(&state); err != nil {
		m.t.Fatal(err)
	}
	for name, output := range state.Outputs {
		got[place{outputs, name}] = output.Value
	}
	for p, value := range got {
		got[p] = thingID.ReplaceAllStringFunc(value, func(id string) string { return m.ids[id] })
	}
	return got
}

var thingID = regexp.MustCompile(`thing-\d+`)
