package align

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

// MirrorsIn returns, for each node in a mirror, the node at the same key of the attribute that it repeats.
func MirrorsIn(root *Node) map[*Node]*Node {
	var originals map[*Node]*Node
	for _, mirror := range root.Children {
		name := mirrored[mirror.Last().Name]
		if name == "" {
			continue
		}
		byPlace := map[string]*Node{}
		for _, attribute := range root.Children {
			if attribute.Last().Name == name {
				attribute.Walk(func(n *Node) { byPlace[model.NewPath(n.Steps[1:]...).String()] = n })
			}
		}
		mirror.Walk(func(n *Node) {
			if original := byPlace[model.NewPath(n.Steps[1:]...).String()]; original != nil && original.IsDiff() && n.IsDiff() {
				if originals == nil {
					originals = map[*Node]*Node{}
				}
				originals[n] = original
			}
		})
	}
	return originals
}

// Repeats reports whether a mirror's diff says nothing that the original's does not.
func Repeats(mirror, original *Node) bool {
	for _, s := range sides {
		if !mirror.equal(mirror.Values[s], original.Values[s]) {
			return false
		}
	}
	return true
}

// IsMirror reports whether an attribute repeats another, as tags_all does tags.
func IsMirror(attribute string) bool { return mirrored[attribute] != "" }
