package git

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Branch returns the branch that is checked out. On a detached head, as pipelines have, it is the one branch that ends there, if any.
func (r *Repository) Branch() string {
	if out, err := run(r.checkout.Top, "symbolic-ref", "--quiet", "--short", "HEAD"); err == nil {
		return strings.TrimSpace(out)
	}
	return r.BranchAt("HEAD")
}

// BranchAt returns the one branch that ends at a commit, if any.
func (r *Repository) BranchAt(commit Hash) string {
	out, _ := run(r.checkout.Top, "for-each-ref", "--points-at="+string(commit), "--format=%(refname)", "refs/heads", "refs/remotes/origin")
	names := strings.Fields(strings.NewReplacer("refs/remotes/origin/HEAD", "", "refs/remotes/origin/", "", "refs/heads/", "").Replace(out))
	if names = slices.Compact(names); len(names) != 1 {
		return ""
	}
	return names[0]
}

// User returns the name that git would put on a commit, if it has one.
func (r *Repository) User() string {
	out, _ := run(r.checkout.Top, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
	name, _, _ := strings.Cut(out, " <")
	return name
}

// CommitTime returns when a commit was made, or the zero time if the repository lacks it.
func (r *Repository) CommitTime(commit Hash) time.Time {
	out, _ := run(r.checkout.Top, "rev-list", "--timestamp", "--max-count=1", "--end-of-options", string(commit), "--")
	stamp, _, _ := strings.Cut(out, " ")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

// IsAncestor reports whether a commit is another, or is seen to come before it.
func (r *Repository) IsAncestor(commit, of Hash) bool {
	_, err := run(r.checkout.Top, "merge-base", "--is-ancestor", "--end-of-options", string(commit), string(of))
	return err == nil
}

// Uncommitted returns the files below some paths that differ from HEAD, and those that git does not track or ignore.
func (r *Repository) Uncommitted(paths ...string) (changed, untracked []string) {
	out, _ := run(r.checkout.Top, append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}, paths...)...)
	for line := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		if name, isUntracked := strings.CutPrefix(line, "?? "); isUntracked {
			untracked = append(untracked, name)
		} else if line != "" {
			changed = append(changed, line[len("XY "):])
		}
	}
	return changed, untracked
}

// Ignores reports whether a file is one that git does not track, and is told to leave out. It need not exist.
func (r *Repository) Ignores(name string) bool {
	_, err := run(r.checkout.Top, "--no-literal-pathspecs", "check-ignore", "--quiet", "--", "./"+name) // the command refuses literal ones
	return err == nil
}

// Blobs returns the hash of each file below some directories in a commit, but of the named ones as they are on disk.
func (r *Repository) Blobs(commit Hash, dirs []string, onDisk ...string) (map[string]Hash, error) {
	out, err := run(r.checkout.Top, append([]string{"ls-tree", "-r", "-z", string(commit), "--"}, dirs...)...)
	blobs := map[string]Hash{}
	for line := range strings.SplitSeq(out, "\x00") {
		if head, name, isEntry := strings.Cut(line, "\t"); isEntry {
			blobs[name] = Hash(head[strings.LastIndexByte(head, ' ')+1:])
		}
	}
	for _, name := range onDisk {
		hash, gone := run(r.checkout.Top, "hash-object", "--no-filters", "--", name)
		if blobs[name] = Hash(strings.TrimSpace(hash)); gone != nil {
			delete(blobs, name)
		}
	}
	return blobs, err
}

// FirstChanges returns the first few commits of a branch after a time that change something below the paths, oldest first.
func (r *Repository) FirstChanges(tip Hash, after time.Time, paths []string) []Hash {
	const few = 20
	commits := r.revList(append([]string{"--reverse", "--max-age=" + strconv.FormatInt(after.Unix()+1, 10), string(tip), "--"}, paths...)...)
	return commits[:min(len(commits), few)]
}

// Recent returns the newest commits of all branches, newest first.
func (r *Repository) Recent() []Hash {
	return r.revList("--date-order", "--max-count=100", "--branches", "--remotes", "HEAD", "--")
}

func (r *Repository) revList(args ...string) (commits []Hash) {
	out, _ := run(r.checkout.Top, append([]string{"rev-list"}, args...)...)
	for hash := range strings.FieldsSeq(out) {
		commits = append(commits, Hash(hash))
	}
	return commits
}

// Amends returns the commits that `git commit --amend` has made in this clone, oldest first, each with the one that it replaced as its parent.
func (r *Repository) Amends() (amends []Edge) {
	out, _ := run(r.checkout.Top, "log", "--walk-reflogs", "--no-show-signature", "--max-count=500", "--format=%H %gs", "HEAD", "--")
	var before Hash
	for _, line := range slices.Backward(strings.Split(out, "\n")) {
		commit, how, _ := strings.Cut(line, " ")
		if strings.HasPrefix(how, "commit (amend)") {
			amends = append(amends, Edge{Commit: Hash(commit), Parent: before})
		}
		before = Hash(commit)
	}
	return amends
}
