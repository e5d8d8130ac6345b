package cli

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAdviceRepeatsTheFlagsButNoSecret(t *testing.T) {
	r := newRuleRoot(t)
	r.write("main.tf", `resource "t" "web" {}`)
	r.run(0, "1. tfsift record --chdir=", "init")
	r.run(0, "1. tfsift record -chdir="+r.dir+"\n", "init", "-chdir="+r.dir)
	r.run(0, " --no-history=true -- '-var-file=my prod.tfvars' -var=<NAME=VALUE>\n", "init", "--no-history", "-var-file", "my prod.tfvars", "-var", "key=correct-horse")
}

func TestTheAdviceOnGuessesClosesNoOpenChange(t *testing.T) {
	r := newRuleRoot(t)
	r.write("plan.json", strings.NewReplacer(`"size": 3, "image": "two"`, `"size": 8, "image": "two"`).Replace(rulePlan))
	r.write("main.tf", `resource "t" "web" { image = "two" }`)
	plan := filepath.Join(r.dir, "plan.json")
	r.run(0, "run `tfsift record --not-edited --select 'address:t.web path:image' --chdir=", "record", plan)
	r.run(0, "left alone by the plan (1 change):\n  t.web size", "record", plan, "--not-edited", "--select", "address:t.web path:image", "--select", "type:other")
}

func TestTheAdviceOnGuessesClosesNoChangeThatARuleCovers(t *testing.T) {
	r := newRuleRoot(t)
	r.write("plan.json", strings.NewReplacer(`"size": 3, "image": "two"`, `"size": 8, "image": "two"`).Replace(rulePlan))
	r.write("main.tf", `resource "t" "web" { image = "two" }`)
	r.add(0, "t-web-size", "address:t.web path:size", "--expires", time.Now().AddDate(0, 0, 7).Format(time.DateOnly))
	r.run(0, "run `tfsift record --not-edited --select 'address:t.web path:image' --chdir=", "record", filepath.Join(r.dir, "plan.json"))
}

func TestAResourceThatMayHaveBeenDeletedIsListedAndCanBeMarked(t *testing.T) {
	r := newRuleRoot(t)
	r.write("plan.json", `{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [
  {"address": "t.lost", "mode": "managed", "type": "t", "name": "lost", "change": {"actions": ["create"], "before": null, "after": {"size": 3}}},
  {"address": "t.quiet", "mode": "managed", "type": "t", "name": "quiet", "change": {"actions": ["no-op"], "before": {"id": "q"}, "after": {"id": "q"}}}]}`)
	plan := filepath.Join(r.dir, "plan.json")
	r.run(0, "whether they are your edits (1 change):\n  t.lost: configured, and missing from state", "record", plan)
	r.run(0, `--not-edited --select 'address:t.lost`, "record", plan, "--not-edited")
	r.run(0, `"certain":false`, "report", plan, "--format", "json")
	r.run(0, "not edited (1 change):\n  t.lost", "record", plan, "--not-edited", "--select", "address:t.lost")
	r.run(0, `"origin":"drift","certain":true`, "report", plan, "--format", "json")
}

func TestTheAdviceKeepsAMarkedInputToo(t *testing.T) {
	r := newRuleRoot(t)
	r.write("main.tf", `resource "t" "web" {
  size  = 3
  stamp = timestamp()
}`)
	r.write("plan.json", `{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [
  {"address": "t.web", "mode": "managed", "type": "t", "name": "web", "change": {"actions": ["update"],
    "before": {"id": "w", "size": 8, "stamp": "2030-01-31T09:00:00Z"}, "after": {"id": "w", "size": 3}, "after_unknown": {"stamp": true}}}]}`)
	r.run(0, "`tfsift apply --ignore origin:drift --ignore origin:input --chdir=", "record", filepath.Join(r.dir, "plan.json"), "--not-edited")
}
