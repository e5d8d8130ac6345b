package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/view"
)

// grouping is how the list is divided.
type grouping uint8

const (
	byOrigin grouping = iota
	// byCause is by origin, and within that by the changed line.
	byCause
	byResource
	byModule
	groupingCount
)

func (g grouping) String() string { return [...]string{"origin", "cause", "resource", "module"}[g] }

func (g grouping) hasSections() bool { return g == byOrigin || g == byCause }

type nodeKind uint8

const (
	diffNode nodeKind = iota // its children are its knock-ons
	sectionNode
	causeNode
	moduleNode
	resourceNode
	alikeNode    // the same change on many resources
	documentNode // the hunks of one document
	resetsNode   // what only comes with a replacement
	bandNode     // diffs that need little attention
)

// node is a row that the list can show.
type node struct {
	kind  nodeKind
	depth uint8
	// startsOpen says whether its children are shown at first.
	startsOpen bool
	// band is set on a bandNode, and kinship on an alikeNode.
	band    view.Band
	kinship view.Kinship
	// diff is the node's own diff, or else the first one below it.
	diff   int
	parent int
	// end is the position after the node's last descendant.
	end int
}

// tree has nodes in the order of the list, so what lies below a node is the range up to its end.
// Each diff has exactly one diffNode.
type tree []node

// nodeIn names a node among all trees.
type nodeIn struct {
	grouping grouping
	node     int
}

// children returns the nodes right below one.
func (t tree) children(n int) (children []int) {
	for child := n + 1; child < t[n].end; child = t[child].end {
		children = append(children, child)
	}
	return children
}

// folds returns, for each of so many diffs, the outermost node that folds it with others, or 0.
func (t tree) folds(diffs int) []int32 {
	foldedIn := make([]int32, diffs)
	for n := 0; n < len(t); n++ {
		if t[n].kind != alikeNode && t[n].kind != documentNode {
			continue
		}
		for _, below := range t[n:t[n].end] {
			foldedIn[below.diff] = int32(n)
		}
		n = t[n].end - 1
	}
	return foldedIn
}

type treeBuilder struct {
	*index
	grouping grouping
	nodes    tree
	parent   int
	knockOns view.KnockOns
}

func (x *index) newTreeBuilder(by grouping, knockOns view.KnockOns) *treeBuilder {
	return &treeBuilder{index: x, grouping: by, nodes: make(tree, 0, len(x.Diffs)), parent: none, knockOns: knockOns}
}

func (x *index) sectionTree(by grouping, knockOns view.KnockOns) tree {
	b := x.newTreeBuilder(by, knockOns)
	for _, g := range x.groups {
		first := g.Bands[slices.IndexFunc(g.Bands[:], func(diffs []int) bool { return len(diffs) > 0 })][0]
		b.add(sectionNode, first, true, func() {
			if by == byCause {
				b.addCauses(slices.Concat(g.Bands[view.Urgent], g.Bands[view.Usual]))
			} else {
				b.addRows(g.Bands[view.Urgent])
				b.addRows(g.Bands[view.Usual])
			}
			for band := view.Unplanned; band < view.BandCount; band++ {
				b.addBand(band, g.Bands[band])
			}
		})
	}
	return b.nodes
}

func (b *treeBuilder) addCauses(diffs []int) {
	for _, same := range b.ByCause(diffs) {
		if b.Diffs[same[0]].Cause == nil {
			b.addRows(same)
		} else {
			b.add(causeNode, same[0], len(same) <= fewRows || slices.ContainsFunc(same, b.isUrgent), func() { b.addRows(same) })
		}
	}
}

func (b *treeBuilder) addBand(band view.Band, diffs []int) {
	if at := len(b.nodes); len(diffs) > 0 {
		b.add(bandNode, diffs[0], band == view.Unplanned, func() { b.addRows(diffs) })
		b.nodes[at].band = band
	}
}

// objectTrees returns the trees by resource and by module. What the branch would undo comes first in both.
func (x *index) objectTrees() (resources, modules tree) {
	tops, knockOns := x.Nest(x.All(), func(cause, knockOn int) bool { return x.Objects[cause] == x.Objects[knockOn] })
	if behind := slices.DeleteFunc(slices.Clone(tops), func(diff int) bool { return !x.Diffs[diff].Behind() }); len(behind) > 0 {
		tops = slices.Concat(behind, slices.DeleteFunc(tops, func(diff int) bool { return x.Diffs[diff].Behind() }))
	}
	r, m := x.newTreeBuilder(byResource, knockOns), x.newTreeBuilder(byModule, knockOns)
	for _, diffs := range view.GroupBy(tops, x.ObjectOf) {
		r.addResource(x.Changes(diffs))
	}
	moduleOf := func(diff int) [2]string { return [2]string{x.Diffs[diff].Root, x.Diffs[diff].Address.ModuleInstance()} }
	for _, diffs := range view.GroupBy(tops, moduleOf) {
		m.add(moduleNode, diffs[0], true, func() { m.addResources(x.Changes(diffs)) })
	}
	return r.nodes, m.nodes
}

func (b *treeBuilder) add(kind nodeKind, diff int, open bool, addChildren func()) {
	at, parent := len(b.nodes), b.parent
	n := node{kind: kind, diff: diff, parent: parent, startsOpen: open}
	if parent != none {
		n.depth = b.nodes[parent].depth + 1
	}
	b.nodes, b.parent = append(b.nodes, n), at
	addChildren()
	b.nodes[at].end, b.parent = len(b.nodes), parent
}

// fewRows is how many rows are still quicker to read than to unfold.
const fewRows = 8

// addRows adds one row for each change that many resources share, and then the other changes by resource.
func (b *treeBuilder) addRows(diffs []int) {
	var others []view.Change
	for _, row := range b.Rows(diffs) {
		if len(row) == 1 {
			others = append(others, row[0])
			continue
		}
		firsts, at := row.Firsts(), nodeIn{b.grouping, len(b.nodes)}
		if b.Diffs[firsts[0]].Event() {
			b.variants[at] = b.Variants(firsts)
		}
		b.add(alikeNode, firsts[0], len(b.variants[at].Names) > 0 && len(row) <= fewRows, func() { b.addChanges(row) })
		b.nodes[at.node].kinship = b.KinshipOf(firsts)
	}
	b.addResources(others)
}

// addResources gives a resource a row of its own only where it has several changes.
func (b *treeBuilder) addResources(changes []view.Change) {
	for _, same := range view.GroupBy(changes, func(c view.Change) int { return b.Objects[c.Diffs[0]] }) {
		if len(same) == 1 {
			b.addChanges(same)
		} else {
			b.addResource(same)
		}
	}
}

func (b *treeBuilder) addResource(changes []view.Change) {
	loud := slices.ContainsFunc(changes, func(c view.Change) bool {
		return slices.ContainsFunc(c.Diffs, func(diff int) bool { return b.BandOf(diff, b.knockOns) < view.Proven })
	})
	b.add(resourceNode, changes[0].Diffs[0], loud, func() { b.addChanges(changes) })
}

func (b *treeBuilder) addChanges(changes []view.Change) {
	const fewHunks = 3
	for _, c := range changes {
		switch {
		case len(c.Diffs) == 1:
			b.addDiffs(c.Diffs)
		case c.Kind == view.Hunks:
			open := len(c.Diffs) <= fewHunks || slices.ContainsFunc(c.Diffs, b.isUrgent)
			b.add(documentNode, c.Diffs[0], open, func() { b.addDiffs(c.Diffs) })
		default:
			b.add(resetsNode, c.Diffs[0], false, func() { b.addDiffs(c.Diffs) })
		}
	}
}

func (b *treeBuilder) addDiffs(diffs []int) {
	for _, diff := range diffs {
		knockOns := b.knockOns[diff]
		b.add(diffNode, diff, slices.ContainsFunc(knockOns, b.isUrgent), func() {
			if len(knockOns) > 0 {
				b.addChanges(b.Changes(knockOns))
			}
		})
	}
}

func (b *treeBuilder) isUrgent(diff int) bool { return b.BandOf(diff, b.knockOns) == view.Urgent }
