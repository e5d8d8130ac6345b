// Package history asks git whether a diff is an edit, and which change made it.
//
// It evaluates what earlier commits ask for at the diff's place (revision.go), going back only through
// the commits that touch what the value reads (footprint.go, timeline.go). [History.Explain] compares
// that with state (explain.go), and names the changed line (cause.go).
//
// A value of an old commit is only ever compared. None leaves the package.
package history

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/diff"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// Repository is what history reads: a checkout, or a recording of one.
type Repository interface {
	Checkout() git.Checkout
	Resolve(revision string) (commit git.Hash, found bool)
	Log(limit int, tips ...git.Hash) ([]git.Commit, error)
	Describe(commit git.Hash) (git.Description, error)
	List(tree git.Hash) ([]git.Entry, error)
	Read(blob git.Hash) ([]byte, error)
	Changes(within string, edges []git.Edge) ([][]git.Change, error)
	Renames(git.Edge) map[string]string
	IsFiltered(name string) bool
	CheckedOut(name string) git.Hash
	Release()
}

// Input is a plan, and how it was made.
type Input struct {
	Plan *model.Plan
	// Partial is set where the plan may not list all that state has.
	Partial bool
	// Dir is the root module's directory, or that of its Terragrunt unit. Sources may then come from a copy.
	Dir     string
	Sources *tfconfig.Sources
	// Config is the configuration as it was planned.
	Config    *eval.Config
	OpenTofu  bool
	Workspace string
	Variables tfconfig.VariableSources
	// Base names the branch that this one would merge into. It may be empty.
	Base string
	// Repository is nil for the one that holds the root module.
	Repository Repository
}

// History answers for one plan. It reads nothing before the first question, and is safe for concurrent use.
type History struct {
	in Input

	mu     sync.Mutex
	opened bool
	// absent says why there is no history at all. The rest is unset then.
	absent error
	graph  *graph
	files  *files
	state  *state
	// start is where the root module and its variables files are now.
	start  layout
	isUnit bool
	// untracked has the root module's inputs that git does not have.
	untracked map[string]model.Value
	notes     []string

	// The rest remembers work that several questions share.
	applied      appliedEdits
	revisions    tfconfig.Cache[revisionKey, *revision]
	trials       tfconfig.Cache[trialKey, *revision]
	listed       tfconfig.Cache[object, sources]
	moves        tfconfig.Cache[object, tfconfig.Moves]
	patterns     tfconfig.Cache[string, *pattern]
	zeroDefaults tfconfig.Cache[argument, bool]
	renamed      tfconfig.Cache[git.Edge, map[string]string]
	edits        tfconfig.Cache[passagePair, *diff.Edit]
}

// New returns the history of a plan's root module.
func New(in Input) *History { return &History{in: in} }

var errNoCommit = errors.New("the repository has no commit yet")

// open reads the commits once, and reports whether there are any.
func (h *History) open() bool {
	if !h.opened {
		h.opened, h.absent = true, h.read()
	}
	return h.absent == nil
}

func (h *History) read() (err error) {
	repo := h.in.Repository
	if repo == nil {
		if repo, err = git.Open(h.in.Dir); err != nil {
			return err
		}
	}
	if h.graph, err = readGraph(repo, h.in.Base); err != nil {
		return err
	}
	h.files, h.state = newFiles(repo, h.graph.head, h.in.Dir, h.in.Sources), newState(h.in.Plan)
	h.start = layout{root: path.Clean(repo.Checkout().Prefix)}
	h.isUnit = h.isTracked(path.Join(h.start.root, unitFile))
	if !h.hasRootModule(h.graph.head, h.start) {
		h.note("git does not have the root module's files")
	}
	h.findVariables()
	return nil
}

// CheckBase fails if the repository that holds a directory does not know a base.
func CheckBase(dir, base string) error {
	repo, err := git.Open(dir)
	if err == nil {
		_, err = resolveBase(repo, base)
	}
	if err != nil {
		return fmt.Errorf("--base %s: %w", model.Printable(base), err)
	}
	return nil
}

// HasBase reports whether a base is given that shares a commit with this branch.
func (h *History) HasBase() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.in.Base != "" && h.open() && h.graph.related
}

// Release ends the git processes. They start again with the next question.
func (h *History) Release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.graph != nil {
		h.graph.repo.Release()
	}
}

// note records a reason for which history knows less than it could.
func (h *History) note(reason string) {
	if !slices.Contains(h.notes, reason) {
		h.notes = append(h.notes, reason)
	}
}

// Absent says why there is no history at all. It is nil also while no question has been asked.
func (h *History) Absent() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.absent
}

// Gaps returns the reasons for which the answers so far rest on less than the whole history. Each is a printable clause.
func (h *History) Gaps() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.notes)
}
