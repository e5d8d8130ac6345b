package origin

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsift/tfsift/internal/origin/equiv"
	"github.com/tfsift/tfsift/model"
)

// maxPairings bounds the passes that try every leftover item against every other.
// Past it, a changed item is shown as one removed and one added.
const maxPairings = 4096

// row is one item's position in each of three lists.
type row [3]int

const missing = -1

func (r row) has(s side) bool { return r[s] != missing }

// matcher joins the items of three lists into rows. Each item starts in a row of its own.
type matcher struct {
	*list
	rows [3][]row
}

// match finds which items of a list's three values are the same item, trying the
// surest signs first. Rows come in the desired order, then the live, then the previous.
func (a *aligner) match(l *list) []row {
	m := newMatcher(l)
	m.joinEqual()
	for _, p := range pairs {
		joinByKey(m, p, func(s side, i int) (uint64, bool) { return looseKey(l.items[s][i]) })
	}
	for _, p := range pairs {
		m.joinByName(p)
	}
	// Two items that are both new are two items, however alike: so the rest leaves out live against desired.
	for _, p := range [...]pair{outside, edited} {
		m.joinBest(p, a.resemblance(l))
		m.joinByPosition(p)
	}
	m.joinUnknown()
	return m.result()
}

func newMatcher(l *list) *matcher {
	m := &matcher{list: l}
	for _, s := range sides {
		m.rows[s] = make([]row, len(l.items[s]))
		for i := range m.rows[s] {
			m.rows[s][i] = row{missing, missing, missing}
			m.rows[s][i][s] = i
		}
	}
	return m
}

// join makes one row of two items' rows, unless both have an item on one side.
func (m *matcher) join(p pair, i, j int) bool {
	from, to := p.sides()
	joined := m.rows[from][i]
	for s, at := range m.rows[to][j] {
		if at != missing && joined[s] != missing {
			return false
		}
		joined[s] = max(joined[s], at)
	}
	for s, at := range joined {
		if at != missing {
			m.rows[s][at] = joined
		}
	}
	return true
}

// unmatched returns the positions on side s of the items that have no partner on the other side.
func (m *matcher) unmatched(s, other side) (positions []int) {
	for i, r := range m.rows[s] {
		if !r.has(other) {
			positions = append(positions, i)
		}
	}
	return positions
}

// joinByKey joins unmatched items with equal keys, first with first.
func joinByKey[K comparable](m *matcher, p pair, key func(side, int) (K, bool)) {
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

func (m *matcher) joinEqual() {
	if !m.plural {
		return // joinByPosition and looseKey cover it, with no need for digests
	}
	var digests [3][]string
	for _, s := range sides {
		for _, item := range m.items[s] {
			digest := item.Digest()
			digests[s] = append(digests[s], string(digest[:]))
		}
	}
	if m.positional() {
		m.joinInSequence(outside, digests)
		m.joinInSequence(edited, digests)
	}
	for _, p := range pairs {
		joinByKey(m, p, func(s side, i int) (string, bool) { return digests[s][i], true })
	}
}

// joinInSequence picks, of several equal items such as a repeated flag, the partner that keeps the order.
func (m *matcher) joinInSequence(p pair, digests [3][]string) {
	from, to := p.sides()
	i, j := 0, 0
	for _, edit := range append(lcs.DiffLines(digests[from], digests[to]), lcs.Diff{Start: len(digests[from])}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			m.join(p, i, j)
		}
		i, j = edit.End, edit.ReplEnd
	}
}

// joinByName joins the items whose name only one unmatched item has on either side.
func (m *matcher) joinByName(p pair) {
	from, to := p.sides()
	var uses [3]map[string]int
	for _, both := range [...][2]side{{from, to}, {to, from}} {
		s := both[0]
		uses[s] = map[string]int{}
		for _, i := range m.unmatched(s, both[1]) {
			uses[s][m.name(m.items[s][i])]++
		}
	}
	joinByKey(m, p, func(s side, i int) (string, bool) {
		name := m.name(m.items[s][i])
		return name, name != "" && uses[s][name] == 1
	})
}

// joinBest joins the unmatched items that score above zero, best first.
func (m *matcher) joinBest(p pair, score func(from, to candidate) float64) {
	from, to := p.sides()
	left, right := m.unmatched(from, to), m.unmatched(to, from)
	if size := len(left) * len(right); size == 0 || size > maxPairings {
		return
	}
	type pairing struct {
		i, j  int
		score float64
	}
	var pairings []pairing
	others := m.candidates(to, right)
	for x, one := range m.candidates(from, left) {
		for y, other := range others {
			if score := score(one, other); score > 0 {
				pairings = append(pairings, pairing{left[x], right[y], score})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(b.score, a.score) })
	for _, best := range pairings {
		m.join(p, best.i, best.j)
	}
}

// candidate is an unmatched item, with what it is compared by.
type candidate struct {
	value    model.Value
	name     string
	features []uint64
}

func (m *matcher) candidates(s side, positions []int) []candidate {
	candidates := make([]candidate, len(positions))
	for x, i := range positions {
		item := m.items[s][i]
		candidates[x] = candidate{item, m.name(item), appendFeatures(nil, 0, item)}
		slices.Sort(candidates[x].features)
	}
	return candidates
}

// resemblance scores two scalars that are spellings of one, and two objects that share most of their leaves.
func (a *aligner) resemblance(l *list) func(from, to candidate) float64 {
	return func(from, to candidate) float64 {
		if isScalar(from.value) && isScalar(to.value) {
			site := a.site(l.child(model.Step{Kind: model.ElementStep, Index: missing}))
			if max(a.catalogue.Compare(site, from.value, to.value).Strength, a.catalogue.Compare(site, to.value, from.value).Strength) >= equiv.Likely {
				return 1
			}
			return 0
		}
		if from.name != "" && to.name != "" && from.name != to.name {
			return 0
		}
		shared := 0
		for _, feature := range from.features {
			if _, found := slices.BinarySearch(to.features, feature); found {
				shared++
			}
		}
		if size := max(len(from.features), len(to.features)); 2*shared > size {
			return float64(shared) / float64(size)
		}
		return 0
	}
}

// joinByPosition joins the items that stand in one another's place: after the same matched item.
func (m *matcher) joinByPosition(p pair) {
	from, to := p.sides()
	var anchors [3][]int
	for _, s := range [...]side{from, to} {
		anchor := missing
		for _, r := range m.rows[s] {
			if r.has(from) && r.has(to) {
				anchor = r[from]
			}
			anchors[s] = append(anchors[s], anchor)
		}
	}
	joinByKey(m, p, func(s side, i int) (int, bool) {
		item := m.items[s][i]
		loneBlock := !m.plural && item.Kind() == model.Map && (m.order != equiv.Unordered && !m.shape.Is(model.SetForm) || m.name(item) == "")
		return anchors[s][i], loneBlock || item.Sensitive() || isBody(item) || m.positional() && m.name(item) == ""
	})
}

// joinUnknown takes each unknown item for the successor of one that is otherwise removed.
func (m *matcher) joinUnknown() {
	joinByKey(m, edited, func(s side, i int) (struct{}, bool) {
		return struct{}{}, s == previous || isUnknown(m.items[s][i])
	})
}

func (m *matcher) result() []row {
	rows := slices.Clone(m.rows[desired])
	for _, i := range m.unmatched(live, desired) {
		rows = append(rows, m.rows[live][i])
	}
	for _, r := range m.rows[previous] {
		if !r.has(live) && !r.has(desired) {
			rows = append(rows, r)
		}
	}
	return rows
}

var featureSeed = maphash.MakeSeed()

// appendFeatures hashes each leaf of v that says something, with the keys that lead to it but without case or order.
func appendFeatures(features []uint64, keys uint64, v model.Value) []uint64 {
	below := func(text string) uint64 {
		return maphash.Comparable(featureSeed, [2]uint64{keys, maphash.String(featureSeed, text)})
	}
	for _, item := range v.Items() {
		features = appendFeatures(features, keys, item)
	}
	for _, entry := range v.Entries() {
		if !blank(entry.Value) {
			features = appendFeatures(features, below(entry.Key), entry.Value)
		}
	}
	if isScalar(v) {
		features = append(features, below(strings.ToLower(v.Reveal())))
	}
	return features
}

// looseKey is equal for items that differ only in letter case, inner order and blank fields.
func looseKey(item model.Value) (key uint64, ok bool) {
	for _, feature := range appendFeatures(nil, 0, item) {
		key += feature
	}
	return key, !isUnknown(item)
}
