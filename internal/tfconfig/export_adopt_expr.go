package tfconfig

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/model"
)

func (ad *adopter) expression(at spot, s shift) {
	switch e := at.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		ad.expression(at.at(e.Expression), s)
		return
	case *hclsyntax.ObjectConsExpr:
		if s.isOpen(model.Map) && at.attribute.json == nil {
			ad.object(at, e, s.keys(model.KeyStep))
			return
		}
	case *hclsyntax.TupleConsExpr:
		if s.isOpen(model.List) && at.attribute.json == nil && ad.tuple(at, e, s) {
			return
		}
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) > 0 && !e.ExpandFinal && at.attribute.json == nil && ad.call(at, e, s) {
			return
		}
	}
	if !isLiteral(at.expr) {
		ad.refer(at, s)
	} else if written := fromCty(valueOf(at.expr, nil)); !written.Equal(s.to) && ad.writable(s, at.location()) {
		ad.replace(at, ad.inOwnLayout(written, s))
	}
}

// isOpen reports whether a shift can be made member by member.
func (s shift) isOpen(kind model.Kind) bool {
	return (s.to.Kind() == kind || s.to.Unset()) && (s.from.Kind() == kind || s.from.Unset()) && !s.to.Sensitive() && !s.from.Sensitive()
}

func isLiteral(expr hclsyntax.Expression) bool {
	return len(expr.Variables()) == 0 && len(functionsIn(expr)) == 0
}

func (ad *adopter) replace(at spot, v model.Value) {
	f, old := at.attribute.file, at.expr.Range()
	if at.attribute.json != nil {
		ad.splices = append(ad.splices, splice{f, spanOf(at.attribute.json.Range()), sequenceEscaper.Replace(v.RevealJSON())})
		return
	}
	text, fits := formatHeredoc(at.attribute.textOf(at.expr), v.Reveal())
	if !fits {
		text = f.formatValue(v, f.indentAt(old.Start.Byte))
	}
	ad.splices = append(ad.splices, splice{f, spanOf(old), text})
}

func (ad *adopter) object(at spot, e *hclsyntax.ObjectConsExpr, keys []shift) {
	index := ad.export.config.indexObject(e, at.scope)
	c, r := objectContainer(at.attribute.file, e), newRearrangement()
	var added []string
	for _, key := range keys {
		i, written := index.byKey[key.name()]
		switch {
		case written && key.to.Kind() == model.Absent && isLiteral(e.Items[i].ValueExpr):
			r.removed[i] = true
		case written:
			ad.expression(at.at(e.Items[i].ValueExpr), key)
		case !key.to.Unset() && ad.writable(key, at.location()):
			added = append(added, formatKey(key.name())+" = "+c.file.formatValue(key.to, c.valueIndent()))
		}
	}
	r.add(len(e.Items)-1, added...)
	ad.splices = append(ad.splices, c.rearrange(r)...)
}

func (ad *adopter) tuple(at spot, e *hclsyntax.TupleConsExpr, s shift) bool {
	written := make([]model.Value, len(e.Exprs))
	for i, item := range e.Exprs {
		written[i] = fromCty(ad.export.config.eval(item, at.scope))
	}
	edits, matched := alignItems(written, s)
	if !matched {
		// With an old plan, an earlier export may have written the items already, in another form than the provider's.
		_, givesFrom := writtenPositions(written, s.from.Items())
		_, givesTo := writtenPositions(written, s.to.Items())
		return givesTo && !givesFrom
	}
	c, r := listContainer(at.attribute.file, e), newRearrangement()
	for _, edit := range edits {
		switch {
		case edit.added() && ad.writable(edit.shift, at.location()):
			r.add(edit.position, c.file.formatValue(edit.to, c.valueIndent()))
		case edit.added():
		case edit.to.Kind() == model.Absent && isLiteral(e.Exprs[edit.position]):
			r.removed[edit.position] = true
		default:
			ad.expression(at.at(e.Exprs[edit.position]), edit.shift)
		}
	}
	ad.splices = append(ad.splices, c.rearrange(r)...)
	return true
}

// call adopts into the arguments of the functions that pass them on, and reports whether e is one.
func (ad *adopter) call(at spot, e *hclsyntax.FunctionCallExpr, s shift) bool {
	switch e.Name {
	case "toset", "tolist", "tomap":
	case "jsonencode", "yamlencode":
		from, to, parsed := ad.Parse(s.path, s.from.Reveal(), s.to.Reveal())
		if !parsed || s.from.Sensitive() || s.to.Sensitive() {
			return false
		}
		if from.Equal(to) {
			ad.refuse(s, "only its layout differs, which "+e.Name+" decides, at "+at.location().String())
			return true
		}
		s = shift{path: s.path, from: from, to: to, inDocument: true}
	case "merge":
		return s.isOpen(model.Map) && ad.merge(at, e.Args, s)
	default:
		return false
	}
	ad.expression(at.at(e.Args[0]), s)
	return true
}

// merge adopts each key in the object that sets it, and a new key in the last object that is written out.
func (ad *adopter) merge(at spot, args []hclsyntax.Expression, s shift) bool {
	keys := make([][]shift, len(args))
	for _, key := range s.keys(model.KeyStep) {
		place := at.below(model.Step{Kind: model.KeyStep, Name: key.name()})
		near := ad.export.config.follow(place).near.expr.Range()
		holder := -1
		for i, arg := range args {
			_, isObject := arg.(*hclsyntax.ObjectConsExpr)
			if isObject && (key.from.Unset() || arg.Range().ContainsOffset(near.Start.Byte)) {
				holder = i
			}
		}
		if holder < 0 {
			ad.refer(place, key)
		} else {
			keys[holder] = append(keys[holder], key)
		}
	}
	for i, arg := range args {
		if len(keys[i]) > 0 {
			ad.object(at.at(arg), arg.(*hclsyntax.ObjectConsExpr), keys[i])
		}
	}
	return true
}
