package eval

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

func (c *Config) followReference(s spot, e *hclsyntax.ScopeTraversalExpr) trace {
	steps := slices.Concat(tfconfig.StepsOf(e.Traversal), s.steps)
	if bound := s.scope.lookup(steps[0].Name); bound != nil {
		return c.followBound(bound, steps[1:]).seenFrom(s)
	}
	in := s.scope.in
	t := trace{value: cty.DynamicVal}
	switch sym, rest := symbolOf(steps); sym.kind {
	case variableSymbol:
		t = c.followVariable(in, sym.block.Name, rest)
	case localSymbol:
		t = untraceable()
		if local := in.module.local(sym.block.Name); local != nil {
			t = c.followShared(spotOf(local, in.top).below(rest...))
		}
	case moduleSymbol:
		t = c.followModule(in, sym.block.Name, rest)
	case resourceSymbol:
		t = c.followResource(in, sym.block, rest)
	}
	return t.seenFrom(s)
}

// followBound follows a name that count, for_each, a dynamic block or a for expression binds.
func (c *Config) followBound(bound *scope, steps []model.Step) trace {
	if bound.role == iteratorRole && len(steps) > 0 {
		if steps[0].Name != "value" {
			return c.followKey(bound)
		}
		steps = steps[1:]
	}
	if bound.role == keyRole {
		return c.followKey(bound)
	}
	return c.followShared(bound.member.below(steps...))
}

// followKey reads nothing for the key of a map or list. In a set, the key is the member.
func (c *Config) followKey(bound *scope) trace {
	if m := bound.member; m.expr != nil && c.eval(m.expr, m.scope).Type().IsSetType() {
		return c.followShared(m)
	}
	return trace{value: cty.DynamicVal}
}

func (c *Config) followVariable(in *moduleInstance, name string, steps []model.Step) trace {
	at, given := c.argument(in, name)
	fallback := in.module.variable(name).Attributes["default"]
	switch {
	case in.parent == nil && c.assignment(name) == nil:
		return trace{value: cty.DynamicVal}
	case in.parent == nil:
		at = spotOf(c.assignment(name), in.top)
	case !given && fallback == nil:
		return trace{value: cty.DynamicVal, partial: in.module.call == nil}
	case !given:
		at = spotOf(fallback, in.top)
	}
	t := c.followShared(at.below(steps...))
	if in.module.variable(name).Attributes["type"] != nil && (isAbsent(t.value) || t.value.IsNull()) {
		t.value = cty.DynamicVal // the type may give it a default
	}
	t.value = markIf(in.module.variable(name).IsSet("sensitive"), t.value)
	return t
}

// splitKey takes the instance key off the steps that follow the name of a resource or module.
func splitKey(b *tfconfig.Block, steps []model.Step) (model.Value, []model.Step) {
	keyed := len(steps) > 0 && steps[0].Kind != model.FieldStep
	switch {
	case b.Outlined && !keyed:
		return model.UnknownValue(), steps
	case !b.Outlined && b.Repetition() == nil:
		if keyed && steps[0] == tfconfig.AnyMember {
			steps = steps[1:] // a splat makes a list of one
		}
		return model.Value{}, steps
	case len(steps) == 0 || steps[0] == tfconfig.AnyMember || steps[0].Kind == model.ElementStep:
		return model.UnknownValue(), belowMember(steps)
	}
	text := steps[0].Name
	if steps[0].Kind == model.IndexStep {
		text = strconv.Itoa(steps[0].Index)
	}
	if b.Attributes["count"] != nil || b.Outlined && steps[0].Kind == model.IndexStep {
		return model.NumberValue(text), steps[1:]
	}
	return model.StringValue(text), steps[1:]
}

func (c *Config) followModule(in *moduleInstance, name string, steps []model.Step) trace {
	m := in.module.child(name)
	if m.call == nil {
		return untraceable()
	}
	key, steps := splitKey(m.call, steps)
	child := in.child(name, key)
	if len(steps) > 0 && isNamed(steps[0]) {
		value := m.output(steps[0].Name)
		if value == nil {
			return untraceable()
		}
		t := c.followShared(spotOf(value, child.top).below(steps[1:]...))
		if key.Kind() == model.Unknown {
			return trace{value: cty.DynamicVal}.also(t)
		}
		t.value = markIf(m.block(model.Block{Mode: model.Output, Name: steps[0].Name}).IsSet("sensitive"), t.value)
		return t
	}
	var all []trace
	for _, output := range m.outputNames() {
		if value := m.output(output); value != nil {
			all = append(all, c.followShared(spotOf(value, child.top)))
		}
	}
	return trace{value: cty.DynamicVal, partial: len(all) == 0}.also(all...)
}

func (c *Config) followResource(in *moduleInstance, name model.Block, steps []model.Step) trace {
	b := in.module.block(name)
	if b == nil {
		return untraceable()
	}
	key, steps := splitKey(b, steps)
	// Another resource may name its elements and the parts of its documents differently.
	if end := slices.IndexFunc(steps, func(s model.Step) bool { return s == tfconfig.AnyMember || s.Kind == model.ElementStep || s.InDocument }); end >= 0 {
		steps = steps[:end]
	}
	if len(steps) > 0 && isNamed(steps[0]) {
		steps = slices.Concat([]model.Step{{Kind: model.FieldStep, Name: steps[0].Name}}, steps[1:])
	}
	name.Module = in.module.path
	read := model.Reference{Block: name, Instance: in.address(name, key), Within: in.knownPrefix(), Path: model.NewPath(steps...)}
	return trace{value: cty.DynamicVal, reads: []model.Reference{read}}
}
