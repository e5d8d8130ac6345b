package tfconfig

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// jsonBlocks lists, for each kind of block, the kinds of the blocks in it that
// the language defines, with their numbers of labels. The file is the empty kind.
var jsonBlocks = map[string]map[string]int{
	"": {
		"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "variable": 1, "output": 1,
		"provider": 1, "check": 1, "locals": 0, "moved": 0,
	},
	"resource":  {"lifecycle": 0, "provisioner": 1, "connection": 0},
	"data":      {"lifecycle": 0},
	"ephemeral": {"lifecycle": 0},
	"check":     {"data": 2},
	"provider":  {"default_tags": 0},
	"dynamic":   {"content": 0},
}

// jsonReferences lists the arguments whose strings are references or keywords, not templates.
var jsonReferences = map[string][]string{
	"resource":  {"depends_on", "provider"},
	"data":      {"depends_on", "provider"},
	"ephemeral": {"depends_on", "provider"},
	"module":    {"depends_on", "providers"},
	"output":    {"depends_on"},
	"variable":  {"type"},
	"moved":     {"from", "to"},
	"dynamic":   {"iterator"},
	"lifecycle": {IgnoreChanges, ReplaceTriggeredBy},
}

func (f *File) parseJSON() (*Block, hcl.Diagnostics) {
	root, diags := hcljson.ParseExpression(f.Text, f.Name)
	if diags.HasErrors() {
		return nil, diags
	}
	top := &Block{Attributes: map[string]*Attribute{}}
	for _, body := range f.jsonBlocks("", nil, 0, root) {
		top.Blocks = append(top.Blocks, body.Blocks...)
		maps.Copy(top.Attributes, body.Attributes)
	}
	return top, nil
}

// jsonBlocks reads the blocks that a JSON value holds, below the labels that are still missing.
func (f *File) jsonBlocks(kind string, labels []string, missing int, value hcl.Expression) []*Block {
	var blocks []*Block
	items, _ := hcl.ExprList(value)
	for _, item := range items {
		blocks = append(blocks, f.jsonBlocks(kind, labels, missing, item)...)
	}
	properties, diags := hcl.ExprMap(value)
	if diags.HasErrors() {
		return blocks
	}
	if missing == 0 {
		return []*Block{f.jsonBlock(kind, labels, value, properties)}
	}
	for _, p := range properties {
		blocks = append(blocks, f.jsonBlocks(kind, append(slices.Clip(labels), ConstantString(p.Key)), missing-1, p.Value)...)
	}
	return blocks
}

func (f *File) jsonBlock(kind string, labels []string, object hcl.Expression, properties []hcl.KeyValuePair) *Block {
	b := &Block{Kind: kind, Labels: labels, File: f, line: object.Range().Start.Line, JSON: object, Attributes: map[string]*Attribute{}}
	mayNest := !slices.Contains([]string{"", "locals", "module", "variable", "output"}, kind)
	for _, p := range properties {
		name := ConstantString(p.Key)
		labelCount, isBlock := jsonBlocks[kind][name]
		hasDynamicBlock := mayNest && holdsDynamicBlock(p.Value)
		switch {
		case name == "//":
		case mayNest && name == "dynamic":
			b.Blocks = append(b.Blocks, f.jsonBlocks(name, nil, 1, p.Value)...)
		case isBlock || hasDynamicBlock:
			b.Blocks = append(b.Blocks, f.jsonBlocks(name, nil, labelCount, p.Value)...)
		default:
			b.Attributes[name] = f.jsonAttribute(p.Value, slices.Contains(jsonReferences[kind], name))
		}
	}
	return b
}

func holdsDynamicBlock(value hcl.Expression) bool {
	items, _ := hcl.ExprList(value)
	properties, _ := hcl.ExprMap(value)
	return slices.ContainsFunc(items, holdsDynamicBlock) || slices.ContainsFunc(properties, func(p hcl.KeyValuePair) bool {
		generated, _ := hcl.ExprMap(p.Value)
		isDynamic := ConstantString(p.Key) == "dynamic" && len(generated) > 0
		return isDynamic || holdsDynamicBlock(p.Value)
	})
}

// jsonAttribute translates a JSON value to native syntax, so that one evaluator serves both.
func (f *File) jsonAttribute(value hcl.Expression, references bool) *Attribute {
	start := hcl.Pos{Line: value.Range().Start.Line, Column: 1}
	t := translation{json: f.Text, references: references, line: start.Line}
	t.value(value)
	expr, diags := hclsyntax.ParseExpression(t.native.Bytes(), f.Name, start)
	if diags.HasErrors() {
		expr = &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: hcl.Range{Start: start, End: start}}
	}
	return &Attribute{Expr: expr, File: f, Source: t.native.Bytes(), JSON: value}
}

// translation writes JSON as native syntax, with each member on the line that it had.
type translation struct {
	json       []byte
	references bool
	native     bytes.Buffer
	line       int
}

func (t *translation) value(value hcl.Expression) {
	switch text := value.Range().SliceBytes(t.json); {
	case bytes.HasPrefix(text, []byte("[")):
		items, _ := hcl.ExprList(value)
		t.native.WriteByte('[')
		for i, item := range items {
			t.startMember(i, item)
			t.value(item)
		}
		t.native.WriteByte(']')
	case bytes.HasPrefix(text, []byte("{")):
		properties, _ := hcl.ExprMap(value)
		t.native.WriteByte('{')
		for i, p := range properties {
			t.startMember(i, p.Key)
			t.value(p.Key)
			t.native.WriteString(" = ")
			t.value(p.Value)
		}
		t.native.WriteByte('}')
	case !bytes.HasPrefix(text, []byte(`"`)):
		t.native.Write(text)
	case t.references:
		t.native.WriteString(ConstantString(value))
	default:
		t.native.WriteString(quoteTemplate(ConstantString(value)))
	}
}

func (t *translation) startMember(index int, member hcl.Expression) {
	if index > 0 {
		t.native.WriteString(", ")
	}
	for ; t.line < member.Range().Start.Line; t.line++ {
		t.native.WriteByte('\n')
	}
}

var literalEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// quoteTemplate puts a template in quotes. Its literal parts need escapes, and its interpolations must not get any.
func quoteTemplate(template string) string {
	tokens, _ := hclsyntax.LexTemplate([]byte(template), "", hcl.InitialPos)
	var out strings.Builder
	depth, copied := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if depth++; depth == 1 {
				out.WriteString(literalEscaper.Replace(template[copied:token.Range.Start.Byte]))
				copied = token.Range.Start.Byte
			}
		case hclsyntax.TokenTemplateSeqEnd:
			if depth--; depth == 0 {
				out.WriteString(template[copied:token.Range.End.Byte])
				copied = token.Range.End.Byte
			}
		}
	}
	return `"` + out.String() + literalEscaper.Replace(template[copied:]) + `"`
}
