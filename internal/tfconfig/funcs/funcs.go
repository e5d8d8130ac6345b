// Package funcs has the built-in functions of Terraform and OpenTofu.
//
// A function fails only where the engines' own fails, because try() and can() turn a
// failure into a value. Where the result cannot be worked out here, it is unknown.
package funcs

import (
	"io/fs"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tfsift/tfsift/internal/tfconfig"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Sensitive is the mark that sensitive() puts on a value.
type Sensitive struct{}

// pure has the functions whose result depends on their arguments alone.
var pure = map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc, "max": stdlib.MaxFunc,
	"min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc, "signum": stdlib.SignumFunc,

	"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
	"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
	"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
	"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
	"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "replace": define(replace, text, text, text),
	"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),
	"basename": ofText(baseName), "dirname": ofText(dirName),

	"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
	"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
	"flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
	"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc,
	"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
	"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	"alltrue": onKnown(allTrue, of(cty.List(cty.Bool))), "anytrue": onKnown(anyTrue, of(cty.List(cty.Bool))),
	"coalesce": variadic(coalesce), "index": onKnown(index, notNull, notNull), "length": define(length, notNull),
	"lookup": variadic(lookup, notNull, text), "matchkeys": onKnown(matchKeys, list, list, list), "one": define(one, notNull),
	"sum": onKnown(sum, notNull), "transpose": onKnown(transpose, of(cty.Map(cty.List(cty.String)))),

	"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
	"yamldecode": yaml.YAMLDecodeFunc, "yamlencode": yaml.YAMLEncodeFunc,
	"base64decode": define(base64Decode, text), "urlencode": ofText(urlEncode),
	"base64encode": ofText(encodings["base64"]), "base64sha256": ofText(encodings["base64sha256"]),
	"base64sha512": ofText(encodings["base64sha512"]), "md5": ofText(encodings["md5"]), "sha1": ofText(encodings["sha1"]),
	"sha256": ofText(encodings["sha256"]), "sha512": ofText(encodings["sha512"]),
	"formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc,

	"cidrhost": define(ofNetwork(cidrHost), text, number), "cidrnetmask": define(ofNetwork(cidrNetmask), text),
	"cidrsubnet": define(ofNetwork(cidrSubnet), text, number, number), "cidrsubnets": variadic(ofNetwork(cidrSubnets), text),

	"tobool": to(cty.Bool), "tonumber": to(cty.Number), "tostring": to(cty.String),
	"tolist": to(cty.List(cty.DynamicPseudoType)), "tomap": to(cty.Map(cty.DynamicPseudoType)), "toset": to(cty.Set(cty.DynamicPseudoType)),

	"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
	"sensitive": define(func(args []cty.Value) (cty.Value, error) { return args[0].Mark(Sensitive{}), nil }, anything),
	// A value stays hidden here even where the configuration reveals it.
	"nonsensitive": define(func(args []cty.Value) (cty.Value, error) { return args[0], nil }, anything),
}

// unknown stands in for every other function: those of providers, and such as uuid() and timestamp().
var unknown = variadic(func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })

// Library is the functions as one root module sees them.
type Library struct {
	// Open returns the files of a directory, given from the root module with slashes.
	Open func(dir string) fs.FS
	// SwapsLineEndings makes a file with LF read as if it had CRLF, and the other way round.
	SwapsLineEndings bool
	// templates counts the templates that are being rendered around the call.
	templates int
}

// For returns the functions that an expression calls.
func (l Library) For(expr hclsyntax.Expression) map[string]function.Function {
	used := map[string]function.Function{}
	for _, name := range tfconfig.FunctionsIn(expr) {
		used[name] = l.named(strings.TrimPrefix(name, "core::"))
	}
	return used
}

func (l Library) named(name string) function.Function {
	if f, found := pure[name]; found {
		return f
	}
	switch name {
	case "file":
		return define(l.file, text)
	case "fileexists":
		return define(l.fileExists, text)
	case "fileset":
		return define(l.fileSet, text, text)
	case "templatefile":
		return define(l.templateFile, text, notNull)
	case "templatestring":
		return define(l.templateString, text, notNull)
	}
	if encoding, ofFile := strings.CutPrefix(name, "file"); ofFile && encodings[encoding] != nil {
		return define(l.encodedFile(encodings[encoding]), text)
	}
	return unknown
}

// implementation gets known arguments without marks, converted to the parameters' types. Their members may be unknown.
type implementation func(args []cty.Value) (cty.Value, error)

var (
	text     = of(cty.String)
	number   = of(cty.Number)
	list     = of(cty.List(cty.DynamicPseudoType))
	notNull  = of(cty.DynamicPseudoType)
	anything = function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
)

func of(t cty.Type) function.Parameter { return function.Parameter{Type: t} }

func define(impl implementation, params ...function.Parameter) function.Function {
	return function.New(specOf(impl, params))
}

// onKnown is define for a function whose result is unknown as long as any member of an argument is.
func onKnown(impl implementation, params ...function.Parameter) function.Function {
	return define(func(args []cty.Value) (cty.Value, error) {
		if !cty.TupleVal(args).IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		return impl(args)
	}, params...)
}

// variadic is define for a function that takes any number of further arguments.
func variadic(impl implementation, params ...function.Parameter) function.Function {
	spec := specOf(impl, params)
	spec.VarParam = &anything
	return function.New(spec)
}

func specOf(impl implementation, params []function.Parameter) *function.Spec {
	return &function.Spec{
		Params: params, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
}
