package history_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/history/gittest"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

type files = gittest.Files

// object is an instance's three values, as JSON. An empty live or desired value is the one before it.
type object struct{ address, previous, live, desired string }

// plan is what a plan's JSON says.
type plan struct {
	objects []object
	// variables is a JSON object with the root module's inputs.
	variables string
}

func (p plan) json() string {
	var drift, changes, variables []string
	entry := func(address, before, after string) string {
		parsed, _ := model.ParseAddress(address)
		return fmt.Sprintf(`{"address": %q, "mode": "managed", "type": %q, "name": %q, "provider_name": "example.test/fake/fake",
			"change": {"actions": [%q], "before": %s, "after": %s}}`, address, parsed.Type(), parsed.Block().Name, actionBetween(before, after), before, after)
	}
	for _, o := range p.objects {
		if o.live == "" {
			o.live = o.previous
		}
		if o.desired == "" {
			o.desired = o.live
		}
		if o.live != o.previous {
			drift = append(drift, entry(o.address, o.previous, o.live))
		}
		changes = append(changes, entry(o.address, o.live, o.desired))
	}
	var values map[string]json.RawMessage
	_ = json.Unmarshal([]byte(p.variables), &values) // a plan may have none
	for name, value := range values {
		variables = append(variables, fmt.Sprintf(`%q: {"value": %s}`, name, value))
	}
	return fmt.Sprintf(`{"format_version": "1.2", "terraform_version": "1.15.5", "variables": {%s}, "resource_drift": [%s], "resource_changes": [%s], "complete": true, "errored": false}`,
		strings.Join(variables, ","), strings.Join(drift, ","), strings.Join(changes, ","))
}

func actionBetween(before, after string) model.Action {
	switch {
	case before == after:
		return model.NoOp
	case before == "null":
		return model.Create
	case after == "null":
		return model.Delete
	}
	return model.Update
}

// checkOut writes a repository to a new directory.
func checkOut(t testing.TB, repo *gittest.Repo, branch string) string {
	t.Helper()
	enginetest.Require(t, "git")
	dir := t.TempDir()
	must(t, repo.Write(dir, branch))
	return dir
}

// line returns a repository with one commit after another on main. Their subjects are "1", "2" and so on.
func line(commits ...files) *gittest.Repo {
	repo := &gittest.Repo{}
	var parents []*gittest.Commit
	for i, changed := range commits {
		parents = []*gittest.Commit{repo.Commit("main", fmt.Sprint(i+1), changed, parents...)}
	}
	return repo
}

func git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := gittest.Git(dir, args...)
	must(t, err)
	return out
}

func write(t testing.TB, dir string, changed files) {
	t.Helper()
	for name, content := range changed {
		file := filepath.Join(dir, name)
		if content == gittest.Removed {
			must(t, os.Remove(file))
			continue
		}
		must(t, os.MkdirAll(filepath.Dir(file), 0o700))
		must(t, os.WriteFile(file, []byte(content), 0o600))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, p plan, opts rootmodule.Options) (*rootmodule.Root, error) {
	t.Helper()
	opts.Plans, opts.Stdin, opts.Engine = []string{"-"}, strings.NewReader(p.json()), "terraform"
	loader := rootmodule.NewLoader(opts)
	t.Cleanup(loader.Close)
	roots, err := loader.Open(t.Context(), func(model.Progress) {})
	if err != nil {
		return nil, err
	}
	return roots[0], roots[0].Classify()
}

func classify(t testing.TB, p plan, opts rootmodule.Options) *rootmodule.Root {
	t.Helper()
	root, err := open(t, p, opts)
	must(t, err)
	return root
}

// verdicts describes each planned diff, as in "config var.size prod.tfvars:1 @2" or "drift? never asked". After @ stands the commit's subject.
func verdicts(root *rootmodule.Root) string {
	var all []string
	for _, d := range root.Diffs {
		words := []string{d.Origin.String(), doubt(&d)}
		if !d.Certain {
			words[0] += "?"
		}
		if c := d.Cause; c != nil {
			words = append(words, c.Name, c.Where(), "@"+c.Subject, string(c.Side))
		}
		if d.Planned {
			all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
	}
	return strings.Join(all, "; ")
}

// doubt names what keeps a verdict from being proven.
func doubt(d *model.Diff) string {
	switch {
	case d.Certain || d.Behind() || d.Or == 0:
		return ""
	case d.Unconfirmed():
		return "unconfirmed"
	case d.Origin == model.Drift && d.By == model.ByGit:
		return "never asked"
	case d.Treatment() == model.Suspected:
		return "disputed"
	}
	return ""
}

// thing returns the block of fake_thing.NAME, with one argument on each line from the second on.
func thing(name string, arguments ...string) string {
	return block(`resource "fake_thing" "`+name+`"`, arguments...)
}

func block(header string, arguments ...string) string {
	return header + " {\n  " + strings.Join(arguments, "\n  ") + "\n}\n"
}

// sized returns fake_thing.NAME with a size in state and a desired one.
func sized(name string, previous, desired int) object {
	return object{address: "fake_thing." + name, previous: size(previous), desired: size(desired)}
}

func size(n int) string { return fmt.Sprintf(`{"size": %d}`, n) }

func (o object) inWebModule() object {
	o.address = "module.web." + o.address
	return o
}
