package align

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// Row is one item's position in each of three lists.
type Row [3]int

// Missing is the position of an item in a list that lacks it.
const Missing = -1

// Has reports whether one side's list has the item.
func (r Row) Has(s Side) bool { return r[s] != Missing }

// matcher joins the items of three lists into rows. Each item starts in a row of its own.
type matcher struct {
	*list
	rows [3][]Row
	// kept has the previous items that were added outside, and the desired ones that were removed there.
	kept [3]map[int]bool
	// bound has the live flags that belong to a value which the configuration lacks.
	bound map[int]bool
}

// match finds which items of a list's three values are the same item, trying the
// surest signs first. Rows come in the desired order, then the live, then the previous.
func (b *builder) match(l *list) []Row {
	m := newMatcher(l)
	m.joinEqual(b.keptIn)
	for _, p := range pairs {
		joinByKey(m, p, func(s Side, i int) (uint64, bool) { return looseKey(l.items[s][i]) })
	}
	mayBeEdited := m.recall(b.keptIn)
	for _, p := range pairs {
		m.joinByName(p)
	}
	// An item that was added outside and one that the configuration adds stay apart, however alike they are.
	// So the weaker signs are not tried on the live against the desired list.
	m.joinBest(Outside, b.resemblance(l))
	m.joinByPosition(Outside)
	m.joinBest(Edited, b.resemblance(l))
	for _, both := range mayBeEdited {
		m.join(Edited, both[0], both[1])
	}
	m.joinByPosition(Edited)
	m.joinUnknown()
	return m.result()
}

func newMatcher(l *list) *matcher {
	m := &matcher{list: l}
	for _, s := range sides {
		m.rows[s] = make([]Row, len(l.items[s]))
		for i := range m.rows[s] {
			m.rows[s][i] = Row{Missing, Missing, Missing}
			m.rows[s][i][s] = i
		}
	}
	return m
}

// join makes one row of two items' rows, unless both have an item on one side, or one is a bound flag.
func (m *matcher) join(p Pair, i, j int) bool {
	from, to := p.sides()
	joined := m.rows[from][i]
	for s, at := range m.rows[to][j] {
		if at != Missing && joined[s] != Missing {
			return false
		}
		joined[s] = max(joined[s], at)
	}
	if m.bound[joined[Live]] && joined.Has(Desired) {
		return false
	}
	for s, at := range joined {
		if at != Missing {
			m.rows[s][at] = joined
		}
	}
	return true
}

// unmatched returns the positions on side s of the items that have no partner on the other side.
func (m *matcher) unmatched(s, other Side) (positions []int) {
	for i, r := range m.rows[s] {
		if !r.Has(other) {
			positions = append(positions, i)
		}
	}
	return positions
}

// joinByKey joins unmatched items with equal keys, first with first.
func joinByKey[K comparable](m *matcher, p Pair, key func(Side, int) (K, bool)) {
	from, to := p.sides()
	left, right := m.unmatched(from, to), m.unmatched(to, from)
	if len(left) == 0 || len(right) == 0 {
		return
	}
	waiting := make(map[K][]int, len(right))
	for _, j := range right {
		if k, ok := key(to, j); ok {
			waiting[k] = append(waiting[k], j)
		}
	}
	for _, i := range left {
		if k, ok := key(from, i); ok && len(waiting[k]) > 0 && m.join(p, i, waiting[k][0]) {
			waiting[k] = waiting[k][1:]
		}
	}
}

func (m *matcher) joinEqual(keptIn KeptIn) {
	if !m.plural {
		return // with one item on each side, the loose key is enough
	}
	var digests [3][]string
	for _, s := range sides {
		for _, item := range m.items[s] {
			digest := item.Digest()
			digests[s] = append(digests[s], string(digest[:]))
		}
	}
	digest := func(s Side, i int) (string, bool) { return digests[s][i], true }
	if m.positional() {
		m.joinInSequence(Outside, digests)
	}
	joinByKey(m, Outside, digest)
	m.bindFlags(keptIn)
	for i, r := range m.rows[Previous] {
		if m.bound[r[Live]] {
			digests[Previous][i] = "" // so that the sequence passes it by
		}
	}
	if m.positional() {
		m.joinInSequence(Edited, digests)
	}
	joinByKey(m, Planned, digest)
	joinByKey(m, Edited, digest)
}

// joinInSequence picks, of several equal items such as a repeated flag, the partner that keeps the order.
func (m *matcher) joinInSequence(p Pair, digests [3][]string) {
	from, to := p.sides()
	i, j := 0, 0
	for _, edit := range append(lcs.DiffLines(digests[from], digests[to]), lcs.Diff{Start: len(digests[from])}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			m.join(p, i, j)
		}
		i, j = edit.End, edit.ReplEnd
	}
}

// joinByName joins the items whose name only one unmatched item has on either side. One that stands
// alone must share it with no item at all: a third --allow= is no edit of the second.
func (m *matcher) joinByName(p Pair) {
	from, to := p.sides()
	if len(m.unmatched(from, to)) == 0 || len(m.unmatched(to, from)) == 0 {
		return
	}
	var uses, allUses [3]map[string]int
	for _, both := range [...][2]Side{{from, to}, {to, from}} {
		s := both[0]
		uses[s], allUses[s] = map[string]int{}, map[string]int{}
		for i, item := range m.items[s] {
			name := m.key(item)
			if allUses[s][name]++; !m.rows[s][i].Has(both[1]) {
				uses[s][name]++
			}
		}
	}
	joinByKey(m, p, func(s Side, i int) (string, bool) {
		name := m.key(m.items[s][i])
		isOneOfMany := m.standsAlone(p, s, i) && allUses[s][name] > 1
		return name, name != "" && uses[s][name] == 1 && !isOneOfMany
	})
}

// joinByPosition joins the items that stand in one another's place: after the same matched item.
func (m *matcher) joinByPosition(p Pair) {
	from, to := p.sides()
	var anchors [3][]int
	for _, s := range [...]Side{from, to} {
		anchor := Missing
		for _, r := range m.rows[s] {
			if r.Has(from) && r.Has(to) {
				anchor = r[from]
			}
			anchors[s] = append(anchors[s], anchor)
		}
	}
	joinByKey(m, p, func(s Side, i int) (int, bool) {
		if m.standsAlone(p, s, i) {
			return 0, false
		}
		item := m.items[s][i]
		isUnnamed, isSet := m.key(item) == "", m.order == equiv.Unordered || m.Shape.Is(model.SetForm)
		isNamedElement := isSet && !isUnnamed
		loneBlock := !m.plural && item.Kind() == model.Map && !isNamedElement
		goesByPosition := m.positional() && isUnnamed
		// People edit YAML by the line, also in a list that happens to be sorted.
		editedLine := m.inYAML && p == Edited && m.setLike && item.Scalar() && (s == Desired) != m.rows[s][i].Has(Live)
		return anchors[s][i], loneBlock || editedLine || item.Sensitive() || isTextOrDocument(item) || goesByPosition
	})
}

// joinUnknown takes each unknown item for the successor of one that is otherwise removed.
func (m *matcher) joinUnknown() {
	joinByKey(m, Edited, func(s Side, i int) (struct{}, bool) {
		mayBeEdit := s == Previous || m.items[s][i].Unknown()
		return struct{}{}, mayBeEdit && !m.standsAlone(Edited, s, i)
	})
}

func (m *matcher) result() []Row {
	rows := slices.Clone(m.rows[Desired])
	for _, i := range m.boundFlagsLast(m.unmatched(Live, Desired)) {
		rows = append(rows, m.rows[Live][i])
	}
	for _, r := range m.rows[Previous] {
		if !r.Has(Live) && !r.Has(Desired) {
			rows = append(rows, r)
		}
	}
	return rows
}
