package origin_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

func TestAnItemIsNamedByItsIdentityAndNeverByWhatChanges(t *testing.T) {
	for _, test := range []struct {
		at, before, after string
		want              []string
		// released is a path that the first release gave one of the diffs.
		released string
	}{
		{"azurerm_key_vault.a", `{access_policy: [{key_permissions: [Get], object_id: a1, tenant_id: t}]}`, `{access_policy: [{key_permissions: [Get], object_id: b2, tenant_id: t}]}`,
			[]string{`access_policy["b2"]`, `access_policy["a1"]`}, `access_policy["Get b2 t"]`},
		{"google_project_iam_policy.a", `{policy_data: {doc: {bindings: [{members: [old], role: owner}]}}}`, `{policy_data: {doc: {bindings: [{members: [new], role: owner}]}}}`,
			[]string{`policy_data.bindings["owner"].members["new"]`, `policy_data.bindings["owner"].members["old"]`}, `policy_data.bindings["new owner"].members`},
		{"aws_security_group.a", `{ingress: [{from_port: 443, protocol: tcp, to_port: 443, cidr_blocks: [a]}]}`, `{ingress: [{from_port: 443, protocol: tcp, to_port: 443, cidr_blocks: [b]}]}`,
			[]string{`ingress["tcp 443"].cidr_blocks["b"]`, `ingress["tcp 443"].cidr_blocks["a"]`}, `ingress["tcp 443 b"].cidr_blocks["a"]`},
		{"acme_thing.a", `{sets: [[a, b], [c]]}`, `{sets: [[a], [b], [c]]}`, []string{`sets["a"]`, `sets["b"]`, `sets["a b"]`}, `sets["0 #2"]`},
		{"acme_thing.a", `{rule: [{action: allow, on: true}, {action: log}]}`, `{rule: [{action: reject, on: true}, {action: log}]}`,
			[]string{`rule[0].action`}, `rule["reject"].action`},
		{"acme_thing.a", `{rule: [{action: reject, on: true}, {action: log}]}`, `{rule: [{action: reject, on: false}, {action: log}]}`,
			[]string{`rule["reject"].on`}, `rule["reject"].on`},
		// These are sorted, and so may be sets.
		{"acme_thing.a", `{rule: [{action: allow, on: true, when: [{path: /a}]}, {action: log}]}`, `{rule: [{action: deny, on: true, when: [{path: /a}]}, {action: log}]}`,
			[]string{`rule["/a"].action`}, `rule["deny"].action`},
		{"acme_thing.a", `{rule: [{action: allow, on: true, when: [{word: ^secret}]}, {action: log}]}`, `{rule: [{action: deny, on: true, when: [{word: ^secret}]}, {action: log}]}`,
			[]string{`rule["#1"].action`}, `rule["deny"].action`},
		{"acme_thing.a", `{rule: [{action: a, on: true, port: 1}, {action: c, up: true, port: 1}]}`, `{rule: [{action: b, on: true, port: 1}, {action: d, up: true, port: 1}]}`,
			[]string{`rule["1"].action`, `rule["1 #2"].action`}, `rule["1 d"].action`},
		{"acme_thing.a", `{rule: [{to: [a, b]}, {to: [x]}]}`, `{rule: [{to: [a, b, c]}, {to: [x]}]}`, []string{`rule["a"].to["c"]`}, `rule["a"].to`},
	} {
		diffs := classifier(t, input(t, "", inPlace(test.at, test.before, "=", test.after))).Diffs()
		var got []string
		for _, d := range diffs {
			got = append(got, d.Path.String())
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
		selector, err := model.ParseSelector("path:" + test.released)
		if err != nil {
			t.Fatal(err)
		}
		rules.NewSet(model.Rule{Selector: selector, Always: true}).Judge(diffs, time.Now())
		if !slices.ContainsFunc(diffs, func(d model.Diff) bool { return d.Ruling.Standing == model.Holds }) {
			t.Errorf("a rule on %s no longer covers any of %q", test.released, got)
		}
	}
}

func TestARuleKeepsMatchingWhileMoreFieldsOfItsItemDiffer(t *testing.T) {
	const configured = `{ingress: [{from_port: 443, protocol: tcp, cidr_blocks: [a], to_port: 443, x: 1, y: 1}]}`
	first := inPlace("aws_security_group.a", configured, strings.Replace(configured, "[a]", "[a, b]", 1), configured)
	later := inPlace("aws_security_group.a", configured, strings.NewReplacer("[a]", "[a, b]", "from_port: 443", "from_port: 1").Replace(configured), configured)
	written := classifier(t, input(t, "", first)).Diffs()[0]
	now := classifier(t, input(t, "", later)).Diffs()[0]
	if written.Path.String() == now.Path.String() || !written.Selector().Matches(&now) {
		t.Errorf("%s does not match %s, or the two are the same", written.Selector(), now.ID)
	}
}

func TestARuleOnANumberedItemStaysWithThatItem(t *testing.T) {
	rules := func(actions ...string) string {
		return `{rule: [{log: true, on: true, action: ` + strings.Join(actions, `}, {log: true, on: true, action: `) + `}]}`
	}
	drift := func(configured, live string) model.Diff {
		return classifier(t, input(t, "", inPlace("acme_thing.a", configured, live, configured))).Diffs()[0]
	}
	written := drift(rules("deny", "log"), rules("allow", "log"))
	moved := drift(rules("count", "deny", "log"), rules("count", "drop", "log"))
	other := drift(rules("count", "deny", "log"), rules("allow", "deny", "log"))
	if written.ID != other.ID || written.ID == moved.ID {
		t.Fatalf("the number did not pass on: %s, then %s and %s", written.ID, moved.ID, other.ID)
	}
	if selector := written.Selector(); !selector.Matches(&moved) || selector.Matches(&other) {
		t.Errorf("%s should match %s, and not %s", selector, moved.ID, other.ID)
	}
}

func TestTheBaselineFindsAnItemWhateverItIsNamedNow(t *testing.T) {
	rule := func(cidrs string) string {
		return `{ingress: [{from_port: 443, protocol: tcp, to_port: 443, cidr_blocks: ` + cidrs + `}]}`
	}
	absorbed := inPlace("aws_security_group.a", rule("[a, b]"), "=", rule("[a]"))
	in := input(t, "", absorbed)
	in.Baseline = baselineAfter(t, inPlace("aws_security_group.a", rule("[a]"), rule("[a, b]"), rule("[a]")), model.Ignore, absorbed)
	d := expect(t, in, `:ingress["tcp 443"].cidr_blocks["b"] drift`)[0]
	if key := d.Path.Steps()[1].Key().Name; key != "tcp 443 a" {
		t.Errorf("the item is filed under %q", key)
	}
}
