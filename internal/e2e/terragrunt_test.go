package e2e

import (
	"fmt"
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
		s.Shell("tfsift check ../plans").Exits(2).Says("Check failed on 2 diffs.", `prod: fake_thing`, `- users["robot"]`)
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
		s.Shell("tfsift apply --auto-approve --ignore origin:drift").Exits(0)
		expectDriftKeptAndEditApplied(t, s)
	})
}
