package history

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// layout is where a commit has the root module or its Terragrunt unit, and the -var-file files.
type layout struct {
	root          string
	variableFiles []string
}

// topic says what a revision is asked about. Topics read different things, so each has its own footprint.
type topic uint8

const (
	values topic = iota
	// trackedValues is values with all that is not in git unknown.
	trackedValues
	versions
)

type revisionKey struct {
	commit *commit
	block  model.Block
	topic  topic
}

// revision is a commit's configuration, as far as one block reads it. It implements [eval.Revision].
type revision struct {
	revisionKey
	layout
	h      *History
	tree   *tree
	unit   *tfconfig.File
	root   *module
	config *eval.Config
	seen   footprint

	// attributes remembers what each instance asks for.
	attributes  tfconfig.Cache[attributeKey, *attribute]
	assignments tfconfig.Cache[string, *tfconfig.Attribute]
	// stretch has the commits that this revision stands for. It is out of date once the footprint has grown beyond stretchSize.
	stretch     *stretch
	stretchSize int
}

func (h *History) revision(key revisionKey, at layout) *revision {
	return h.revisions.Get(key, func() *revision { return h.newRevision(key, at, h.files.at(key.commit)) })
}

func (h *History) newRevision(key revisionKey, at layout, t *tree) *revision {
	v := &revision{revisionKey: key, layout: at, h: h, tree: t}
	v.unit = v.readUnit()
	v.root = v.module("", v.moduleDir())
	around := eval.Surroundings{Variables: h.untracked, Objects: h.state, Workspace: h.in.Workspace}
	if key.topic == trackedValues {
		around.Variables, around.Objects = map[string]model.Value{}, managedObjects{h.state}
		for name := range h.untracked {
			around.Variables[name] = model.UnknownValue()
		}
	}
	v.config = eval.At(v, around)
	return v
}

func (h *History) hasRootModule(c *commit, at layout) bool {
	return len(h.newRevision(revisionKey{commit: c}, at, h.files.at(c)).root.sources.names) > 0
}

// revisionOfParent returns the revision of one of a commit's parents, where v stands for the commit itself.
func (v *revision) revisionOfParent(c, parent *commit) *revision {
	key := revisionKey{parent, v.block, v.topic}
	return v.h.revisions.Get(key, func() *revision { return v.h.newRevision(key, v.layoutBefore(c, parent), v.h.files.at(parent)) })
}

// layoutBefore follows the root module and the variables files through a commit that renames them.
func (v *revision) layoutBefore(c, parent *commit) layout {
	tree := v.h.files.at(parent)
	isMissing := func(name string) bool {
		_, err := tree.find(name, nil)
		return err != nil
	}
	rootIsMissing := !v.h.hasRootModule(parent, v.layout)
	mayBeRenamed := rootIsMissing || slices.ContainsFunc(v.variableFiles, isMissing)
	if c.hash == "" || !mayBeRenamed {
		return v.layout
	}
	edge := git.Edge{Commit: c.hash, Parent: parent.hash}
	earlier := v.h.renamed.Get(edge, func() map[string]string { return v.h.graph.repo.Renames(edge) })
	before := layout{v.layout.root, slices.Clone(v.variableFiles)}
	for i, name := range before.variableFiles {
		before.variableFiles[i] = cmp.Or(earlier[name], name)
	}
	for _, name := range append(slices.Clip(v.root.sources.names), unitFile) {
		if old := earlier[path.Join(v.layout.root, name)]; rootIsMissing && old != "" {
			before.root = path.Dir(old)
			break
		}
	}
	return before
}

// Root implements [eval.Revision].
func (v *revision) Root() eval.Module { return v.root }

// Open implements [eval.Revision].
func (v *revision) Open(dir string) fs.FS { return v.tree.open(path.Join(v.root.dir, dir), &v.seen) }

// Assignment implements [eval.Revision].
func (v *revision) Assignment(name string) *tfconfig.Attribute {
	return v.assignments.Get(name, func() *tfconfig.Attribute { return v.findAssignment(name) })
}

func (v *revision) findAssignment(name string) (found *tfconfig.Attribute) {
	files, own := slices.Clone(v.variableFiles), v.h.sourcesIn(v.tree, v.layout.root, &v.seen)
	for i, automatic := range own.variableFiles {
		files = slices.Insert(files, i, path.Join(own.path, automatic))
	}
	wanted := search{dir: own.path, among: tfconfig.IsLoadedVariableFile, pattern: v.h.patternOf(name, `(?m)^\W*NAME\s*=`)}
	for _, file := range slices.Backward(files) {
		c := v.candidate(file, wanted.pattern)
		if c != nil && c.file == nil {
			v.breaksAt(c)
		} else if c != nil && c.file.Top.Attributes[name] != nil {
			found, wanted.except = c.file.Top.Attributes[name], c.path
			v.seen.passages = append(v.seen.passages, passageOf(passageID{name: "var." + name, path: assigned}, c, found.Expr))
			break
		}
	}
	v.seen.searches = append(v.seen.searches, wanted)
	for _, file := range v.variableFiles {
		inFile := wanted
		inFile.dir, inFile.among = path.Dir(file), func(name string) bool { return name == path.Base(file) }
		v.seen.searches = append(v.seen.searches, inFile)
	}
	return cmp.Or(found, v.input(name))
}

// assigned tells the passage that sets a variable from the one that declares it.
const assigned = "="

// candidate returns a file that may have a declaration, parsed, or nil.
func (v *revision) candidate(name string, wanted *pattern) *content {
	at, err := v.tree.find(name, &v.seen)
	if v.seen.fail(err); err != nil || at.isDir {
		return nil
	}
	if at.path != name && at.hash != "" {
		v.seen.watchPath(at.path) // a search sees only the link's directory
	}
	c := v.tree.content(at.object)
	if c.err == nil && !wanted.mayBeIn(c) {
		return nil
	}
	if err := v.tree.parse(c); err != nil {
		v.seen.lost = err
		return nil
	}
	return c
}

// breaksAt notes that a file which may have a declaration does not parse.
func (v *revision) breaksAt(c *content) {
	v.seen.broken = c.path
	v.seen.watchPath(c.path)
}
