//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const unit = `
terraform { source = "../../module" }
inputs = { name = basename(get_terragrunt_dir()), size = 1 }
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}`

func TestTerragrunt(t *testing.T) {
	enginetest.Require(t, "terragrunt")
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Env = append(s.Env, "TG_TF_PATH="+string(s.Engine), "TG_NON_INTERACTIVE=true")
		s.Write("../module/main.tf", `
variable "name" {}
variable "size" {}
resource "fake_thing" "a" {
  name  = var.name
  size  = var.size
  users = ["ana"]
}`)
		s.Write("../module/only.tofu", "# Terraform does not read this file.\nlocals {}")
		s.Write("dev/terragrunt.hcl", unit)
		s.Write("prod/terragrunt.hcl", unit)
		s.Shell("terragrunt run --all apply").Exits(0)
		for _, name := range []string{"dev", "prod"} {
			s.Change(name, func(x *enginetest.Thing) { x.Users = append(x.Users, "robot") })
		}

		s.Shell(`tfsift -C dev rule add 'path:users outside:added' --reason 'Robots add themselves'`).Exits(0)
		s.Edit("dev/terragrunt.hcl", "size = 1", "size = 2")
		s.Shell("tfsift -C dev --engine terragrunt apply --auto-approve").Exits(0)
		if got := s.Thing("dev"); got.Size != 2 || len(got.Users) != 2 {
			t.Errorf("got size %d and users %v, want the edit applied and the robot kept", got.Size, got.Users)
		}

		s.Shell("terragrunt run --all --json-out-dir ../plans plan").Exits(0)
		s.Shell("tfsift check ../plans").Exits(2).Says("Check failed on 1 change.", `prod: fake_thing`, `-     users["robot"]`)
		s.Shell("tfsift check ../plans --filter root:dev").Exits(0)
	})
}

func TestTerragruntPlansAgainWithTheUnitsOwnEngineAndEnvironment(t *testing.T) {
	enginetest.Require(t, "terragrunt")
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		cloud := strings.TrimSpace(s.Shell("echo $FAKE_CLOUD").Stdout)
		s.Env = append(s.Env, "FAKE_CLOUD=", "TG_NON_INTERACTIVE=true")
		s.Write("../module/main.tf", driftedAndEdited)
		s.Write("terragrunt.hcl.json", fmt.Sprintf(`{"terraform_binary": %q, "terraform": {"source": "../module",
			"extra_arguments": {"cloud": {"commands": ["plan", "apply"], "env_vars": {"FAKE_CLOUD": %q}}}}}`, s.Engine, cloud))
		s.Shell("terragrunt apply -auto-approve").Exits(0)
		driftAndEdit(s, "../module/main.tf")
		s.Shell("tfsift apply --auto-approve --ignore origin:drift '" + myEdits + "'").Exits(0)
		expectDriftKeptAndEditApplied(t, s)
	})
}

func TestHistoryProvesTheEditsOfAUnitAndOfItsSource(t *testing.T) {
	enginetest.Require(t, "terragrunt")
	enginetest.Require(t, "git")
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.Env = append(s.Env, "TG_TF_PATH=terraform", "TG_NON_INTERACTIVE=true")
	s.Write("module/main.tf", "variable \"name\" {}\nvariable \"size\" {}\n"+webWith("size = var.size\nnote = \"n1\""))
	s.Write("live/prod/terragrunt.hcl", unit)
	s.git("init", "--quiet")
	s.git("add", "module", "live")
	s.git("commit", "--quiet", "--message", "Add the unit")
	s.Shell("cd live/prod && terragrunt apply -auto-approve").Exits(0)
	for i, release := range []string{
		`tfsift shim ../../bin && TG_TF_PATH=$PWD/../../bin/terraform TFSIFT_ARGS='--ignore origin:drift' terragrunt apply -auto-approve`,
		`rm -f .tfsift.baseline.json && tfsift apply --ignore origin:drift --auto-approve`,
	} {
		s.Edit("live/prod/terragrunt.hcl", fmt.Sprint("size = ", i+1), fmt.Sprint("size = ", i+2))
		s.Edit("module/main.tf", fmt.Sprint("n", i+1), fmt.Sprint("n", i+2))
		s.git("commit", "--quiet", "--all", "--message", "Edit both")
		s.Shell("cd live/prod && " + release).Exits(0)
		wantWeb(t, s.Stack, i+2, fmt.Sprint("n", i+2))
	}
}

const (
	sharedSettings = `
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_env("STATES")}/${path_relative_to_include()}.tfstate" }
}`
	scaledUnit = `
include { path = find_in_parent_folders("root.hcl") }
terraform { source = "../../module" }
inputs = { name = "web", size = 3, note = "first" }`
	dependentUnit = `
include { path = find_in_parent_folders("root.hcl") }
terraform { source = "../../module" }
dependency "web" { config_path = "../web" }
inputs = { name = "proxy", size = 1, note = "for ${dependency.web.outputs.summary}" }`
)

// Each release starts from a fresh, shallow clone, and only the shim knows of tfsift.
func TestReleasesUnderTerragruntByTheShim(t *testing.T) {
	enginetest.Require(t, "terragrunt")
	enginetest.Require(t, "git")
	t.Parallel()
	stack := enginetest.New(t, enginetest.Terraform)
	s := team{stack, t}
	s.Env = append(s.Env, "HOME="+s.TempDir, "STATES="+s.TempDir, "GIT_CONFIG_NOSYSTEM=1", "ORIGIN="+s.Dir)
	s.Write("module/main.tf", `
variable "name" {}
variable "size" {}
variable "note" {}
resource "fake_thing" "it" {
  name = var.name
  size = var.size
  note = var.note
}
output "summary" { value = "${fake_thing.it.size} ${fake_thing.it.note}" }`)
	s.Write("live/root.hcl", recipe(t, "root.hcl")+sharedSettings)
	s.Write("live/web/terragrunt.hcl", scaledUnit)
	s.Write("live/web/.tfsift.hcl", autoscalerRule)
	s.Write("live/proxy/terragrunt.hcl", dependentUnit)
	s.sh(`git config --global user.name Operator; git config --global user.email operator@example.test; git init -q -b main; git add -A`)
	release := func(size int, note string) {
		t.Helper()
		s.sh(`git commit -qam Release`)
		s.job("--depth 1", "cd live\n"+recipe(t, "release.sh")).Exits(0).Omits("terraform_data", "may be incomplete", "baseline")
		wantWeb(t, stack, size, note)
		if got, want := s.Thing("proxy").Note, fmt.Sprint("for ", size, " ", note); got != want {
			t.Errorf("the dependent unit has %q, want %q", got, want)
		}
	}
	release(3, "first")

	scale(stack, "web", 8)
	s.Edit("live/web/terragrunt.hcl", "first", "second")
	release(8, "second")

	// State now has the autoscaler's value. The rule is the unit's own, and this cache lies outside it.
	s.Env = append(s.Env, "TG_DOWNLOAD_DIR="+filepath.Join(s.TempDir, "cache"))
	s.Edit("live/web/terragrunt.hcl", "second", "third")
	scale(stack, "proxy", 2)
	release(8, "third")
	if size := s.Thing("proxy").Size; size != 1 {
		t.Errorf("the unit with no rule kept the size %d", size)
	}

	s.Edit("live/web/terragrunt.hcl", "size = 3", "size = 5")
	release(5, "third")

	scale(stack, "web", 9)
	s.Env = append(s.Env, "TG_TF_PATH=terraform")
	s.job("--depth 1", "cd live\n"+recipe(t, "review.sh")+"cat comment.md").Exits(0).Says("autoscaler")
}

func TestTerragruntRefusesAPlanThatMissesWhatAUnitGivesToApply(t *testing.T) {
	enginetest.Require(t, "terragrunt")
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Env = append(s.Env, "TG_TF_PATH="+string(s.Engine), "TG_NON_INTERACTIVE=true")
		s.Write("main.tf", `variable "size" { default = 1 }`+"\n"+webWith("size = var.size"))
		s.Write("prod.tfvars", "size = 3")
		s.Write("terragrunt.hcl", `
terraform {
  extra_arguments "prod" {
    commands           = ["apply"]
    optional_var_files = ["prod.tfvars"]
  }
  before_hook "build" {
    commands = ["apply"]
    execute  = ["sh", "-c", "echo size = 4 >prod.tfvars"]
  }
}`)
		s.Shell("tfsift apply --auto-approve").Exits(1).Says(`extra_arguments "prod"`, `before_hook "build"`)
		s.Edit("terragrunt.hcl", `commands           = ["apply"]`, `commands = ["plan", "apply"]`)
		s.Edit("terragrunt.hcl", `commands = ["apply"]`, `commands = ["plan", "apply"]`)
		s.Shell("tfsift apply --auto-approve").Exits(0).Says("1 added")
		wantWeb(t, s, 4, "")
	})
}
