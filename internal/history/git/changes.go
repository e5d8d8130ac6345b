package git

import (
	"strings"
)

// Edge is a commit and one of its parents.
type Edge struct{ Commit, Parent Hash }

// Change is a file that differs between a commit and its parent.
type Change struct {
	Path string
	// Before is the file in the parent. It is empty where the parent lacks it.
	Before Hash
	// Regular is set where neither side is a link or a submodule.
	Regular bool
}

// endOfBatch is no hash, so diff-tree prints it back, and only then flushes its answers.
const endOfBatch = "-\n"

// Changes returns, for each edge, the files below a directory that differ.
// With an error, it returns the answers for the edges before the one that failed.
func (r *Repository) Changes(within string, edges []Edge) (changes [][]Change, err error) {
	if r.differences == nil || r.within != within {
		r.differences.stop()
		r.within = within
		// A tree is needed for two edges in a row, so the default cache of 96 MB only costs the time to fill it.
		args := []string{
			"-c", "core.deltaBaseCacheLimit=16m",
			"diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none", "--",
		}
		if within != "." { // git would match even that against every file
			args = append(args, within)
		}
		if r.differences, err = startReader(r.checkout.Top, args...); err != nil {
			return nil, err
		}
	}
	var requests strings.Builder
	for _, edge := range edges {
		requests.WriteString(string(edge.Commit) + " " + string(edge.Parent) + "\n")
	}
	r.differences.ask(requests.String() + endOfBatch)
	for _, edge := range edges {
		files, ok := r.differences.changes(edge.Commit)
		if !ok {
			r.differences.stop()
			r.differences = nil
			return changes, ErrMissing
		}
		changes = append(changes, files)
	}
	_, _ = r.differences.answers.Discard(len(endOfBatch)) // if git has ended, the next answer fails
	return changes, nil
}

// changes reads one answer of diff-tree: the commit, and for each file ":MODE MODE HASH HASH STATUS" and its path. A zero byte ends each.
func (r *reader) changes(commit Hash) (changes []Change, ok bool) {
	// git passes over a commit that it cannot read.
	if next, _ := r.answers.Peek(len(endOfBatch)); string(next) == endOfBatch {
		return nil, false
	}
	if answered, _ := r.answers.ReadString(0); answered != string(commit)+"\x00" {
		return nil, false
	}
	for {
		if next, err := r.answers.Peek(1); err != nil || next[0] != ':' {
			return changes, err == nil
		}
		header, _ := r.answers.ReadString(0) // if this fails, so does the next
		path, err := r.answers.ReadString(0)
		fields := strings.Fields(strings.TrimPrefix(header, ":"))
		if err != nil || len(fields) != 5 {
			return nil, false
		}
		change := Change{Path: strings.TrimSuffix(path, "\x00"), Regular: kindsByMode[fields[0]] == File && kindsByMode[fields[1]] == File}
		if strings.Trim(fields[2], "0") != "" {
			change.Before = Hash(fields[2])
		}
		changes = append(changes, change)
	}
}
