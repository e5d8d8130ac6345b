package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// resolveReference returns the one expression that a reference stands for, if there is one.
func (c *Config) resolveReference(s *scope, steps []model.Step) (target spot, found bool) {
	if bound := s.lookup(steps[0].Name); bound != nil {
		member, rest := bound.member, steps[1:]
		isValue := bound.role == iteratorRole && len(rest) > 0 && rest[0].Name == "value"
		if !isValue || slices.Contains(member.steps, tfconfig.AnyMember) || c.eval(member.expr, member.scope).Type().IsSetType() {
			return target, false
		}
		return member.below(rest[1:]...), true
	}
	in := s.in
	switch sym, rest := symbolOf(steps); sym.kind {
	case localSymbol:
		if local := in.module.local(sym.block.Name); local != nil {
			return spotOf(local, in.top).below(rest...), true
		}
	case variableSymbol:
		at, given := c.argument(in, sym.block.Name)
		return at.below(rest...), given && len(fillIns(in.module.variable(sym.block.Name))) == 0
	case moduleSymbol:
		m := in.module.child(sym.block.Name)
		if m.call == nil {
			break
		}
		if key, rest := splitKey(m.call, rest); len(rest) > 0 && key.Kind() != model.Unknown && m.output(rest[0].Name) != nil {
			return spotOf(m.output(rest[0].Name), in.child(sym.block.Name, key).top).below(rest[1:]...), true
		}
	}
	return target, false
}

// referenceTerm is for a reference that leads to no single expression.
func (c *Config) referenceTerm(s *scope, steps []model.Step) term {
	in, name := s.in, model.NewPath(steps...).String()
	sym, rest := symbolOf(steps)
	switch bound := s.lookup(steps[0].Name); {
	case bound != nil && bound.member.expr != nil && slices.Contains(bound.member.steps, tfconfig.AnyMember):
		return combine("any", c.term(bound.member.at(bound.member.expr)), stepsTerm(steps[1:]))
	case bound != nil, name == "terraform.workspace", name == "tofu.workspace":
		return stepsTerm(steps)
	case name == "path.cwd":
		return inputTerm(model.InputRead{Kind: model.Machine, Source: name}, combine(name))
	case sym.kind == variableSymbol && in.parent != nil:
		if at, given := c.argument(in, sym.block.Name); given {
			filled := c.termsOf(spot{scope: in.top}, fillIns(in.module.variable(sym.block.Name))...)
			return combine("variable", append(filled, c.term(at.below(rest...)))...)
		}
	case sym.kind == moduleSymbol && in.module.child(sym.block.Name).call != nil:
		return c.moduleTerm(in, sym.block.Name, rest)
	case sym.kind == resourceSymbol && sym.block.Mode == model.Data && in.module.block(sym.block) != nil:
		return c.dataTerm(in, sym.block, rest)
	}
	return missing(steps)
}

// fillIns returns the defaults with which a variable fills in the value that it is given.
func fillIns(variable *tfconfig.Block) (defaults []hclsyntax.Expression) {
	if fallback := variable.Attributes["default"]; fallback != nil && variable.Attributes["nullable"] != nil {
		defaults = append(defaults, fallback.Expr)
	}
	if constraint := variable.Attributes["type"]; constraint != nil {
		tfconfig.AnyNode(constraint.Expr, func(node hclsyntax.Node) bool {
			if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "optional" {
				defaults = append(defaults, call.Args[min(1, len(call.Args)):]...)
			}
			return false
		})
	}
	return defaults
}

func (c *Config) moduleTerm(in *moduleInstance, name string, steps []model.Step) term {
	m := in.module.child(name)
	key, rest := splitKey(m.call, steps)
	outputs := []string{m.outputIn(steps)}
	if outputs[0] == "" {
		outputs = m.outputNames()
	}
	parts := []term{stepsTerm(rest), c.instancesTerm(in, m.call, key)}
	for _, output := range outputs {
		if value := m.output(output); value != nil {
			parts = append(parts, combine(output, c.term(spotOf(value, in.child(name, key).top))))
		}
	}
	t := combine("module", parts...)
	t.partial = t.partial || !m.atHand()
	return t
}

// instancesTerm covers count or for_each where all instances of a block are read.
func (c *Config) instancesTerm(in *moduleInstance, b *tfconfig.Block, key model.Value) term {
	if key.Kind() != model.Unknown || b.Repetition() == nil {
		return term{}
	}
	return c.term(spotOf(b.Repetition(), in.top))
}

// dataTerm stands for a data source's arguments, and not for its name or its answer.
func (c *Config) dataTerm(in *moduleInstance, name model.Block, steps []model.Step) term {
	block := in.module.block(name)
	key, rest := splitKey(block, steps)
	b := body{block, c.scopeOf(in, block, key)}
	t := combine(name.Type, c.bodyTerm(b), stepsTerm(rest), c.instancesTerm(in, block, key))
	nature := tfconfig.NatureOf(name.Type)
	if nature == tfconfig.ReadsFiles && (len(rest) == 0 || block.Attributes[rest[0].Name] == nil) {
		t = fromFiles(t)
	}
	if isWritten := nature == tfconfig.Renders || nature == tfconfig.ReadsFiles; isWritten && len(t.inputs) == 0 {
		return t
	}
	if nature == tfconfig.LooksUp {
		t = combine("of", t, c.providerTerm(b, name.Type))
	}
	t.partial = t.partial || block.Outlined || nature == tfconfig.MayReadFiles || nature == tfconfig.LooksUp && c.namesFile(b, name.Type)
	answer := c.followResource(in, name, steps).reads[0]
	source := answer.Block.String()
	if !answer.Instance.IsZero() {
		source = answer.Instance.String()
	}
	if !answer.Path.IsWhole() {
		source += "." + answer.Path.String()
	}
	return inputTerm(model.InputRead{Kind: model.DataSource, Source: source, Answer: answer}, t)
}

// providerTerm covers the settings that say where a look-up is made, such as a region. Credentials come and go.
func (c *Config) providerTerm(b body, resourceType string) term {
	provider, _ := c.providerOf(b, resourceType)
	var settings []term
	for _, name := range []string{"region", "zone", "project", "location", "subscription_id", "namespace", "datacenter", "owner", "organization"} {
		if provider.block == nil || provider.block.Attributes[name] == nil {
			continue
		}
		if t := c.memberTerm(provider, name); t.isFixed {
			settings = append(settings, combine(name, t))
		}
	}
	return combine("provider", settings...)
}

// namesFile reports whether an argument of a look-up is a path in the checkout, which its provider may then read.
func (c *Config) namesFile(b body, resourceType string) bool {
	if resourceType == "terraform_remote_state" {
		return false
	}
	return slices.ContainsFunc(b.block.MemberNames(), func(name string) bool {
		a := b.block.Attributes[name]
		if a == nil {
			return false
		}
		path := fromCty(c.eval(a.Expr, b.scope)).Reveal()
		return strings.ContainsAny(path, "./") && c.library.Exists(path)
	})
}
