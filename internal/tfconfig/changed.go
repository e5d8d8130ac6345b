package tfconfig

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/model"
)

// ChangedSince returns the files that differ from those of earlier, in more than comments and spacing.
func (s *Sources) ChangedSince(earlier *Sources) []string {
	changed := map[string]bool{}
	compared := map[*Contents]bool{}
	for path, now := range s.Modules {
		then := earlier.Modules[path]
		if then == nil || compared[now.Contents] {
			continue // a new call shows in its caller's file
		}
		compared[now.Contents] = true
		left := map[string]*File{}
		for _, f := range then.Files {
			left[filepath.Base(f.Name)] = f
		}
		for _, f := range now.Files {
			name := filepath.Base(f.Name)
			if old := left[name]; old == nil || !sameCode(old.Text, f.Text) {
				changed[f.Name] = true
			}
			delete(left, name)
		}
		for _, f := range left {
			changed[f.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

func sameCode(a, b []byte) bool { return bytes.Equal(a, b) || CodeOf(a) == CodeOf(b) }

// CodeOf returns a form of native syntax in which comments, spacing and commas make no difference.
func CodeOf(text []byte) string {
	var code strings.Builder
	tokens, _ := hclsyntax.LexConfig(slices.Concat(text, []byte("\n")), "", hcl.InitialPos) // what does not lex still yields its bytes
	for _, t := range tokens {
		if t.Type != hclsyntax.TokenComment && t.Type != hclsyntax.TokenNewline && t.Type != hclsyntax.TokenComma {
			code.Write(t.Bytes)
			code.WriteByte(0)
		}
	}
	return code.String()
}

// With returns the sources as they would be if some files, by name, had other content. The module calls stay as they are.
func (s *Sources) With(edited map[string]*File) *Sources {
	copied, byOriginal := *s, map[*Contents]*Contents{}
	copied.Modules = make(map[model.ModulePath]*Module, len(s.Modules))
	for path, m := range s.Modules {
		if byOriginal[m.Contents] == nil {
			c := NewContents()
			c.Directory = m.Directory
			for _, f := range m.Files {
				c.Add(cmp.Or(edited[f.Name], f))
			}
			byOriginal[m.Contents] = c
		}
		module := *m
		module.Contents = byOriginal[m.Contents]
		copied.Modules[path] = &module
	}
	return &copied
}
