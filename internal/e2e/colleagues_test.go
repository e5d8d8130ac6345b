//go:build e2e

package e2e

import (
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func TestEachOfTwoColleaguesKeepsTheirWorkOnOneObject(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.git("switch", "--quiet", "--create", "ann")
	s.Edit("main.tf", `"main"`, `"ann"`)
	s.commit("Edit the note")
	s.apply().Exits(0)
	s.git("switch", "--quiet", "--create", "bob", "main")
	s.Edit("main.tf", `name = "web"`, "name = \"web\"\n  size = 5")
	s.commit("Set the size")
	s.apply("--ignore", "edit:behind").Exits(0)

	s.apply().Exits(1).Says("path:note", "on ann").Omits("path:size")
	s.git("switch", "--quiet", "main")
	s.git("merge", "--quiet", "ann")
	s.apply().Exits(1).Says("path:size", "on bob")
}
