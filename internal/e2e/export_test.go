//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const exportedStack = `# Things.
resource "fake_thing" "a" {
  name   = "a"
  note   = "first"
  size   = 2 # two is plenty
  secret = "correct-horse-battery"
  users  = ["ana", "bo"]
  steps  = ["build", "ship"]
  policy = jsonencode({ limit = 1, paths = ["/a"] })
  tags = {
    team = "web"
  }
  rule {
    name = "ssh"
    port = 22
  }
  disk {
    name = "root"
    size = 10
  }
}

module "m" { source = "../shared" }
`

// driftEverywhere brings the stack up, changes each kind of attribute outside, and adds a rule for that.
func driftEverywhere(s *enginetest.Stack) {
	s.Write("../shared/main.tf", "resource \"fake_thing\" \"b\" { name = \"b\" }\r\n")
	s.Up(exportedStack)
	s.Change("a", func(x *enginetest.Thing) {
		x.Size, x.Users, x.Steps[1], x.Policy = 8, []string{"ana", "cy"}, "test", `{"limit":2,"paths":["/a","/b"]}`
		x.Tags["cost.center"], x.Disks[0].Size = "${4711}", 20
		x.Rules = append(x.Rules, enginetest.Rule{Name: "web", Port: 80})
	})
	s.Change("b", func(x *enginetest.Thing) { x.Tags = map[string]string{"owner": "ops"} })
	s.Tfsift("rule", "add", "origin:drift", "--reason", "test").Exits(0)
}

// quietButForAnEdit checks that the plan has nothing to do, and that it would show edits beside the exported places.
func quietButForAnEdit(t *testing.T, s *enginetest.Stack) {
	t.Helper()
	s.Run("plan", "-detailed-exitcode")
	s.Edit("main.tf", `"first"`, `"second"`, `team = "web"`, `team = "api"`, `"root"`, `"boot"`, `"build"`, `"make"`)
	plan := s.Run("plan", "-no-color")
	for _, edit := range []string{`"first" -> "second"`, `"web" -> "api"`, `"root" -> "boot"`, `"make"`} {
		if !strings.Contains(plan, edit) {
			t.Errorf("the plan lacks %s:\n%s", edit, plan)
		}
	}
}

func TestExportIgnoreChanges(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		driftEverywhere(s)
		patch := s.Tfsift("export").Exits(0).Says("whole set users", "whole string policy", "later edits").Omits("correct-horse").Stdout
		s.Write("../patch", patch)
		s.Shell("cd .. && " + enginetest.Require(t, "git") + " apply patch").Exits(0)
		s.Tfsift("export", "--write").Exits(0).Says("This export changes no file")
		quietButForAnEdit(t, s)
	})
}

func TestExportAdopt(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		driftEverywhere(s)
		s.Tfsift("export", "--as", "adopt", "--write").Exits(0).Omits("correct-horse")
		if got := s.Read("main.tf"); !strings.Contains(got, "size   = 8 # two is plenty") || strings.Contains(got, "lifecycle") {
			t.Errorf("got\n%s", got)
		}
		s.Tfsift("export", "--as", "adopt", "--write").Exits(0).Says("This export changes no file")
		s.Run("fmt", "-check", "-diff")
		quietButForAnEdit(t, s)
	})
}

func TestExportGuard(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`resource "fake_thing" "app" {
  for_each = { web = "web:v1", job = "job:v1" }
  name     = each.key
  image    = "shop/${each.value}"
  size     = 1
}
`)
		s.Change("web", func(x *enginetest.Thing) { x.Size = 2 })
		s.Tfsift("rule", "add", "type:fake_thing path:image", "--reason", "digest", "--not-edited").Exits(0)
		s.Tfsift("rule", "add", "type:fake_thing path:size", "--reason", "scaled").Exits(0)
		s.Tfsift("export", "--as", "guard", "--write").Exits(0).Says("no guard for size", "does not fire when it is created")
		web, job := s.Thing("web").ID, s.Thing("job").ID
		s.Run("fmt", "-check", "-diff")
		s.Run("apply", "-auto-approve")
		s.Run("plan", "-detailed-exitcode")
		s.Tfsift("export", "--as", "guard", "--write").Exits(0).Says("This export changes no file")
		s.Shell("rm .tfsift.baseline.json").Exits(0)
		s.Tfsift("audit").Exits(0).Says("Guarded", `terraform_data.fake_thing_app_image["web"]`)

		s.Edit("main.tf", "web:v1", "web:v2")
		s.Run("apply", "-auto-approve")
		if s.Thing("web").ID == web || s.Thing("job").ID != job {
			t.Errorf("the edit must replace web alone: got %+v and %+v", s.Thing("web"), s.Thing("job"))
		}
	})
}

// An attribute of no fixed type is an object or a map as its expression is, and each takes its own punctuation.
func TestExportUntypedAttribute(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`resource "terraform_data" "object" { input = { kept = "k1", other = "o1" } }
resource "terraform_data" "map" { input = tomap({ kept = "k1", other = "o1" }) }
`)
		s.Tfsift("rule", "add", "type:terraform_data path:input.kept", "--reason", "test").Exits(0)
		s.Tfsift("export", "--write").Exits(0)
		s.Edit("main.tf", "k1", "k2")
		s.Run("plan", "-detailed-exitcode")
		s.Edit("main.tf", "o1", "o2")
		if plan := s.Run("plan", "-no-color"); !strings.Contains(plan, "2 to change") {
			t.Errorf("the other key is masked:\n%s", plan)
		}
	})
}

func TestAdoptEndsAnIncident(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		const prod = "-var-file=prod.tfvars"
		s.Write("prod.tfvars", "size = 3\n")
		s.Write("app/main.tf", "variable \"note\" {}\nresource \"fake_thing\" \"b\" {\n  name = \"b\"\n  note = var.note\n}\n")
		s.Up(`variable "size" { default = 1 }
locals {
  users = ["ana"]
  team  = "web"
}
module "app" {
  source = "./app"
  note   = "calm"
}
resource "fake_thing" "a" {
  name  = "a"
  size  = var.size
  users = local.users
  tags  = { team = local.team }
  note  = local.team
}
`, prod)
		s.Change("a", func(x *enginetest.Thing) { x.Size, x.Users, x.Tags["team"] = 8, []string{"ana", "bo"}, "ops" })
		s.Change("b", func(x *enginetest.Thing) { x.Note = "hotfix" })
		patch := s.Tfsift("export", "--as", "adopt", "--select", "origin:drift", "--", prod).Exits(0).Says("would also change fake_thing.a (note)").Stdout
		s.Write("../patch", patch)
		s.Shell(enginetest.Require(t, "git") + " apply ../patch").Exits(0)
		if plan := s.Run("plan", "-no-color", prod); !strings.Contains(plan, "1 to change") || strings.Count(plan, `" -> "`) != 1 || strings.Contains(plan, "size") || strings.Contains(plan, "users") {
			t.Errorf("only the tag should be left:\n%s", plan)
		}

		// Nobody has applied. Going back is an edit all the same, and the rest is still drift.
		s.Edit("prod.tfvars", "8", "3")
		s.Edit("main.tf", `, "bo"`, "")
		s.Tfsift("apply", "--auto-approve", "--ignore", "origin:drift", "--", prod).Exits(0)
		if a := s.Thing("a"); a.Size != 3 || len(a.Users) != 1 || a.Tags["team"] != "ops" || s.Thing("b").Note != "hotfix" {
			t.Errorf("got %+v", a)
		}
	})
}

func TestAdoptedValueIsKeptLikeAnyOther(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up("resource \"fake_thing\" \"a\" {\n  name = \"a\"\n  size = 3\n}\n")
		s.Change("a", func(x *enginetest.Thing) { x.Size = 8 })
		s.Tfsift("rule", "add", "path:size", "--reason", "scaled").Exits(0)
		s.Tfsift("export", "--as", "adopt", "--write").Exits(0)
		s.Change("a", func(x *enginetest.Thing) { x.Size = 10 })
		s.Tfsift("check").Exits(0)
		s.Change("a", func(x *enginetest.Thing) { x.Size = 8 })
		s.Run("apply", "-auto-approve")
		s.Edit("main.tf", "8", "3")
		if s.Tfsift("apply", "--auto-approve").Exits(0); s.Thing("a").Size != 3 {
			t.Errorf("the rule has swallowed the edit: %+v", s.Thing("a"))
		}
	})
}
