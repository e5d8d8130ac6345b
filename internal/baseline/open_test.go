package baseline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

const ownRule, openedRule = "{'name': 'https', 'port': 443}", "{'name': 'ssh', 'port': 22}"

// group is an object whose rules the configuration leaves to the provider.
func group(release int, rules ...string) string {
	return fmt.Sprintf("'release': %d, 'rule': [%s]", release, strings.Join(rules, ", "))
}

// release applies an edit of the release number, which saves the live rules into state.
func (b *bench) release(number int, stored, live []string) {
	after := group(number, live...)
	b.apply(b.change(group(number-1, stored...), group(number-1, live...), after), model.Undecided, b.change(after, after, after), nil)
}

// alarms returns the outside changes that would fail a check, with the day on which each was first seen.
func (b *bench) alarms(number int, stored, live []string) string {
	var found []string
	for _, d := range b.review(b.change(group(number, stored...), group(number, live...), group(number, live...))).Diffs {
		if d.Origin == model.Drift && !d.DealtWith && d.Ruling.Standing != model.Holds {
			found = append(found, strings.TrimSuffix(fmt.Sprint(d.Path, " ", d.Outside(), " ", d.Since.Format("01-02")), " 01-01"))
		}
	}
	return strings.Join(found, "; ")
}

func TestAnOutsideChangeStaysOpenUntilItIsDealtWith(t *testing.T) {
	closed, opened := []string{ownRule}, []string{ownRule, openedRule}
	for _, test := range []struct {
		reason        string
		before, after []string
		want          string
	}{
		{"added", closed, opened, `rule["ssh"] added 01-31`},
		{"removed", opened, closed, `rule removed 01-31`},
		{"changed", closed, []string{"{'name': 'https', 'port': 80}"}, `rule["https"].port changed 01-31`},
	} {
		t.Run(test.reason, func(t *testing.T) {
			onBothStores(t, func(t *testing.T, inState bool) {
				b := newBench(t)
				b.inState = inState
				b.record(group(1, test.before...), group(1, test.before...), group(1, test.before...))
				b.release(2, test.before, test.after)
				b.now = b.now.Add(72 * time.Hour)
				b.release(3, test.after, test.after)
				if got := b.alarms(3, test.after, test.after); got != test.want {
					t.Errorf("two releases later the alarms are %q, want %q", got, test.want)
				}
				if got := b.alarms(3, test.after, test.before); got != "" {
					t.Errorf("once it is reverted, the alarms are %q", got)
				}
				b.release(4, test.after, test.before)
				if got := b.alarms(4, test.before, test.before); got != "" {
					t.Errorf("a release after the revert, the alarms are %q", got)
				}
			})
		})
	}
}

func TestAnAddedItemStaysOpenWhenItIsChangedOutsideAgain(t *testing.T) {
	closed, opened, moved := []string{ownRule}, []string{ownRule, openedRule}, []string{ownRule, "{'name': 'ssh', 'port': 2222}"}
	onBothStores(t, func(t *testing.T, inState bool) {
		b := newBench(t)
		b.inState = inState
		b.record(group(1, closed...), group(1, closed...), group(1, closed...))
		b.release(2, closed, opened)
		b.release(3, opened, moved)
		if got := b.alarms(3, moved, closed); got != "" {
			t.Errorf("once it is removed, the alarms are %q", got)
		}
		b.release(4, moved, opened)
		if got, want := b.alarms(4, opened, opened), `rule["ssh"] added 01-31`; got != want {
			t.Errorf("with its first port again, the alarms are %q, want %q", got, want)
		}
	})
}

func TestVouchingEndsAnAlarmAndNoLaterOne(t *testing.T) {
	closed, opened := []string{ownRule}, []string{ownRule, openedRule}
	for _, stored := range [][]string{closed, opened} {
		b := newBench(t)
		b.record(group(1, closed...), group(1, closed...), group(1, closed...))
		b.release(2, closed, stored)
		recording := b.review(b.change(group(2, stored...), group(2, opened...), group(2, opened...)))
		recording.Diffs[0].Answer = model.Ignore
		b.recordAsIs(recording)
		if got := b.alarms(2, stored, opened); got != "" {
			t.Errorf("after vouching the alarms are %q", got)
		}
		b.release(3, stored, opened)
		const want = `rule["rdp"] added`
		if got := b.alarms(3, opened, append(opened, "{'name': 'rdp', 'port': 3389}")); got != want {
			t.Errorf("the alarms are %q, want %q", got, want)
		}
	}
}

func TestAnAlarmReturnsWhenItsRuleEnds(t *testing.T) {
	closed, opened := []string{ownRule}, []string{ownRule, openedRule}
	b := newBench(t, "path:rule outside:added")
	b.rules.Rules[0].Expires = time.Now().AddDate(1, 0, 0)
	b.record(group(1, closed...), group(1, closed...), group(1, closed...))
	b.release(2, closed, opened)
	if got := b.alarms(2, opened, opened); got != "" {
		t.Errorf("under the rule the alarms are %q", got)
	}
	b.rules.Rules[0].Expires = time.Now().AddDate(-1, 0, 0)
	if got, want := b.alarms(2, opened, opened), `rule["ssh"] added 01-31`; got != want {
		t.Errorf("after its last day the alarms are %q, want %q", got, want)
	}
}

func TestAKeptHotfixHasTheDayOnWhichItWasFirstSeen(t *testing.T) {
	b := newBench(t, "path:v")
	first := b.now
	b.record("'v': 1", "'v': 8", "'v': 1")
	b.now = b.now.Add(72 * time.Hour)
	b.apply(b.change("'v': 1, 'r': 1", "'v': 8, 'r': 1", "'v': 1, 'r': 2"), model.Undecided, b.change("'v': 8, 'r': 2", "'v': 8, 'r': 2", "'v': 1, 'r': 2"), nil)
	if got := b.review(b.change("'v': 8, 'r': 2", "'v': 8, 'r': 2", "'v': 1, 'r': 2")).Diffs[0].Since; !got.Equal(first) {
		t.Errorf("it was first seen on %v, want %v", got, first)
	}
}

func TestAnOutsideChangeThatAPlainApplySavedIsOpenUnlessTheProviderWasUpgraded(t *testing.T) {
	closed, opened := []string{ownRule}, []string{ownRule, openedRule}
	onBothStores(t, func(t *testing.T, inState bool) {
		b := newBench(t)
		b.inState, b.dir = inState, t.TempDir()
		b.schemas = model.Schemas{"fake_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"rule": {Form: model.SetForm, Settable: true, Computed: true}}}}
		lock := func(version string) {
			b.must(os.WriteFile(filepath.Join(b.dir, ".terraform.lock.hcl"), []byte("provider \"fake\" {\n  version = \""+version+"\"\n}\n"), 0o600))
		}
		wantAlarms := func(when, want string, stored, live []string) {
			t.Helper()
			if got := b.alarms(3, stored, live); got != want {
				t.Errorf("%s the alarms are %q, want %q", when, got, want)
			}
		}
		lock("1.0.0")
		b.record(group(2, closed...), group(2, closed...), group(2, closed...))
		wantAlarms("after the plain apply", "rule changed", opened, opened)
		wantAlarms("once it is reverted", "", opened, closed)
		lock("2.0.0")
		wantAlarms("after an upgrade", "", opened, opened)
		lock("1.0.0")
		b.release(3, opened, opened)
		wantAlarms("after a release", "rule changed 01-31", opened, opened)
		wantAlarms("once it is reverted after that", "", opened, closed)
	})
}

func TestAnOpenChangeHidesNoOtherThatAPlainApplySaved(t *testing.T) {
	const rdp = "{'name': 'rdp', 'port': 3389}"
	closed, first, both, second := []string{ownRule}, []string{ownRule, openedRule}, []string{ownRule, openedRule, rdp}, []string{ownRule, rdp}
	b := newBench(t)
	b.inState, b.dir = true, t.TempDir()
	b.must(os.WriteFile(filepath.Join(b.dir, ".terraform.lock.hcl"), []byte("provider \"fake\" {\n  version = \"1.0.0\"\n}\n"), 0o600))
	b.schemas = model.Schemas{"fake_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"rule": {Form: model.SetForm, Settable: true, Computed: true}}}}
	b.record(group(1, closed...), group(1, closed...), group(1, closed...))
	b.release(2, closed, first)
	b.release(3, both, both)
	if got, want := b.alarms(3, both, second), "rule changed 01-31"; got != want {
		t.Errorf("with only the first port closed, the alarms are %q, want %q", got, want)
	}
}

func TestACopyOfADestroyedResourceRaisesNoAlarm(t *testing.T) {
	const foreignRule = "{'name': 'rdp', 'port': 3389}"
	onBothStores(t, func(t *testing.T, inState bool) {
		b := newBench(t)
		b.inState = inState
		all := []string{ownRule, foreignRule, openedRule}
		const values = "'id': 'rule-1', 'thing_id': 'thing-1', 'name': 'ssh', 'port': 22"
		rule := b.change(values, values, "-")
		rule.Address, _ = model.ParseAddress("fake_thing_rule.ssh")
		rule.Action = model.Delete
		plan := &model.Plan{Changes: []model.Change{b.change(group(1, all...), group(1, all...), group(1, all...)), rule}}
		recording := b.stores.review(origin.Input{Plan: plan}, b.rules)
		recording.Diffs[0].Applied, recording.CopiesOf = true, origin.CopiesOf
		b.expect(recording)
		b.record(group(1, all...), group(1, all...), group(1, all...))
		if got, want := b.alarms(1, all, []string{ownRule}), `rule["rdp"] removed`; got != want {
			t.Errorf("the alarms are %q, want %q", got, want)
		}
	})
}

func TestACopyOfWhatAnUpdateRemovedRaisesNoAlarm(t *testing.T) {
	b := newBench(t)
	parent := func(names string) string { return "'policies': [" + names + "]" }
	child := func(names string) string { return "'id': 'list-1', 'thing_id': 'thing-1', " + parent(names) }
	const all = "'admin', 'audit', 'foreign'"
	list := b.change(child("'admin', 'audit'"), child("'admin', 'audit'"), child("'audit'"))
	list.Address, _ = model.ParseAddress("fake_thing_policies.web")
	editedToo := b.change(parent(all)+", 'v': 1", parent(all)+", 'v': 1", parent(all))
	recording := b.stores.review(origin.Input{Plan: &model.Plan{Changes: []model.Change{editedToo, list}}}, b.rules)
	recording.Diffs[0].Applied, recording.Diffs[1].Applied, recording.CopiesOf = true, true, origin.CopiesOf
	b.expect(recording)
	var alarms []string
	for _, d := range b.review(b.change(parent(all), parent("'audit'"), parent("'audit'"))).Diffs {
		if d.Origin == model.Drift {
			alarms = append(alarms, d.Path.String())
		}
	}
	if want := []string{`policies["foreign"]`}; !slices.Equal(alarms, want) {
		t.Errorf("the alarms are %q, want %q", alarms, want)
	}
}

func TestARotationThatARuleKeepsIsRememberedForTheNextEdit(t *testing.T) {
	b := newBench(t, "address:fake_thing.web")
	const first, rotated = "'secret': 'old', 'data_sha256': 'a'", "'secret': 'old', 'data_sha256': 'b'"
	b.record(first, first, first)
	b.apply(b.change(first, rotated, rotated), model.Undecided, b.change(rotated, rotated, rotated), nil)
	b.shows(b.change(rotated, rotated, "'secret': 'edited', 'data_sha256': 'b'"), "secret conflict asks")
}

func TestAnOutsideChangeThatAPlainApplySavedIsFoundInALargeBlock(t *testing.T) {
	const count = 20
	b := newBench(t)
	b.inState, b.dir = true, t.TempDir()
	b.must(os.WriteFile(filepath.Join(b.dir, ".terraform.lock.hcl"), []byte("provider \"fake\" {\n  version = \"1.0.0\"\n}\n"), 0o600))
	b.schemas = model.Schemas{"fake_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"v": {Settable: true, Computed: true}}}}
	review := func(special map[int][3]int) baseline.Recording {
		in := b.fleet(count, special)
		in.Config, in.Schemas = b, b.schemas
		return b.stores.review(asRead(in), b.rules)
	}
	b.recordAsIs(review(nil))
	if diffs := review(nil).Diffs; len(diffs) > 0 {
		t.Errorf("with no change, %s is open", diffs[0].Address)
	}
	var open []string
	for _, d := range review(map[int][3]int{0: {9, 9, 9}, 7: {8, 8, 8}}).Diffs {
		open = append(open, fmt.Sprint(d.Address, " ", d.Path, " ", d.Open))
	}
	if got, want := strings.Join(open, "; "), "fake_thing.web[0] v true; fake_thing.web[7] v true"; got != want {
		t.Errorf("it shows %q, want %q", got, want)
	}
}
