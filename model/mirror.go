package model

// Mirror is a computed map in which a provider repeats one of a resource's own maps, with its defaults added.
type Mirror struct {
	// Original is the attribute that it repeats.
	Original string
	// Defaults leads to the defaults in the provider's block. It is empty where there are none.
	Defaults []Step
}

// Mirrors has every mirror, by its attribute. Nobody may change it.
var Mirrors = map[string]Mirror{
	"tags_all":              {"tags", []Step{{Name: "default_tags"}, {Kind: IndexStep}, {Name: "tags"}}},
	"terraform_labels":      {"labels", []Step{{Name: "default_labels"}}},
	"effective_labels":      {"labels", []Step{{Name: "default_labels"}}},
	"effective_annotations": {"annotations", nil},
}

// IsMirror reports whether an attribute is a mirror.
func IsMirror(attribute string) bool { return Mirrors[attribute].Original != "" }
