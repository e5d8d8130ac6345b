// Package git reads a repository through the git program.
//
// Its commands write nothing, run no hook, and take no formatting from the user's
// configuration. Fetching is switched off,
// so an object that a partial clone lacks is an error.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Hash names an object, in hexadecimal.
type Hash string

// Checkout is where a repository's files lie.
type Checkout struct {
	// Top is the checkout's directory, and Prefix the way from there to the one that was opened, with slashes.
	Top, Prefix string
	Shallow     bool
}

// Repository reads one repository. Its readers start when they are first needed. It is not safe for concurrent use.
type Repository struct {
	checkout Checkout

	objects, differences *reader
	// within is the directory that differences looks at.
	within string
}

// The reasons that there is no repository.
var (
	ErrNoGit         = errors.New("git was not found")
	ErrNotRepository = errors.New("this is not a git repository")
)

// Open finds the repository that holds a directory.
func Open(dir string) (*Repository, error) {
	out, err := run(dir, "rev-parse", "--is-shallow-repository", "--show-toplevel", "--show-prefix")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrNoGit
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, ErrNotRepository
	case err != nil:
		return nil, err
	}
	shallow, rest, _ := strings.Cut(out, "\n")
	top, prefix, _ := strings.Cut(rest, "\n")
	return &Repository{checkout: Checkout{top, strings.TrimRight(prefix, "/\n"), shallow == "true"}}, nil
}

// Checkout returns where the repository's files lie.
func (r *Repository) Checkout() Checkout { return r.checkout }

// Release ends the readers. They start again if they are needed.
func (r *Repository) Release() {
	r.objects.stop()
	r.differences.stop()
	r.objects, r.differences = nil, nil
}

// Resolve returns the commit that a branch, tag or other revision names.
func (r *Repository) Resolve(revision string) (commit Hash, found bool) {
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return "", false
	}
	out, err := run(r.checkout.Top, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	return Hash(strings.TrimSpace(out)), err == nil
}

// Commit is a commit's place in history.
type Commit struct {
	Hash    Hash
	Parents []Hash
}

// Log returns the newest commits that the tips reach, newest first.
func (r *Repository) Log(limit int, tips ...Hash) ([]Commit, error) {
	args := []string{"rev-list", "--parents", "--max-count=" + strconv.Itoa(limit)}
	for _, tip := range tips {
		args = append(args, string(tip))
	}
	out, err := run(r.checkout.Top, append(args, "--")...)
	var commits []Commit
	for line := range strings.Lines(out) {
		var hashes []Hash
		for hash := range strings.FieldsSeq(line) {
			hashes = append(hashes, Hash(hash))
		}
		commits = append(commits, Commit{hashes[0], hashes[1:]})
	}
	return commits, err
}

// Renames returns the earlier path of each file that a commit renamed. It is empty if git cannot tell.
func (r *Repository) Renames(edge Edge) map[string]string {
	out, _ := run(r.checkout.Top, "diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status", string(edge.Parent), string(edge.Commit))
	earlier := map[string]string{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		earlier[fields[2]] = fields[1]
	}
	return earlier
}

// foreign has the variables that would make git look at another repository than the
// directory's own, as they do when tfsift is run from a hook, or read paths in another way.
var foreign = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor="}, args...)...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(foreign, name)
	})
	// An older git does not know GIT_NO_LAZY_FETCH, but cannot fetch when no protocol is allowed.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=0", "LC_ALL=C")
	return cmd
}

func run(dir string, args ...string) (string, error) {
	out, err := command(dir, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		reason, _, _ := bytes.Cut(bytes.TrimSpace(exit.Stderr), []byte("\n"))
		return "", fmt.Errorf("git says %q", model.Printable(strings.TrimPrefix(string(reason), "fatal: ")))
	}
	return string(out), err
}
