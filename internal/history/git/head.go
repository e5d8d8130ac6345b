package git

import (
	"strconv"
	"strings"
	"time"
)

// Branch returns the branch that is checked out. It is empty on a detached head.
func (r *Repository) Branch() string {
	out, _ := run(r.checkout.Top, "symbolic-ref", "--quiet", "--short", "HEAD")
	return strings.TrimSpace(out)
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
