package align

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// maxDocumentNesting bounds documents in the strings of documents, each of which is parsed again.
const maxDocumentNesting = 3

// Place is where a node is in its resource.
type Place struct {
	Steps []model.Step
	Shape *model.Shape
	// documents counts the strings that the steps have entered.
	documents uint8
	// inYAML is set where the innermost of them is YAML.
	inYAML bool
}

func (p Place) child(step model.Step) Place {
	step.InDocument = p.InDocument()
	step.MayHaveSiblings = !p.Shape.Is(model.ObjectForm) && !p.Shape.IsLone() && p.Shape.Member(step).Is(model.ObjectForm)
	p.Steps, p.Shape = append(slices.Clip(p.Steps), step), p.Shape.Member(step)
	return p
}

// InDocument reports whether p lies inside a string that holds a document or lines of text.
func (p Place) InDocument() bool { return p.documents > 0 }

// Last returns the step that leads to p, which is an unnamed field for the whole resource.
func (p Place) Last() model.Step {
	if len(p.Steps) == 0 {
		return model.Step{}
	}
	return p.Steps[len(p.Steps)-1]
}

// IsItem reports whether p is an item of a list or set.
func (p Place) IsItem() bool {
	return p.Last().Kind == model.IndexStep || p.Last().Kind == model.ElementStep
}

// key steps into a map. Plans do not tell objects from maps, and a path must not
// depend on whether the schema is at hand, so position decides how it is written.
func (p Place) key(name string) Place {
	if len(p.Steps) == 0 || p.IsItem() || p.InDocument() {
		return p.child(model.Step{Kind: model.FieldStep, Name: name})
	}
	return p.child(model.Step{Kind: model.KeyStep, Name: name})
}

// Form says how a node is split into its children.
type Form uint8

// The forms.
const (
	LeafForm Form = iota
	MapForm
	ListForm
	TextForm
)

// Node is one place, with its three values aligned.
type Node struct {
	Place
	Values Triple
	// Likeness relates the values in all that the children do not account for.
	Likeness Likeness
	// Differs says on which pairs there is a diff, here or below.
	Differs [3]bool

	Form   Form
	Format document.Format
	// Reordered is set where a list's own diff is about the order of its items.
	Reordered bool
	// FromConfig is set where the desired value is the configuration's, because the plan's is unknown as a whole.
	FromConfig bool
	// Parts is what was split into the children: the values, or the documents that they hold. It may be nil for a leaf.
	Parts *Triple
	// Children leaves out a map's equal keys, unless the builder keeps everything.
	Children []*Node
	// Row is the node's position in its parent's lists.
	Row Row

	parent *Node
}

// IsDiff reports whether n is a diff itself, whatever its children are.
func (n *Node) IsDiff() bool { return !n.Likeness.Identical(Outside) || !n.Likeness.Identical(Planned) }

// Path returns the path that a diff at n has.
func (n *Node) Path() model.Path { return model.NewPath(n.Steps...) }

// Walk visits n and then all below it.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// builder builds the trees of one resource.
type builder struct {
	catalogue *equiv.Catalogue
	resource  equiv.Site
	shape     *model.Shape
	secrets   *model.Secrets
	// config is nil where unknown values are to stay whole.
	config model.Config
	// keptIn may be nil.
	keptIn KeptIn
	// everything keeps the places at which nothing differs.
	everything bool
}

func (b *builder) site(at Place) equiv.Site {
	site := b.resource
	site.Steps = at.Steps
	return site
}

func (b *builder) tree(values Triple) *Node {
	return b.align(Place{Shape: b.shape}, values, Likeness{})
}

// align builds the tree at one place. What is known of the values around it holds for it too.
func (b *builder) align(at Place, values Triple, around Likeness) *Node {
	if values.some(model.Value.Sensitive) || at.Shape.IsSensitive() {
		values = values.each(model.Value.MarkSensitive)
	}
	n := &Node{Place: at, Values: values, Likeness: b.relate(at, values, around)}
	// A block that is only probably normalized is split too. Its fields may prove that, or show that it follows from another change.
	unprovenBlock := at.IsItem() && !at.InDocument() && values[Live].Kind() == model.Map && !n.Likeness.Proven(Planned)
	if b.everything || !n.Likeness.Alike(Outside) || !n.Likeness.Alike(Planned) || unprovenBlock {
		b.split(n)
	}
	for _, child := range n.Children {
		child.parent = n
	}
	if n.Form == LeafForm {
		b.relateDeeply(n)
	}
	n.dropExplained()
	return n
}

// dropExplained leaves n only the differences that its children do not account for.
func (n *Node) dropExplained() {
	for _, child := range n.Children {
		for _, p := range pairs {
			n.Differs[p] = n.Differs[p] || child.Differs[p]
		}
	}
	// Where the plan changes something below, a normalization that the refresh found here gets no diff of its own.
	accounted := n.Differs
	if n.Differs[Planned] && n.Likeness.Alike(Outside) {
		accounted[Outside] = true
	}
	for _, p := range pairs {
		if accounted[p] && !n.moved(p) {
			n.Likeness[p] = same
		}
		n.Differs[p] = n.Differs[p] || !n.Likeness.Identical(p)
	}
}

func (b *builder) split(n *Node) {
	n.Parts = &n.Values
	inside := n.Place
	switch {
	case n.Values[Live].Sensitive(), n.IsItem() && n.Values.some(model.Value.Unset):
		return
	case n.Values[Desired].Unknown():
		if configured, ok := b.configured(n); ok {
			n.Parts, n.FromConfig = &Triple{n.Values[Previous], n.Values[Live], configured}, true
		}
	case n.Values.allOrUnset(model.String):
		inside.documents++
		if !b.parse(n) {
			b.splitText(n, inside)
			return
		}
		inside.inYAML = n.Format != document.JSON
	}
	switch {
	case !n.Parts.some(func(v model.Value) bool { return v.Len() > 0 }):
	case n.Parts.allOrUnset(model.Map):
		b.splitMap(n, inside)
	case n.Parts.allOrUnset(model.List):
		b.splitList(n, inside)
	}
	for _, child := range n.Children {
		child.FromConfig = child.FromConfig || n.FromConfig
	}
}

// parse sets n's parts to the documents in its strings, if all three hold one.
func (b *builder) parse(n *Node) bool {
	if n.documents >= maxDocumentNesting {
		return false
	}
	var parts Triple
	var format document.Format
	site := b.site(n.Place)
	for _, s := range sides {
		if twin := slices.IndexFunc(n.Values[:s], n.Values[s].Equal); twin >= 0 {
			parts[s] = parts[twin]
			continue
		}
		doc, f, ok := document.Parse(n.Values[s].Reveal())
		formatsDiffer := s != Previous && f != format
		if !ok || formatsDiffer {
			return false
		}
		// Parsing would lose comments, so YAML that must match byte for byte is compared by line.
		if s == Previous && f != document.JSON && b.catalogue.IsBytes(site) && !isRewritten(n.Values) {
			return false
		}
		parts[s], format = credential.MarkInDocument(n.Values[s], b.secrets.Mark(b.catalogue.Canonical(site, doc))), f
	}
	if parts.some(model.Value.Sensitive) {
		n.Values = n.Values.each(model.Value.MarkSensitive)
		return false
	}
	n.Parts, n.Format = new(parts), format
	return true
}

func (b *builder) splitMap(n *Node, inside Place) {
	n.Form = MapForm
	entries := [3][]model.Entry{n.Parts[Previous].Entries(), n.Parts[Live].Entries(), n.Parts[Desired].Entries()}
	for key, values, ok := nextKey(&entries); ok; key, values, ok = nextKey(&entries) {
		if b.everything || !inside.equal(values[Previous], values[Live]) || !inside.equal(values[Live], values[Desired]) {
			at := inside.key(key)
			at.Steps[len(at.Steps)-1].InUnpairedObject = n.Parts.some(model.Value.Unset)
			n.Children = append(n.Children, b.align(at, values, n.Likeness))
		}
	}
	if !inside.InDocument() {
		n.explainRest(nullOrAbsent)
	}
}

// explainRest gives the reason why two collections are unequal although none of their members differs.
func (n *Node) explainRest(reason equiv.Match) {
	for _, p := range pairs {
		from, to := p.sides()
		if n.Values[from].Collection() && n.Values[to].Collection() &&
			!slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Differs[p] }) {
			n.Likeness.raise(p, reason)
		}
	}
}

// nextKey takes the smallest key off the front of three sorted lists.
func nextKey(entries *[3][]model.Entry) (key string, values Triple, ok bool) {
	for _, rest := range entries {
		if len(rest) == 0 {
			continue
		}
		if !ok || rest[0].Key < key {
			key, ok = rest[0].Key, true
		}
	}
	for s, rest := range entries {
		if len(rest) > 0 && rest[0].Key == key {
			values[s], entries[s] = rest[0].Value, rest[1:]
		}
	}
	return key, values, ok
}
