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
		"provider": 1, "check": 1, "locals": 0,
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
	"dynamic":   {"iterator"},
	"lifecycle": {ignoreChanges, replaceTriggeredBy},
}

func (f *file) parseJSON() (*block, hcl.Diagnostics) {
	root, diags := hcljson.ParseExpression(f.text, f.name)
	if diags.HasErrors() {
		return nil, diags
	}
	top := &block{attributes: map[string]*attribute{}}
	for _, body := range f.jsonBlocks("", nil, 0, root) {
		top.blocks = append(top.blocks, body.blocks...)
		maps.Copy(top.attributes, body.attributes)
	}
	return top, nil
}

// jsonBlocks reads the blocks that a JSON value holds, below the labels that are still missing.
func (f *file) jsonBlocks(kind string, labels []string, missing int, value hcl.Expression) []*block {
	var blocks []*block
	items, _ := hcl.ExprList(value)
	for _, item := range items {
		blocks = append(blocks, f.jsonBlocks(kind, labels, missing, item)...)
	}
	properties, diags := hcl.ExprMap(value)
	if diags.HasErrors() {
		return blocks
	}
	if missing == 0 {
		return []*block{f.jsonBlock(kind, labels, value, properties)}
	}
	for _, p := range properties {
		blocks = append(blocks, f.jsonBlocks(kind, append(slices.Clip(labels), constantString(p.Key)), missing-1, p.Value)...)
	}
	return blocks
}

func (f *file) jsonBlock(kind string, labels []string, object hcl.Expression, properties []hcl.KeyValuePair) *block {
	b := &block{kind: kind, labels: labels, file: f, line: object.Range().Start.Line, json: object, attributes: map[string]*attribute{}}
	mayNest := !slices.Contains([]string{"", "locals", "module", "variable", "output"}, kind)
	for _, p := range properties {
		name := constantString(p.Key)
		labelCount, isBlock := jsonBlocks[kind][name]
		switch {
		case name == "//":
		case mayNest && name == "dynamic":
			b.blocks = append(b.blocks, f.jsonBlocks(name, nil, 1, p.Value)...)
		case isBlock || mayNest && holdsDynamicBlock(p.Value):
			b.blocks = append(b.blocks, f.jsonBlocks(name, nil, labelCount, p.Value)...)
		default:
			b.attributes[name] = f.jsonAttribute(p.Value, slices.Contains(jsonReferences[kind], name))
		}
	}
	return b
}

func holdsDynamicBlock(value hcl.Expression) bool {
	items, _ := hcl.ExprList(value)
	properties, _ := hcl.ExprMap(value)
	return slices.ContainsFunc(items, holdsDynamicBlock) || slices.ContainsFunc(properties, func(p hcl.KeyValuePair) bool {
		generated, _ := hcl.ExprMap(p.Value)
		return constantString(p.Key) == "dynamic" && len(generated) > 0 || holdsDynamicBlock(p.Value)
	})
}

// jsonAttribute translates a JSON value to native syntax, so that one evaluator serves both.
func (f *file) jsonAttribute(value hcl.Expression, references bool) *attribute {
	start := hcl.Pos{Line: value.Range().Start.Line, Column: 1}
	t := translation{json: f.text, references: references, line: start.Line}
	t.value(value)
	expr, diags := hclsyntax.ParseExpression(t.native.Bytes(), f.name, start)
	if diags.HasErrors() {
		expr = &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: hcl.Range{Start: start, End: start}}
	}
	return &attribute{expr: expr, file: f, source: t.native.Bytes(), json: value}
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
		t.native.WriteString(constantString(value))
	default:
		t.native.WriteString(quoteTemplate(constantString(value)))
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
