package match

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

func IsZero(v model.Value) bool {
	return v.Empty() || v.Kind() == model.Number && v.Reveal() == "0" || v.Kind() == model.Bool && v.Reveal() == "false"
}

func Member(v model.Value, step model.Step) model.Value {
	if step.Kind == model.IndexStep {
		return v.Item(step.Index)
	}
	return v.Get(step.Name)
}

// IsUniform reports whether a value's members are scalars of one kind, as those of a map mostly are.
func IsUniform(v model.Value) bool {
	entries := v.Entries()
	return !slices.ContainsFunc(entries, func(e model.Entry) bool { return !IsScalar(e.Value) || e.Value.Kind() != entries[0].Value.Kind() })
}

func IsScalar(v model.Value) bool {
	return v.Kind() == model.String || v.Kind() == model.Number || v.Kind() == model.Bool
}
