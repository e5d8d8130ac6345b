package history

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// layout is where a commit has the root module and the -var-file files.
type layout struct {
	root          string
	variableFiles []string
}

// topic says what a view is asked about. Topics read different things, so each has its own footprint.
type topic uint8

const (
	values topic = iota
	// trackedValues is values with all that is not in git unknown.
	trackedValues
	versions
)

type viewKey struct {
	commit *commit
	block  model.Block
	topic  topic
}

// view is a commit's configuration, as far as one block reads it. It implements [eval.Revision].
type view struct {
	viewKey
	layout
	h      *History
	tree   *tree
	root   *module
	config *eval.Config
	seen   footprint

	// attributes remembers what each instance asks for.
	attributes map[attributeKey]*attribute
	// stretch is the commits that this view stands for, as it was worked out with a footprint of some size.
	stretch     *stretch
	stretchSize int
}

func (h *History) view(key viewKey, at layout) *view {
	v := h.views[key]
	if v == nil {
		v = h.newView(key, at, h.files.at(key.commit))
		h.views[key] = v
	}
	return v
}

func (h *History) newView(key viewKey, at layout, t *tree) *view {
	v := &view{viewKey: key, layout: at, h: h, tree: t, attributes: map[attributeKey]*attribute{}}
	v.root = v.module("", at.root)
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

// viewOfParent returns the view of one of a commit's parents, where v stands for the commit itself.
func (v *view) viewOfParent(c, parent *commit) *view {
	key := viewKey{parent, v.block, v.topic}
	if known := v.h.views[key]; known != nil {
		return known
	}
	return v.h.view(key, v.layoutBefore(c, parent))
}

// layoutBefore follows the root module and the variables files through a commit that renames them.
func (v *view) layoutBefore(c, parent *commit) layout {
	tree := v.h.files.at(parent)
	isMissing := func(name string) bool {
		_, err := tree.find(name, nil)
		return err != nil
	}
	rootIsMissing := len(v.h.sourcesIn(tree, v.layout.root, nil).names) == 0
	if c.hash == "" || !rootIsMissing && !slices.ContainsFunc(v.variableFiles, isMissing) {
		return v.layout
	}
	earlier := v.h.renames(git.Edge{Commit: c.hash, Parent: parent.hash})
	before := layout{v.layout.root, slices.Clone(v.variableFiles)}
	for i, name := range before.variableFiles {
		if earlier[name] != "" {
			before.variableFiles[i] = earlier[name]
		}
	}
	for _, name := range v.root.sources.names {
		if old := earlier[path.Join(v.layout.root, name)]; rootIsMissing && old != "" {
			before.root = path.Dir(old)
			break
		}
	}
	return before
}

func (h *History) renames(edge git.Edge) map[string]string {
	if h.renamed[edge] == nil {
		h.renamed[edge], _ = h.graph.repo.Renames(edge) // without them, the files seem to begin here
	}
	return h.renamed[edge]
}

// Root implements [eval.Revision].
func (v *view) Root() eval.Module { return v.root }

// Open implements [eval.Revision].
func (v *view) Open(dir string) fs.FS { return v.tree.open(path.Join(v.layout.root, dir), &v.seen) }

// Assignment implements [eval.Revision].
func (v *view) Assignment(name string) *tfconfig.Attribute {
	if a, asked := v.root.assignments[name]; asked {
		return a
	}
	files := slices.Clone(v.variableFiles)
	for i, automatic := range v.root.sources.variableFiles {
		files = slices.Insert(files, i, path.Join(v.root.sources.path, automatic))
	}
	wanted := search{dir: v.root.sources.path, among: isVariablesFile, pattern: v.h.patternOf(name, `(?m)^\W*NAME\s*=`)}
	var found *tfconfig.Attribute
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
	v.root.assignments[name] = found
	return found
}

// assigned tells the passage that sets a variable from the one that declares it.
const assigned = "="

func isVariablesFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// candidate returns a file that may have a declaration, parsed, or nil.
func (v *view) candidate(name string, wanted *pattern) *content {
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

func (v *view) breaksAt(c *content) {
	v.seen.broken = c.path
	v.seen.watchPath(c.path)
}
