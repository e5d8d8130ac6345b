package persist

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rootmodule"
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

// baselineCopy is a baseline, with the configuration and state that it was written for.
type baselineCopy struct {
	content        []byte
	settled, state cells
}

// world is a simulated engine and operator around the real classifier, rules and baseline.
type world struct {
	t      *testing.T
	random *rand.Rand
	rules  *rules.Set
	log    []string

	config, state, remote cells
	// settled is the configuration as far as it has reached the remote object. A cell that differs is a pending edit.
	settled cells
	earlier map[cell][]int
	fresh   int
	// halfRemoved has the blocks whose removal was left unapplied. Such a block is recorded
	// as one value, so putting it back with other fields is a fair question.
	halfRemoved map[cell]bool

	baseline baselineCopy
	copies   []baselineCopy

	questions, edits, kept int
}

func newWorld(t *testing.T, seed uint64) *world {
	selectors := []string{"address:sim_thing.a", "origin:drift", "type:sim_* origin:drift !path:id"}
	selector, err := model.ParseSelector(selectors[seed%uint64(len(selectors))])
	w := &world{
		t: t, random: rand.New(rand.NewPCG(seed, 5)), rules: rules.NewSet(model.Rule{Name: "all", Selector: selector}),
		log: []string{fmt.Sprint("seed ", seed)}, config: cells{}, earlier: map[cell][]int{}, halfRemoved: map[cell]bool{},
	}
	w.must(err)
	for _, c := range allCells {
		w.config[c] = w.draw(c, 0) * w.random.IntN(2)
	}
	w.state, w.remote, w.settled = maps.Clone(w.config), maps.Clone(w.config), maps.Clone(w.config)
	w.record()
	return w
}

func (w *world) must(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) failf(format string, values ...any) {
	w.t.Fatalf("%s\n%s\n%s", strings.Join(w.log, "\n"), fmt.Sprintf(format, values...), w.baseline.content)
}

func (w *world) note(values ...any) { w.log = append(w.log, fmt.Sprint(values...)) }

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
}

func (w *world) review() (*baseline.Baseline, baseline.Recording) {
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
	r := &rootmodule.Root{Plan: &model.Plan{Changes: []model.Change{change}}}
	r.Baseline, err = baseline.Parse("baseline", w.baseline.content, "default")
	w.must(err)
	r.Classifier, err = origin.New(origin.Input{Plan: r.Plan, Schemas: schemas, Baseline: r.Baseline})
	w.must(err)
	r.Diffs = r.Classifier.Diffs()
	w.rules.Judge(r.Diffs, time.Now())
	recording := Recording(r, w.rules)
	recording.Config = nil
	return r.Baseline, recording
}

func (w *world) save(records *baseline.Baseline) {
	w.baseline = baselineCopy{records.Encode(), maps.Clone(w.settled), maps.Clone(w.state)}
	w.copies = append(w.copies, w.baseline)
}

func (w *world) record() {
	w.note("tfsift record")
	records, recording := w.review()
	records.Record(recording)
	w.save(records)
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
			if !slices.ContainsFunc(inside, func(c cell) bool { return w.halfRemoved[c] }) {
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
		w.note("  ", v.ID, " ", v.Origin, " ", v.Ruling.Standing, fmt.Sprintf(" %+v", o))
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
	return w.state[c] == w.config[c] || w.baseline.content != nil && w.baseline.settled[c] == w.config[c] && w.baseline.state[c] == w.state[c]
}

// tfsiftApply checks each cell. With disturbed, plain applies and stale baselines are part of the history.
func (w *world) tfsiftApply(disturbed bool) {
	w.note("tfsift apply")
	records, recording := w.review()
	outcomes := w.decide(recording.Diffs)
	var failure error
	if w.random.IntN(8) == 0 {
		failure = errors.New("the provider failed")
		w.note("  fails")
	}
	for _, c := range allCells {
		switch o := outcomes[c]; {
		case w.remote[c] == w.config[c], o.left:
		case !w.pending(c) && o.applied && !disturbed:
			w.failf("the outside change to %s was reverted", c)
		case o.applied && failure == nil:
			w.remote[c] = w.config[c]
			w.edits++
		case o.applied:
		case w.pending(c) && (!disturbed || !w.traceless(c)):
			w.failf("the edit of %s was swallowed without a question", c)
		default:
			w.settled[c] = w.config[c]
			w.kept++
		}
		w.halfRemoved[c] = strings.HasPrefix(string(c), "rule") && w.pending(c) && (w.config[c] == 0 || w.halfRemoved[c])
	}
	w.absorb()
	_, after := w.review()
	records.RecordApply(recording, after.View, failure)
	w.save(records)
}

func (w *world) run(steps int, events ...func()) {
	for range steps {
		events[w.random.IntN(len(events))]()
	}
}

const historyLength = 40

var histories = flag.Uint64("histories", 150, "how many random histories to try")

func TestWithTfsiftAloneNothingIsRevertedOrAsked(t *testing.T) {
	edits, kept := 0, 0
	for seed := range *histories {
		w := newWorld(t, seed)
		apply := func() { w.tfsiftApply(false) }
		w.run(historyLength, w.changeOutside, w.changeOutside, w.edit, w.edit, w.rollBack, apply, apply)
		if w.questions > 0 {
			w.failf("%d questions were asked", w.questions)
		}
		edits, kept = edits+w.edits, kept+w.kept
	}
	t.Logf("%d edits applied, %d outside changes kept", edits, kept)
	if edits == 0 || kept == 0 {
		t.Error("the histories did not have both edits and outside changes")
	}
}

func TestNoHistorySwallowsAnEdit(t *testing.T) {
	edits, questions := 0, 0
	for seed := range *histories {
		w := newWorld(t, seed)
		apply := func() { w.tfsiftApply(true) }
		w.run(historyLength, w.changeOutside, w.changeOutside, w.edit, w.edit, w.rollBack, w.rollBack,
			apply, apply, w.plainApply, w.plainRefresh, w.staleBaseline, w.record)
		edits, questions = edits+w.edits, questions+w.questions
	}
	t.Logf("%d edits applied, %d questions asked", edits, questions)
	if edits == 0 || questions == 0 {
		t.Error("the histories did not have both edits and questions")
	}
}
