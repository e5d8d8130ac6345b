package eval

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/funcs"
)

// asDeclared returns the value that a variable takes when it is given v, which may be absent.
func asDeclared(declared *tfconfig.Block, v cty.Value) cty.Value {
	isRefusedNull := !isAbsent(v) && v.IsNull() && declared.Attributes["nullable"] != nil && !declared.IsSet("nullable")
	needsDefault := isAbsent(v) || isRefusedNull
	if fallback := declared.Attributes["default"]; fallback != nil && needsDefault {
		v = valueOf(fallback.Expr, nil)
	}
	if isAbsent(v) || declared.IsSet("ephemeral") {
		v = cty.DynamicVal
	}
	if constraint := declared.Attributes["type"]; constraint != nil {
		v = conform(v, constraint.Expr)
	}
	return markIf(declared.IsSet("sensitive"), v)
}

// givenValue returns what the plan or the module's caller gives for a variable. It is absent where the default counts.
func (c *Config) givenValue(in *moduleInstance, name string) cty.Value {
	if in.parent == nil {
		if given, ok := c.plan.Variables[name]; ok {
			return toCty(given)
		}
		if a := c.assignment(name); a != nil {
			return valueOf(a.Expr, nil)
		}
		return cty.DynamicVal
	}
	if in.module.call == nil {
		return cty.DynamicVal
	}
	if given := c.argument(in, name); given.expr != nil {
		return c.valueAt(given)
	}
	return absent
}

// conform converts a variable's value to its declared type, and fills in the defaults of optional attributes.
func conform(v cty.Value, constraint hclsyntax.Expression) (conformed cty.Value) {
	defer func() {
		if recover() != nil { // as in valueOf
			conformed = cty.DynamicVal
		}
	}()
	want, defaults, diags := typeexpr.TypeConstraintWithDefaults(constraint)
	if diags.HasErrors() {
		return v
	}
	if defaults != nil && !v.IsNull() {
		v = defaults.Apply(v)
	}
	conformed, err := funcs.Convert(v, want)
	if err != nil {
		return cty.DynamicVal
	}
	return conformed
}
