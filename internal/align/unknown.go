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
	existing := n.Values[Live]
	if b.config == nil || len(n.Steps) == 0 || existing.Len() == 0 {
		return model.Value{}, false
	}
	written := b.secrets.Mark(b.config.Setting(b.resource.Address, n.Path()).Value)
	if written.Kind() != existing.Kind() || !written.HoldsUnknown() || written.Sensitive() ||
		slices.ContainsFunc(written.Members(), model.Value.Collection) {
		return model.Value{}, false
	}
	// The engine converts the members to the attribute's type, which the live ones show.
	if !slices.ContainsFunc(existing.Members(), func(v model.Value) bool { return v.Kind() != model.String }) {
		written = written.MapMembers(func(_ model.Step, v model.Value) model.Value { return AsString(v) })
	}
	return credential.Mark(n.Last().Name, b.secrets.Mark(written)), true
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
