package rules

import (
	"regexp"
	"strings"

	"github.com/tfsift/tfsift/model"
)

const manifestType = "kubernetes_manifest"

var objectPath = regexp.MustCompile(`^(!?path:)object($|[.\[])`)

// upgraded turns path:object into path:manifest. Earlier releases showed drift in a kubernetes_manifest under the former.
func upgraded(selector model.Selector) model.Selector {
	var words []string
	for _, term := range selector.Terms() {
		if namesOtherType(term) {
			return selector
		}
		words = append(words, objectPath.ReplaceAllString(term.String(), "${1}manifest$2"))
	}
	converted, _ := model.ParseSelector(strings.Join(words, " ")) // each term parsed before
	return converted
}

// namesOtherType reports whether a term rules out every kubernetes_manifest.
func namesOtherType(term model.Selector) bool {
	if text, isAddress := strings.CutPrefix(term.String(), "address:"); isAddress {
		const wildcard = "ANY" // a name that parses, and that no type has
		address, err := model.ParseAddress(strings.ReplaceAll(text, "*", wildcard))
		return err == nil && !strings.Contains(address.Type(), wildcard) && address.Type() != manifestType
	}
	manifest, _ := model.ParseAddress(manifestType + ".any")
	return !term.Only(model.TypeFacet).Reaches(manifest, "")
}
