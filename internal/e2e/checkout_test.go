//go:build e2e

package e2e

import (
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
