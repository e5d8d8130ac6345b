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

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// The expressions that can tell the sandbox from the real tree. path.module does only in a module that is redirected there.
const (
	abspath    = "abspath"
	pathModule = "path.module"
	fileset    = "fileset"
)

// fileReaders are the functions that a configuration calls on what fileset finds, which may be a source that we have rewritten.
var fileReaders = []string{"file", "filebase64", "filebase64sha256", "filebase64sha512", "filemd5", "filesha1", "filesha256", "filesha512"}

// keepRealPaths rewrites the modules' sources in the sandbox, so that their expressions give paths in the real tree, and list its files.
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
		sources := s.sourcesIn(dir)
		for _, source := range sources {
			if s.realDirs[dir] && bytes.Contains(source.Before, []byte(fileset)) {
				names = slices.Concat(names, []string{fileset}, fileReaders)
			}
		}
		for _, source := range sources {
			if source.After = s.rewritten(source.Before, root, names); bytes.Equal(source.Before, source.After) {
				continue
			}
			if err := s.add(source); err != nil {
				return err
			}
		}
	}
	return nil
}

// sourcesIn returns the files in native syntax that the sandbox has for a module, with their content as Before.
func (s sandbox) sourcesIn(dir string) (sources []model.FileEdit) {
	entries, _ := os.ReadDir(s.path(dir)) // the engine reports what cannot be read
	for _, entry := range entries {
		if file := filepath.Join(dir, entry.Name()); filepath.Ext(file) == ".tf" || filepath.Ext(file) == ".tofu" {
			content, _ := os.ReadFile(s.path(file))
			sources = append(sources, model.FileEdit{File: file, Before: content})
		}
	}
	return sources
}

// rewritten turns abspath(X) into replace(abspath(X), "SANDBOX/", "/"), and path.module likewise. It gives the functions
// that read files such a path too. The apply runs in the real tree, where none of this changes a value.
func (s sandbox) rewritten(source []byte, root string, names []string) []byte {
	if !slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(source, []byte(name)) }) {
		return source
	}
	top := filepath.VolumeName(root) + "/"
	// Between slashes, replace takes a regular expression.
	toReal := fmt.Sprintf(", %s, %s)", tfconfig.QuoteLiteral("/^"+regexp.QuoteMeta(filepath.ToSlash(s.path(top)))+"//"), tfconfig.QuoteLiteral(top))
	inSandbox := fmt.Sprintf(`abspath(".") == %s`, tfconfig.QuoteLiteral(filepath.ToSlash(s.path(root))))
	insertions := map[int]string{}
	wrap := func(node hclsyntax.Node, before, after string) {
		insertions[node.Range().Start.Byte] += before
		insertions[node.Range().End.Byte] = after + insertions[node.Range().End.Byte]
	}
	eachExpression(source, names, func(name string, node hclsyntax.Node) {
		switch call, _ := node.(*hclsyntax.FunctionCallExpr); {
		case name == abspath || name == pathModule:
			wrap(node, "replace(", toReal)
		case call != nil && len(call.Args) > 0 && !call.ExpandFinal:
			wrap(call.Args[0], "[for tfsift_path in [", "] : "+inSandbox+" ? replace(abspath(pathexpand(tfsift_path))"+toReal+" : tfsift_path][0]")
		}
	})
	source = slices.Clone(source)
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(insertions))) {
		source = slices.Insert(source, at, []byte(insertions[at])...)
	}
	return source
}

// eachExpression visits the calls and references with these names, the outer ones first.
func eachExpression(source []byte, names []string, visit func(name string, node hclsyntax.Node)) {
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
			visit(name, node)
		}
		return nil
	})
}

// realLocalState returns the flag that has a plan in a sandbox lock a local state by its real path. Through a link,
// the note on who holds the lock would lie in the sandbox, and another run's -lock-timeout would fail for want of it.
// Other workspaces than the default have a directory of their own, which a link leads to.
func (e Engine) realLocalState(request PlanRequest) Args {
	path, inDefaultWorkspace := e.localStateFile(request.Env, slices.Concat(e.PlanArgs, request.Args))
	if path == "" || !inDefaultWorkspace || filepath.IsAbs(path) {
		return nil
	}
	return Args{ValueArg("state", filepath.Join(e.Dir, path))}
}
