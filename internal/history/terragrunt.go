package history

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfsift/tfsift/internal/tfconfig"
)

// A Terragrunt unit may take its root module from another directory, and gives it inputs. Only the unit's own file is read.
const unitFile = "terragrunt.hcl"

// readUnit returns nil where the revision is no Terragrunt unit.
func (v *revision) readUnit() *tfconfig.File {
	if !v.h.isUnit {
		return nil
	}
	name := path.Join(v.layout.root, unitFile)
	v.seen.watchPath(name)
	c := v.candidate(name, v.h.patternOf("", "")) // that matches any file
	if c == nil {
		return nil
	}
	if v.seen.readWhole(c); c.file == nil {
		v.breaksAt(c)
	}
	return c.file
}

// moduleDir returns the directory that has the root module's files. That is the unit's source, if the checkout has it.
func (v *revision) moduleDir() string {
	if v.unit == nil {
		return v.layout.root
	}
	top, _ := filepath.Rel(v.layout.root, ".") // both are relative
	paths := &hcl.EvalContext{Functions: map[string]function.Function{"get_terragrunt_dir": returning("."), "get_repo_root": returning(top)}}
	for _, b := range v.unit.Top.Nested("terraform") {
		if b.Attributes["source"] == nil {
			continue
		}
		source, _ := b.Attributes["source"].Expr.Value(paths) // unknown if it reads anything else
		if source.Type() == cty.String && source.IsKnown() && !source.IsNull() && strings.HasPrefix(source.AsString(), ".") {
			return path.Join(v.layout.root, filepath.ToSlash(source.AsString()))
		}
	}
	return v.layout.root
}

func returning(text string) function.Function {
	return function.New(&function.Spec{
		Type: function.StaticReturnType(cty.String),
		Impl: func([]cty.Value, cty.Type) (cty.Value, error) { return cty.StringVal(text), nil },
	})
}

// input returns what the unit's inputs give a variable, or nil. It is unknown unless it is written out there.
func (v *revision) input(name string) *tfconfig.Attribute {
	if v.unit == nil || v.unit.Top.Attributes["inputs"] == nil {
		return nil
	}
	declared := v.root.Find(tfconfig.VariableKey.Named(name))
	if declared == nil {
		return nil
	}
	input := *v.unit.Top.Attributes["inputs"]
	unknown := &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: input.Expr.Range()}
	object, isWrittenOut := input.Expr.(*hclsyntax.ObjectConsExpr)
	if input.Expr = unknown; !isWrittenOut {
		return &input
	}
	at := slices.IndexFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
		return cmp.Or(tfconfig.ConstantString(item.KeyExpr), name) == name // a computed key may be any name
	})
	if at < 0 {
		return nil
	}
	item := object.Items[at]
	value, problems := item.ValueExpr.Value(nil)
	if problems.HasErrors() || tfconfig.ConstantString(item.KeyExpr) != name {
		return &input
	}
	input.Expr = item.ValueExpr
	// Inputs go through TF_VAR_, so a variable with no type gets 20 as "20".
	if declared.Attributes["type"] == nil && value.Type() != cty.String {
		input.Expr = &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{item.ValueExpr}, SrcRange: item.ValueExpr.Range()}
	}
	return &input
}
