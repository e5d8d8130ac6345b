package history

import (
	"errors"
	"io/fs"
	"path"
	"time"

	"github.com/tfsift/tfsift/internal/history/git"
)

// directory is a directory of a commit, for the functions that read files.
type directory struct {
	tree *tree
	path string
	// seen, if set, is told of all that is read.
	seen *footprint
}

func (t *tree) open(dir string, seen *footprint) fs.FS { return directory{t, dir, seen} }

func (d directory) find(name string) (location, error) {
	at, err := d.tree.find(path.Join(d.path, name), d.seen)
	d.seen.fail(err)
	return at, err
}

// Open is never called, because the helpers of io/fs prefer the methods below.
func (directory) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (d directory) ReadFile(name string) ([]byte, error) {
	at, err := d.find(name)
	if err != nil {
		return nil, err
	}
	c := d.tree.content(at.object)
	d.seen.fail(c.err)
	d.seen.readWhole(c)
	return c.raw, c.err
}

func (d directory) Stat(name string) (fs.FileInfo, error) {
	at, err := d.find(name)
	if err != nil {
		return nil, err
	}
	if !at.isDir && at.hash != "" {
		d.seen.watchPath(at.path)
	}
	return fileInfo{path.Base(name), at.isDir}, nil
}

func (d directory) ReadDir(name string) ([]fs.DirEntry, error) {
	at, err := d.find(name)
	if err != nil || !at.isDir {
		return nil, fs.ErrNotExist
	}
	if at.hash != "" {
		d.seen.watchPath(at.path)
	}
	listed, err := d.tree.list(at.object)
	d.seen.fail(err)
	entries := make([]fs.DirEntry, len(listed))
	for i, entry := range listed {
		entries[i] = fs.FileInfoToDirEntry(fileInfo{entry.Name, entry.Kind == git.Dir || entry.Kind == git.Submodule})
	}
	return entries, err
}

type fileInfo struct {
	name  string
	isDir bool
}

func (i fileInfo) Name() string     { return i.name }
func (i fileInfo) IsDir() bool      { return i.isDir }
func (fileInfo) Size() int64        { return 0 }
func (fileInfo) ModTime() time.Time { return time.Time{} }
func (fileInfo) Sys() any           { return nil }

func (i fileInfo) Mode() fs.FileMode {
	if i.isDir {
		return fs.ModeDir
	}
	return 0
}
