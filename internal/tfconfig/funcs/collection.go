package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var (
	errNoValue   = errors.New("there is no such value")
	errWrongType = errors.New("an argument has the wrong type")
)

func to(want cty.Type) function.Function {
	return define(func(args []cty.Value) (cty.Value, error) { return Convert(args[0], want) }, anything)
}

// Convert converts a value to a type, as a variable's type and toset() do.
func Convert(v cty.Value, want cty.Type) (cty.Value, error) {
	if want.IsCollectionType() {
		v = asCollection(v)
	}
	converted, err := convert.Convert(v, want)
	if err != nil && !v.IsWhollyKnown() {
		return cty.DynamicVal, nil // the engine knows the types of the unknown parts, and may succeed
	}
	return converted, err
}

// asCollection turns a tuple or object whose members have one type into a list
// or map. Converting it as it is takes cty quadratic time to find that type.
func asCollection(v cty.Value) cty.Value {
	t := v.Type()
	plain := !t.HasDynamicTypes() && !v.IsMarked() && v.IsKnown() && !v.IsNull()
	isStructural := t.IsTupleType() || t.IsObjectType()
	if !isStructural || !plain || v.LengthInt() == 0 {
		return v
	}
	switch members := v.AsValueSlice(); {
	case !cty.CanListVal(members):
		return v
	case t.IsTupleType():
		return cty.ListVal(members)
	}
	return cty.MapVal(v.AsValueMap())
}

func isSequence(t cty.Type) bool { return t.IsTupleType() || t.IsListType() || t.IsSetType() }

func allTrue(args []cty.Value) (cty.Value, error) {
	return cty.BoolVal(!slices.ContainsFunc(args[0].AsValueSlice(), func(v cty.Value) bool { return !v.RawEquals(cty.True) })), nil
}

func anyTrue(args []cty.Value) (cty.Value, error) {
	return cty.BoolVal(slices.ContainsFunc(args[0].AsValueSlice(), cty.True.RawEquals)), nil
}

// coalesce converts its arguments to one type first, so coalesce(1, "a") is "1".
func coalesce(args []cty.Value) (cty.Value, error) {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	common, _ := convert.UnifyUnsafe(types)
	if common == cty.NilType {
		// The values of other resources come from a plan without their types, with which the engine may succeed.
		return cty.DynamicVal, nil
	}
	for _, arg := range args {
		if v, err := Convert(arg, common); err != nil || !isBlank(v) {
			return v, err
		}
	}
	return cty.NilVal, errNoValue
}

func isBlank(v cty.Value) bool { return v.IsNull() || v.RawEquals(cty.StringVal("")) }

func index(args []cty.Value) (cty.Value, error) {
	if t := args[0].Type(); !t.IsListType() && !t.IsTupleType() {
		return cty.NilVal, errWrongType
	}
	if at := slices.IndexFunc(args[0].AsValueSlice(), equalTo(args[1])); at >= 0 {
		return cty.NumberIntVal(int64(at)), nil
	}
	return cty.NilVal, errNoValue
}

func equalTo(wanted cty.Value) func(cty.Value) bool {
	return func(v cty.Value) bool { return v.Equals(wanted).True() }
}

func length(args []cty.Value) (cty.Value, error) {
	switch t := args[0].Type(); {
	case t == cty.String:
		return stdlib.Strlen(args[0])
	case t.IsObjectType():
		return cty.NumberIntVal(int64(len(t.AttributeTypes()))), nil
	}
	return stdlib.Length(args[0])
}

func lookup(args []cty.Value) (cty.Value, error) {
	from, key, fallback := args[0], args[1], args[2:]
	switch t := from.Type(); {
	case len(fallback) > 1, !t.IsObjectType() && !t.IsMapType():
		return cty.NilVal, errWrongType
	case t.IsObjectType() && t.HasAttribute(key.AsString()):
		return from.GetAttr(key.AsString()), nil
	case t.IsMapType() && len(fallback) > 0:
		converted, err := Convert(fallback[0], t.ElementType())
		if err != nil || from.HasIndex(key).False() {
			return converted, err
		}
		return from.Index(key), nil
	case t.IsMapType() && from.HasIndex(key).True():
		return from.Index(key), nil
	case len(fallback) > 0:
		return fallback[0], nil
	}
	return cty.NilVal, errNoValue
}

func matchKeys(args []cty.Value) (cty.Value, error) {
	common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	if common == cty.NilType || args[0].LengthInt() != args[1].LengthInt() {
		return cty.NilVal, errWrongType
	}
	keys, keysErr := Convert(args[1], common)
	wanted, wantedErr := Convert(args[2], common)
	if err := errors.Join(keysErr, wantedErr); err != nil {
		return cty.NilVal, err
	}
	var found []cty.Value
	for i, key := range keys.Elements() {
		if slices.ContainsFunc(wanted.AsValueSlice(), equalTo(key)) {
			found = append(found, args[0].Index(i))
		}
	}
	if len(found) == 0 {
		return cty.ListValEmpty(args[0].Type().ElementType()), nil
	}
	return cty.ListVal(found), nil
}

func one(args []cty.Value) (cty.Value, error) {
	switch {
	case !isSequence(args[0].Type()):
		return cty.NilVal, errWrongType
	case !args[0].Length().IsKnown():
		return cty.DynamicVal, nil // unknown elements of a set may turn out equal
	case args[0].LengthInt() == 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case args[0].LengthInt() == 1:
		return args[0].AsValueSlice()[0], nil
	}
	return cty.NilVal, errNoValue
}

func sum(args []cty.Value) (cty.Value, error) {
	if !isSequence(args[0].Type()) || args[0].LengthInt() == 0 {
		return cty.NilVal, errWrongType
	}
	total := cty.Zero
	for _, item := range args[0].Elements() {
		term, err := convert.Convert(item, cty.Number)
		if err == nil {
			total, err = stdlib.Add(total, term)
		}
		if err != nil {
			return cty.NilVal, err
		}
	}
	return total, nil
}

func transpose(args []cty.Value) (cty.Value, error) {
	keysOf := map[string][]cty.Value{}
	for key, items := range args[0].Elements() {
		if items.IsNull() || slices.ContainsFunc(items.AsValueSlice(), cty.Value.IsNull) {
			return cty.NilVal, errWrongType
		}
		for _, item := range items.Elements() {
			keysOf[item.AsString()] = append(keysOf[item.AsString()], key)
		}
	}
	if len(keysOf) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := make(map[string]cty.Value, len(keysOf))
	for item, keys := range keysOf {
		lists[item] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}
