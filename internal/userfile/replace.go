// Package userfile reads and changes users' files. It keeps their encoding, and a crash, a full disk
// or a second process never leaves one half written or loses an update.
package userfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/tfsift/tfsift/model"
)

// ErrChanged means that a file no longer has the content that an edit was made for.
var ErrChanged = errors.New("changed since it was read, so it was left alone; run the command again")

const (
	newFileMode = 0o666 // less the umask
	maxLinks    = 40
)

// Read returns the content of a file, which is nil where there is none.
func Read(file string) ([]byte, error) {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%q is not a regular file; move it away", file)
	}
	return os.ReadFile(file)
}

// Replace gives file the content after, provided that it still has the content
// before. A nil before is a file that does not exist.
func Replace(file string, before, after []byte) error {
	return Update(file, func(current []byte) ([]byte, error) {
		if !bytes.Equal(current, before) {
			return nil, fmt.Errorf("%s %w", file, ErrChanged)
		}
		return after, nil
	})
}

// Update replaces the content of file with what edit makes of it, while other
// updates wait. Nil stands for a missing file, on both sides. Content that stays
// the same is not written. A symbolic link is kept, and its target changed.
func Update(file string, edit func(current []byte) ([]byte, error)) error {
	target, err := followLinks(file)
	if err != nil {
		return err
	}
	unlock, err := lockDirectory(filepath.Dir(target))
	if err != nil {
		return fmt.Errorf("cannot lock the directory of %s: %w", file, err)
	}
	defer unlock()

	current, err := os.ReadFile(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	edited, err := edit(current)
	if err != nil || bytes.Equal(current, edited) {
		return err
	}
	if edited == nil {
		return os.Remove(target)
	}
	if err := write(target, edited); err != nil {
		if onFile := (*fs.PathError)(nil); errors.As(err, &onFile) {
			err = onFile.Err // the temporary file's name would only confuse
		}
		return fmt.Errorf("cannot write %s, which is left as it was: %w", file, err)
	}
	return nil
}

// followLinks returns the real path of file, which need not exist yet.
func followLinks(file string) (string, error) {
	for range maxLinks {
		dir, name := filepath.Split(file)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", fmt.Errorf("cannot write %s: %w", file, err)
		}
		file = filepath.Join(dir, name)
		link, err := os.Readlink(file)
		switch {
		case err != nil:
			return filepath.Abs(file)
		case filepath.IsAbs(link):
			file = link
		default:
			file = dir + string(filepath.Separator) + link
		}
	}
	return "", fmt.Errorf("%s is a loop of symbolic links; point it at a file", file)
}

func write(file string, content []byte) error {
	old, err := os.Stat(file)
	mode, exists := fs.FileMode(newFileMode), err == nil
	if exists {
		mode = old.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return errors.New("it is read-only")
	}
	// The engines never load a name like this one, should a crash leave it behind.
	name := filepath.Join(filepath.Dir(file), ".tfsift-"+rand.Text()+".tmp")
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(name)

	_, err = draft.Write(content)
	if err == nil && exists {
		err = draft.Chmod(mode)
	}
	if err == nil {
		err = draft.Sync()
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(name, file)
}

// ReplaceAll makes all the edits, or none if a file has changed since it was read.
func ReplaceAll(edits []model.FileEdit) error {
	for i, edit := range edits {
		if err := Replace(edit.File, edit.Before, edit.After); err != nil {
			return errors.Join(err, Undo(edits[:i]))
		}
	}
	return nil
}

// Undo takes back edits that were made, the last one first.
func Undo(edits []model.FileEdit) (err error) {
	for _, edit := range slices.Backward(edits) {
		err = errors.Join(err, Replace(edit.File, edit.After, edit.Before))
	}
	return err
}
