package ui

import (
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// grouping is what the list's top level is.
type grouping uint8

const (
	byOrigin grouping = iota
	byResource
	byModule
	groupingCount
)

func (g grouping) String() string { return [...]string{"origin", "resource", "module"}[g] }

type nodeKind uint8

const (
	diffNode nodeKind = iota // its children are its knock-ons
	originNode
	moduleNode
	resourceNode
	alikeNode // the same change on many resources
	noiseNode // proven respellings
)

// minAlike is how many resources must have the same change for it to become one row.
const minAlike = 3

// node is a row that the list can show.
type node struct {
	kind  nodeKind
	depth uint8
	// startsOpen says whether its children are shown at first.
	startsOpen bool
	// oneType is set on an alikeNode whose resources are all of one type.
	oneType bool
	// diff is the node's own diff, or else the first one below it.
	diff   int
	parent int
	// end is the position after the node's last descendant.
	end int
}

// tree has nodes in the order of the list, so what lies below a node is the range up to its end.
// Each diff has exactly one diffNode.
type tree []node

type treeBuilder struct {
	*index
	nodes    tree
	parent   int
	knockOns map[int][]int
}

func newTree(x *index, g grouping) tree {
	b := &treeBuilder{index: x, nodes: make(tree, 0, len(x.Diffs)), parent: none, knockOns: map[int][]int{}}
	var tops []int
	for i := range x.Diffs {
		if cause := b.causeOf(i, g); cause != none {
			b.knockOns[cause] = append(b.knockOns[cause], i)
		} else {
			tops = append(tops, i)
		}
	}
	switch g {
	case byOrigin:
		b.addOrigins(tops)
	case byResource:
		for _, diffs := range groupBy(tops, b.resourceOf) {
			b.addResource(diffs)
		}
	default:
		for _, diffs := range groupBy(tops, func(i int) [2]string { return [2]string{x.Diffs[i].Root, x.Diffs[i].Address.ModuleInstance()} }) {
			b.add(moduleNode, diffs[0], true, func() { b.addResources(diffs) })
		}
	}
	return b.nodes
}

// causeOf returns the diff that a knock-on is listed under. It must be in the knock-on's own group.
func (b *treeBuilder) causeOf(diff int, g grouping) int {
	d := &b.Diffs[diff]
	for _, id := range d.CausedBy {
		cause, found := b.positions[id]
		if !found || b.Diffs[cause].KnockOn() {
			continue
		}
		if g == byOrigin && b.Diffs[cause].Origin == d.Origin || g != byOrigin && b.resources[cause] == b.resources[diff] {
			return cause
		}
	}
	return none
}

func (b *treeBuilder) resourceOf(diff int) int { return b.resources[diff] }

// groupBy splits diffs by key, in the order in which the keys first occur.
func groupBy[Key comparable](diffs []int, keyOf func(int) Key) [][]int {
	var groups [][]int
	places := map[Key]int{}
	for _, diff := range diffs {
		key := keyOf(diff)
		place, seen := places[key]
		if !seen {
			place, places[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], diff)
	}
	return groups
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

func (b *treeBuilder) addDiffs(diffs []int) {
	for _, diff := range diffs {
		knockOns := b.knockOns[diff]
		b.add(diffNode, diff, slices.ContainsFunc(knockOns, b.destroys), func() { b.addDiffs(knockOns) })
	}
}

func (b *treeBuilder) destroys(diff int) bool { return b.traits[diff].has(destroying) }

func (b *treeBuilder) addResource(diffs []int) {
	loud := slices.ContainsFunc(diffs, func(diff int) bool { return b.urgencyOf(diff) != noise })
	b.add(resourceNode, diffs[0], loud, func() { b.addDiffs(diffs) })
}

// addResources gives a resource a row of its own only where it has several diffs, or there is one to fold.
func (b *treeBuilder) addResources(diffs []int) {
	for _, same := range groupBy(diffs, b.resourceOf) {
		if len(same) == 1 && (b.urgencyOf(same[0]) != noise || b.nodes[b.parent].kind == noiseNode) {
			b.addDiffs(same)
		} else {
			b.addResource(same)
		}
	}
}

// urgency orders the diffs of one origin.
type urgency uint8

const (
	urgent urgency = iota // destroys something, or a rule asks about it
	usual
	idle // the plan does nothing about it
	noise
)

func (b *treeBuilder) urgencyOf(diff int) urgency {
	d, knockOns := &b.Diffs[diff], b.knockOns[diff]
	switch {
	case b.destroys(diff), slices.ContainsFunc(knockOns, b.destroys), d.Planned && d.Ruling.Standing == model.Asks:
		return urgent
	case d.Noise() && !slices.ContainsFunc(knockOns, func(i int) bool { return !b.Diffs[i].Noise() }):
		return noise
	case d.Planned, slices.ContainsFunc(knockOns, func(i int) bool { return b.Diffs[i].Planned }):
		return usual
	}
	return idle
}

func (b *treeBuilder) addOrigins(tops []int) {
	origins := groupBy(tops, func(i int) model.Origin { return b.Diffs[i].Origin })
	slices.SortFunc(origins, func(x, y []int) int { return cmp.Compare(b.Diffs[x[0]].Origin, b.Diffs[y[0]].Origin) })
	for _, diffs := range origins {
		var ranks [noise + 1][]int
		for _, diff := range diffs {
			rank := b.urgencyOf(diff)
			ranks[rank] = append(ranks[rank], diff)
		}
		b.add(originNode, diffs[0], true, func() {
			for _, rank := range ranks[:noise] {
				b.addChanges(rank)
			}
			if quiet := ranks[noise]; len(quiet) > 0 {
				b.add(noiseNode, quiet[0], false, func() { b.addChanges(quiet) })
			}
		})
	}
}

// addChanges adds one row for each change that many resources share, and then the other diffs by resource.
func (b *treeBuilder) addChanges(diffs []int) {
	var others []int
	for _, alike := range groupBy(diffs, func(i int) model.Likeness { return b.Diffs[i].Likeness() }) {
		if len(alike) < minAlike {
			others = append(others, alike...)
			continue
		}
		at, kind := len(b.nodes), b.Diffs[alike[0]].Address.Type()
		b.add(alikeNode, alike[0], false, func() { b.addDiffs(alike) })
		b.nodes[at].oneType = !slices.ContainsFunc(alike, func(i int) bool { return b.Diffs[i].Address.Type() != kind })
	}
	slices.Sort(others)
	b.addResources(others)
}
