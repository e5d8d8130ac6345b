package origin_test

import (
	"slices"
	"testing"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

// baselineAfter returns the baseline that an apply leaves: of one change, with one decision on all its diffs, which was then read back.
func baselineAfter(t *testing.T, reviewed model.Change, decision model.Decision, readBack model.Change) *baseline.Baseline {
	t.Helper()
	records, err := baseline.Store{Dir: t.TempDir(), Workspace: "default", Plan: &model.Plan{}}.Load()
	if err != nil {
		t.Fatal(err)
	}
	before, after := input(t, "", reviewed), input(t, "", readBack)
	recording := func(in origin.Input, applied bool) baseline.Recording {
		r := baseline.Recording{Plan: in.Plan, Aligner: classifier(t, in).Aligner}
		for _, d := range classifier(t, in).Diffs() {
			r.Diffs = append(r.Diffs, baseline.Decided{Diff: &d, Applied: applied})
		}
		return r
	}
	records.Expect(recording(before, decision == model.Accept), true)
	records.Succeed([]model.Address{reviewed.Address})
	after.Baseline = records
	afterwards := recording(after, false)
	afterwards.After = baseline.Succeeded
	records.Record(afterwards)
	return records
}

func TestBaselineCorrectsWhatAPlanShows(t *testing.T) {
	thing := func(previous, live, desired string) model.Change {
		return inPlace("acme_thing.a", "{id: x, v: "+previous+"}", "{id: x, v: "+live+"}", "{id: x, v: "+desired+"}")
	}
	inSync := func(v string) *baseline.Baseline {
		return baselineAfter(t, thing(v, v, v), model.Accept, thing(v, v, v))
	}
	keptDrift := baselineAfter(t, thing("3", "8", "3"), model.Ignore, thing("8", "8", "3"))
	rewritten := baselineAfter(t, thing("1", "1", "3"), model.Accept, thing("8", "8", "3"))
	for _, test := range []struct {
		records  *baseline.Baseline
		change   model.Change
		recorded baseline.Fact
		want     string
	}{
		{inSync("5"), thing("8", "8", "3"), baseline.Stale, "config"},
		{keptDrift, thing("8", "8", "3"), baseline.Unedited, "drift"},
		{keptDrift, thing("8", "9", "3"), baseline.Unedited, "drift"},
		{keptDrift, thing("8", "8", "4"), baseline.EditedAgain, "conflict"},
		{rewritten, thing("8", "8", "3"), baseline.Rewritten, "normalization?"},
		{inSync("8"), thing("8", "8", "3"), baseline.Edited, "config"},
		{inSync("8"), thing("8", "9", "3"), baseline.Edited, "conflict"},
		{inSync(`'{"a": 1}'`), thing(`'{"a": 1}'`, `'{"a": 1}'`, `'{"a":1}'`), baseline.Edited, "config"},
	} {
		in := input(t, "", test.change)
		in.Baseline = test.records
		d := expect(t, in, ":v "+test.want)[0]
		if got := test.records.Of(classifier(t, in).Aligner, &test.change).Recall(&d); got != test.recorded {
			t.Errorf("the recorded of %v is %v, want %v", test.change, got, test.recorded)
		}
	}
}

func TestAHotfixThatAMovedBlockLeavesBehindIsNoKnockOn(t *testing.T) {
	const config = "resource \"acme_thing\" \"a\" {\n  container { name = \"side\" }\n  container { name = \"web\" }\n}"
	const asked, fixed = `{id: x, container: [{name: web, limits: {}}]}`, `{id: x, container: [{name: web, limits: {memory: 1Gi}}]}`
	const moved = `{id: x, container: [{name: side, limits: {memory: 1Gi}}, {name: web, limits: "?"}]}`
	for before, asks := range map[string]bool{asked: true, fixed: false} {
		in := input(t, config, inPlace("acme_thing.a", fixed, "=", moved))
		in.Baseline = baselineAfter(t, inPlace("acme_thing.a", before, fixed, "="), model.Ignore, inPlace("acme_thing.a", fixed, "=", "="))
		diffs := classifier(t, in).Diffs()
		limits := diffs[slices.IndexFunc(diffs, func(d model.Diff) bool { return d.Path.String() == `container["web"].limits` })]
		if mayBeDrift := !limits.KnockOn() && limits.MayBe(model.Drift); mayBeDrift != asks {
			t.Errorf("after %s the verdict is %s", before, verdict(limits))
		}
	}
}

func TestIgnoreChangesByPositionReachesANamedItem(t *testing.T) {
	const config = "resource \"acme_thing\" \"a\" {\n  disk = [{ name = \"data\", size = 10 }]\n  lifecycle { ignore_changes = [disk[0].size] }\n}"
	const live = `{disk: [{name: data, size: 50}]}`
	masked := input(t, config, inPlace("acme_thing.a", live, "=", "="))
	records, err := baseline.Store{Dir: t.TempDir(), Workspace: "default", Plan: masked.Plan}.Load()
	if err != nil {
		t.Fatal(err)
	}
	records.Record(baseline.Recording{Plan: masked.Plan, Config: masked.Config, Aligner: classifier(t, masked).Aligner})

	// Had the live 50 been recorded as configured, the 10 would now be a proven edit.
	in := input(t, "", inPlace("acme_thing.a", live, "=", `{disk: [{name: data, size: 10}]}`))
	in.Baseline = records
	if d := classifier(t, in).Diffs()[0]; d.Certain {
		t.Errorf("%s is proven: %s", d.ID, d.Evidence)
	}
}
