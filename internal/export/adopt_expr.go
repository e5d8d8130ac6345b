package export

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

func (ad *adopter) expression(at eval.Expr, s valueChange) {
	switch {
	case at.Attribute.JSON == nil && ad.inside(at, s):
	case !isLiteral(at.Syntax):
		ad.trace(at, s)
	default:
		ad.literal(at, s)
	}
}

// inside adopts a change in the parts of an expression, and reports whether it has any that stand for the value's.
func (ad *adopter) inside(at eval.Expr, s valueChange) bool {
	switch e := at.Syntax.(type) {
	case *hclsyntax.ParenthesesExpr:
		ad.expression(at.Part(e.Expression), s)
		return true
	case *hclsyntax.ObjectConsExpr:
		if s.isOpen(model.Map) {
			ad.object(at, e, s.keys(model.KeyStep))
			return true
		}
	case *hclsyntax.TupleConsExpr:
		return s.isOpen(model.List) && ad.tuple(at, e, s)
	case *hclsyntax.FunctionCallExpr:
		return len(e.Args) > 0 && !e.ExpandFinal && ad.call(at, e, s)
	case *hclsyntax.TemplateExpr:
		return !isLiteral(e) && ad.template(at, e, s)
	}
	return false
}

func (ad *adopter) literal(at eval.Expr, s valueChange) {
	written := eval.Constant(at.Syntax)
	if ad.hops > 0 {
		s.to = inTypeOf(written, s.to)
	}
	switch {
	case written.Equal(s.to) || !ad.writable(s, at.Location()):
	case at.Attribute.JSON != nil:
		ad.replaceJSON(at, s, ad.inOwnLayout(written, s))
	default:
		ad.replace(at, ad.inOwnLayout(written, s))
	}
}

func (ad *adopter) replaceJSON(at eval.Expr, s valueChange, v model.Value) {
	f, old, text := at.Attribute.File, jsonPart(at.Attribute.JSON, at.Attribute.Expr, at.Syntax), v.RevealJSON()
	escaped := edit.TemplateEscaper.Replace(text)
	switch {
	case old == nil:
		ad.refuse(s, "it is part of a template in JSON, at "+at.Location().String())
	case ad.hops == 0:
		ad.splices = append(ad.splices, edit.Replace(f, old.Range(), escaped))
	case escaped != text:
		// In JSON, a local is a template and a variable's value is not.
		ad.refuse(s, "it has ${ or %{ in it, and is set in JSON, at "+at.Location().String())
	default:
		ad.splices = append(ad.splices, rewriteJSON(f, old, valueChange{path: s.path, shape: s.shape, from: s.from, to: v})...)
	}
}

// isOpen reports whether a change can be made member by member.
func (s valueChange) isOpen(kind model.Kind) bool {
	fits := func(v model.Value) bool { return v.Kind() == kind || v.Unset() }
	return fits(s.from) && fits(s.to) && !s.from.Sensitive() && !s.to.Sensitive()
}

func isLiteral(expr hclsyntax.Expression) bool {
	return len(expr.Variables()) == 0 && len(tfconfig.FunctionsIn(expr)) == 0
}

func (ad *adopter) replace(at eval.Expr, v model.Value) {
	f, old := at.Attribute.File, at.Syntax.Range()
	text, fits := edit.FormatHeredoc(at.Attribute.TextOf(at.Syntax), v.Reveal())
	if !fits {
		text = edit.FormatValue(f, v, edit.IndentAt(f, old.Start.Byte))
	}
	ad.splices = append(ad.splices, edit.Replace(f, old, text))
}

func (ad *adopter) object(at eval.Expr, e *hclsyntax.ObjectConsExpr, keys []valueChange) {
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

func (ad *adopter) tuple(at eval.Expr, e *hclsyntax.TupleConsExpr, s valueChange) bool {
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
		case item.added() && ad.writable(item.valueChange, at.Location()):
			r.Add(item.position, edit.FormatValue(c.File, item.to, c.ValueIndent()))
		case item.added():
		case item.to.Kind() == model.Absent && isLiteral(e.Exprs[item.position]):
			r.Removed[item.position] = true
		default:
			ad.expression(at.Part(e.Exprs[item.position]), item.valueChange)
		}
	}
	ad.splices = append(ad.splices, c.Rearrange(r)...)
	return true
}

// call adopts into the arguments of the functions that pass them on, and reports whether e is one.
func (ad *adopter) call(at eval.Expr, e *hclsyntax.FunctionCallExpr, s valueChange) bool {
	switch e.Name {
	case "toset", "tolist", "tomap", "tostring", "tonumber", "tobool":
	case "lookup":
		return len(e.Args) > 1 && ad.lookup(at, e.Args, s)
	case "jsonencode", "yamlencode":
		inside, parsed := ad.documents(s)
		isMarked := func(v model.Value) bool { return v.Sensitive() && !v.HoldsCredential() }
		if !parsed || isMarked(s.from) || isMarked(s.to) {
			return false
		}
		if inside.from.Equal(inside.to) {
			ad.refuse(s, "only its layout differs, which "+e.Name+" decides, at "+at.Location().String())
			return true
		}
		s = inside
	case "merge":
		return s.isOpen(model.Map) && ad.merge(at, e.Args, s)
	default:
		return false
	}
	ad.expression(at.Part(e.Args[0]), s)
	return true
}

// merge adopts each key in the object that sets it, and a new key in the last object that is written out, or else in the last map that is passed in.
func (ad *adopter) merge(at eval.Expr, args []hclsyntax.Expression, s valueChange) bool {
	keys := make([][]valueChange, len(args))
	var added []model.Entry
	for _, key := range s.keys(model.KeyStep) {
		near := at.Locate(key.step()).Near.Syntax.Range()
		holder := -1
		for i, arg := range args {
			_, isObject := arg.(*hclsyntax.ObjectConsExpr)
			takesNewKeys := key.from.Unset() && !ad.export.isInstalled(at)
			setsKey := !key.from.Unset() && arg.Range().ContainsOffset(near.Start.Byte)
			mayHoldKey := takesNewKeys || setsKey
			if isObject && mayHoldKey {
				holder = i
			}
		}
		switch {
		case holder >= 0:
			keys[holder] = append(keys[holder], key)
		case key.from.Unset():
			added = append(added, model.Entry{Key: key.name(), Value: key.to})
		case key.to.Unset():
			ad.removeMerged(at, args, s, key)
		default:
			ad.trace(at, key, key.step())
		}
	}
	if len(added) > 0 {
		ad.trace(at.Part(lastReference(args)), valueChange{s.path, s.shape, model.MapValue(), model.MapValue(added...), s.inDocument})
	}
	for i, arg := range args {
		if len(keys[i]) > 0 {
			ad.object(at.Part(arg), arg.(*hclsyntax.ObjectConsExpr), keys[i])
		}
	}
	return true
}

func lastReference(args []hclsyntax.Expression) hclsyntax.Expression {
	for _, arg := range slices.Backward(args) {
		if _, isObject := arg.(*hclsyntax.ObjectConsExpr); !isObject {
			return arg
		}
	}
	return args[len(args)-1]
}

// removeMerged takes a key out of each map that is merged in with it.
func (ad *adopter) removeMerged(at eval.Expr, args []hclsyntax.Expression, s, key valueChange) {
	s.from, s.to = model.MapValue(model.Entry{Key: key.name(), Value: key.from}), model.MapValue()
	for _, arg := range args {
		if at.Part(arg).Value().Get(key.name()).Kind() != model.Absent {
			ad.expression(at.Part(arg), s)
		}
	}
}

// lookup adopts into the member that is looked up, or into the default if there is none.
func (ad *adopter) lookup(at eval.Expr, args []hclsyntax.Expression, s valueChange) bool {
	collection, key := at.Part(args[0]), at.Part(args[1]).Value()
	if !key.Scalar() {
		return false
	}
	place := collection.Locate(model.Step{Kind: model.KeyStep, Name: key.Reveal()})
	if place.Value.Kind() == model.Absent && len(args) > 2 {
		ad.expression(at.Part(args[2]), s)
		return true
	}
	return ad.follow(collection, place, s)
}
