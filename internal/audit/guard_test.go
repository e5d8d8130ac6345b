package audit

import (
	"testing"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

func TestGuards(t *testing.T) {
	const locals = `locals { app = { image = "app:v1", other = "o", size = 1 } }` + "\n"
	for _, c := range []struct {
		reason, image, trigger, guard, stored string
		action                                model.Action
		covers                                bool
	}{
		{"the export's", "g.g.input", "g.g", `input = "app:v1"`, `{"input": "app:v1"}`, model.NoOp, true},
		{"one by hand", "local.app.image", "g.g", "triggers = { i = local.app.image }", `{"triggers": {"i": "app:v1"}}`, model.NoOp, true},
		{"by its id", "local.app.image", "g.g.id", "triggers = local.app", `{"triggers": {"image": "app:v1"}}`, model.NoOp, true},
		{"a hash", "local.app.image", "g.g", "input = sha1(local.app.image)", `{"input": "0a"}`, model.NoOp, true},
		{"a copy that is up to date", `"app:v1"`, "g.g", `input = "app:v1"`, `{"input": "app:v1"}`, model.NoOp, true},
		{"a copy that was forgotten", `"app:v2"`, "g.g", `input = "app:v1"`, `{"input": "app:v1"}`, model.NoOp, false},
		{"of another value", "local.app.image", "g.g", "input = local.app.other", `{"input": "o"}`, model.NoOp, false},
		{"of a part", `"app:${local.app.other}"`, "g.g", "input = local.app.other", `{"input": "o"}`, model.NoOp, false},
		{"a number by chance", "1", "g.g", "input = local.app.size", `{"input": 1}`, model.NoOp, false},
		{"an id that an input does not change", "local.app.image", "g.g.id", "input = local.app.image", `{"input": "app:v1"}`, model.NoOp, false},
		{"not yet created", "local.app.image", "g.g", "input = local.app.image", `{"input": "app:v1"}`, model.Create, false},
		{"itself ignored", "local.app.image", "g.g", "input = local.app.image\nlifecycle { ignore_changes = [input] }", `{"input": "app:v0"}`, model.NoOp, false},
	} {
		sources := configtest.Load("a.tf", []byte(locals+"resource \"g\" \"g\" {\n"+c.guard+"\n}\n"+
			configtest.Header+"{\nimage = "+c.image+"\nlifecycle {\nignore_changes = [image]\nreplace_triggered_by = ["+c.trigger+"]\n}\n}"))
		stored := configtest.Value(c.stored)
		plan := &model.Plan{Changes: []model.Change{{Address: configtest.Address("g.g"), Action: c.action, Live: stored, Desired: stored}}}
		root, image := &rootmodule.Root{Plan: plan, Sources: sources, Config: eval.New(sources, plan)}, model.AttributePath("image")
		if got := guardOf(root, model.ByAddress(plan.Changes), &model.Diff{Address: configtest.Address("x.a"), Path: image}, image); got.IsZero() == c.covers {
			t.Errorf("%s: got %q", c.reason, got)
		}
	}
}
