package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func isSplat(node hclsyntax.Node) bool {
	_, is := node.(*hclsyntax.SplatExpr)
	return is
}

// withSharedParts returns an expression with its operands evaluated by themselves. In
// element(x[*].id, count.index) all instances then share one splat, where each would make its own.
func (c *Config) withSharedParts(expr hclsyntax.Expression, s *scope) hclsyntax.Expression {
	evaluated := func(operands ...hclsyntax.Expression) []hclsyntax.Expression {
		literals := make([]hclsyntax.Expression, len(operands))
		for i, operand := range operands {
			literals[i] = &hclsyntax.LiteralValueExpr{Val: c.eval(operand, s)}
		}
		return literals
	}
	switch e := expr.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return evaluated(e.Wrapped)[0]
	case *hclsyntax.TemplateExpr:
		return &hclsyntax.TemplateExpr{Parts: evaluated(e.Parts...)}
	case *hclsyntax.TupleConsExpr:
		return &hclsyntax.TupleConsExpr{Exprs: evaluated(e.Exprs...)}
	case *hclsyntax.FunctionCallExpr:
		if e.Name != "element" || len(e.Args) != 2 || e.ExpandFinal {
			break
		}
		// A function call would search the whole list for marks.
		list, position := c.eval(e.Args[0], s), c.eval(e.Args[1], s)
		if item, diags := hcl.Index(list, position, nil); isOrdered(list.Type()) && !diags.HasErrors() && position.Type() == cty.Number {
			return &hclsyntax.LiteralValueExpr{Val: item}
		}
		return &hclsyntax.FunctionCallExpr{Name: e.Name, Args: evaluated(e.Args...)}
	}
	return expr
}
