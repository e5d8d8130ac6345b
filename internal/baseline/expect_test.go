package baseline_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

func TestEachOutcomeOfAPlanThatNobodyReadsBack(t *testing.T) {
	onBothStores(t, func(t *testing.T, inState bool) {
		const desired = "'v': 1, 'w': 3"
		b := newBench(t, "address:fake_thing.web")
		b.inState = inState
		b.record("'v': 1, 'w': 1", "'v': 1, 'w': 1", "'v': 1, 'w': 1")
		plan := b.change("'v': 1, 'w': 1", "'v': 2, 'w': 7", desired)
		b.expect(b.decide(plan, model.Undecided))
		if !inState {
			b.shows(plan, "v drift holds; w conflict lapsed")
		}
		for _, outcome := range []struct{ reason, state, live, desired, want string }{
			{"applied, then rolled back in the configuration", "'v': 2, 'w': 3", "'v': 2, 'w': 3", "'v': 1, 'w': 1", "v drift holds; w config lapsed"},
			{"applied or failed, then changed outside", "'v': 2, 'w': 3", "'v': 2, 'w': 5", desired, "v drift holds; w config? asks"},
			{"failed before it reached the object", "'v': 2, 'w': 7", "'v': 2, 'w': 7", desired, "v drift holds; w conflict lapsed"},
			{"failed and stored all the same, or undone outside", "'v': 2, 'w': 3", "'v': 2, 'w': 7", desired, "v drift holds; w config? asks"},
		} {
			t.Log(outcome.reason)
			b.shows(b.change(outcome.state, outcome.live, outcome.desired), outcome.want)
		}

		doubt := b.change("'v': 2, 'w': 3", "'v': 2, 'w': 7", desired)
		b.record("'v': 2, 'w': 3", "'v': 2, 'w': 7", desired)
		b.shows(doubt, "v drift holds; w config? asks")
		b.expect(b.decide(doubt, model.Ignore))
		b.shows(b.change("'v': 2, 'w': 7", "'v': 2, 'w': 7", desired), "v drift holds; w drift holds")
	})
}

func TestAPlanCarriesTheRecordOfWhatItCreatesOrMoves(t *testing.T) {
	b := newBench(t, "path:v")
	b.inState = true
	create := b.change("-", "-", "'v': 1")
	create.Desired = create.Desired.With("id", model.UnknownValue())
	b.expect(b.decide(create, model.Undecided))
	b.shows(b.change("'v': 1", "'v': 1", "'v': 2"), "v config lapsed")

	moving := b.change("'v': 1", "'v': 8", "'v': 1")
	renamed := b.change("'v': 8", "'v': 8", "'v': 1")
	renamed.Address, _ = model.ParseAddress("fake_thing.renamed")
	moving.Address, moving.MovedFrom = renamed.Address, moving.Address
	b.expect(b.decide(moving, model.Undecided))
	b.shows(renamed, "v drift holds")
}

func TestTheFileCountsBesideStateOnlyWhileItIsNewer(t *testing.T) {
	b := newBench(t, "path:v")
	b.inState = true
	b.record("'v': 1, 'w': 1", "'v': 1, 'w': 1", "'v': 1, 'w': 1")
	vouch := func(plan model.Change) {
		recording := b.review(plan)
		recording.Diffs[0].Answer = model.Ignore
		b.writeFile(recording.Plan, func(records *baseline.Baseline) { records.Record(recording) })
	}
	plan := b.change("'v': 1, 'w': 1", "'v': 1, 'w': 1", "'v': 2, 'w': 1")
	vouch(plan)
	b.shows(plan, "v drift holds")

	// A release from a checkout without the file stores another record, which wins.
	file := *b.content
	*b.content = nil
	b.record("'v': 1, 'w': 5", "'v': 1, 'w': 5", "'v': 1, 'w': 5")
	*b.content = file
	plan = b.change("'v': 1, 'w': 5", "'v': 1, 'w': 5", "'v': 2, 'w': 5")
	b.shows(plan, "v config lapsed")

	// An answer waits for as long as state has the record that it amends, and the next apply takes it in.
	*b.content = nil
	vouch(plan)
	file, *b.content = *b.content, nil
	b.record("'v': 1, 'w': 5", "'v': 1, 'w': 5", "'v': 1, 'w': 5")
	*b.content = file
	b.shows(plan, "v drift holds")
	b.expect(b.decide(plan, model.Undecided))
	*b.content = nil
	b.shows(plan, "v drift holds")

	// The file stays in the repository, and never counts again.
	*b.content = file
	b.record("'v': 1, 'w': 6", "'v': 1, 'w': 6", "'v': 1, 'w': 6")
	b.shows(b.change("'v': 1, 'w': 6", "'v': 1, 'w': 6", "'v': 2, 'w': 6"), "v config lapsed")
}

func TestAnAnswerDoesNotComeBackWithTheRecordThatItAmended(t *testing.T) {
	const asked, hotfix = "'v': 1, 'w': 1", "'v': 8, 'w': 1"
	b := newBench(t, "path:v")
	b.inState = true
	b.record(asked, asked, asked)
	before, saved := b.stored, b.change(hotfix, hotfix, asked)
	vouched := b.decide(saved, model.Ignore)
	b.writeFile(vouched.Plan, func(records *baseline.Baseline) { records.Record(vouched) })
	b.shows(saved, "v drift holds")
	b.shows(b.change("'v': 8, 'w': 5", "'v': 8, 'w': 5", "'v': 1, 'w': 5"), "v drift holds") // after a plain apply of w

	// A pipeline takes the answer in and leaves the file. Then someone reverts the hotfix.
	b.record(hotfix, hotfix, asked)
	if b.record(asked, asked, asked); b.stored != before {
		t.Fatalf("state has %q, want its first baseline again", b.stored)
	}
	b.shows(b.change(asked, asked, "'v': 2, 'w': 1"), "v config lapsed")
}

func TestARecordInStateThatCannotBeTrustedIsRefused(t *testing.T) {
	b := newBench(t)
	b.inState = true
	b.record("'v': 1", "'v': 1", "'v': 1")
	for stored, want := range map[string]string{
		"tfsift:4:abc":              "from a newer tfsift",
		b.stored[:len(b.stored)-8]:  "is damaged",
		model.BaselinePrefix + "2:": "is damaged",
	} {
		b.stored = stored
		if _, err := b.store(&model.Plan{}).Open(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", stored, err, want)
		}
	}
}

func TestAValueThatIsUnknownInEveryPlanIsLearnedFromItsApply(t *testing.T) {
	b := newBench(t, "path:v")
	unknownAfter := func(stored string) model.Change {
		c := b.change(stored, stored, "'v': 0")
		c.Desired = c.Desired.With("v", model.UnknownValue())
		return c
	}
	b.apply(unknownAfter("'v': 1"), model.Accept, unknownAfter("'v': 2"), nil)
	b.shows(b.change("'v': 2", "'v': 2", "'v': 3"), "v config lapsed")

	storedAllTheSame := unknownAfter("'v': 2")
	storedAllTheSame.Previous = storedAllTheSame.Previous.With("v", model.NumberValue("3"))
	recording := b.decide(unknownAfter("'v': 2"), model.Accept)
	b.expect(recording)
	b.shows(b.change("'v': 3", "'v': 2", "'v': 3"), "v config? asks")
	b.readBack(recording, b.input(storedAllTheSame), errors.New("failed"))
	b.shows(b.change("'v': 3", "'v': 2", "'v': 3"), "v config lapsed")
}

// writesAll is a configuration that sets every attribute.
type writesAll struct{ *bench }

func (writesAll) Setting(model.Address, model.Path) model.Setting {
	return model.Setting{Presence: model.Written, Value: model.UnknownValue()}
}

func TestAnApplyThatAdoptsAHotfixTakesTheObjectOver(t *testing.T) {
	for reason, test := range map[string]struct {
		first, second [3]string
		want          string
	}{
		"a new hotfix":         {[3]string{"1", "1", "1"}, [3]string{"1", "2", "2"}, "branch"},
		"one that state has":   {[3]string{"1", "2", "1"}, [3]string{"2", "2", "2"}, "branch"},
		"one that is reverted": {[3]string{"1", "2", "1"}, [3]string{"2", "1", "1"}, "main"},
	} {
		b := newBench(t)
		b.inState = true
		var last model.Change
		for i, values := range [][3]string{test.first, test.second} {
			last = b.change("'v': "+values[0], "'v': "+values[1], "'v': "+values[2])
			recording := b.decide(last, model.Ignore)
			recording.Config = writesAll{b}
			recording.Checkout = &baseline.Checkout{Apply: model.Apply{Branch: []string{"main", "branch"}[i]}, Contains: func(*model.Apply) bool { return true }}
			b.expect(recording)
		}
		recording := b.review(last)
		if got := recording.Reviewed.Of(recording.Aligner, &last).AppliedBy()[0].Branch; got != test.want {
			t.Errorf("after %s, the object is put down to %s", reason, got)
		}
	}
}

func TestAnObjectThatWentOutsideAndFromTheConfigurationIsNewWhenItReturns(t *testing.T) {
	b := newBench(t, "origin:drift")
	b.inState = true
	b.record("'v': 1", "'v': 1", "'v': 1")
	gone := b.change("'v': 1", "-", "-")
	gone.Action, gone.DriftOnly = model.NoOp, true
	b.expect(b.decide(gone, model.Undecided))
	if d := b.review(b.change("-", "-", "'v': 1")).Diffs[0]; d.Treatment() != model.AnEdit {
		t.Error(d.Evidence)
	}
}

func TestAnUnknownEditOfOneKeyCastsNoDoubtOnAnother(t *testing.T) {
	b := newBench(t, "path:v")
	b.inState = true
	const before, after = "'v': {'a': 1, 'b': 1}", "'v': {'a': 2, 'b': 1}"
	plan := b.change(before, before, before)
	plan.Action, plan.Desired = model.Update, plan.Desired.With("v", plan.Desired.Get("v").With("a", model.UnknownValue()))
	b.expect(b.decide(plan, model.Accept))
	b.shows(b.change(after, "'v': {'a': 2, 'b': 7}", after), `v["b"] drift holds`)
}

func TestAnIgnoredEditBesideAnUnknownKeyStillWaitsAfterAReplacement(t *testing.T) {
	b := newBench(t, "path:v")
	const before, after = "'v': {'a': 1}", "'v': {'a': 2}, 'id': 'new'"
	b.record(before, before, before)
	plan := b.change(before, before, "'v': {'b': 1}")
	plan.Action, plan.Desired = model.Replace, plan.Desired.With("id", model.UnknownValue()).With("v", plan.Desired.Get("v").With("a", model.UnknownValue()))
	recording := b.decide(plan, model.Accept)
	for i, d := range recording.Diffs {
		recording.Diffs[i].Applied = d.Path.String() != `v["b"]`
	}
	waiting := b.change(after, after, "'v': {'a': 2, 'b': 1}, 'id': 'new'")
	b.finish(recording, waiting, nil)
	b.shows(waiting, `v["b"] config lapsed`)
}

func TestAHeldAnswerIsRememberedWhileStateMayStillHaveIt(t *testing.T) {
	for decision, want := range map[model.Decision]bool{model.Ignore: true, model.Accept: false} {
		b := newBench(t)
		b.inState, b.ignored = true, []model.Path{}
		moved := b.change("'v': 1, 'w': 1", "'v': 1, 'w': 1", "'v': 2, 'w': 1")
		held := b.decide(moved, model.Ignore)
		held.Diffs[0].Verdict = model.Verdict{Origin: model.Input, Certain: true}
		b.expect(held)
		b.expect(b.decide(b.change("'v': 1, 'w': 1", "'v': 1, 'w': 2", "'v': 1, 'w': 1"), decision))
		again := b.review(moved)
		if _, same := again.Reviewed.Of(again.Aligner, &moved).HeldBack(again.Diffs[0].Diff); same != want {
			t.Errorf("after a plan without it, with the decision to %s, held is %v", decision, same)
		}
	}
}

func TestANewAnswerThatFailedIsNoOutsideChange(t *testing.T) {
	b := newBench(t, "path:v")
	b.record("'v': 1", "'v': 1", "'v': 1")
	recording := b.decide(b.change("'v': 1", "'v': 1", "'v': 2"), model.Accept)
	recording.Diffs[0].Verdict = model.Verdict{Origin: model.Input, Certain: true}
	b.finish(recording, b.change("'v': 2", "'v': 1", "'v': 2"), errors.New("failed"))
	b.shows(b.change("'v': 2", "'v': 1", "'v': 2"), "v config lapsed")
	b.shows(b.change("'v': 2", "'v': 1", "'v': 3"), "v config lapsed")
}

func TestAnOutsideChangeOfAnUnknownMapIsRecordedByKey(t *testing.T) {
	b := newBench(t, "path:v")
	const asked, live = "'v': {'a': 1, 'b': 1}", "'v': {'a': 1, 'b': 7}"
	b.record(asked, asked, asked)
	plan := b.change(asked, live, asked)
	plan.Desired = plan.Desired.With("v", model.UnknownValue())
	b.expect(b.decide(plan, model.Ignore))
	b.shows(b.change(live, live, "'v': {'a': 2, 'b': 1}"), `v["a"] config lapsed; v["b"] drift holds`)
}

func TestAnApplyWithTargetsDoesNotPassForOneOfTheWholeConfiguration(t *testing.T) {
	onBothStores(t, func(t *testing.T, inState bool) {
		b := newBench(t)
		b.inState = inState
		first := strings.Repeat("a", 40)
		for _, step := range []struct {
			commit    string
			whole     bool
			lastWhole string
		}{{first, true, ""}, {"bbb", false, first}, {"ccc", false, first}, {"ccc", true, ""}} {
			recording := b.review(b.change("'v': 1", "'v': 1", "'v': 1"))
			b.now = b.now.Add(time.Hour)
			recording.Whole = step.whole
			recording.Checkout = &baseline.Checkout{Apply: model.Apply{Commit: step.commit, Time: b.now}, Contains: func(*model.Apply) bool { return true }}
			b.write(recording.Plan, func(records *baseline.Baseline) { records.RecordEmptyApply(recording) })
			loaded := b.load(recording.Plan)
			if last, whole := loaded.LastApply(), cmp.Or(loaded.LastWholeApply(), &model.Apply{}); last.Commit != step.commit || whole.Commit != step.lastWhole {
				t.Errorf("after %+v the last apply is of %q, and the last whole one of %q", step, last.Commit, whole.Commit)
			}
		}
	})
}
