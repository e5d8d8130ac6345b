package apply

import (
	"testing"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

func TestWhatAReplacementStartsFrom(t *testing.T) {
	text, none := model.StringValue, model.Value{}
	secrets := func(json string) model.Value {
		parsed, _, _ := document.Parse(json)
		return parsed.MarkSensitive()
	}
	drift := func(name string, previous, live, desired model.Value) model.Diff {
		return model.Diff{Path: model.AttributePath(name), Verdict: model.Verdict{Origin: model.Drift, Certain: true}, Previous: previous, Live: live, Desired: desired}
	}
	as := func(origin model.Origin, certain bool, by model.Source, d model.Diff) model.Diff {
		d.Origin, d.Certain, d.By = origin, certain, by
		return d
	}
	digest := drift("image", text("sha256:ab"), text("sha256:ab"), text("app:v2"))
	withheld := drift("access_key", none, none, text("k"))
	detached := drift("", none, none, text("vol2"))
	detached.Path = model.NewPath(model.Step{Name: "volumes"}, model.Step{Kind: model.ElementStep, Name: "vol2"})
	name, both := secrets(`{"name":"a"}`), secrets(`{"name":"a","pin":"1"}`)

	for reason, test := range map[string]struct {
		diff model.Diff
		want startingValue
	}{
		"an outside change":                   {drift("size", text("2"), text("8"), text("2")), liveValue},
		"one that was saved into state":       {drift("size", text("8"), text("8"), text("2")), liveValue},
		"a value seen to be removed":          {drift("note", text("n"), none, text("n")), liveValue},
		"an element that was detached":        {detached, liveValue},
		"a secret that was added outside":     {drift("password", text("p"), text("p"), none), liveValue},
		"a secret seen to be rotated":         {drift("password", text("p"), text("q"), text("p")), liveValue},
		"an ignored edit of a digest":         {as(model.Edit, true, model.ByBaseline, digest), liveValue},
		"an ignored edit that adds a secret":  {as(model.Edit, true, model.ByBaseline, withheld), liveValue},
		"certain normalization":               {as(model.Normalization, true, model.ByPlan, digest), configuredValue},
		"a rewrite that the baseline knows":   {as(model.Normalization, false, model.ByBaseline, digest), configuredValue},
		"a secret that is never returned":     {withheld, configuredValue},
		"one that is returned as stars":       {drift("token", text("****"), text("****"), text("k")), configuredValue},
		"one inside a sensitive map":          {drift("parameters", name, name, both), configuredValue},
		"a digest that may be of another tag": {as(model.Normalization, false, model.ByPlan, digest), cannotTell},
		"a missing value that is no secret":   {drift("note", none, none, text("n")), cannotTell},
		"a secret that may have been revoked": {drift("password", text("p"), none, text("p")), cannotTell},
		"a secret that may be a hash":         {drift("password", text("9f86"), text("9f86"), text("p")), cannotTell},
		"a missing secret with no evidence":   {as(model.Edit, false, model.ByPlan, withheld), cannotTell},
	} {
		if got := startingValueOf(&test.diff); got != test.want {
			t.Errorf("%s: got %d, want %d", reason, got, test.want)
		}
	}
}
