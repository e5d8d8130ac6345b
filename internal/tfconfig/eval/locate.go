package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Place is where the configuration writes a value.
type Place struct {
	Value model.Value
	// Form is that of the value's own type, which counts in an attribute of no fixed type.
	Form model.Form
	// Source is where Near is written, or else the block.
	Source model.Location
	// Near is the narrowest expression in the block itself that is sure to give the value, such as
	// `var.size`. Origin is the same, followed through locals, variables and outputs, such as `3`.
	// Both are zero where the path ends at a block, or at an argument that is not there.
	Near, Origin Expr
	// Exact is set where Origin gives just this value, and not a larger one that holds it.
	Exact bool
}

// Locate returns where the configuration writes the value at a path of an instance or output.
func (c *Config) Locate(address model.Address, path model.Path) Place {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.placeOf(c.trace(address, path))
}

func (c *Config) placeOf(t trace) Place {
	return Place{fromCty(t.value), formOf(t.value), t.source, c.exprAt(t.near), c.exprAt(t.origin), t.reached()}
}

func formOf(v cty.Value) model.Form {
	switch t := orUnknown(v).Type(); {
	case t.IsObjectType():
		return model.ObjectForm
	case t.IsMapType():
		return model.MapForm
	case t.IsSetType():
		return model.SetForm
	case isOrdered(t):
		return model.ListForm
	}
	return model.DynamicForm
}

// Expr is an expression as one instance evaluates it.
type Expr struct {
	// Syntax is all or part of Attribute. Both are nil in the zero Expr.
	Syntax    hclsyntax.Expression
	Attribute *tfconfig.Attribute

	config *Config
	scope  *scope
}

func (c *Config) exprAt(s spot) Expr {
	if s.expr == nil {
		return Expr{}
	}
	return Expr{s.expr, s.attribute, c, s.scope}
}

func (e Expr) spot() spot { return spot{attribute: e.Attribute, expr: e.Syntax, scope: e.scope} }

// InFile reports whether a source file has the expression. One that is known only from the plan has none.
func (e Expr) InFile() bool { return e.Syntax != nil && e.Attribute.File != nil }

// Location returns where the expression starts.
func (e Expr) Location() model.Location { return e.Attribute.Location(e.Syntax) }

// Module returns the module call that the expression is evaluated in.
func (e Expr) Module() model.ModulePath { return e.scope.in.module.path }

// Part returns an expression inside e.
func (e Expr) Part(syntax hclsyntax.Expression) Expr {
	e.Syntax = syntax
	return e
}

// Value returns what the expression gives. What cannot be worked out is unknown.
func (e Expr) Value() model.Value {
	e.config.mu.Lock()
	defer e.config.mu.Unlock()
	return fromCty(e.config.eval(e.Syntax, e.scope))
}

// Locate returns where a part of the expression's value is written.
func (e Expr) Locate(steps ...model.Step) Place {
	e.config.mu.Lock()
	defer e.config.mu.Unlock()
	return e.config.placeOf(e.config.follow(e.spot().below(steps...)))
}

// ReadsIterator reports whether the expression uses a name that a dynamic block or a for expression binds.
func (e Expr) ReadsIterator() bool {
	e.config.mu.Lock()
	defer e.config.mu.Unlock()
	s := e.config.outermost(e.Syntax, e.scope)
	return s.outer != nil && s.name != "each" && s.name != "count"
}

// Input is a variable, local or resource that an expression names.
type Input struct {
	Name tfconfig.Key
	// Given is a local's expression, or what a module's caller writes for a variable. Otherwise it is zero.
	Given Expr
	// Declaration is the block of a variable or resource.
	Declaration *tfconfig.Block
}

// Inputs returns what the expression names, in the order in which it is written.
func (e Expr) Inputs() (inputs []Input) {
	c := e.config
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, reference := range c.usesOf(e.Syntax).references {
		r := c.resolve(e.scope, reference)
		isAtHand := r.block != nil || r.given.expr != nil
		if isAtHand && r.Kind != tfconfig.CallKey {
			inputs = append(inputs, Input{r.Key, c.exprAt(r.given), r.block})
		}
	}
	return inputs
}

// Body is a block as one instance evaluates it.
type Body struct {
	// Block is as it was planned: where its file has changed since, the plan's outline stands in.
	Block *tfconfig.Block

	config *Config
	scope  *scope
}

// Body returns an instance's block, and whether the configuration has it.
func (c *Config) Body(address model.Address) (Body, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, found := c.bodyOf(address)
	return Body{b.block, c, b.scope}, found
}

// Argument returns an argument's expression, which is zero if the block has none of that name.
func (b Body) Argument(name string) Expr {
	if a := b.Block.Attributes[name]; a != nil {
		return b.config.exprAt(spotOf(a, b.scope))
	}
	return Expr{}
}

// Nested returns a block inside b.
func (b Body) Nested(child *tfconfig.Block) Body {
	b.Block = child
	return b
}

// Value returns the block's arguments and nested blocks as one object.
func (b Body) Value() model.Value {
	b.config.mu.Lock()
	defer b.config.mu.Unlock()
	return fromCty(b.config.traceWholeBody(body{b.Block, b.scope}).value)
}

// Constant returns the value of an expression without variables or functions. Any other is unknown.
func Constant(expr hcl.Expression) model.Value { return fromCty(valueOf(expr, nil)) }
