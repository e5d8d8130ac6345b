//go:build e2e

package e2e

import (
	"strconv"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// runPrinted runs a script of `tfsift command` with some settings, such as `A=1 B=2`, and approves what it asks.
func runPrinted(s *enginetest.Stack, settings, script string) enginetest.Result {
	return s.Shell("export TF_CLI_ARGS_apply=-auto-approve " + settings + "\n" + script)
}

func TestACommandForACheckedPlanKeepsWhatThatKeeps(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(webWith("size = 3\nnote = \"one\"") + `resource "fake_thing" "db" { name = "old" }`)
		s.Tfsift("init").Exits(0)
		applyNow(s).Exits(0)
		scale(s, "web", 8)
		s.Edit("main.tf", "one", "two", `"old"`, `"new"`)
		s.Write("plans/.keep", "")
		s.Tfsift("plan", "--ignore", "path:size", "--out", "plans/checked").Exits(0)

		s.Tfsift("command", "plans/checked", "--targets-only").Exits(0).Says("NOT exact")
		s.Write("plan.json", s.Run("show", "-json", "plans/checked"))
		runPrinted(s, "", s.Tfsift("command", "plan.json").Exits(0).Stdout).Exits(1)
		runPrinted(s, "", s.Tfsift("command", "plans/checked", "--ignore", "address:fake_thing.db").Exits(0).Stdout).Exits(1)
		wantWeb(t, s, 8, "one")
		expect(t, "name", s.Thing("old").Name, "old")

		s.Tfsift("rule", "add", "address:fake_thing.web path:size", "--reason", "Newer than the plan").Exits(0)
		runPrinted(s, "", s.Tfsift("command", "plans/checked").Exits(0).Stdout).Exits(0)
		wantWeb(t, s, 8, "two")
	})
}

func TestACommandForTheJSONOfACheckedPlanUndoesNoKeptValue(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(webWith("size = 3\nnote = \"one\""))
		scale(s, "web", 8)
		s.Edit("main.tf", "one", "two")
		s.Tfsift("plan", "--ignore", "path:size", "--out", "checked").Exits(0)
		s.Write("plan.json", s.Run("show", "-json", "checked"))

		runPrinted(s, "", s.Tfsift("command", "plan.json").Exits(0).Stdout).Exits(1)
		wantWeb(t, s, 8, "one")
	})
}

func TestACommandRunsOnlyWithTheValuesThatItDoesNotPrint(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("terraform.tfvars", "wifi = \"from-the-file\"\n")
		s.Up(`
variable "wifi" {}
variable "env" { default = "dev" }
variable "size" { default = 1 }
` + webWith("size = var.size\nnote = var.env\nsecret = jsonencode({ wifi = var.wifi })"))
		s.Write("reviewed.vars", "size = 5\n")
		for _, form := range []struct{ selection, command, env, wifi string }{
			{"", "-target=", "prod", "correct-horse"},
			{"--ignore path:tags", "tfsift plan", "stage", "battery-staple"},
		} {
			if form.selection != "" {
				s.Change("web", func(x *thing) { x.Tags = map[string]string{"by": "hand"} })
			}
			before := s.Thing("web")
			script := s.Shell("cat reviewed.vars | tfsift command --engine "+string(s.Engine)+" "+form.selection+
				" -var env="+form.env+" -var wifi="+form.wifi+" -var-file=/dev/stdin").
				Exits(0).Says(form.command, "-var=env="+form.env).Omits(form.wifi).Stdout
			wifi, file := "TF_VAR_wifi="+form.wifi, "TFSIFT_VALUE_1=reviewed.vars"

			runPrinted(s, wifi, script).Says("TFSIFT_VALUE_1")
			runPrinted(s, file, script).Says("TF_VAR_wifi")
			expect(t, "writes", s.Thing("web").Revision, before.Revision)

			runPrinted(s, wifi+" "+file, script).Exits(0)
			wantWeb(t, s, 5, form.env)
			expect(t, "secret", s.Thing("web").Secret, `{"wifi":"`+form.wifi+`"}`)
			expect(t, "tags", s.Thing("web").Tags["by"], before.Tags["by"])
		}
	})
}

func TestACommandForAPlanMadeElsewhereAppliesThatPlansValues(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Tofu)
	s.Write("terraform.tfvars", "note = \"from-the-file\"\n")
	s.Up(`
variable "note" {}
variable "size" { default = 1 }
` + webWith("size = var.size\nnote = var.note"))
	planWithSize := func(size string) {
		s.Run("plan", "-var=size="+size, "-out=reviewed")
		s.Write("plan.json", s.Run("show", "-json", "reviewed"))
	}
	for size, file := range map[int]string{2: "reviewed", 3: "plan.json"} {
		planWithSize(strconv.Itoa(size))
		s.Tfsift("command", file, "-var=size="+strconv.Itoa(size)).Exits(0).Says("-target=")
		s.Tfsift("command", file, "-var=size=9").Exits(0).Omits("-target=")
		runPrinted(s, "", s.Tfsift("command", file).Exits(0).Stdout).Exits(0)
		wantWeb(t, s, size, "from-the-file")
	}

	planWithSize("4")
	writes := s.Thing("web").Revision
	script := s.Shell("tfsift command --engine tofu - <plan.json").Exits(0).Stdout
	runPrinted(s, "", script).Says("TF_VAR_size")
	expect(t, "writes", s.Thing("web").Revision, writes)
	runPrinted(s, "TF_VAR_size=4", script).Exits(0)
	wantWeb(t, s, 4, "from-the-file")

	// An engine may refuse a saved plan whose variables file has changed, so only the note is certain.
	planWithSize("5")
	for _, edit := range [][]string{{"terraform.tfvars", "from-the-file", "unreviewed"}, {"main.tf", "var.note", `"unreviewed"`}} {
		s.Edit(edit[0], edit[1], edit[2])
		runPrinted(s, "", s.Tfsift("command", "reviewed", "-var=size=5").Exits(0).Stdout)
		expect(t, "the note after an edit of "+edit[0], s.Thing("web").Note, "from-the-file")
		s.Edit(edit[0], edit[2], edit[1])
	}
}

func TestACommandForTheJSONOfADestroyPlanAppliesNoEdit(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Tofu)
	s.Up(webWith("size = 3\nnote = \"one\""))
	s.Edit("main.tf", "one", "two")
	s.Run("plan", "-destroy", "-out=reviewed")
	s.Write("plan.json", s.Run("show", "-json", "reviewed"))
	runPrinted(s, "", s.Tfsift("command", "plan.json").Exits(0).Says("-- -destroy").Stdout).Exits(1)
	wantWeb(t, s, 3, "one")
}
