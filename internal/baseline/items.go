package baseline

import (
	"maps"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// KeptItems returns what finds the saved outside changes in the lists of a change's object. The baseline may be nil.
// It knows an item by its value, because the item's place depends on the alignment that this serves.
func (b *Baseline) KeptItems(change *model.Change) align.KeptIn {
	snapshots := sync.OnceValue(func() []*snapshot { return b.Of(nil, change).snapshots })
	return func(list model.Path, storedItems, desiredItems []model.Value) (kept align.Kept) {
		attribute, itemLength := attributePlace(list.Attribute()), len(placeOf(list))+stepLength
		stored, desired := itemFinder(storedItems), itemFinder(desiredItems)
		for _, s := range snapshots() {
			entries := entriesBelow(s.leaves, attribute)
			for _, at := range slices.Sorted(maps.Keys(entries)) {
				e := entries[at]
				if len(at) < itemLength || e.stored == e.asked {
					continue
				}
				switch field := at[itemLength:]; {
				case field == "" && e.asked == absent:
					kept.Added = append(kept.Added, stored(field, e.stored)...)
				case field == "" && e.stored == absent:
					kept.Removed = append(kept.Removed, desired(field, e.asked)...)
				default:
					if from, to := stored(field, e.stored), desired(field, e.asked); len(from) == 1 && len(to) == 1 {
						kept.Changed = append(kept.Changed, [2]int{from[0], to[0]})
					}
				}
			}
		}
		return kept
	}
}

// itemFinder returns what gives the positions of the items that have a fingerprint, in one field or, with none, as a whole.
func itemFinder(items []model.Value) func(field place, f fingerprint) []int {
	type part struct {
		field place
		print fingerprint
	}
	index := sync.OnceValue(func() map[part][]int {
		positions := map[part][]int{}
		var add func(i int, at place, v model.Value)
		add = func(i int, at place, v model.Value) {
			found := part{at, printWithUnknowns(v)}
			positions[found] = append(positions[found], i)
			for _, e := range align.Fields(v).Entries() {
				add(i, at+attributePlace(e.Key), e.Value)
			}
		}
		for i, item := range items {
			add(i, "", item)
		}
		return positions
	})
	return func(field place, f fingerprint) (positions []int) {
		if !f.slow() || field != "" {
			return index()[part{field, f}]
		}
		for i, item := range items {
			if f.isWithUnknowns(item) {
				positions = append(positions, i)
			}
		}
		return positions
	}
}
