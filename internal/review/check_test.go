package review

import (
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestWhatFailsCheckBesideARuledCause(t *testing.T) {
	drift := model.Verdict{Origin: model.Drift, Certain: true}
	cause := model.Diff{ID: "cause", Verdict: drift, Planned: true, Ruling: model.Ruling{Standing: model.Holds, Rule: &model.Rule{}}}
	follows := []model.DiffID{cause.ID}
	for _, test := range []struct {
		name string
		diff model.Diff
		// The three say whether it fails a plain check, one on config, and one on drift.
		want [3]bool
	}{
		{"a proven knock-on", model.Diff{Verdict: drift, Planned: true, CausedBy: follows}, [3]bool{}},
		{"one that may hide an edit", model.Diff{Verdict: model.Verdict{Origin: model.Drift, MayHideEdit: true}, Planned: true, CausedBy: follows}, [3]bool{true, true, false}},
		{"a counter", model.Diff{Verdict: drift, Bookkeeping: true}, [3]bool{}},
		{"a zero that another replacement resets", model.Diff{Verdict: model.Verdict{Origin: model.Normalization}, Planned: true, Action: model.Replace,
			CausedBy: []model.DiffID{"other"}}, [3]bool{true, false, false}},
	} {
		review := &model.Review{Diffs: []model.Diff{cause, test.diff}}
		for i, failOn := range [][]model.Origin{nil, {model.Edit}, {model.Drift}} {
			if got := len(Findings(review, failOn)) > 0; got != test.want[i] {
				t.Errorf("%s, failing on %v: got %v", test.name, failOn, got)
			}
		}
	}
}
