package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/tfsift/tfsift/"

// A layer is a package with those below it, and what their code may import. Tests may import anything.
type layer struct {
	ours []string
	// others has the libraries, and the parts of the standard library that are guarded.
	others []string
}

// guarded is what reaches files, processes and the network. tfsift makes no
// network call of its own, so the only use of net is to parse addresses.
var guarded = []string{"os", "os/exec", "os/signal", "syscall", "unsafe", "net", "net/http", "net/rpc", "net/smtp", "crypto/tls"}

// common is what counts as part of the standard library.
var common = []string{"golang.org/x/text", "golang.org/x/sync"}

var layers = map[string]layer{
	".":     {ours: []string{"internal/cli"}, others: []string{"os"}},
	"model": {},
	"planparse": {
		ours:   []string{"model"},
		others: []string{"github.com/hashicorp/terraform-json", "github.com/go-json-experiment/json", "github.com/zclconf/go-cty", "google.golang.org/protobuf"},
	},
	"ui": {
		ours:   []string{"model"},
		others: []string{"charm.land", "github.com/charmbracelet", "github.com/aymanbagabas/go-udiff", "os", "os/exec", "os/signal", "syscall"},
	},
	"internal/origin": {
		ours:   []string{"model"},
		others: []string{"go.yaml.in/yaml/v3", "github.com/aymanbagabas/go-udiff", "golang.org/x/net/idna", "net"},
	},
	"internal/tfconfig": {
		ours:   []string{"model"},
		others: []string{"github.com/aymanbagabas/go-udiff", "github.com/hashicorp/hcl/v2", "github.com/zclconf/go-cty", "os"},
	},
	"internal/rules": {
		ours:   []string{"model"},
		others: []string{"github.com/hashicorp/hcl/v2", "github.com/zclconf/go-cty", "os"},
	},
	"internal/target":   {ours: []string{"model"}},
	"internal/runner":   {others: []string{"os", "os/exec", "os/signal", "syscall", "golang.org/x/sys"}},
	"internal/safefile": {others: []string{"github.com/natefinch/atomic", "github.com/gofrs/flock", "os"}},
	"internal/report":   {ours: []string{"model"}, others: []string{"os"}},
	"internal/review": {
		ours: []string{
			"model", "planparse", "internal/origin", "internal/tfconfig", "internal/rules",
			"internal/target", "internal/runner", "internal/safefile",
		},
		others: []string{
			"al.essio.dev/pkg/shellescape", "github.com/hashicorp/go-version", "github.com/natefinch/atomic", "github.com/gofrs/flock", "os",
		},
	},
	"internal/cli": {
		ours:   []string{"model", "ui", "internal/review", "internal/report"},
		others: []string{"github.com/spf13/cobra", "github.com/charmbracelet/x/term", "os"},
	},
}

// tools are not part of the program, so they may import anything, and no layer may import them.
var tools = []string{"internal/bench", "internal/enginetest", "internal/manual", "internal/picture"}

func within(name string) func(parent string) bool {
	return func(parent string) bool { return name == parent || strings.HasPrefix(name, parent+"/") }
}

func (l layer) allows(self, imported string) bool {
	if name, isOurs := strings.CutPrefix(imported, module); isOurs {
		return within(name)(self) || slices.ContainsFunc(l.ours, within(name))
	}
	if host, _, _ := strings.Cut(imported, "/"); strings.Contains(host, ".") {
		return slices.ContainsFunc(slices.Concat(common, l.others), within(imported))
	}
	return !slices.Contains(guarded, imported) || slices.Contains(l.others, imported)
}

// TestImportDirections reads the files itself, so that those for other systems count too.
func TestImportDirections(t *testing.T) {
	err := filepath.WalkDir(".", func(file string, entry fs.DirEntry, err error) error {
		switch file = filepath.ToSlash(file); {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || slices.Contains(tools, file) || file != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(file) == ".go" && !strings.HasSuffix(file, "_test.go"):
			checkImports(t, file)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkImports(t *testing.T, file string) {
	t.Helper()
	for name, layer := range layers {
		if !within(path.Dir(file))(name) {
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range parsed.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !layer.allows(name, imported) {
				t.Errorf("%s imports %s, which %s may not use", file, imported, name)
			}
		}
		return
	}
	t.Errorf("%s is in no layer; add its package to this test and to docs/contributing.md", file)
}
