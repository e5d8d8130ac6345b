package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// sandbox is a tree of symbolic links that looks like the whole file system, with
// some files added. An engine plans in it as in the real tree, on the real state
// and under the real lock, and a crash leaves nothing among the user's files.
// Only the directories on the way to the added files are real.
type sandbox struct {
	top string
	// realDirs has the directories, by their real path, that the sandbox has a real directory for.
	realDirs map[string]bool
}

// Overlay is files that a plan sees, and that are never written into the user's tree.
type Overlay struct {
	// Dir is the result of [Engine.ModuleDir].
	Dir string
	// Files have absolute paths.
	Files []model.FileEdit
	// Paths has texts that may name a directory which a provider reads, from Dir.
	Paths []string
}

// PlanWith is Plan with an overlay, for which it builds a sandbox in scratch.
func (e Engine) PlanWith(ctx context.Context, overlay Overlay, scratch *Scratch, request PlanRequest) error {
	if len(overlay.Files) == 0 {
		return e.Plan(ctx, request)
	}
	top, err := scratch.dir("sandbox")
	if err != nil {
		return err
	}
	defer os.RemoveAll(top) // it does not follow links
	s, root := sandbox{top: top, realDirs: map[string]bool{}}, Engine{Dir: overlay.Dir, PlanArgs: e.PlanArgs}
	modules := readManifest(root.DataDir())
	if err := s.build(overlay, modules); err != nil {
		return fmt.Errorf("cannot link the configuration into a temporary directory (on Windows, symbolic links need Developer Mode): %w", err)
	}
	request.configDir = s.path(overlay.Dir)
	request.Args = append(slices.Clip(request.Args), root.realLocalState(request)...)
	redirected, err := s.redirectModules(modules)
	if err != nil {
		return err
	}
	if err := s.mirrorSources(overlay.Dir, overlay.Paths); err != nil {
		return fmt.Errorf("cannot link a source directory into a temporary directory: %w", err)
	}
	if len(redirected) == 0 {
		return e.Plan(ctx, request)
	}
	request.Env = append(slices.Clip(request.Env), "TF_DATA_DIR="+s.path(root.DataDir()))
	if err := e.Plan(ctx, request); err != nil {
		return err
	}
	return restoreModules(request.Out, redirected)
}

func (s sandbox) build(overlay Overlay, modules manifest) error {
	for _, file := range overlay.Files {
		if err := s.add(file); err != nil {
			return err
		}
	}
	if err := s.makeReal(overlay.Dir); err != nil {
		return err
	}
	return s.keepRealPaths(overlay.Dir, modules)
}

func (s sandbox) path(original string) string {
	volume := filepath.VolumeName(original)
	return filepath.Join(s.top, strings.ReplaceAll(volume, ":", ""), original[len(volume):])
}

// makeReal replaces the link to dir with a directory of links to its entries.
func (s sandbox) makeReal(dir string) error {
	if s.realDirs[dir] {
		return nil
	}
	s.realDirs[dir] = true
	if parent := filepath.Dir(dir); parent != dir {
		if err := s.makeReal(parent); err != nil {
			return err
		}
		if err := s.unlink(dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.path(dir), 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir) // a directory may be passable and not readable
	for _, entry := range entries {
		original := filepath.Join(dir, entry.Name())
		if err := os.Symlink(original, s.path(original)); err != nil {
			return err
		}
	}
	return nil
}

// unlink comes before every write, which would otherwise go through the link into the user's tree.
func (s sandbox) unlink(original string) error {
	if err := os.Remove(s.path(original)); !os.IsNotExist(err) {
		return err
	}
	return nil
}

func (s sandbox) add(file model.FileEdit) error {
	if err := s.makeReal(filepath.Dir(file.File)); err != nil {
		return err
	}
	if err := s.unlink(file.File); err != nil {
		return err
	}
	return os.WriteFile(s.path(file.File), file.After, 0o600)
}
