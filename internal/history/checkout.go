package history

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"os/user"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Checkout compares the files at hand with the commits that the baseline names. It starts
// git only when it is asked something, and is safe for concurrent use. A nil Checkout is in no repository.
type Checkout struct {
	open   func() (*git.Repository, git.Hash)
	branch func() string
	by     func() string
	dirty  func() bool
	// paths are the directories of the root module and its local modules, from the top of the repository.
	paths func() []string

	mu       sync.Mutex
	ancestry tfconfig.Cache[[2]git.Hash, bool]
	squashes tfconfig.Cache[string, bool]
	times    tfconfig.Cache[git.Hash, time.Time]
}

// These name the branch and the person in pipelines, whose checkouts do not.
var (
	branchVariables = []string{
		"GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH", "HEAD_BRANCH_NAME",
		"SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH", "CHANGE_BRANCH", "BITBUCKET_BRANCH", "BUILDKITE_BRANCH", "CIRCLE_BRANCH",
	}
	userVariables = []string{"GITHUB_ACTOR", "GITLAB_USER_LOGIN", "USER_NAME"}
)

// NewCheckout returns the checkout that holds a root module. The other directories are those of its local modules.
func NewCheckout(dir string, modules ...string) *Checkout {
	c := &Checkout{}
	c.open = sync.OnceValues(func() (*git.Repository, git.Hash) {
		repo, err := git.Open(dir)
		if err != nil {
			return nil, ""
		}
		head, _ := repo.Resolve("HEAD") // empty before the first commit
		return repo, head
	})
	c.branch = sync.OnceValue(func() string {
		if named := strings.TrimPrefix(firstSet(branchVariables), "refs/heads/"); named != "" && !strings.HasPrefix(named, "refs/") {
			return named
		}
		return c.repo().Branch()
	})
	c.by = sync.OnceValue(func() string { return cmp.Or(firstSet(userVariables), c.repo().User(), login()) })
	c.paths = sync.OnceValue(func() []string { return pathsIn(c.repo(), append(modules, dir)) })
	c.dirty = sync.OnceValue(func() bool { return isDirty(c.repo(), c.paths()) })
	return c
}

func firstSet(variables []string) (value string) {
	for _, name := range variables {
		value = cmp.Or(value, os.Getenv(name))
	}
	return value
}

func login() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return ""
}

func (c *Checkout) repo() *git.Repository {
	repo, _ := c.open()
	return repo
}

// head is empty outside a repository, and before the first commit.
func (c *Checkout) head() git.Hash {
	if c == nil {
		return ""
	}
	_, head := c.open()
	return head
}

func pathsIn(repo *git.Repository, dirs []string) (paths []string) {
	for _, dir := range dirs {
		absolute, _ := filepath.Abs(dir) // without a working directory, git was not found either
		resolved, _ := filepath.EvalSymlinks(absolute)
		if inside, err := filepath.Rel(repo.Checkout().Top, resolved); err == nil && filepath.IsLocal(inside) {
			paths = append(paths, filepath.ToSlash(inside))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// isDirty passes over the files that the engine and tfsift write, and untracked ones that are no configuration.
func isDirty(repo *git.Repository, paths []string) bool {
	isEdit := func(file string) bool {
		name := path.Base(file)
		isGenerated := strings.Contains("/"+file, "/.terra") || strings.Contains(name, ".tfstate")
		return !isGenerated && !strings.HasPrefix(strings.TrimPrefix(name, "."), "tfsift.")
	}
	changed, untracked := repo.Uncommitted(paths...)
	newSources := slices.DeleteFunc(untracked, func(file string) bool { return !isSourceFile(path.Base(file)) })
	return slices.ContainsFunc(append(changed, newSources...), isEdit)
}

// Apply describes an apply that is made from this checkout.
func (c *Checkout) Apply(now time.Time) model.Apply {
	apply := model.Apply{By: cmp.Or(firstSet(userVariables), login()), Time: now.UTC().Truncate(time.Second)}
	if head := c.head(); head != "" {
		apply.Commit, apply.CommitTime = string(head), c.timeOf(head)
		apply.By, apply.Branch, apply.Dirty = c.by(), c.branch(), c.dirty()
		apply.DirtyInPipeline, apply.Files = c.isDirtyInPipeline(), c.filesAt(head)
	}
	return apply
}

// isDirtyInPipeline is true where each run writes the same files, whoever has started it.
func (c *Checkout) isDirtyInPipeline() bool { return firstSet(userVariables) != "" && c.dirty() }

// Contains reports whether the checkout has the work of an earlier apply. A shallow clone goes by the branch.
func (c *Checkout) Contains(earlier *model.Apply) bool {
	switch {
	case c.head() == "":
		return true
	case earlier.Dirty || earlier.Commit == "":
		return false
	case c.repo().Checkout().Shallow && earlier.Branch == c.branch():
		return true
	}
	return c.isAncestor(git.Hash(earlier.Commit), c.head())
}

// IsBehind reports whether the checkout may lack the work of the apply that last changed an object.
// A shallow clone cannot know. It is behind if it is older than the last apply's commit, or would destroy what another branch applied.
func (c *Checkout) IsBehind(changed, last *model.Apply, destroys bool) bool {
	if changed.Commit == "" || c.head() == "" {
		return false
	}
	switch isSamePipeline := changed.DirtyInPipeline && c.isDirtyInPipeline(); {
	case changed.Dirty && changed.By != c.by() && !isSamePipeline:
		return true // someone else's work that is in no commit
	case c.isAncestor(git.Hash(changed.Commit), c.head()):
		return false
	case !c.repo().Checkout().Shallow:
		return !c.hasSquashOf(changed)
	}
	// A rollback that has kept the newer work is the last apply, and still lacks that work.
	isOlder := c.timeOf(c.head()).Before(changed.CommitTime) || c.timeOf(c.head()).Before(cmp.Or(last, changed).CommitTime)
	destroysOtherBranchesWork := destroys && changed.Branch != "" && changed.Branch != c.branch()
	return isOlder || destroysOtherBranchesWork
}

// hasSquashOf reports whether a later commit has changed the configuration's directories into just what an apply had.
func (c *Checkout) hasSquashOf(apply *model.Apply) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return apply.Files != "" && c.squashes.Get(apply.Files, func() bool {
		hasItsFiles := func(commit git.Hash) bool { return c.filesAt(commit) == apply.Files }
		return slices.ContainsFunc(c.repo().FirstChanges(apply.CommitTime, c.paths()), hasItsFiles)
	})
}

func (c *Checkout) filesAt(commit git.Hash) string {
	const length = 4
	sum := sha256.Sum256([]byte(c.repo().Trees(commit, c.paths())))
	return base64.RawURLEncoding.EncodeToString(sum[:length])
}

// MayHaveApplied reports whether an apply may have had a commit of this checkout. If the clone lacks the apply's own commit, their times decide.
func (c *Checkout) MayHaveApplied(apply *model.Apply, commit string) bool {
	switch {
	case apply == nil || apply.Commit == "" || commit == "" || c.head() == "":
		return false
	case c.timeOf(git.Hash(apply.Commit)).IsZero():
		return !c.timeOf(git.Hash(commit)).After(apply.CommitTime)
	}
	return c.isAncestor(git.Hash(commit), git.Hash(apply.Commit))
}

func (c *Checkout) isAncestor(commit, of git.Hash) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return commit == of || c.ancestry.Get([2]git.Hash{commit, of}, func() bool { return c.repo().IsAncestor(commit, of) })
}

func (c *Checkout) timeOf(commit git.Hash) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.times.Get(commit, func() time.Time { return c.repo().CommitTime(commit) })
}
