package git

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Snapshot is one commit of a [Recording].
type Snapshot struct {
	Hash            Hash
	Author, Subject string
	Files           fs.FS
}

// Recording is a line of commits that needs no git, as the demo has. It names each file and directory "COMMIT:PATH".
type Recording struct {
	// Top is where the newest snapshot is checked out.
	Top string
	// Snapshots has the newest first.
	Snapshots []Snapshot
}

// Checkout returns where the files lie.
func (r Recording) Checkout() Checkout { return Checkout{Top: r.Top} }

// Resolve knows only HEAD.
func (r Recording) Resolve(revision string) (commit Hash, found bool) {
	return r.Snapshots[0].Hash, revision == "HEAD"
}

// Log returns all commits.
func (r Recording) Log(int, ...Hash) ([]Commit, error) {
	commits := make([]Commit, len(r.Snapshots))
	for i, snapshot := range r.Snapshots {
		if commits[i].Hash = snapshot.Hash; i > 0 {
			commits[i-1].Parents = []Hash{snapshot.Hash}
		}
	}
	return commits, nil
}

func (r Recording) snapshot(object Hash) (s Snapshot, name string) {
	commit, name, _ := strings.Cut(string(object), ":")
	return r.Snapshots[slices.IndexFunc(r.Snapshots, func(s Snapshot) bool { return s.Hash == Hash(commit) })], name
}

// Describe reads a commit.
func (r Recording) Describe(commit Hash) (Description, error) {
	s, _ := r.snapshot(commit)
	return Description{Tree: commit + ":.", Author: s.Author, Subject: s.Subject}, nil
}

// Read returns a file's content.
func (r Recording) Read(file Hash) ([]byte, error) {
	s, name := r.snapshot(file)
	return fs.ReadFile(s.Files, name)
}

// List returns the entries of a directory, sorted by name.
func (r Recording) List(tree Hash) (entries []Entry, err error) {
	s, dir := r.snapshot(tree)
	found, err := fs.ReadDir(s.Files, dir)
	for _, entry := range found {
		kind := File
		if entry.IsDir() {
			kind = Dir
		}
		entries = append(entries, Entry{entry.Name(), kind, s.Hash + Hash(":"+path.Join(dir, entry.Name()))})
	}
	return entries, err
}

// Changes answers for no edge, so that every commit is evaluated.
func (Recording) Changes(string, []Edge) ([][]Change, error) { return nil, nil }

// Renames finds none.
func (Recording) Renames(Edge) map[string]string { return nil }

// IsFiltered is false for every file.
func (Recording) IsFiltered(string) bool { return false }

// CheckedOut is asked only about filtered files.
func (Recording) CheckedOut(string) Hash { return "" }

// Release has nothing to end.
func (Recording) Release() {}
