//go:build e2e

package e2e

import (
	"crypto/sha1"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const driftedAndEdited = `
resource "fake_thing" "a" {
  name = "a"
  size = 1
  note = "first"
}
`

// driftAndEdit changes the size outside and the note in the configuration, so that ignoring drift takes a second plan.
func driftAndEdit(s *enginetest.Stack, file string) {
	s.Change("a", func(x *thing) { x.Size = 8 })
	s.Edit(file, "first", "second")
}

func expectDriftKeptAndEditApplied(t *testing.T, s *enginetest.Stack) {
	t.Helper()
	expect(t, "size", s.Thing("a").Size, 8)
	expect(t, "note", s.Thing("a").Note, "second")
}

func TestASavedPlanIsNotAppliedToACopyOfItsState(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited + "terraform {\n backend \"local\" { path = \"own.tfstate\" }\n}")
		driftAndEdit(s, "main.tf")
		s.Run("plan", "-out=tfplan")
		state := s.Read("own.tfstate")
		s.Write("copy.tfstate", state)

		s.Run("init", "-reconfigure", "-backend-config=path=copy.tfstate")
		applyNow(s, "tfplan", "--ignore", "origin:drift", myEdits).Exits(1).Says("another state")
		expect(t, "the copy", s.Read("copy.tfstate"), state)

		s.Run("init", "-reconfigure")
		applyNow(s, "tfplan", "--ignore", "origin:drift", myEdits).Exits(0)
		expectDriftKeptAndEditApplied(t, s)
	})
}

func TestAbsolutePathsAreThoseOfTheRealTree(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("child/main.tf", `
data "fake_document" "where" { text = "${abspath(path.module)}/ca.pem" }
output "where" { value = data.fake_document.where.text }`)
		s.Up(driftedAndEdited + `module "child" { source = "./child" }`)
		driftAndEdit(s, "main.tf")
		s.Write("more.tf", `
resource "terraform_data" "new" {}
resource "fake_thing" "b" {
  name = "b"
  note = "${substr(terraform_data.new.id, 0, 0)}${module.child.where}"
  tags = { root = abspath(path.root) }
}`)
		s.Write("leak.tf.json", `{"data": {"fake_document": {"leak": {"text": "${abspath(path.root)}"}}},
			"resource": {"fake_thing": {"c": {"name": "c", "note": "${terraform_data.new.id} ${data.fake_document.leak.text}"}}}}`)
		applyNow(s, "--ignore", "origin:drift", myEdits).Exits(1).Says("temporary directory")

		s.Write("leak.tf.json", "{}")
		applyNow(s, "--ignore", "origin:drift", myEdits).Exits(0)
		expect(t, "note", s.Thing("b").Note, filepath.ToSlash(filepath.Join(s.Dir, "child", "ca.pem")))
		expect(t, "tags", s.Thing("b").Tags["root"], filepath.ToSlash(s.Dir))
	})
}

func TestTheSecondPlanLocksALocalStateWhereOthersLook(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited)
		driftAndEdit(s, "main.tf")
		s.Run("plan", "-out=tfplan")
		release := s.Stall(enginetest.Reading, "a")
		wait := s.Start(s.TfsiftCommand("plan", "tfplan", "--ignore", "origin:drift", myEdits, "--out", "exact.tfplan"))
		s.AwaitStall()
		s.Finish(s.Command(string(s.Engine), "plan", "-no-color")).Exits(1).Says("OperationTypePlan")
		release()
		wait().Exits(0)
		s.Run("apply", "exact.tfplan")
		expectDriftKeptAndEditApplied(t, s)
	})
}

func TestAFailedPlanLeavesNoUnfilteredOne(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited)
		driftAndEdit(s, "main.tf")
		s.Run("plan", "-out=tfplan")
		unfiltered := s.Read("tfplan")
		s.Fail(enginetest.Reading, "a", "try again later")
		for _, selector := range []string{"origin:drift", "origin:mistyped"} {
			s.Write("tfplan", unfiltered)
			s.Tfsift("plan", "tfplan", "--ignore", selector, "--out", "tfplan").Exits(1).Says("tfplan was removed")
			if _, err := os.Stat(filepath.Join(s.Dir, "tfplan")); err == nil {
				t.Errorf("the unfiltered plan outlived --ignore %s", selector)
			}
		}
		s.Tfsift("plan", "--ignore", "origin:mistyped", "--out", "main.tf").Exits(1)
		s.Read("main.tf")
	})
}

func TestAClosedPipeDoesNotStopAnApply(t *testing.T) {
	enginetest.OnBoth(t, func(_ *testing.T, s *enginetest.Stack) {
		s.Up(driftedAndEdited)
		s.Edit("main.tf", "first", "second")
		s.Write("more.tf", `resource "fake_thing" "b" { name = "after-${fake_thing.a.note}" }`)
		s.Shell("(tfsift --engine "+string(s.Engine)+" apply --auto-approve; echo exit $? >&2) | head -n 1").Says("exit 1", "output could not be written")
		s.Thing("after-second")
	})
}

func TestVariablesReachEveryCommandThatNeedsThem(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		const early = "correct-horse-battery-staple"
		s.Write(early+"/main.tf", "")
		s.Write("early.tfvars", `early = "`+early+`"`)
		s.Write("main.tf", driftedAndEdited+map[enginetest.Engine]string{
			enginetest.Terraform: `
variable "early" { const = true }
module "m" { source = "./${var.early}" }`,
			enginetest.Tofu: `
variable "early" { sensitive = true }
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.early
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
    plan { method = method.aes_gcm.m }
  }
}`}[s.Engine])
		if init := s.Finish(s.Command(string(s.Engine), "init", "-no-color", "-var-file=early.tfvars")); strings.Contains(init.Output(), `"const" is not expected`) {
			t.Skip("this Terraform has no const variables")
		}
		s.Run("apply", "-auto-approve", "-var-file=early.tfvars")
		driftAndEdit(s, "main.tf")
		applyNow(s, "--ignore", "origin:drift", myEdits, "--", "-var-file=early.tfvars").Exits(0).Omits("Warning: the baseline")
		expectDriftKeptAndEditApplied(t, s)

		s.Env = append(s.Env, "TF_CLI_ARGS_plan=-var 'early="+early+"'")
		s.Tfsift("check").Exits(2)
		s.Tfsift("init").Exits(0)
		s.Tfsift("record").Exits(0)
		s.Tfsift("check").Exits(2)
		s.Shell("TF_VAR_early=" + early + " " + string(s.Engine) + " state list").Exits(0).Says("terraform_data.tfsift")
	})
}

func TestAReplacementIsNotCreatedFromWhatTheProviderReadBack(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
resource "fake_thing" "a" {
  name  = "a"
  zone  = "east"
  image = "app:v1"
  size  = 1
}`)
		s.Run("apply", "-refresh-only", "-auto-approve")
		s.Change("a", func(x *thing) { x.Size = 8 })
		s.Edit("main.tf", "east", "west")
		applyNow(s, "--ignore", "path:size", "--ignore", "path:image").Exits(1).Says("fake_thing.a:image", "not the configured", "--confirm")

		s.Tfsift("rule", "add", "path:image", "--reason", "Read back as a digest", "--not-edited").Exits(0)
		applyNow(s, "--ignore", "path:size").Exits(0).Says("gets its configured value")
		expect(t, "image", s.Thing("a").Image, "app:v1")
		expect(t, "size", s.Thing("a").Size, 8)
	})
}

func TestAModuleThatListsItsOwnFilesSeesTheRealOnes(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("scripts/run.sh", "true")
		s.Up(driftedAndEdited + `
locals { sources = fileset(path.module, "**/*.{tf,sh}") }
resource "fake_thing" "b" {
  name = "b"
  note = join(" ", local.sources, fileset(abspath(path.root), "*.tf"))
  tags = { for name in local.sources : name => "${filesha1("${path.module}/${name}")} ${fake_thing.a.revision}" }
}`)
		driftAndEdit(s, "main.tf")
		s.Write("more.tf", "")
		applyNow(s, "--ignore", "origin:drift", myEdits).Exits(0)
		expectDriftKeptAndEditApplied(t, s)
		expect(t, "the files", s.Thing("b").Note, "main.tf more.tf scripts/run.sh main.tf more.tf")
		expect(t, "the hash", strings.Fields(s.Thing("b").Tags["main.tf"])[0], fmt.Sprintf("%x", sha1.Sum([]byte(s.Read("main.tf")))))
	})
}
