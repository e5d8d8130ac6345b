package apply_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

const configuration = `
resource "acme_vm" "web" {
  size     = 2
  image    = "v2"
  volumes  = ["a", "c"]
  password = var.password
}
variable "password" { sensitive = true }
`

const schemas = `{"format_version":"1.0","provider_schemas":{"acme":{"resource_schemas":{"acme_vm":{"block":{"attributes":{
	"id":{"type":"string","computed":true}, "size":{"type":"number","optional":true}, "image":{"type":"string","optional":true},
	"volumes":{"type":["set","string"],"optional":true}, "password":{"type":"string","optional":true,"sensitive":true}}}}}}}}`

const password = "correct-horse"

// web returns a plan for acme_vm.web, from its attributes in JSON with ' for ".
func web(previous, live, desired string) enginetest.Answer {
	change := func(before, after string) string {
		action := "update"
		if before == after {
			action = "no-op"
		}
		return fmt.Sprintf(`[{'address':'acme_vm.web','change':{'actions':['%s'],'before':{'id':'vm-1',%s},'after':{'id':'vm-1',%s}}}]`, action, before, after)
	}
	plan := fmt.Sprintf(`{'format_version':'1.2','terraform_version':'1.15.5','errored':false,'variables':{'password':{'value':'%s'}},
		'resource_drift':%s,'resource_changes':%s,'configuration':{'root_module':{'variables':{'password':{'sensitive':true}}}}}`,
		password, change(previous, live), change(live, desired))
	return enginetest.Answer{Output: strings.ReplaceAll(plan, "'", `"`), Lineage: "staging"}
}

// The size was changed outside from 2 to 8, and the image is edited from v1 to v2.
var (
	reviewed = web("'size':2,'image':'v1'", "'size':8,'image':'v1'", "'size':2,'image':'v2'")
	exact    = web("'size':2,'image':'v1'", "'size':8,'image':'v1'", "'size':8,'image':'v2'")
	readBack = web("'size':8,'image':'v2'", "'size':8,'image':'v2'", "'size':2,'image':'v2'")
)

// fixture is a root module with a fake engine.
type fixture struct {
	t      *testing.T
	engine *enginetest.Fake
	root   *rootmodule.Root
	output strings.Builder
}

// newFixture reviews the first of the plans, and leaves the others for the test.
func newFixture(t *testing.T, plans ...enginetest.Answer) *fixture {
	t.Helper()
	f := &fixture{t: t, engine: &enginetest.Fake{Schemas: schemas, Plans: plans}}
	dir := t.TempDir()
	f.must(os.WriteFile(filepath.Join(dir, "main.tf"), []byte(configuration), 0o600))
	f.review(dir)
	return f
}

func (f *fixture) review(dir string) {
	t := f.t
	loader := rootmodule.NewLoader(rootmodule.Options{Dir: dir, Engine: "terraform", Launcher: f.engine})
	t.Cleanup(loader.Close)
	roots, err := loader.Open(t.Context(), func(model.Progress) {})
	f.must(err)
	f.root = roots[0]
	f.must(f.root.Classify())
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// prepare ignores what the selectors match.
func (f *fixture) prepare(ignored ...string) (*apply.Candidate, error) {
	f.t.Helper()
	var selection model.Selection
	for _, text := range ignored {
		selector, err := model.ParseSelector(text)
		f.must(err)
		selection.Ignore = append(selection.Ignore, selector)
	}
	choices, err := (&model.Review{Diffs: f.root.Diffs}).Choose(selection)
	f.must(err)
	decisions, err := apply.Decide(f.root, choices)
	f.must(err)
	return apply.Prepare(f.t.Context(), decisions, apply.Options{Progress: func(model.Progress) {}})
}

// apply takes every step, and returns the first error.
func (f *fixture) apply(ignored ...string) error {
	f.t.Helper()
	candidate, err := f.prepare(ignored...)
	if err != nil {
		return err
	}
	plan, err := candidate.Approve(nil)
	if err != nil {
		return err
	}
	var stderr strings.Builder
	err = plan.Apply(f.t.Context(), &f.output, &stderr)
	f.output.WriteString(stderr.String())
	return err
}

// refuses checks that applying fails with a text, and that the engine applied nothing.
func (f *fixture) refuses(want string, ignored ...string) {
	f.t.Helper()
	if err := f.apply(ignored...); err == nil || !strings.Contains(err.Error(), want) {
		f.t.Errorf("got %v, want an error with %q", err, want)
	}
	if len(f.engine.CallsOf("apply")) > 0 {
		f.t.Error("a plan was applied")
	}
}

func (f *fixture) applied(want enginetest.Answer) {
	f.t.Helper()
	if calls := f.engine.CallsOf("apply"); len(calls) != 1 || calls[0].Plan != want.Output || calls[0].Sandbox != "" {
		f.t.Errorf("applied %+v, want this in the real directory: %s", calls, want.Output)
	}
}

func (f *fixture) files() (names []string) {
	entries, err := os.ReadDir(f.root.Dir)
	f.must(err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
