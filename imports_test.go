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

// packages lists the program's packages from the bottom up. Each may import only those before it. Tests may import anything.
var packages = []string{
	"model",
	"internal/phrase",
	"internal/userfile",
	"internal/align/document",
	"internal/credential",
	"planparse",
	"internal/tfconfig",
	"internal/schemaserver",
	"internal/engine",
	"internal/tfconfig/match",
	"internal/tfconfig/diff",
	"internal/tfconfig/funcs",
	"internal/tfconfig/eval",
	"internal/tfconfig/edit",
	"internal/align/equiv",
	"internal/twin",
	"internal/align",
	"internal/rules",
	"internal/history/git",
	"internal/history",
	"internal/baseline",
	"internal/origin",
	"internal/rename",
	"internal/apply/overlay",
	"internal/rootmodule",
	"internal/persist",
	"internal/apply/exact",
	"internal/apply",
	"internal/apply/script",
	"internal/audit",
	"internal/export",
	"internal/view",
	"internal/report",
	"ui/internal/text",
	"ui/internal/board",
	"ui/internal/render",
	"ui",
	"internal/review",
	"internal/shim",
	"internal/cli",
	".",
}

// confined names, for a library, the only packages that may import it. tfsift makes no
// network call of its own, so net only parses addresses, and answers the engine on a Unix socket.
var confined = map[string][]string{
	"charm.land":                          {"ui", "ui/internal/text"},
	"github.com/hashicorp/terraform-json": {"planparse", "internal/schemaserver"},
	"github.com/spf13/cobra":              {"internal/cli"},
	"os/exec":                             {"internal/engine", "internal/history/git", "ui"},
	"os/signal":                           {"internal/engine", "ui"},
	"net":                                 {"internal/align/equiv", "internal/tfconfig/funcs", "internal/schemaserver"},
	"net/http":                            {"internal/schemaserver"},
	"net/rpc":                             nil,
	"net/smtp":                            nil,
	"crypto/tls":                          nil,
	"unsafe":                              nil,
}

// pure packages touch no file.
var pure = []string{"model", "planparse", "internal/credential", "internal/phrase", "internal/align", "internal/origin", "internal/rename", "internal/apply/exact"}

// tools are not part of the program, so they may import anything, and no package may import them.
var tools = []string{"internal/tools", "internal/enginetest", "internal/history/gittest", "internal/tfconfig/configtest"}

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
	importer := path.Dir(file)
	if !slices.Contains(packages, importer) {
		t.Errorf("%s is in no known package; add it to this test and to docs/architecture.md", file)
		return
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range parsed.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); !mayImport(importer, imported) {
			t.Errorf("%s imports %s, which %s may not use", file, imported, importer)
		}
	}
}

func mayImport(importer, imported string) bool {
	if name, isOurs := strings.CutPrefix(imported, module); isOurs {
		return slices.Contains(packages[:slices.Index(packages, importer)], name)
	}
	if imported == "os" {
		return !slices.ContainsFunc(pure, func(parent string) bool { return within(importer, parent) })
	}
	for library, users := range confined {
		if imported == library || strings.Contains(library, ".") && within(imported, library) {
			return slices.Contains(users, importer)
		}
	}
	return true
}

func within(name, parent string) bool { return name == parent || strings.HasPrefix(name, parent+"/") }
