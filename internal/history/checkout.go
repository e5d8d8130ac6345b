package history

import (
	"cmp"
	"os"
	"os/user"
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
	open func() (*git.Repository, git.Hash)
	// planned is the commit that the plan was made from. It is empty for a saved plan whose files are in none, and not on disk either.
	planned     func() git.Hash
	branch      func() string
	by          func() string
	uncommitted func() []string
	modules     func() map[string]*tfconfig.Module
	amends      func() []git.Edge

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

// NewCheckout returns the checkout that holds a root module. isFromElsewhere reports whether the sources are
// those of a saved plan, and differ from the files on disk. The newest commit that has them then stands for the checkout.
func NewCheckout(dir string, sources *tfconfig.Sources, isFromElsewhere func() bool) *Checkout {
	c := &Checkout{}
	c.open = sync.OnceValues(func() (*git.Repository, git.Hash) {
		repo, err := git.Open(dir)
		if err != nil {
			return nil, ""
		}
		head, _ := repo.Resolve("HEAD") // empty before the first commit
		return repo, head
	})
	c.planned = sync.OnceValue(func() git.Hash {
		repo, head := c.open()
		if head == "" || !isFromElsewhere() {
			return head
		}
		defer repo.Release()
		recent := repo.Recent()
		if at := slices.IndexFunc(recent, c.hasSources); at >= 0 {
			return recent[at]
		}
		return ""
	})
	c.branch = sync.OnceValue(func() string {
		if _, head := c.open(); !c.isAncestor(c.head(), head) {
			return c.repo().BranchAt(c.head())
		}
		if named := strings.TrimPrefix(firstSet(branchVariables), "refs/heads/"); named != "" && !strings.HasPrefix(named, "refs/") {
			return named
		}
		return c.repo().Branch()
	})
	c.by = sync.OnceValue(func() string { return cmp.Or(firstSet(userVariables), c.repo().User(), login()) })
	c.modules = sync.OnceValue(func() map[string]*tfconfig.Module { return localModules(c.repo(), dir, sources) })
	c.uncommitted = sync.OnceValue(func() []string {
		if isFromElsewhere() {
			return nil
		}
		return c.findUncommitted()
	})
	c.amends = sync.OnceValue(func() []git.Edge { return c.repo().Amends() })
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
	return cmp.Or(c.planned(), head)
}

// Apply describes an apply that is made from this checkout.
func (c *Checkout) Apply(now time.Time) model.Apply {
	apply := model.Apply{By: cmp.Or(firstSet(userVariables), login()), Time: now.UTC().Truncate(time.Second)}
	head := c.head()
	if head == "" {
		return apply
	}
	if apply.By, apply.Dirty = c.by(), c.planned() == "" || len(c.uncommitted()) > 0; c.planned() == "" {
		return apply
	}
	apply.Commit, apply.CommitTime, apply.Branch = string(head), c.timeOf(head), c.branch()
	if apply.DirtyInPipeline = c.isDirtyInPipeline(); apply.DirtyInPipeline {
		apply.Files = c.filesAt(head) // no commit will have what the pipeline writes
	} else {
		apply.Files = c.filesAt(head, c.uncommitted()...)
	}
	return apply
}

// isDirtyInPipeline is true where each run writes the same files, whoever has started it.
func (c *Checkout) isDirtyInPipeline() bool {
	return firstSet(userVariables) != "" && len(c.uncommitted()) > 0
}

// isDirtyOtherwise reports whether an apply had uncommitted changes, other than the files that this pipeline writes too.
func (c *Checkout) isDirtyOtherwise(apply *model.Apply) bool {
	isSamePipeline := apply.DirtyInPipeline && c.isDirtyInPipeline()
	return apply.Dirty && !isSamePipeline
}

// Contains reports whether the checkout has the work of an earlier apply. A shallow clone goes by the branch.
func (c *Checkout) Contains(earlier *model.Apply) bool {
	switch {
	case c.head() == "":
		return true
	case c.isDirtyOtherwise(earlier) || earlier.Commit == "":
		return false
	case c.repo().Checkout().Shallow && earlier.Branch == c.branch():
		return true
	}
	return c.isAncestor(git.Hash(earlier.Commit), c.head())
}

// IsBehind reports whether the checkout may lack the work of the apply that last changed an object.
// A shallow clone cannot know. It is behind if it is older than the last apply's commit, or would destroy what another branch applied.
func (c *Checkout) IsBehind(changed, last *model.Apply, destroys bool) bool {
	switch {
	case c.head() == "":
		return false
	case changed.Commit == "":
		return changed.Dirty // a saved plan from elsewhere
	case c.isDirtyOtherwise(changed) && changed.By != c.by():
		return changed.DirtyInPipeline || !c.hasSquashOf(changed) // someone else's work, until a commit has it
	case c.isAncestor(git.Hash(changed.Commit), c.head()), c.hasAmended(changed):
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
		return slices.ContainsFunc(c.repo().FirstChanges(c.head(), apply.CommitTime, c.paths()), hasItsFiles)
	})
}

// hasAmended reports whether the operator has amended the commit that they applied, in this clone, into one that the checkout has.
func (c *Checkout) hasAmended(apply *model.Apply) bool {
	commit := git.Hash(apply.Commit)
	for _, amend := range c.amends() {
		if strings.HasPrefix(string(amend.Parent), string(commit)) {
			commit = amend.Commit
		}
	}
	return apply.By == c.by() && c.isAncestor(commit, c.head())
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
