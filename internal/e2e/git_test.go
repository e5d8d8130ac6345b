//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/history/gittest"
)

func (s situation) git(args ...string) {
	s.t.Helper()
	if _, err := gittest.Git(s.Dir, args...); err != nil {
		s.t.Fatal(err)
	}
}

func (s situation) commit(subject string) {
	s.t.Helper()
	s.git("add", "*.tf")
	s.git("commit", "--quiet", "--message", subject)
}

func (s situation) upInGit(arguments string) {
	s.t.Helper()
	enginetest.Require(s.t, "git")
	s.note("1")
	s.Up(webWith(arguments))
	s.git("init", "--quiet", "--initial-branch=main")
	s.commit("Add the stack")
}

func (s situation) hasNotes(want string) {
	s.t.Helper()
	if got := fmt.Sprint(s.Thing("web").Note, " ", s.Thing("other").Note); got != want {
		s.t.Fatalf("web and other have the notes %s, want %s", got, want)
	}
}

func TestHistoryAloneShipsAnEditAndAsksAboutSavedDrift(t *testing.T) {
	inSituation(t, func(s situation) {
		release := func(note string) enginetest.Result {
			s.note(note)
			s.commit("Release " + note)
			s.Write(baselineFile, `{"format_version": 1, "salt": "none", "workspaces": {}}`)
			return s.apply("--ignore", "origin:drift")
		}
		s.upInGit(`note = "old"`)
		s.Edit("main.tf", `"old"`, `"new"`)
		release("2").Exits(0)
		s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
		s.Run("apply", "-refresh-only", "-auto-approve")
		asked := release("3").Exits(1).Says(`Best guess: keep "hotfix"`, "tfsift init")
		s.hasNotes("hotfix 2")
		s.apply("--ignore", "origin:drift", "--confirm", confirmToken.FindStringSubmatch(asked.Output())[1]).Exits(0)
		s.hasNotes("hotfix 3")

		s.Change("web", func(web *enginetest.Thing) { web.Note = "old" })
		s.Run("apply", "-refresh-only", "-auto-approve")
		release("4").Exits(1).Says("may be a rollback")
		s.hasNotes("old 3")
	})
}

func TestABranchShipsOnlyItsOwnWork(t *testing.T) {
	inSituation(t, func(s situation) {
		s.upInGit(`note = "old"`)
		s.git("branch", "mine")
		s.Edit("main.tf", `"old"`, `"colleague"`)
		s.commit("A colleague's work")
		s.Run("apply", "-auto-approve")
		s.git("checkout", "--quiet", "mine")
		s.note("2")
		s.commit("My work")
		s.Tfsift("report", "--base", "nowhere").Exits(1).Says("git knows no such branch")
		s.apply("--base", "main", "--accept", "edit:branch").Exits(0)
		s.hasNotes("colleague 2")
	})
}

// The plan of the adoption is empty, so nobody applies it.
func TestAnAdoptionThatWasNeverAppliedAndIsRevertedIsAskedAbout(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
	s.Remove("other")
	s.Edit("main.tf", `"main"`, `"hotfix"`)
	s.git("rm", "--quiet", "other.tf")
	s.commit("Adopt both")
	s.git("revert", "--no-edit", "HEAD")
	s.apply("--ignore", "origin:drift").Exits(1).Says("2 changes", "taken out again")
	s.apply("--ignore", "origin:drift", "--accept", "is:question").Exits(0)
	s.hasNotes("main 1")
}

func TestAnUntargetedAdoptionThatIsRevertedIsAskedAbout(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
	s.Edit("main.tf", `"main"`, `"hotfix"`)
	s.commit("Adopt the hotfix")
	s.apply("-target=fake_thing.other").Exits(0)
	s.git("revert", "--no-edit", "HEAD")
	s.apply("--ignore", "origin:drift").Exits(1).Says("taken out again")
}

func TestARefreshOnlyApplyRecordsAnAdoption(t *testing.T) {
	for name, isSaved := range map[string]bool{"of new drift": false, "of saved drift": true} {
		t.Run(name, func(t *testing.T) {
			inSituation(t, func(s situation) {
				release := func() { s.apply("--no-history", "--ignore", "origin:drift").Exits(0) }
				s.upInGitWithBaseline()
				s.Change("web", func(web *enginetest.Thing) { web.Note, web.Tags = "hotfix", map[string]string{"kept": "yes"} })
				if isSaved {
					release()
				}
				s.Edit("main.tf", `"main"`, `"hotfix"`)
				s.note("2")
				s.commit("Adopt the note, and edit the other")
				s.apply("-refresh-only").Exits(0)
				s.hasNotes("hotfix 1")

				s.Edit("main.tf", `"hotfix"`, `"main"`)
				s.commit("Take the note back")
				release()
				s.hasNotes("main 2")
				remoteIs(s, s.Thing("web").Tags, map[string]string{"kept": "yes"})
			})
		})
	}
}

func TestAnAdoptionInADataSourceEndsTheOutsideChangeAndCanBeTakenBack(t *testing.T) {
	for _, flag := range []string{"-refresh=true", "-refresh-only"} {
		t.Run(flag, func(t *testing.T) {
			inSituation(t, func(s situation) {
				const before, hotfix = "read = true\nwrite = false\n", "read = true\nwrite = true\n"
				document := func(text string) { s.Write("data.tf", fmt.Sprintf(`data "fake_document" "d" { text = %q }`, text)) }
				s.publish("jammy", "jammy-1", "a")
				document(before)
				s.upWithBaseline(webWith("note = data.fake_document.d.rendered"))
				s.Change("web", func(web *enginetest.Thing) { web.Note = hotfix })
				document(hotfix)
				s.apply(flag).Exits(0)
				s.checks(0)

				document(before)
				s.apply("--ignore", "origin:drift").Exits(0)
				remoteIs(s, s.Thing("web").Note, before)
			})
		})
	}
}

func TestABaselineThatHasMissedAnApplyProvesNoEditOfIt(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	commitBoth := func(web, other string) {
		s.Write("main.tf", webWith(`note = "`+web+`"`))
		s.commit("Edit web")
		s.note(other)
		s.commit("Edit the other")
	}
	s.upInGitWithBaseline()

	// State has the value of the later commit only because that adopts a hotfix, which tfsift has saved.
	s.Change("other", func(other *enginetest.Thing) { other.Note = "2" })
	s.Write("main.tf", webWith(`note = "first"`))
	s.commit("Release")
	s.apply("--ignore", "origin:drift").Exits(0)
	commitBoth("second", "2")
	s.apply("--ignore", "origin:drift").Exits(0)
	s.hasNotes("second 2")

	s.Write("queue.tf", `resource "fake_thing" "queue" { name = "queue" }`)
	commitBoth("third", "3")
	s.Run("apply", "-auto-approve")
	s.Change("web", func(web *enginetest.Thing) { web.Note = "second" })
	s.Remove("queue")
	s.Run("apply", "-refresh-only", "-auto-approve")
	s.apply("--ignore", "origin:drift").Exits(1).Says("2 changes", "may be a rollback")

	// A release that leaves the questions open does not end them.
	s.note("4")
	s.commit("Release 4")
	s.apply("--accept", "address:fake_thing.other").Exits(0)
	s.apply("--ignore", "origin:drift").Exits(1).Says("2 changes")
	s.apply("--ignore", "origin:drift", "--ignore", "is:question").Exits(0)
	s.apply("--ignore", "origin:drift").Exits(0)
	s.hasNotes("second 4")
}

func TestWritingOutADefaultOverAHotfixIsAskedAbout(t *testing.T) {
	for name, isSaved := range map[string]bool{"new": false, "saved": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := situation{enginetest.New(t, enginetest.Terraform), t}
			s.upInGitWithBaseline()
			s.Change("web", func(thing *enginetest.Thing) { thing.Users = []string{"admin"} })
			args := []string{"--ignore", "origin:drift"}
			if isSaved {
				s.note("2")
				s.apply(args...).Exits(0)
				args = append(args, "--no-history")
			}
			s.Edit("main.tf", `note = "main"`, `note = "main"`+"\n  users = []")
			s.commit("Allow no users")
			s.apply(args...).Exits(1).Says(`users["admin"]`)
			s.apply(append(args, "--ignore", "is:question")...).Exits(0)
			s.apply(args...).Exits(0)
			if users := s.Thing("web").Users; len(users) != 1 {
				t.Errorf("the users are %v", users)
			}
		})
	}
}

func TestARuleLetsAValueThroughThatNowReadsANewResource(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.addRule("path:note")
	s.Write("new.tf", `resource "terraform_data" "new" { input = "built" }`)
	s.Edit("main.tf", `"main"`, "terraform_data.new.output")
	s.apply().Exits(0)
	s.hasNotes("built 1")
}
