package planparse_test

import (
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestTheBaselinesResourceIsKeptApart(t *testing.T) {
	const declared = `"configuration":{"root_module":{"resources":[{"address":"terraform_data.tfsift","mode":"managed","type":"terraform_data","name":"tfsift"}]}}`
	const inState = `"prior_state":{"values":{"root_module":{"resources":[{"address":"terraform_data.tfsift","mode":"managed","values":{"input":"tfsift:2:old"}}]}}}`
	change := func(action, before, after string) string {
		return changes(resource("terraform_data.tfsift", action, `"before":`+before+`,"after":`+after))
	}
	const old, next = `{"input":"tfsift:2:old"}`, `{"input":"tfsift:2:new"}`
	for _, test := range []struct {
		reason   string
		sections []string
		want     model.BaselineResource
		changes  int
	}{
		{"first plan", []string{change("create", "null", `{"input":null}`), declared}, model.BaselineResource{Declared: true, Action: model.Create}, 0},
		{"plain plan", []string{change("no-op", old, old), inState, declared}, model.BaselineResource{Declared: true, Action: model.NoOp, Stored: "tfsift:2:old", Planned: "tfsift:2:old"}, 0},
		{"exact plan", []string{inState, change("update", old, next)}, model.BaselineResource{Declared: true, Action: model.Update, Stored: "tfsift:2:old", Planned: "tfsift:2:new"}, 0},
		{"targeted plan", []string{inState, declared}, model.BaselineResource{Declared: true, Stored: "tfsift:2:old", Planned: "tfsift:2:old"}, 0},
		{"tfsift.tf is gone", []string{change("delete", old, "null"), inState}, model.BaselineResource{Action: model.Delete, Stored: "tfsift:2:old"}, 0},
		{"the user's own input", []string{change("update", old, `{"input":"mine"}`), inState, declared}, model.BaselineResource{}, 1},
		{"the user's own trigger", []string{change("create", "null", `{"triggers_replace":1}`), declared}, model.BaselineResource{}, 1},
		{"the user's unknown input", []string{change("create", "null", `{},"after_unknown":{"input":true}`), declared}, model.BaselineResource{}, 1},
	} {
		plan := read(t, planWith(test.sections...))
		if plan.Baseline != test.want || len(plan.Changes) != test.changes || len(plan.Unchanged) > 0 || plan.MayBeTargeted {
			t.Errorf("%s: got %+v and the changes %q, want %+v", test.reason, plan.Baseline, lines(plan), test.want)
		}
	}
}
