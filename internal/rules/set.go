// Package rules reads and edits the rules file, and says which diffs its rules keep. A rule keeps
// outside changes and normalization, and lets an edit of the configuration through.
package rules

import (
	"path/filepath"

	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// FileName is the name of the rules file, which lies beside a root module or above it.
const FileName = ".tfsift.hcl"

// Set is the rules and equivalences that apply in one directory, the nearest file's first.
type Set struct {
	Rules        []model.Rule
	Equivalences []model.Equivalence
}

// NewSet returns the set of the given rules.
func NewSet(rules ...model.Rule) *Set { return &Set{Rules: rules} }

// Load reads the rules file in dir, and those above it up to the root of its
// repository. Outside a repository only the first counts. Any may be missing.
func Load(dir string) (*Set, error) {
	set := &Set{}
	for _, dir := range upToRepository(dir) {
		name := filepath.Join(dir, FileName)
		content, err := userfile.Read(name)
		if err != nil {
			return nil, err
		}
		file, err := Parse(name, content)
		if err != nil {
			return nil, err
		}
		set.Rules, set.Equivalences = append(set.Rules, file.Rules()...), append(set.Equivalences, file.equivalences...)
	}
	return set, nil
}

// upToRepository returns dir and its parents, up to the top of its git repository.
func upToRepository(dir string) []string {
	absolute, err := filepath.Abs(dir)
	top, inRepository := userfile.Repository(absolute)
	dirs := []string{dir}
	for ; err == nil && inRepository && absolute != top; absolute = filepath.Dir(absolute) {
		dirs = append(dirs, filepath.Join(dirs[len(dirs)-1], ".."))
	}
	return dirs
}
