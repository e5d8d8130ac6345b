package eval

import (
	"crypto/sha256"
	"hash"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Formula stands for how a value is computed, where the value itself is unknown. It covers the
// expression and the locals, variables, outputs, data sources and files that it uses, but not layout.
// Two revisions with one formula give one value.
type Formula [sha256.Size]byte

// Formula returns the formula of an instance's top-level attribute, or of all its arguments if attribute is empty.
func (c *Config) Formula(address model.Address, attribute string) Formula {
	c.mu.Lock()
	defer c.mu.Unlock()
	in, sum := c.instanceOf(address), sha256.New()
	if b := in.module.block(address.Block()); b != nil {
		names := b.MemberNames()
		if attribute != "" {
			names = []string{attribute}
		}
		c.addMembers(sum, b, names, c.scopeOf(in, b, address.Key()))
	}
	return Formula(sum.Sum(nil))
}

func (c *Config) addMembers(sum hash.Hash, b *tfconfig.Block, names []string, s *scope) {
	for _, name := range names {
		sum.Write([]byte(name + "{"))
		c.addAttribute(sum, b.Attributes[name], s)
		for _, nested := range b.Nested(name) {
			c.addMembers(sum, nested, nested.MemberNames(), s)
		}
		sum.Write([]byte("}"))
	}
}

func (c *Config) addAttribute(sum hash.Hash, a *tfconfig.Attribute, s *scope) {
	if a == nil {
		return
	}
	id := scopedExpr{a.Expr, c.outermost(a.Expr, s)}
	formula, started := c.formulas[id]
	if !started {
		c.formulas[id] = formula // ends cycles
		formula = c.formulaOf(a, id.scope)
		c.formulas[id] = formula
	}
	sum.Write(formula[:])
}

func (c *Config) formulaOf(a *tfconfig.Attribute, s *scope) Formula {
	if v := fromCty(c.eval(a.Expr, s)); !v.HoldsUnknown() {
		return sha256.Sum256([]byte(v.RevealJSON()))
	}
	sum := sha256.New()
	tokens, _ := hclsyntax.LexExpression([]byte(a.TextOf(a.Expr)+"\n"), "", hcl.InitialPos) // it was parsed before
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComma {
			sum.Write(token.Bytes)
			sum.Write([]byte{0})
		}
	}
	for _, reference := range c.usesOf(a.Expr).references {
		c.addReference(sum, reference, s)
	}
	tfconfig.AnyNode(a.Expr, func(node hclsyntax.Node) bool {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && strings.HasSuffix(call.Name, "templatefile") && len(call.Args) > 0 {
			template, _ := c.library.Read(fromCty(c.eval(call.Args[0], s)).Reveal())
			sum.Write(template)
		}
		return false
	})
	return Formula(sum.Sum(nil))
}

func (c *Config) addReference(sum hash.Hash, reference []model.Step, s *scope) {
	in := s.in
	sym, rest := symbolOf(reference)
	switch bound, name := s.lookup(reference[0].Name), sym.block.Name; {
	case bound != nil && fromCty(bound.value).HoldsUnknown():
		c.addAttribute(sum, bound.member.attribute, bound.member.scope)
	case bound != nil:
		sum.Write([]byte(fromCty(bound.value).RevealJSON()))
	case sym.kind == localSymbol:
		c.addAttribute(sum, in.module.local(name), in.top)
	case sym.kind == variableSymbol:
		if at, given := c.argument(in, name); given {
			c.addAttribute(sum, at.attribute, at.scope)
		}
		sum.Write([]byte(fromCty(c.symbolValue(in, symbolUse{symbol: sym})).RevealJSON()))
	case sym.kind == resourceSymbol && sym.block.Mode == model.Data && in.module.block(sym.block) != nil:
		// A policy document, for one, is no more than its arguments.
		b := in.module.block(sym.block)
		key, _ := splitKey(b, rest)
		c.addMembers(sum, b, b.MemberNames(), c.scopeOf(in, b, key))
	case sym.kind == moduleSymbol && in.module.child(name).call != nil:
		key, _ := splitKey(in.module.child(name).call, rest)
		child := in.child(name, key)
		outputs := []string{child.module.outputIn(rest)}
		if outputs[0] == "" {
			outputs = child.module.outputNames()
		}
		for _, output := range outputs {
			c.addAttribute(sum, child.module.output(output), child.top)
		}
	}
}
