package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// driftOf returns a plan in which an attribute of t.web was changed outside.
func driftOf(attribute, configured, live string) string {
	change := func(before, after string) string {
		return fmt.Sprintf(`[{"address": "t.web", "mode": "managed", "type": "t", "name": "web", "change": {"actions": ["update"],
			"before": {"id": "w", %q: %s}, "after": {"id": "w", %[1]q: %[3]s}}}]`, attribute, before, after)
	}
	return fmt.Sprintf(`{"format_version": "1.2", "terraform_version": "1.9.0", "resource_drift": %s, "resource_changes": %s}`,
		change(configured, live), change(live, configured))
}

func TestARuleWithARangeRaisesTheAlarmOutsideIt(t *testing.T) {
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("size", "3", "8"))
	r.add(0, "t.web:size", "path:size live:2..20")
	r.run(0, "", "check", "plan.json")
	r.run(0, "ignore_changes would keep every value", "export", "plan.json")
	r.write("plan.json", driftOf("size", "3", "0"))
	r.run(2, "size", "check", "plan.json")
}

func TestARuleOfOneWorkspaceStaysOutOfOthers(t *testing.T) {
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("size", "3", "8"))
	r.add(0, "covers no change today", "workspace:prod path:size")
	r.run(2, `took it to be "default"`, "check", "plan.json")
	t.Setenv("TF_WORKSPACE", "staging")
	r.run(2, "size", "check", "plan.json")
	t.Setenv("TF_WORKSPACE", "prod")
	r.run(0, "", "check", "plan.json")
}

func TestAdoptingInOneWorkspaceNamesTheOthers(t *testing.T) {
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("size", "3", "8"))
	r.write("main.tf", "resource \"t\" \"web\" {\n  size = 3\n}\n")
	t.Setenv("TF_WORKSPACE", "prod")
	r.run(0, "Other workspaces read the same configuration", "export", "plan.json", "--as", "adopt", "--select", "origin:drift")
}

func TestARuleOnAddedElementsStaysOutOfTheOthers(t *testing.T) {
	const (
		own     = `{"name": "https", "sources": ["10.0.0.0/8"]}`
		widened = `{"name": "https", "sources": ["0.0.0.0/0", "10.0.0.0/8"]}`
		foreign = `{"name": "scanner", "sources": ["192.0.2.0/24"]}`
	)
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("security_rule", "["+own+"]", "["+widened+","+foreign+"]"))
	r.add(0, `It keeps 1 change:`+"\n"+`  t.web:security_rule["scanner"]`, "path:security_rule outside:added")
	r.run(2, "0.0.0.0/0", "check", "plan.json")
	r.add(0, `sources["0.0.0.0/0"]`, "path:security_rule[*].sources outside:added")
	r.run(0, "", "check", "plan.json")
}

func TestARuleNeverHangsOnAPosition(t *testing.T) {
	items := func(actions ...string) string {
		return `[{"log": true, "on": true, "action": "` + strings.Join(actions, `"}, {"log": true, "on": true, "action": "`) + `"}]`
	}
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("rule", items("block", "log"), items("count", "log")))
	r.add(1, `write path:rule["block"].action instead`, `path:rule["#1"].action`)
	r.write(".tfsift.hcl", "rule \"old\" {\nselector = \"path:rule[\\\"#1\\\"].action\"\nreason = \"r\"\n}\n")
	r.run(2, "picks the item by its position", "check", "plan.json")

	r.add(0, "It keeps 1 change", `path:rule["block"].action`)
	r.run(0, "", "check", "plan.json")
	r.write("plan.json", driftOf("rule", items("ban", "block", "log"), items("allow", "block", "log")))
	r.run(2, "allow", "check", "plan.json")
}

// checkUnder runs check on plan.json with one stored rule.
func (r ruleRoot) checkUnder(selector string, kept bool) {
	r.t.Helper()
	r.write(".tfsift.hcl", fmt.Sprintf("rule \"r\" {\nselector = %q\nreason = \"r\"\n}\n", selector))
	code := 2
	if kept {
		code = 0
	}
	r.t.Run(selector, func(t *testing.T) { ruleRoot{t, r.dir}.run(code, "", "check", "plan.json") })
}

// reach is an outside change of the attribute x, with selectors that must keep it and others that must not.
type reach struct {
	configured, live string
	keep, miss       []string
}

func testReach(t *testing.T, tests []reach) {
	r := newRuleRoot(t)
	for _, test := range tests {
		r.write("plan.json", driftOf("x", test.configured, test.live))
		for _, selector := range slices.Concat(test.keep, test.miss) {
			r.checkUnder(selector, slices.Contains(test.keep, selector))
		}
	}
}

func TestARuleOnAdditionsKeepsOnlyWhatItNames(t *testing.T) {
	const own = `{"name": "ssh", "from": ["a"]}`
	whole := []string{"path:x outside:added", "type:t outside:added", "x outside:added", "path:x[*] outside:added", "path:x !outside:changed !outside:removed"}
	testReach(t, []reach{
		{`[` + own + `]`, `[` + own + `, {"name": "theirs", "from": ["b"]}]`, whole, nil},
		{`["a", "b"]`, `["a", "b", "c"]`, whole, nil},
		{`[{"labels": {"a": "1"}}]`, `[{"labels": {"a": "1", "b": "2"}}]`, whole, nil},
		{`{"own": {"may": ["read"]}}`, `{"own": {"may": ["read"]}, "theirs": {"may": ["read"]}}`, whole[:3], nil},
		{`[` + own + `]`, `[{"name": "ssh", "from": ["a", "all"]}]`, []string{"path:x[*].from outside:added", "from outside:added", "path:x"}, whole},
		{`[{"ports": ["443"]}]`, `[{"ports": ["22", "443"]}]`, []string{"path:x[0].ports outside:added"}, whole},
		{`[["a", "b"], ["c"]]`, `[["a", "b", "all"], ["c"]]`, []string{"path:x[*][*] outside:added"}, whole},
		{`{"own": {"may": ["read"]}}`, `{"own": {"may": ["read", "sudo"]}}`, []string{"path:x.*.may outside:added"}, whole},
	})
}

func TestAFilterShowsAnAdditionInsideAnItem(t *testing.T) {
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("x", `[{"name": "ssh", "from": ["a"]}]`, `[{"name": "ssh", "from": ["a", "all"]}]`))
	r.run(2, "all", "check", "plan.json", "--filter", "outside:added")
}

func TestNoSpellingOfAPositionKeepsAChange(t *testing.T) {
	sections := func(auth, debug string) string {
		return `"[auth]\nenabled = ` + auth + `\n[debug]\nenabled = ` + debug + `\n"`
	}
	testReach(t, []reach{
		{`["-workers", "4", "-auth", "on"]`, `["-workers", "8", "-auth", "on"]`, []string{`path:x["4"]`, "path:x[*]"}, []string{"path:x[1]", "x[1]"}},
		{`["-b", "on", "-a", "on"]`, `["-b", "off", "-a", "on"]`, nil, []string{`path:x["on"]`}},
		{sections("y", "y"), sections("y", "n"), []string{`path:x["[debug] enabled"]`, "enabled"}, []string{`path:x["enabled #2"]`}},
		{sections("y", "y"), sections("n", "y"), nil, []string{`path:x["enabled"]`, `path:x["[debug] enabled"]`}},
		{`"[debug]\nenabled = y\n"`, `"[debug]\nenabled = n\n"`, []string{`path:x["enabled"]`, `path:x["[debug] enabled"]`}, nil},
		{
			`[{"action": "ban", "on": true}, {"action": "log"}]`, `[{"action": "allow", "on": true}, {"action": "log"}]`,
			[]string{`path:x !path:x["log"]`}, []string{`x["#1"].action`, "path:x !path:x[1]", `path:x !x["#2"]`},
		},
		{`["a: 1\nb: 1\n", "a: 2\nb: 2\n"]`, `["a: 1\nb: 1\n", "a: 3\nb: 2\n"]`, []string{"path:x[*].a"}, []string{"path:x[1].a"}},
		{`["b: 1\nc: 1\n", "a: 2\nb: 2\n"]`, `["b: 1\nc: 1\n", "a: 3\nb: 2\n"]`, []string{"path:x[1].a"}, []string{"path:x[1]"}},
		{
			`[{"name": "n", "to": "a", "w": 1}, {"name": "n", "to": "b", "w": 1}]`, `[{"name": "n", "to": "a", "w": 9}, {"name": "n", "to": "b", "w": 1}]`,
			[]string{"path:x[*].w"}, []string{`path:x["n"].w`},
		},
		{`[{"size": 1, "on": true}]`, `[{"size": 2, "on": true}]`, []string{"path:x[0].size", "path:x !path:x[0].on"}, nil},
	})
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("x", `["a: 1\nb: 1\n", "a: 2\nb: 2\n"]`, `["a: 1\nb: 1\n", "a: 3\nb: 2\n"]`))
	r.add(1, "write path:x[*].a instead", "path:x[1].a")
}

func TestAnOldNameHoldsInARulesFileAndNowhereElse(t *testing.T) {
	manifestPlan := func(configured, live string) string {
		plan := driftOf("manifest", `{"data": {"n": "1"}}, "object": `+configured, `{"data": {"n": "1"}}, "object": `+live)
		return strings.NewReplacer(`"t.web"`, `"kubernetes_manifest.web"`, `"type": "t"`, `"type": "kubernetes_manifest"`).Replace(plan)
	}
	r := newRuleRoot(t)
	r.write("plan.json", manifestPlan(`{"data": {"n": "1"}}`, `{"data": {"n": "2"}}`))
	r.run(1, "write manifest in place of object", "command", "plan.json", "--ignore", "path:object")
	r.run(1, "write manifest in place of object", "export", "plan.json", "--select", "path:object")
	r.add(1, "write manifest in place of object", "path:object.data")
	r.checkUnder("path:manifest !path:object.data", false)
	for _, selector := range []string{"path:manifest", "path:object*", "path:*object.data", `path:["object"]`, "path:object.data"} {
		r.checkUnder(selector, true)
	}
	r.run(0, "Removed rule r", "rule", "remove", "path:object.data")

	r.write("plan.json", driftOf("manifest", "1", "2"))
	r.checkUnder("path:object", false)
	r.write("plan.json", driftOf("object", "1", "2"))
	r.checkUnder("path:object", true)
}

func TestAnExpiredRuleIsNamedAndFailsCheckWhileItsDiffRemains(t *testing.T) {
	r := newRuleRoot(t)
	r.write(".tfsift.hcl", "rule \"hotfix\" {\nselector = \"path:size\"\nreason = \"r\"\nexpires = \"2020-01-01\"\n}\n")
	r.write("plan.json", driftOf("size", "1", "2"))
	r.run(2, "Rule hotfix expired after 2020-01-01", "check", "--fail-on", "conflict", "plan.json")
	r.write("plan.json", driftOf("name", "1", "2"))
	r.run(0, "", "check", "--fail-on", "conflict", "plan.json")
	r.write("plan.json", `{"format_version": "1.2", "resource_drift": [{"address": "t.web", "change": {"actions": ["update"], "before": {"size": null}, "after": {"size": []}}}],
		"resource_changes": [{"address": "t.web", "change": {"actions": ["no-op"], "before": {"size": []}, "after": {"size": []}}}]}`)
	r.run(0, "", "check", "plan.json")
}

func TestKeepingOneOfTwoAttributesThatGoTogetherOffersTheOther(t *testing.T) {
	const other = `'address:t.web path:workflow_parameters["$connections"]'`
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("parameters", `{}, "workflow_parameters": {}`, `{"$connections": "value"}, "workflow_parameters": {"$connections": "type"}`))
	r.add(0, "tfsift rule add "+other, `path:parameters["$connections"]`)
	r.run(2, "tfsift rule add "+other, "check", "plan.json")
}

func TestARuleForOtherWorkspacesDoesNotKeepDriftInAPlanOfAnUnknownOne(t *testing.T) {
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("size", "3", "8"))
	r.add(0, "", "!workspace:prod path:size")
	r.run(2, "TF_WORKSPACE", "check", "plan.json")
	t.Setenv("TF_WORKSPACE", "default")
	r.run(0, "", "check", "plan.json")
}

func TestDriftThatTheConfigurationDealsWithRaisesNoAlarm(t *testing.T) {
	const plan = `{"format_version": "1.2",
		"resource_drift": [{"address": "t.web", "change": {"actions": ["update"], "before": {"size": 3}, "after": {"size": 8}}}],
		"resource_changes": [{"address": "t.web", "change": {"actions": ["no-op"], "before": {"size": 8}, "after": {"size": 8}}}]}`
	for body, code := range map[string]int{"size = 8": 0, "size = 3\nlifecycle { ignore_changes = [size] }": 0, "": 2} {
		r := newRuleRoot(t)
		r.write("plan.json", plan)
		r.write("main.tf", "resource \"t\" \"web\" {\n"+body+"\n}\n")
		r.run(code, "size", "check", "plan.json", "--fail-on", "drift")
	}
}
