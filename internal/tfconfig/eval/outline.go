package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// opaque is the function that stands for an expression of which only the references are known.
const opaque = "(opaque)"

// reconcile returns a block as it was planned. It keeps each part of the written
// block that agrees with the outline's arguments. The written block may be nil.
func reconcile(written *tfconfig.Block, kind string, arguments map[string]model.Expression, depends []string) *tfconfig.Block {
	b := &tfconfig.Block{Kind: kind, Outlined: true, Attributes: map[string]*tfconfig.Attribute{}}
	if written != nil {
		if len(arguments) == 0 {
			return written
		}
		*b = *written
		b.Attributes, b.Blocks = maps.Clone(written.Attributes), slices.Clone(written.Blocks)
		maps.DeleteFunc(b.Attributes, func(name string, _ *tfconfig.Attribute) bool {
			_, planned := arguments[name]
			return !planned && !isOutsideOutline(b, name)
		})
	} else if len(depends) > 0 {
		b.Attributes["depends_on"] = outlinedAttribute(model.Expression{References: depends})
	}
	for name, planned := range arguments {
		switch a := b.Attributes[name]; {
		case len(planned.Blocks) > 0 && a == nil:
			reconcileNested(b, name, planned.Blocks)
		case a == nil && len(b.Nested(name)) == 0, a != nil && !agreesWith(a, planned):
			b.Attributes[name] = outlinedAttribute(planned)
		}
	}
	return b
}

// isOutsideOutline reports whether an outline leaves an attribute out even though it was planned.
func isOutsideOutline(b *tfconfig.Block, name string) bool {
	picksModule := b.Kind == "module" && slices.Contains([]string{"source", "version"}, name)
	return slices.Contains(tfconfig.MetaArguments, name) || b.Kind == "output" || picksModule
}

func reconcileNested(b *tfconfig.Block, kind string, planned []map[string]model.Expression) {
	var static []int
	for i, child := range b.Blocks {
		if child.Kind == kind {
			static = append(static, i)
		}
	}
	if len(static) == len(planned) {
		for n, i := range static {
			b.Blocks[i] = reconcile(b.Blocks[i], kind, planned[n], nil)
		}
		return
	}
	b.Blocks = slices.DeleteFunc(b.Blocks, func(child *tfconfig.Block) bool { return child.Kind == kind })
	for _, arguments := range planned {
		b.Blocks = append(b.Blocks, reconcile(nil, kind, arguments, nil))
	}
}

// agreesWith reports whether the attribute may be the one that the outline describes.
func agreesWith(a *tfconfig.Attribute, planned model.Expression) bool {
	if len(planned.Blocks) > 0 {
		return true
	}
	written, outlined := namesIn(a.Expr.Variables()), namesIn(plannedTraversals(planned.References))
	if len(written)+len(outlined) > 0 {
		return maps.Equal(written, outlined)
	}
	constant, diags := a.Expr.Value(nil)
	switch {
	case a.File != nil && a.File.IsJSON():
		// The outline has JSON strings as they are written, templates or not.
		return diags.HasErrors() || strings.Contains(string(a.Source), "{") || sameConstant(fromCty(constant), planned.Constant)
	case diags.HasErrors():
		return planned.Constant.Unset()
	}
	return sameConstant(fromCty(constant), planned.Constant)
}

// sameConstant allows for the nulls that an outline adds to objects of a known type.
func sameConstant(written, planned model.Value) bool {
	switch {
	case written.Unset() || planned.Unset():
		return written.Unset() && planned.Empty()
	case written.Kind() == model.List:
		return slices.EqualFunc(written.Items(), planned.Items(), sameConstant)
	case written.Kind() == model.Map:
		differs := func(e model.Entry) bool { return !sameConstant(written.Get(e.Key), planned.Get(e.Key)) }
		return !slices.ContainsFunc(written.Entries(), differs) && !slices.ContainsFunc(planned.Entries(), differs)
	}
	return written.Equal(planned)
}

func namesIn(traversals []hcl.Traversal) map[tfconfig.Key]bool {
	names := map[tfconfig.Key]bool{}
	for _, traversal := range traversals {
		key, _ := tfconfig.KeyIn(tfconfig.StepsOf(traversal))
		names[key] = true
	}
	return names
}

// plannedTraversals parses an outline's references. After a.b.c an outline also lists a.b, which is dropped.
func plannedTraversals(references []string) []hcl.Traversal {
	var traversals []hcl.Traversal
	for i, reference := range references {
		if i > 0 && references[i-1] != reference && tfconfig.LiesIn(references[i-1], reference) {
			continue
		}
		if traversal, diags := hclsyntax.ParseTraversalAbs([]byte(reference), "", hcl.InitialPos); !diags.HasErrors() {
			traversals = append(traversals, traversal)
		}
	}
	return traversals
}

func outlinedAttribute(planned model.Expression) *tfconfig.Attribute {
	if len(planned.References) == 0 && planned.Constant.Kind() != model.Absent {
		return &tfconfig.Attribute{Expr: &hclsyntax.LiteralValueExpr{Val: toCty(planned.Constant)}}
	}
	call := &hclsyntax.FunctionCallExpr{Name: opaque}
	for _, traversal := range plannedTraversals(planned.References) {
		call.Args = append(call.Args, &hclsyntax.ScopeTraversalExpr{Traversal: traversal})
	}
	return &tfconfig.Attribute{Expr: call}
}
