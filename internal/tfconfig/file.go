package tfconfig

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/textfile"
	"github.com/tfsift/tfsift/model"
)

const (
	maxFileSize = 64 << 20
	// maxNesting keeps the parser, which recurses, from running out of stack.
	maxNesting = 5000
)

// file is one source file.
type file struct {
	// name is absolute, or relative to the working directory.
	name string
	// raw is the content as stored, and text the same in UTF-8 with no byte order mark.
	raw, text []byte
	// top holds the file's blocks and attributes.
	top *block
}

func parseFile(name string, raw []byte) (*file, error) {
	f := &file{name: name, raw: raw, text: textfile.Decode(raw)}
	if nesting(f.text) > maxNesting {
		return nil, fmt.Errorf("%s: its brackets nest too deeply", model.Printable(name))
	}
	var diags hcl.Diagnostics
	if f.isJSON() {
		f.top, diags = f.parseJSON()
	} else {
		f.top, diags = f.parseNative()
	}
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError {
			// The detail is left out, because it can quote a secret.
			return nil, fmt.Errorf("%s: %s", f.location(diag.Subject), model.Printable(strings.ToLower(diag.Summary)))
		}
	}
	return f, nil
}

func nesting(text []byte) (deepest int) {
	depth := 0
	for _, c := range text {
		switch c {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

func (f *file) parseNative() (*block, hcl.Diagnostics) {
	parsed, diags := hclsyntax.ParseConfig(f.text, f.name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	return f.nativeBlock(&hclsyntax.Block{Body: parsed.Body.(*hclsyntax.Body)}), nil
}

func (f *file) nativeBlock(syntax *hclsyntax.Block) *block {
	b := &block{
		kind: syntax.Type, labels: syntax.Labels, file: f, line: syntax.TypeRange.Start.Line,
		syntax: syntax, attributes: make(map[string]*attribute, len(syntax.Body.Attributes)),
	}
	for name, a := range syntax.Body.Attributes {
		b.attributes[name] = &attribute{expr: a.Expr, file: f, source: f.text}
	}
	for _, child := range syntax.Body.Blocks {
		b.blocks = append(b.blocks, f.nativeBlock(child))
	}
	return b
}

func (f *file) isJSON() bool { return strings.HasSuffix(f.name, ".json") }

func (f *file) location(at *hcl.Range) model.Location {
	if at == nil {
		return model.Location{File: f.name}
	}
	return model.Location{File: f.name, Line: at.Start.Line}
}
