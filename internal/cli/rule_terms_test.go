package cli

import (
	"fmt"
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

func TestAnExpiredRuleIsNamedAndFailsCheckWhileItsDiffRemains(t *testing.T) {
	r := newRuleRoot(t)
	r.write(".tfsift.hcl", "rule \"hotfix\" {\nselector = \"path:size\"\nreason = \"r\"\nexpires = \"2020-01-01\"\n}\n")
	r.write("plan.json", driftOf("size", "1", "2"))
	r.run(2, "Rule hotfix expired after 2020-01-01", "check", "--fail-on", "conflict", "plan.json")
	r.write("plan.json", driftOf("name", "1", "2"))
	r.run(0, "", "check", "--fail-on", "conflict", "plan.json")
}

func TestKeepingOneOfTwoAttributesThatGoTogetherOffersTheOther(t *testing.T) {
	const other = `'address:t.web path:workflow_parameters["$connections"]'`
	r := newRuleRoot(t)
	r.write("plan.json", driftOf("parameters", `{}, "workflow_parameters": {}`, `{"$connections": "value"}, "workflow_parameters": {"$connections": "type"}`))
	r.add(0, "tfsift rule add "+other, `path:parameters["$connections"]`)
	r.run(2, "tfsift rule add "+other, "check", "plan.json")
}
