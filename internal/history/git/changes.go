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

// endOfAnswer is no hash, so diff-tree prints it back.
const endOfAnswer = "-\n"

// Changes returns, for each edge, the files below a directory that differ.
// With an error, it returns the answers for the edges before the one that failed.
func (r *Repository) Changes(within string, edges []Edge) (changes [][]Change, err error) {
	if r.differences == nil || r.within != within {
		r.differences.stop()
		r.within = within
		r.differences, err = startReader(r.checkout.Top,
			"diff-tree", "--stdin", "-r", "-z", "--raw", "--no-commit-id", "--no-renames", "--ignore-submodules=none", "--", within)
		if err != nil {
			return nil, err
		}
	}
	var requests strings.Builder
	for _, edge := range edges {
		requests.WriteString(string(edge.Commit) + " " + string(edge.Parent) + "\n" + endOfAnswer)
	}
	r.differences.ask(requests.String())
	for range edges {
		files, ok := r.differences.changes()
		if !ok {
			r.differences.stop()
			r.differences = nil
			return changes, ErrMissing
		}
		changes = append(changes, files)
	}
	return changes, nil
}

// changes reads one answer of diff-tree. Each file is ":MODE MODE HASH HASH STATUS" and its path, both ended by a zero byte.
func (r *reader) changes() (changes []Change, ok bool) {
	for {
		if next, _ := r.answers.Peek(len(endOfAnswer)); string(next) == endOfAnswer {
			_, _ = r.answers.Discard(len(next)) // they are in the buffer
			return changes, true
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
