package match

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// IsUniform reports whether a value's members are scalars of one kind, as those of a map mostly are.
func IsUniform(v model.Value) bool {
	entries := v.Entries()
	return !slices.ContainsFunc(entries, func(e model.Entry) bool { return !e.Value.Scalar() || e.Value.Kind() != entries[0].Value.Kind() })
}

// IsMapByName reports whether an attribute's name says that it is a map that users write, as tags and node_labels do.
func IsMapByName(name string) bool {
	return slices.ContainsFunc([]string{"tags", "tags_all", "labels", "annotations"}, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
