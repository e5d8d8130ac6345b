package baseline_test

import (
	"fmt"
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
