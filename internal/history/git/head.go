package git

import (
	"path"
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
	out, _ := run(r.checkout.Top, "for-each-ref", "--points-at=HEAD", "--format=%(refname)", "refs/heads", "refs/remotes/origin")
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

// Trees returns a text that is the same for two commits only if they have the same files below some directories.
func (r *Repository) Trees(commit Hash, dirs []string) string {
	args := []string{"rev-parse"}
	for _, dir := range dirs {
		args = append(args, string(commit)+":"+strings.TrimPrefix(path.Clean("/"+dir), "/"))
	}
	if out, err := run(r.checkout.Top, args...); err == nil {
		return out
	}
	return string(commit) // it lacks one of them
}

// FirstChanges returns the first few commits after a time that change something below the paths, oldest first.
func (r *Repository) FirstChanges(after time.Time, paths []string) (commits []Hash) {
	const few = 20
	out, _ := run(r.checkout.Top, append([]string{"rev-list", "--reverse", "--max-age=" + strconv.FormatInt(after.Unix()+1, 10), "HEAD", "--"}, paths...)...)
	for hash := range strings.FieldsSeq(out) {
		commits = append(commits, Hash(hash))
	}
	return commits[:min(len(commits), few)]
}
