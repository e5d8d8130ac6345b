package export

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

func (ad *adopter) expression(at eval.Expr, s shift) {
	switch e := at.Syntax.(type) {
	case *hclsyntax.ParenthesesExpr:
		ad.expression(at.Part(e.Expression), s)
		return
	case *hclsyntax.ObjectConsExpr:
		if s.isOpen(model.Map) && at.Attribute.JSON == nil {
			ad.object(at, e, s.keys(model.KeyStep))
			return
		}
	case *hclsyntax.TupleConsExpr:
		if s.isOpen(model.List) && at.Attribute.JSON == nil && ad.tuple(at, e, s) {
			return
		}
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) > 0 && !e.ExpandFinal && at.Attribute.JSON == nil && ad.call(at, e, s) {
			return
		}
	}
	if !isLiteral(at.Syntax) {
		ad.refer(at, s)
	} else if written := eval.Constant(at.Syntax); !written.Equal(s.to) && ad.writable(s, at.Location()) {
		ad.replace(at, ad.inOwnLayout(written, s))
	}
}

// isOpen reports whether a shift can be made member by member.
func (s shift) isOpen(kind model.Kind) bool {
	return (s.to.Kind() == kind || s.to.Unset()) && (s.from.Kind() == kind || s.from.Unset()) && !s.to.Sensitive() && !s.from.Sensitive()
}

func isLiteral(expr hclsyntax.Expression) bool {
	return len(expr.Variables()) == 0 && !tfconfig.Calls(expr, func(string) bool { return true })
}

func (ad *adopter) replace(at eval.Expr, v model.Value) {
	f, old := at.Attribute.File, at.Syntax.Range()
	if at.Attribute.JSON != nil {
		ad.splices = append(ad.splices, edit.Replace(f, at.Attribute.JSON.Range(), edit.TemplateEscaper.Replace(v.RevealJSON())))
		return
	}
	text, fits := edit.FormatHeredoc(at.Attribute.TextOf(at.Syntax), v.Reveal())
	if !fits {
		text = edit.FormatValue(f, v, edit.IndentAt(f, old.Start.Byte))
	}
	ad.splices = append(ad.splices, edit.Replace(f, old, text))
}

func (ad *adopter) object(at eval.Expr, e *hclsyntax.ObjectConsExpr, keys []shift) {
	positions := map[string]int{}
	for i, item := range e.Items {
		if key := at.Part(item.KeyExpr).Value(); !key.HoldsUnknown() {
			positions[key.Reveal()] = i
		}
	}
	c, r := edit.ObjectOf(at.Attribute.File, e), edit.NewRearrangement()
	var added []string
	for _, key := range keys {
		i, written := positions[key.name()]
		switch {
		case written && key.to.Kind() == model.Absent && isLiteral(e.Items[i].ValueExpr):
			r.Removed[i] = true
		case written:
			ad.expression(at.Part(e.Items[i].ValueExpr), key)
		case !key.to.Unset() && ad.writable(key, at.Location()):
			added = append(added, edit.FormatKey(key.name())+" = "+edit.FormatValue(c.File, key.to, c.ValueIndent()))
		}
	}
	r.Add(len(e.Items)-1, added...)
	ad.splices = append(ad.splices, c.Rearrange(r)...)
}

func (ad *adopter) tuple(at eval.Expr, e *hclsyntax.TupleConsExpr, s shift) bool {
	written := make([]model.Value, len(e.Exprs))
	for i, item := range e.Exprs {
		written[i] = at.Part(item).Value()
	}
	edits, matched := alignItems(written, s)
	if !matched {
		// With an old plan, an earlier export may have written the items already, in another form than the provider's.
		_, givesFrom := match.Positions(written, s.from.Items())
		_, givesTo := match.Positions(written, s.to.Items())
		return givesTo && !givesFrom
	}
	c, r := edit.ListOf(at.Attribute.File, e), edit.NewRearrangement()
	for _, item := range edits {
		switch {
		case item.added() && ad.writable(item.shift, at.Location()):
			r.Add(item.position, edit.FormatValue(c.File, item.to, c.ValueIndent()))
		case item.added():
		case item.to.Kind() == model.Absent && isLiteral(e.Exprs[item.position]):
			r.Removed[item.position] = true
		default:
			ad.expression(at.Part(e.Exprs[item.position]), item.shift)
		}
	}
	ad.splices = append(ad.splices, c.Rearrange(r)...)
	return true
}

// call adopts into the arguments of the functions that pass them on, and reports whether e is one.
func (ad *adopter) call(at eval.Expr, e *hclsyntax.FunctionCallExpr, s shift) bool {
	switch e.Name {
	case "toset", "tolist", "tomap":
	case "jsonencode", "yamlencode":
		from, to, parsed := ad.Parse(s.path, s.from.Reveal(), s.to.Reveal())
		if !parsed || s.from.Sensitive() || s.to.Sensitive() {
			return false
		}
		if from.Equal(to) {
			ad.refuse(s, "only its layout differs, which "+e.Name+" decides, at "+at.Location().String())
			return true
		}
		s = shift{path: s.path, from: from, to: to, inDocument: true}
	case "merge":
		return s.isOpen(model.Map) && ad.merge(at, e.Args, s)
	default:
		return false
	}
	ad.expression(at.Part(e.Args[0]), s)
	return true
}

// merge adopts each key in the object that sets it, and a new key in the last object that is written out.
func (ad *adopter) merge(at eval.Expr, args []hclsyntax.Expression, s shift) bool {
	keys := make([][]shift, len(args))
	for _, key := range s.keys(model.KeyStep) {
		near := at.Locate(key.step()).Near.Syntax.Range()
		holder := -1
		for i, arg := range args {
			_, isObject := arg.(*hclsyntax.ObjectConsExpr)
			if isObject && (key.from.Unset() || arg.Range().ContainsOffset(near.Start.Byte)) {
				holder = i
			}
		}
		if holder < 0 {
			ad.refer(at, key, key.step())
		} else {
			keys[holder] = append(keys[holder], key)
		}
	}
	for i, arg := range args {
		if len(keys[i]) > 0 {
			ad.object(at.Part(arg), arg.(*hclsyntax.ObjectConsExpr), keys[i])
		}
	}
	return true
}
