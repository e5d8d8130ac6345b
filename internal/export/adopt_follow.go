package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// sharedEdit adopts a value where it is set, outside its argument: in a local, a
// module's input, a variable's default or a variables file. Others may read it too.
type sharedEdit struct {
	edits
	adoption    adoption
	valueChange valueChange
	at          model.Location
}

// follow adopts a change at the place that its value comes from, and reports whether there is one.
func (ad *adopter) follow(from eval.Expr, place eval.Place, s valueChange) bool {
	origin := place.Origin
	if !place.Exact || !origin.InFile() || origin.Syntax == from.Syntax || ad.hops == maxHops {
		return false
	}
	there := &adopter{adoption: ad.adoption, export: ad.export, hops: ad.hops + 1}
	at := origin.Location()
	if call, name := ad.export.callToSet(origin); call == nil {
		there.expression(origin, s)
	} else if at = call.Location(); there.writable(s, at) {
		there.addArgument(call, name, s.to)
	}
	ad.shared = append(ad.shared, there.shared...)
	switch {
	case len(there.splices) > 0 && ad.export.isInstalled(origin):
		ad.refuse(s, "it is set at "+at.String()+", in a remote module, which `init` overwrites")
	case !there.isEmpty():
		ad.shared = append(ad.shared, &sharedEdit{there.edits, ad.adoption, s, at})
	}
	return true
}

// maxHops ends references that lead in a circle.
const maxHops = 32

// isInstalled reports whether an expression lies in a module that `init` downloads.
func (x *draft) isInstalled(at eval.Expr) bool {
	m := x.sources.Modules[at.Module()]
	return m != nil && m.Remote
}

// callToSet returns the module block that should get a new argument, where an expression is
// the default of a variable, and the module is remote or has other callers. Otherwise it returns nil.
func (x *draft) callToSet(at eval.Expr) (call *tfconfig.Block, variable string) {
	m := x.sources.Modules[at.Module()]
	if m == nil || m.Parent == nil || m.Parent.Remote || at.Syntax != at.Attribute.Expr || m.Parent.Calls[m.Name].Syntax == nil {
		return nil, ""
	}
	hasOtherCallers := slices.ContainsFunc(slices.Collect(maps.Values(x.sources.Modules)), func(other *tfconfig.Module) bool {
		return other != m && other.Contents == m.Contents
	})
	ownsModule := !m.Remote && !hasOtherCallers
	for name, declared := range m.Variables {
		if declared.Attributes["default"] == at.Attribute && !ownsModule {
			return m.Parent.Calls[m.Name], name
		}
	}
	return nil, ""
}

// generated adopts single values in blocks that a dynamic block makes, and reports whether that was all of the change.
func (ad *adopter) generated(s valueChange) bool {
	all := len(ad.Diffs) > 0
	for _, d := range ad.Diffs {
		if !s.path.Overlaps(d.Path) {
			continue
		}
		leaf := valueChange{path: d.Path, shape: ad.export.schemas[d.Address.Type()].At(d.Path), from: d.Desired, to: d.Live}
		isScalar := leaf.from.Scalar() && leaf.to.Scalar() && !s.to.HoldsSecret()
		all = isScalar && ad.follow(eval.Expr{}, ad.export.config.Locate(d.Address, d.Path), leaf) && all
	}
	return all
}

// template adopts into the one part of a string that accounts for the change: "app:${var.tag}" turns into app:v7 by var.tag alone.
func (ad *adopter) template(at eval.Expr, e *hclsyntax.TemplateExpr, s valueChange) bool {
	texts := make([]string, len(e.Parts))
	for i, part := range e.Parts {
		v := at.Part(part).Value()
		if !v.Scalar() || v.Sensitive() {
			return false
		}
		texts[i] = v.Reveal()
	}
	if s.to.Kind() != model.String || s.to.Sensitive() || s.from.Sensitive() || strings.Join(texts, "") != s.from.Reveal() {
		return false
	}
	chosen, replacement := -1, ""
	for i, part := range e.Parts {
		rest, hasPrefix := strings.CutPrefix(s.to.Reveal(), strings.Join(texts[:i], ""))
		text, hasSuffix := strings.CutSuffix(rest, strings.Join(texts[i+1:], ""))
		// A reference goes before the text beside it: from app:1 to app:21, the 2 could belong to either.
		switch fits := hasPrefix && hasSuffix; {
		case !fits, chosen >= 0 && isLiteral(part):
		case chosen >= 0 && !isLiteral(e.Parts[chosen]):
			return false // either of two references would do
		default:
			chosen, replacement = i, text
		}
	}
	if chosen < 0 {
		return false
	}
	part := at.Part(e.Parts[chosen])
	ad.export.replacedParts[texts[chosen]] = true
	s.from, s.to, s.shape = model.StringValue(texts[chosen]), model.StringValue(replacement), nil
	if _, isText := part.Syntax.(*hclsyntax.LiteralValueExpr); !isText {
		ad.expression(part, s)
		return true
	}
	quoted := tfconfig.QuoteLiteral(replacement)
	isPlain := strings.HasPrefix(at.Attribute.TextOf(e), `"`) && at.Attribute.TextOf(part.Syntax) == texts[chosen] && !strings.ContainsAny(quoted, "$%")
	if isPlain {
		ad.splices = append(ad.splices, edit.Replace(at.Attribute.File, part.Syntax.Range(), quoted[1:len(quoted)-1]))
	}
	return isPlain
}

// inTypeOf returns a scalar in the kind that is written, where it converts: a number that a tag holds as "8" stays a number.
func inTypeOf(written, v model.Value) model.Value {
	if !written.Scalar() || !v.Scalar() || written.Kind() == v.Kind() {
		return v
	}
	if written.Kind() == model.String {
		return model.StringValue(v.Reveal())
	}
	expr, _ := hclsyntax.ParseExpression([]byte(v.Reveal()), "", hcl.InitialPos) // what fails is unknown below
	if converted := eval.Constant(expr); converted.Kind() == written.Kind() && converted.Reveal() == v.Reveal() {
		return converted
	}
	return v
}

// jsonPart returns the part of a JSON value that a part of its translation into native syntax stands for, or nil.
func jsonPart(written hcl.Expression, native, wanted hclsyntax.Expression) hcl.Expression {
	if native == wanted {
		return written
	}
	var parts []hcl.Expression
	var natives []hclsyntax.Expression
	switch e := native.(type) {
	case *hclsyntax.TupleConsExpr:
		parts, _ = hcl.ExprList(written)
		natives = e.Exprs
	case *hclsyntax.ObjectConsExpr:
		properties, _ := hcl.ExprMap(written)
		for i, p := range properties {
			parts, natives = append(parts, p.Value), append(natives, e.Items[i].ValueExpr)
		}
	}
	i := slices.IndexFunc(natives, func(e hclsyntax.Expression) bool { return e.Range().ContainsOffset(wanted.Range().Start.Byte) })
	if i < 0 {
		return nil
	}
	return jsonPart(parts[i], natives[i], wanted)
}
