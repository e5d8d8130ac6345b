package rootmodule

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// possiblePaths returns the short texts, and their words, among the values of the data sources and of what changes.
// A directory that a provider reads while it plans is one of them, as in source_dir = "./src" or ["sh", "-c", "find src"].
func (r *Root) possiblePaths() []string {
	const longest = 1024
	found := map[string]bool{}
	var collect func(model.Value)
	collect = func(v model.Value) {
		if text := v.Reveal(); v.Kind() == model.String && len(text) <= longest && !found[text] {
			found[text] = true
			for word := range strings.FieldsSeq(text) {
				found[strings.Trim(word, `"';`)] = true
			}
		}
		for _, member := range v.Members() {
			collect(member)
		}
	}
	for _, address := range r.Plan.DataSources {
		collect(r.Plan.Objects.Object(address))
	}
	for i := range r.Plan.Changes {
		collect(r.Plan.Changes[i].Desired)
	}
	return slices.Sorted(maps.Keys(found))
}
