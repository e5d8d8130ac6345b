//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// TestRandomReaders plays releases of a root module whose things read one another, directly and through locals,
// data sources and modules. It draws edits and outside changes, applies one kind without the other, and reads the
// remote objects and the outputs. What they should be follows from the draw alone.
func TestRandomReaders(t *testing.T) {
	playRounds(t, func(t *testing.T, s *enginetest.Stack, random *rand.Rand) {
		r := readersRound{t: t, Stack: s, graph: drawGraph(random), intent: intent(random.IntN(3)), lastSeen: map[string]enginetest.Thing{}}
		r.setUp()
		for range 1 + random.IntN(2) {
			if !r.release() {
				break
			}
		}
	})
}

// intent is what the operator wants of each release.
type intent int

const (
	shipEditsByFlag intent = iota
	shipEditsUnderRule
	revertDriftOnly
)

var selections = map[intent][]string{
	shipEditsByFlag: {"--ignore", "origin:drift"},
	revertDriftOnly: {"--accept", "origin:drift"},
}

type readersRound struct {
	t *testing.T
	*enginetest.Stack
	*graph
	intent intent
	// lastSeen has each thing as the last release left it. That is what the readers of a deleted one get.
	lastSeen map[string]enginetest.Thing
	// confirmed has the differences that the operator has confirmed in this release, and kept the selectors that they answered with --ignore.
	confirmed string
	kept      []string
	// unsettled has the things that were missing before this release, or had an edit waiting in themselves or in what they read.
	unsettled map[string]bool
}

// setUp applies the graph, and leaves tfsift no evidence, a baseline, or a git history.
func (r readersRound) setUp() {
	r.Write("echo/main.tf", echoModule)
	r.Write("main.tf", r.configuration())
	r.useState("own")
	r.Run("apply", "-input=false", "-auto-approve")
	switch r.random.IntN(3) {
	case 0:
		r.Tfsift("record").Exits(0)
	case 1:
		enginetest.Require(r.t, "git")
		r.Shell("git init -q && git add main.tf echo && git -c user.name=Test -c user.email=test@example.test commit -qm Start").Exits(0)
	}
	if r.intent == shipEditsUnderRule {
		r.Tfsift("rule", "add", "origin:drift", "--reason", "Outside changes stay").Exits(0)
	}
}

func (r readersRound) useState(name string) {
	r.Run("init", "-input=false", "-reconfigure", "-backend-config=path="+name+".tfstate")
}

// release reports whether another can follow.
func (r readersRound) release() bool {
	maps.Copy(r.lastSeen, r.Things())
	r.drawChanges()
	was := r.snapshot()
	if r.intent == shipEditsUnderRule && slices.ContainsFunc(r.slots, (*slot).edited) {
		r.checkFails()
	}
	if r.oneIn(8) {
		r.applyFromAnotherState()
		return false
	}
	result := r.apply(was)
	now := r.snapshot()
	r.t.Logf("%s\nbefore: %v\nafter: %v\n%s", r.Read("main.tf"), was, now, result.Output())
	if result.Code != 0 {
		if len(was.things) == len(thingNames) {
			r.t.Error("tfsift refused, although no object is missing that an accepted change could wait for")
		}
		r.t.Log("outcome: refused")
		return false
	}
	r.t.Log("outcome: applied")
	r.unsettled = r.unsettledThings(was)
	for _, thing := range thingNames {
		r.compareThing(thing, was, now)
	}
	for _, s := range r.slotsOf(outputs) {
		// A plan with targets leaves out an output that reads a missing object.
		if len(now.things) == len(thingNames) || now.outputs[s.field] != was.outputs[s.field] {
			r.compareSlot(s, was, now)
		}
	}
	return !r.t.Failed() && len(now.things) == len(thingNames)
}

func (r readersRound) drawChanges() {
	for _, s := range r.slots {
		if s.written.text != "" && r.oneIn(map[bool]int{true: 4, false: 16}[s.written.thing != ""]) {
			r.edit(s)
			r.t.Logf("edited: %s, from %s", s, s.applied.hcl())
		}
		if s.thing != outputs && r.oneIn(8) {
			s.drifted = true
			r.Change(s.thing, func(thing *enginetest.Thing) { setField(thing, s.field, r.newText("outside")) })
		}
	}
	if r.oneIn(6) {
		r.Remove(pick(r.random, thingNames))
	}
	r.Write("main.tf", r.configuration())
}

// checkFails demands that no rule swallows an edit, with an engine and from plan JSON alone.
func (r readersRound) checkFails() {
	r.Run("plan", "-out=tfplan")
	r.Write("../elsewhere/plan.json", r.Run("show", "-json", "tfplan"))
	r.Write("../elsewhere/.tfsift.hcl", r.Read(".tfsift.hcl"))
	r.Tfsift("check", "tfplan").Exits(2)
	r.Tfsift("check", "-C", "../elsewhere", "plan.json").Exits(2)
}

// applyFromAnotherState applies a saved plan after the directory was initialised for a twin of its state.
func (r readersRound) applyFromAnotherState() {
	r.Run("plan", "-out=tfplan")
	twin := regexp.MustCompile(`"lineage": ?"[^"]*"`).ReplaceAllString(r.Read("own.tfstate"), `"lineage":"twin"`)
	r.Write("twin.tfstate", twin)
	r.useState("twin")
	result := r.Tfsift(append([]string{"apply", "tfplan", "--auto-approve"}, selections[r.intent]...)...)
	if r.Read("twin.tfstate") != twin {
		r.t.Errorf("the plan was applied to another state:\n%s", result.Output())
	}
	r.t.Log("outcome: another state")
}

var confirmToken = regexp.MustCompile(`--confirm (\S+)`)

// apply answers tfsift's questions truthfully, and confirms what it shows. A refusal must change nothing.
func (r *readersRound) apply(was snapshot) enginetest.Result {
	args := append([]string{"apply", "--auto-approve"}, selections[r.intent]...)
	for {
		result := r.Tfsift(args...)
		if result.Code == 0 {
			return result
		}
		if now := r.snapshot(); !reflect.DeepEqual(now, was) {
			r.t.Fatalf("tfsift refused, and yet changed\n%v\nto\n%v\n%s", was, now, result.Output())
		}
		token, answers := confirmToken.FindStringSubmatch(result.Output()), r.answers(result.Output())
		switch {
		case token != nil && r.confirmed == "":
			args, r.confirmed = append(args, "--confirm", token[1]), result.Output()
			r.t.Logf("asked: to confirm\n%s", result.Output())
		case len(answers) > 0 && !slices.Contains(args, answers[1]):
			args = append(args, answers...)
			r.t.Logf("asked: what to keep\n%s", result.Output())
		default:
			return result
		}
	}
}

var question = regexp.MustCompile(`--ignore '(address:[^']*)'`)

// answers keeps what the operator does not want changed, even if something else in the same map must wait for that.
func (r *readersRound) answers(questions string) (args []string) {
	for _, match := range question.FindAllStringSubmatch(questions, -1) {
		selector := match[1]
		slots := slices.DeleteFunc(slices.Clone(r.slots), func(s *slot) bool { return !s.pickedBy(selector) })
		if slices.ContainsFunc(slots, r.shouldStay) {
			args, r.kept = append(args, "--ignore", selector), append(r.kept, selector)
			continue
		}
		if args = append(args, "--accept", selector); r.intent != revertDriftOnly {
			args = append(args, "--accept", "address:*")
		}
	}
	return args
}

func (r readersRound) shouldStay(s *slot) bool {
	if r.intent == revertDriftOnly {
		return s.edited()
	}
	return s.drifted && !s.edited()
}

func (r readersRound) unsettledThings(was snapshot) map[string]bool {
	unsettled := map[string]bool{}
	for _, s := range r.slots {
		_, exists := was.things[s.thing]
		unsettled[s.thing] = unsettled[s.thing] || !exists || s.edited() || unsettled[s.written.thing]
	}
	return unsettled
}

// snapshot is the remote objects and the outputs at one time.
type snapshot struct {
	things  map[string]enginetest.Thing
	outputs map[string]string
}

func (r readersRound) snapshot() snapshot {
	var state struct {
		Outputs map[string]struct{ Value string }
	}
	if err := json.Unmarshal([]byte(r.Read("own.tfstate")), &state); err != nil {
		r.t.Fatal(err)
	}
	taken := snapshot{r.Things(), map[string]string{}}
	for name, output := range state.Outputs {
		taken.outputs[name] = output.Value
	}
	return taken
}

func (w snapshot) String() (text string) {
	for _, name := range slices.Sorted(maps.Keys(w.things)) {
		thing := w.things[name]
		text += fmt.Sprintf("\n  %s: %s, revision %d, zone %s, note %s, tags %v", name, thing.ID, thing.Revision, thing.Zone, thing.Note, thing.Tags)
	}
	return text + fmt.Sprintf("\n  outputs: %v", w.outputs)
}

func (w snapshot) of(s *slot) string {
	if s.thing == outputs {
		return w.outputs[s.field]
	}
	return fieldOf(w.things[s.thing], s.field)
}

func (r readersRound) compareThing(name string, was, now snapshot) {
	old, existed := was.things[name]
	thing, exists := now.things[name]
	slots := r.slotsOf(name)
	if !existed {
		// An operator who confirms a create that an accepted change depends on has asked for it.
		if !strings.Contains(r.confirmed, "fake_thing."+name+" (create)") {
			r.compareDeleted(name, exists)
		}
		for _, s := range slots {
			s.drifted, s.applied = false, s.written
		}
	}
	if !exists {
		if existed {
			r.t.Errorf("%s was destroyed", name)
		}
		return
	}
	for _, s := range slots {
		r.compareSlot(s, was, now)
	}
	// What reads an unknown value may be written or replaced, and come out the same.
	readsNothing := !slices.ContainsFunc(slots, func(s *slot) bool { return s.written.thing != "" })
	unchanged := old.Zone == thing.Zone && old.Note == thing.Note && maps.Equal(old.Tags, thing.Tags)
	if readsNothing && unchanged && (old.ID != thing.ID || old.Revision != thing.Revision) {
		r.t.Errorf("%s was written to, although nothing in it was accepted", name)
	}
}

// compareDeleted checks an object that was deleted outside. To create it again is an edit if its block was edited.
func (r readersRound) compareDeleted(name string, recreated bool) {
	slots := r.slotsOf(name)
	edited := slices.ContainsFunc(slots, (*slot).edited)
	if !edited && slices.ContainsFunc(slots, func(s *slot) bool { return s.written.thing != "" }) {
		return // an edit of what it reads may count as its own
	}
	if want := edited != (r.intent == revertDriftOnly); recreated != want {
		r.t.Errorf("%s was deleted outside, edited is %v, and created again is %v", name, edited, recreated)
	}
}

// compareSlot checks a slot's value, and notes what the release did to it.
func (r readersRound) compareSlot(s *slot, was, now snapshot) {
	valueIn := func(w snapshot) string {
		things := maps.Clone(r.lastSeen)
		maps.Copy(things, w.things)
		return s.written.value(things)
	}
	got, live, computed := now.of(s), was.of(s), valueIn(now)
	sourceChanged := computed != valueIn(was)
	allowed := []string{computed, live}
	switch {
	case r.wasConfirmed(s):
	case slices.ContainsFunc(r.kept, s.pickedBy):
		allowed = []string{live}
	case r.intent == revertDriftOnly && !s.edited() && r.mayConflict(s):
	case r.intent != revertDriftOnly && s.drifted && !s.edited() && sourceChanged && s.written.field == "note":
		// The plan shows that the configuration now asks for a third value. That is a conflict, and not drift.
	case r.shouldStay(s):
		allowed = []string{live}
	case s.edited(), s.drifted, sourceChanged && !r.wasConfirmed(&slot{thing: s.written.thing, field: s.written.field}):
		allowed = []string{computed}
	default:
		// A reader of a value that was kept, or that changed beyond the review, may follow it or stay.
	}
	if !slices.Contains(allowed, got) {
		r.t.Errorf("%s went from %q to %q, want one of %q", s, live, got, allowed)
	}
	if got == computed {
		s.applied, s.drifted = s.written, false
	}
}

// wasConfirmed reports whether the operator has agreed to whatever the new plan does to a slot, or to its whole map.
func (r readersRound) wasConfirmed(s *slot) bool {
	attribute, _, _ := strings.Cut(s.id(), "[")
	return regexp.MustCompile("(" + regexp.QuoteMeta(s.id()) + "|" + regexp.QuoteMeta(attribute) + ")[:,]").MatchString(r.confirmed)
}

// mayConflict reports whether a slot's diff may hold an edit too: one of what it reads, or of a tag that turns unknown with it.
func (r readersRound) mayConflict(s *slot) bool {
	if !s.isTag() || !r.unknownMap[s.thing] {
		return r.unsettled[s.written.thing]
	}
	tags := slices.DeleteFunc(r.slotsOf(s.thing), func(s *slot) bool { return !s.isTag() })
	return slices.ContainsFunc(tags, func(tag *slot) bool { return tag.written.thing != "" }) &&
		slices.ContainsFunc(tags, func(tag *slot) bool { return tag.edited() || r.unsettled[tag.written.thing] })
}
