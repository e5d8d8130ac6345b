package origin_test

import (
	"encoding/base64"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

func TestRotationsAndRenewals(t *testing.T) {
	const token = `resource "acme_token" "a" { name = "a" }`
	flagged := replacement("acme_token.a", `{id: x, name: a, ready_for_renewal: false}`, `{id: "?", name: a, ready_for_renewal: "?"}`, "", "ready_for_renewal")
	flagged.Live = value(`{id: x, name: a, ready_for_renewal: true}`)
	for _, test := range []struct {
		reason, config string
		change         model.Change
		want           []string
	}{
		{"time_rotating is dropped only when it is due", "", change("time_rotating.a", model.Create, `{days: 1}`, "", `{days: 1}`), []string{": input"}},
		{"a token has probably expired", "", change("acme_token.a", model.Create, `{expires_at: "2024-05-01"}`, "", `{expires_at: "?"}`), []string{": input?"}},
		{"one that had time left was deleted", "", change("acme_token.a", model.Create, `{expires_at: "2024-07-01"}`, "", `{expires_at: "?"}`), []string{": drift"}},
		{"and so was one that never expires", "", change("acme_token.a", model.Create, `{expires_at: "0001-01-01T00:00:00Z"}`, "", `{expires_at: "?"}`), []string{": drift"}},
		{"the refresh sets a flag", token, flagged,
			[]string{": input", ":id input <- :", ":ready_for_renewal input <- :"}},
		{"the plan moves the end date", token, inPlace("acme_token.a", `{expires_at: "2024-06-02", min_days_remaining: 7}`, "=", `{expires_at: "2024-09-01", min_days_remaining: 7}`),
			[]string{": input?", ":expires_at input? <- :"}},
		{"an edit of such a resource is no renewal", token, inPlace("acme_token.a", `{id: x, min_days_remaining: 7, name: b}`, "=", `{id: "?", min_days_remaining: 7, name: a}`),
			[]string{":id config <- :name", ":name config"}},
	} {
		t.Run(test.reason, func(t *testing.T) {
			in := input(t, test.config, test.change)
			in.Plan.Time = time.Date(2024, time.June, 1, 0, 0, 0, 0, time.UTC)
			expect(t, in, test.want...)
		})
	}
}

// unchanged stands in for the objects of a plan.
type unchanged map[model.Address]model.Value

func (u unchanged) Object(address model.Address) model.Value { return u[address] }

func TestOldAnswersProveAChangedInput(t *testing.T) {
	const reader = "resource \"acme_thing\" \"a\" { v = \"on ${data.acme_image.os.id}\" }\n"
	const jammy = reader + `data "acme_image" "os" { name = "jammy" }`
	optional := &model.Shape{Form: model.ScalarForm, Settable: true, Computed: true}
	for _, test := range []struct{ reason, config, old, now, stored, want string }{
		{"the old answer gives what state has", jammy, `{name: jammy, id: one}`, `{name: jammy, id: two}`, "on one", ":v input"},
		{"its argument was edited", jammy, `{name: focal, id: one}`, `{name: jammy, id: two}`, "on one", ":v config"},
		{"a pin may have been removed", jammy, `{name: jammy, version: 1, id: one}`, `{name: jammy, version: 2, id: two}`, "on one", ":v config"},
		{"the expression was edited too", jammy, `{name: jammy, id: one}`, `{name: jammy, id: two}`, "at one", ":v config"},
		{"a list that reads something was reordered", reader + `data "acme_image" "os" { owners = [data.acme_zone.z.id, "b"] }` + "\n" + `data "acme_zone" "z" {}`,
			`{owners: [b, z], id: one}`, `{owners: [z, b], id: two}`, "on one", ":v config"},
		{"a program may read the checkout", `resource "acme_thing" "a" { v = "on ${data.external.os.id}" }` + "\n" + `data "external" "os" {}`, `{id: one}`, `{id: two}`, "on one", ":v config"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			in := input(t, test.config, inPlace("acme_thing.a", "{v: "+test.stored+"}", "=", `{v: on two}`))
			image, script, zone := address("data.acme_image.os"), address("data.external.os"), address("data.acme_zone.z")
			in.Plan.Objects = unchanged{image: value(test.now), script: value(test.now), zone: value(`{id: z}`)}
			in.OldAnswers = func() map[model.Address]model.Value {
				return unchanged{image: value(test.old), script: value(test.old), zone: value(`{id: z}`)}
			}
			in.Schemas = model.Schemas{"data.acme_image": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"version": optional}}}
			d := expect(t, in, test.want)[0]
			isProven := test.want == ":v input" || test.reason == "its argument was edited"
			if d.Certain != isProven || !isProven && !d.Or.Has(model.Input) {
				t.Errorf("the verdict is %+v", d.Verdict)
			}
		})
	}
}

func TestLineEndingsMayBeTheCheckouts(t *testing.T) {
	d := expect(t, input(t, `resource "acme_thing" "a" { v = file("text") }`, inPlace("acme_thing.a", `{v: "a\r\nb\r\n"}`, "=", `{v: "a\nb\n"}`)), ":v input?")[0]
	if !d.MayBeEdit() || d.Input.Kind != model.Machine {
		t.Errorf("the verdict is %+v, from %+v", d.Verdict, d.Input)
	}
}

func TestAnOutputThatWasHeldBackStaysAChangedInput(t *testing.T) {
	plan := func(prefix, old, stored string) origin.Input {
		config := `data "acme_image" "os" {}` + "\n" + `output "o" { value = "` + prefix + ` ${data.acme_image.os.id}" }`
		in, image := input(t, config, inPlace("output.o", stored, "=", prefix+" two")), address("data.acme_image.os")
		in.Plan.Objects = unchanged{image: value(`{id: two}`)}
		in.OldAnswers = func() map[model.Address]model.Value { return unchanged{image: value("{id: " + old + "}")} }
		return in
	}
	store := baseline.Store{Dir: t.TempDir(), Plan: &model.Plan{}}
	records, err := store.Load()
	if err != nil {
		t.Fatal(err)
	}
	moved := plan("on", "one", "on one")
	outlined := &model.Plan{Outline: &model.Outline{Outputs: map[string]model.Expression{"o": {}}}}
	held := expect(t, moved, ": input")
	records.Expect(baseline.Recording{Plan: outlined, Config: moved.Config, Diffs: []baseline.Decided{{Diff: &held[0]}}, Whole: true}, true)
	store.Plan.Baseline.Stored = records.EncodeForState()
	for prefix, want := range map[string]string{"on": ": input", "at": ": config"} {
		in := plan(prefix, "two", "on one")
		if in.Baseline, err = store.Load(); err != nil || !expect(t, in, want)[0].Certain {
			t.Errorf("%s is not proven (%v)", want, err)
		}
	}
}

func TestAnEditedArgumentOfADeferredLookUpIsAnEditOfItsOutput(t *testing.T) {
	const config = `resource "acme_thing" "up" {}
data "acme_image" "os" { name = "noble-${acme_thing.up.id}" }
output "o" { value = data.acme_image.os.id }`
	image := address("data.acme_image.os")
	for name, isProven := range map[string]bool{"jammy-id-1": true, "noble-id-1": false} {
		in := input(t, config, recreatedOutside, change(image.String(), model.Read, "", "", `{name: "?", id: "?"}`), inPlace("output.o", "one", "=", `"?"`))
		in.Plan.Objects, in.Isolated = unchanged{}, &model.Plan{Changes: []model.Change{inPlace("output.o", "one", "=", "two")}}
		in.OldAnswers = func() map[model.Address]model.Value { return unchanged{image: value("{id: one, name: " + name + "}")} }
		if d := classifier(t, in).Diffs()[2]; d.Certain != isProven {
			t.Errorf("with the old name %s, the verdict is %+v", name, d.Verdict)
		}
	}
}

func TestLineEndingsAreSeenThroughAnEncoding(t *testing.T) {
	encoded := func(text string) string { return `{v: "` + base64.StdEncoding.EncodeToString([]byte(text)) + `"}` }
	configtest.Files{"main.tf": `resource "acme_thing" "a" { v = base64encode(file("text")) }`, "text": "a\nb\n"}.Write(t)
	for stored, want := range map[string]string{"a\r\nb\r\n": ":v input?", "a\r\nc\r\n": ":v config"} {
		plan := &model.Plan{Changes: []model.Change{inPlace("acme_thing.a", encoded(stored), "=", encoded("a\nb\n"))}}
		expect(t, origin.Input{Plan: plan, Config: eval.New(tfconfig.Load(".", tfconfig.Options{}), plan)}, want)
	}
}
