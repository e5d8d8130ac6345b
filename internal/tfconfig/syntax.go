package tfconfig

import (
	"fmt"
	"regexp"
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

// FunctionsIn returns the names of the functions that an expression calls, in the order in which they are written.
func FunctionsIn(expr hclsyntax.Expression) (names []string) {
	AnyNode(expr, func(node hclsyntax.Node) bool {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			names = append(names, call.Name)
		}
		return false
	})
	return names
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

// templateOpener matches ${ and %{, with any more such signs before them.
var templateOpener = regexp.MustCompile(`[$%]+\{`)

// LiteralOf writes a value, secrets included, as an expression that gives it.
func LiteralOf(v model.Value) string {
	return templateOpener.ReplaceAllStringFunc(v.RevealJSON(), func(opener string) string {
		if len(opener) == len("${") {
			return opener[:1] + opener
		}
		// Doubling the last sign is not enough after another sign, so all are spelled out.
		return strings.NewReplacer("$", `\u0024`, "%", `\u0025`).Replace(opener)
	})
}

// QuoteLiteral is [LiteralOf] for a string.
func QuoteLiteral(text string) string { return LiteralOf(model.StringValue(text)) }

// KeyText writes an instance key as the engines print it in an address. The absent key is empty, and an unknown one is [*].
func KeyText(key model.Value) string {
	switch key.Kind() {
	case model.Absent:
		return ""
	case model.String:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(key.Reveal())).Bytes()) + "]"
	case model.Number:
		return "[" + key.Reveal() + "]"
	}
	return "[*]"
}

// ModulePrefix returns how the addresses in a module instance start, such as `module.web["eu"].`
func ModulePrefix(steps ...model.ModuleStep) (prefix string) {
	for _, step := range steps {
		prefix += "module." + step.Name + KeyText(step.Key) + "."
	}
	return prefix
}

// LiesIn reports whether one reference or address names all or a part of what another does, as a.b[0] does of a.b.
func LiesIn(reference, other string) bool {
	return reference == other || strings.HasPrefix(reference, other+".") || strings.HasPrefix(reference, other+"[")
}
