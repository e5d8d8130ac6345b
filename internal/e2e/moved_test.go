//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func TestMovedBlocksAreAsFewAsAPersonWouldWrite(t *testing.T) {
	const before = `
module "old" {
  source   = "./pair"
  for_each = toset(["a", "b"])
  name     = each.key
}
resource "terraform_data" "old" {
  count = 2
  input = "counted ${count.index}"
}
resource "terraform_data" "old_keys" {
  for_each = toset(["say \"hi\" $${x}", "dropped"])
  input    = each.key
}
`
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("pair/main.tf", "variable \"name\" {}\n"+
			"resource \"terraform_data\" \"parent\" { input = var.name }\nresource \"terraform_data\" \"child\" { input = terraform_data.parent.id }\n")
		s.Up(before)
		s.Write("main.tf", strings.NewReplacer(`"old`, `"new`, `, "dropped"`, "").Replace(before))
		s.Write("moved.tf", "# Earlier moves")
		s.Run("init")
		s.Tfsift("export", "--as", "moved", "--write").Exits(0).Says("7 resources move", `destroys only terraform_data.old_keys["dropped"]`)
		written := s.Read("moved.tf")
		wantRemote(t, written, []string{"# Earlier moves\n\n", "from = module.old\n", "from = terraform_data.old\n", `from = terraform_data.old_keys["say`}, nil)
		if plan := s.Run("plan"); strings.Count(written, "moved {") != 3 || !strings.Contains(plan, "0 to add, 0 to change, 1 to destroy") {
			t.Errorf("with\n%s\nthe plan is\n%s", written, plan)
		}
	})
}

func TestAMovedBlockHasNeitherASecretKeyNorItsPlaceholder(t *testing.T) {
	const secret = "ghp_" + "Zq3vT8mK1xW6bN4cR9dL2fH7jP5sY0aGe1Uo"
	const block = "resource \"terraform_data\" %q {\n  for_each = { plain = \"one\", %s = \"two\" }\n  input = each.value\n}\n"
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(fmt.Sprintf(block, "old", secret))
		s.Write("main.tf", fmt.Sprintf(block, "new", secret))
		result := s.Tfsift("export", "--as", "moved", "--write").Exits(0).Says("1 resource moves", "a key holds a secret")
		if strings.Contains(result.Output(), secret) {
			t.Errorf("the secret is in\n%s", result.Output())
		}
		wantRemote(t, s.Read("moved.tf"), []string{`from = terraform_data.old["plain"]`}, []string{secret, "sensitive"})
	})
}

func TestAMoveDoesNotEndARuleUnasked(t *testing.T) {
	t.Parallel()
	const block = "resource \"fake_thing\" %q {\n  name = \"web\"\n  size = 1\n}\n"
	moves := map[string]func(*enginetest.Stack){
		"moved block": func(s *enginetest.Stack) { s.Tfsift("export", "--as", "moved", "--write").Exits(0) },
		"state mv":    func(s *enginetest.Stack) { s.Run("state", "mv", "fake_thing.old", "fake_thing.new") },
	}
	for name, move := range moves {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := enginetest.New(t, enginetest.Tofu)
			s.Up(fmt.Sprintf(block, "old"))
			s.Tfsift("init").Exits(0)
			s.Tfsift("record").Exits(0)
			s.Change("web", func(thing *enginetest.Thing) { thing.Size = 5 })
			s.Tfsift("rule", "add", "address:fake_thing.old path:size", "--reason", "Scaled by hand").Exits(0)
			s.Write("main.tf", fmt.Sprintf(block, "new"))
			move(s)
			s.Tfsift("apply", "--auto-approve").Exits(1).Says("Write address:fake_thing.new")
			s.Tfsift("apply", "--auto-approve", "--ignore", "address:fake_thing.new path:size is:question").Exits(0)
			s.Tfsift("apply", "--auto-approve").Exits(1).Says("Write address:fake_thing.new")
			s.Edit(".tfsift.hcl", "address:fake_thing.old", "address:fake_thing.new")
			s.Tfsift("apply", "--auto-approve").Exits(0)
			if size := s.Thing("web").Size; size != 5 {
				t.Errorf("the size is %d, want the hotfix of 5", size)
			}
		})
	}
}

func TestAFirstHotfixLongAfterStateMvIsNotUndoneUnasked(t *testing.T) {
	for _, store := range []string{"init", "record"} {
		t.Run(store, func(t *testing.T) {
			inSituation(t, func(s situation) {
				s.Up(webWith("size = 1"))
				s.Tfsift(store).Exits(0)
				s.addRule("address:fake_thing.web path:size")
				s.apply().Exits(0)
				for _, move := range [][2]string{{"web", "app"}, {"app", "shop"}} {
					s.Edit("main.tf", fmt.Sprintf(`"fake_thing" %q`, move[0]), fmt.Sprintf(`"fake_thing" %q`, move[1]))
					s.Run("state", "mv", "fake_thing."+move[0], "fake_thing."+move[1])
					s.apply().Exits(0)
				}
				s.apply("--", "-replace=fake_thing.shop").Exits(0)

				scale(s.Stack, "web", 5)
				s.apply().Exits(1).Says("Write address:fake_thing.shop")
				remoteIs(s, s.Thing("web").Size, 5)

				s.Tfsift("rule", "remove", "address:fake_thing.web path:size").Exits(0)
				s.apply().Exits(0)
				remoteIs(s, s.Thing("web").Size, 1)
			})
		})
	}
}

func TestARuleAsksOnceALargeBlockHasOtherKeys(t *testing.T) {
	t.Parallel()
	const block = "resource \"fake_thing\" %q {\n  for_each = { for i in range(16) : %q => i }\n  name = \"web${each.value}\"\n  size = 1\n}\n"
	for newName, ruled := range map[string]string{"web": `fake_thing.web["old3"]`, "app": "fake_thing.web"} {
		t.Run(newName, func(t *testing.T) {
			t.Parallel()
			s := situation{enginetest.New(t, enginetest.Tofu), t}
			s.Up(fmt.Sprintf(block, "web", "old${i}"))
			s.Tfsift("init").Exits(0)
			s.addRule("address:" + ruled + " path:size")
			s.apply().Exits(0)
			s.Write("main.tf", fmt.Sprintf(block, newName, "new${15 - i}"))
			for i := range 16 {
				s.Run("state", "mv", fmt.Sprintf(`fake_thing.web["old%d"]`, i), fmt.Sprintf(`fake_thing.%s["new%d"]`, newName, 15-i))
			}
			s.apply().Exits(0)
			scale(s.Stack, "web3", 5)
			s.apply().Exits(1).Says("Write address:fake_thing." + newName + `["new12"]`)
		})
	}
}

func TestARuleLeftAtAnOldAddressAsksOnlyAboutTheResourceThatMoved(t *testing.T) {
	t.Parallel()
	const stack = "module %q { source = \"./web\" }\nresource \"fake_thing\" \"db\" {\n  name = \"db\"\n  size = 1\n}\n"
	s := enginetest.New(t, enginetest.Tofu)
	s.Write("web/main.tf", webWith("size = 1"))
	s.Up(fmt.Sprintf(stack, "old"))
	s.Tfsift("init").Exits(0)
	s.Tfsift("rule", "add", "address:module.old.fake_thing.web path:size", "--reason", "The autoscaler owns it").Exits(0)
	s.Write("main.tf", fmt.Sprintf(stack, "new")+"moved {\n  from = module.old\n  to = module.new\n}\n")
	s.Edit("web/main.tf", `"fake_thing" "web"`, `"fake_thing" "app"`)
	s.Write("web/moved.tf", "moved {\n  from = fake_thing.web\n  to = fake_thing.app\n}\n")
	s.Run("init")
	applyNow(s).Exits(0)

	scale(s, "db", 5)
	applyNow(s).Exits(0)
	expect(t, "the size that no rule keeps", s.Thing("db").Size, 1)
	scale(s, "web", 5)
	applyNow(s).Exits(1).Says("Write address:module.new.fake_thing.app")
	expect(t, "the autoscaler's size", s.Thing("web").Size, 5)
}

func TestAKeptValueDoesNotPassToAnotherItemOfACountUnasked(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.Up(`
locals { names = ["ops", "web"] }
resource "fake_thing" "role" {
  count = length(local.names)
  name  = local.names[count.index]
  users = ["reader"]
}`)
	s.Change("ops", func(ops *enginetest.Thing) { ops.Users = []string{"admin", "reader"} })
	s.addRule("path:users outside:added")
	s.Edit("main.tf", `["ops"`, `["intern", "ops"`)
	s.apply().Exits(1).Says(`users["admin"]`, "would pass to the item")
	remoteIs(s, strings.Join(s.Thing("ops").Users, " "), "admin reader")
}

func TestAMoveThatSavesNothingIsLeftOut(t *testing.T) {
	enginetest.OnBoth(t, func(_ *testing.T, s *enginetest.Stack) {
		s.Up(`resource "terraform_data" "old" { input = "shop" }`)
		s.Write("main.tf", `resource "terraform_data" "new" { input = "shop" }`)
		s.Run("taint", "terraform_data.old")
		s.Tfsift("export", "--as", "moved", "--write").Exits(0).Says("terraform_data.old is left out", "changes no file")
	})
}
