package origin

import "github.com/tfsift/tfsift/model"

// Leaf is one place of a resource, with its three values.
type Leaf = model.Leaf

func (n *node) leaf() Leaf {
	values := n.values.masked(n.shape)
	return Leaf{Path: n.path(), Previous: values[previous], Live: values[live], Desired: values[desired], Branch: len(n.children) > 0}
}

// Leaves returns every place of a change, equal or not, under the path that its
// diff has or would have. A branch comes before the places below it.
func (c *Classifier) Leaves(change *model.Change) (leaves []Leaf) {
	a := c.aligner(change)
	a.everything = true
	a.tree(tripleOf(change)).walk(func(n *node) {
		if len(n.steps) > 0 {
			leaves = append(leaves, n.leaf())
		}
	})
	return leaves
}

// Differences returns the places at which two values of the change's resource
// differ in meaning. Each has a as its previous and live value, and b as its desired one.
func (c *Classifier) Differences(change *model.Change, a, b model.Value) (leaves []Leaf) {
	aligner := c.aligner(change)
	aligner.config = nil
	if a.Unset() != b.Unset() {
		return []Leaf{(&node{place: place{shape: aligner.shape}, values: triple{a, a, b}}).leaf()}
	}
	aligner.tree(triple{a, a, b}).walk(func(n *node) {
		if !n.likeness.proven(planned) && !n.flips() {
			leaves = append(leaves, n.leaf())
		}
	})
	return leaves
}

// flips reports whether the plan only swaps null and a zero value in a field of
// a block, as providers do to the untouched blocks beside a changed one.
func (n *node) flips() bool {
	inBlock := len(n.steps) > 1 && n.last().Kind == model.FieldStep
	return inBlock && n.unsetAgainst(n.values[live], n.values[desired], blank)
}
