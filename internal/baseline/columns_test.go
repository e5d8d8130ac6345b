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
		in := b.fleet(count, map[int][3]int{3: {1, 1, 2}, 7: {8, 8, 1}, 9: {1, 1, 2}})
		for i := range in.Plan.Changes {
			in.Plan.Changes[i].Address, _ = model.ParseAddress(addresses(i))
		}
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
