package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

func (c *Config) followReference(r referent) trace {
	switch {
	case r.bound != nil:
		return c.followBound(r.bound, r.rest)
	case r.Kind == tfconfig.BuiltInKey:
		return trace{value: cty.DynamicVal}
	case r.Kind == tfconfig.VariableKey:
		return c.followVariable(r)
	case r.Kind == tfconfig.LocalKey && r.given.expr != nil:
		return c.followShared(r.given)
	case r.block == nil:
		return untraceable()
	case r.Kind == tfconfig.CallKey:
		return c.followModule(r)
	}
	return trace{value: cty.DynamicVal, reads: []model.Reference{r.read()}}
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

func (c *Config) followVariable(r referent) trace {
	isRoot := r.in.parent == nil
	if r.given.expr == nil {
		written := r.block.Attributes["default"]
		if isRoot {
			written = c.assignment(r.Block.Name)
		}
		if written == nil {
			return trace{value: cty.DynamicVal, partial: !isRoot && r.in.module.call == nil}
		}
		r.given = spotOf(written, r.in.top).below(r.rest...)
	}
	t := c.followShared(r.given)
	isUnset := isAbsent(t.value) || t.value.IsNull()
	if isUnset && r.block.Attributes["type"] != nil {
		t.value = cty.DynamicVal // the type may give it a default
	}
	t.value = markIf(r.block.IsSet("sensitive"), t.value)
	return t
}

func (c *Config) followModule(r referent) trace {
	called := r.called()
	if picksOutput := len(r.rest) > 0 && r.rest[0].IsNamed(); !picksOutput {
		var all []trace
		for _, name := range called.module.outputNames() {
			all = append(all, c.followShared(called.output(name)))
		}
		return trace{value: cty.DynamicVal, partial: len(all) == 0}.also(all...)
	}
	if r.given.expr == nil {
		return untraceable()
	}
	t := c.followShared(r.given)
	if r.instance.Unknown() {
		return trace{value: cty.DynamicVal}.also(t)
	}
	t.value = markIf(called.module.outputBlock(r.rest[0].Name).IsSet("sensitive"), t.value)
	return t
}
