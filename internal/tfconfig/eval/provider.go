package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// providerName returns the provider configuration that a resource asks for, such as aws or aws.west.
func providerName(b *tfconfig.Block, resourceType string) string {
	if a := b.Attributes["provider"]; a != nil {
		return providerReference(a.Expr)
	}
	name, _, _ := strings.Cut(resourceType, "_")
	return name
}

func providerReference(expr hclsyntax.Expression) string {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		return providerReference(e.Collection)
	case *hclsyntax.ObjectConsKeyExpr:
		return providerReference(e.Wrapped)
	}
	traversal, ok := tfconfig.StaticTraversal(expr)
	if !ok {
		return ""
	}
	if alias, aliased := traversal[min(1, len(traversal)-1)].(hcl.TraverseAttr); aliased {
		return traversal.RootName() + "." + alias.Name
	}
	return traversal.RootName()
}

// provider returns the module that configures the provider that m knows by name, and the name there.
// It is the root module if none does.
func (m *plannedModule) provider(name string) (*plannedModule, string) {
	for ; m.parent != nil; m = m.parent {
		// A provider block with only an alias stands for the one that is passed in.
		if b := m.written.Find(tfconfig.ProviderKey.Named(name)); b != nil && !slices.Equal(b.MemberNames(), []string{"alias"}) && len(b.MemberNames()) > 0 {
			break
		}
		if m.call == nil || m.call.Attributes["providers"] == nil {
			continue
		}
		if passed, ok := m.call.Attributes["providers"].Expr.(*hclsyntax.ObjectConsExpr); ok {
			if i := slices.IndexFunc(passed.Items, func(item hclsyntax.ObjectConsItem) bool { return providerReference(item.KeyExpr) == name }); i >= 0 {
				name = providerReference(passed.Items[i].ValueExpr)
			}
		}
	}
	return m, name
}

// traceInherited follows a path into a mirror such as tags_all, and reports whether the path leads into one.
func (c *Config) traceInherited(b body, resourceType string, steps []model.Step) (trace, bool) {
	if len(steps) == 0 {
		return trace{}, false
	}
	from, inherits := model.Mirrors[steps[0].Name]
	if !inherits || b.block.Attributes[steps[0].Name] != nil {
		return trace{}, false
	}
	own := c.traceBody(b, slices.Concat([]model.Step{{Name: from.Original}}, steps[1:]))
	hasOwnKey := len(steps) > 1 && own.isPresent()
	if hasOwnKey || len(from.Defaults) == 0 {
		return own, true
	}
	defaults := c.traceProvider(b, resourceType, slices.Concat(from.Defaults, steps[1:]))
	switch {
	case fromCty(defaults.value).Unset():
		return own.also(defaults), true
	case fromCty(own.value).Unset():
		defaults.indirect = true
		return defaults.also(own), true
	}
	return trace{value: overlay(defaults.value, own.value), source: own.source}.also(own, defaults), true
}

// providerOf returns the block that configures a resource's provider, which is nil if there is none, and whether that is certain.
func (c *Config) providerOf(b body, resourceType string) (provider body, atHand bool) {
	in := b.scope.in
	m, name := in.module.provider(providerName(b.block, resourceType))
	for in.module != m {
		in = in.parent
	}
	return body{m.written.Find(tfconfig.ProviderKey.Named(name)), in.top}, !b.block.Outlined && m.atHand()
}

func (c *Config) traceProvider(b body, resourceType string, steps []model.Step) trace {
	switch provider, atHand := c.providerOf(b, resourceType); {
	case provider.block != nil:
		return c.traceBody(provider, steps)
	case !atHand:
		return untraceable()
	}
	return trace{value: absent}
}

func overlay(below, above cty.Value) cty.Value {
	for _, v := range []cty.Value{below, above} {
		if !v.IsKnown() || v.IsMarked() || !isMapping(v.Type()) {
			return cty.DynamicVal
		}
	}
	merged := map[string]cty.Value{}
	maps.Copy(merged, below.AsValueMap())
	maps.Copy(merged, above.AsValueMap())
	return cty.ObjectVal(merged)
}
