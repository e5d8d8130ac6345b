package eval

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/funcs"
	"github.com/tfsift/tfsift/model"
)

// maxCount is far above any real count, and keeps a wrong one from taking all memory.
const maxCount = 1 << 20

// absent is the value of what is not there.
var absent = cty.NilVal

func isAbsent(v cty.Value) bool { return v.Type() == cty.NilType }

func orUnknown(v cty.Value) cty.Value {
	if isAbsent(v) {
		return cty.DynamicVal
	}
	return v
}

func markIf(sensitive bool, v cty.Value) cty.Value {
	if sensitive && !isAbsent(v) {
		return v.Mark(funcs.Sensitive{})
	}
	return v
}

// toCty converts a value. A plan has no types, so lists become tuples and maps objects.
func toCty(v model.Value) cty.Value {
	converted := cty.NullVal(cty.DynamicPseudoType)
	switch v.Kind() {
	case model.Unknown:
		converted = cty.DynamicVal
	case model.Bool:
		converted = cty.BoolVal(v.Reveal() == "true")
	case model.Number:
		number, _ := cty.ParseNumberVal(v.Reveal()) // absent if it is out of range
		converted = orUnknown(number)
	case model.String:
		converted = cty.StringVal(v.Reveal())
	case model.List:
		items := make([]cty.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = toCty(item)
		}
		converted = cty.TupleVal(items)
	case model.Map:
		fields := make(map[string]cty.Value, v.Len())
		for _, entry := range v.Entries() {
			fields[entry.Key] = toCty(entry.Value)
		}
		converted = cty.ObjectVal(fields)
	}
	return markIf(v.Sensitive(), converted)
}

func fromCty(v cty.Value) model.Value {
	if isAbsent(v) {
		return model.Value{}
	}
	if v.IsMarked() {
		unmarked, _ := v.Unmark()
		return fromCty(unmarked).MarkSensitive()
	}
	switch t := v.Type(); {
	case !v.IsKnown():
		return model.UnknownValue()
	case v.IsNull():
		return model.NullValue()
	case t == cty.Bool:
		return model.BoolValue(v.True())
	case t == cty.String:
		return model.StringValue(v.AsString())
	case t == cty.Number:
		return fromNumber(v)
	case isMapping(t):
		entries := make([]model.Entry, 0, v.LengthInt())
		for key, value := range v.Elements() {
			entries = append(entries, model.Entry{Key: key.AsString(), Value: fromCty(value)})
		}
		return model.MapValue(entries...)
	}
	items := make([]model.Value, 0, v.LengthInt())
	for _, item := range v.Elements() {
		items = append(items, fromCty(item))
	}
	return model.ListValue(items...)
}

func fromNumber(v cty.Value) model.Value {
	const maxBinaryExponent = 4096 // writing out a larger number takes very long
	number := v.AsBigFloat()
	if exponent := number.MantExp(nil); number.IsInf() || max(exponent, -exponent) > maxBinaryExponent {
		return model.UnknownValue()
	}
	if whole, exact := number.Int64(); exact == 0 {
		return model.NumberValue(strconv.FormatInt(whole, 10))
	}
	return model.NumberValue(number.Text('f', -1))
}

func isMapping(t cty.Type) bool { return t.IsObjectType() || t.IsMapType() }

func isOrdered(t cty.Type) bool { return t.IsTupleType() || t.IsListType() }

// indexesBelow returns the indexes that a count gives.
func indexesBelow(count model.Value) (indexes []model.Value, known bool) {
	n, err := strconv.Atoi(count.Reveal())
	if err != nil || n > maxCount {
		return nil, false
	}
	for i := range n {
		indexes = append(indexes, model.NumberValue(strconv.Itoa(i)))
	}
	return indexes, true
}

// descend returns the part of v that steps lead to. It is unknown where that
// cannot be told, as in a string or among elements without keys.
func descend(v cty.Value, steps []model.Step) cty.Value {
	sensitive := false
	for _, step := range steps {
		if isAbsent(v) {
			break
		}
		sensitive = sensitive || v.IsMarked()
		v, _ = v.Unmark()
		v = member(v, step)
	}
	return markIf(sensitive, v)
}

func member(v cty.Value, step model.Step) cty.Value {
	switch t := v.Type(); {
	case !v.IsKnown() || step == tfconfig.AnyMember:
	case v.IsNull():
		return absent
	case step.IsNamed() && t.IsObjectType() && t.HasAttribute(step.Name):
		return v.GetAttr(step.Name)
	case step.IsNamed() && t.IsObjectType():
		return absent
	case step.IsNamed() && t.IsMapType():
		return index(v, cty.StringVal(step.Name))
	case step.Kind == model.IndexStep && isOrdered(t):
		return index(v, cty.NumberIntVal(int64(step.Index)))
	}
	return cty.DynamicVal
}

func index(collection, key cty.Value) cty.Value {
	if collection.HasIndex(key).False() {
		return absent
	}
	return collection.Index(key)
}

// markLike marks the parts of v that the plan marks. v lies at steps below planned.
func markLike(v, planned model.Value, steps []model.Step) model.Value {
	switch {
	case !planned.HoldsSecret() || v.Unset():
		return v
	case len(steps) == 0 || planned.Sensitive():
		return v.MarkLike(planned)
	case planned.Kind() == model.List:
		// Positions in a set mean nothing, so what is secret in one item is taken to be in all.
		for _, item := range planned.Items() {
			v = markLike(v, item, steps[1:])
		}
		return v
	}
	return markLike(v, planned.Get(steps[0].Name), steps[1:])
}
