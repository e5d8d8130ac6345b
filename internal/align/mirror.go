package align

import (
	"github.com/tfsift/tfsift/model"
)

// MirrorsIn returns, for each node in a mirror, the node at the same key of the attribute that it repeats.
func MirrorsIn(root *Node) map[*Node]*Node {
	var originals map[*Node]*Node
	for _, copied := range root.Children {
		name := model.Mirrors[copied.Last().Name].Original
		if name == "" {
			continue
		}
		byPlace := map[string]*Node{}
		for _, attribute := range root.Children {
			if attribute.Last().Name == name {
				attribute.Walk(func(n *Node) { byPlace[model.NewPath(n.Steps[1:]...).String()] = n })
			}
		}
		copied.Walk(func(n *Node) {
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
func Repeats(copied, original *Node) bool {
	for _, s := range sides {
		if !copied.equal(copied.Values[s], original.Values[s]) {
			return false
		}
	}
	return true
}
