package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// maxDocumentNesting bounds documents in the strings of documents, each of which is parsed again.
const maxDocumentNesting = 3

// place is where a node is in its resource.
type place struct {
	steps []model.Step
	shape *model.Shape
	// documents counts the strings that the steps have entered.
	documents int
	// inYAML is set where the innermost of them is YAML.
	inYAML bool
}

func (p place) child(step model.Step) place {
	step.InDocument = p.inDocument()
	p.steps, p.shape = append(slices.Clip(p.steps), step), p.shape.Member(step)
	return p
}

func (p place) inDocument() bool { return p.documents > 0 }

// last returns the step that leads to p, which is an unnamed field for the whole resource.
func (p place) last() model.Step {
	if len(p.steps) == 0 {
		return model.Step{}
	}
	return p.steps[len(p.steps)-1]
}

func (p place) isItem() bool {
	return p.last().Kind == model.IndexStep || p.last().Kind == model.ElementStep
}

// key steps into a map. Plans do not tell objects from maps, and a path must not
// depend on whether the schema is at hand, so position decides how it is written.
func (p place) key(name string) place {
	if len(p.steps) == 0 || p.isItem() || p.inDocument() {
		return p.child(model.Step{Kind: model.FieldStep, Name: name})
	}
	return p.child(model.Step{Kind: model.KeyStep, Name: name})
}

// form says how a node is split into its children.
type form uint8

const (
	leafForm form = iota
	mapForm
	listForm
	textForm
)

// node is one place, with its three values aligned.
type node struct {
	place
	values triple
	// likeness relates the values in all that the children do not account for.
	likeness likeness
	// differs says on which pairs there is a diff, here or below.
	differs [3]bool

	form form
	// parts is what was split: the values, or the documents that they hold.
	parts  triple
	format document.Format
	// children leaves out a map's equal keys, unless the aligner keeps everything.
	children []*node
	// row is the node's position in its parent's lists.
	row row
	// reordered is set where a list's own diff is about the order of its items.
	reordered bool
	// fromConfig is set where the desired value is the configuration's, because the plan's is unknown as a whole.
	fromConfig bool
}

// isDiff reports whether n is a diff itself, whatever its children are.
func (n *node) isDiff() bool { return !n.likeness.identical(outside) || !n.likeness.identical(planned) }

func (n *node) path() model.Path { return model.NewPath(n.steps...) }

// walk visits n and then all below it.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// aligner builds the trees of one resource.
type aligner struct {
	catalogue *equiv.Catalogue
	resource  equiv.Site
	shape     *model.Shape
	secrets   *model.Secrets
	// config is nil where unknown values are to stay whole.
	config model.Config
	// everything keeps the places at which nothing differs.
	everything bool
}

func (a *aligner) site(at place) equiv.Site {
	site := a.resource
	site.Steps = at.steps
	return site
}

func (a *aligner) tree(values triple) *node {
	return a.align(place{shape: a.shape}, values, likeness{})
}

// align builds the tree at one place. What is known of the values around it holds for it too.
func (a *aligner) align(at place, values triple, around likeness) *node {
	if values.some(model.Value.Sensitive) || at.shape != nil && at.shape.Sensitive {
		values = values.markSensitive()
	}
	n := &node{place: at, values: values, likeness: a.relate(at, values, around)}
	// A block's fields may prove, or put down to a change beside it, what is only likely of the whole.
	unprovenBlock := at.isItem() && !at.inDocument() && values[live].Kind() == model.Map && !n.likeness.proven(planned)
	if a.everything || !n.likeness.alike(outside) || !n.likeness.alike(planned) || unprovenBlock {
		a.split(n)
	}
	if n.form == leafForm {
		a.relateDeeply(n)
	}
	n.settle()
	return n
}

// settle leaves n only the differences that its children do not account for.
func (n *node) settle() {
	for _, child := range n.children {
		for _, p := range pairs {
			n.differs[p] = n.differs[p] || child.differs[p]
		}
	}
	// A respelling at the refresh is not worth a row beside what the plan does below it.
	accounted := n.differs
	accounted[outside] = accounted[outside] || n.differs[planned] && n.likeness.alike(outside)
	for _, p := range pairs {
		if accounted[p] && !n.moved(p) {
			n.likeness[p] = same
		}
		n.differs[p] = n.differs[p] || !n.likeness.identical(p)
	}
}

func (a *aligner) split(n *node) {
	n.parts = n.values
	inside := n.place
	switch {
	case n.values[live].Sensitive(), n.isItem() && n.values.some(model.Value.Unset):
		return
	case isUnknown(n.values[desired]):
		n.parts[desired], n.fromConfig = a.configured(n)
	case n.values.allOrUnset(model.String):
		inside.documents++
		if !a.parse(n) {
			a.splitText(n, inside)
			return
		}
		inside.inYAML = n.format != document.JSON
	}
	switch {
	case !n.parts.some(func(v model.Value) bool { return v.Len() > 0 }):
	case n.parts.allOrUnset(model.Map):
		a.splitMap(n, inside)
	case n.parts.allOrUnset(model.List):
		a.splitList(n, inside)
	}
	for _, child := range n.children {
		child.fromConfig = child.fromConfig || n.fromConfig
	}
}

// parse sets n's parts to the documents in its strings, if all three hold one.
func (a *aligner) parse(n *node) bool {
	if n.documents >= maxDocumentNesting {
		return false
	}
	var parts triple
	var format document.Format
	site := a.site(n.place)
	for _, s := range sides {
		if twin := slices.IndexFunc(n.values[:s], n.values[s].Equal); twin >= 0 {
			parts[s] = parts[twin]
			continue
		}
		doc, f, ok := document.Parse(n.values[s].Reveal())
		if !ok || s != previous && f != format {
			return false
		}
		// Where every byte counts, so do comments, which only lines keep.
		if s == previous && f != document.JSON && a.catalogue.IsBytes(site) && !writtenAnew(n.values) {
			return false
		}
		parts[s], format = a.secrets.Mark(a.catalogue.Canonical(site, doc)), f
	}
	if parts.some(model.Value.Sensitive) {
		n.values = n.values.markSensitive()
		return false
	}
	n.parts, n.format = parts, format
	return true
}

func (a *aligner) splitMap(n *node, inside place) {
	n.form = mapForm
	entries := [3][]model.Entry{n.parts[previous].Entries(), n.parts[live].Entries(), n.parts[desired].Entries()}
	for key, values, ok := nextKey(&entries); ok; key, values, ok = nextKey(&entries) {
		if a.everything || !inside.equal(values[previous], values[live]) || !inside.equal(values[live], values[desired]) {
			n.children = append(n.children, a.align(inside.key(key), values, n.likeness))
		}
	}
	if !inside.inDocument() {
		n.excuse(nullOrAbsent)
	}
}

// excuse gives a reason for the pairs of collections that are unequal though no member differs.
func (n *node) excuse(reason equiv.Match) {
	for _, p := range pairs {
		from, to := p.sides()
		if isCollection(n.values[from]) && isCollection(n.values[to]) &&
			!slices.ContainsFunc(n.children, func(child *node) bool { return child.differs[p] }) {
			n.likeness.raise(p, reason)
		}
	}
}

// nextKey takes the smallest key off the front of three sorted lists.
func nextKey(entries *[3][]model.Entry) (key string, values triple, ok bool) {
	for _, rest := range entries {
		if len(rest) > 0 && (!ok || rest[0].Key < key) {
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
