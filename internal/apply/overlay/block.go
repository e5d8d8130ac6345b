package overlay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// bodyShape returns the shape of one block, given that of all blocks of its type.
func bodyShape(blocks *model.Shape) *model.Shape {
	if blocks == nil || blocks.Form == model.ObjectForm {
		return blocks
	}
	return blocks.Element
}

// content returns the block that has the arguments: b itself, unless it is dynamic.
func content(b *tfconfig.Block) *tfconfig.Block {
	if b.IsDynamic() {
		return b.First("content")
	}
	return b
}

// withinParent returns b as a dynamic block if its parent is one, because it may read that one's iterator.
func withinParent(b *tfconfig.Block, parent *tfconfig.Block) *tfconfig.Block {
	if b.IsDynamic() || !parent.IsDynamic() {
		return b
	}
	content := *b
	content.Kind = "content"
	return &tfconfig.Block{Kind: "dynamic", Labels: []string{b.Kind}, Blocks: []*tfconfig.Block{&content}}
}

// blocksOf returns the nested blocks of a type, also those that JSON writes as an attribute.
func blocksOf(b *tfconfig.Block, kind string, shape *model.Shape) []*tfconfig.Block {
	blocks := b.Nested(kind)
	if a := b.Attributes[kind]; a != nil && shape != nil && shape.Block {
		blocks = append(asBlocks(a, a.Expr, kind), blocks...)
	}
	return blocks
}

func asBlocks(a *tfconfig.Attribute, expr hclsyntax.Expression, kind string) []*tfconfig.Block {
	var blocks []*tfconfig.Block
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, item := range expr.Exprs {
			blocks = append(blocks, asBlocks(a, item, kind)...)
		}
	case *hclsyntax.ObjectConsExpr:
		b := &tfconfig.Block{Kind: kind, Attributes: map[string]*tfconfig.Attribute{}}
		for _, item := range expr.Items {
			if name := tfconfig.ConstantString(item.KeyExpr); name != "//" {
				b.Attributes[name] = &tfconfig.Attribute{Expr: item.ValueExpr, File: a.File, Source: a.Source}
			}
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// nativeBody writes b's arguments and nested blocks in native syntax.
func nativeBody(b *tfconfig.Block, shape *model.Shape) string {
	var text strings.Builder
	children := slices.Clone(b.Blocks)
	for _, name := range slices.Sorted(maps.Keys(b.Attributes)) {
		a := b.Attributes[name]
		if field := shape.Member(model.Step{Name: name}); field != nil && field.Block && !b.IsDynamic() {
			children = append(asBlocks(a, a.Expr, name), children...)
		} else {
			fmt.Fprintf(&text, "%s = %s\n", name, a.TextOf(a.Expr))
		}
	}
	for _, child := range children {
		inner := shape
		if !b.IsDynamic() {
			inner = bodyShape(shape.Member(model.Step{Name: child.Produces()}))
		}
		text.WriteString(static(child.Kind, child.Labels, nativeBody(child, inner)))
	}
	return text.String()
}

// gatedBy writes b so that it is there only where a condition holds.
func gatedBy(b *tfconfig.Block, condition string, shape *model.Shape) string {
	if !b.IsDynamic() {
		return gated(b.Kind, b.Labels, nativeBody(b, bodyShape(shape)), condition)
	}
	rest := *b
	rest.Attributes = maps.Clone(b.Attributes)
	delete(rest.Attributes, "for_each")
	forEach := fmt.Sprintf("for_each = [[], %s][%s ? 1 : 0]\n", originalOf(b, "for_each"), condition)
	return static(b.Kind, b.Labels, forEach+nativeBody(&rest, bodyShape(shape)))
}

func static(kind string, labels []string, body string) string {
	return strings.Join(append([]string{kind}, quoteAll(labels)...), " ") + " {\n" + body + "}\n"
}

func gated(kind string, labels []string, body, condition string) string {
	arguments := fmt.Sprintf("for_each = %s ? [0] : []\niterator = tfsift_once\n", condition)
	if len(labels) > 0 {
		arguments += "labels = [" + strings.Join(quoteAll(labels), ", ") + "]\n"
	}
	return static("dynamic", []string{kind}, arguments+static("content", nil, body))
}

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = tfconfig.QuoteLiteral(text)
	}
	return quoted
}
