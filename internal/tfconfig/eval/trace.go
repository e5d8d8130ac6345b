package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// spot is a place in a value: steps below an expression.
type spot struct {
	attribute *tfconfig.Attribute
	expr      hclsyntax.Expression
	scope     *scope
	steps     []model.Step
}

func spotOf(a *tfconfig.Attribute, s *scope) spot { return spot{attribute: a, expr: a.Expr, scope: s} }

// at returns a spot in another part of the same attribute.
func (s spot) at(expr hclsyntax.Expression, steps ...model.Step) spot {
	s.expr, s.steps = expr, steps
	return s
}

func (s spot) below(steps ...model.Step) spot { return s.at(s.expr, slices.Concat(s.steps, steps)...) }

// through returns the spot that is reached from expr by first, and then by s's own steps.
func (s spot) through(expr hclsyntax.Expression, first ...model.Step) spot {
	return s.at(expr, slices.Concat(first, s.steps)...)
}

// reference returns the steps of a reference at s, followed by s's own steps.
func (s spot) reference(e *hclsyntax.ScopeTraversalExpr) []model.Step {
	return slices.Concat(tfconfig.StepsOf(e.Traversal), s.steps)
}

func (s spot) location() model.Location { return s.attribute.Location(s.expr) }

// trace is what was found by following a path into the configuration.
type trace struct {
	value cty.Value
	reads []model.Reference
	// partial is set where reads may lack entries.
	partial bool
	// source is the narrowest expression, within the block that was asked about, that is sure to give the value.
	source model.Location
	// near is that expression.
	near spot
	// origin is the same, followed through locals, variables and outputs as well. It has no
	// expression where the path ends at a block, or at an argument that is not there.
	origin spot
	// indirect is set where origin lies beyond such a reference.
	indirect bool
}

func untraceable() trace { return trace{value: cty.DynamicVal, partial: true} }

// reached reports whether the whole path was followed.
func (t trace) reached() bool { return t.origin.expr != nil && len(t.origin.steps) == 0 }

// isPresent reports whether the value is sure to be there, though it may be unknown.
func (t trace) isPresent() bool {
	if isAbsent(t.value) {
		return false
	}
	return t.value.IsKnown() || t.reached()
}

// also returns t with the reads of others added.
func (t trace) also(others ...trace) trace {
	t.reads = slices.Clip(t.reads) // the slice may belong to a cached trace
	for _, other := range others {
		t.reads, t.partial = append(t.reads, other.reads...), t.partial || other.partial
	}
	return t
}

func distinctReads(reads []model.Reference) []model.Reference {
	if len(reads) < 2 {
		return reads
	}
	type key struct {
		block        model.Block
		instance     model.Address
		within, path string
	}
	seen := make(map[key]bool, len(reads))
	return slices.DeleteFunc(slices.Clone(reads), func(r model.Reference) bool {
		k := key{r.Block, r.Instance, r.Within, r.Path.String()}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// spotKey is a spot as the key of a cache.
type spotKey struct {
	scopedExpr
	steps string
}

func (s spot) key() spotKey {
	return spotKey{scopedExpr{s.expr, s.scope}, model.NewPath(s.steps...).String()}
}

// valueAt returns the value at a spot, as far as evaluating its whole expression shows it.
func (c *Config) valueAt(s spot) cty.Value { return descend(c.eval(s.expr, s.scope), s.steps) }

// maxSteps ends references that feed themselves with ever longer paths.
const maxSteps = 64

// followShared is follow for a spot that many paths lead to. It remembers the result, and ends cycles.
func (c *Config) followShared(s spot) trace {
	if len(s.steps) > maxSteps {
		s.steps = []model.Step{tfconfig.AnyMember}
	}
	s.scope = c.outermost(s.expr, s.scope)
	return c.traces.GetRecursive(s.key(), trace{value: cty.DynamicVal}, func() trace {
		t := c.follow(s)
		t.reads = distinctReads(t.reads)
		return t
	})
}

// follow narrows a spot as far as it can. The value of the whole expression
// wins where it is known, because it has been through the conversions on the way.
func (c *Config) follow(s spot) trace {
	t := c.narrow(s)
	whole := c.valueAt(s)
	if isAbsent(whole) || whole.IsKnown() {
		t.value = whole
	} else {
		t.value = markIf(whole.IsMarked(), t.value)
	}
	return t
}

// stop returns the trace that ends at s, and reads what the others read.
func (s spot) stop(others ...trace) trace {
	return trace{value: cty.DynamicVal, source: s.location(), near: s, origin: s}.also(others...)
}

func (c *Config) narrow(s spot) trace {
	switch e := s.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return c.follow(s.through(e.Expression))
	case *hclsyntax.TemplateWrapExpr:
		return c.follow(s.through(e.Wrapped))
	case *hclsyntax.ScopeTraversalExpr:
		return c.followReference(c.resolve(s.scope, s.reference(e))).seenFrom(s)
	case *hclsyntax.RelativeTraversalExpr:
		return c.narrow(s.through(e.Source, tfconfig.StepsOf(e.Traversal)...)).seenFrom(s)
	case *hclsyntax.IndexExpr:
		return c.narrow(s.through(e.Collection, tfconfig.KeyStep(c.eval(e.Key, s.scope)))).seenFrom(s).also(c.follow(s.at(e.Key)))
	case *hclsyntax.SplatExpr:
		return c.followSplat(s, e)
	case *hclsyntax.ConditionalExpr:
		return c.followConditional(s, e)
	case *hclsyntax.ObjectConsExpr:
		return c.followObject(s, e)
	case *hclsyntax.TupleConsExpr:
		return c.followTuple(s, e)
	case *hclsyntax.ForExpr:
		return c.followFor(s, e)
	case *hclsyntax.FunctionCallExpr:
		return c.followCall(s, e)
	}
	return s.stop(c.followEach(s, operands(s.expr))...)
}

// seenFrom returns t as the trace of the reference at s.
func (t trace) seenFrom(s spot) trace {
	endsInReference := t.origin.expr != nil && t.origin.attribute == s.attribute && t.origin.expr.Range().Overlaps(s.expr.Range())
	if t.origin.expr == nil || endsInReference {
		t.origin = s
	} else {
		t.indirect = true
	}
	t.source, t.near = s.location(), s
	return t
}

// followEach follows the same steps below each of several expressions.
func (c *Config) followEach(s spot, exprs []hclsyntax.Expression, steps ...model.Step) []trace {
	traces := make([]trace, 0, len(exprs))
	for _, expr := range exprs {
		if _, constant := expr.(*hclsyntax.LiteralValueExpr); !constant && expr != nil {
			traces = append(traces, c.followShared(s.at(expr, steps...)))
		}
	}
	return traces
}

// operands returns the parts of an expression that uses all of each.
func operands(expr hclsyntax.Expression) []hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		return e.Parts
	case *hclsyntax.TemplateJoinExpr:
		return []hclsyntax.Expression{e.Tuple}
	case *hclsyntax.BinaryOpExpr:
		return []hclsyntax.Expression{e.LHS, e.RHS}
	case *hclsyntax.UnaryOpExpr:
		return []hclsyntax.Expression{e.Val}
	case *hclsyntax.ObjectConsKeyExpr:
		if e.ForceNonLiteral || hcl.ExprAsKeyword(e.Wrapped) == "" {
			return []hclsyntax.Expression{e.Wrapped}
		}
	}
	return nil
}

func (c *Config) followConditional(s spot, e *hclsyntax.ConditionalExpr) trace {
	condition := c.followShared(s.at(e.Condition))
	chosen := e.TrueResult
	switch fromCty(condition.value).Reveal() {
	case "true":
	case "false":
		chosen = e.FalseResult
	default:
		return s.stop(condition, c.follow(s.through(e.TrueResult)), c.follow(s.through(e.FalseResult)))
	}
	return c.follow(s.through(chosen)).also(condition)
}

func (c *Config) followSplat(s spot, e *hclsyntax.SplatExpr) trace {
	path := []model.Step{tfconfig.AnyMember}
	if len(s.steps) > 0 && s.steps[0].Kind == model.IndexStep && isOrdered(c.eval(e.Source, s.scope).Type()) {
		path[0] = s.steps[0]
	}
	if each, ok := e.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == hclsyntax.Expression(e.Item) {
		path = slices.Concat(path, tfconfig.StepsOf(each.Traversal), belowMember(s.steps))
	}
	return s.stop(c.followShared(s.at(e.Source, path...)), c.narrow(s.at(e.Each)))
}

// belowMember returns the steps that remain once a member of a collection is picked.
func belowMember(steps []model.Step) []model.Step { return steps[min(1, len(steps)):] }

// followFor binds the loop's names to the one member that gives the wanted key, or else to any member.
func (c *Config) followFor(s spot, e *hclsyntax.ForExpr) trace {
	key, step, below := cty.DynamicVal, tfconfig.AnyMember, belowMember(s.steps)
	keepsKeys := e.KeyVar != "" && e.KeyExpr != nil && hcl.ExprAsKeyword(e.KeyExpr) == e.KeyVar
	collection := c.eval(e.CollExpr, s.scope)
	if keepsKeys && len(s.steps) > 0 && s.steps[0].IsNamed() && isMapping(collection.Type()) {
		key, step = cty.StringVal(s.steps[0].Name), s.steps[0]
	}
	if e.Group {
		below = nil
	}
	inner, member := s, s.at(e.CollExpr, step)
	inner.scope = s.scope.bind(e.ValVar, valueRole, orUnknown(descend(collection, member.steps)), member)
	if e.KeyVar != "" {
		inner.scope = inner.scope.bind(e.KeyVar, keyRole, key, member)
	}
	t := s.stop(c.followEach(inner, []hclsyntax.Expression{e.KeyExpr, e.CondExpr})...).also(c.narrow(inner.at(e.ValExpr, below...)))
	if len(t.reads) == 0 && step == tfconfig.AnyMember {
		// The body uses nothing of the members, yet their number counts.
		return t.also(c.followShared(s.at(e.CollExpr)))
	}
	return t
}
