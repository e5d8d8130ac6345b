package tfconfig

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

const (
	maxFileSize = 64 << 20
	// maxNesting keeps the parser, which recurses, from running out of stack.
	maxNesting = 5000
)

// File is one source file.
type File struct {
	// Name is absolute, or relative to the working directory.
	Name string
	// Raw is the content as stored, and Text the same in UTF-8 with no byte order mark.
	Raw, Text []byte
	// Top holds the file's blocks and attributes.
	Top *Block
}

// ParseFile parses a source or variables file, as JSON if its name says so.
func ParseFile(name string, raw []byte) (*File, error) {
	f := &File{Name: name, Raw: raw, Text: userfile.Decode(raw)}
	if NestsTooDeeply(f.Text) {
		return nil, fmt.Errorf("%s: its brackets nest too deeply", model.Printable(name))
	}
	var diags hcl.Diagnostics
	if f.IsJSON() {
		f.Top, diags = f.parseJSON()
	} else {
		f.Top, diags = f.parseNative()
	}
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError {
			// The detail is left out, because it can quote a secret.
			return nil, fmt.Errorf("%s: %s", f.location(diag.Subject), model.Printable(strings.ToLower(diag.Summary)))
		}
	}
	return f, nil
}

// NestsTooDeeply reports whether text is unsafe to parse.
func NestsTooDeeply(text []byte) bool {
	depth, deepest := 0, 0
	for _, c := range text {
		switch c {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest > maxNesting
}

func (f *File) parseNative() (*Block, hcl.Diagnostics) {
	parsed, diags := hclsyntax.ParseConfig(f.Text, f.Name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	return f.nativeBlock(&hclsyntax.Block{Body: parsed.Body.(*hclsyntax.Body)}), nil
}

func (f *File) nativeBlock(syntax *hclsyntax.Block) *Block {
	b := &Block{
		Kind: syntax.Type, Labels: syntax.Labels, File: f, line: syntax.TypeRange.Start.Line,
		Syntax: syntax, Attributes: make(map[string]*Attribute, len(syntax.Body.Attributes)),
	}
	for name, a := range syntax.Body.Attributes {
		b.Attributes[name] = &Attribute{Expr: a.Expr, File: f, Source: f.Text}
	}
	for _, child := range syntax.Body.Blocks {
		b.Blocks = append(b.Blocks, f.nativeBlock(child))
	}
	return b
}

// IsJSON reports whether the file is in JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Name, ".json") }

func (f *File) location(at *hcl.Range) model.Location {
	if at == nil {
		return model.Location{File: f.Name}
	}
	return model.Location{File: f.Name, Line: at.Start.Line}
}
