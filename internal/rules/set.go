// Package rules reads and edits the rules file, and says which diffs its rules keep. A rule keeps
// outside changes and normalization, and lets an edit of the configuration through.
package rules

import (
	"os"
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

// Load reads the rules file in dir, and those above it that belong to the same project. Any may be missing.
func Load(dir string) (*Set, error) {
	set := &Set{}
	for _, dir := range projectDirs(dir) {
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

// projectDirs returns dir and its parents, up to the top of its git repository. A copy without
// .git does not show where that was, so there they end below a directory that users share, such as /tmp.
func projectDirs(dir string) []string {
	absolute, err := filepath.Abs(dir)
	top, inRepository := userfile.Repository(absolute)
	dirs := []string{dir}
	for ; err == nil && absolute != top && absolute != filepath.Dir(absolute); absolute = filepath.Dir(absolute) {
		parent := filepath.Join(dirs[len(dirs)-1], "..")
		if !inRepository && !isOwnDir(parent) {
			break
		}
		dirs = append(dirs, parent)
	}
	return dirs
}

func isOwnDir(dir string) bool {
	info, err := os.Stat(dir + string(filepath.Separator) + ".") // which fails where it may not be entered
	return err == nil && info.Mode()&os.ModeSticky == 0
}
