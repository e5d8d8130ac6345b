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

func TestRecordKeepsAPlainApplyThatLeavesAChangeInThePlan(t *testing.T) {
	const stamped = `tags = { team = "main", at = timestamp() }`
	editTag := func(s situation) { s.Edit("main.tf", `"main"`, `"ann"`) }
	addQueue := func(s situation) {
		s.Write("queue.tf", "resource \"fake_thing\" \"queue\" {\n  name = \"queue\"\n  "+stamped+"\n}\n")
	}
	for name, c := range map[string]struct {
		arguments          string
		edit, beforeRecord func(situation)
	}{
		"a new resource with a timestamp": {"", addQueue, func(situation) {}},
		"a tag next to a timestamp":       {stamped, editTag, func(situation) {}},
		"a value that is edited again":    {`note = "main"`, editTag, func(s situation) { s.Edit("main.tf", `"ann"`, `"later"`) }},
		"a tag that main has recorded first": {stamped, editTag, func(s situation) {
			s.git("switch", "--quiet", "main")
			s.Tfsift("record").Exits(0)
			s.git("switch", "--quiet", "ann")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := situation{enginetest.New(t, enginetest.Terraform), t}
			s.upInGit(c.arguments)
			s.Tfsift("init").Exits(0)
			s.commit("Keep a baseline")
			s.apply().Exits(0)
			s.git("switch", "--quiet", "--create", "ann")
			c.edit(s)
			s.commit("Edit it")
			s.Run("apply", "-auto-approve")
			c.beforeRecord(s)
			s.Tfsift("record").Exits(0)

			s.git("switch", "--quiet", "--force", "main")
			s.apply().Exits(1).Says("on ann")
		})
	}
}

func TestRecordOnABranchGetsAHotfixThatItAdopts(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
	s.note("2")
	s.commit("Release 2")
	s.apply("--ignore", "origin:drift").Exits(0)
	s.git("switch", "--quiet", "--create", "ann")
	s.Edit("main.tf", `"main"`, `"hotfix"`)
	s.commit("Adopt the hotfix")
	s.Tfsift("record").Exits(0)
	s.git("switch", "--quiet", "main")
	s.apply().Exits(1).Says("path:note", "on ann")
}

func TestRecordOnABranchGetsAHotfixThatStateLacks(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
	s.git("switch", "--quiet", "--create", "ann")
	s.Edit("main.tf", `"main"`, `"hotfix"`)
	s.commit("Adopt the hotfix")
	s.Tfsift("record").Exits(0)
	s.git("switch", "--quiet", "main")
	s.apply("--ignore", "origin:drift").Exits(1).Says("path:note", "on ann")
}

func TestRecordOnABranchClaimsNothingThatARefreshHasSaved(t *testing.T) {
	for name, isDayOne := range map[string]bool{"on day one": true, "after an apply": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := situation{enginetest.New(t, enginetest.Terraform), t}
			s.upInGit("note = \"main\"\n  size = 1\n  lifecycle { ignore_changes = [size] }")
			s.Tfsift("init").Exits(0)
			s.commit("Keep a baseline")
			if !isDayOne {
				s.apply().Exits(0)
			}
			s.Change("web", func(web *enginetest.Thing) {
				web.Note, web.Size, web.Labels = "hotfix", 2, map[string]string{"by": "platform"}
			})
			s.Run("apply", "-refresh-only", "-auto-approve")
			s.git("switch", "--quiet", "--create", "bob")
			s.Write("notes.tf", "# No resource yet.\n")
			s.commit("Add a comment")
			s.Tfsift("record").Exits(0)
			s.Tfsift("record", "--not-edited").Exits(0)

			s.git("switch", "--quiet", "main")
			s.Write("main.tf", "")
			s.Write("other.tf", "")
			s.Tfsift("report", "--format", "json").Exits(0).Omits("bob")
		})
	}
}
