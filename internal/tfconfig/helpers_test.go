package tfconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/tfsift/tfsift/model"
)

// files is the content of a directory, by path.
type files map[string]string

// write puts the files in a new directory, and makes that the working directory.
func (f files) write(t testing.TB) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range f {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func (f files) bind(t testing.TB, plan *model.Plan) *Config {
	t.Helper()
	f.write(t)
	sources := Load(".", Options{})
	if len(sources.Warnings()) > 0 {
		t.Fatal(sources.Warnings())
	}
	return sources.Bind(plan)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func addressOf(text string) model.Address { return must(model.ParseAddress(text)) }

// pathOf parses a path in which ["=name"] is an element, and the steps after a space lie in a document.
func pathOf(text string) model.Path {
	outer, inner, _ := strings.Cut(text, " ")
	steps := slices.Clone(must(model.ParsePath(outer)).Steps())
	for _, step := range must(model.ParsePath(inner)).Steps() {
		step.InDocument = true
		steps = append(steps, step)
	}
	for i := range steps {
		if name, element := strings.CutPrefix(steps[i].Name, "="); element {
			steps[i].Kind, steps[i].Name, steps[i].Index = model.ElementStep, name, -1
		}
	}
	return model.NewPath(steps...)
}

func jsonValue(text string) model.Value {
	if text == "" {
		return model.Value{}
	}
	expr, diags := hcljson.ParseExpression([]byte(text), "")
	if diags.HasErrors() {
		panic(diags)
	}
	return Constant(expr)
}

func describeReads(reads []model.Reference) string {
	var words []string
	for _, read := range reads {
		word := read.Instance.String()
		if read.Instance.IsZero() {
			word = "any " + read.Block.String()
		}
		words = append(words, word+":"+read.Path.String())
	}
	slices.Sort(words)
	return strings.Join(words, ", ")
}
