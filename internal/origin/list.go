package origin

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
	place
	items [3][]model.Value
	order equiv.Order
	// setLike is true where the order is unknown, and every side is sorted as the engines sort a set.
	setLike bool
	// plural is true where some side has more than one item.
	plural bool
}

func (a *aligner) splitList(n *node, inside place) {
	l := &list{place: inside, order: a.catalogue.Order(a.site(inside))}
	l.setLike = l.order == equiv.OrderUnknown
	for _, s := range sides {
		l.items[s] = n.parts[s].Items()
		l.plural = l.plural || len(l.items[s]) > 1
		l.setLike = l.setLike && inSetOrder(l.items[s])
	}
	rows := a.match(l)
	n.form, n.children = listForm, make([]*node, len(rows))
	for i, step := range l.label(rows) {
		n.children[i] = a.align(inside.child(step), l.values(rows[i]), n.likeness)
		n.children[i].row = rows[i]
	}
	n.reordered = l.orderMayMatter() && (outOfOrder(n.children, outside) || outOfOrder(n.children, planned))
	for _, p := range pairs {
		if n.moved(p) {
			n.likeness.raise(p, a.compareOrder(inside, n.children, p))
		}
	}
	if inside.shape.Is(model.SetForm) && !inside.inDocument() {
		n.excuse(setOrder)
	}
}

// compareOrder asks the catalogue about a reordering alone, apart from the items that come, go or change.
func (a *aligner) compareOrder(at place, items []*node, p pair) equiv.Match {
	from, to := p.sides()
	inOrder := func(s side) model.Value {
		var shared []model.Value
		for _, item := range inOrderOf(s, items) {
			if item.row.has(from) && item.row.has(to) {
				shared = append(shared, item.values[from])
			}
		}
		return model.ListValue(shared...)
	}
	return inferred(a.catalogue.Compare(a.site(at), inOrder(from), inOrder(to)))
}

func (l *list) values(r row) (values triple) {
	for _, s := range sides {
		if r.has(s) {
			values[s] = l.items[s][r[s]]
		}
	}
	return values
}

// positional reports whether an item that takes another's position takes its role too.
func (l *list) positional() bool {
	return !l.shape.Is(model.SetForm) && (l.order == equiv.Ordered || l.order == equiv.OrderUnknown && !l.setLike)
}

// orderMayMatter is false for a set, in which an element moves whenever it changes.
func (l *list) orderMayMatter() bool {
	return l.positional() || l.order != equiv.Unordered && (l.inDocument() || l.shape.Is(model.ListForm))
}

// moved reports whether the order of a list's items differs on the pair.
func (n *node) moved(p pair) bool { return n.reordered && outOfOrder(n.children, p) }

func outOfOrder(items []*node, p pair) bool {
	from, to := p.sides()
	shared := slices.DeleteFunc(inOrderOf(from, items), func(item *node) bool { return !item.row.has(to) })
	return !slices.IsSortedFunc(shared, byPosition(to))
}

// inOrderOf returns the items that a side has, in its order.
func inOrderOf(s side, items []*node) []*node {
	own := slices.DeleteFunc(slices.Clone(items), func(item *node) bool { return !item.row.has(s) })
	slices.SortFunc(own, byPosition(s))
	return own
}

func byPosition(s side) func(a, b *node) int {
	return func(a, b *node) int { return cmp.Compare(a.row[s], b.row[s]) }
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
	case isScalar(a) && isScalar(b):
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
