package history_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/internal/history/gittest"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// editAndHotfix has an edit of a, whose commit is the third of four, and a hotfix of b.
var editAndHotfix = plan{objects: []object{sized("a", 10, 20), sized("b", 80, 1)}}

const withWholeHistory = "config fake_thing.a main.tf:2 @3; drift? never asked"

func editedRepository(t *testing.T) string {
	repo := line(files{"b.tf": b1}, mainTF(a10), mainTF(a20), readme)
	dir := checkOut(t, repo, "main")
	git(t, dir, "config", "uploadpack.allowFilter", "true")
	return dir
}

func clone(t *testing.T, origin string, args ...string) string {
	dir := t.TempDir()
	git(t, dir, append([]string{"clone", "--quiet", "file://" + filepath.ToSlash(origin), "."}, args...)...)
	return dir
}

// listing describes every file below a directory, so that any write shows.
func listing(t *testing.T, dir string) string {
	var all strings.Builder
	must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			fmt.Fprintln(&all, name, info.Size(), info.ModTime())
		}
		return err
	}))
	return all.String()
}

func TestEveryKindOfCheckoutIsOnlyRead(t *testing.T) {
	const unconfirmed = "config? unconfirmed; config? unconfirmed"
	for name, c := range map[string]struct {
		checkOut   func(t *testing.T, origin string) string
		want, note string
	}{
		"a detached head": {func(t *testing.T, dir string) string { git(t, dir, "checkout", "--quiet", "--detach"); return dir }, withWholeHistory, ""},
		"a worktree": {func(t *testing.T, origin string) string {
			dir := t.TempDir()
			git(t, origin, "worktree", "add", "--quiet", "--detach", dir)
			return dir
		}, withWholeHistory, ""},
		"a submodule": {func(t *testing.T, origin string) string {
			repo := line(readme)
			dir := checkOut(t, repo, "main")
			git(t, dir, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", origin, "infra")
			return filepath.Join(dir, "infra")
		}, withWholeHistory, ""},
		"line ends that git converts": {func(t *testing.T, dir string) string { return clone(t, dir, "--config=core.autocrlf=true") }, withWholeHistory, ""},
		"a clone of one commit":       {func(t *testing.T, dir string) string { return clone(t, dir, "--depth=1") }, unconfirmed, "shallow"},
		"a clone of three commits": {
			func(t *testing.T, dir string) string { return clone(t, dir, "--depth=3") }, "config fake_thing.a main.tf:2 @3; config? unconfirmed", "shallow",
		},
		"a clone without old files": {func(t *testing.T, dir string) string { return clone(t, dir, "--filter=blob:none") }, "config? unconfirmed; drift? never asked", "--filter"},
		"a clone without old trees": {func(t *testing.T, dir string) string { return clone(t, dir, "--filter=tree:0") }, unconfirmed, "--filter"},
		"no repository": {func(t *testing.T, dir string) string {
			must(t, os.RemoveAll(filepath.Join(dir, ".git")))
			return dir
		}, unconfirmed, "not in a git repository"},
		"no commit": {func(t *testing.T, dir string) string {
			git(t, dir, "checkout", "--quiet", "--orphan", "new")
			return dir
		}, unconfirmed, "no commit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := c.checkOut(t, editedRepository(t))
			before := listing(t, dir)
			root := classify(t, editAndHotfix, rootmodule.Options{Dir: dir})
			if got := verdicts(root); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if notes := fmt.Sprint(root.HistoryWarnings(), root.ToConfirm()); !strings.Contains(notes, c.note) || c.note == "" && len(root.HistoryWarnings()) > 0 {
				t.Errorf("the notes are %s, want %q", notes, c.note)
			}
			if listing(t, dir) != before {
				t.Error("something in the checkout was written")
			}
		})
	}
}

func TestHeredocsWithConvertedLineEndsAreUnedited(t *testing.T) {
	repo := line(mainTF(thing("a", "text = <<EOT", "one", "EOT")), readme)
	dir := clone(t, checkOut(t, repo, "main"), "--config=core.autocrlf=true")
	hotfix := plan{objects: []object{{"fake_thing.a", `{"text": "hot"}`, "", `{"text": "  one\r\n"}`}}}
	if got := verdicts(classify(t, hotfix, rootmodule.Options{Dir: dir})); got != "drift? never asked" {
		t.Error(got)
	}
}

func TestACommitThatDoesNotParseIsPassedOver(t *testing.T) {
	repo := line(mainTF(a10, b1), mainTF(`resource "fake_thing" "a" { size = `+"\n", b1), mainTF(a20, b1))
	root := classify(t, editAndHotfix, rootmodule.Options{Dir: checkOut(t, repo, "main")})
	if got := verdicts(root); got != withWholeHistory || !strings.Contains(fmt.Sprint(root.HistoryWarnings()), "main.tf does not parse") {
		t.Error(got, root.HistoryWarnings())
	}
}

func TestNoConfiguredProgramRuns(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	dir, outside := editedRepository(t), t.TempDir()
	program, trace := filepath.Join(outside, "program"), filepath.Join(outside, "ran")
	must(t, os.WriteFile(program, []byte("#!/bin/sh\necho $0 $@ >>"+trace+"\n"), 0o700))
	write(t, dir, files{".gitattributes": "* diff=own filter=own\n"})
	for _, setting := range []string{"core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "filter.own.clean", "filter.own.smudge"} {
		git(t, dir, "config", setting, program)
	}
	if got := verdicts(classify(t, editAndHotfix, rootmodule.Options{Dir: dir})); got != withWholeHistory {
		t.Error(got)
	}
	if ran, err := os.ReadFile(trace); err == nil {
		t.Errorf("git ran %s", ran)
	}
}

func TestAFileBehindAFilterIsReadOnlyAsItIsCheckedOut(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the filter is a shell command")
	}
	dir := checkOut(t, line(mainTF(thing("a", `size = file("a.bin")`), thing("b", `size = 2 * file("b.bin")`))), "main")
	trace := filepath.Join(t.TempDir(), "ran")
	git(t, dir, "config", "filter.coded.clean", "touch "+trace+"; base64")
	git(t, dir, "config", "filter.coded.smudge", "touch "+trace+"; base64 -d")
	for i, change := range []files{
		{".gitattributes": "*.bin filter=coded\n", "a.bin": "10", "b.bin": "1"},
		{"a.bin": "20"},
		mainTF(thing("a", `size = file("a.bin")`), thing("b", `size = 3 * file("b.bin")`)),
	} {
		write(t, dir, change)
		git(t, dir, "add", "--all")
		git(t, dir, "-c", "user.name=Operator", "-c", "user.email=operator@example.test", "commit", "--quiet", "--message", fmt.Sprint("filtered ", i))
	}
	must(t, os.Remove(trace))
	root := classify(t, plan{objects: []object{sized("a", 10, 20), sized("b", 2, 3)}}, rootmodule.Options{Dir: dir})
	if got := verdicts(root); got != "config? unconfirmed; config fake_thing.b main.tf:5 @filtered 2" || !strings.Contains(fmt.Sprint(root.HistoryWarnings()), "git filter") {
		t.Error(got, root.HistoryWarnings())
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("the filter was run")
	}
}

func TestAModuleThatIsNotEnabledIsNull(t *testing.T) {
	root := func(enabled string) files {
		return mainTF(thing("a", "size = try(module.fast.size, 10)"), block(`module "fast"`, `source = "./fast"`, "lifecycle { enabled = "+enabled+" }"))
	}
	repo := line(files{"fast/main.tf": block(`output "size"`, "value = 20")}, root("false"), root("true"))
	got := verdicts(classify(t, plan{objects: []object{sized("a", 10, 20)}}, rootmodule.Options{Dir: checkOut(t, repo, "main")}))
	if !strings.HasPrefix(got, "config module.fast") || !strings.HasSuffix(got, "@3") {
		t.Error(got)
	}
}

func TestAnOutsideChangeBackToThePreviousCommitMayBeAFailedEdit(t *testing.T) {
	commits := []files{mainTF(a10), mainTF(a20)}
	live := func(n int) []object { return []object{{"fake_thing.a", size(20), size(n), size(20)}} }
	run(t, map[string]scenario{
		"the value from before the edit": {commits: commits, objects: live(10), want: "config? disputed"},
		"another value":                  {commits: commits, objects: live(80), want: "drift"},
		"a value from an older commit":   {commits: []files{mainTF(a30), mainTF(a10), mainTF(a20)}, objects: live(30), want: "config? disputed"},
		"never edited":                   {commits: []files{mainTF(a20), readme}, objects: live(10), want: "drift"},
	})
}

func TestAHookOfAnotherRepositoryDoesNotMislead(t *testing.T) {
	dir := editedRepository(t)
	t.Setenv("GIT_DIR", t.TempDir())
	if got := verdicts(classify(t, editAndHotfix, rootmodule.Options{Dir: dir})); got != withWholeHistory {
		t.Error(got)
	}
}

func TestGitIsOnlyNeededForAnEdit(t *testing.T) {
	dir := editedRepository(t)
	t.Setenv("PATH", "")
	if root := classify(t, editAndHotfix, rootmodule.Options{Dir: dir}); !strings.Contains(root.ToConfirm(), "git was not found") {
		t.Error(root.ToConfirm())
	}
	onlyDrift := plan{objects: []object{{"fake_thing.a", size(20), size(80), size(20)}}}
	for _, root := range []*rootmodule.Root{
		classify(t, onlyDrift, rootmodule.Options{Dir: dir}), classify(t, editAndHotfix, rootmodule.Options{Dir: dir, NoHistory: true}),
	} {
		if strings.Contains(root.ToConfirm(), "git was not found") {
			t.Error("git was looked for")
		}
	}
}

func TestNothingOfAnOldCommitButItsNamesIsShown(t *testing.T) {
	var repo gittest.Repo
	first := repo.Commit("main", "Add", mainTF(thing("a", `text = "old-password"`)), repo.Commit("main", "Start", mainTF(thing("a", `text = "first"`))))
	repo.Commit("main", "Rotate \x1b[2J\n\nIt was old-password.", mainTF(thing("a", `text = "new"`)), first)
	edit := plan{objects: []object{{"fake_thing.a", `{"text": "first"}`, "", `{"text": "new"}`}}}
	d := classify(t, edit, rootmodule.Options{Dir: checkOut(t, &repo, "main")}).Diffs[0]
	if shown := fmt.Sprint(d.Evidence, d.Hint, *d.Cause); strings.Contains(shown, "old-password") || d.Cause.Subject != model.Printable("Rotate \x1b[2J") || d.Cause.Author != gittest.Author {
		t.Error(shown)
	}
}

func TestWhenACheckoutIsBehind(t *testing.T) {
	for _, name := range []string{"GITHUB_HEAD_REF", "GITHUB_ACTOR"} {
		t.Setenv(name, "")
	}
	origin := checkOut(t, line(mainTF(a10), mainTF(a20)), "main")
	// at describes an apply from a detached shallow clone, and returns that checkout too.
	at := func(actor string, edits files) (model.Apply, *history.Checkout) {
		dir := clone(t, origin, "--depth=1")
		git(t, dir, "checkout", "--quiet", "--detach")
		write(t, dir, edits)
		t.Setenv("GITHUB_ACTOR", actor)
		checkout := checkoutOf(dir)
		return checkout.Apply(time.Now()), checkout
	}
	onLaptop, _ := at("", mainTF(a30))
	onLaptop.By = "Ann"
	inPipeline, _ := at("ann", mainTF(a30))
	own, checkout := at("bob", mainTF(a10))
	newer := model.Apply{Commit: strings.Repeat("1", 40), CommitTime: own.CommitTime.Add(time.Hour), Branch: "main"}
	ofBranch := model.Apply{Commit: newer.Commit, CommitTime: own.CommitTime.Add(-time.Hour), Branch: "feature"}
	ofMain := ofBranch
	ofMain.Branch = "main"
	for name, test := range map[string]struct {
		changed        model.Apply
		destroys, want bool
	}{
		"a colleague's uncommitted work, beside one's own": {onLaptop, false, true},
		"files that the pipeline writes in each run":       {inPipeline, false, false},
		"newer work that the last apply has kept":          {newer, false, true},
		"destroying what another branch applied":           {ofBranch, true, true},
		"destroying what this branch applied":              {ofMain, true, false},
	} {
		if got := checkout.IsBehind(&test.changed, &own, test.destroys); got != test.want {
			t.Errorf("%s: behind is %v", name, got)
		}
	}
}

func TestASquashHasTheWorkOfItsBranch(t *testing.T) {
	for _, name := range []string{"GITHUB_HEAD_REF", "GITHUB_ACTOR"} {
		t.Setenv(name, "")
	}
	var repo gittest.Repo
	first := repo.Commit("main", "Start", mainTF(a10))
	repo.Commit("feature", "Edit", mainTF(a20), first)
	other := repo.Commit("unmerged", "Edit another way", mainTF(a30), first)
	repo.Commit("main", "Edit again", mainTF(a30), repo.Commit("main", "Squash", mainTF(a20), first))
	repo.Commit("unmerged", "Explain", readme, other)
	applied := checkoutOf(checkOut(t, &repo, "feature")).Apply(time.Now())
	for branch, want := range map[string]bool{"main": false, "unmerged": true} {
		if got := checkoutOf(checkOut(t, &repo, branch)).IsBehind(&applied, &applied, false); got != want {
			t.Errorf("on %s, behind is %v", branch, got)
		}
	}
}
