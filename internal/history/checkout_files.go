package history

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig"
)

// localModules returns the modules that the repository can have, by their directories in it.
func localModules(repo *git.Repository, dir string, sources *tfconfig.Sources) map[string]*tfconfig.Module {
	modules := map[string]*tfconfig.Module{}
	add := func(dir string, module *tfconfig.Module) {
		absolute, _ := filepath.Abs(dir) // without a working directory, git was not found either
		resolved, _ := filepath.EvalSymlinks(absolute)
		if inside, err := filepath.Rel(repo.Checkout().Top, resolved); err == nil && filepath.IsLocal(inside) && !module.Remote {
			modules[filepath.ToSlash(inside)] = module
		}
	}
	add(dir, sources.Root())
	for _, module := range sources.Modules {
		add(module.Dir, module)
	}
	return modules
}

func (c *Checkout) paths() []string { return slices.Sorted(maps.Keys(c.modules())) }

// isGenerated reports whether the engine or tfsift writes a file.
func isGenerated(file string) bool {
	name := path.Base(file)
	return strings.Contains("/"+file, "/.terra") || strings.Contains(name, ".tfstate") || strings.HasPrefix(strings.TrimPrefix(name, "."), "tfsift.")
}

// fileCall finds the calls of file, templatefile, fileset and the like, up to the end of their line.
var fileCall = regexp.MustCompile(`file\w*\(\s*.*`)

// findUncommitted passes over an untracked file that is no configuration, unless a call that reads files names it or its directory.
func (c *Checkout) findUncommitted() []string {
	var calls []string
	for _, module := range c.modules() {
		for _, file := range module.Files {
			calls = append(calls, fileCall.FindAllString(string(file.Text), -1)...)
		}
	}
	changed, untracked := c.repo().Uncommitted(c.paths()...)
	for _, file := range untracked {
		dir, name := path.Dir(file), path.Base(file)
		if c.modules()[dir] == nil && !isSourceFile(name) {
			name = path.Base(dir)
		}
		if isSourceFile(name) || slices.ContainsFunc(calls, func(call string) bool { return strings.Contains(call, name) }) {
			changed = append(changed, file)
		}
	}
	return slices.DeleteFunc(changed, isGenerated)
}

// filesAt stands for the configuration's directories in a commit, with some files as they are on disk.
func (c *Checkout) filesAt(commit git.Hash, onDisk ...string) string {
	const length = 4
	blobs, err := c.repo().Blobs(commit, c.paths(), onDisk...)
	if err != nil {
		return ""
	}
	maps.DeleteFunc(blobs, func(file string, _ git.Hash) bool { return isGenerated(file) })
	sum := sha256.Sum256(fmt.Append(nil, blobs))
	return base64.RawURLEncoding.EncodeToString(sum[:length])
}

// hasSources reports whether a commit has just the .tf files that were planned. As on disk, a file that git ignores does not count.
func (c *Checkout) hasSources(commit git.Hash) bool {
	blobs, _ := c.repo().Blobs(commit, c.paths()) // without them, it lacks the first file
	for dir, module := range c.modules() {
		for _, file := range module.Files {
			name := path.Join(dir, filepath.Base(file.Name))
			if blobs[name] == "" && c.repo().Ignores(name) {
				continue
			}
			if text, err := c.repo().Read(blobs[name]); err != nil || tfconfig.CodeOf(text) != tfconfig.CodeOf(file.Text) {
				return false
			}
			delete(blobs, name)
		}
	}
	isUnplanned := func(file string) bool { return c.modules()[path.Dir(file)] != nil && isSourceFile(path.Base(file)) }
	return !slices.ContainsFunc(slices.Collect(maps.Keys(blobs)), isUnplanned)
}
