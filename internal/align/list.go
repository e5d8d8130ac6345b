package align

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// list is the three values of a list or set, and what can be told about it.
type list struct {
	Place
	items [3][]model.Value
	order equiv.Order
	// setLike is true where the order is unknown, and every side is sorted as the engines sort a set.
	setLike bool
	// plural is true where some side has more than one item.
	plural bool
	// askedFor counts how often the desired list has each scalar, once that is needed.
	askedFor map[string]int
}

func (b *builder) splitList(n *Node, inside Place) {
	l := &list{Place: inside, order: b.catalogue.Order(b.site(inside))}
	l.setLike = l.order == equiv.OrderUnknown
	for _, s := range sides {
		l.items[s] = n.Parts[s].Items()
		l.plural = l.plural || len(l.items[s]) > 1
		l.setLike = l.setLike && inSetOrder(l.items[s])
	}
	rows := b.match(l)
	n.Form, n.Children = ListForm, make([]*Node, len(rows))
	for i, step := range l.label(rows) {
		n.Children[i] = b.align(inside.child(step), l.values(rows[i]), n.Likeness)
		n.Children[i].Row = rows[i]
	}
	if l.orderMayMatter() {
		n.Reordered = outOfOrder(n.Children, Outside) || outOfOrder(n.Children, Planned)
	}
	for _, p := range pairs {
		if n.moved(p) {
			n.Likeness.raise(p, b.compareOrder(inside, n.Children, p))
		}
	}
	if inside.Shape.Is(model.SetForm) && !inside.InDocument() {
		n.explainRest(setOrder)
	}
}

// compareOrder asks the catalogue about a reordering alone, apart from the items that come, go or change.
func (b *builder) compareOrder(at Place, items []*Node, p Pair) equiv.Match {
	from, to := p.sides()
	inOrder := func(s Side) model.Value {
		var shared []model.Value
		for _, item := range inOrderOf(s, items) {
			if item.Row.Has(from) && item.Row.Has(to) {
				shared = append(shared, item.Values[from])
			}
		}
		return model.ListValue(shared...)
	}
	return atMostLikely(b.catalogue.Compare(b.site(at), inOrder(from), inOrder(to)))
}

func (l *list) values(r Row) (values Triple) {
	for _, s := range sides {
		if r.Has(s) {
			values[s] = l.items[s][r[s]]
		}
	}
	return values
}

func (l *list) isAskedForOnce(scalar model.Value) bool {
	if l.askedFor == nil {
		l.askedFor = map[string]int{}
		for _, item := range l.items[Desired] {
			l.askedFor[item.Reveal()]++
		}
	}
	return l.askedFor[scalar.Reveal()] == 1
}

// positional reports whether the list's items go by position, so that a new value at an index replaces the old one there.
func (l *list) positional() bool {
	return !l.Shape.Is(model.SetForm) && l.order != equiv.Unordered && !l.setLike
}

// orderMayMatter is false for a set, in which an element moves whenever it changes.
func (l *list) orderMayMatter() bool {
	mayBeList := l.positional() || l.InDocument() || l.Shape.Is(model.ListForm)
	return mayBeList && l.order != equiv.Unordered
}

// moved reports whether the order of a list's items differs on the pair.
func (n *Node) moved(p Pair) bool { return n.Reordered && outOfOrder(n.Children, p) }

func outOfOrder(items []*Node, p Pair) bool {
	from, to := p.sides()
	shared := slices.DeleteFunc(inOrderOf(from, items), func(item *Node) bool { return !item.Row.Has(to) })
	return !slices.IsSortedFunc(shared, byPosition(to))
}

// inOrderOf returns the items that a side has, in its order.
func inOrderOf(s Side, items []*Node) []*Node {
	own := slices.DeleteFunc(slices.Clone(items), func(item *Node) bool { return !item.Row.Has(s) })
	slices.SortFunc(own, byPosition(s))
	return own
}

func byPosition(s Side) func(a, b *Node) int {
	return func(a, b *Node) int { return cmp.Compare(a.Row[s], b.Row[s]) }
}

// inSetOrder reports whether items could be a set. Plan JSON writes sets and lists
// alike, but a set always comes sorted and without repeats.
func inSetOrder(items []model.Value) bool {
	for i := 1; i < len(items); i++ {
		a, b := items[i-1], items[i]
		if !a.HoldsUnknown() && !b.HoldsUnknown() && compareAsInSet(a, b) >= 0 {
			return false
		}
	}
	return true
}

func compareAsInSet(a, b model.Value) int {
	switch {
	case a.Kind() == model.Number && b.Kind() == model.Number:
		x, _ := strconv.ParseFloat(a.Reveal(), 64) // out of range is infinite, which still sorts
		y, _ := strconv.ParseFloat(b.Reveal(), 64)
		return cmp.Compare(x, y)
	case a.Scalar() && b.Scalar():
		return strings.Compare(a.Reveal(), b.Reveal())
	}
	return bytes.Compare(appendSetKey(nil, a, true), appendSetKey(nil, b, true))
}

// appendSetKey writes what the engines sort a set's compound elements by. An
// object's keys are no part of it, and a list's item is taken for an object.
func appendSetKey(out []byte, v model.Value, isObject bool) []byte {
	switch v.Kind() {
	case model.String:
		return strconv.AppendQuote(out, v.Reveal())
	case model.Number:
		return append(out, v.Reveal()...)
	case model.Bool:
		return append(out, strings.ToUpper(v.Reveal()[:1])...)
	case model.List:
		out = append(out, '[')
		for _, item := range v.Items() {
			out = append(appendSetKey(out, item, true), ';')
		}
		return append(out, ']')
	case model.Map:
		out = append(out, '{')
		for _, entry := range v.Entries() {
			if !isObject {
				out = append(strconv.AppendQuote(out, entry.Key), ':')
			}
			out = append(appendSetKey(out, entry.Value, false), ';')
		}
		return append(out, '}')
	default:
		return append(out, '~')
	}
}
