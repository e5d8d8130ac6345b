package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// body is one instance of a block.
type body struct {
	block *tfconfig.Block
	scope *scope
}

func (c *Config) traceBody(b body, steps []model.Step) trace {
	if len(steps) == 0 {
		return c.traceWholeBody(b)
	}
	name := steps[0].Name
	if a := b.block.Attributes[name]; a != nil {
		t := c.follow(spotOf(a, b.scope).below(steps[1:]...))
		if t.source.File == "" {
			t.source = b.block.Location()
		}
		return t
	}
	if b.block.Writes(name) {
		return c.traceNested(c.expansions.Get(expansionKey{b, name}, func() *expansion { return c.expand(b, name) }), steps[1:])
	}
	return trace{value: absent, source: b.block.Location()}
}

func (c *Config) traceWholeBody(b body) trace {
	fields := map[string]cty.Value{}
	var parts []trace
	for _, name := range b.block.MemberNames() {
		part := c.traceBody(b, []model.Step{{Kind: model.FieldStep, Name: name}})
		fields[name], parts = orUnknown(part.value), append(parts, part)
	}
	if _, isResource := tfconfig.ResourceModes[b.block.Kind]; isResource && b.block.Repetition() != nil {
		parts = append(parts, c.followShared(spotOf(b.block.Repetition(), b.scope.in.top)))
	}
	return trace{value: cty.ObjectVal(fields), source: b.block.Location(), partial: b.block.Outlined}.also(parts...)
}

// expansion is the nested blocks of one type, with dynamic blocks expanded.
type expansion struct {
	bodies []body
	// open is set where the members of a for_each are unknown. One body then stands for them all.
	open bool
	// generators has what the for_each arguments read.
	generators trace

	whole      *trace
	identities *match.Identities
	// anyBody remembers the traces of paths through any of the bodies.
	anyBody tfconfig.Cache[string, trace]
}

type expansionKey struct {
	body
	kind string
}

func (c *Config) expand(parent body, kind string) *expansion {
	nested := parent.block.Nested(kind)
	x := &expansion{generators: trace{value: cty.DynamicVal, source: nested[0].Location()}}
	for _, b := range nested {
		if forEach := b.Attributes["for_each"]; b.IsDynamic() && forEach != nil {
			c.generate(x, b, spotOf(forEach, parent.scope))
		} else {
			x.bodies = append(x.bodies, body{b, parent.scope})
		}
	}
	return x
}

func (c *Config) generate(x *expansion, dynamic *tfconfig.Block, forEach spot) {
	t := c.followShared(forEach)
	x.generators = x.generators.also(t)
	members, marks := orUnknown(t.value).Unmark()
	if !members.IsKnown() || members.IsNull() || !members.CanIterateElements() {
		x.addAny(dynamic, forEach)
		return
	}
	for key, value := range members.Elements() {
		x.add(dynamic, forEach, key.WithMarks(marks), value.WithMarks(marks))
	}
}

// addAny adds one body that stands for all those of a dynamic block.
func (x *expansion) addAny(dynamic *tfconfig.Block, forEach spot) {
	x.open = true
	x.add(dynamic, forEach, cty.DynamicVal, cty.DynamicVal)
}

func (x *expansion) add(dynamic *tfconfig.Block, forEach spot, key, value cty.Value) {
	iterator := dynamic.Produces()
	if a := dynamic.Attributes["iterator"]; a != nil {
		iterator = hcl.ExprAsKeyword(a.Expr)
	}
	x.bodies = append(x.bodies, body{dynamic.First("content"), forEach.scope.bindIterator(iterator, key, value, forEach)})
}

func (c *Config) traceNested(x *expansion, steps []model.Step) trace {
	if len(steps) == 0 {
		return c.traceAllBodies(x)
	}
	position, missing, below := -1, len(x.bodies) == 0, steps[1:]
	switch step := steps[0]; {
	case x.open:
	case step.Kind == model.IndexStep:
		position, missing = step.Index, step.Index >= len(x.bodies)
	case step.Kind == model.FieldStep && len(x.bodies) == 1:
		position, below = 0, steps // a block of which there can only be one has no index
	case !missing:
		c.traceAllBodies(x)
		position, _ = x.identities.Find(step)
	}
	switch {
	case missing:
		t := x.generators
		t.value = absent
		return t
	case position >= 0:
		return c.traceBody(x.bodies[position], below)
	}
	return x.anyBody.Get(model.NewPath(below...).String(), func() trace { return c.traceAnyBody(x, below) })
}

func (c *Config) traceAllBodies(x *expansion) trace {
	if x.whole == nil {
		parts, values := make([]trace, len(x.bodies)), make([]cty.Value, len(x.bodies))
		for i, b := range x.bodies {
			parts[i] = c.traceWholeBody(b)
			values[i] = parts[i].value
		}
		whole := x.generators.also(parts...)
		if whole.reads = distinctReads(whole.reads); !x.open {
			whole.value = cty.TupleVal(values)
		}
		x.whole, x.identities = &whole, match.Identify(fromCty(cty.TupleVal(values)).Items())
	}
	return *x.whole
}

// traceAnyBody follows steps below a block that cannot be told from its siblings.
func (c *Config) traceAnyBody(x *expansion, steps []model.Step) trace {
	parts, nowhere := make([]trace, len(x.bodies)), len(steps) > 0
	for i, b := range x.bodies {
		parts[i] = c.traceBody(b, steps)
		nowhere = nowhere && isAbsent(parts[i].value)
	}
	t := x.generators.also(parts...)
	if t.reads = distinctReads(t.reads); nowhere {
		t.value = absent
	}
	return t
}
