package review

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/runner"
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

// planInFarm plans the root module in dir with files laid over the tree. All paths are
// absolute, and dir's has no symbolic link in it, so that `..` means the same in both trees.
func (s *scratch) planInFarm(ctx context.Context, engine runner.Engine, dir string, files []model.FileEdit, request runner.PlanRequest) error {
	if len(files) == 0 {
		return engine.Plan(ctx, request)
	}
	top, err := s.dir("farm")
	if err != nil {
		return err
	}
	defer os.RemoveAll(top) // it does not follow links
	f := farm{top: top, grown: map[string]bool{}}
	if err := f.plant(dir, files); err != nil {
		return fmt.Errorf("cannot link the configuration into a temporary directory (on Windows, symbolic links need Developer Mode): %w", err)
	}
	request.ConfigDir = f.path(dir)
	dataDir := runner.Engine{Dir: dir}.DataDir()
	redirected, err := f.redirectModules(dataDir)
	if err != nil {
		return err
	}
	if len(redirected) == 0 {
		return engine.Plan(ctx, request)
	}
	request.Env = append(slices.Clip(request.Env), "TF_DATA_DIR="+f.path(dataDir))
	if err := engine.Plan(ctx, request); err != nil {
		return err
	}
	return restoreModules(request.Out, redirected)
}

func (f farm) plant(dir string, files []model.FileEdit) error {
	for _, file := range files {
		if err := f.add(file); err != nil {
			return err
		}
	}
	return f.grow(dir)
}

func (f farm) path(original string) string {
	volume := filepath.VolumeName(original)
	return filepath.Join(f.top, strings.ReplaceAll(volume, ":", ""), original[len(volume):])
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
		original := filepath.Join(dir, entry.Name())
		if err := os.Symlink(original, f.path(original)); err != nil {
			return err
		}
	}
	return nil
}

// unlink comes before every write, which would otherwise go through the link into the user's tree.
func (f farm) unlink(original string) error {
	if err := os.Remove(f.path(original)); !os.IsNotExist(err) {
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
