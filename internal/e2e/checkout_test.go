//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// upInGitWithBaseline commits the stack twice, without and with tfsift.tf, and applies the second commit.
func (s situation) upInGitWithBaseline() {
	s.t.Helper()
	s.upInGit(`note = "main"`)
	s.Tfsift("init").Exits(0)
	s.commit("Keep a baseline")
	s.apply().Exits(0)
}

func TestAColleaguesAppliedBranchIsAskedAboutUntilItIsSquashed(t *testing.T) {
	inSituation(t, func(s situation) {
		s.upInGitWithBaseline()
		s.git("switch", "--quiet", "--create", "feature")
		s.Edit("main.tf", `"main"`, `"feature"`)
		s.Write("queue.tf", `resource "fake_thing" "queue" { name = "queue" }`)
		s.commit("Add a queue")
		s.Shell("GITHUB_ACTOR=colleague tfsift --engine " + string(s.Engine) + " apply --auto-approve").Exits(0)

		s.git("switch", "--quiet", "main")
		s.Tfsift("report").Says("colleague", "feature")
		s.apply().Exits(1).Says("fake_thing.queue", "fake_thing.web")
		s.hasNotes("feature 1")

		s.git("merge", "--quiet", "--squash", "feature")
		s.commit("Add a queue, squashed")
		s.git("branch", "--quiet", "--delete", "--force", "feature")
		s.Edit("main.tf", `"feature"`, `"later"`)
		s.commit("Edit it again")
		s.apply("--ignore", "origin:drift").Exits(0)
		s.hasNotes("later 1")
	})
}

func TestTheShimKeepsTheBaselineInACheckoutFromBeforeInit(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, stack *enginetest.Stack) {
		s := situation{stack, t}
		s.upInGitWithBaseline()
		s.git("switch", "--quiet", "--detach", "HEAD~")
		useShim(t, stack)
		s.Shell("$TF apply -auto-approve").Exits(0)
		if listed := s.Run("state", "list"); !strings.Contains(listed, "terraform_data.tfsift") {
			t.Errorf("state has only\n%s", listed)
		}
	})
}

func TestWhatAPlainApplyOfAnotherBranchMadeIsNotDestroyedUnasked(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.git("switch", "--quiet", "--create", "hotfix")
	s.Write("queue.tf", `resource "fake_thing" "queue" { name = "queue" }`)
	s.commit("Add a queue")
	s.Run("apply", "-auto-approve")

	s.git("switch", "--quiet", "main")
	for _, release := range []string{"2", "3"} {
		s.note(release)
		s.commit("Release " + release)
		s.apply("--ignore", "origin:drift").Exits(1).Says("fake_thing.queue")
		s.apply("--ignore", "origin:drift", "--ignore", "is:question").Exits(0)
		remoteIs(s, s.Thing("queue").Name, "queue")
	}

	s.git("merge", "--quiet", "--no-edit", "hotfix")
	s.git("rm", "--quiet", "queue.tf")
	s.commit("Remove the queue")
	s.apply("--ignore", "origin:drift").Exits(0).Says("1 to destroy")
}

func TestAColleaguesAppliedMoveIsNotUndoneUnasked(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.git("switch", "--quiet", "--create", "tidy")
	s.Edit("main.tf", `"fake_thing" "web"`, `"fake_thing" "shop"`)
	s.Write("moved.tf", "moved {\n  from = fake_thing.web\n  to = fake_thing.shop\n}\n")
	s.commit("Rename it")
	s.apply().Exits(0)
	s.git("switch", "--quiet", "main")
	s.apply().Exits(1).Says("fake_thing.shop", "tidy")

	// To keep the moved object also leaves its old address empty.
	s.note("2")
	s.apply("--ignore", "is:question").Exits(0)
	if listed := s.Run("state", "list"); strings.Contains(listed, "fake_thing.web") {
		t.Errorf("state has\n%s", listed)
	}
}

func TestAColleaguesAppliedImportIsNotDestroyedUnasked(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	const queue = "resource \"fake_thing\" \"queue\" { name = \"queue\" }\n"
	s.upInGitWithBaseline()
	s.Write("queue.tf", queue)
	s.Run("apply", "-auto-approve")
	s.Run("state", "rm", "fake_thing.queue")
	s.git("switch", "--quiet", "--create", "adopt")
	s.Write("queue.tf", queue+fmt.Sprintf("import {\n  to = fake_thing.queue\n  id = %q\n}\n", s.Thing("queue").ID))
	s.commit("Import the queue")
	s.apply().Exits(0).Says("1 imported")
	s.git("switch", "--quiet", "main")
	s.apply().Exits(1).Says("fake_thing.queue", "adopt")
}

func TestAColleaguesAppliedOutputsAreAskedAboutUntilTheyAreSquashed(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.Write("outputs.tf", `output "endpoint" { value = "old" }`)
	s.commit("Publish the endpoint")
	s.apply().Exits(0)
	s.git("switch", "--quiet", "--create", "feature")
	s.Write("outputs.tf", "output \"endpoint\" { value = \"new\" }\noutput \"extra\" { value = 1 }\n")
	s.commit("Move the endpoint")
	s.apply().Exits(0)

	s.git("switch", "--quiet", "main")
	for _, release := range []string{"2", "3"} {
		s.note(release)
		s.Write("own.tf", fmt.Sprintf(`output "release" { value = %s }`, release))
		s.commit("Release " + release)
		s.apply().Exits(1).Says("output.endpoint", "output.extra").Omits("output.release")
		s.apply("--ignore", "is:question").Exits(0)
		remoteIs(s, s.Run("output", "-raw", "endpoint")+s.Run("output", "-raw", "extra")+s.Run("output", "-raw", "release"), "new1"+release)
	}

	s.git("merge", "--quiet", "--squash", "feature")
	s.commit("Move the endpoint, squashed")
	s.apply().Exits(0)
	s.Write("outputs.tf", `output "endpoint" { value = fake_thing.web.id }`)
	s.commit("Publish the id")
	s.apply().Exits(0)
}

func TestAChangedVariableDoesNotExcuseTheLossOfAColleaguesItem(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.upInGitWithBaseline()
	s.Write("main.tf", "variable \"release\" {}\n"+webWith(`users = ["r${var.release}"]`))
	s.commit("Stamp each release")
	s.apply("--", "-var=release=1").Exits(0)
	s.git("switch", "--quiet", "--create", "audit")
	s.Edit("main.tf", `["r`, `["auditor", "r`)
	s.commit("Add the auditor")
	s.apply("--", "-var=release=2").Exits(0)
	s.git("switch", "--quiet", "main")
	s.apply("--", "-var=release=3").Exits(1).Says(`users["auditor"]`)
}

func TestAHotfixStaysThroughARenameByRemovedAndImport(t *testing.T) {
	inSituation(t, func(s situation) {
		s.upInGitWithBaseline()
		s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
		s.note("2")
		s.apply("--ignore", "origin:drift").Exits(0)
		s.Edit("main.tf", `"fake_thing" "web"`, `"fake_thing" "shop"`)
		s.Write("rename.tf", fmt.Sprintf("removed {\n  from = fake_thing.web\n  lifecycle { destroy = false }\n}\nimport {\n  to = fake_thing.shop\n  id = %q\n}\n", s.Thing("web").ID))
		s.apply("--ignore", "origin:drift").Exits(0)
		s.hasNotes("hotfix 2")
	})
}

func TestTheFileDoesNotCountAgainOnceStateHasTakenItOver(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	s.note("1")
	s.Up(webWith(`note = "main"`))
	s.Tfsift("record").Exits(0)
	s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
	s.note("2")
	s.apply("--ignore", "origin:drift").Exits(0)
	s.Tfsift("init").Exits(0)
	s.Edit("main.tf", `"main"`, `"hotfix"`)
	s.apply().Exits(0)

	s.Run("state", "rm", "terraform_data.tfsift")
	s.Edit("main.tf", `"hotfix"`, `"main"`)
	s.apply("--ignore", "origin:drift").Exits(1).Says("path:note is:question")
}

// A plain apply of the adoption changes nothing, so state and the baseline are just as they were with the hotfix.
func TestAHotfixThatWasAdoptedUnseenAndEditedBackIsAskedAbout(t *testing.T) {
	t.Parallel()
	s := situation{enginetest.New(t, enginetest.Terraform), t}
	adoptAndEditBack := func() {
		s.Edit("main.tf", `"main"`, `"hotfix"`)
		s.commit("Adopt the hotfix")
		s.Run("apply", "-auto-approve")
		s.Edit("main.tf", `"hotfix"`, `"main"`)
		s.commit("End the hotfix")
	}
	s.upInGitWithBaseline()
	s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
	s.note("2")
	s.commit("Release 2")
	s.apply("--ignore", "origin:drift").Exits(0)

	adoptAndEditBack()
	s.apply("--ignore", "origin:drift").Exits(1).Says("taken out again")
	s.Tfsift("record", "--not-edited", "--select", "path:note").Exits(0)
	s.note("3")
	s.commit("Release 3")
	s.apply("--ignore", "origin:drift").Exits(0)
	s.hasNotes("hotfix 3")

	// A release that leaves the question open does not end it.
	adoptAndEditBack()
	s.note("4")
	s.commit("Release 4")
	s.apply("--accept", "address:fake_thing.other").Exits(0)
	s.apply("--ignore", "origin:drift").Exits(1)
	s.apply("--ignore", "origin:drift", "--accept", "path:note is:question").Exits(0)
	s.hasNotes("main 4")
}
