package equiv

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// pairingWindow bounds how many partners are tried for an item, so that pairing is linear.
const pairingWindow = 64

func (p place) lists(stored, asked model.Value, whole bool) Match {
	a, b, order := stored.Items(), asked.Items(), p.unordered()
	repeats := identical
	if order.comparer == asSet && order.strength >= Likely && len(a) != len(b) {
		a, b, repeats, whole = distinct(a), distinct(b), order.match(Proven), true
	}
	if len(a) != len(b) {
		return Match{}
	}
	// The caller cannot pair scalars by anything but their text.
	whole = whole || !b[0].Collection()
	if order.strength >= Likely && len(a) > 1 {
		m, moved := p.pairUp(leftOver(a, b))
		if moved && repeatsName(b) {
			return m.and(order.match(Hint))
		}
		if moved {
			return m.and(order.match(Proven))
		}
		if whole {
			return m.and(repeats)
		}
		return Match{}
	}
	if whole {
		if m := p.inPlace(a, b); m.Strength != Different {
			return m.and(repeats)
		}
	}
	if order.strength == Hint && len(a) > 1 && len(leftOver(a, b).stored) == 0 {
		return order.match(Hint)
	}
	return Match{}
}

// repeatsName reports whether two items have one name. The later then overrides the earlier, even in a list that is otherwise unordered.
func repeatsName(items []model.Value) bool {
	seen := map[string]bool{}
	return slices.ContainsFunc(items, func(item model.Value) bool {
		name := item.Get("name").Reveal()
		repeated := seen[name] && item.Get("namespace").Unset()
		seen[name] = name != ""
		return repeated
	})
}

func (p place) inPlace(stored, asked []model.Value) Match {
	m := identical
	for i := 0; i < len(stored) && m.Strength != Different; i++ {
		m = m.and(p.item(i).same(stored[i], asked[i]))
	}
	return m
}

func distinct(items []model.Value) []model.Value {
	seen := make(map[model.Digest]bool, len(items))
	return slices.DeleteFunc(slices.Clone(items), func(item model.Value) bool {
		digest := item.Digest()
		repeated := seen[digest]
		seen[digest] = true
		return repeated
	})
}

// unpaired has the items of two lists of one length that have no equal in the other.
type unpaired struct {
	stored, asked []listItem
	// moved is set if items that are equal stand at different positions.
	moved bool
}

type listItem struct {
	value    model.Value
	position int
	sortKey  string
}

func leftOver(stored, asked []model.Value) unpaired {
	waiting := map[model.Digest][]int{}
	var displaced []int
	for i, item := range asked {
		if !item.Equal(stored[i]) {
			digest := item.Digest()
			waiting[digest], displaced = append(waiting[digest], i), append(displaced, i)
		}
	}
	var u unpaired
	taken := make([]bool, len(asked))
	for _, i := range displaced {
		digest := stored[i].Digest()
		if equals := waiting[digest]; len(equals) > 0 {
			waiting[digest], taken[equals[0]], u.moved = equals[1:], true, true
		} else {
			u.stored = append(u.stored, listItem{value: stored[i], position: i})
		}
	}
	for _, i := range displaced {
		if !taken[i] {
			u.asked = append(u.asked, listItem{value: asked[i], position: i})
		}
	}
	return u
}

// pairUp finds each stored item an equivalent among the asked ones, and reports whether any item moved.
func (p place) pairUp(u unpaired) (m Match, moved bool) {
	if len(u.stored) > pairingWindow {
		sortAlike(u.stored)
		sortAlike(u.asked)
	}
	m, moved = identical, u.moved
	for _, item := range u.stored {
		at, best, partner := p.item(item.position), Match{}, 0
		for i := 0; i < min(len(u.asked), pairingWindow) && best.Strength < Likely; i++ {
			if candidate := at.same(item.value, u.asked[i].value); candidate.Strength > best.Strength {
				best, partner = candidate, i
			}
		}
		if best.Strength == Different {
			return Match{}, false
		}
		m, moved = m.and(best), moved || item.position != u.asked[partner].position
		copy(u.asked[1:], u.asked[:partner])
		u.asked = u.asked[1:]
	}
	return m, moved
}

// sortAlike brings equivalent items to about the same position in both lists.
func sortAlike(items []listItem) {
	for i := range items {
		items[i].sortKey = foldCase(items[i].value.RevealJSON())
	}
	slices.SortFunc(items, func(a, b listItem) int { return strings.Compare(a.sortKey, b.sortKey) })
}
