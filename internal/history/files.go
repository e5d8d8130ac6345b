package history

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig"
)

const (
	// maxParsed bounds the time and memory that go into old versions of files.
	maxParsed   = 24 << 20
	maxFileSize = 64 << 20
	maxLinks    = 16
)

var (
	errTooMuch  = errors.New("too much was read")
	errFiltered = errors.New("it is stored behind a git filter")
)

// files reads and remembers the files of all commits. Paths start at the top of the checkout, and have slashes.
type files struct {
	repo Repository
	head *commit
	// rootDir is the absolute directory of the root module or its unit, by the way that the user came there.
	// workDir is where the engine ran, which may be Terragrunt's copy.
	rootDir, workDir string
	// installed has the directory of each module that init installed, by its place among the calls.
	installed map[string]string

	listings    map[object][]git.Entry
	trees       tfconfig.Cache[*commit, *tree]
	contents    tfconfig.Cache[object, *content]
	conversions tfconfig.Cache[string, conversion]
	// Patches have their own bound, so that looking for lines never costs a verdict.
	parsed, patchedSize int
}

// object is a file or directory as some commits have it. Its hash is empty on disk.
type object struct {
	path string
	hash git.Hash
}

// content is a file, and what it declares once that is asked for.
type content struct {
	object
	raw []byte
	err error

	parsed, isPatched bool
	file              *tfconfig.File
	declares          *tfconfig.Contents
}

func newFiles(repo Repository, head *commit, dir string, sources *tfconfig.Sources) *files {
	f := &files{repo: repo, head: head, installed: map[string]string{}, listings: map[object][]git.Entry{}}
	f.rootDir, _ = filepath.Abs(dir) // without a working directory, git was not found either
	f.workDir, _ = filepath.Abs(sources.Root().Dir)
	for place, module := range sources.Modules {
		if module.Remote {
			f.installed[string(place)] = f.pathOf(module.Dir)
		}
	}
	return f
}

// pathOf returns the path in the checkout of a file whose name is absolute, or relative to the working directory.
func (f *files) pathOf(name string) string {
	name, _ = filepath.Abs(name)
	fromRoot, _ := filepath.Rel(f.rootDir, name) // empty for another drive, which git does not have
	return path.Join(f.repo.Checkout().Prefix, filepath.ToSlash(fromRoot))
}

// originalOf is pathOf for a variables file, which the engine may have read from the copy.
func (f *files) originalOf(name string) string {
	name, _ = filepath.Abs(name)
	if inside, _ := filepath.Rel(f.workDir, name); filepath.IsLocal(inside) {
		name = filepath.Join(f.rootDir, inside)
	}
	return f.pathOf(name)
}

func (f *files) onDisk(name string) string {
	return filepath.Join(f.repo.Checkout().Top, filepath.FromSlash(name))
}

// isBeyondGit reports whether a path lies outside the checkout or in an installed module. Every commit sees those as they are now.
func (f *files) isBeyondGit(name string) bool {
	if isWithin(name, "..") || strings.Contains("/"+name+"/", "/.terraform/") {
		return true
	}
	for _, dir := range f.installed {
		if isWithin(name, dir) {
			return true
		}
	}
	return false
}

func (f *files) list(dir object) (entries []git.Entry, err error) {
	key := dir
	if dir.hash != "" {
		key.path = ""
	}
	if entries, listed := f.listings[key]; listed {
		return entries, nil
	}
	if dir.hash != "" {
		entries, err = f.repo.List(dir.hash)
	} else {
		entries = listDisk(f.onDisk(dir.path))
	}
	if err == nil {
		f.listings[key] = entries
	}
	return entries, err
}

func listDisk(dir string) (entries []git.Entry) {
	found, _ := os.ReadDir(dir) // what cannot be listed holds nothing
	kinds := map[fs.FileMode]git.Kind{0: git.File, fs.ModeDir: git.Dir, fs.ModeSymlink: git.Link}
	for _, entry := range found {
		if kind, usable := kinds[entry.Type()]; usable {
			entries = append(entries, git.Entry{Name: entry.Name(), Kind: kind})
		}
	}
	return entries
}

func (f *files) read(file object) *content {
	return f.contents.Get(file, func() *content {
		raw, err := f.bytesOf(file)
		return &content{object: file, raw: raw, err: err}
	})
}

// bytesOf returns a file as git would check it out.
func (f *files) bytesOf(file object) ([]byte, error) {
	if file.hash == "" {
		if info, err := os.Stat(f.onDisk(file.path)); err == nil && info.Size() > maxFileSize {
			return nil, errTooMuch
		}
		return os.ReadFile(f.onDisk(file.path))
	}
	how := f.conversions.Get(file.path, func() conversion { return f.conversionOf(file.path) })
	switch {
	case file.hash == how.checkedOut:
		return f.bytesOf(object{path: file.path})
	case how.isFiltered:
		return nil, errFiltered
	}
	raw, err := f.repo.Read(file.hash)
	if how.gainsCR && !bytes.Contains(raw, crlf) {
		raw = bytes.ReplaceAll(raw, []byte("\n"), crlf)
	}
	return raw, err
}

var crlf = []byte("\r\n")

// conversion is what git does to a file when it checks it out.
type conversion struct {
	// gainsCR is set where it changes the line ends, as on Windows. Heredocs and templates keep them.
	gainsCR bool
	// isFiltered is set where only a filter could turn the stored form into the file. No filter is
	// ever run, so the only version that can be read is checkedOut, which lies on disk.
	isFiltered bool
	checkedOut git.Hash
}

// conversionOf tells the conversion from how the file on disk differs from the one in HEAD.
func (f *files) conversionOf(name string) (how conversion) {
	found, err := f.at(f.head).find(name, nil)
	if err != nil || found.hash == "" {
		return how
	}
	stored, _ := f.repo.Read(found.hash) // a missing one has no CR
	disk := f.read(object{path: name}).raw
	if how.gainsCR = bytes.Contains(disk, crlf) && !bytes.Contains(stored, crlf); how.gainsCR {
		disk = bytes.ReplaceAll(disk, crlf, []byte("\n"))
	}
	if !bytes.Equal(disk, stored) && f.repo.IsFiltered(name) {
		how.isFiltered, how.checkedOut = true, f.repo.CheckedOut(name)
	}
	return how
}

// parse fills in what a file declares. Its file stays nil if it does not parse.
func (f *files) parse(c *content) error {
	switch {
	case c.parsed || c.err != nil:
		return c.err
	case c.hash == "" || c.isPatched:
	case f.parsed > maxParsed:
		return errTooMuch
	default:
		f.parsed += len(c.raw)
	}
	c.parsed = true
	if c.file, _ = tfconfig.ParseFile(c.path, c.raw); c.file != nil {
		c.declares = tfconfig.NewContents()
		c.declares.Add(c.file)
	}
	return nil
}

// patched returns a file with other content. The blocks that try the same patch share it, and so parse it once.
func (f *files) patched(file *content, raw []byte) *content {
	sum := sha256.Sum256(raw)
	key := object{file.path, git.Hash(sum[:])}
	return f.contents.Get(key, func() *content {
		if f.patchedSize += len(raw); f.patchedSize > maxParsed {
			return &content{object: key, err: errTooMuch}
		}
		return &content{object: key, raw: raw, isPatched: true}
	})
}

// tree is the files of one commit.
type tree struct {
	*files
	root        object
	description git.Description
	err         error
	// patch, if set, stands in for the file at its path.
	patch *content
}

func (f *files) at(c *commit) *tree {
	return f.trees.Get(c, func() *tree {
		t := &tree{files: f, root: object{path: "."}}
		if c.hash != "" {
			t.description, t.err = f.repo.Describe(c.hash)
			t.root.hash = t.description.Tree
		}
		return t
	})
}

func (t *tree) content(file object) *content {
	if t.patch != nil && t.patch.path == file.path {
		return t.patch
	}
	return t.read(file)
}

// location is where a path leads.
type location struct {
	object
	isDir bool
	// submodule is the link to the submodule that holds the path, if one does. The path is read from disk then.
	submodule object
}

// find follows a path through the tree. It tells seen, which may be nil, of each link on the way.
func (t *tree) find(name string, seen *footprint) (location, error) {
	at, links := location{object: t.root, isDir: true}, 0
	for name = path.Clean(name); t.err == nil && at.path != name; {
		if t.isBeyondGit(name) {
			info, err := os.Stat(t.onDisk(name))
			return location{object: object{path: name}, isDir: err == nil && info.IsDir()}, err
		}
		rest := name
		if at.path != "." {
			rest = name[len(at.path)+1:]
		}
		next, _, _ := strings.Cut(rest, "/")
		entry, err := t.entry(at, next)
		if err != nil {
			seen.watchPath(name)
			return location{}, err
		}
		at.object, at.isDir = object{path.Join(at.path, next), entry.Hash}, entry.Kind != git.File
		switch entry.Kind {
		case git.Submodule:
			at.submodule, at.hash = at.object, ""
		case git.Link:
			if links++; links > maxLinks {
				return location{}, fs.ErrNotExist
			}
			seen.watchPath(at.path)
			name = path.Join(t.target(at.object), name[len(at.path):])
			at = location{object: t.root, isDir: true}
		case git.File, git.Dir:
		}
	}
	return at, t.err
}

func (t *tree) entry(dir location, name string) (git.Entry, error) {
	if !dir.isDir {
		return git.Entry{}, fs.ErrNotExist
	}
	entries, err := t.list(dir.object)
	if err != nil {
		return git.Entry{}, err
	}
	i, found := slices.BinarySearchFunc(entries, name, func(e git.Entry, name string) int { return strings.Compare(e.Name, name) })
	if !found {
		return git.Entry{}, fs.ErrNotExist
	}
	return entries[i], nil
}

// target returns the path that a link points to. One that cannot be read points to itself.
func (t *tree) target(link object) string {
	target, err := os.Readlink(t.onDisk(link.path))
	if link.hash != "" {
		var stored []byte
		stored, err = t.repo.Read(link.hash)
		target = string(stored)
	}
	if err == nil && filepath.IsAbs(target) {
		target, err = filepath.Rel(t.onDisk(path.Dir(link.path)), target)
	}
	if err != nil {
		return link.path
	}
	return path.Join(path.Dir(link.path), filepath.ToSlash(target))
}
