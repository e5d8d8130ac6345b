package origin

import "github.com/tfsift/tfsift/model"

// mirrored names the attribute that each of these repeats, with the provider's defaults added.
var mirrored = map[string]string{
	"tags_all":              "tags",
	"terraform_labels":      "labels",
	"effective_labels":      "labels",
	"effective_annotations": "annotations",
}

// maskMirrors marks in each mirror what is sensitive in the attribute that it repeats, as providers do not.
func maskMirrors(object model.Value) model.Value {
	if !object.HoldsSecret() || object.Sensitive() {
		return object
	}
	for mirror, original := range mirrored {
		if copied := object.Get(mirror); copied.Len() > 0 && object.Get(original).HoldsSecret() {
			object = object.With(mirror, markLike(copied, object.Get(original)))
		}
	}
	return object
}

// mirrorsIn returns, for each node in a mirror, the node at the same key of the attribute that it repeats.
func mirrorsIn(root *node) map[*node]*node {
	var originals map[*node]*node
	for _, mirror := range root.children {
		name := mirrored[mirror.last().Name]
		if name == "" {
			continue
		}
		byPlace := map[string]*node{}
		for _, attribute := range root.children {
			if attribute.last().Name == name {
				attribute.walk(func(n *node) { byPlace[model.NewPath(n.steps[1:]...).String()] = n })
			}
		}
		mirror.walk(func(n *node) {
			if original := byPlace[model.NewPath(n.steps[1:]...).String()]; original != nil && original.isDiff() && n.isDiff() {
				if originals == nil {
					originals = map[*node]*node{}
				}
				originals[n] = original
			}
		})
	}
	return originals
}

// repeats reports whether a mirror's diff says nothing that the original's does not.
func repeats(mirror, original *node) bool {
	for _, s := range sides {
		if !mirror.equal(mirror.values[s], original.values[s]) {
			return false
		}
	}
	return true
}

// tieMirror makes one decision of a key that differs in two ways, in an attribute and in its mirror.
func tieMirror(mirror, original *finding) {
	switch {
	case !mirror.Planned || !original.Planned:
	case mirror.node.likeness.identical(outside) && original.Previous.Unset() && original.Desired.Unset():
		// The refresh files a default under the resource's own keys as soon as the provider block no longer has it.
		original.follow(mirror)
	case mirror.Origin == model.Conflict && original.Origin == model.Drift && original.Desired.Unset():
		// An edited default cannot apply while the key that overwrote it outside stays.
		original.follow(mirror)
	case mirror.Origin == original.Origin:
		mirror.follow(original)
	}
}

func isMirror(attribute string) bool { return mirrored[attribute] != "" }
