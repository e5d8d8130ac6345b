package engine

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/model"
)

// The expressions that can give a path in the sandbox. path.module does only in a module that is redirected there.
const (
	abspath    = "abspath"
	pathModule = "path.module"
)

// keepRealPaths rewrites the modules' sources in the sandbox, so that their expressions give paths in the real tree.
func (s sandbox) keepRealPaths(root string, modules manifest) error {
	for _, dir := range modules.dirs() {
		names := []string{abspath}
		switch {
		case !filepath.IsAbs(dir):
			dir = filepath.Join(root, dir)
		case s.realDirs[dir]:
			names = append(names, pathModule)
		default:
			continue
		}
		entries, _ := os.ReadDir(s.path(dir)) // the engine reports what cannot be read
		for _, entry := range entries {
			if err := s.rewrite(filepath.Join(dir, entry.Name()), names); err != nil {
				return err
			}
		}
	}
	return nil
}

// rewrite turns abspath(X) into replace(abspath(X), "SANDBOX/", "/"), and path.module likewise.
// At the apply, which runs in the real tree, that finds nothing to replace.
func (s sandbox) rewrite(file string, names []string) error {
	if extension := filepath.Ext(file); extension != ".tf" && extension != ".tofu" {
		return nil
	}
	content, _ := os.ReadFile(s.path(file))
	if !slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(content, []byte(name)) }) {
		return nil
	}
	top := filepath.VolumeName(file) + "/"
	// Between slashes, replace takes a regular expression.
	pattern := "/^" + regexp.QuoteMeta(filepath.ToSlash(s.path(top))) + "//"
	insertions := map[int]string{}
	for _, found := range findExpressions(content, names) {
		insertions[found.Start.Byte], insertions[found.End.Byte] = "replace(", fmt.Sprintf(", %s, %s)", quote(pattern), quote(top))
	}
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(insertions))) {
		content = slices.Insert(content, at, []byte(insertions[at])...)
	}
	return s.add(model.FileEdit{File: file, After: content})
}

func quote(text string) []byte { return hclwrite.TokensForValue(cty.StringVal(text)).Bytes() }

// findExpressions returns the places of the calls and references with these names.
func findExpressions(source []byte, names []string) (found []hcl.Range) {
	parsed, _ := hclsyntax.ParseConfig(source, "", hcl.InitialPos) // the engine reports mistakes
	body, _ := parsed.Body.(*hclsyntax.Body)
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		var name string
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			name = strings.TrimPrefix(node.Name, "core::")
		case *hclsyntax.ScopeTraversalExpr:
			name = string(node.Range().SliceBytes(source))
		}
		if slices.Contains(names, name) {
			found = append(found, node.Range())
		}
		return nil
	})
	return found
}

// realLocalState returns the flag that has a plan in a sandbox lock a local state by its real path. Through a link,
// the note on who holds the lock would lie in the sandbox, and another run's -lock-timeout would fail for want of it.
// Other workspaces than the default have a directory of their own, which a link leads to.
func (e Engine) realLocalState(request PlanRequest) Args {
	path, inDefaultWorkspace := e.localState(request.Env, slices.Concat(e.PlanArgs, request.Args))
	if path == "" || !inDefaultWorkspace || filepath.IsAbs(path) {
		return nil
	}
	return Args{ValueArg("state", filepath.Join(e.Dir, path))}
}
