package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// objectIndex finds the items of an object constructor by key.
type objectIndex struct {
	byKey map[string]int
	// unsure lists the keys and values of the items whose keys are unknown.
	unsure []hclsyntax.Expression
}

func (c *Config) indexObject(e *hclsyntax.ObjectConsExpr, s *scope) objectIndex {
	return c.objects.Get(scopedExpr{e, c.outermost(e, s)}, func() objectIndex {
		index := objectIndex{byKey: make(map[string]int, len(e.Items))}
		for i, item := range e.Items {
			if key := fromCty(c.eval(item.KeyExpr, s)); key.HoldsUnknown() {
				index.unsure = append(index.unsure, item.KeyExpr, item.ValueExpr)
			} else {
				index.byKey[key.Reveal()] = i
			}
		}
		return index
	})
}

func (c *Config) followObject(s spot, e *hclsyntax.ObjectConsExpr) trace {
	if len(s.steps) == 0 || s.steps[0] == tfconfig.AnyMember {
		t := s.stop()
		var parts []trace
		for _, item := range e.Items {
			parts = append(parts, c.narrow(s.at(item.KeyExpr)), c.narrow(s.at(item.ValueExpr, belowMember(s.steps)...)))
		}
		if len(s.steps) == 0 {
			t.value = c.knownItems(e, s.scope)
		}
		return t.also(parts...)
	}
	step := s.steps[0]
	if !step.IsNamed() {
		// JSON syntax and policy documents write a list of one object as that object.
		t := c.follow(s.at(e, s.steps[1:]...))
		if step.Kind == model.IndexStep && step.Index == 0 {
			return t
		}
		return s.stop(t)
	}
	index := c.indexObject(e, s.scope)
	if i, found := index.byKey[step.Name]; found {
		return c.follow(s.at(e.Items[i].ValueExpr, s.steps[1:]...)).also(c.narrow(s.at(e.Items[i].KeyExpr)))
	}
	t := s.stop(c.followEach(s, index.unsure)...)
	if len(index.unsure) == 0 {
		t.value = absent
	}
	return t
}

// knownItems evaluates an object item by item, so that one that fails does not spoil the others.
func (c *Config) knownItems(e *hclsyntax.ObjectConsExpr, s *scope) cty.Value {
	index := c.indexObject(e, s)
	if c.eval(e, s).IsKnown() || len(index.unsure) > 0 {
		return cty.DynamicVal
	}
	fields := make(map[string]cty.Value, len(index.byKey))
	for key, i := range index.byKey {
		fields[key] = c.eval(e.Items[i].ValueExpr, s)
	}
	return cty.ObjectVal(fields)
}

func (c *Config) followTuple(s spot, e *hclsyntax.TupleConsExpr) trace {
	if len(s.steps) == 0 || s.steps[0] == tfconfig.AnyMember {
		return s.stop(c.followEach(s, e.Exprs, belowMember(s.steps)...)...)
	}
	position := s.steps[0].Index
	missing := position < 0 || position >= len(e.Exprs)
	if s.steps[0].Kind != model.IndexStep {
		position, missing = c.identifyItems(e, s.scope).Find(s.steps[0])
	}
	if position >= 0 && !missing {
		return c.follow(s.at(e.Exprs[position], s.steps[1:]...))
	}
	// An element that is gone may be the old value of any item.
	t := s.stop(c.followShared(s.at(e, tfconfig.AnyMember).below(s.steps[1:]...)))
	if missing {
		t.value = absent
	}
	return t
}

func (c *Config) identifyItems(e *hclsyntax.TupleConsExpr, s *scope) *match.Identities {
	return c.tuples.Get(scopedExpr{e, c.outermost(e, s)}, func() *match.Identities {
		values := make([]model.Value, len(e.Exprs))
		for i, item := range e.Exprs {
			values[i] = fromCty(c.eval(item, s))
		}
		return match.Identify(values)
	})
}

func (c *Config) followCall(s spot, e *hclsyntax.FunctionCallExpr) trace {
	if len(e.Args) == 0 || e.ExpandFinal {
		return s.stop(c.followEach(s, e.Args)...)
	}
	first, deeper := e.Args[0], len(s.steps) > 0
	switch e.Name {
	case "tomap", "nonsensitive":
		return c.follow(s.through(first))
	case "sensitive", "try", "coalesce", "coalescelist":
		return s.stop(c.followEach(s, e.Args, s.steps...)...)
	case "jsonencode", "yamlencode":
		if deeper {
			return c.follow(s.at(first, outOfDocument(s.steps)...))
		}
	case "merge":
		if deeper && s.steps[0].IsNamed() {
			return c.followMerge(s, e.Args)
		}
		return s.stop(c.followEach(s, e.Args, s.steps...)...)
	case "lookup", "element":
		if len(e.Args) > 1 {
			return c.followLookup(s, e)
		}
	case "one":
		return s.stop(c.follow(s.through(first, tfconfig.AnyMember)))
	case "concat", "setunion", "toset", "tolist", "distinct", "compact", "sort", "reverse":
		if deeper {
			return c.followUnion(s, e.Args)
		}
	case "values":
		return s.stop(c.followShared(s.at(first, tfconfig.AnyMember).below(belowMember(s.steps)...)))
	}
	return s.stop(c.followEach(s, e.Args)...)
}

func outOfDocument(steps []model.Step) []model.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].InDocument = false
	}
	return steps
}

// followMerge looks for a key from the last argument to the first. An argument that
// lacks the key still counts as read, because it may have had the key before this plan.
func (c *Config) followMerge(s spot, args []hclsyntax.Expression) trace {
	var passed []trace
	sure := true
	for _, arg := range slices.Backward(args) {
		t, key := c.follow(s.through(arg)), c.follow(s.at(arg, s.steps[0]))
		present := key.isPresent()
		switch {
		case present && sure:
			return t.also(passed...)
		case present:
			return s.stop(append(passed, t)...)
		}
		passed, sure = append(passed, t), sure && isAbsent(key.value)
	}
	if i := slices.IndexFunc(passed, func(t trace) bool { return !t.indirect }); sure && i >= 0 {
		return passed[i].also(passed...)
	}
	t := s.stop(passed...)
	if sure {
		t.value = absent
	}
	return t
}

func (c *Config) followLookup(s spot, e *hclsyntax.FunctionCallExpr) trace {
	step := tfconfig.KeyStep(c.eval(e.Args[1], s.scope))
	if e.Name == "element" && isAbsent(descend(c.eval(e.Args[0], s.scope), []model.Step{step})) {
		step = tfconfig.AnyMember // the index wraps around
	}
	return s.stop(c.followEach(s, e.Args[2:], s.steps...)...).also(c.narrow(s.through(e.Args[0], step)), c.follow(s.at(e.Args[1])))
}

// followUnion looks for an element among collections whose members come out in another order.
func (c *Config) followUnion(s spot, args []hclsyntax.Expression) trace {
	if s.steps[0].Kind == model.IndexStep {
		return s.stop(c.followEach(s, args, slices.Concat([]model.Step{tfconfig.AnyMember}, s.steps[1:])...)...)
	}
	var passed []trace
	missing := true
	for _, arg := range args {
		t := c.follow(s.through(arg))
		isFound := t.reached() && !isAbsent(t.value) && t.value.IsKnown()
		if isFound || len(args) == 1 {
			return t
		}
		passed, missing = append(passed, t), missing && isAbsent(t.value)
	}
	t := s.stop(passed...)
	if missing {
		t.value = absent
	}
	return t
}
