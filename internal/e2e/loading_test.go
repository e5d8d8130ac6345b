//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const sizedThing = `
variable "size" { default = 1 }
resource "fake_thing" "a" {
  name = terraform.workspace
  size = var.size
}`

func TestEveryFormOfPlanGivesOneReport(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(sizedThing)
		s.Change("default", func(x *enginetest.Thing) { x.Size = 8 })
		s.Run("plan", "-out=tfplan")
		s.Write("../plan.json", s.Run("show", "-json", "tfplan"))

		want := s.Tfsift("report").Exits(0).Says("→ 1").Stdout
		for _, script := range []string{"tfsift report tfplan", "tfsift report - < tfplan", "tfsift report ../plan.json", "tfsift - < ../plan.json"} {
			if got := s.Shell(script).Exits(0).Stdout; got != want {
				t.Errorf("%s printed\n%s\nwant\n%s", script, got, want)
			}
		}
		if left, _ := filepath.Glob(filepath.Join(s.TempDir, "tfsift*")); len(left) > 0 {
			t.Errorf("temporary files are left: %v", left)
		}

		if err := os.RemoveAll(filepath.Join(s.Dir, ".terraform")); err != nil {
			t.Fatal(err)
		}
		s.Shell("TFSIFT_CACHE_DIR=../empty tfsift report tfplan").Exits(1).Says(string(s.Engine) + " init")
	})
}

func TestCachedSchemasShowWhatTheProviderWould(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(deferredDocument + webWith("secret = \"hunter2-hunter2\"\nusers = [\"b\", \"a\"]\nrule { name = \"ssh\" }\ndisk { name = \"boot\" }"))
		s.Edit("main.tf", "hunter2-", "hunter3-", "configured", "edited")
		s.Run("plan", "-out=tfplan")
		reportThrough := func(script string) enginetest.Result {
			s.Write("../bin/"+string(s.Engine), "#!/bin/sh\n"+script+"\nexec "+enginetest.Require(t, string(s.Engine))+` "$@"`)
			return s.Shell("chmod +x ../bin/* && tfsift report tfplan --engine ../bin/*").Exits(0).Omits("hunter")
		}
		served := reportThrough(`[ "$1" != show ] || [ -z "$TF_REATTACH_PROVIDERS" ] || ` + enginetest.Require(t, string(s.Engine)) + ` "$@" >>../served.json`)
		if got, want := s.Read("../served.json"), s.Run("show", "-json", "tfplan"); !strings.HasPrefix(got, want) {
			t.Errorf("with cached schemas the plan is\n%s\nwant\n%s", got, want)
		}
		if refused := reportThrough(`[ -z "$TF_REATTACH_PROVIDERS" ] || exit 1`); refused.Stdout != served.Stdout {
			t.Errorf("an engine that refuses them gives\n%s\nwant\n%s", refused.Stdout, served.Stdout)
		}
	})
}

func TestASavedPlanOfTheOtherEngineNamesTheRightOne(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		other := map[enginetest.Engine]string{enginetest.Terraform: "tofu", enginetest.Tofu: "terraform"}[s.Engine]
		enginetest.Require(t, other)
		s.Up(sizedThing)
		s.Run("plan", "-out=tfplan")
		s.Tfsift("--engine", other, "report", "tfplan").Exits(1).Says("--engine " + string(s.Engine))
	})
}

func TestTheEnginesEnvironmentHolds(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Env = append(s.Env, "TF_DATA_DIR=data", "TF_WORKSPACE=staging")
		s.Up(sizedThing)
		s.Change("staging", func(x *enginetest.Thing) { x.Note = "hotfix" })

		s.Env = append(s.Env, "TF_VAR_size=2")
		s.Tfsift("check").Exits(2).Says("→ 2")
		s.Env = append(s.Env, "TF_CLI_ARGS_plan=-var=size=3 -detailed-exitcode", "TF_CLI_ARGS=-lock-timeout=1s")
		s.Tfsift("apply", "--accept", "origin:config", myEdits, "--auto-approve").Exits(0)

		if got := s.Thing("staging"); got.Size != 3 || got.Note != "hotfix" {
			t.Errorf("got size %d and note %q, want 3 and the hotfix", got.Size, got.Note)
		}
	})
}

func TestFailedPlanShowsTheErrorButNoSecret(t *testing.T) {
	const secret = "correct-horse-battery"
	s := enginetest.New(t, "terraform")
	s.Write("main.tf", `
variable "token" { sensitive = true }
resource "terraform_data" "a" {
  lifecycle {
    precondition {
      condition     = var.token == ""
      error_message = "The server refused ${nonsensitive(var.token)}."
    }
  }
}`)
	s.Tfsift("check", "--", "-var", "token="+secret).Exits(1).Says("The server refused", "main.tf line").Omits(secret)
	s.Tfsift("check", "--", "-var", "token="+secret, "-target=token="+secret).Exits(1).Omits(secret)
}
