package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

type scopedExpr struct {
	expr  hclsyntax.Expression
	scope *scope
}

// uses is the references and functions in an expression.
type uses struct {
	references [][]model.Step
	functions  map[string]function.Function
	splat      bool
}

func (c *Config) usesOf(expr hclsyntax.Expression) *uses {
	return c.uses.Get(expr, func() *uses {
		u := &uses{functions: c.library.For(expr), splat: tfconfig.AnyNode(expr, isSplat)}
		if c.seeksSecrets {
			u.functions["nonsensitive"] = nonsensitive
		}
		for _, traversal := range expr.Variables() {
			u.references = append(u.references, tfconfig.StepsOf(traversal))
		}
		return u
	})
}

func (u *uses) has(name string) bool {
	return slices.ContainsFunc(u.references, func(steps []model.Step) bool { return steps[0].Name == name })
}

// outermost returns the widest scope that gives expr the same meaning, so that instances share the work on it.
func (c *Config) outermost(expr hclsyntax.Expression, s *scope) *scope {
	for s.outer != nil && !c.usesOf(expr).has(s.name) {
		s = s.outer
	}
	return s
}

// eval returns an expression's value. What fails, or depends on itself, is unknown.
func (c *Config) eval(expr hclsyntax.Expression, s *scope) cty.Value {
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok {
		return literal.Val
	}
	s = c.outermost(expr, s)
	return c.evaluated.GetRecursive(scopedExpr{expr, s}, cty.DynamicVal, func() cty.Value {
		uses := c.usesOf(expr)
		if uses.splat {
			expr = c.withSharedParts(expr, s)
		}
		return valueOf(expr, c.context(uses, s))
	})
}

func valueOf(expr hcl.Expression, ctx *hcl.EvalContext) (v cty.Value) {
	defer func() {
		// cty panics on some mixes of marks and unknown types that an engine, which has real types, never makes.
		if recover() != nil {
			v = cty.DynamicVal
		}
	}()
	v, diags := expr.Value(ctx)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return v
}

// context holds the values of just those names that an expression uses.
func (c *Config) context(u *uses, s *scope) *hcl.EvalContext {
	names, outputs := namespace{}, map[tfconfig.Key]string{}
	for _, reference := range u.references {
		key, rest := tfconfig.KeyIn(reference)
		switch bound := s.lookup(reference[0].Name); {
		case bound != nil:
			names.put(reference[:1], bound.value)
		case key.Kind == tfconfig.BuiltInKey:
			names.put(reference[:1], c.builtIn(s.in, reference[0].Name))
		default:
			wanted := valueKey{Key: key}
			if key.Kind == tfconfig.CallKey {
				wanted.output = s.in.module.child(key.Block.Name).outputIn(rest)
				if other, seen := outputs[key]; seen && other != wanted.output {
					wanted.output = ""
				}
				outputs[key] = wanted.output
			}
			value := s.in.values.GetRecursive(wanted, cty.DynamicVal, func() cty.Value { return c.declaredValue(s.in, wanted) })
			names.put(reference[:len(reference)-len(rest)], value)
		}
	}
	return &hcl.EvalContext{Variables: names.values(), Functions: u.functions}
}

// builtIn returns the value of a name that the language provides, such as path.
func (c *Config) builtIn(in *moduleInstance, name string) cty.Value {
	known := func(text string) cty.Value {
		if text == "" {
			return cty.UnknownVal(cty.String)
		}
		return cty.StringVal(text)
	}
	switch name {
	case "path":
		return cty.ObjectVal(map[string]cty.Value{"module": known(in.module.written.Dir()), "root": known("."), "cwd": known("")})
	case "terraform", "tofu":
		return cty.ObjectVal(map[string]cty.Value{"workspace": known(c.workspace), "applying": cty.UnknownVal(cty.Bool)})
	}
	return cty.DynamicVal
}

// namespace is a tree of names under construction. A name has a value or further names.
type namespace struct {
	value cty.Value
	names map[string]*namespace
}

func (n *namespace) put(path []model.Step, value cty.Value) {
	for _, step := range path {
		if n.names == nil {
			n.names = map[string]*namespace{}
		}
		if n.names[step.Name] == nil {
			n.names[step.Name] = &namespace{}
		}
		n = n.names[step.Name]
	}
	n.value = value
}

func (n *namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n.names))
	for name, below := range n.names {
		if values[name] = below.value; isAbsent(below.value) {
			values[name] = cty.ObjectVal(below.values())
		}
	}
	return values
}

// valueKey names a declaration whose value is wanted, and for a module call the only output that is wanted, if any.
// Modules may feed each other, so asking for all outputs would find cycles where there are none.
type valueKey struct {
	tfconfig.Key
	output string
}

func (c *Config) declaredValue(in *moduleInstance, wanted valueKey) cty.Value {
	switch name := wanted.Block.Name; wanted.Kind {
	case tfconfig.VariableKey:
		declared, given := in.module.variable(name), c.givenValue(in, name)
		if c.seeksSecrets && declared.IsSet("ephemeral") && !isAbsent(given) {
			return markIf(true, given)
		}
		return asDeclared(declared, given)
	case tfconfig.LocalKey:
		if local := in.module.local(name); local != nil {
			return c.eval(local.Expr, in.top)
		}
	case tfconfig.CallKey:
		return c.instances(in, in.module.child(name).call, func(key model.Value) cty.Value {
			return c.outputs(in.child(name, key), wanted.output)
		})
	case tfconfig.BlockKey:
		return c.instances(in, in.module.block(wanted.Block), func(key model.Value) cty.Value {
			return c.desired(in.address(wanted.Block, key))
		})
	}
	return cty.DynamicVal
}

// instances returns a resource or module as a reference sees it: one value, a tuple or an object of them.
func (c *Config) instances(in *moduleInstance, b *tfconfig.Block, value func(key model.Value) cty.Value) cty.Value {
	if b == nil || b.Outlined {
		return cty.DynamicVal
	}
	if b.Repetition() == nil {
		switch c.hasInstance(in, b, model.Value{}) {
		case model.Written:
			return value(model.Value{})
		case model.NotWritten: // by OpenTofu's enabled = false
			return cty.NullVal(cty.DynamicPseudoType)
		default:
			return cty.DynamicVal
		}
	}
	keys, known := c.instanceKeys(in, b)
	if !known {
		return cty.DynamicVal
	}
	items, fields := make([]cty.Value, len(keys)), make(map[string]cty.Value, len(keys))
	for i, key := range keys {
		items[i] = value(key)
		fields[key.Reveal()] = items[i]
	}
	if b.Attributes["count"] != nil {
		return cty.TupleVal(items)
	}
	return cty.ObjectVal(fields)
}

func (c *Config) desired(address model.Address) cty.Value {
	if c.rendersPolicy(address) {
		return c.policyAnswer(address)
	}
	var object model.Value
	if change := c.changes()[address]; change != nil {
		object = change.Desired
	} else if c.plan.Objects != nil {
		object = c.plan.Objects.Object(address)
	}
	if object.Unset() {
		return cty.DynamicVal
	}
	return toCty(object)
}

func (c *Config) outputs(in *moduleInstance, only string) cty.Value {
	names := []string{only}
	if only == "" {
		names = in.module.outputNames()
	}
	values := map[string]cty.Value{}
	for _, name := range names {
		if value := in.output(name); value.expr != nil {
			values[name] = markIf(in.module.outputBlock(name).IsSet("sensitive"), c.valueAt(value))
		}
	}
	if len(values) == 0 {
		return cty.DynamicVal
	}
	return cty.ObjectVal(values)
}
