// Package mirror lists the computed maps in which providers repeat one of a resource's own maps, with their defaults added.
package mirror

import "github.com/tfsift/tfsift/model"

// Mirror is one such attribute.
type Mirror struct {
	// Original is the attribute that it repeats.
	Original string
	// Defaults leads to the defaults in the provider's block. It is empty where there are none.
	Defaults []model.Step
}

// ByAttribute has every mirror. Nobody may change it.
var ByAttribute = map[string]Mirror{
	"tags_all":              {"tags", []model.Step{{Name: "default_tags"}, {Kind: model.IndexStep}, {Name: "tags"}}},
	"terraform_labels":      {"labels", []model.Step{{Name: "default_labels"}}},
	"effective_labels":      {"labels", []model.Step{{Name: "default_labels"}}},
	"effective_annotations": {"annotations", nil},
}

// Is reports whether an attribute is a mirror.
func Is(attribute string) bool { return ByAttribute[attribute].Original != "" }
