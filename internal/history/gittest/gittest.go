// Package gittest builds git repositories for tests and benchmarks, in one run of git however many commits they have.
package gittest

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Files has the files that a commit changes against its first parent, by path.
type Files map[string]string

// The contents that stand for something else than text.
const (
	Removed = "\x00removed"
	// Link is followed by the link's target, and Submodule by a commit's hash.
	Link      = "\x00link:"
	Submodule = "\x00submodule:"
)

// Author is the author of every commit.
const Author = "Operator"

// Commit is a commit of a [Repo].
type Commit struct {
	// Hash is set by [Repo.Write].
	Hash    string
	Subject string
	Parents []*Commit
	mark    int
}

// Repo is a repository under construction.
type Repo struct {
	stream  bytes.Buffer
	commits []*Commit
}

// Commit adds a commit to a branch. Without parents, it is a first commit.
func (r *Repo) Commit(branch, subject string, changed Files, parents ...*Commit) *Commit {
	const firstSecond = 1_700_000_000
	c := &Commit{Subject: subject, Parents: parents, mark: len(r.commits) + 1}
	r.commits = append(r.commits, c)
	fmt.Fprintf(&r.stream, "commit refs/heads/%s\nmark :%d\ncommitter %s <operator@example.test> %d +0000\ndata %d\n%s\n",
		branch, c.mark, Author, firstSecond+c.mark, len(subject), subject)
	for i, parent := range parents {
		fmt.Fprintf(&r.stream, "%s :%d\n", [...]string{"from", "merge"}[min(i, 1)], parent.mark)
	}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		r.change(name, changed[name])
	}
	return c
}

func (r *Repo) change(name, content string) {
	target, isLink := strings.CutPrefix(content, Link)
	switch hash, isSubmodule := strings.CutPrefix(content, Submodule); {
	case content == Removed:
		fmt.Fprintf(&r.stream, "D %s\n", name)
	case isSubmodule:
		fmt.Fprintf(&r.stream, "M 160000 %s %s\n", hash, name)
	case isLink:
		fmt.Fprintf(&r.stream, "M 120000 inline %s\ndata %d\n%s\n", name, len(target), target)
	default:
		fmt.Fprintf(&r.stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(content), content)
	}
}

// Write makes the repository in a directory that exists, and checks a branch out.
func (r *Repo) Write(dir, branch string) error {
	if _, err := Git(dir, "init", "--quiet", "--template=", "--initial-branch="+branch); err != nil {
		return err
	}
	stream := bytes.NewBuffer(slices.Clone(r.stream.Bytes()))
	for _, c := range r.commits {
		fmt.Fprintf(stream, "get-mark :%d\n", c.mark)
	}
	hashes, err := run(dir, stream, "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--force")
	if err != nil {
		return err
	}
	for i, hash := range strings.Fields(hashes) {
		r.commits[i].Hash = hash
	}
	_, err = Git(dir, "reset", "--quiet", "--hard")
	return err
}

// Git runs git without the user's configuration, and returns what it prints.
func Git(dir string, args ...string) (string, error) { return run(dir, &bytes.Buffer{}, args...) }

func run(dir string, input *bytes.Buffer, args ...string) (string, error) {
	var problems strings.Builder
	cmd := exec.Command("git", append([]string{"-c", "core.fsync=none", "-c", "user.name=" + Author, "-c", "user.email=operator@example.test"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, input, &problems
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, problems.String())
	}
	return string(out), nil
}
