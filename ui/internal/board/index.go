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

// Index is a review with the tree that the list shows of it. Making one takes long, so it is made off the key path.
type Index struct {
	*view.Index
	decide func([]model.Choice) []model.Decision
	// nodes are in the order of the list, so what lies below a node is the range up to its end. Each diff has one DiffRow.
	nodes     []Node
	followers map[int][]int

	// NameWidth is about how wide the longest name of a row is, and SignWidth the longest sign.
	NameWidth, SignWidth int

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
		address := d.Address.String()
		x.NameWidth = max(x.NameWidth, len(view.RootPrefix(d))+len(address)-strings.Count(address, "module.")*len("module."))
	}
	listings, knockOns := x.Sections(x.All())
	b := treeBuilder{Index: x, knockOns: knockOns, parent: None}
	for _, listing := range listings {
		b.addSection(listing, len(listings) == 1)
	}
	return x
}

// Node returns a node by its position.
func (x *Index) Node(n int) Node { return x.nodes[n] }

// Causes returns the diffs that a knock-on follows from.
func (x *Index) Causes(diff int) (causes []int) {
	for _, id := range x.Diffs[diff].CausedBy {
		if cause, found := x.Positions[id]; found {
			causes = append(causes, cause)
		}
	}
	return causes
}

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
	parent   int
}

func (b *treeBuilder) add(n Node, addChildren func()) {
	at, parent := len(b.nodes), b.parent
	if n.Section, n.Parent = b.section, parent; parent != None {
		n.Depth = b.nodes[parent].Depth + 1
	}
	b.nodes, b.parent = append(b.nodes, n), at
	addChildren()
	b.nodes[at].end, b.parent = len(b.nodes), parent
}

// addSection folds away what needs no attention, unless there is nothing else.
func (b *treeBuilder) addSection(l view.Listing, isAlone bool) {
	group, open := &Group{Count: l.Count}, isAlone
	for _, row := range l.Rows {
		for _, change := range row {
			for _, diff := range change.Diffs {
				d := &b.Diffs[diff]
				open = open || d.Planned && !d.Noise() || d.Open && !d.Since.IsZero() || b.needsReading(diff)
				if !d.Certain {
					group.Guesses++
				}
			}
		}
	}
	b.section = l.Section
	b.add(Node{Kind: Heading, Diff: l.Rows[0][0].Diffs[0], startsOpen: open, Group: group}, func() {
		for _, row := range l.Rows {
			b.addRow(row)
		}
	})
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
	b.NameWidth = max(b.NameWidth, view.Width(group.Label.String()))
	namesMatter := len(group.Variants.Names) > 0 || b.Diffs[firsts[0]].Destroys()
	open := namesMatter && len(row) <= fewRows || slices.ContainsFunc(firsts, b.needsReading)
	b.add(Node{Kind: Folded, Diff: firsts[0], startsOpen: open, Group: group}, func() {
		for _, change := range row {
			b.addChange(change)
		}
	})
}

func (b *treeBuilder) addChange(c view.Change) {
	const fewHunks = 3
	if len(c.Diffs) == 1 || c.Kind == view.Hunks && len(c.Diffs) <= fewHunks {
		b.addDiffs(c.Diffs)
		return
	}
	group := &Group{Row: view.Row{c}, Label: view.LabelOf(&b.Diffs[c.Diffs[0]])}
	open := slices.ContainsFunc(c.Diffs, b.needsReading)
	b.add(Node{Kind: Folded, Diff: c.Diffs[0], startsOpen: open, Group: group}, func() { b.addDiffs(c.Diffs) })
}

func (b *treeBuilder) addDiffs(diffs []int) {
	for _, diff := range diffs {
		b.add(Node{Diff: diff, startsOpen: slices.ContainsFunc(b.knockOns[diff], b.needsReading)}, func() { b.addDiffs(b.knockOns[diff]) })
	}
}

// needsReading reports whether a diff or one of its knock-ons must not be folded away.
func (b *treeBuilder) needsReading(diff int) bool {
	d := &b.Diffs[diff]
	return d.Planned && (d.MayHideEdit || d.Ruling.Standing == model.Asks) || slices.ContainsFunc(b.knockOns[diff], b.needsReading)
}
