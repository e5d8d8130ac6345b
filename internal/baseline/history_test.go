package baseline_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// A cell is one thing about the simulated resource that can change by itself.
// It is named by its attribute and then its key or element. Zero is absent.
type cell string

type cells map[cell]int

var allCells = []cell{
	"size", "tags ka", "tags kb", "users ua", "users ub", "users uc", "rule ra", "rule rb", "policy pa", "policy pb",
}

func (c cell) split() (attribute, member string) {
	attribute, member, _ = strings.Cut(string(c), " ")
	return attribute, member
}

func (c cell) isIn(d *model.Diff) bool {
	attribute, member := c.split()
	return d.Path.Attribute() == attribute && (len(d.Path.Steps()) == 1 || strings.Contains(d.Path.String(), member))
}

func (cs cells) value() model.Value {
	var tags, policy []model.Entry
	var users, blocks []model.Value
	for _, c := range allCells {
		number := model.NumberValue(strconv.Itoa(cs[c]))
		switch attribute, member := c.split(); {
		case cs[c] == 0:
		case attribute == "tags":
			tags = append(tags, model.Entry{Key: member, Value: model.StringValue(number.Reveal())})
		case attribute == "policy":
			policy = append(policy, model.Entry{Key: member, Value: number})
		case attribute == "users":
			users = append(users, model.StringValue(member))
		case attribute == "rule":
			blocks = append(blocks, model.MapValue(model.Entry{Key: "name", Value: model.StringValue(member)}, model.Entry{Key: "port", Value: number}))
		}
	}
	size := model.NullValue()
	if cs["size"] != 0 {
		size = model.NumberValue(strconv.Itoa(cs["size"]))
	}
	// The fixed members keep the collections from ever being empty.
	policy = append(policy, model.Entry{Key: "fixed", Value: model.BoolValue(true)})
	return model.MapValue(
		model.Entry{Key: "id", Value: model.StringValue("thing-1")}, model.Entry{Key: "size", Value: size},
		model.Entry{Key: "tags", Value: model.MapValue(tags...)}, model.Entry{Key: "policy", Value: model.StringValue(model.MapValue(policy...).RevealJSON())},
		model.Entry{Key: "users", Value: model.ListValue(users...)}, model.Entry{Key: "rule", Value: model.ListValue(blocks...)},
	)
}

// baselineCopy is a world's baseline, with the configurations and states that it was written for.
type baselineCopy struct {
	content []byte
	stored  string
	moments []moment
}

type moment struct{ settled, state cells }

// world is a simulated engine and operator around the real classifier, rules and baseline.
type world struct {
	stores
	random *rand.Rand
	rules  *rules.Set
	log    *[]string

	config, state, remote cells
	// settled is the configuration as far as it has reached the remote object. A cell that differs is a pending edit.
	settled cells
	earlier map[cell][]int
	fresh   int
	// recordedWhole has the blocks that only the configuration or only the object had. Such a block
	// is recorded as one value, so once both have it and it is edited, its fields are a fair question.
	recordedWhole map[cell]bool

	baseline baselineCopy
	copies   []baselineCopy

	tally
}

// tally counts what happened. A doubt is a question about an edit that state has and the object does not.
type tally struct{ questions, doubts, edits, kept int }

// newWorld returns an environment. Its object has the same address and id as that of any other.
func newWorld(s stores, seed uint64, log *[]string) *world {
	selectors := []string{"address:sim_thing.a", "origin:drift", "type:sim_* origin:drift !path:id"}
	selector, err := model.ParseSelector(selectors[seed%uint64(len(selectors))])
	w := &world{
		stores: s, random: rand.New(rand.NewPCG(seed, 5)), rules: rules.NewSet(model.Rule{Name: "all", Selector: selector}),
		log: log, config: cells{}, earlier: map[cell][]int{}, recordedWhole: map[cell]bool{},
	}
	w.must(err)
	w.note("seed ", seed)
	for _, c := range allCells {
		w.config[c] = w.draw(c, 0) * w.random.IntN(2)
	}
	w.note("starts with ", w.config)
	w.state, w.remote, w.settled = maps.Clone(w.config), maps.Clone(w.config), maps.Clone(w.config)
	w.record()
	return w
}

func (w *world) failf(format string, values ...any) {
	w.t.Fatalf("%s\n%s\n%s", strings.Join(*w.log, "\n"), fmt.Sprintf(format, values...), *w.content)
}

func (w *world) note(values ...any) { *w.log = append(*w.log, w.lineage+": "+fmt.Sprint(values...)) }

// draw returns another value than current. Values recur, as they do when people copy and roll back.
func (w *world) draw(c cell, current int) int {
	switch attribute, _ := c.split(); {
	case attribute == "users":
		return 1 - current
	case current != 0 && w.random.IntN(4) == 0:
		return 0
	case w.random.IntN(4) == 0 && w.remote[c] != current:
		return w.remote[c]
	}
	w.fresh++
	return w.fresh
}

func (w *world) anyCell() cell { return allCells[w.random.IntN(len(allCells))] }

func (w *world) changeOutside() {
	c := w.anyCell()
	w.remote[c] = w.draw(c, w.remote[c])
	w.note("outside: ", c, " = ", w.remote[c])
}

func (w *world) edit() {
	c := w.anyCell()
	w.earlier[c] = append(w.earlier[c], w.config[c])
	w.config[c] = w.draw(c, w.config[c])
	w.note("edit: ", c, " = ", w.config[c])
}

func (w *world) rollBack() {
	if c := w.anyCell(); len(w.earlier[c]) > 0 {
		last := len(w.earlier[c]) - 1
		w.config[c], w.earlier[c] = w.earlier[c][last], w.earlier[c][:last]
		w.note("roll back: ", c, " = ", w.config[c])
	}
}

// absorb writes the remote values into state, as every apply does.
func (w *world) absorb() {
	w.state = maps.Clone(w.remote)
	for _, c := range allCells {
		if w.remote[c] == w.config[c] {
			w.settled[c] = w.config[c]
		}
	}
}

func (w *world) plainRefresh() {
	w.note("plain apply -refresh-only")
	w.absorb()
}

func (w *world) plainApply() {
	w.note("plain apply")
	w.remote = maps.Clone(w.config)
	w.absorb()
}

func (w *world) staleBaseline() {
	at := w.random.IntN(len(w.copies) + 1)
	w.note("baseline goes back to copy ", at)
	w.baseline = append(slices.Clip(w.copies), baselineCopy{})[at]
	*w.content, w.stored = w.baseline.content, w.baseline.stored
}

func (w *world) review() baseline.Recording { return w.stores.review(w.input(), w.rules) }

func (w *world) input() origin.Input {
	address, err := model.ParseAddress("sim_thing.a")
	w.must(err)
	change := model.Change{Address: address, Provider: "sim", Action: model.Update, Previous: w.state.value(), Live: w.remote.value(), Desired: w.config.value()}
	if change.Live.Equal(change.Desired) {
		change.Action = model.NoOp
	}
	set := func(element *model.Shape) *model.Shape {
		return &model.Shape{Form: model.SetForm, Settable: true, Element: element}
	}
	schemas := model.Schemas{"sim_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"users": set(nil), "rule": set(nil)}}}
	return origin.Input{Plan: &model.Plan{Changes: []model.Change{change}}, Schemas: schemas}
}

func (w *world) now() moment { return moment{maps.Clone(w.settled), maps.Clone(w.state)} }

// saved notes that the baseline was written for the present, and for the given moments that might have come instead.
func (w *world) saved(others ...moment) {
	w.baseline = baselineCopy{*w.content, w.stored, append(others, w.now())}
	w.copies = append(w.copies, w.baseline)
}

func (w *world) record() {
	w.note("tfsift record")
	recording := w.review()
	recording.After = baseline.Unseen
	w.write(recording.Plan, func(b *baseline.Baseline) { b.Record(recording) })
	w.saved()
}

// outcome is what the operator and the rules made of one cell's diffs.
type outcome struct{ applied, asked, left bool }

// decide answers questions truthfully, and now and then leaves an edit for later.
func (w *world) decide(verdicts []baseline.Decided) map[cell]outcome {
	outcomes := map[cell]outcome{}
	for i := range verdicts {
		v := &verdicts[i]
		if !v.Planned {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(allCells), func(c cell) bool { return !c.isIn(v.Diff) })
		o := outcome{applied: v.Ruling.Standing != model.Holds, asked: v.Ruling.Standing == model.Asks}
		switch {
		case o.asked:
			if v.By == model.ByBaseline && !v.Certain {
				w.doubts++
			} else if !slices.ContainsFunc(inside, func(c cell) bool { return w.recordedWhole[c] }) {
				w.questions++
			}
			v.Answer = model.Ignore
			if o.applied = slices.ContainsFunc(inside, w.pending); o.applied {
				v.Answer = model.Accept
			}
		case o.applied && w.random.IntN(5) == 0:
			o.applied, o.left = false, true
		}
		v.Applied = o.applied
		w.note("  ", v.ID, " ", v.Origin, " ", v.Ruling.Standing, " by ", v.By, fmt.Sprintf(" %+v", o))
		for _, c := range inside {
			outcomes[c] = o
		}
	}
	return outcomes
}

func (w *world) pending(c cell) bool { return w.config[c] != w.settled[c] }

// traceless reports whether a pending edit looks exactly like none: state already
// has its value, or the configuration and state are both back at what the baseline was written for.
func (w *world) traceless(c cell) bool {
	return w.state[c] == w.config[c] ||
		slices.ContainsFunc(w.baseline.moments, func(m moment) bool { return m.settled[c] == w.config[c] && m.state[c] == w.state[c] })
}

// applyMode says what else is part of a history.
type applyMode struct {
	// disturbed is set where plain applies and stale baselines are.
	disturbed bool
	// unread is set where nothing is read back: the engine applies a saved plan, or tfsift is killed.
	unread bool
}

// apply checks each cell. Some applies fail, and half of those leave the planned values in state all the same.
func (w *world) apply(mode applyMode) {
	fails, storesAnyway := w.random.IntN(8) == 0, w.random.IntN(2) == 0
	w.note("apply ", fmt.Sprintf("%+v", mode), " fails ", fails, " stores anyway ", storesAnyway)
	recording := w.review()
	outcomes := w.decide(recording.Diffs)
	w.expect(recording)
	reviewed, refreshed, planned := w.now(), moment{maps.Clone(w.settled), maps.Clone(w.remote)}, moment{maps.Clone(w.settled), maps.Clone(w.remote)}
	for _, c := range allCells {
		o := outcomes[c]
		if o.applied || w.remote[c] == w.config[c] {
			planned.settled[c], planned.state[c] = w.config[c], w.config[c]
		}
		w.applyCell(c, o, mode, fails)
	}
	if w.absorb(); fails && storesAnyway {
		w.state = maps.Clone(planned.state)
	}
	if mode.unread {
		w.saved(reviewed, refreshed, planned)
		return
	}
	var failure error
	if fails {
		failure = errors.New("the provider failed")
	}
	w.readBack(recording, w.input(), failure)
	w.saved()
}

func (w *world) applyCell(c cell, o outcome, mode applyMode, fails bool) {
	switch {
	case w.remote[c] == w.config[c], o.left:
	case !w.pending(c) && o.applied && !mode.disturbed:
		w.failf("the outside change to %s was reverted", c)
	case o.applied && !fails:
		w.remote[c] = w.config[c]
		w.edits++
	case o.applied:
	case w.pending(c) && (!mode.disturbed || !w.traceless(c)):
		w.failf("the edit of %s was swallowed without a question", c)
	default:
		w.settled[c] = w.config[c]
		w.kept++
	}
	isOnOneSide := (w.config[c] == 0) != (w.remote[c] == 0)
	w.recordedWhole[c] = strings.HasPrefix(string(c), "rule") && w.config[c] != w.remote[c] && (isOnOneSide || w.recordedWhole[c])
}

const historyLength = 40

// play runs histories, each of some environments that share a directory, and adds up what happened.
func play(t *testing.T, inState bool, environments int, events func(*world) []func()) (sum tally) {
	for seed := range uint64(enginetest.Rounds(t, 40)) {
		shared, log := newStores(t), new([]string)
		var worlds []*world
		for i := range environments {
			shared.inState, shared.lineage = inState, fmt.Sprint("state ", i)
			worlds = append(worlds, newWorld(shared, seed*uint64(environments)+uint64(i), log))
		}
		for range historyLength * environments {
			w := worlds[worlds[0].random.IntN(environments)]
			possible := events(w)
			possible[w.random.IntN(len(possible))]()
		}
		for _, w := range worlds {
			sum = tally{sum.questions + w.questions, sum.doubts + w.doubts, sum.edits + w.edits, sum.kept + w.kept}
		}
	}
	t.Logf("%+v", sum)
	if sum.edits == 0 || sum.kept == 0 {
		t.Error("the histories did not have both edits and outside changes")
	}
	return sum
}

// quietEvents is a team that applies only plans that tfsift made. Nothing may be asked but doubts.
func quietEvents(mode applyMode) func(*world) []func() {
	return func(w *world) []func() {
		apply := func() {
			// The file cannot tell whether a plan was applied that brings state back to the value it had.
			mayAsk := mode.unread && !w.inState
			if w.apply(mode); w.questions > 0 && !mayAsk {
				w.failf("a question was asked")
			}
		}
		return []func(){w.changeOutside, w.changeOutside, w.edit, w.edit, w.rollBack, apply, apply}
	}
}

func TestWithTfsiftAloneNothingIsRevertedOrAsked(t *testing.T) {
	onBothStores(t, func(t *testing.T, inState bool) {
		if sum := play(t, inState, 2, quietEvents(applyMode{})); sum.doubts > 0 {
			t.Errorf("%d edits were in doubt, although each apply was read back", sum.doubts)
		}
	})
}

func TestWithTheEnginesOwnApplyNothingIsRevertedOrSwallowed(t *testing.T) {
	onBothStores(t, func(t *testing.T, inState bool) { play(t, inState, 2, quietEvents(applyMode{unread: true})) })
}

func TestNoHistorySwallowsAnEdit(t *testing.T) {
	onBothStores(t, func(t *testing.T, inState bool) {
		sum := play(t, inState, 1, func(w *world) []func() {
			apply := func() { w.apply(applyMode{disturbed: true, unread: w.random.IntN(3) == 0}) }
			return []func(){
				w.changeOutside, w.changeOutside, w.edit, w.edit, w.rollBack, w.rollBack,
				apply, apply, w.plainApply, w.plainRefresh, w.staleBaseline, w.record,
			}
		})
		if sum.questions == 0 {
			t.Error("the histories had no questions")
		}
	})
}
