package exact_test

import (
	"testing"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

func TestTheFirstPinSaysNoMoreThanTheConfiguration(t *testing.T) {
	blocks := func(fields map[string]*model.Shape) *model.Shape {
		return &model.Shape{Form: model.ListForm, Block: true, Element: &model.Shape{Form: model.ObjectForm, Fields: fields}}
	}
	required := &model.Shape{Form: model.ScalarForm, Settable: true, Required: true}
	action := blocks(map[string]*model.Shape{"weight": scalar, "note": scalar, "order": scalar, "hotfix": scalar, "sticky": blocks(map[string]*model.Shape{"duration": required})})
	listener := model.Schemas{"sdk": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"id": schemas["sdk"].Fields["id"], "action": action}}}
	plan := &model.Plan{Changes: changes(change("sdk.a",
		`{'action':[{'weight':0,'note':'n','order':1,'hotfix':'h','sticky':[{'duration':0}]}]}`,
		`{'action':[{'weight':100,'note':'n','order':1,'hotfix':null,'sticky':[]}]}`))}
	config := eval.New(configtest.Load("a.tf", []byte("resource \"sdk\" \"a\" {\n action {\n weight = 100\n note = \"n\"\n }\n}")), plan)
	classifier := must(origin.New(origin.Input{Plan: plan, Config: config, Schemas: listener}))
	diffs := classifier.Diffs()
	selection := exact.New(exact.Input{Plan: plan, Diffs: diffs, Decisions: make([]model.Decision, len(diffs)), Config: config, Schemas: listener, Aligner: classifier.Aligner})

	live := plan.Changes[0].Live.Get("action")
	variants := selection.Variants(model.Overrides{Pins: []model.Pin{{Address: address("sdk.a"), Attribute: "action", Shape: action, Value: live}}})
	if got, want := variants[0].Pins[0].Value.RevealJSON(), `[{"hotfix":"h","note":"n","order":null,"sticky":null,"weight":null}]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if last := variants[len(variants)-1].Pins[0].Value; !last.Equal(live) {
		t.Errorf("the last resort is %s", last)
	}
}

func TestATwinIsPinnedWhereIgnoreChangesWouldNotKeepIt(t *testing.T) {
	for _, c := range []struct {
		change model.Change
		pins   int
	}{
		{change("kubernetes_manifest.a", `{'manifest':{'size':9}}`, `{'manifest':{'size':1}}`), 1},
		{change("helm_release.a", `{'values':['a: 9'],'version':'1'}`, `{'values':['a: 1'],'version':'2'}`), 1},
		{change("helm_release.a", `{'values':['a: 9']}`, `{'values':['a: 1']}`), 0},
	} {
		selection := scenario{changes(c.change), nil, []string{"!path:version"}}.selection(t)
		recipe := must(selection.Recipe(func(b model.Block) model.Block { return b }))
		if got := recipe.Overrides; len(got.Pins) != c.pins || len(got.Holds) != 1-c.pins {
			t.Errorf("%s: got %+v", c.change.Desired, got)
		}
	}
}
