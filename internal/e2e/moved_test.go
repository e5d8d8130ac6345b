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

func TestAMoveThatSavesNothingIsLeftOut(t *testing.T) {
	enginetest.OnBoth(t, func(_ *testing.T, s *enginetest.Stack) {
		s.Up(`resource "terraform_data" "old" { input = "shop" }`)
		s.Write("main.tf", `resource "terraform_data" "new" { input = "shop" }`)
		s.Run("taint", "terraform_data.old")
		s.Tfsift("export", "--as", "moved", "--write").Exits(0).Says("terraform_data.old is left out", "changes no file")
	})
}
