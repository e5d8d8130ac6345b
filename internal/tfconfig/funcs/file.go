package funcs

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
)

const (
	maxFileSize  = 16 << 20
	maxTemplates = 8
)

// isRelative reports whether a path starts at the root module. Any other meant
// a file of the machine that made the plan, which need not be this one.
func isRelative(name string) bool {
	return !path.IsAbs(name) && !filepath.IsAbs(name) && !strings.HasPrefix(name, "~")
}

func (l Library) stat(name string) (fs.FileInfo, error) {
	if !isRelative(name) {
		return nil, fs.ErrInvalid
	}
	return fs.Stat(l.Open(path.Dir(name)), path.Base(name))
}

// Exists reports whether a function's argument names a file or directory that is at hand.
func (l Library) Exists(name string) bool {
	_, err := l.stat(name)
	return err == nil
}

// Read returns the file that a function's argument names, if it is at hand.
func (l Library) Read(name string) (content []byte, ok bool) {
	if info, err := l.stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, false
	}
	content, err := fs.ReadFile(l.Open(path.Dir(name)), path.Base(name))
	if l.SwapsLineEndings {
		from, to := []byte("\r\n"), []byte("\n")
		if !bytes.Contains(content, from) {
			from, to = to, from
		}
		content = bytes.ReplaceAll(content, from, to)
	}
	return content, err == nil
}

// file is unknown for a missing file, which may have been there when the plan was made.
func (l Library) file(args []cty.Value) (cty.Value, error) {
	content, ok := l.Read(args[0].AsString())
	if !ok {
		return cty.DynamicVal, nil
	}
	return textOf(content)
}

func (l Library) encodedFile(encode func([]byte) string) implementation {
	return func(args []cty.Value) (cty.Value, error) {
		content, ok := l.Read(args[0].AsString())
		if !ok {
			return cty.DynamicVal, nil
		}
		return cty.StringVal(encode(content)), nil
	}
}

func (l Library) fileExists(args []cty.Value) (cty.Value, error) {
	switch info, err := l.stat(args[0].AsString()); {
	case errors.Is(err, fs.ErrNotExist):
		return cty.False, nil
	case err == nil && info.Mode().IsRegular():
		return cty.True, nil
	}
	return cty.DynamicVal, nil
}

func (l Library) fileSet(args []cty.Value) (cty.Value, error) {
	dir, pattern := args[0].AsString(), path.Clean(args[1].AsString())
	if !isRelative(dir) || !fs.ValidPath(pattern) {
		return cty.DynamicVal, nil
	}
	files := l.Open(dir)
	_, missing := fs.Stat(files, ".")
	names, err := doublestar.Glob(files, pattern, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if errors.Join(missing, err) != nil {
		return cty.DynamicVal, nil //nolint:nilerr // what cannot be listed here may have been when the plan was made
	}
	if len(names) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	values := make([]cty.Value, len(names))
	for i, name := range names {
		values[i] = cty.StringVal(name)
	}
	return cty.SetVal(values), nil
}

func (l Library) templateFile(args []cty.Value) (cty.Value, error) {
	content, ok := l.Read(args[0].AsString())
	if !ok {
		return cty.DynamicVal, nil
	}
	return l.render(content, args[1]), nil
}

func (l Library) templateString(args []cty.Value) (cty.Value, error) {
	return l.render([]byte(args[0].AsString()), args[1]), nil
}

func (l Library) render(template []byte, variables cty.Value) cty.Value {
	l.templates++
	isMapping := variables.Type().IsObjectType() || variables.Type().IsMapType()
	if !isMapping || l.templates > maxTemplates || tfconfig.NestsTooDeeply(template) {
		return cty.DynamicVal
	}
	expr, diags := hclsyntax.ParseTemplate(template, "", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	rendered, diags := expr.Value(&hcl.EvalContext{Variables: variables.AsValueMap(), Functions: l.For(expr)})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return rendered
}
