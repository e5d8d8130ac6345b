//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/model"
)

// guard fails unless the size of a is below that of b.
const guard = `
  lifecycle {
    precondition {
      condition     = fake_thing.a.size < fake_thing.b.size
      error_message = "a must stay below b."
    }
  }
`

func outputsOf(s *enginetest.Stack) string {
	return strings.Join(strings.Fields(s.Run("output", "-no-color")), " ")
}

func TestConditionsGuardTheMixOfKeptAndEditedValues(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited + `
resource "fake_thing" "b" {
  name = "b"
  size = 100
}
resource "terraform_data" "guard" {` + guard + "}")
		s.Change("b", func(x *thing) { x.Size = 20 })
		s.Edit("main.tf", "size = 1\n", "size = 50\n")
		applyNow(s, "--ignore", "origin:drift", myEdits).Exits(1).Says("a must stay below b.")

		// Now targets hold back a create.
		s.Write("new.tf", `resource "fake_thing" "new" { name = "new" }`)
		holdBack := []string{"--ignore", "origin:drift", myEdits, "--ignore", "action:create"}
		applyNow(s, holdBack...).Exits(1).Says("a must stay below b.")

		// A guard that waits for that create cannot be in the plan.
		s.Edit("main.tf", `"guard" {`, "\"guard\" {\ndepends_on = [fake_thing.new]")
		applyNow(s, holdBack...).Exits(1).Says("terraform_data.guard (condition)", "would not be checked")
		expect(t, "size", s.Thing("a").Size, 1)
	})
}

func TestAnObjectThatStaysDeletedCostsNothingElse(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited + `
resource "fake_thing" "pool" {
  count = 2
  name  = "pool${count.index}"
}
resource "fake_thing" "reader" {
  name = "reader"
  zone = "east"
  note = fake_thing.pool[1].id
  size = 3
}
resource "fake_thing" "later" { name = "later" }
output "removed" { value = "one" }
output "constant" { value = "first" }
output "kept" { value = fake_thing.a.size }`)
		dead := s.Thing("pool1").ID
		s.Remove("pool1")
		driftAndEdit(s, "main.tf")
		s.Edit("main.tf", `output "removed" { value = "one" }`, "", "size = 3", "size = 4", `name = "later"`, "\nname = \"later\"\ndepends_on = [fake_thing.a]\n")
		s.Write("new.tf", "resource \"fake_thing\" \"new\" {\nname = \"new\"\nnote = fake_thing.pool[0].id\n}")

		applyNow(s, "--ignore", "origin:drift", myEdits).Exits(0)

		expectDriftKeptAndEditApplied(t, s)
		expect(t, "outputs", outputsOf(s), `constant = "second" kept = 8`)
		expect(t, "the reader's size", s.Thing("reader").Size, 4)
		expect(t, "the new reader of the other instance", s.Thing("new").Note, s.Thing("pool0").ID)
		expect(t, "dependencies", dependenciesOf(t, s, "later"), []string{"fake_thing.a"})

		for reader, text := range map[string]string{
			"fake_thing.direct": "resource \"fake_thing\" \"direct\" {\nname = \"direct\"\nnote = fake_thing.pool[1].id\n}",
			"fake_thing.waits":  "resource \"fake_thing\" \"waits\" {\nname = \"waits\"\ndepends_on = [fake_thing.pool]\n}",
			"fake_thing.behind": "data \"fake_document\" \"d\" { text = fake_thing.pool[1].id }\n" +
				"resource \"fake_thing\" \"behind\" {\nname = \"behind\"\nnote = data.fake_document.d.rendered\n}",
			"output.ids": `output "ids" { value = fake_thing.pool[*].id }`,
		} {
			s.Write("reader.tf", text)
			applyNow(s, "--ignore", "origin:drift", myEdits).Exits(1).Says(reader, "fake_thing.pool[1], which does not exist").Omits(dead)
		}
		expect(t, "number of things", len(s.Things()), 5)
	})
}

func TestOneInstanceThatIsHeldBackLeavesTheRestInThePlan(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("m/main.tf", "resource \"terraform_data\" \"member\" {}\noutput \"id\" { value = terraform_data.member.id }")
		s.Up(driftedAndEdited + `
module "pool" {
  source = "./m"
  count = 1
}
resource "terraform_data" "reader" { input = module.pool[0].id }
data "fake_document" "old" { text = "a" }
output "pool" { value = module.pool[*].id }`)
		ids := s.Run("output", "pool")
		s.Edit("main.tf", "count = 1", "count = 2\ndepends_on = [fake_thing.a]", `"old"`, `"new"`, "size = 1", "size = 2")
		applyNow(s, "--ignore", "action:create").Exits(0).Omits("-target")
		expect(t, "state", strings.Fields(s.Run("state", "list")),
			[]string{"data.fake_document.new", "fake_thing.a", "terraform_data.reader", "module.pool[0].terraform_data.member"})
		expect(t, "the sibling's dependencies", dependenciesOf(t, s, "member"), []string{"fake_thing.a"})
		expect(t, "its reader's dependencies", dependenciesOf(t, s, "reader"), []string{"fake_thing.a", "module.pool.terraform_data.member"})
		expect(t, "the output of all instances", s.Run("output", "pool"), ids)

		// The operator's own targets are still warned of.
		s.Edit("main.tf", "size = 2", "size = 3")
		s.Tfsift("apply", "--auto-approve", "--", "-target=fake_thing.a").Exits(0).Says("Applied changes may be incomplete")
	})
}

func TestATriggeredReplacementIsHeldBackAsADestroy(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited + `
resource "terraform_data" "triggered" {
  lifecycle { replace_triggered_by = [fake_thing.a] }
}
resource "terraform_data" "forced" { triggers_replace = fake_thing.a.size }
resource "terraform_data" "reader" { input = terraform_data.triggered.id }
output "ids" { value = [terraform_data.triggered.id, terraform_data.forced.id] }`)
		ids := s.Run("output", "ids")
		s.Edit("main.tf", "size = 1", "size = 2")
		applyNow(s, "--ignore", "action:destroy").Exits(0)
		expect(t, "size", s.Thing("a").Size, 2)
		expect(t, "ids", s.Run("output", "ids"), ids)
	})
}

func TestAnOutputThatTargetsWouldLoseIsNamed(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited + `output "o" { value = "first" }`)
		s.Edit("main.tf", `value = "first"`, "\nvalue = \"second\"\ndepends_on = [fake_thing.new]\n", "size = 1", "size = 2")
		s.Write("new.tf", `resource "fake_thing" "new" { name = "new" }`)
		applyNow(s, "--ignore", "action:create").Exits(1).Says("output.o: Its accepted change would be lost")
		expect(t, "size", s.Thing("a").Size, 1)
	})
}

// dependenciesOf returns what state says that a resource depends on.
func dependenciesOf(t *testing.T, s *enginetest.Stack, name string) []string {
	t.Helper()
	var state struct {
		Resources []struct {
			Name      string
			Instances []struct{ Dependencies []string }
		}
	}
	if err := json.Unmarshal([]byte(s.Read("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	for _, resource := range state.Resources {
		if resource.Name == name {
			return resource.Instances[0].Dependencies
		}
	}
	return nil
}

func TestAnEditOfDependsOnAloneIsStored(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited + "resource \"fake_thing\" \"b\" {\nname = \"b\"\n}")
		s.Change("a", func(x *thing) { x.Size = 8 })
		s.Edit("main.tf", `name = "b"`, "name = \"b\"\ndepends_on = [fake_thing.a]")
		s.Tfsift("apply", "--ignore", "origin:drift").Exits(0)
		expect(t, "dependencies", dependenciesOf(t, s, "b"), []string{"fake_thing.a"})
		expect(t, "size", s.Thing("a").Size, 8)
	})
}

func TestTheSecondPlanRefreshesUnlessTheFirstHasJustFoundNothing(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited + `resource "fake_thing" "bystander" { name = "bystander" }`)
		s.Run("apply", "-refresh-only", "-auto-approve")
		s.Edit("main.tf", "first", "second", "size = 1", "size = 2")
		readsOfPlan := func(args ...string) int {
			before := s.Reads("bystander")
			s.Tfsift(append([]string{"plan", "--ignore", "path:size", "--out", "exact.tfplan"}, args...)...).Exits(0)
			return s.Reads("bystander") - before
		}
		expect(t, "reads with no drift", readsOfPlan(), 1)
		var shown tfjson.Plan
		if err := json.Unmarshal([]byte(s.Run("show", "-json", "exact.tfplan")), &shown); err != nil {
			t.Fatal(err)
		}
		expect(t, "resources that a policy gate sees", len(shown.PlannedValues.RootModule.Resources), 2)
		s.Run("plan", "-out=tfplan")
		expect(t, "reads after a plan of unknown age", readsOfPlan("tfplan"), 1)
		s.Change("a", func(x *thing) { x.Size = 8 })
		expect(t, "reads with new drift", readsOfPlan(), 2)
	})
}

func TestTheBaselineNeverCostsTheLocalBackup(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited)
		s.Tfsift("init").Exits(0)
		s.Tfsift("record").Exits(0)
		if _, err := os.Stat(filepath.Join(s.Dir, "terraform.tfstate.backup")); err == nil {
			t.Error("record made a backup where there was none")
		}
		s.Edit("main.tf", "first", "second")
		applyNow(s).Exits(0)
		backup := s.Read("terraform.tfstate.backup")
		if !strings.Contains(backup, `"note": "first"`) && !strings.Contains(backup, `"note":"first"`) {
			t.Errorf("the backup is not the state from before the apply: %s", backup)
		}
		applyNow(s).Exits(0)
		expect(t, "the backup after an apply with no changes", s.Read("terraform.tfstate.backup"), backup)
	})
}

func TestTheFirstRecordLeavesNothingToPlan(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("main.tf", `output "o" { value = null }`)
		s.Run("init")
		s.Tfsift("init").Exits(0)
		// One state is not there yet, and one has the resource as a plain apply makes it.
		s.Run("apply", "-auto-approve", "-state=plain.tfstate")
		for _, file := range []string{"terraform.tfstate", "plain.tfstate"} {
			s.Tfsift("record", "--", "-state="+file).Exits(0)
			if !strings.Contains(s.Read(file), model.BaselinePrefix) {
				t.Errorf("%s has no baseline", file)
			}
			s.Run("plan", "-detailed-exitcode", "-state="+file)
		}
	})
}

func TestReplacementsKeepTheirOrderAndTriggers(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		// The reader passes create_before_destroy on to what it reads, but only if it is in the plan.
		s.Up(driftedAndEdited + `
resource "fake_thing" "base" {
  name = "base"
  zone = "east"
}
resource "fake_thing" "reader" {
  name = "reader-of-${fake_thing.base.name}"
  lifecycle { create_before_destroy = true }
}
resource "fake_thing" "trigger" { name = "trigger" }
resource "fake_thing" "triggered" {
  name = "triggered"
  note = "first"
  lifecycle { replace_triggered_by = [fake_thing.trigger.name] }
}`)
		driftAndEdit(s, "main.tf")
		s.Edit("main.tf", "east", "west")
		applyNow(s, "--ignore", "origin:drift", myEdits).Exits(0).Says("deposed")
		expectDriftKeptAndEditApplied(t, s)
		expect(t, "zone", s.Thing("base").Zone, "west")
		expect(t, "note", s.Thing("triggered").Note, "second")
	})
}

// logStarts has the stack's engine note each subcommand that it is started with. The result returns the latest ones, and forgets them.
func logStarts(t *testing.T, s *enginetest.Stack) (starts func() string) {
	t.Helper()
	dir, log := filepath.Join(s.TempDir, "logged"), filepath.Join(s.TempDir, "starts")
	script := fmt.Sprintf("#!/bin/sh\nfor word; do case $word in -*|*/*) ;; *) echo $word ;; esac; done >>%s\nexec %s \"$@\"\n", log, enginetest.Require(t, string(s.Engine)))
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, string(s.Engine)), []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	s.Env = append(s.Env, "PATH="+dir+":"+s.Shell(`printf %s "$PATH"`).Stdout)
	return func() string { return strings.TrimSpace(s.Shell("xargs <" + log + " && rm " + log).Stdout) }
}

func TestOnlyWhatAProviderHasNotReportedIsReadBack(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited + `resource "terraform_data" "release" { input = { number = 1 } }`)
		s.Tfsift("init").Exits(0)
		s.Tfsift("record").Exits(0)
		starts := logStarts(t, s)
		s.Edit("main.tf", "number = 1", "number = 2")
		applyNow(s).Exits(0)
		expect(t, "the engine's starts", starts(), "plan show plan show apply state push")

		before := s.Reads("a")
		s.Edit("main.tf", "number = 2", "number = 3", "first", "second")
		applyNow(s).Exits(0)
		expect(t, "reads of the changed object", s.Reads("a")-before, 2)

		// The baseline has learned from both applies, so an edit back is proven.
		s.Edit("main.tf", "number = 3", "number = 2")
		s.Tfsift("report", "--format", "json", "--no-history").Exits(0).Says(`"origin":"config"`).Omits(`"certain":false`)
	})
}

func TestOnlyADestroyOfEverythingRemovesTheBaseline(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(webWith("size = 3") + `resource "terraform_data" "first" { depends_on = [fake_thing.web] }`)
		s.Tfsift("init").Exits(0)
		s.Tfsift("record").Exits(0)
		s.Tfsift("rule", "add", "origin:drift", "--reason", "hotfixes").Exits(0)
		useShim(t, s)
		scale(s, "web", 8)
		applyNow(s).Exits(0)
		hasBaseline := func() bool { return strings.Contains(s.Run("state", "list"), "terraform_data.tfsift") }

		mend := s.Fail(enginetest.Writing, "web", "not empty")
		for _, script := range []string{`$TF destroy -auto-approve`, `$TF plan -destroy -out saved && $TF apply saved`} {
			s.Shell(script).Exits(1).Says("not empty").Omits("Warning: the baseline")
			expect(t, "a baseline after "+script, hasBaseline(), true)
		}
		release, destroy := s.Stall(enginetest.Writing, "web"), s.TfsiftCommand("apply", "-destroy", "--auto-approve")
		wait := s.Start(destroy)
		s.AwaitStall()
		expect(t, "the interrupt's error", destroy.Process.Signal(os.Interrupt), nil)
		release()
		wait().Exits(1)
		expect(t, "a baseline after an interrupt", hasBaseline(), true)
		mend()
		if s.Engine == enginetest.Tofu {
			s.Shell(`$TF destroy -auto-approve -exclude fake_thing.web`).Exits(0)
		}
		applyNow(s).Exits(0).Says("terraform_data.first: Creation complete")
		wantWeb(t, s, 8, "")

		applyNow(s, "-destroy").Exits(0)
		expect(t, "a baseline after a whole destroy", hasBaseline(), false)
	})
}

func TestAHeldBackCreateSkipsNoValidation(t *testing.T) {
	enginetest.OnBoth(t, func(_ *testing.T, s *enginetest.Stack) {
		const variable = `
variable "v" {
  validation {
    condition     = var.v < 3
    error_message = "v must stay below 3."
  }
}
`
		call := func(name, source, value string) string {
			return fmt.Sprintf("module %q {\nsource = %q\nv = %s\n}\n", name, source, value)
		}
		s.Write("guard/main.tf", variable)
		s.Write("app/main.tf", variable+`resource "terraform_data" "app" { input = var.v }`)
		s.Up("resource \"terraform_data\" \"e\" { input = 1 }\n" + call("known", "./guard", "1"))

		// Neither a validation that has passed nor one of a module that is not created is in the way.
		s.Write("new.tf", call("new", "./app", "terraform_data.e.output"))
		s.Edit("main.tf", "input = 1", "input = 2")
		s.Run("get")
		applyNow(s, "--ignore", "action:create").Exits(0).Says("1 changed")

		s.Write("guard.tf", call("late", "./guard", "terraform_data.e.output"))
		s.Edit("main.tf", "input = 2", "input = 3")
		s.Run("get")
		// OpenTofu runs the validation all the same, and Terraform's plan is refused for want of it.
		applyNow(s, "--ignore", "action:create").Exits(1).Says("late")
	})
}
