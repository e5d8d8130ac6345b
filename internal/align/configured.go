package align

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// Configured lays a value that some configuration writes for an attribute over the attribute's
// tree. Such a value has not been through the provider: it lacks defaults, may write 80 for "80",
// and has a set's elements in any order.
type Configured struct {
	b     *builder
	at    map[*Node]model.Value
	parts map[*Node]model.Value
	value model.Value
}

// Configured returns the overlay of one top-level attribute's configured value.
func (a *Aligner) Configured(change *model.Change, attribute model.Value) *Configured {
	return &Configured{a.builder(change), map[*Node]model.Value{}, map[*Node]model.Value{}, attribute}
}

// At returns what the configuration has at a node of the attribute.
func (c *Configured) At(n *Node) model.Value {
	if len(n.Steps) == 1 {
		return c.value
	}
	if v, placed := c.at[n]; placed {
		return v
	}
	switch whole := c.partsOf(n.parent); {
	case whole.Unknown():
		return whole
	case n.parent.Form == MapForm:
		return whole.Get(n.Last().Name)
	case n.parent.Form == TextForm:
		return lineRun(n, whole)
	default:
		c.placeItems(n.parent, whole)
		return c.at[n]
	}
}

// LacksItemAround reports whether the configuration lacks a named item that holds the node, such as the rule that a port belongs to.
func (c *Configured) LacksItemAround(n *Node) bool {
	for above := n.parent; len(above.Steps) > 0; above = above.parent {
		if above.Last().Kind == model.ElementStep && c.At(above).Unset() {
			return true
		}
	}
	return false
}

// partsOf returns the configured value in the form in which the node was split.
func (c *Configured) partsOf(n *Node) model.Value {
	v, done := c.parts[n]
	if done {
		return v
	}
	v = c.At(n)
	if n.Format != 0 {
		if v.Kind() == model.String {
			v, _, _ = document.Parse(v.Reveal()) // what is no document has no fields
		}
		v = c.b.catalogue.Canonical(c.b.site(n.Place), v)
	}
	switch {
	case n.Form == MapForm && v.Kind() == model.List && v.Len() == 1:
		v = v.Item(0) // a block of which there can only be one
	case n.Form == ListForm && v.Kind() == model.Map:
		v = model.ListValue(v) // a block in JSON syntax
	}
	c.parts[n] = v
	return v
}

// lineRun returns the run of lines that a configured text has at a node. Lines repeat, so
// a text has one side's run if it holds every side's run as often as that side does.
func lineRun(n *Node, text model.Value) model.Value {
	counts := func(whole model.Value) (times [3]int) {
		lines := strings.ReplaceAll("\n"+whole.Reveal()+"\n", "\n", "\n\n")
		for i, s := range [...]Side{Previous, Live, Desired} {
			if run := n.Values[s]; !run.Unset() {
				times[i] = strings.Count(lines, "\n"+strings.ReplaceAll(run.Reveal(), "\n", "\n\n")+"\n")
			}
		}
		return times
	}
	key := lineKey(namingValue(n.Values).Reveal())
	var sameKey []string
	for line := range strings.SplitSeq(text.Reveal(), "\n") {
		if lineKey(line) == key {
			sameKey = append(sameKey, line)
		}
	}
	for _, s := range [...]Side{Desired, Previous, Live} {
		whole := n.parent.Values[s]
		hasThirdValue := n.Values[s].Unset() && slices.ContainsFunc(sameKey, func(line string) bool { return !strings.Contains(whole.Reveal(), line) })
		if counts(text) == counts(whole) && !hasThirdValue {
			return n.Values[s]
		}
	}
	return joinLines(sameKey)
}

// placeItems gives each row of a list the configured item that stands for it, trying the surest signs first.
func (c *Configured) placeItems(n *Node, configured model.Value) {
	l := &list{Place: n.Place, plural: configured.Len() > 1 || n.Parts.some(func(v model.Value) bool { return v.Len() > 1 })}
	items, rows := slices.Clone(configured.Items()), slices.Clone(n.Children)
	place := func(fits func(position int, item model.Value, row *Node) bool) {
		for i, item := range items {
			if item.Kind() == model.Absent || item.Unknown() {
				continue
			}
			if at := slices.IndexFunc(rows, func(row *Node) bool { return fits(i, item, row) }); at >= 0 {
				c.at[rows[at]], items[i] = item, model.Value{}
				rows = slices.Delete(rows, at, at+1)
			}
		}
	}
	for _, s := range [...]Side{Desired, Previous, Live} {
		place(func(_ int, item model.Value, row *Node) bool { return row.Row.Has(s) && item.Equal(row.Values[s]) })
	}
	for _, s := range [...]Side{Desired, Previous, Live} {
		place(func(_ int, item model.Value, row *Node) bool {
			return row.Row.Has(s) && c.b.gives(row.Place, item, row.Values[s])
		})
	}
	place(func(_ int, item model.Value, row *Node) bool {
		name := l.name(item).text
		return name != "" && row.Values.some(func(v model.Value) bool { return l.name(v).text == name })
	})
	place(func(_ int, item model.Value, row *Node) bool {
		return row.Row.Has(Previous) && row.Row.Has(Desired) && l.name(item).text == "" && mostlyAgrees(item, row.Values[Desired])
	})
	place(func(position int, _ model.Value, row *Node) bool {
		return row.Last().Kind == model.IndexStep && row.Last().Index == position
	})
	// An item that is not wholly known may be any of the rest.
	var rest model.Value
	if slices.ContainsFunc(items, model.Value.HoldsUnknown) {
		rest = model.UnknownValue()
	}
	for _, row := range rows {
		c.at[row] = rest
	}
}

// mostlyAgrees reports whether more than half of a configured object's fields have the planned values.
func mostlyAgrees(configured, planned model.Value) bool {
	agreeing := 0
	for _, field := range configured.Entries() {
		if AsString(field.Value).Equal(AsString(planned.Get(field.Key))) {
			agreeing++
		}
	}
	return 2*agreeing > len(configured.Entries())
}

// Gives reports whether what the configuration has at a node probably means one side's value.
// An unknown part fits anything, and so does a block's field that is left to the provider.
func (c *Configured) Gives(n *Node, s Side) bool {
	configured, stored := c.At(n), n.Values[s]
	if n.Reordered {
		configured, stored = c.partsOf(n), n.Parts[s]
		return slices.EqualFunc(configured.Items(), stored.Items(), func(item, other model.Value) bool {
			return c.b.gives(n.child(model.Step{Kind: model.IndexStep}), item, other)
		})
	}
	return c.b.gives(n.Place, configured, stored)
}

// IsDefault reports whether one side's value is what the node's argument has where it is not set.
func (c *Configured) IsDefault(n *Node, s Side) bool {
	return c.b.catalogue.IsDefault(c.b.site(n.Place), n.Values[s])
}

// IsArgument reports whether p is an argument or field of the provider's schema, which has a default where it is not set.
func (p Place) IsArgument() bool { return p.Last().Kind == model.FieldStep && !p.InDocument() }

func (b *builder) gives(at Place, configured, stored model.Value) bool {
	switch {
	case configured.Unknown(), stored.Unknown(), at.equal(configured, stored):
		return true
	case at.IsArgument() && configured.Unset(), at.IsArgument() && configured.Empty() && stored.Empty():
		return true
	case configured.Unset() || stored.Unset():
		return at.IsArgument() && configured.Zero()
	case configured.Scalar() && !at.InDocument() && AsString(configured).Equal(AsString(stored)):
		return true
	case configured.Kind() == model.List && stored.Kind() == model.Map:
		return configured.Len() == 1 && b.gives(at, configured.Item(0), stored)
	case configured.Kind() == model.Map && stored.Kind() == model.Map:
		differs := func(e model.Entry) bool { return !b.gives(at.key(e.Key), configured.Get(e.Key), stored.Get(e.Key)) }
		return !slices.ContainsFunc(configured.Entries(), differs) && !slices.ContainsFunc(stored.Entries(), differs)
	case configured.Kind() == model.Map && stored.Kind() == model.List:
		return b.givesItems(at, model.ListValue(configured), stored)
	case configured.Kind() == model.List && stored.Kind() == model.List:
		return b.givesItems(at, configured, stored)
	}
	return b.catalogue.Same(b.site(at), stored, configured).Strength >= equiv.Likely
}

// givesItems compares two lists in any order.
func (b *builder) givesItems(at Place, configured, stored model.Value) bool {
	at, rest := at.child(model.Step{Kind: model.IndexStep}), slices.Clone(stored.Items())
	for _, item := range configured.Items() {
		i := slices.IndexFunc(rest, func(other model.Value) bool { return b.gives(at, item, other) })
		if i < 0 {
			return false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return len(rest) == 0
}
