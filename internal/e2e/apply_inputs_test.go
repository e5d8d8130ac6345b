//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const withVariables = `
variable "size" { type = number }
variable "tags" { type = map(string) }
variable "users" {
  type    = set(string)
  default = ["bob", "ann"]
}
resource "fake_thing" "a" {
  name  = "a-${terraform.workspace}"
  size  = var.size
  tags  = var.tags
  users = var.users
}
resource "fake_thing" "b" {
  name = "b-${terraform.workspace}"
  size = var.size
}`

func TestAPlanIsMadeAgainWithItsOwnInputs(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("terraform.tfvars", "size = 1\ntags = { n = 1 }\n")
		s.Run("workspace", "new", "staging")
		s.Up(withVariables)
		s.Change("a-staging", func(x *thing) { x.Note = "outside" })
		s.Run("plan", "-out=tfplan", "-var", "size=2", "-target=fake_thing.a")
		s.Run("workspace", "select", "default")

		applyNow(s, "tfplan", "--", "-var", "size=3").Exits(1).Says("another value of the variable size")
		applyNow(s, "tfplan", "--ignore", "path:note").Exits(0)
		expect(t, "sizes", [2]int{s.Thing("a-staging").Size, s.Thing("b-staging").Size}, [2]int{2, 1})
		expect(t, "note", s.Thing("a-staging").Note, "outside")

		s.Run("workspace", "select", "staging")
		s.Run("plan", "-out=tfplan", "-var", "size=4", "-target=fake_thing.b")
		s.Write("plan.json", s.Run("show", "-json", "tfplan"))
		applyNow(s, "plan.json").Exits(1).Says("after --")
		applyNow(s, "plan.json", "--", "-target=fake_thing.b").Exits(0)
		expect(t, "sizes", [2]int{s.Thing("a-staging").Size, s.Thing("b-staging").Size}, [2]int{2, 4})

		applyNow(s, "tfplan").Exits(1).Says("Saved plan is stale")
		s.Run("plan", "-out=tfplan", "-var", "size=5")
		applyNow(s, "tfplan").Exits(0)
		expect(t, "size", s.Thing("a-staging").Size, 5)
	})
}

func TestDestroyAndRefreshOnlyModes(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
resource "fake_thing" "base" { name = "base" }
resource "fake_thing" "top" {
  name = "top"
  note = fake_thing.base.id
}
output "base" { value = fake_thing.base.id }`)
		s.Change("base", func(x *thing) { x.Note = "outside" })
		applyNow(s, "--", "-refresh-only").Exits(0).Says("only refreshes")
		expect(t, "state has the outside change", strings.Contains(s.Read("terraform.tfstate"), "outside"), true)

		s.Run("plan", "-destroy", "-out=tfplan")
		applyNow(s, "tfplan", "--ignore", "address:fake_thing.top").Exits(1).Says("fake_thing.top")
		applyNow(s, "tfplan", "--accept", "address:fake_thing.top").Exits(0)
		expect(t, "number of things", len(s.Things()), 1)
		expect(t, "note", s.Thing("base").Note, "outside")
	})
}

func TestSecretsStayOutOfArgumentsFilesAndOutput(t *testing.T) {
	const configured, outside, token = "configured-password", "rotated-password", "ephemeral-token"
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Env = append(s.Env, "TF_VAR_token="+token)
		s.Up(`
variable "password" { sensitive = true }
variable "token" {
  ephemeral = true
  default   = "none"
  validation {
    condition     = var.token != "none"
    error_message = "The default was fed back."
  }
}
resource "fake_thing" "a" {
  count  = 2
  name   = "a${count.index}"
  secret = var.password
  tags   = { key = var.password, env = "dev" }
}
output "copy" { value = "is ${nonsensitive(var.password)}" }`, "-var", "password="+configured)
		for _, name := range []string{"a0", "a1"} {
			s.Change(name, func(x *thing) { x.Secret, x.Tags = outside, map[string]string{"key": outside, "env": "prod"} })
		}
		s.Run("plan", "-out=tfplan", "-var", "password="+configured)
		log := filepath.Join(t.TempDir(), "log")
		s.Write("../spy/"+string(s.Engine), "#!/bin/sh\n"+
			`echo "$@" >>`+log+`; case $1 in -chdir=*) cat "${1#-chdir=}"/*.tf >>`+log+`; esac; exec `+enginetest.Require(t, string(s.Engine))+` "$@"`)
		spy := filepath.Join(s.Dir, "..", "spy", string(s.Engine))
		if err := os.Chmod(spy, 0o700); err != nil {
			t.Fatal(err)
		}

		applyNow(s, "tfplan", "--engine", spy, "--ignore", "address:fake_thing.a[0] !path:tags.env").Exits(0).
			Says(`copy = "is (sensitive)"`).Omits(configured, outside, token)

		expect(t, "secrets", [2]string{s.Thing("a0").Secret, s.Thing("a1").Secret}, [2]string{outside, configured})
		expect(t, "tags", s.Thing("a0").Tags, map[string]string{"key": outside, "env": "dev"})
		s.Shell("cat "+log).Says("tfsift_values").Omits(configured, outside, token)

		s.Fail(enginetest.Writing, "a0", "the password "+configured+" is too weak")
		applyNow(s, "--", "-var", "password="+configured).Exits(1).Says("too weak").Omits(configured, outside)
		s.Tfsift("command", "--", "-var", "password="+configured).Exits(0).Says("TF_VAR_password").Omits(configured)
	})
}

func TestPrintedCommandsRun(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
variable "size" { default = 1 }
resource "fake_thing" "a" {
  for_each = { "it's \"$HOME\" $(exit) $${x}\n# é" = "odd", plain = "plain", more = "more" }
  name     = each.value
  size     = var.size
}`)
		run := func(wantInScript string, selection ...string) {
			t.Helper()
			command := s.TfsiftCommand(append([]string{"command", "-C", "stack"}, selection...)...)
			command.Dir = filepath.Dir(s.Dir)
			script := s.Finish(command).Exits(0).Says(wantInScript).Stdout
			s.Shell("cd .. && export TF_CLI_ARGS_apply=-auto-approve\n" + script).Exits(0)
		}
		sizes := func() [3]int { return [3]int{s.Thing("odd").Size, s.Thing("plain").Size, s.Thing("more").Size} }

		run("-target=", "--accept", `address:fake_thing.a["it*"]`, "--", "-var", "size=2")
		expect(t, "sizes", sizes(), [3]int{2, 1, 1})

		run(map[enginetest.Engine]string{enginetest.Terraform: "-target=", enginetest.Tofu: "-exclude="}[s.Engine],
			"--ignore", `address:fake_thing.a["plain"]`, "--", "-var", "size=3")
		expect(t, "sizes", sizes(), [3]int{3, 1, 3})

		s.Change("odd", func(x *thing) { x.Note = "outside" })
		run("tfsift plan", "--ignore", "path:note", "--", "-var", "size=4")
		expect(t, "sizes", sizes(), [3]int{4, 4, 4})
		expect(t, "note", s.Thing("odd").Note, "outside")
	})
}

func TestChdirMeansWhatItDoesToTheEngine(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(webWith("size = 3\nnote = basename(path.cwd)"))
		scale(s, "web", 8)
		s.Write("elsewhere/saved", "not the plan")
		tfsift := "cd elsewhere && tfsift -chdir=.. --engine " + string(s.Engine)
		s.Shell(tfsift + " plan -out=saved --ignore path:size && test -f ../saved").Exits(0)
		s.Shell(tfsift + " apply saved -auto-approve").Exits(0)
		wantWeb(t, s, 8, "elsewhere")
		s.Shell(tfsift + " plan -out saved --ignore nonsense:x || test ! -e ../saved").Exits(0)

		s.Shell("cd elsewhere && tfsift -C .. apply --auto-approve --ignore path:size --engine " + string(s.Engine)).Exits(0)
		wantWeb(t, s, 8, "stack")
	})
}
