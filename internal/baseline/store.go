package baseline

import (
	"path/filepath"

	"github.com/tfsift/tfsift/internal/safefile"
	"github.com/tfsift/tfsift/model"
)

// FileName is the name of the baseline's file, which lies beside a root module.
const FileName = ".tfsift.baseline.json"

// Store is where the baseline of one state is kept.
type Store struct {
	// Dir is the root module.
	Dir       string
	Workspace string
}

// File returns the path of the baseline's file, which may be missing.
func (s Store) File() string { return filepath.Join(s.Dir, FileName) }

// Load reads the baseline.
func (s Store) Load() (*Baseline, error) {
	content, err := safefile.Read(s.File())
	if err != nil {
		return nil, err
	}
	return Parse(s.File(), content, s.Workspace)
}

// UpdateFile changes the baseline as it is on disk now, which another process may have written
// since it was loaded. The result is what it takes to undo that.
func (s Store) UpdateFile(edit func(*Baseline)) (model.FileEdit, error) {
	done := model.FileEdit{File: s.File()}
	err := safefile.Update(done.File, func(content []byte) ([]byte, error) {
		b, err := Parse(done.File, content, s.Workspace)
		if err != nil {
			return nil, err
		}
		if edit(b); content != nil || !b.Empty() {
			done.Before, done.After = content, b.Encode()
		}
		return done.After, nil
	})
	return done, err
}
