package view

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// objectTree is one whole object, lined up, with the place of each of its diffs. It never changes.
type objectTree struct {
	object int
	// root is nil where the object is not at hand, or has no attributes to show.
	root   *align.Node
	diffAt map[*align.Node]int
	// above has the nodes that lead to each diff, from the root. leadsToDiff has all of those.
	above       map[int][]*align.Node
	leadsToDiff map[*align.Node]bool
}

// treeOf lines up a diff's object. It remembers the latest, since views ask about one object's diffs in a row.
func (x *Index) treeOf(diff int) *objectTree {
	if latest := x.latestTree.Load(); latest != nil && latest.object == x.Objects[diff] {
		return latest
	}
	t := &objectTree{object: x.Objects[diff], diffAt: map[*align.Node]int{}, above: map[int][]*align.Node{}, leadsToDiff: map[*align.Node]bool{}}
	defer x.latestTree.Store(t)
	d := &x.Diffs[diff]
	aligner := x.aligners[d.Root]
	if aligner == nil || d.Address.Mode() == model.Output {
		return t
	}
	if root := aligner.WholeTree(d.Address, d.Deposed); root != nil && root.Form == align.MapForm {
		byPath := map[string]int{}
		for _, own := range x.diffsOf()[t.object] {
			byPath[x.Diffs[own].Path.String()] = own
		}
		t.root = root
		t.findDiffs([]*align.Node{root}, byPath)
	}
	return t
}

func (t *objectTree) findDiffs(above []*align.Node, byPath map[string]int) {
	for _, n := range above[len(above)-1].Children {
		if n.IsDiff() || n.Differs != [3]bool{} {
			if diff, found := byPath[n.Path().String()]; found {
				t.diffAt[n], t.above[diff] = diff, slices.Clone(above)
				for _, ancestor := range above {
					t.leadsToDiff[ancestor] = true
				}
			}
		}
		if len(n.Children) > 0 {
			t.findDiffs(append(above, n), byPath)
		}
	}
}
