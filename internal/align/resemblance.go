package align

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// maxPairings is the most pairs of leftover items that are all tried. In a longer
// list, an item is tried against those that share a leaf which at most maxSharing have.
const (
	maxPairings = 4096
	maxSharing  = 16
)

// joinBest joins the unmatched items that score above zero, best first.
func (m *matcher) joinBest(p Pair, score func(from, to candidate) float64) {
	from, to := p.sides()
	left, right := m.unmatched(from, to), m.unmatched(to, from)
	if len(left) == 0 || len(right) == 0 {
		return
	}
	type pairing struct {
		i, j  int
		score float64
	}
	var pairings []pairing
	others := m.candidates(p, to, right)
	shortlistFor := shortlister(others, len(left)*len(right) <= maxPairings)
	for x, one := range m.candidates(p, from, left) {
		for _, y := range shortlistFor(one) {
			if score := score(one, others[y]); score > 0 {
				pairings = append(pairings, pairing{left[x], right[y], score})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(b.score, a.score) })
	for _, best := range pairings {
		m.join(p, best.i, best.j)
	}
}

// shortlister returns a function that gives the positions of the candidates that an item is tried against.
func shortlister(candidates []candidate, tryAll bool) func(candidate) []int {
	if tryAll {
		all := make([]int, len(candidates))
		for i := range all {
			all[i] = i
		}
		return func(candidate) []int { return all }
	}
	byFeature := make(map[uint64][]int, len(candidates))
	for i, c := range candidates {
		for _, feature := range c.features {
			byFeature[feature] = append(byFeature[feature], i)
		}
	}
	return func(item candidate) (shortlist []int) {
		for _, feature := range item.features {
			if sharing := byFeature[feature]; len(sharing) <= maxSharing {
				shortlist = append(shortlist, sharing...)
			}
		}
		slices.Sort(shortlist)
		return slices.Compact(shortlist)
	}
}

// candidate is an unmatched item, with what it is compared by.
type candidate struct {
	value       model.Value
	name        string
	features    []uint64
	standsAlone bool
}

func (m *matcher) candidates(p Pair, s Side, positions []int) []candidate {
	candidates := make([]candidate, len(positions))
	for x, i := range positions {
		item := m.items[s][i]
		candidates[x] = candidate{item, m.key(item), appendFeatures(nil, 0, Fields(item)), m.standsAlone(p, s, i)}
		slices.Sort(candidates[x].features)
	}
	return candidates
}

// resemblance scores two items that are spellings of one, and two objects that share most of their leaves.
func (b *builder) resemblance(l *list) func(from, to candidate) float64 {
	return func(from, to candidate) float64 {
		site := b.site(l.child(model.Step{Kind: model.ElementStep, Index: Missing}))
		if max(b.catalogue.Same(site, from.value, to.value).Strength, b.catalogue.Same(site, to.value, from.value).Strength) >= equiv.Likely {
			return 1
		}
		namesDiffer := from.name != "" && to.name != "" && from.name != to.name
		isPlain := from.value.Scalar() && len(from.features) == 1
		if isPlain || namesDiffer {
			return 0
		}
		shared := 0
		for _, feature := range from.features {
			if _, found := slices.BinarySearch(to.features, feature); found {
				shared++
			}
		}
		size := max(len(from.features), len(to.features))
		switch score := float64(shared) / float64(size); {
		case 2*shared <= size:
		case !from.standsAlone && !to.standsAlone:
			return score
		case shared == min(len(from.features), len(to.features)) && !l.hasUnknownArgument(to.value):
			// They disagree in nothing, so the configuration may have adopted the item. An edit of another comes first.
			return score / 2
		}
		return 0
	}
}

// hasUnknownArgument reports whether an item has an unknown field that is not the provider's to fill.
func (l *list) hasUnknownArgument(item model.Value) bool {
	return slices.ContainsFunc(item.Entries(), func(field model.Entry) bool {
		shape := l.Shape.Member(model.Step{}).Member(model.Step{Name: field.Key})
		isComputed := shape != nil && shape.Computed
		return field.Value.HoldsUnknown() && !isComputed
	})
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
		if !entry.Value.Zero() {
			features = appendFeatures(features, below(entry.Key), entry.Value)
		}
	}
	if v.Scalar() {
		features = append(features, below(strings.ToLower(v.Reveal())))
	}
	return features
}

// looseKey is equal for items that differ only in letter case, inner order and blank fields.
func looseKey(item model.Value) (key uint64, ok bool) {
	for _, feature := range appendFeatures(nil, 0, item) {
		key += feature
	}
	return key, !item.Unknown()
}
