package review

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// farm is a tree of symbolic links that looks like the whole file system, with
// some files added. An engine plans in it as in the real tree, on the real state
// and under the real lock, and a crash leaves nothing among the user's files.
// Only the directories on the way to the added files are real.
type farm struct {
	top string
	// grown has the directories, by their real path, that the farm has a real directory for.
	grown map[string]bool
}

// newFarm lays files over the tree, and returns what stands for dir. All paths are
// absolute, and dir's has no symbolic link in it, so that `..` means the same in both.
func (s *scratch) newFarm(dir string, files []model.FileEdit) (farmDir string, remove func(), err error) {
	top, err := s.dir("farm")
	if err != nil {
		return "", nil, err
	}
	f := farm{top: top, grown: map[string]bool{}}
	remove = func() { _ = os.RemoveAll(top) } // it does not follow links; the scratch directory goes later anyway
	err = f.grow(dir)
	for i := 0; err == nil && i < len(files); i++ {
		err = f.add(files[i])
	}
	if err != nil {
		remove()
		return "", nil, fmt.Errorf("cannot link the configuration into a temporary directory "+
			"(on Windows, symbolic links need Developer Mode): %w", err)
	}
	return f.path(dir), remove, nil
}

func (f farm) path(real string) string {
	volume := filepath.VolumeName(real)
	return filepath.Join(f.top, strings.ReplaceAll(volume, ":", ""), real[len(volume):])
}

// grow replaces the link to dir with a directory of links to its entries.
func (f farm) grow(dir string) error {
	if f.grown[dir] {
		return nil
	}
	f.grown[dir] = true
	if parent := filepath.Dir(dir); parent != dir {
		if err := f.grow(parent); err != nil {
			return err
		}
		if err := f.unlink(dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(f.path(dir), 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir) // a directory may be passable and not readable
	for _, entry := range entries {
		real := filepath.Join(dir, entry.Name())
		if err := os.Symlink(real, f.path(real)); err != nil {
			return err
		}
	}
	return nil
}

// unlink comes before every write, which would otherwise go through the link into the user's tree.
func (f farm) unlink(real string) error {
	if err := os.Remove(f.path(real)); !os.IsNotExist(err) {
		return err
	}
	return nil
}

func (f farm) add(file model.FileEdit) error {
	if err := f.grow(filepath.Dir(file.File)); err != nil {
		return err
	}
	if err := f.unlink(file.File); err != nil {
		return err
	}
	return os.WriteFile(f.path(file.File), file.After, 0o600)
}
