package tfconfig

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/model"
)

// AnyNode reports whether any part of an expression passes a test.
func AnyNode(expr hclsyntax.Expression, test func(hclsyntax.Node) bool) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		found = found || test(node)
		return nil
	})
	return found
}

// ListItems returns the items of an attribute that is written as a list. The attribute may be nil.
func ListItems(a *Attribute) []hclsyntax.Expression {
	if a != nil {
		if tuple, ok := a.Expr.(*hclsyntax.TupleConsExpr); ok {
			return tuple.Exprs
		}
	}
	return nil
}

// StaticTraversal reads a reference, also one in quotes, which the engines still accept.
func StaticTraversal(expr hclsyntax.Expression) (hcl.Traversal, bool) {
	if quoted, ok := expr.(*hclsyntax.TemplateExpr); ok {
		traversal, diags := hclsyntax.ParseTraversalAbs([]byte(ConstantString(quoted)), "", hcl.InitialPos)
		return traversal, !diags.HasErrors()
	}
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	return traversal, !diags.HasErrors()
}

// ConstantString returns the string that expr gives without any variables, or nothing.
func ConstantString(expr hcl.Expression) string {
	v, diags := expr.Value(nil)
	if diags.HasErrors() || v.Type() != cty.String || !v.IsKnown() || v.IsNull() {
		return ""
	}
	return v.AsString()
}

// StepsOf returns a reference as the steps of a path.
func StepsOf(traversal hcl.Traversal) []model.Step {
	steps := make([]model.Step, len(traversal))
	for i, part := range traversal {
		switch part := part.(type) {
		case hcl.TraverseRoot:
			steps[i] = model.Step{Kind: model.FieldStep, Name: part.Name}
		case hcl.TraverseAttr:
			steps[i] = model.Step{Kind: model.FieldStep, Name: part.Name}
		case hcl.TraverseIndex:
			steps[i] = KeyStep(part.Key)
		default:
			steps[i] = AnyMember
		}
	}
	return steps
}

// AnyMember is the step whose key is not known.
var AnyMember = model.Step{Kind: model.IndexStep, Index: -1}

// KeyStep returns the step that picks a member by its key or index.
func KeyStep(key cty.Value) model.Step {
	switch {
	case key.IsMarked() || !key.IsKnown() || key.IsNull():
	case key.Type() == cty.String:
		return model.Step{Kind: model.KeyStep, Name: key.AsString()}
	case key.Type() == cty.Number:
		index, _ := key.AsBigFloat().Int64()
		return model.Step{Kind: model.IndexStep, Index: int(index)}
	}
	return AnyMember
}

// Calls reports whether an expression calls a function whose name passes a test.
func Calls(expr hclsyntax.Expression, test func(name string) bool) bool {
	return AnyNode(expr, func(node hclsyntax.Node) bool {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		return ok && test(call.Name)
	})
}

// TraversalOf writes steps as a reference, such as tags["k"].
func TraversalOf(steps []model.Step) string {
	var text string
	for _, step := range steps {
		switch step.Kind {
		case model.FieldStep:
			text += "." + step.Name
		case model.IndexStep:
			text += fmt.Sprintf("[%d]", step.Index)
		default:
			text += "[" + QuoteLiteral(step.Name) + "]"
		}
	}
	return strings.TrimPrefix(text, ".")
}

// templateEscaper hides the openers of templates. Doubling the first character is not enough after another one.
var templateEscaper = strings.NewReplacer("${", `\u0024{`, "%{", `\u0025{`)

// LiteralOf writes a value, secrets included, as an expression that gives it.
func LiteralOf(v model.Value) string { return templateEscaper.Replace(v.RevealJSON()) }

// QuoteLiteral is [LiteralOf] for a string.
func QuoteLiteral(text string) string { return LiteralOf(model.StringValue(text)) }

// Quoted returns text as a string literal in native syntax.
func Quoted(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
