package baseline_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

func (s *stores) readFile(name string) []byte {
	s.t.Helper()
	content, err := os.ReadFile("../../testdata/formats/" + name)
	s.must(err)
	return content
}

func TestABaselineInFormatOneStillOpens(t *testing.T) {
	b := newBench(t, "address:fake_thing.web")
	*b.content = b.readFile("1/" + baseline.FileName)
	const stored = "'size': 8, 'secret': 'rotated', 'tags': {'CostCenter': '4711'}, 'image': 'digest'"
	const desired = "'size': 3, 'secret': 'first', 'tags': {'Team': 'web'}, 'image': 'app:1'"
	const want = `image normalization? holds; secret drift holds; size drift holds; tags["CostCenter"] drift holds; tags["Team"] config lapsed`
	b.shows(b.change(stored, stored, desired), want)
	b.record(stored, stored, desired)
	b.shows(b.change(stored, stored, desired), want)
}

// The first release wrote this file over several applies to Vault: two workspaces, a kept secret, and a saved plan that was then applied.
func TestTheFirstReleasesFileIsMigratedWhole(t *testing.T) {
	b := newBench(t, "address:*")
	*b.content = b.readFile("1/vault/" + baseline.FileName)
	plans, err := planparse.Read(bytes.NewReader(b.readFile("1/vault/plan.json")), planparse.Options{})
	b.must(err)
	review := func() baseline.Recording {
		recording := b.stores.review(origin.Input{Plan: plans[0]}, b.rules)
		const want = `data_json drift holds; allowed_policies["audit"] drift holds; allowed_policies["write"] config lapsed; ` +
			`token_explicit_max_ttl config lapsed; token_period drift holds`
		if got := describe(recording); got != want {
			t.Errorf("the plan shows %s, want %s", got, want)
		}
		return recording
	}
	recording := review()
	b.writeFile(plans[0], func(records *baseline.Baseline) { records.Record(recording) })
	if text := string(*b.content); !strings.Contains(text, `"format_version": 3`) || strings.Contains(text, "audit") {
		t.Errorf("it was written back as\n%s", text)
	}
	review()
	b.workspace = "staging"
	if got := b.load(&model.Plan{}).Len(); got != 2 {
		t.Errorf("the other workspace has %d records left, want 2", got)
	}
}

func TestStateTakesItsRecordsOutOfAFileThatNamesNoState(t *testing.T) {
	b := newBench(t, "path:v")
	b.dir = t.TempDir()
	plans := []model.Change{b.keep("i-1", 8), b.keep("i-2", 9)}
	file := b.store(&model.Plan{}).File()
	b.must(os.WriteFile(file, *b.content, 0o600))
	retire := func(lineage string, plan model.Change) {
		b.lineage = lineage
		b.must(b.store(b.input(plan).Plan).RetireFile())
		*b.content, _ = os.ReadFile(file)
	}
	retire("one", plans[0])
	b.shows(plans[0], "v config asks")
	b.shows(plans[1], "v drift holds")
	if retire("two", plans[1]); *b.content != nil {
		t.Errorf("the file is left with\n%s", *b.content)
	}
}

func TestABaselineThatCannotBeTrustedIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		`{"format_version": 4, "states": {}}`:       ": format_version 4 is from a newer tfsift",
		`{"format_version": "4"}`:                   ": format_version 4 is from a newer tfsift",
		"{\n\"format_version\": 1,\n<<<<<<< HEAD\n": ":3: the baseline has a merge conflict; run `tfsift merge`",
		"{\n\"format_version\": 2,\n]":              ":3: the baseline is damaged",
		`{"format_version": 2, "salt": "a", "states": [{"objects": {"t.a": "WXvQ9Q\u00a0fbJvn=dvDb5M"}}]}`: ": the record of t.a is damaged",
		`{"resource_changes": []}`:                               ": the baseline is damaged",
		`{"format_version": 2, "salt": "a", "workspaces": {}}`:   ": the baseline is damaged",
		`{"format_version": 2, "salt": "a", "states": [null]}`:   ": the baseline is damaged",
		`{"format_version": 1, "salt": "a", "workspaces": true}`: ": the baseline is damaged",
	} {
		if _, err := (baseline.Store{Plan: &model.Plan{}}).Open([]byte(content)); err == nil || !strings.HasPrefix(err.Error(), baseline.FileName+want) {
			t.Errorf("%s gave %v, want %s", content, err, want)
		}
	}
}

func TestNoElementOrLineIsNamedInClearAndNoCredentialByAFastHash(t *testing.T) {
	const url = "postgres://app:Only-In-CI-123@db/app"
	values := func(more string) string {
		return `'urls': ['` + url + `', 'plain-element'` + more + `], 'script': 'first line\nsecond line\n'`
	}
	b := newBench(t, "address:*")
	b.record(values(""), values(""), values(""))
	valueHash, nameHash := model.StringValue(url).Digest(), sha256.Sum256([]byte("."+url))
	for _, text := range []string{
		"Only-In-CI", "plain-element", "line", base64.RawURLEncoding.EncodeToString(valueHash[:3]), base64.RawURLEncoding.EncodeToString(nameHash[:3]),
	} {
		if bytes.Contains(*b.content, []byte(text)) {
			t.Errorf("the baseline has %q:\n%s", text, *b.content)
		}
	}
	b.shows(b.change(values(""), values(""), values(", 'third'")), `urls["third"] config lapsed`)
}

// keep records a hotfix of v from 1 to the given value, in an object with the given id, and returns the next plan.
func (b *bench) keep(id string, hotfix int) model.Change {
	values := func(v int) string { return fmt.Sprintf("'id': '%s', 'v': %d", id, v) }
	absorbed := b.change(values(hotfix), values(hotfix), values(1))
	b.apply(b.change(values(1), values(hotfix), values(1)), model.Ignore, absorbed, nil)
	return absorbed
}

func TestEnvironmentsInOneDirectoryKeepTheirOwnRecords(t *testing.T) {
	for _, test := range []struct {
		reason        string
		lineages, ids [2]string
	}{
		{"by lineage", [2]string{"one", "two"}, [2]string{"same", "same"}},
		{"by their objects", [2]string{"", ""}, [2]string{"i-1", "i-2"}},
		{"by their objects, where only one has a lineage", [2]string{"one", ""}, [2]string{"i-1", "i-2"}},
	} {
		t.Run(test.reason, func(t *testing.T) {
			b := newBench(t, "path:v")
			var plans [2]model.Change
			for i := range plans {
				b.lineage = test.lineages[i]
				plans[i] = b.keep(test.ids[i], 8+i)
			}
			for i, plan := range plans {
				for _, b.lineage = range []string{test.lineages[i], ""} {
					b.shows(plan, "v drift holds")
				}
			}
			b.lineage = "third"
			if test.lineages[1] != "" {
				b.shows(plans[0], "v config asks")
			}
		})
	}
}

func TestPlanJSONThatFitsTwoStatesAsksWhereTheyDisagree(t *testing.T) {
	b := newBench(t, "path:v")
	b.lineage = "one"
	plan := b.keep("same", 8)
	b.lineage = "two"
	b.keep("same", 8)
	b.lineage = ""
	b.shows(plan, "v drift holds")

	b.lineage = "two"
	b.record("'id': 'same', 'v': 8", "'id': 'same', 'v': 8", "'id': 'same', 'v': 8")
	b.lineage = ""
	b.shows(plan, "v config asks")
	if _, err := b.store(b.review(plan).Plan).Edited(*b.content, func(*baseline.Baseline) {}); err == nil {
		t.Error("it was written to one of them")
	}
}

func TestAFirstPlanOfAnotherEnvironmentTakesNothing(t *testing.T) {
	b := newBench(t, "path:v")
	b.lineage = "staging"
	staging := b.keep("same", 8)
	b.lineage = ""
	b.expect(b.decide(b.change("-", "-", "'v': 1"), model.Undecided))
	b.lineage = "staging"
	b.shows(staging, "v drift holds")
}

func TestMergingLosesNothing(t *testing.T) {
	const inSync, absorbed = "'v': 1, 'w': 1, 'secret': 'first'", "'v': 8, 'w': 9, 'secret': 'other'"
	for _, withBase := range []bool{false, true} {
		// Each branch vouches for a part. Without a base, each also makes its own salt.
		base := newBench(t)
		if withBase {
			base.record(absorbed, absorbed, inSync)
		}
		branch := func(lineage string, selectors ...string) []byte {
			b := newBench(t, selectors...)
			*b.content, b.lineage = *base.content, lineage
			recording := b.decide(b.change(absorbed, absorbed, inSync), model.Ignore)
			b.writeFile(recording.Plan, func(records *baseline.Baseline) { records.Record(recording) })
			return *b.content
		}
		ours, theirs := branch("", "path:v"), branch("one", "path:w", "path:secret")
		merged, err := baseline.Merge("baseline", *base.content, ours, theirs)
		base.must(err)
		conflict := fmt.Sprintf("{\r\n<<<<<<< HEAD\n%s||||||| base\n%s=======\n%s>>>>>>> other\n", ours[2:], *base.content, theirs[2:])
		resolved, err := baseline.ResolveConflict("baseline", []byte(conflict))
		base.must(err)
		for _, content := range [][]byte{merged, resolved} {
			b := newBench(t, "address:*")
			*b.content, b.lineage = content, "one"
			b.shows(b.change(absorbed, absorbed, inSync), "secret drift holds; v drift holds; w drift holds")
		}
	}
}

func TestMergedRecordsThatDisagreeAsk(t *testing.T) {
	ours, theirs := newBench(t, "path:v"), newBench(t, "path:v")
	plan := ours.keep("same", 8)
	theirs.record("'id': 'same', 'v': 8", "'id': 'same', 'v': 8", "'id': 'same', 'v': 8")
	merged, err := baseline.Merge("baseline", nil, *ours.content, *theirs.content)
	ours.must(err)
	*ours.content = merged
	ours.shows(plan, "v config asks")
}

// The plan has a baseline in state with the outcomes of a saved plan, and the file amends it with an overruled edit of token_period.
func TestFormatTwoStillOpensInBothStores(t *testing.T) {
	b := newBench(t, "address:*")
	plans, err := planparse.Read(bytes.NewReader(b.readFile("2/plan.json")), planparse.Options{})
	b.must(err)
	b.inState, b.stored = true, plans[0].Baseline.Stored
	const others = `data_json drift holds; allowed_policies["audit"] drift holds; allowed_policies["write"] config lapsed; token_explicit_max_ttl config lapsed; `
	for _, want := range []string{others + "token_period conflict lapsed", others + "token_period drift holds"} {
		if got := describe(b.stores.review(origin.Input{Plan: plans[0]}, b.rules)); got != want {
			t.Errorf("the plan shows %s, want %s", got, want)
		}
		*b.content = b.readFile("2/" + baseline.FileName)
	}
}

// In each of these, a role's period was kept against drift, shipped and then edited back, left waiting, or vouched for in the file.
// Another role was deleted outside, a password was rotated, and a data source has a new answer.
func TestTheSameReleasesReadAlikeInEachFormat(t *testing.T) {
	const roles = "token_period drift holds; drift holds; token_period drift holds; token_period config lapsed; token_period config lapsed"
	for format, input := range map[string]string{"2": "input config? asks", "3": "input input holds"} {
		for _, store := range []string{"file", "state"} {
			b, dir := newBench(t, "address:*"), format+"/"+store+"/"
			plans, err := planparse.Read(bytes.NewReader(b.readFile(dir+"plan.json")), planparse.Options{})
			b.must(err)
			b.inState, b.stored, *b.content = store == "state", plans[0].Baseline.Stored, b.readFile(dir+baseline.FileName)
			config := eval.New(configtest.Load("main.tf", b.readFile(dir+"main.tf")), plans[0])
			review := b.stores.review(origin.Input{Plan: plans[0], Config: config}, b.rules)
			review.Diffs = slices.DeleteFunc(review.Diffs, func(d baseline.Decided) bool { return d.KnockOn() })
			if got, want := describe(review), input+"; data_json drift holds; "+roles; got != want {
				t.Errorf("%s shows %s, want %s", dir, got, want)
			}
		}
	}
}
