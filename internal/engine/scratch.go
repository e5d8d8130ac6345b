package engine

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	scratchPattern = "tfsift-run-*"
	scratchLock    = "in-use"
	scratchReady   = "ready"
)

// Scratch is a private directory for saved plans and sandboxes, made on first use.
// It holds a lock while its process lives, so that the next run can tell what a killed one left.
type Scratch struct {
	path string
	lock *flock.Flock
}

// dir makes a new directory, whose absolute path has no symbolic link in it.
func (s *Scratch) dir(purpose string) (string, error) {
	if s.path == "" {
		if err := s.create(); err != nil {
			return "", fmt.Errorf("cannot make a temporary directory; set TMPDIR to a writable one: %w", err)
		}
	}
	return os.MkdirTemp(s.path, purpose+"-")
}

// File makes an empty file that only the user can read. An engine that writes it keeps that mode.
func (s *Scratch) File(name string) (string, error) {
	dir, err := s.dir(name)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	return path, os.WriteFile(path, nil, 0o600)
}

// InScratch reports whether a path is one that [Scratch.File] gives, in any process.
func InScratch(file string) bool {
	matches, _ := filepath.Match(scratchPattern, filepath.Base(filepath.Dir(filepath.Dir(file)))) // the pattern is valid
	return matches
}

func (s *Scratch) create() error {
	temp, err := realPath(os.TempDir())
	if err != nil {
		return err
	}
	removeAbandoned(temp)
	if s.path, err = os.MkdirTemp(temp, scratchPattern); err != nil {
		return err
	}
	s.lock = flock.New(filepath.Join(s.path, scratchLock))
	if err := s.lock.Lock(); err != nil {
		return err
	}
	// Written under the lock, so that a directory that is still being set up is never taken for abandoned.
	return os.WriteFile(filepath.Join(s.path, scratchReady), nil, 0o600)
}

// Remove deletes the directory with all that is in it.
func (s *Scratch) Remove() {
	if s.lock != nil {
		_ = s.lock.Unlock()
		_ = os.RemoveAll(s.path) // the next run removes what is left
	}
}

func removeAbandoned(temp string) {
	ready, _ := filepath.Glob(filepath.Join(temp, scratchPattern, scratchReady))
	for _, marker := range ready {
		abandoned := Scratch{path: filepath.Dir(marker)}
		abandoned.lock = flock.New(filepath.Join(abandoned.path, scratchLock))
		if free, _ := abandoned.lock.TryLock(); free {
			abandoned.Remove()
		}
	}
}

// Copy writes content to a new private file.
func (s *Scratch) Copy(name string, content io.Reader) (string, error) {
	path, err := s.File(name)
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, content)
	return path, errors.Join(err, file.Close())
}
