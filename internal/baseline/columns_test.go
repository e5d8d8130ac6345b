package baseline_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

// fleet returns a plan of many instances of one block. Those in special have its three values for v, and the others 1.
func (b *bench) fleet(count int, special map[int][3]int) origin.Input {
	plan := &model.Plan{}
	for i := range count {
		v, isSpecial := special[i]
		if !isSpecial {
			v = [3]int{1, 1, 1}
		}
		values := func(v int) string { return fmt.Sprintf("'id': 'thing-%d', 'name': 'name-%[1]d', 'v': %d", i, v) }
		c := b.change(values(v[0]), values(v[1]), values(v[2]))
		c.Address, _ = model.ParseAddress(fmt.Sprintf("fake_thing.web[%d]", i))
		plan.Changes = append(plan.Changes, c)
	}
	return origin.Input{Plan: plan}
}

func TestALargeBlockIsKnownAsWellAsASmallOneAndTakesLittleRoom(t *testing.T) {
	const count = 200
	b := newBench(t, "path:v")
	b.inState = true
	review := func(special map[int][3]int) baseline.Recording {
		return b.stores.review(b.fleet(count, special), b.rules)
	}
	b.recordAsIs(review(nil))
	if perInstance := len(b.stored) / count; perInstance > 2 {
		t.Errorf("each instance takes %d characters", perInstance)
	}
	b.expect(review(map[int][3]int{7: {1, 8, 1}}))
	for _, test := range []struct {
		reason  string
		special map[int][3]int
		want    string
	}{
		{"a kept hotfix beside an edit", map[int][3]int{7: {8, 8, 1}, 9: {1, 1, 2}}, "v drift holds; v config lapsed"},
		{"a hotfix that a plain refresh has saved", map[int][3]int{7: {8, 8, 1}, 9: {5, 5, 1}}, "v drift holds; v drift? asks"},
		{"an edit after a plain apply", map[int][3]int{7: {8, 8, 1}, 9: {2, 2, 3}}, "v drift holds; v config asks"},
	} {
		if got := describe(review(test.special)); got != test.want {
			t.Errorf("%s shows as %q, want %q", test.reason, got, test.want)
		}
	}
}

func TestTheSizeFollowsTheExceptionsAndNotTheLeaves(t *testing.T) {
	data := func(keys int, prefix, more string) string {
		text := "'data': {" + more
		for i := range keys {
			text += fmt.Sprintf("'key%d': '%s-%[1]d', ", i, prefix)
		}
		return text + "'last': ''}"
	}
	size := func(keys int) int {
		b := newBench(t, "path:data")
		b.inState = true
		const hotfix = "'hot': 'fix', "
		b.record(data(keys, "one", ""), data(keys, "one", ""), data(keys, "one", ""))
		b.expect(b.decide(b.change(data(keys, "one", ""), data(keys, "one", hotfix), data(keys, "two", "")), model.Undecided))
		applied := data(keys, "two", hotfix)
		b.shows(b.change(applied, applied, data(keys, "two", "'new': '1', ")), `data["hot"] drift holds; data["new"] config lapsed`)
		return len(b.stored)
	}
	if small, large := size(50), size(2000); large > small+16 {
		t.Errorf("with 50 edited keys it takes %d characters, and with 2,000 %d", small, large)
	}
}

func TestALargeBlockIsFollowedThroughStateMv(t *testing.T) {
	const count = 20
	for moved, addresses := range map[string]func(i int) string{
		"the block": func(i int) string { return fmt.Sprintf("module.m.fake_thing.app[%d]", i) },
		"one instance": func(i int) string {
			return cmp.Or(map[int]string{3: "fake_thing.solo"}[i], fmt.Sprintf("fake_thing.web[%d]", i))
		},
	} {
		b := newBench(t, "path:v")
		b.inState = true
		b.recordAsIs(b.stores.review(b.fleet(count, nil), b.rules))
		b.expect(b.stores.review(b.fleet(count, map[int][3]int{7: {1, 8, 1}}), b.rules))
		in := b.fleet(count+1, map[int][3]int{3: {1, 1, 2}, 7: {8, 8, 1}, 9: {1, 1, 2}})
		for i := range in.Plan.Changes {
			in.Plan.Changes[i].Address, _ = model.ParseAddress(addresses(i))
		}
		in.Plan.Changes[count].Address, _ = model.ParseAddress("fake_thing.bystander")
		if got, want := describe(b.stores.review(in, b.rules)), "v config lapsed; v drift holds; v config lapsed"; got != want {
			t.Errorf("after a move of %s it shows %q, want %q", moved, got, want)
		}
	}
}

func TestThousandsOfKeptChangesTakeLittleRoom(t *testing.T) {
	const keys = 6000
	data := func(prefix string) string {
		var text strings.Builder
		for i := range keys {
			fmt.Fprintf(&text, "'key%d': '%s-%[1]d', ", i, prefix)
		}
		return "'data': {" + text.String() + "'last': ''}"
	}
	b := newBench(t, "path:data")
	b.inState = true
	b.record(data("one"), data("one"), data("one"))
	b.expect(b.decide(b.change(data("one"), data("hot"), data("one")), model.Undecided))
	kept := strings.Count(describe(b.review(b.change(data("hot"), data("hot"), data("one")))), "drift holds")
	if len(b.stored) > 200 || kept != keys {
		t.Errorf("it takes %d characters, and keeps %d keys", len(b.stored), kept)
	}
}

func TestASecretVariableIsKnownToBeUnchanged(t *testing.T) {
	b := newBench(t)
	b.inState = true
	given := func(password string) map[string]model.Value {
		return map[string]model.Value{"pw": model.StringValue(password).MarkSensitive()}
	}
	recording := b.decide(b.change("'v': 1", "'v': 1", "'v': 2"), model.Accept)
	recording.Checkout = &baseline.Checkout{Variables: given("first-secret")}
	b.expect(recording)
	loaded := b.load(recording.Plan)
	if same, other := loaded.ChangedVariables(given("first-secret")), loaded.ChangedVariables(given("other-secret")); len(same) != 0 || len(other) != 1 || !strings.Contains(b.stored, "=2$") {
		t.Errorf("changed are %v and %v, with %s", same, other, b.stored)
	}
}

// maps returns a plan of instances with 20 keys each. The values of an instance's keys start with what prefixes gives for it.
func (b *bench) maps(count int, prefixes func(instance, key int) [3]string) origin.Input {
	plan := &model.Plan{}
	for i := range count {
		values := func(side int) string {
			var keys []string
			for key := range 20 {
				keys = append(keys, fmt.Sprintf("'k%d': '%s-%d-%[1]d'", key, prefixes(i, key)[side], i))
			}
			return fmt.Sprintf("'id': 'thing-%d', 'data': {%s}", i, strings.Join(keys, ", "))
		}
		c := b.change(values(0), values(1), values(2))
		c.Address, _ = model.ParseAddress(fmt.Sprintf("fake_thing.web[%d]", i))
		plan.Changes = append(plan.Changes, c)
	}
	return origin.Input{Plan: plan}
}

// allKeys gives every key "one" in state.
func allKeys(live, desired string) func(int, int) [3]string {
	return func(int, int) [3]string { return [3]string{"one", live, desired} }
}

func TestManySmallMapsTakeRoomForTheirAttributesOnly(t *testing.T) {
	const count, perInstance = 260, 32 // a few fingerprints, where each of the 20 keys would take two
	for _, test := range []struct {
		reason            string
		live, desired     string
		recorded, applied bool
	}{
		{"edited", "one", "two", true, true},
		{"edited with no baseline", "one", "two", false, true},
		{"changed outside and kept", "hot", "one", true, false},
		{"changed outside and reverted", "hot", "one", true, true},
	} {
		b := newBench(t)
		b.inState = true
		if test.recorded {
			b.recordAsIs(b.stores.review(b.maps(count, allKeys("one", "one")), b.rules))
		}
		recording := b.stores.review(b.maps(count, allKeys(test.live, test.desired)), b.rules)
		for i := range recording.Diffs {
			recording.Diffs[i].Applied = test.applied
		}
		if b.expect(recording); len(b.stored) > count*perInstance {
			t.Errorf("with every key %s, each instance takes %d characters", test.reason, len(b.stored)/count)
		}
	}
}

func TestAnEditThatStateHasNoRoomForIsAskedAbout(t *testing.T) {
	for _, test := range []struct {
		reason string
		key    [3]string
		want   string
	}{
		{"edited again", [3]string{"two", "two", "three"}, "config lapsed"},
		{"rolled back", [3]string{"two", "two", "one"}, "config lapsed"},
		{"never reached", [3]string{"one", "one", "two"}, "asks"},
		{"failed, and stored all the same", [3]string{"two", "one", "two"}, "asks"},
		{"perhaps failed, changed outside and taken back", [3]string{"two", "hot", "one"}, "asks"},
		{"stored in another form", [3]string{"TWO", "TWO", "two"}, "asks"},
	} {
		const count = 10
		b := newBench(t, "path:data")
		b.inState = true
		b.recordAsIs(b.stores.review(b.maps(count, allKeys("one", "one")), b.rules))
		recording := b.stores.review(b.maps(count, allKeys("one", "two")), b.rules)
		for i := range recording.Diffs {
			recording.Diffs[i].Applied = true
		}
		b.expect(recording)
		after := b.maps(count, func(instance, key int) [3]string {
			if instance == 3 && key == 5 {
				return test.key
			}
			return [3]string{"two", "two", "two"}
		})
		for _, when := range []string{"before", "after"} {
			recording = b.stores.review(after, b.rules)
			if got := describe(recording); !strings.HasSuffix(got, test.want) || strings.Contains(got, ";") {
				t.Errorf("%s `record`, a key that was %s shows as %q, want %q", when, test.reason, got, test.want)
			}
			recording.After = baseline.Unseen
			b.recordAsIs(recording)
		}
	}
}

// unchangedObjects has the values of the instances that a plan leaves as they are.
type unchangedObjects map[model.Address]model.Value

func (u unchangedObjects) Object(address model.Address) model.Value { return u[address] }

// asRead lists the unchanged instances of a plan by their address alone, as its reader does.
func asRead(in origin.Input) origin.Input {
	objects, plan := unchangedObjects{}, &model.Plan{}
	for _, c := range in.Plan.Changes {
		if c.Previous.Equal(c.Live) && c.Live.Equal(c.Desired) {
			objects[c.Address], plan.Unchanged = c.Live, append(plan.Unchanged, c.Address)
		} else {
			plan.Changes = append(plan.Changes, c)
		}
	}
	in.Plan, plan.Objects = plan, objects
	return in
}

func TestAHotfixIsFollowedWhenStateMvShiftsACount(t *testing.T) {
	for _, count := range []int{4, 20} {
		b := newBench(t, "path:v")
		b.inState = true
		b.recordAsIs(b.stores.review(b.fleet(count, nil), b.rules))
		b.expect(b.stores.review(b.fleet(count, map[int][3]int{2: {1, 8, 1}}), b.rules))
		in := b.fleet(count, map[int][3]int{2: {8, 8, 1}})
		in.Plan.Changes = in.Plan.Changes[1:]
		for i := range in.Plan.Changes {
			in.Plan.Changes[i].Address, _ = model.ParseAddress(fmt.Sprintf("fake_thing.web[%d]", i))
		}
		if got, want := describe(b.stores.review(asRead(in), b.rules)), "v drift holds"; got != want {
			t.Errorf("with %d instances it shows %q, want %q", count, got, want)
		}
	}
}
