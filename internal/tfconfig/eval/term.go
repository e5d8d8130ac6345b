package eval

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// term is the formula of one expression. A part that reads no input stands for its value, and a
// reference for what it names. So layout, comments, renames and moves into a local change nothing.
//
// Baselines store the digests. Whoever changes how they are made must make older ones read as unrecorded.
type term struct {
	digest          model.Digest
	inputs          []model.InputRead
	secret, partial bool
	// isFixed is set where the value is known, and the same whatever the inputs are.
	isFixed bool
}

func combine(label string, parts ...term) term {
	var whole term
	sum := sha256.New()
	sum.Write([]byte(label + "\x00"))
	for _, part := range parts {
		sum.Write(part.digest[:])
		whole.secret, whole.partial = whole.secret || part.secret, whole.partial || part.partial
		for _, input := range part.inputs {
			if !slices.ContainsFunc(whole.inputs, func(other model.InputRead) bool { return other.Source == input.Source }) {
				whole.inputs = append(whole.inputs, input)
			}
		}
	}
	whole.digest = model.Digest(sum.Sum(nil))
	return whole
}

func labelled(labels ...string) term {
	parts := make([]term, len(labels))
	for i, label := range labels {
		parts[i] = combine(label)
	}
	return combine("labels", parts...)
}

// missing stands for something that is not at hand.
func missing(steps []model.Step) term {
	t := stepsTerm(steps)
	t.partial = true
	return t
}

// stepsTerm is the same for .name and ["name"].
func stepsTerm(steps []model.Step) term {
	labels := make([]string, len(steps))
	for i, step := range steps {
		if labels[i] = step.Name; step.Kind == model.IndexStep {
			labels[i] = "#" + strconv.Itoa(step.Index)
		}
	}
	return labelled(labels...)
}

// unfinished is the term of a reference that leads in a circle.
var unfinished = missing(nil)

func (c *Config) term(s spot) term {
	if len(s.steps) > maxSteps {
		return unfinished
	}
	s.scope = c.outermost(s.expr, s.scope)
	return c.terms.GetRecursive(s.key(), unfinished, func() (t term) {
		if inner, isAlias := c.unwrap(s); isAlias {
			t = c.term(inner)
		} else {
			t = c.writtenTerm(s)
		}
		if len(t.inputs) > 0 || isInstanceKey(s) {
			return t
		}
		if value := c.plan.Secrets.Mark(fromCty(c.valueAt(s))); !value.HoldsUnknown() {
			return term{digest: value.Digest(), secret: value.HoldsSecret() || value.HoldsCredential(), isFixed: true}
		}
		return t
	})
}

// isInstanceKey reports whether s is each.key or count.index, which the address already tells. Leaving their
// values out gives all instances of a block one formula, which takes less room in the baseline.
func isInstanceKey(s spot) bool {
	e, isReference := s.expr.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || s.scope.lookup(e.Traversal.RootName()) == nil {
		return false
	}
	name := model.NewPath(tfconfig.StepsOf(e.Traversal)...).String()
	return name == "each.key" || name == "count.index"
}

// fixedValue returns the value of an expression that reads no input, and else unknown.
func (c *Config) fixedValue(s spot) cty.Value {
	if len(c.term(s).inputs) > 0 {
		return cty.DynamicVal
	}
	return c.valueAt(s)
}

// unwrap returns another spot that has the same value whatever the inputs are, if s only passes that value on.
func (c *Config) unwrap(s spot) (inner spot, isAlias bool) {
	switch e := s.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.through(e.Expression), true
	case *hclsyntax.TemplateWrapExpr:
		return s.through(e.Wrapped), true
	case *hclsyntax.RelativeTraversalExpr:
		return s.through(e.Source, tfconfig.StepsOf(e.Traversal)...), true
	case *hclsyntax.ScopeTraversalExpr:
		return c.aliasOf(c.resolve(s.scope, s.reference(e)))
	case *hclsyntax.IndexExpr:
		key := tfconfig.KeyStep(c.fixedValue(s.at(e.Key)))
		return s.through(e.Collection, key), key != tfconfig.AnyMember
	case *hclsyntax.ConditionalExpr:
		chosen := map[string]hclsyntax.Expression{"true": e.TrueResult, "false": e.FalseResult}[fromCty(c.fixedValue(s.at(e.Condition))).Reveal()]
		return s.through(chosen), chosen != nil
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) == 1 && slices.Contains([]string{"tomap", "sensitive", "nonsensitive"}, e.Name) {
			return s.through(e.Args[0]), true
		}
	}
	if len(s.steps) == 0 || !s.steps[0].IsNamed() {
		return s, false
	}
	member, found := c.membersOf(s.at(s.expr))[s.steps[0].Name]
	return member.below(s.steps[1:]...), found && member.expr != s.expr
}

// membersOf returns where each key of a map, object or document is written, or nil if an input may decide on the keys.
func (c *Config) membersOf(s spot) map[string]spot {
	if len(s.steps) > maxSteps {
		return nil
	}
	shared := s
	shared.scope = c.outermost(s.expr, s.scope)
	return c.members.GetRecursive(shared.key(), nil, func() map[string]spot { return c.findMembers(s) })
}

func (c *Config) findMembers(s spot) map[string]spot {
	whole := fromCty(c.fixedValue(s))
	// A known member stands for its value, but an unknown one needs its own expression.
	if whole.Kind() != model.Map || whole.HoldsUnknown() {
		if written := c.writtenMembers(s); written != nil || whole.Kind() != model.Map {
			return written
		}
	}
	members := map[string]spot{}
	for _, e := range whole.Entries() {
		members[e.Key] = s.below(model.Step{Kind: model.KeyStep, Name: e.Key})
	}
	return members
}

func (c *Config) writtenMembers(s spot) map[string]spot {
	members := map[string]spot{}
	if inner, isAlias := c.unwrap(s); isAlias {
		return c.membersOf(inner)
	}
	call, _ := s.expr.(*hclsyntax.FunctionCallExpr)
	object, _ := s.expr.(*hclsyntax.ObjectConsExpr)
	switch {
	case len(s.steps) > 0:
		return nil
	case object != nil:
		for _, item := range object.Items {
			key := fromCty(c.fixedValue(s.at(item.KeyExpr)))
			if !key.Scalar() || key.Sensitive() {
				return nil
			}
			members[key.Reveal()] = s.at(item.ValueExpr)
		}
	case call == nil || call.ExpandFinal || !slices.Contains([]string{"merge", "jsonencode", "yamlencode"}, call.Name):
		return nil
	default:
		for _, arg := range call.Args {
			added := c.membersOf(s.at(arg))
			if added == nil {
				return nil
			}
			maps.Copy(members, added)
		}
	}
	return members
}

// operators has the text that stands for each operator in a digest.
var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!", hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=", hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%", hclsyntax.OpNegate: "-",
}

// writtenTerm combines the terms of an expression's parts.
func (c *Config) writtenTerm(s spot) term {
	var t term
	switch e := s.expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return c.referenceTerm(s.scope, s.reference(e))
	case *hclsyntax.FunctionCallExpr:
		t = c.callTerm(s.at(e), e)
	case *hclsyntax.ForExpr:
		inner := s.at(e)
		inner.scope = s.scope.bind(e.ValVar, valueRole, cty.DynamicVal, spot{}).bind(e.KeyVar, keyRole, cty.DynamicVal, spot{})
		loop := combine("for "+e.KeyVar+","+e.ValVar+" "+strconv.FormatBool(e.Group), c.termsOf(inner, e.KeyExpr, e.ValExpr, e.CondExpr)...)
		t = combine("in", c.term(s.at(e.CollExpr)), loop)
	default:
		label, parts := partsOf(s.expr)
		t = combine(label, c.termsOf(s, parts...)...)
	}
	if len(s.steps) > 0 {
		t = combine("part", t, stepsTerm(s.steps))
	}
	return t
}

func (c *Config) termsOf(s spot, exprs ...hclsyntax.Expression) []term {
	terms := make([]term, len(exprs))
	for i, expr := range exprs {
		if expr != nil {
			terms[i] = c.term(s.at(expr))
		}
	}
	return terms
}

func partsOf(expr hclsyntax.Expression) (label string, parts []hclsyntax.Expression) {
	switch e := expr.(type) {
	case *hclsyntax.BinaryOpExpr:
		return operators[e.Op], operands(e)
	case *hclsyntax.UnaryOpExpr:
		return operators[e.Op], operands(e)
	case *hclsyntax.ConditionalExpr:
		return "if", []hclsyntax.Expression{e.Condition, e.TrueResult, e.FalseResult}
	case *hclsyntax.IndexExpr:
		return "index", []hclsyntax.Expression{e.Collection, e.Key}
	case *hclsyntax.SplatExpr:
		return "splat", []hclsyntax.Expression{e.Source, e.Each}
	case *hclsyntax.TupleConsExpr:
		return "tuple", e.Exprs
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			parts = append(parts, item.KeyExpr, item.ValueExpr)
		}
		return "object", parts
	}
	return "text", operands(expr)
}
