// Package board is the review as the operator has it: the decisions, their history, the filter and the cursor.
// It needs no terminal. A [State] can only be read, so whatever draws one cannot change it; a [Board] changes its State.
package board

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// None stands where a diff or a node could be named by position.
const None = view.None

// Index is a review with the tree that the list shows of it. Making one takes long, so it is made in the background.
type Index struct {
	*view.Index
	decide func([]model.Choice) []model.Decision
	// nodes are in the order of the list, so what lies below a node is the range up to its end. Each diff has one DiffRow.
	nodes     []Node
	followers map[int][]int

	// NameWidth is about how wide the longest name of a row is, and SignWidth the longest sign.
	NameWidth, SignWidth int

	// headings has the nodes that are headings.
	headings []int

	// The rest is worked out when it is first needed.
	texts   *searchTexts
	filters []cachedTerm
}

// Kind says what a node stands for.
type Kind uint8

// The kinds.
const (
	// DiffRow is one diff. Its children are its knock-ons.
	DiffRow Kind = iota
	// Folded is several diffs that read as one: the same change on many resources, or many changes in one document.
	Folded
	Heading
)

// Node is a row that the list can show.
type Node struct {
	Kind    Kind
	Section view.Section
	Depth   uint8
	// Follows is set on the row of a resource that changes only because of a row above it.
	Follows bool
	// OneLine is set in a long list of destroys, whose names matter more than their values.
	OneLine bool
	// startsOpen says whether its children are shown at first.
	startsOpen bool
	// Diff is the node's own diff, or else the first one below it.
	Diff   int
	Parent int
	// end is the position after the node's last descendant.
	end int
	// Group is nil for a DiffRow.
	*Group
}

// Group is what a node of several diffs says of them.
type Group struct {
	// Row, Label and Variants are set on a Folded node.
	Row      view.Row
	Label    view.Label
	Variants view.Variants
	// Count and Guesses are set on a Heading.
	Count, Guesses int
}

// NewIndex prepares a review.
func NewIndex(review *model.Review, aligners view.Aligners) *Index {
	x := &Index{
		Index: view.NewIndex(review, aligners), decide: review.Decider(),
		nodes: make([]Node, 0, len(review.Diffs)), followers: map[int][]int{}, SignWidth: 1,
	}
	for diff := range x.Diffs {
		d := &x.Diffs[diff]
		for _, cause := range x.Causes(diff) {
			x.followers[cause] = append(x.followers[cause], diff)
		}
		x.SignWidth = max(x.SignWidth, len(view.SignOf(d)))
		address := d.ShownAddress().String()
		x.NameWidth = max(x.NameWidth, len(view.RootPrefix(d))+len(address)-strings.Count(address, "module.")*len("module."))
	}
	listings, knockOns := x.Sections(x.All())
	b := treeBuilder{Index: x, knockOns: knockOns, parent: None, hasRow: make([]bool, len(x.Diffs))}
	for diff, traits := range x.Traits {
		if traits.Has(view.Decidable | view.Destroying) {
			b.hasRow[x.Objects[diff]] = true
		}
	}
	for _, listing := range listings {
		b.addSection(listing, len(listings) == 1)
	}
	return x
}

// Node returns a node by its position.
func (x *Index) Node(n int) Node { return x.nodes[n] }

// Followers returns all the knock-ons of a diff, also those that are listed elsewhere.
func (x *Index) Followers(diff int) []int { return slices.Clone(x.followers[diff]) }

// Matching returns the diffs that a selector matches, as it would in a rule.
func (x *Index) Matching(selector model.Selector) (diffs []int) {
	for i := range x.Diffs {
		if selector.Matches(&x.Diffs[i]) {
			diffs = append(diffs, i)
		}
	}
	return diffs
}

// fewRows is how many rows are still quicker to read than to unfold.
const fewRows = 8

type treeBuilder struct {
	*Index
	knockOns view.KnockOns
	section  view.Section
	oneLine  bool
	parent   int
	// hasRow says, by the number of a resource, whether the list shows that it changes.
	hasRow []bool
}

func (b *treeBuilder) add(n Node, addChildren func()) {
	at, parent := len(b.nodes), b.parent
	if n.Section, n.OneLine, n.Parent = b.section, b.oneLine, parent; parent != None {
		n.Depth = b.nodes[parent].Depth + 1
	}
	if n.Follows {
		n.Depth++
	}
	if n.Kind == Folded {
		b.NameWidth = max(b.NameWidth, view.Width(n.Label.String()))
	}
	b.nodes, b.parent = append(b.nodes, n), at
	addChildren()
	b.nodes[at].end, b.parent = len(b.nodes), parent
}

// addSection folds away what needs no attention, unless there is nothing else.
func (b *treeBuilder) addSection(l view.Listing, isAlone bool) {
	group, open := &Group{Count: l.Count}, isAlone
	for _, diff := range slices.Concat(l.Rows...).Diffs() {
		d := &b.Diffs[diff]
		isRealChange := d.Planned && !d.Noise()
		open = open || isRealChange || view.IsOverdue(d) || b.needsReading(diff)
		if !d.Certain {
			group.Guesses++
		}
	}
	const fewDestroys, fewFollowers = 4, 2
	b.section, b.headings = l.Section, append(b.headings, len(b.nodes))
	b.oneLine = l.Section == view.Destroy && len(l.Rows) > fewDestroys
	b.add(Node{Kind: Heading, Diff: l.Rows[0][0].Diffs[0], startsOpen: open, Group: group}, func() {
		// Many destroys stay together, and what follows from them comes after the last.
		var last []int
		for _, row := range l.Rows {
			followers := b.takeFollowers(row)
			switch b.addRow(row); {
			case b.oneLine:
				last = append(last, followers...)
			case len(followers) <= fewFollowers:
				b.addDiffs(followers, true)
			default:
				b.addFoldedFollowers(followers)
			}
		}
		if len(last) > 0 {
			b.addFoldedFollowers(last)
		}
	})
}

// takeFollowers takes from below a row the knock-ons of each resource that would otherwise be folded out of sight.
// It returns the first knock-on of each such resource, and lists the others below that one.
func (b *treeBuilder) takeFollowers(row view.Row) (firsts []int) {
	var taken []int
	isUnseen := func(diff int) bool {
		d := &b.Diffs[diff]
		return d.Planned && d.Address.Mode() == model.Managed && !b.hasRow[b.Objects[diff]]
	}
	for _, cause := range row.Diffs() {
		if knockOns := b.knockOns[cause]; slices.ContainsFunc(knockOns, isUnseen) {
			taken = append(taken, slices.DeleteFunc(slices.Clone(knockOns), func(diff int) bool { return !isUnseen(diff) })...)
			b.knockOns[cause] = slices.DeleteFunc(knockOns, isUnseen)
		}
	}
	for _, same := range view.GroupBy(taken, b.ObjectOf) {
		firsts, b.knockOns[same[0]], b.hasRow[b.Objects[same[0]]] = append(firsts, same[0]), same[1:], true
	}
	return firsts
}

// addFoldedFollowers adds one row that counts the resources, and unfolds to a row for each.
func (b *treeBuilder) addFoldedFollowers(firsts []int) {
	group := &Group{Label: b.RowLabel(firsts)}
	for i := range firsts {
		group.Row = append(group.Row, view.Change{Diffs: firsts[i : i+1]})
	}
	node := Node{Kind: Folded, Follows: true, Diff: firsts[0], startsOpen: slices.ContainsFunc(firsts, b.needsReading), Group: group}
	b.add(node, func() { b.addDiffs(firsts, false) })
}

func (b *treeBuilder) addRow(row view.Row) {
	if len(row) == 1 {
		b.addChange(row[0])
		return
	}
	firsts := row.Firsts()
	group := &Group{Row: row, Label: b.RowLabel(firsts)}
	if b.Diffs[firsts[0]].Event() {
		group.Variants = b.Variants(firsts)
	}
	namesMatter := len(group.Variants.Names) > 0 || b.Diffs[firsts[0]].Destroys()
	showsNames := namesMatter && len(row) <= fewRows
	open := showsNames || slices.ContainsFunc(firsts, b.needsReading)
	b.add(Node{Kind: Folded, Diff: firsts[0], startsOpen: open, Group: group}, func() {
		for _, change := range row {
			b.addChange(change)
		}
	})
}

func (b *treeBuilder) addChange(c view.Change) {
	const fewHunks = 3
	hasFewHunks := c.Kind == view.Hunks && len(c.Diffs) <= fewHunks
	if hasFewHunks || len(c.Diffs) == 1 {
		b.addDiffs(c.Diffs, false)
		return
	}
	group := &Group{Row: view.Row{c}, Label: view.LabelOf(&b.Diffs[c.Diffs[0]])}
	open := slices.ContainsFunc(c.Diffs, b.needsReading)
	b.add(Node{Kind: Folded, Diff: c.Diffs[0], startsOpen: open, Group: group}, func() { b.addDiffs(c.Diffs, false) })
}

func (b *treeBuilder) addDiffs(diffs []int, follow bool) {
	for _, diff := range diffs {
		knockOns := b.knockOns[diff]
		b.add(Node{Diff: diff, Follows: follow, startsOpen: slices.ContainsFunc(knockOns, b.needsReading)}, func() { b.addDiffs(knockOns, false) })
	}
}

// needsReading reports whether a diff or one of its knock-ons must not be folded away.
func (b *treeBuilder) needsReading(diff int) bool {
	d := &b.Diffs[diff]
	needsAnswer := d.MayHideEdit || d.Ruling.Standing == model.Asks
	if d.Planned && needsAnswer {
		return true
	}
	return slices.ContainsFunc(b.knockOns[diff], b.needsReading)
}
