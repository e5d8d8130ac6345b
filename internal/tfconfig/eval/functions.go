package eval

import (
	"encoding/base64"
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfsift/tfsift/internal/tfconfig"
)

// functions has the pure functions that give here what they give in the engines.
var functions = map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "max": stdlib.MaxFunc,
	"min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc, "signum": stdlib.SignumFunc,

	"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
	"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
	"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
	"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
	"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "replace": lenient(replace),
	"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),

	"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
	"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
	"flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
	"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc,
	"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
	"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	"coalesce": lenient(coalesce), "length": lenient(length), "lookup": lenient(lookup), "one": lenient(one),

	"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
	"formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc, "base64encode": lenient(base64Encode),

	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
	"tolist": toCollection(cty.List), "tomap": toCollection(cty.Map), "toset": toCollection(cty.Set),

	"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
	"sensitive": lenient(func(args []cty.Value) (cty.Value, error) { return markIf(true, args[0]), nil }),
	// A value stays hidden here even where the configuration reveals it.
	"nonsensitive": lenient(func(args []cty.Value) (cty.Value, error) { return args[0], nil }),
}

// unknownFunction stands in for every other function. Failing instead would make try() take its fallback.
var unknownFunction = lenient(func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })

func functionsIn(expr hclsyntax.Expression) map[string]function.Function {
	var used map[string]function.Function
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			if used == nil {
				used = map[string]function.Function{}
			}
			if used[call.Name], ok = functions[call.Name]; !ok {
				used[call.Name] = unknownFunction
			}
		}
		return nil
	})
	return used
}

// lenient makes a function that does not check its arguments, since the engine has. cty turns a panic into an error.
func lenient(impl func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

func toCollection(collection func(element cty.Type) cty.Type) function.Function {
	return lenient(func(args []cty.Value) (cty.Value, error) {
		return convert.Convert(asCollection(args[0]), collection(cty.DynamicPseudoType))
	})
}

// asCollection turns a tuple or object whose members have one type into a list
// or map. Converting it as it is takes cty quadratic time to find that type.
func asCollection(v cty.Value) cty.Value {
	if t := v.Type(); !t.IsTupleType() && !t.IsObjectType() || t.HasDynamicTypes() || v.IsMarked() || !v.IsKnown() || v.IsNull() || v.LengthInt() == 0 {
		return v
	}
	switch members := v.AsValueSlice(); {
	case !cty.CanListVal(members):
		return v
	case v.Type().IsTupleType():
		return cty.ListVal(members)
	}
	return cty.MapVal(v.AsValueMap())
}

func textTest(test func(text, part string) bool) function.Function {
	return lenient(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	})
}

func replace(args []cty.Value) (cty.Value, error) {
	if pattern := args[1].AsString(); len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func base64Encode(args []cty.Value) (cty.Value, error) {
	return cty.StringVal(base64.StdEncoding.EncodeToString([]byte(args[0].AsString()))), nil
}

var errNoValue = errors.New("there is no such value")

func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
			return arg, nil
		}
	}
	return absent, errNoValue
}

func length(args []cty.Value) (cty.Value, error) {
	switch t := args[0].Type(); {
	case t == cty.String:
		return stdlib.Strlen(args[0])
	case t.IsObjectType():
		return cty.NumberIntVal(int64(len(t.AttributeTypes()))), nil
	}
	return args[0].Length(), nil
}

func lookup(args []cty.Value) (cty.Value, error) {
	switch found := member(args[0], tfconfig.KeyStep(args[1])); {
	case !isAbsent(found):
		return found, nil
	case len(args) > 2:
		return args[2], nil
	}
	return absent, errNoValue
}

func one(args []cty.Value) (cty.Value, error) {
	switch items := args[0].AsValueSlice(); len(items) {
	case 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case 1:
		return items[0], nil
	}
	return absent, errNoValue
}
