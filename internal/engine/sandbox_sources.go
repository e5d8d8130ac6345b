package engine

import (
	"io/fs"
	"os"
	"path/filepath"
)

// mirrorSources gives the sandbox a real directory for each path that would be a link to one.
// archive_file, find and tar do not follow a link, and would pack nothing.
func (s sandbox) mirrorSources(root string, paths []string) error {
	for _, path := range paths {
		dir := filepath.Join(root, path)
		// Further down, a link has already led into the real tree. And .terraform has the engine's own files.
		mayBeLink := !filepath.IsAbs(path) && s.realDirs[filepath.Dir(dir)] && filepath.Base(dir) != ".terraform"
		if mayBeLink && isDir(dir) && !isDir(s.path(dir)) {
			if err := s.mirror(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// isDir does not follow a link.
func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// mirror replaces the link to dir with a tree of hard links. Across file systems, its files are symbolic links.
func (s sandbox) mirror(dir string) error {
	if err := s.unlink(dir); err != nil {
		return err
	}
	return filepath.WalkDir(dir, func(original string, entry fs.DirEntry, unreadable error) error {
		switch {
		case unreadable != nil:
			return nil //nolint:nilerr // a provider could not read it either
		case original == s.top:
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(s.path(original), 0o700)
		case entry.Type().IsRegular() && os.Link(original, s.path(original)) == nil:
			return nil
		}
		return os.Symlink(original, s.path(original))
	})
}
