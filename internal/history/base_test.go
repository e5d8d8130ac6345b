package history_test

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/history/gittest"
	"github.com/tfsift/tfsift/internal/rootmodule"
)

func TestTheBaseSplitsAPlan(t *testing.T) {
	one := func(name, size string) files { return files{name + ".tf": thing(name, "size = "+size)} }
	var repo gittest.Repo
	first := repo.Commit("main", "start", files{"a.tf": a10, "b.tf": b1, "c.tf": thing("c", "size = 1"), "d.tf": thing("d", "size = 1"), "f.tf": thing("f", "size = 1")})
	fork := repo.Commit("main", "unapplied", one("b", "2"), first)
	tip := repo.Commit("main", "colleague", files{"c.tf": thing("c", "size = 2"), "d.tf": thing("d", "size = 2"), "e.tf": thing("e", "size = 1")}, fork)
	tip = repo.Commit("main", "squashed", one("f", "2"), tip)
	own := repo.Commit("feature", "stacked on", one("f", "2"), fork)
	repo.Commit("feature", "mine", files{"a.tf": a20, "d.tf": thing("d", "size = 3"), "f.tf": thing("f", "size = 3")}, own)
	// What a pull request's pipeline checks out.
	repo.Commit("merged", "merge", files{"a.tf": a20}, tip, repo.Commit("other", "mine alone", files{"a.tf": a20}, fork))
	dir := checkOut(t, &repo, "feature")

	stale := plan{objects: []object{sized("a", 10, 20), sized("b", 1, 2), sized("c", 2, 1), sized("d", 2, 3), {"fake_thing.e", size(1), "", "null"}}}
	want := "config fake_thing.a a.tf:2 @mine branch; config fake_thing.b b.tf:2 @unapplied base; drift? fake_thing.c c.tf:2 @colleague behind; " +
		"conflict? fake_thing.d d.tf:2 @colleague behind; drift? fake_thing.e e.tf:1 @colleague behind"
	if got := verdicts(classify(t, stale, rootmodule.Options{Dir: dir, Base: "main"})); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	stacked := plan{objects: []object{sized("f", 2, 3)}}
	if got := verdicts(classify(t, stacked, rootmodule.Options{Dir: dir, Base: "main"})); got != "config fake_thing.f f.tf:2 @mine branch" {
		t.Error("after a squash:", got)
	}

	// No commit asked for 7, so nobody is named. The branch's edit can be selected all the same.
	if d := classify(t, plan{objects: []object{sized("a", 7, 20)}}, rootmodule.Options{Dir: dir, Base: "main"}).Diffs[0]; d.Cause != nil || !d.EditedOnBranch {
		t.Errorf("over another value: %+v", d)
	}

	git(t, dir, "checkout", "--quiet", "merged")
	// That state holds the colleague's commit says nothing of a branch that was merged after it.
	merged := plan{objects: []object{sized("a", 10, 20), sized("c", 2, 2)}}
	if got := verdicts(classify(t, merged, rootmodule.Options{Dir: dir, Base: "main"})); got != "config fake_thing.a a.tf:2 @mine alone branch" {
		t.Error("in a merge:", got)
	}
}

func TestAValueFromAMergedBranchCounts(t *testing.T) {
	var repo gittest.Repo
	first := repo.Commit("main", "start", mainTF(a10))
	undone := repo.Commit("trial", "undo", mainTF(a10), repo.Commit("trial", "try", mainTF(a20), first))
	repo.Commit("main", "merge", nil, repo.Commit("main", "docs", readme, first), undone)
	root := classify(t, plan{objects: []object{sized("a", 20, 10)}}, rootmodule.Options{Dir: checkOut(t, &repo, "main")})
	if got := verdicts(root); got != "config fake_thing.a main.tf:2 @undo" {
		t.Error(got)
	}
}

func TestAnUnknownBaseIsAnError(t *testing.T) {
	dir := editedRepository(t)
	for _, base := range []string{"nowhere", "--all", "^main", "main..main", "main:main.tf"} {
		if _, err := open(t, plan{}, rootmodule.Options{Dir: dir, Base: base}); err == nil || !strings.Contains(err.Error(), "--base "+base+": git knows no such") {
			t.Errorf("%s: %v", base, err)
		}
	}
}
