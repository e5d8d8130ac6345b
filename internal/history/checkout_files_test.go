package history_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/internal/history/gittest"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

func checkoutOf(dir string) *history.Checkout {
	return history.NewCheckout(dir, tfconfig.Load(dir, tfconfig.Options{}), func() bool { return false })
}

// onLaptop returns a clone of some commits, outside any pipeline.
func onLaptop(t *testing.T, repo *gittest.Repo) string {
	for _, name := range []string{"GITHUB_HEAD_REF", "GITHUB_ACTOR"} {
		t.Setenv(name, "")
	}
	return checkOut(t, repo, "main")
}

func commitAll(t *testing.T, dir string, edits files, flags ...string) {
	write(t, dir, edits)
	git(t, dir, "add", "--all")
	git(t, dir, append([]string{"-c", "user.name=Operator", "-c", "user.email=operator@example.test", "commit", "--quiet", "--message", "Edit"}, flags...)...)
}

func isBehind(dir string, apply model.Apply) bool {
	return checkoutOf(dir).IsBehind(&apply, &apply, false)
}

func TestAnUntrackedFileIsUncommittedWorkOnlyIfItIsRead(t *testing.T) {
	repo := line(mainTF(thing("a", `text = file("${path.module}/start.sh")`, `size = length(fileset(".", "policies/*.json"))`)))
	for name, want := range map[string]bool{"start.sh": true, "policies/new.json": true, "new.tf": true, "comment.md": false, "reports/start.txt": false} {
		dir := onLaptop(t, repo)
		write(t, dir, files{name: "\n"})
		if got := checkoutOf(dir).Apply(time.Now()).Dirty; got != want {
			t.Errorf("with %s, dirty is %v", name, got)
		}
	}
}

func TestAColleaguesUncommittedWorkIsLackingUntilJustThatIsCommitted(t *testing.T) {
	for committed, want := range map[string]bool{a20: false, a30: true} {
		dir := onLaptop(t, line(mainTF(a10), files{"old.tf": b1}))
		write(t, dir, files{"main.tf": a20, "new.tf": b1})
		must(t, os.Remove(filepath.Join(dir, "old.tf")))
		applied := checkoutOf(dir).Apply(time.Now())
		applied.By, applied.CommitTime = "Ann", time.Unix(1, 0)
		commitAll(t, dir, files{"main.tf": committed})
		commitAll(t, dir, files{"main.tf": a10})
		if got := isBehind(dir, applied); got != want {
			t.Errorf("behind is %v after a commit of %s", got, committed)
		}
	}
}

func TestOnlyAnAmendOfOnesOwnApplyHasItsWork(t *testing.T) {
	dir := onLaptop(t, line(mainTF(a10), mainTF(a20)))
	own := checkoutOf(dir).Apply(time.Now())
	commitAll(t, dir, mainTF(b1), "--amend")
	commitAll(t, dir, mainTF(a30), "--amend")
	anns := own
	if anns.By = "Ann"; isBehind(dir, own) || !isBehind(dir, anns) {
		t.Error("after an amend, only a colleague's apply should be lacking")
	}
	git(t, dir, "reset", "--quiet", "--hard", "HEAD~")
	if commitAll(t, dir, readme); !isBehind(dir, own) {
		t.Error("the work was dropped, and is not lacking")
	}
}

func TestASavedPlanIsPutDownToTheCommitThatHasItsFiles(t *testing.T) {
	dir := onLaptop(t, line(mainTF(a10)))
	applyOf := func(planned files) model.Apply {
		saved := t.TempDir()
		write(t, saved, planned)
		sources := tfconfig.Load(saved, tfconfig.Options{})
		return history.NewCheckout(dir, sources, func() bool { return true }).Apply(time.Now())
	}
	git(t, dir, "switch", "--quiet", "--create", "feature")
	commitAll(t, dir, mainTF(a20))
	want := checkoutOf(dir).Apply(time.Now()).Commit
	commitAll(t, dir, files{"later.tf": b1})
	git(t, dir, "switch", "--quiet", "main")
	if got := applyOf(mainTF(a20)); got.Commit != want || got.Dirty || !isBehind(dir, got) {
		t.Errorf("got %+v, want commit %s, which main lacks", got, want)
	}
	write(t, dir, files{".gitignore": "*_override.tf\n"})
	for generated, commit := range map[string]string{"ci_override.tf": want, "uncommitted.tf": ""} {
		if got := applyOf(files{"main.tf": a20, generated: "locals {}"}); got.Commit != commit {
			t.Errorf("with %s, got %+v, want commit %q", generated, got, commit)
		}
	}
	if got := applyOf(mainTF(a30)); got.Commit != "" || !got.Dirty || !isBehind(dir, got) {
		t.Errorf("got %+v for files that no commit has", got)
	}
}
