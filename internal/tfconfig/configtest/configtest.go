// Package configtest builds configurations and values for tests.
package configtest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Header starts the block of the resource x.a.
const Header = `resource "x" "a" `

// Load returns a root module of one file, which is not written to disk.
func Load(name string, text []byte) *tfconfig.Sources {
	return tfconfig.Load(".", tfconfig.Options{Open: func(dir string) fs.FS {
		if dir != "." {
			return fstest.MapFS{}
		}
		return fstest.MapFS{name: {Data: text}}
	}})
}

// Files is the content of a directory, by path.
type Files map[string]string

// Write puts the files in a new directory, and makes that the working directory.
func (f Files) Write(t testing.TB) {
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

// Must panics on an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Address parses an address.
func Address(text string) model.Address { return Must(model.ParseAddress(text)) }

// Path parses a path in which ["=name"] is an element, and the steps after a space lie in a document.
func Path(text string) model.Path {
	outer, inner, _ := strings.Cut(text, " ")
	steps := slices.Clone(Must(model.ParsePath(outer)).Steps())
	for _, step := range Must(model.ParsePath(inner)).Steps() {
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

// Value parses JSON. No text at all gives the absent value.
func Value(text string) model.Value {
	if text == "" {
		return model.Value{}
	}
	list, _, ok := document.Parse("[" + text + "]")
	if !ok {
		panic("not JSON: " + text)
	}
	return list.Item(0)
}
