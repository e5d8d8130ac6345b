package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// aliasOf returns the one expression that a reference stands for, if there is one.
func (c *Config) aliasOf(r referent) (target spot, found bool) {
	if r.bound == nil {
		isFilledIn := r.Kind == tfconfig.VariableKey && len(fillIns(r.block)) > 0
		return r.given, r.given.expr != nil && !isFilledIn && !r.instance.Unknown()
	}
	member := r.bound.member
	isValue := r.bound.role == iteratorRole && len(r.rest) > 0 && r.rest[0].Name == "value"
	if !isValue || slices.Contains(member.steps, tfconfig.AnyMember) || c.eval(member.expr, member.scope).Type().IsSetType() {
		return target, false
	}
	return member.below(r.rest[1:]...), true
}

// referenceTerm is for a reference that leads to no single expression.
func (c *Config) referenceTerm(s *scope, reference []model.Step) term {
	switch r, name := c.resolve(s, reference), model.NewPath(reference...).String(); {
	case r.bound != nil && r.bound.member.expr != nil && slices.Contains(r.bound.member.steps, tfconfig.AnyMember):
		return combine("any", c.term(r.bound.member.at(r.bound.member.expr)), stepsTerm(r.rest))
	case r.bound != nil, name == "terraform.workspace", name == "tofu.workspace":
		return stepsTerm(reference)
	case name == "path.cwd":
		return inputTerm(model.InputRead{Kind: model.Machine, Source: name}, combine(name))
	case r.Kind == tfconfig.VariableKey && r.given.expr != nil:
		defaults := c.termsOf(spot{scope: s.in.top}, fillIns(r.block)...)
		return combine("variable", append(defaults, c.term(r.given))...)
	case r.Kind == tfconfig.CallKey && r.block != nil:
		return c.moduleTerm(r)
	case r.Block.Mode == model.Data && r.block != nil:
		return c.dataTerm(r)
	}
	return missing(reference)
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

// moduleTerm covers the output that a reference picks, or all outputs if it picks none.
func (c *Config) moduleTerm(r referent) term {
	called, parts := r.called(), []term{stepsTerm(r.rest), c.instancesTerm(r)}
	if len(r.rest) == 0 || r.rest[0].Name == "" {
		for _, name := range called.module.outputNames() {
			parts = append(parts, combine(name, c.term(called.output(name))))
		}
	} else if r.given.expr != nil {
		parts = append(parts, combine(r.rest[0].Name, c.term(called.output(r.rest[0].Name))))
	}
	t := combine("module", parts...)
	t.partial = t.partial || !called.module.atHand()
	return t
}

// instancesTerm covers count or for_each where all instances of a block are read.
func (c *Config) instancesTerm(r referent) term {
	if !r.instance.Unknown() || r.block.Repetition() == nil {
		return term{}
	}
	return c.term(spotOf(r.block.Repetition(), r.in.top))
}

// dataTerm stands for a data source's arguments, and not for its name or its answer.
func (c *Config) dataTerm(r referent) term {
	b, nature := body{r.block, c.scopeOf(r.in, r.block, r.instance)}, tfconfig.NatureOf(r.Block.Type)
	t := combine(r.Block.Type, c.bodyTerm(b), stepsTerm(r.rest), c.instancesTerm(r))
	if readsArgument := len(r.rest) > 0 && r.block.Attributes[r.rest[0].Name] != nil; nature == tfconfig.ReadsFiles && !readsArgument {
		t = fromFiles(t)
	}
	switch nature {
	case tfconfig.Renders, tfconfig.ReadsFiles:
		if len(t.inputs) == 0 {
			return t // its answer follows from what the operator wrote, so it is no input
		}
	case tfconfig.LooksUp:
		t = combine("of", t, c.providerTerm(b, r.Block.Type))
		t.partial = t.partial || c.namesFile(b, r.Block.Type)
	case tfconfig.MayReadFiles:
		t.partial = true
	}
	t.partial = t.partial || r.block.Outlined
	answer := r.read()
	source := cmp.Or(answer.Instance.String(), answer.Block.String())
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
