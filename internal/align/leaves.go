package align

import (
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

func (n *Node) leaf() model.Leaf {
	values := n.Values.Redacted(n.Shape)
	return model.Leaf{Path: n.Path(), Previous: values[Previous], Live: values[Live], Desired: values[Desired], Branch: len(n.Children) > 0}
}

// Leaves returns every place of a change, equal or not, under the path that its
// diff has or would have. A branch comes before the places below it.
func (a *Aligner) Leaves(change *model.Change) (leaves []model.Leaf) {
	b := a.builder(change)
	b.everything = true
	b.tree(ValuesOf(change)).Walk(func(n *Node) {
		if len(n.Steps) > 0 {
			leaves = append(leaves, n.leaf())
		}
	})
	return leaves
}

// Difference is a place at which two values differ.
type Difference struct {
	Path     model.Path
	From, To model.Value
}

// Differences returns the places at which two values of the change's resource differ in meaning.
func (a *Aligner) Differences(change *model.Change, from, to model.Value) (differences []Difference) {
	add := func(n *Node) {
		leaf := n.leaf()
		differences = append(differences, Difference{Path: leaf.Path, From: leaf.Live, To: leaf.Desired})
	}
	if from.Unset() != to.Unset() {
		add(&Node{Place: Place{Shape: a.Shape(change)}, Values: Triple{from, from, to}})
		return differences
	}
	a.TreeOfTwo(change, from, to).Walk(func(n *Node) {
		if !n.Likeness.Proven(Planned) && !n.Flips() && !n.onlyReformatsJSON() {
			add(n)
		}
	})
	return differences
}

// onlyReformatsJSON reports whether two strings hold the same JSON, at a place where the catalogue expects a document.
// Providers reformat the JSON that an override gives them.
func (n *Node) onlyReformatsJSON() bool {
	from, format, _ := document.Parse(n.Values[Live].Reveal())
	to, _, _ := document.Parse(n.Values[Desired].Reveal())
	return n.Likeness.Alike(Planned) && format == document.JSON && from.Equal(to)
}

// Flips reports whether the plan only swaps null and a zero value in a field of
// a block, as providers do to the untouched blocks beside a changed one.
func (n *Node) Flips() bool {
	inBlock := len(n.Steps) > 1 && n.Last().Kind == model.FieldStep
	return inBlock && n.OnlyUnsets()
}

// OnlyUnsets reports whether the live and the desired value are null and a zero value, in either order.
func (n *Node) OnlyUnsets() bool {
	return n.unsetAgainst(n.Values[Live], n.Values[Desired], model.Value.Zero)
}
