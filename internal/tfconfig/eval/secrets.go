package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Secrets visits the values that a plan need not have, and that the engine's messages may repeat: all that the configuration marks
// sensitive, and under their names the arguments of providers and provisioners. Of the plan, the variables alone will do.
// With skipsPlanned it passes over the blocks whose secrets a plan has too, which are nearly all.
func Secrets(s *tfconfig.Sources, plan model.Plan, skipsPlanned bool, visit func(name string, v model.Value)) {
	plan.Outline = nil
	search := secretSearch{Config: New(s, &plan), visit: visit, skipsPlanned: skipsPlanned}
	search.seeksSecrets = true
	search.module(search.root)
}

var nonsensitive = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowMarked: true, AllowNull: true, AllowUnknown: true, AllowDynamicType: true}},
	Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		unmarked, _ := args[0].Unmark()
		return unmarked, nil
	},
})

type secretSearch struct {
	*Config
	visit        func(name string, v model.Value)
	skipsPlanned bool
}

func (s secretSearch) module(in *moduleInstance) {
	contents := in.module.written.All()
	for name, declared := range contents.Variables {
		if declared.IsSet("sensitive") || declared.IsSet("ephemeral") {
			s.visit("", fromCty(s.declaredValue(in, valueKey{Key: tfconfig.VariableKey.Named(name)})))
		}
	}
	for _, f := range contents.Files {
		for _, b := range f.Top.Blocks {
			if s.skipsPlanned && !mayHaveUnplannedSecret(b) {
				continue
			}
			for _, key := range s.keysOf(in, b) {
				s.block(b, s.scopeOf(in, b, key))
			}
		}
	}
	for name, call := range contents.Calls {
		for _, key := range s.keysOf(in, call) {
			s.module(in.child(name, key))
		}
	}
}

// keysOf returns the keys of a block's instances. Where they are not known, one key stands for any.
func (s secretSearch) keysOf(in *moduleInstance, b *tfconfig.Block) []model.Value {
	if b.Repetition() == nil {
		return []model.Value{{}}
	}
	if keys, known := s.instanceKeys(in, b); known && len(keys) > 0 {
		return keys
	}
	return []model.Value{model.UnknownValue()}
}

var unplannedBlocks = []string{"provider", "provisioner", "connection"}

func mayHaveUnplannedSecret(b *tfconfig.Block) bool {
	for _, a := range b.Attributes {
		if tfconfig.AnyNode(a.Expr, isMarking) || tfconfig.AnyNode(a.Expr, hashesPassword) {
			return true
		}
	}
	return slices.Contains(unplannedBlocks, b.Kind) || slices.ContainsFunc(b.Blocks, mayHaveUnplannedSecret)
}

func (s secretSearch) block(b *tfconfig.Block, at *scope) {
	for name, a := range b.Attributes {
		if slices.Contains(unplannedBlocks, b.Kind) {
			// Of a command with a secret in it, only the secret is hidden.
			if v := s.eval(a.Expr, at); !v.IsMarked() {
				s.visit(name, fromCty(v))
			}
		}
		revealedUntil := 0
		_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if isCall(node, "nonsensitive") {
				revealedUntil = max(revealedUntil, node.Range().End.Byte)
			} else if node.Range().Start.Byte >= revealedUntil {
				s.node(node, at)
			}
			return nil
		})
	}
	for _, child := range b.Blocks {
		s.block(child, at)
	}
}

// node takes what sensitive() marks, and the strings that are made or picked from a secret, such as upper(var.key) and local.login.pin.
func (s secretSearch) node(node hclsyntax.Node, at *scope) {
	take := func(expr hclsyntax.Expression, key string, isSource bool) {
		v := s.eval(expr, at)
		if isDerived := v.IsMarked() && v.Type() == cty.String; isDerived && key != "" {
			v = markIf(true, cty.ObjectVal(map[string]cty.Value{key: v})) // the key tells a user's name from a short secret
		} else if !isDerived && !isSource {
			return
		}
		if marked := fromCty(v); !strings.HasPrefix(marked.Reveal(), model.BaselinePrefix) {
			s.visit("", marked)
		}
	}
	switch expr := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		if take(expr, "", isMarking(expr)); hashesPassword(expr) && len(expr.Args) > 0 {
			s.visit("password", fromCty(s.eval(expr.Args[0], at)))
		}
	case *hclsyntax.ForExpr:
		if tfconfig.AnyNode(expr, isMarking) { // its parts cannot be evaluated by themselves
			take(expr, "", true)
		}
	case *hclsyntax.IndexExpr:
		take(expr, "", false)
	case *hclsyntax.ScopeTraversalExpr:
		take(expr, lastName(expr.Traversal), false)
	case *hclsyntax.RelativeTraversalExpr:
		take(expr, lastName(expr.Traversal), false)
	}
}

func isMarking(node hclsyntax.Node) bool { return isCall(node, "sensitive") }

func hashesPassword(node hclsyntax.Node) bool { return isCall(node, "bcrypt") }

func isCall(node hclsyntax.Node, name string) bool {
	call, ok := node.(*hclsyntax.FunctionCallExpr)
	return ok && strings.TrimPrefix(call.Name, "core::") == name
}

func lastName(traversal hcl.Traversal) string {
	return tfconfig.StepsOf(traversal)[len(traversal)-1].Name
}
