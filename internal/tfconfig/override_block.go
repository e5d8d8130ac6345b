package tfconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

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
func (b *block) content() *block {
	if b.isDynamic() {
		return b.first("content")
	}
	return b
}

// within returns b as a dynamic block if its parent is one, because it may read that one's iterator.
func (b *block) within(parent *block) *block {
	if b.isDynamic() || !parent.isDynamic() {
		return b
	}
	content := *b
	content.kind = "content"
	return &block{kind: "dynamic", labels: []string{b.kind}, blocks: []*block{&content}}
}

// blocksOf returns the nested blocks of a type, also those that JSON writes as an attribute.
func (b *block) blocksOf(kind string, shape *model.Shape) []*block {
	blocks := b.nested(kind)
	if a := b.attributes[kind]; a != nil && shape != nil && shape.Block {
		blocks = append(a.asBlocks(a.expr, kind), blocks...)
	}
	return blocks
}

func (a *attribute) asBlocks(expr hclsyntax.Expression, kind string) []*block {
	var blocks []*block
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, item := range expr.Exprs {
			blocks = append(blocks, a.asBlocks(item, kind)...)
		}
	case *hclsyntax.ObjectConsExpr:
		b := &block{kind: kind, attributes: map[string]*attribute{}}
		for _, item := range expr.Items {
			if name := constantString(item.KeyExpr); name != "//" {
				b.attributes[name] = &attribute{expr: item.ValueExpr, file: a.file, source: a.source}
			}
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// nativeBody writes b's arguments and nested blocks in native syntax.
func (b *block) nativeBody(shape *model.Shape) string {
	var text strings.Builder
	children := slices.Clone(b.blocks)
	for _, name := range slices.Sorted(maps.Keys(b.attributes)) {
		a := b.attributes[name]
		if field := shape.Member(model.Step{Name: name}); field != nil && field.Block && !b.isDynamic() {
			children = append(a.asBlocks(a.expr, name), children...)
		} else {
			fmt.Fprintf(&text, "%s = %s\n", name, a.textOf(a.expr))
		}
	}
	for _, child := range children {
		inner := shape
		if !b.isDynamic() {
			inner = bodyShape(shape.Member(model.Step{Name: child.produces()}))
		}
		text.WriteString(static(child.kind, child.labels, child.nativeBody(inner)))
	}
	return text.String()
}

// gatedBy writes b so that it is there only where a condition holds.
func (b *block) gatedBy(condition string, shape *model.Shape) string {
	if !b.isDynamic() {
		return gated(b.kind, b.labels, b.nativeBody(bodyShape(shape)), condition)
	}
	rest := *b
	rest.attributes = maps.Clone(b.attributes)
	delete(rest.attributes, "for_each")
	forEach := fmt.Sprintf("for_each = [[], %s][%s ? 1 : 0]\n", originalOf(b, "for_each"), condition)
	return static(b.kind, b.labels, forEach+rest.nativeBody(bodyShape(shape)))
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
		quoted[i] = quoteLiteral(text)
	}
	return quoted
}
