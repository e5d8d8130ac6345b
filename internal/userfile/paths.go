package userfile

import (
	"os"
	"path/filepath"
)

// Within returns the path of a file whose name is absolute, or relative to dir.
func Within(dir, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

// Above returns the nearest directory, from an absolute one upwards, that has an entry of that name.
func Above(dir, name string) (found string, exists bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
}

// Repository returns the top of the git repository that an absolute directory is in.
func Repository(dir string) (top string, inRepository bool) { return Above(dir, ".git") }
