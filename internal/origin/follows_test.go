package origin_test

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestWhatAReplacementResets(t *testing.T) {
	const config = `resource "acme_thing" "a" {
  image = "two"
  zone  = var.unset ? null : acme_thing.other.id
}
variable "unset" {}
resource "acme_thing" "other" {}`
	for reason, test := range map[string]struct {
		withoutCause string
		want         []string
	}{
		"the server filled it in": {"=", []string{":credits[0] config <- :image", ":image config forces", ":zone config <- :image"}},
		"an edit has removed it":  {`{credits: [], image: one, zone: a}`, []string{":credits[0] config", ":image config forces", ":zone config <- :image"}},
	} {
		t.Run(reason, func(t *testing.T) {
			const stored = `{credits: [{mode: standard}], image: one, zone: a}`
			in := input(t, config, replacement("acme_thing.a", stored, `{credits: [], image: two, zone: "?"}`, "", "image"))
			in.Plan.Variables = map[string]model.Value{"unset": model.BoolValue(true)}
			in.Isolated = &model.Plan{Changes: []model.Change{inPlace("acme_thing.a", stored, "=", test.withoutCause)}}
			expect(t, in, test.want...)
		})
	}
}

func TestAReaderThatChangedOutsideWithWhatItReads(t *testing.T) {
	const config = `resource "acme_task" "a" { image = "one" }
resource "acme_service" "a" { task = acme_task.a.arn }`
	task := replacement("acme_task.a", `{arn: "task:1", image: one}`, `{arn: "?", image: one}`, "", "image")
	task.Live = value(`{arn: "task:2", image: two}`)
	for running, want := range map[string]string{"task:2": ":task drift <- acme_task.a:image", "task:9": ":task drift"} {
		service := inPlace("acme_service.a", `{task: "task:1"}`, `{task: "`+running+`"}`, `{task: "?"}`)
		expect(t, input(t, config, task, service), "acme_task.a:arn drift <- acme_task.a:image", "acme_task.a:image drift forces", want)
	}
}

func TestAReaderOfAVersionThatMovedOutsideHasADecisionOfItsOwn(t *testing.T) {
	const config = `resource "acme_parameter" "a" { text = "one" }
resource "acme_service" "a" { uses = "a:${acme_parameter.a.version}" }`
	for _, planned := range [][2]string{{`2`, `"a:2"`}, {`"?"`, `"?"`}} {
		parameter := inPlace("acme_parameter.a", `{text: one, version: 1}`, `{text: hotfix, version: 2}`, `{text: one, version: `+planned[0]+`}`)
		diffs := classifier(t, input(t, config, parameter, inPlace("acme_service.a", `{uses: "a:1"}`, "=", `{uses: `+planned[1]+`}`))).Diffs()
		if reader := diffs[len(diffs)-1]; reader.KnockOn() || reader.Origin != model.Drift || reader.Reverts() {
			t.Errorf("with the version %s, got %s: %s", planned[0], verdict(reader), reader.Evidence)
		}
	}
}

func TestEvidenceNamesTheLink(t *testing.T) {
	read := change("data.acme_net.a", model.Read, "", "", `{id: "?"}`)
	read.Reason = "read_because_dependency_pending"
	const waiting = `resource "acme_thing" "up" { size = 2 }
data "acme_net" "a" { depends_on = [acme_thing.up] }
resource "acme_thing" "a" { net = data.acme_net.a.id }`
	const rule = `{id: r, group_id: g, port: 22}`
	for want, in := range map[string]struct {
		config  string
		changes []model.Change
	}{
		"through depends_on in data.acme_net.a": {waiting, []model.Change{
			inPlace("acme_thing.up", `{size: 1}`, "=", `{size: 2}`), read, inPlace("acme_thing.a", `{net: one}`, "=", `{net: "?"}`),
		}},
		"Both acme_thing.a and acme_thing.b manage this": {"", []model.Change{
			inPlace("acme_thing.b", `{id: x, v: b}`, "=", "="), inPlace("acme_thing.a", `{id: x, v: a}`, `{id: x, v: b}`, `{id: x, v: a}`),
		}},
		"Both acme_group.a and acme_group_rule.ssh manage this": {"", []model.Change{
			inPlace("acme_group_rule.ssh", rule, "=", "="), inPlace("acme_group.a", `{id: g, rule: []}`, `{id: g, rule: [{port: 22}]}`, `{id: g, rule: []}`),
		}},
		"a copy of what aws_route.out manages": {"", []model.Change{
			inPlace("aws_route.out", `{id: r, route_table_id: t, gateway_id: g}`, "=", "="),
			inPlace("aws_route_table.a", `{id: t, route: []}`, `{id: t, route: [{gateway_id: g}]}`, "="),
		}},
	} {
		diffs := classifier(t, input(t, in.config, in.changes...)).Diffs()
		if evidence := diffs[len(diffs)-1].Evidence; !strings.Contains(evidence, want) {
			t.Errorf("the evidence is %q, want %q", evidence, want)
		}
	}
}

func TestAnUploadOverwritesCodeThatWasPushedOutside(t *testing.T) {
	const previous, pushed = `{code_sha256: a, source_code_hash: a}`, `{code_sha256: b, source_code_hash: a}`
	diffs := expect(t, input(t, "", inPlace("aws_lambda_function.a", previous, pushed, `{code_sha256: b, source_code_hash: c}`)),
		":code_sha256 drift unplanned <- :source_code_hash", ":source_code_hash conflict")
	if !diffs[0].Open || !diffs[1].Or.Has(model.Drift) {
		t.Errorf("the outside change is open: %t; a selection asks: %t", diffs[0].Open, diffs[1].Or.Has(model.Drift))
	}
	expect(t, input(t, "", inPlace("aws_lambda_function.a", previous, "=", `{code_sha256: a, source_code_hash: c}`)), ":source_code_hash config")
}

func TestACheckBlocksReadIsNoChange(t *testing.T) {
	read := change("data.acme_probe.a", model.Read, "", "", `{body: "?"}`)
	read.Reason = "read_because_check_nested"
	if diffs := classifier(t, input(t, "", read)).Diffs(); len(diffs) > 0 {
		t.Errorf("it gives %v", diffs)
	}
}
