package shim

import (
	"crypto/sha1" //nolint:gosec // Terragrunt names directories with it
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfsift/tfsift/internal/userfile"
)

// Terragrunt runs the engine in a copy, in or below CACHE/UNIT/SOURCE, and leaves hidden files such as the rules behind.
// UNIT is a hash of the unit's path. CACHE is .terragrunt-cache in the unit, unless download_dir puts it elsewhere.
const (
	copyMarker   = ".terragrunt-source-version"
	defaultCache = ".terragrunt-cache"
	// unitVariable names the unit where it cannot be found.
	unitVariable = "TFSIFT_UNIT_DIR"
)

// unitOf returns the Terragrunt unit that dir is a copy of, or else dir.
func unitOf(dir string) (string, error) {
	source, isCopy := userfile.Above(dir, copyMarker)
	if !isCopy {
		return dir, nil
	}
	if named := os.Getenv(unitVariable); named != "" {
		_, err := os.Stat(named)
		return named, err
	}
	cache, hash := filepath.Split(filepath.Dir(source))
	owner := filepath.Dir(filepath.Clean(cache))
	if hashOfUnit(owner) == hash {
		return owner, nil
	}
	// The engine inherits PWD from the shell that started Terragrunt.
	for _, near := range []string{os.Getenv("TG_WORKING_DIR"), os.Getenv("PWD")} {
		if unit, found := searchUnit(near, hash); found {
			return unit, nil
		}
	}
	if filepath.Base(cache) == defaultCache && isUnit(owner) {
		return owner, nil // Terragrunt knew it by a path with a symbolic link
	}
	return "", fmt.Errorf("cannot tell which Terragrunt unit %s is a copy of, and so which rules apply; "+
		"start terragrunt inside the repository, or set %s = get_terragrunt_dir() in the env_vars of extra_arguments", dir, unitVariable)
}

func hashOfUnit(unit string) string {
	sum := sha1.Sum([]byte(filepath.ToSlash(unit))) //nolint:gosec // as above
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

func isUnit(dir string) bool {
	files, _ := fs.Glob(os.DirFS(dir), "terragrunt.hcl*") // the pattern is valid
	return len(files) > 0
}

// searchUnit looks through the repository that near is in, or else below near.
func searchUnit(near, hash string) (unit string, found bool) {
	if !filepath.IsAbs(near) {
		return "", false
	}
	if repository, inOne := userfile.Repository(near); inOne {
		near = repository
	}
	// Errors are passed over, since Terragrunt could not have read the unit there either.
	_ = fs.WalkDir(os.DirFS(near), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch dir := filepath.Join(near, name); {
		case entry == nil || !entry.IsDir():
		case hashOfUnit(dir) == hash:
			unit = dir
			return fs.SkipAll
		case name != "." && strings.HasPrefix(entry.Name(), ".") && entry.Name() != ".terragrunt-stack":
			return fs.SkipDir
		}
		return nil
	})
	return unit, unit != ""
}
