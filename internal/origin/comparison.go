package origin

import (
	"cmp"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// otherValue names a value of an attribute that is not one of the plan's three.
type otherValue uint8

const (
	currentValue    otherValue = iota // its expression, evaluated on the plan's values
	previousValue                     // its expression, evaluated on the previous state
	oldAnswersValue                   // its expression, evaluated on the old answers of data sources
	noAnswersValue                    // its expression, evaluated with those unknown
	isolatedValue                     // what the engine plans without the causes
)

type comparisonKey struct {
	other     otherValue
	attribute string
}

// comparison sets one side of an attribute against another value, and files each difference under the plan's own diffs.
// It compares the whole attribute, because a path need not name the same item in both.
type comparison struct {
	side align.Side
	// evaluated is set where the other value has not been through the provider, and so lacks its defaults and conversions.
	evaluated bool
	// byNode has nothing for the places at which the two agree. An output is filed under nil.
	byNode map[*align.Node]isolated
}

// compareWith says whether one side of f's place differs from another value of its attribute.
func (f *finding) compareWith(other otherValue, side align.Side, value func() model.Value) isolated {
	r, key := f.resource, comparisonKey{other, f.Path.Attribute()}
	c := r.comparisons[key]
	if c == nil {
		c = &comparison{side: side, evaluated: other != isolatedValue && f.node != nil, byNode: map[*align.Node]isolated{}}
		from, to := f.attributeOf(align.ValuesOf(f.change)[side]), value()
		if f.node == nil {
			c.fileAll(nil, r.TreeOfTwo(f.change, from, to))
		} else {
			object := func(v model.Value) model.Value { return model.MapValue(model.Entry{Key: key.attribute, Value: v}) }
			c.file(r.tree, r.TreeOfTwo(f.change, object(from), object(to)))
		}
		if r.comparisons == nil {
			r.comparisons = map[comparisonKey]*comparison{}
		}
		r.comparisons[key] = c
	}
	return c.byNode[f.node]
}

// file walks the plan's tree and the comparison's together.
func (c *comparison) file(planned, compared *align.Node) {
	if !compared.Differs[align.Planned] {
		return
	}
	if len(planned.Children) == 0 || planned.Form != compared.Form {
		c.fileAll(planned, compared)
		if found := c.byNode[planned]; found.outcome == remains {
			found.place = compared
			c.byNode[planned] = found
		}
		return
	}
	c.note(planned, compared)
	partners := c.partnersIn(planned)
	for _, child := range compared.Children {
		if !child.Differs[align.Planned] {
			continue
		}
		switch found := partners(child); len(found) {
		case 1:
			c.file(found[0], child)
		default:
			for _, partner := range found {
				c.fileAll(partner, child)
			}
		}
	}
}

// partnersIn returns what finds, among planned's children, those that a child in the comparison may be.
func (c *comparison) partnersIn(planned *align.Node) func(*align.Node) []*align.Node {
	byName, byPosition, byValue := map[string]*align.Node{}, map[int]*align.Node{}, map[model.Digest]*align.Node{}
	var added []*align.Node
	for _, child := range planned.Children {
		byName[child.Last().Name] = child
		switch {
		case planned.Form != align.ListForm:
		case child.Row.Has(c.side):
			byPosition[child.Row[c.side]] = child
		default:
			added, byValue[child.Values[align.Desired].Digest()] = append(added, child), child
		}
	}
	return func(child *align.Node) []*align.Node {
		partner := byName[child.Last().Name]
		if planned.Form == align.ListForm {
			partner = cmp.Or(byPosition[child.Row[align.Previous]], byValue[child.Values[align.Desired].Digest()])
		}
		switch {
		case partner != nil:
			return []*align.Node{partner}
		case planned.Form == align.MapForm:
			return nil // the plan does not change this key
		case len(added) > 0:
			return added
		}
		return planned.Children
	}
}

func (c *comparison) fileAll(planned, compared *align.Node) {
	compared.Walk(func(n *align.Node) { c.note(planned, n) })
}

// note files the comparison's own difference at n under planned and all below it.
func (c *comparison) note(planned, n *align.Node) {
	found := isolated{outcome: c.judge(n), difference: n}
	if found.outcome <= c.byNode[planned].outcome {
		return
	}
	c.byNode[planned] = found
	if planned != nil {
		for _, child := range planned.Children {
			c.note(child, n)
		}
	}
}

func (c *comparison) judge(n *align.Node) outcome {
	from, to := n.Values[align.Live], n.Values[align.Desired]
	converted := from.Scalar() && align.AsString(from).Equal(align.AsString(to))
	switch {
	case n.Likeness.Proven(align.Planned), converted, len(n.Steps) > 0 && n.OnlyUnsets():
		return vanishes
	case to.HoldsUnknown(), n.Likeness[align.Planned].Strength >= equiv.Hint:
		return undecided
	case c.evaluated && providerMayExplain(n):
		return undecided
	}
	return remains
}

// providerMayExplain reports whether a difference between state and an evaluated
// value could be a default, a whole block that has defaults, an order, or a stored hash.
func providerMayExplain(n *align.Node) bool {
	from, to := n.Values[align.Live], n.Values[align.Desired]
	unwritten := to.Unset() && n.Last().Kind == model.FieldStep && !n.InDocument()
	isStoredHash := isDigest(from) && !isDigest(to)
	return unwritten || from.Collection() || to.Collection() || isStoredHash
}
