package match

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// maxComparisons bounds the search for items that are not written in the plan's order.
const maxComparisons = 1 << 22

// Positions returns, for each planned item, the position of the written one that gives it.
func Positions(written, planned []model.Value) (positions []int, ok bool) {
	if len(written) != len(planned) {
		return nil, false
	}
	positions = matchEqual(written, planned)
	// What is fully known goes first, since an unknown part fits anything.
	free := unmatched(positions, len(written))
	slices.SortStableFunc(free, func(a, b int) int { return rank(written[a].HoldsUnknown()) - rank(written[b].HoldsUnknown()) })
	open := slices.DeleteFunc(indexes(len(planned)), func(i int) bool { return positions[i] >= 0 })
	if len(free)*len(open) > maxComparisons {
		return nil, false
	}
	for _, w := range free {
		at := slices.IndexFunc(open, func(i int) bool { return Gives(written[w], planned[i]) })
		if at < 0 {
			return nil, false
		}
		positions[open[at]] = w
		open = slices.Delete(open, at, at+1)
	}
	return positions, true
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Gives reports whether a written value may be what a provider planned, having converted it and filled in defaults.
func Gives(written, planned model.Value) bool {
	switch {
	case written.Unset() || written.Kind() == model.Unknown || planned.Kind() == model.Unknown:
		return true
	case written.Kind() == model.Map:
		return planned.Kind() == model.Map &&
			!slices.ContainsFunc(written.Entries(), func(e model.Entry) bool { return !Gives(e.Value, planned.Get(e.Key)) })
	case written.Kind() == model.List && planned.Kind() == model.Map:
		return Gives(written.Item(0), planned)
	case written.Kind() == model.List:
		_, ok := Positions(written.Items(), planned.Items())
		return ok
	case planned.Kind() == model.List:
		return planned.Len() == 1 && Gives(written, planned.Item(0))
	}
	return written.Equal(planned) || written.Reveal() == planned.Reveal()
}

// matchEqual returns, for each item of to, the position of an equal one in from, or -1. None is used twice.
func matchEqual(from, to []model.Value) []int {
	byDigest := map[model.Digest][]int{}
	for i, item := range from {
		byDigest[item.Digest()] = append(byDigest[item.Digest()], i)
	}
	sources := make([]int, len(to))
	for i, item := range to {
		sources[i] = -1
		if equal := byDigest[item.Digest()]; len(equal) > 0 {
			sources[i], byDigest[item.Digest()] = equal[0], equal[1:]
		}
	}
	return sources
}

// unmatched returns the positions below n that are not among sources.
func unmatched(sources []int, n int) []int {
	used := make([]bool, n)
	for _, source := range sources {
		if source >= 0 {
			used[source] = true
		}
	}
	return slices.DeleteFunc(indexes(n), func(i int) bool { return used[i] })
}

// Items is matchEqual that also pairs what is left: objects that have most in common, and scalars at one position.
func Items(from, to []model.Value) []int {
	sources := matchEqual(from, to)
	free := unmatched(sources, len(from))
	if len(free)*len(to) > maxComparisons {
		return sources
	}
	for _, f := range free {
		best, most := -1, 0
		for i := range to {
			if sources[i] >= 0 {
				continue
			}
			if shared := 2*sharedFields(from[f], to[i]) + rank(i == f); shared > most {
				best, most = i, shared
			}
		}
		if best >= 0 {
			sources[best] = f
		}
	}
	return sources
}

func sharedFields(a, b model.Value) (n int) {
	for _, e := range a.Entries() {
		n += rank(!e.Value.Zero() && e.Value.Equal(b.Get(e.Key)))
	}
	return n
}
