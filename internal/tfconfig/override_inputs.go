package tfconfig

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Ephemeral returns the root module's ephemeral variables, whose values no plan carries.
func (s *Sources) Ephemeral() []string {
	variables := s.Root().variables
	return slices.DeleteFunc(slices.Sorted(maps.Keys(variables)), func(name string) bool { return !variables[name].IsSet("ephemeral") })
}

// ChangedSince returns the files that differ from those of earlier, in more than comments and spacing.
func (s *Sources) ChangedSince(earlier *Sources) []string {
	changed := map[string]bool{}
	compared := map[*contents]bool{}
	for path, now := range s.modules {
		then := earlier.modules[path]
		if then == nil || compared[now.contents] {
			continue // a new call shows in its caller's file
		}
		compared[now.contents] = true
		left := map[string]*file{}
		for _, f := range then.files {
			left[filepath.Base(f.name)] = f
		}
		for _, f := range now.files {
			name := filepath.Base(f.name)
			if old := left[name]; old == nil || !sameCode(old.text, f.text) {
				changed[f.name] = true
			}
			delete(left, name)
		}
		for _, f := range left {
			changed[f.name] = true
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

func sameCode(a, b []byte) bool {
	return bytes.Equal(a, b) || slices.EqualFunc(codeOf(a), codeOf(b), func(a, b hclsyntax.Token) bool { return bytes.Equal(a.Bytes, b.Bytes) })
}

func codeOf(text []byte) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos) // what does not lex still yields its bytes
	return slices.DeleteFunc(tokens, func(t hclsyntax.Token) bool {
		return t.Type == hclsyntax.TokenComment || t.Type == hclsyntax.TokenNewline
	})
}
