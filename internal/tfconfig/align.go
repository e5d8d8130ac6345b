package tfconfig

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// maxComparisons bounds the search for items that are not written in the plan's order.
const maxComparisons = 1 << 22

// itemEdit changes or removes the written item at a position, or adds one after it.
type itemEdit struct {
	shift
	position int
}

func (e itemEdit) added() bool { return e.from.Kind() == model.Absent }

// alignItems returns what must happen to the written items of a list or set, which give s.from,
// for them to give s.to. It fails where they cannot be told apart, or would have to be reordered.
func alignItems(written []model.Value, s shift) (edits []itemEdit, ok bool) {
	from, to := s.from.Items(), s.to.Items()
	positions, ok := writtenPositions(written, from)
	if !ok {
		return nil, false
	}
	sources := matchItems(from, to)
	// Items that are written in another order than the plan has them are those of a set.
	ordered := !s.shape.Is(model.SetForm) && slices.IsSorted(positions)
	kept := slices.DeleteFunc(slices.Clone(sources), func(source int) bool { return source < 0 })
	if ordered && !slices.IsSorted(kept) && (s.shape != nil || s.inDocument || len(kept) == len(from) && len(kept) == len(to)) {
		return nil, false
	}
	note := func(index, position int, from, to model.Value) {
		edits = append(edits, itemEdit{s.below(model.Step{Kind: model.IndexStep, Index: index}, from, to), position})
	}
	after, used := -1, make([]bool, len(from))
	for i, source := range sources {
		switch {
		case source >= 0:
			if after, used[source] = positions[source], true; !from[source].Equal(to[i]) {
				note(i, after, from[source], to[i])
			}
		case ordered:
			note(i, after, model.Value{}, to[i])
		default:
			note(i, len(written)-1, model.Value{}, to[i])
		}
	}
	for i := range from {
		if !used[i] {
			note(i, positions[i], from[i], model.Value{})
		}
	}
	return edits, true
}

// writtenPositions returns, for each planned item, the position of the written one that gives it.
func writtenPositions(written, planned []model.Value) (positions []int, ok bool) {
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
		at := slices.IndexFunc(open, func(i int) bool { return gives(written[w], planned[i]) })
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

// gives reports whether a written value may be what a provider planned, having converted it and filled in defaults.
func gives(written, planned model.Value) bool {
	switch {
	case written.Unset() || written.Kind() == model.Unknown || planned.Kind() == model.Unknown:
		return true
	case written.Kind() == model.Map:
		return planned.Kind() == model.Map &&
			!slices.ContainsFunc(written.Entries(), func(e model.Entry) bool { return !gives(e.Value, planned.Get(e.Key)) })
	case written.Kind() == model.List && planned.Kind() == model.Map:
		return gives(written.Item(0), planned)
	case written.Kind() == model.List:
		_, ok := writtenPositions(written.Items(), planned.Items())
		return ok
	case planned.Kind() == model.List:
		return planned.Len() == 1 && gives(written, planned.Item(0))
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

// matchItems is matchEqual that also pairs what is left: objects that have most in common, and scalars at one position.
func matchItems(from, to []model.Value) []int {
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
		n += rank(!isZero(e.Value) && e.Value.Equal(b.Get(e.Key)))
	}
	return n
}
