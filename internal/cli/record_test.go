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
