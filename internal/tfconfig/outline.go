package tfconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/model"
)

// opaque is the function that stands for an expression of which only the references are known.
const opaque = "(opaque)"

// reconcile returns a block as it was planned. It keeps each part of the written
// block that agrees with the outline's arguments. The written block may be nil.
func reconcile(written *block, kind string, arguments map[string]model.Expression, depends []string) *block {
	b := &block{kind: kind, outlined: true, attributes: map[string]*attribute{}}
	if written != nil {
		if len(arguments) == 0 {
			return written
		}
		*b = *written
		b.attributes, b.blocks = maps.Clone(written.attributes), slices.Clone(written.blocks)
		maps.DeleteFunc(b.attributes, func(name string, _ *attribute) bool {
			_, planned := arguments[name]
			return !planned && !b.isOutsideOutline(name)
		})
	} else if len(depends) > 0 {
		b.attributes["depends_on"] = outlinedAttribute(model.Expression{References: depends})
	}
	for name, planned := range arguments {
		switch a := b.attributes[name]; {
		case len(planned.Blocks) > 0 && a == nil:
			b.reconcileNested(name, planned.Blocks)
		case a == nil && len(b.nested(name)) == 0, a != nil && !a.agreesWith(planned):
			b.attributes[name] = outlinedAttribute(planned)
		}
	}
	return b
}

// isOutsideOutline reports whether an outline leaves an attribute out even though it was planned.
func (b *block) isOutsideOutline(name string) bool {
	return slices.Contains(metaArguments, name) || b.kind == "output" ||
		b.kind == "module" && (name == "source" || name == "version")
}

func (b *block) reconcileNested(kind string, planned []map[string]model.Expression) {
	var static []int
	for i, child := range b.blocks {
		if child.kind == kind {
			static = append(static, i)
		}
	}
	if len(static) == len(planned) {
		for n, i := range static {
			b.blocks[i] = reconcile(b.blocks[i], kind, planned[n], nil)
		}
		return
	}
	b.blocks = slices.DeleteFunc(b.blocks, func(child *block) bool { return child.kind == kind })
	for _, arguments := range planned {
		b.blocks = append(b.blocks, reconcile(nil, kind, arguments, nil))
	}
}

// agreesWith reports whether the attribute may be the one that the outline describes.
func (a *attribute) agreesWith(planned model.Expression) bool {
	if len(planned.Blocks) > 0 {
		return true
	}
	written, outlined := symbolsIn(a.expr.Variables()), symbolsIn(plannedTraversals(planned.References))
	if len(written)+len(outlined) > 0 {
		return maps.Equal(written, outlined)
	}
	constant, diags := a.expr.Value(nil)
	switch {
	case a.file != nil && a.file.isJSON():
		// The outline has JSON strings as they are written, templates or not.
		return diags.HasErrors() || strings.Contains(string(a.source), "{") || sameConstant(fromCty(constant), planned.Constant)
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

func symbolsIn(traversals []hcl.Traversal) map[symbol]bool {
	symbols := map[symbol]bool{}
	for _, traversal := range traversals {
		s, _ := symbolOf(stepsOf(traversal))
		symbols[s] = true
	}
	return symbols
}

// plannedTraversals parses an outline's references. It lists each one again without its last steps, and those are dropped.
func plannedTraversals(references []string) []hcl.Traversal {
	var traversals []hcl.Traversal
	for i, reference := range references {
		if i > 0 && (strings.HasPrefix(references[i-1], reference+".") || strings.HasPrefix(references[i-1], reference+"[")) {
			continue
		}
		if traversal, diags := hclsyntax.ParseTraversalAbs([]byte(reference), "", hcl.InitialPos); !diags.HasErrors() {
			traversals = append(traversals, traversal)
		}
	}
	return traversals
}

func outlinedAttribute(planned model.Expression) *attribute {
	if len(planned.References) == 0 && planned.Constant.Kind() != model.Absent {
		return &attribute{expr: &hclsyntax.LiteralValueExpr{Val: toCty(planned.Constant)}}
	}
	call := &hclsyntax.FunctionCallExpr{Name: opaque}
	for _, traversal := range plannedTraversals(planned.References) {
		call.Args = append(call.Args, &hclsyntax.ScopeTraversalExpr{Traversal: traversal})
	}
	return &attribute{expr: call}
}
