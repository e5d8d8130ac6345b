package origin_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// label is one line of a recorded case's truth.json.
type label struct {
	Address, Attribute, Needle, Origin, Why string
	Planned                                 bool
	KnockOn                                 bool `json:"knock_on"`
	Decidable                               *bool
}

type truth struct {
	Diffs   []label
	Secrets []string
}

func TestRecordedCasesMatchTheirTruth(t *testing.T) {
	files, err := filepath.Glob("../../testdata/cases/*/truth.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no recorded cases: %v", err)
	}
	more, _ := filepath.Glob("testdata/*/truth.json")
	for _, file := range append(files, more...) {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			var want truth
			if err := json.Unmarshal(readFile(t, file), &want); err != nil {
				t.Fatal(err)
			}
			in := recorded(t, filepath.Dir(file))
			c := classifier(t, in)
			diffs := c.Diffs()
			checkInvariants(t, c, in.Plan, diffs)
			for _, l := range want.Diffs {
				if problem := l.check(diffs); problem != "" {
					t.Errorf("%s %s %s: %s (%s)", l.Address, l.Attribute, l.Needle, problem, l.Why)
				}
			}
			for _, d := range diffs {
				shown := strings.Join([]string{string(d.ID), d.Evidence, d.Hint, d.Fix, valuesOf(d)}, " ")
				if slices.ContainsFunc(want.Secrets, func(secret string) bool { return strings.Contains(shown, secret) }) {
					t.Errorf("%s shows a secret", d.ID)
				}
			}
		})
	}
}

func (l label) check(diffs []model.Diff) (problem string) {
	found := slices.DeleteFunc(slices.Clone(diffs), func(d model.Diff) bool {
		return d.Address.String() != l.Address || d.Path.Attribute() != l.Attribute || !strings.Contains(d.Path.String()+valuesOf(d), l.Needle)
	})
	if l.Origin != model.Normalization.String() {
		// Parts of a real change may be normalized too.
		found = slices.DeleteFunc(found, func(d model.Diff) bool { return d.Noise() })
	}
	switch {
	case len(found) == 0:
		return "hidden"
	case l.Decidable != nil && !*l.Decidable:
		return ""
	}
	for _, d := range found {
		if d.Origin.String() != l.Origin {
			return string(d.ID) + " is " + d.Origin.String() + ", want " + l.Origin
		}
	}
	if !slices.ContainsFunc(found, func(d model.Diff) bool { return d.Planned == l.Planned && (d.KnockOn() || !l.KnockOn || !l.Planned) }) {
		return "wrong about being planned or a knock-on"
	}
	return ""
}

func valuesOf(d model.Diff) string { return d.Previous.String() + d.Live.String() + d.Desired.String() }

func recorded(tb testing.TB, dir string) origin.Input {
	tb.Helper()
	plans, err := planparse.Read(strings.NewReader(string(readFile(tb, filepath.Join(dir, "plan.json")))), planparse.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return origin.Input{Plan: plans[0], Config: eval.New(tfconfig.Load(filepath.Join(dir, "config"), tfconfig.Options{}), plans[0])}
}

func readFile(tb testing.TB, name string) []byte {
	tb.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

func classifier(t fatal, in origin.Input) *origin.Classifier {
	c, err := origin.New(in)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return c
}

// fatal is what plain tests and property tests have in common.
type fatal interface {
	Fatalf(format string, args ...any)
}

// checkInvariants holds a plan's diffs to what the other packages rely on.
func checkInvariants(t fatal, c *origin.Classifier, plan *model.Plan, diffs []model.Diff) {
	byID := map[model.DiffID]model.Diff{}
	for _, d := range diffs {
		if _, taken := byID[d.ID]; taken || d.Evidence == "" {
			t.Fatalf("%s is repeated, or has no evidence", d.ID)
		}
		byID[d.ID] = d
	}
	decidable := map[model.Address]bool{}
	for _, d := range diffs {
		for _, id := range d.CausedBy {
			if cause, ok := byID[id]; !ok || cause.KnockOn() {
				t.Fatalf("%s has the cause %s, which is missing or a knock-on", d.ID, id)
			}
		}
		if d.Planned && (!d.KnockOn() || slices.ContainsFunc(d.CausedBy, func(id model.DiffID) bool { return byID[id].Address != d.Address })) {
			decidable[d.Address] = true
		}
	}
	for i := range plan.Changes {
		change := &plan.Changes[i]
		if change.Action != model.NoOp && change.Deferred == "" && !decidable[change.Address] {
			t.Fatalf("%s has no diff to decide on", change.Address)
		}
		for held, want := range map[bool]model.Value{false: change.Desired, true: change.Live} {
			got, err := c.Merge(change, func(id model.DiffID) bool {
				if !byID[id].Planned && change.Action != model.NoOp && change.Deferred == "" {
					t.Fatalf("Merge asks about %s, which is no planned diff", id)
				}
				return held
			})
			if err != nil || !got.Equal(want) {
				t.Fatalf("%s with held=%v merges to %v, %v; want %v", change.Address, held, got, err, want)
			}
		}
	}
}
