package tfconfig

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/model"
)

const (
	ignoreChanges      = "ignore_changes"
	replaceTriggeredBy = "replace_triggered_by"
)

// ignoreList is the ignore_changes argument of a resource.
type ignoreList struct {
	all     bool
	entries []ignoreEntry
	// attribute is nil where there is no such argument.
	attribute *attribute
}

// ignoreEntry is one item of ignore_changes.
type ignoreEntry struct {
	path model.Path
	// text is the entry as written.
	text   string
	source model.Location
}

// ignored returns what a resource block ignores, after overrides.
func (b *block) ignored() ignoreList {
	return readIgnoreList(b.Lifecycle(ignoreChanges))
}

func (l ignoreList) isEmpty() bool { return !l.all && len(l.entries) == 0 }

func readIgnoreList(a *attribute) ignoreList {
	list := ignoreList{attribute: a}
	if a == nil {
		return list
	}
	list.all = hcl.ExprAsKeyword(a.expr) == "all"
	for _, item := range listItems(a) {
		if traversal, ok := staticTraversal(item); ok {
			list.entries = append(list.entries, ignoreEntry{model.NewPath(stepsOf(traversal)...), a.textOf(item), a.location(item)})
		}
	}
	return list
}

// listItems returns the items of an attribute that is written as a list. The attribute may be nil.
func listItems(a *attribute) []hclsyntax.Expression {
	if a != nil {
		if tuple, ok := a.expr.(*hclsyntax.TupleConsExpr); ok {
			return tuple.Exprs
		}
	}
	return nil
}

// staticTraversal reads a reference, also one in quotes, which the engines still accept.
func staticTraversal(expr hclsyntax.Expression) (hcl.Traversal, bool) {
	if quoted, ok := expr.(*hclsyntax.TemplateExpr); ok {
		traversal, diags := hclsyntax.ParseTraversalAbs([]byte(constantString(quoted)), "", hcl.InitialPos)
		return traversal, !diags.HasErrors()
	}
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	return traversal, !diags.HasErrors()
}

// constantString returns the string that expr gives without any variables, or nothing.
func constantString(expr hcl.Expression) string {
	v, diags := expr.Value(nil)
	if diags.HasErrors() || v.Type() != cty.String || !v.IsKnown() || v.IsNull() {
		return ""
	}
	return v.AsString()
}

func stepsOf(traversal hcl.Traversal) []model.Step {
	steps := make([]model.Step, len(traversal))
	for i, part := range traversal {
		switch part := part.(type) {
		case hcl.TraverseRoot:
			steps[i] = model.Step{Kind: model.FieldStep, Name: part.Name}
		case hcl.TraverseAttr:
			steps[i] = model.Step{Kind: model.FieldStep, Name: part.Name}
		case hcl.TraverseIndex:
			steps[i] = keyStep(part.Key)
		default:
			steps[i] = anyMember
		}
	}
	return steps
}

// anyMember is the step whose key is not known.
var anyMember = model.Step{Kind: model.IndexStep, Index: -1}

func keyStep(key cty.Value) model.Step {
	switch {
	case key.IsMarked() || !key.IsKnown() || key.IsNull():
	case key.Type() == cty.String:
		return model.Step{Kind: model.KeyStep, Name: key.AsString()}
	case key.Type() == cty.Number:
		index, _ := key.AsBigFloat().Int64()
		return model.Step{Kind: model.IndexStep, Index: int(index)}
	}
	return anyMember
}

// overrideLifecycle merges as the engines do, argument by argument: an empty
// ignore_changes does nothing, `all` stays, and replace_triggered_by is dropped.
func overrideLifecycle(base, override *block) *block {
	effective := *override
	effective.attributes = maps.Clone(override.attributes)
	delete(effective.attributes, replaceTriggeredBy)
	if readIgnoreList(override.attributes[ignoreChanges]).isEmpty() || readIgnoreList(base.attributes[ignoreChanges]).all {
		delete(effective.attributes, ignoreChanges)
	}
	if base.kind == "" {
		return &effective
	}
	return base.overriddenBy(&effective)
}

// calls reports whether an expression calls a function whose name passes a test.
func calls(expr hclsyntax.Expression, test func(name string) bool) bool {
	return anyNode(expr, func(node hclsyntax.Node) bool {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		return ok && test(call.Name)
	})
}
