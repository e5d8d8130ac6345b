package align

import (
	"slices"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// configured returns the configuration's value for a map or list that the plan
// shows as unknown. One unknown member can make the whole unknown, which would
// hide the edits and reverts beside it.
func (b *builder) configured(n *Node) (model.Value, bool) {
	whole, existing := n.Values[Desired], n.Values[Live]
	if b.config == nil || len(n.Steps) == 0 || existing.Len() == 0 {
		return whole, false
	}
	written := b.secrets.Mark(b.config.Setting(b.resource.Address, n.Path()).Value)
	if written.Kind() != existing.Kind() || !written.HoldsUnknown() || written.Sensitive() ||
		slices.ContainsFunc(Members(written), model.Value.Collection) {
		return whole, false
	}
	// The engine converts the members to the attribute's type, which the live ones show.
	convert := func(v model.Value) model.Value { return v }
	if !slices.ContainsFunc(Members(existing), func(v model.Value) bool { return v.Kind() != model.String }) {
		convert = AsString
	}
	converted := mapMembers(written, func(_ model.Step, v model.Value) model.Value { return convert(v) })
	return credential.Mark(n.Last().Name, b.secrets.Mark(converted)), true
}

// AsString converts a number or a bool to a string, as Terraform does where one is needed.
func AsString(v model.Value) model.Value {
	switch {
	case !v.Scalar():
		return v
	case v.Sensitive():
		return model.StringValue(v.Reveal()).MarkSensitive()
	}
	return model.StringValue(v.Reveal())
}

// Members returns a list's items or a map's values.
func Members(v model.Value) []model.Value {
	if v.Kind() != model.Map {
		return v.Items()
	}
	values := make([]model.Value, v.Len())
	for i, entry := range v.Entries() {
		values[i] = entry.Value
	}
	return values
}

// mapMembers returns a copy of a list or map with each member changed.
func mapMembers(v model.Value, change func(model.Step, model.Value) model.Value) model.Value {
	switch v.Kind() {
	case model.List:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = change(model.Step{Kind: model.IndexStep, Index: i}, items[i])
		}
		return model.ListValue(items...)
	case model.Map:
		entries := slices.Clone(v.Entries())
		for i, entry := range entries {
			entries[i].Value = change(model.Step{Kind: model.KeyStep, Name: entry.Key}, entry.Value)
		}
		return model.MapValue(entries...)
	default:
		return v
	}
}
