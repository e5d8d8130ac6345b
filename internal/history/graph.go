package history

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

const (
	maxCommits = 50_000
	// The first requests for changed files are small, because most edits are recent.
	firstBatch, largestBatch = 16, 1024
)

// commit is a commit, or the files on disk, which count as a child of HEAD.
type commit struct {
	// hash is empty for the files on disk.
	hash git.Hash
	// index orders the commits, newest first.
	index   int
	parents []*commit
	// cut is set where parents are missing, as at the end of a shallow clone.
	cut            bool
	onHead, onBase bool

	// changes has the files that differ from each parent, once git was asked.
	changes [][]git.Change
	// visit is the number of the last walk that came by.
	visit int
}

// graph is the commits that HEAD and the base reach.
type graph struct {
	repo    Repository
	commits []*commit
	// base is nil if none was given.
	disk, head, base *commit
	// related is set where HEAD and the base share a commit.
	related bool

	// scope is the directory whose changes are known. It is empty before the first question.
	scope        string
	batch, walks int
	descendants  tfconfig.Cache[*commit, []bool]
	ancestors    tfconfig.Cache[git.Hash, []bool]
}

func resolveBase(repo Repository, base string) (git.Hash, error) {
	tip, found := repo.Resolve(base)
	if !found {
		return "", errors.New("git knows no such branch or commit; fetch it first, and name a remote branch as in origin/main")
	}
	return tip, nil
}

func readGraph(repo Repository, base string) (*graph, error) {
	head, found := repo.Resolve("HEAD")
	if !found {
		return nil, errNoCommit
	}
	tips := []git.Hash{head}
	if base != "" {
		tip, err := resolveBase(repo, base)
		if err != nil {
			return nil, err
		}
		tips = append(tips, tip)
	}
	log, err := repo.Log(maxCommits, tips...)
	if err != nil {
		return nil, err
	}
	g := &graph{repo: repo, disk: &commit{}, batch: firstBatch}
	byHash := g.link(log, tips)
	g.head = byHash[head]
	g.disk.parents = []*commit{g.head}
	g.walk(g.disk, func(c *commit) { c.onHead = true })
	if base != "" {
		g.base = byHash[tips[1]]
		g.walk(g.base, func(c *commit) { c.onBase, g.related = true, g.related || c.onHead })
	}
	return g, nil
}

func (g *graph) link(log []git.Commit, tips []git.Hash) map[git.Hash]*commit {
	g.commits = append(make([]*commit, 0, len(log)+1), g.disk)
	byHash := make(map[git.Hash]*commit, len(log))
	add := func(hash git.Hash) *commit {
		if byHash[hash] == nil {
			byHash[hash] = &commit{hash: hash, index: len(g.commits), cut: true}
			g.commits = append(g.commits, byHash[hash])
		}
		return byHash[hash]
	}
	for _, logged := range log {
		add(logged.Hash).cut = len(logged.Parents) == 0 && g.repo.Checkout().Shallow
	}
	// What lies beyond the log's limit stays cut.
	for _, logged := range log {
		for _, parent := range logged.Parents {
			byHash[logged.Hash].parents = append(byHash[logged.Hash].parents, add(parent))
		}
	}
	for _, tip := range tips {
		add(tip)
	}
	return byHash
}

// walk visits a commit and all its ancestors.
func (g *graph) walk(from *commit, visit func(*commit)) {
	g.walkWhile(from, func(*commit, int) bool { return true }, visit)
}

// walkWhile visits a commit, and the ancestors that it reaches through the parents that follow allows. First parents come first.
func (g *graph) walkWhile(from *commit, follow func(c *commit, parent int) bool, visit func(*commit)) {
	g.walks++
	for stack := []*commit{from}; len(stack) > 0; {
		c := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; c.visit == g.walks {
			continue
		}
		c.visit = g.walks
		visit(c)
		below := len(stack)
		for i, parent := range c.parents {
			if follow(c, i) {
				stack = append(stack, parent)
			}
		}
		slices.Reverse(stack[below:])
	}
}

// since marks, by their index, a commit and all that descend from it.
func (g *graph) since(from *commit) []bool {
	return g.descendants.Get(from, func() []bool {
		found := make([]bool, len(g.commits))
		found[from.index] = true
		// A wrong clock can put a parent before its child, so one pass may not do.
		for grew := true; grew; {
			grew = false
			for _, c := range slices.Backward(g.commits) {
				if !found[c.index] && slices.ContainsFunc(c.parents, func(parent *commit) bool { return found[parent.index] }) {
					found[c.index], grew = true, true
				}
			}
		}
		return found
	})
}

// isSince returns the test for a commit and all that descend from it.
func (g *graph) isSince(from *commit) func(*commit) bool {
	since := g.since(from)
	return func(c *commit) bool { return since[c.index] }
}

// find returns nil for a commit that the clone lacks.
func (g *graph) find(hash git.Hash) *commit {
	if at := slices.IndexFunc(g.commits, func(c *commit) bool { return c.hash == hash }); at >= 0 {
		return g.commits[at]
	}
	return nil
}

// upTo marks, by their index, a commit and its ancestors. It is nil for a commit that the clone lacks.
func (g *graph) upTo(hash git.Hash) []bool {
	return g.ancestors.Get(hash, func() []bool {
		last := g.find(hash)
		if last == nil {
			return nil
		}
		found := make([]bool, len(g.commits))
		g.walk(last, func(c *commit) { found[c.index] = true })
		return found
	})
}

func (g *graph) sideOf(c *commit) model.Side {
	switch {
	case !g.related:
		return ""
	case !c.onBase:
		return model.OnBranch
	case c.onHead:
		return model.OnBase
	}
	return model.Behind
}

// cover widens the scope to hold a directory. In a large repository a narrow one saves most of git's work.
func (g *graph) cover(dir string) {
	scope := cmp.Or(g.scope, dir)
	for !isWithin(dir, scope) {
		scope = path.Dir(scope)
	}
	if scope != g.scope {
		g.scope = scope
		for _, c := range g.commits {
			c.changes = nil
		}
	}
}

func isWithin(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// changesOf returns the files in scope that differ between a commit and one of its parents, if git can tell.
func (g *graph) changesOf(c *commit, parent int) (changes []git.Change, known bool) {
	if c.changes == nil {
		g.fetchChanges(c)
	}
	if parent >= len(c.changes) {
		return nil, false
	}
	return c.changes[parent], true
}

// fetchChanges asks about a commit and the next older ones in one request.
func (g *graph) fetchChanges(first *commit) {
	var asked []*commit
	var edges []git.Edge
	for _, c := range g.commits[first.index:min(first.index+g.batch, len(g.commits))] {
		if c.changes != nil {
			break
		}
		asked = append(asked, c)
		for _, parent := range c.parents {
			edges = append(edges, git.Edge{Commit: c.hash, Parent: parent.hash})
		}
	}
	g.batch = min(2*g.batch, largestBatch)
	answers, _ := g.repo.Changes(g.scope, edges) // the edges without an answer stay unknown
	first.changes = [][]git.Change{}
	for _, c := range asked {
		if len(answers) < len(c.parents) {
			break
		}
		c.changes, answers = answers[:len(c.parents)], answers[len(c.parents):]
	}
}
