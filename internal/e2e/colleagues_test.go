//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/history/gittest"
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

func (s situation) lastApplyIsOf(revision string) {
	s.t.Helper()
	var report struct {
		Last struct{ Commit string } `json:"last_apply"`
	}
	if err := json.Unmarshal([]byte(s.Tfsift("report", "--format", "json").Exits(0).Stdout), &report); err != nil {
		s.t.Fatal(err)
	}
	if want, err := gittest.Git(s.Dir, "rev-parse", revision); err != nil || report.Last.Commit != strings.TrimSpace(want) {
		s.t.Errorf("the last apply is of %s, and %s is %s (%v)", report.Last.Commit, revision, want, err)
	}
}

func TestAPlainApplyThatWasRecordedIsNotUndoneUnasked(t *testing.T) {
	for name, edit := range map[string]func(situation){
		"an edit":            func(s situation) { s.Edit("main.tf", `"main"`, `"ann"`) },
		"a removed argument": func(s situation) { s.Edit("main.tf", `note = "main"`, "") },
		"a new resource":     func(s situation) { s.Write("queue.tf", `resource "fake_thing" "queue" { name = "queue" }`) },
		"a destroy":          func(s situation) { s.Write("other.tf", "") },
		"a move": func(s situation) {
			s.Edit("main.tf", `resource "fake_thing" "web"`, "moved {\n  from = fake_thing.web\n  to = fake_thing.shop\n}\n"+`resource "fake_thing" "shop"`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := situation{enginetest.New(t, enginetest.Terraform), t}
			s.upInGitWithBaseline()
			s.git("switch", "--quiet", "--create", "ann")
			edit(s)
			s.commit("Edit it")
			s.Run("apply", "-auto-approve")
			s.Tfsift("record").Exits(0)

			s.git("switch", "--quiet", "main")
			s.Tfsift("record").Exits(0)
			s.lastApplyIsOf("ann")
			s.apply().Exits(1).Says("on ann, which").Omits("on main, which")
		})
	}
}

func TestASavedPlanOfAnotherBranchIsThatBranchsWork(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.git("switch", "--quiet", "--create", "ann")
	s.Edit("main.tf", `"main"`, `"ann"`)
	s.commit("Edit the note")
	s.Run("plan", "-out=ann.tfplan")
	s.git("switch", "--quiet", "main")
	s.apply("ann.tfplan").Exits(0)
	s.Shell("test -e " + baselineFile).Exits(1)
	s.lastApplyIsOf("ann")
	s.apply().Exits(1).Says("path:note", "on ann")
}
