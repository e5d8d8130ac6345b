package planparse

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// side is one version of a place, with the mask that came with it.
type side struct {
	value *model.Value
	mask  *mask
}

// markTogether marks each value wherever any of the masks picks. The value that
// a secret replaces is a secret too, even if the engine did not know it then.
func markTogether(sides ...side) {
	var whole, inFields, inItems bool
	for _, s := range sides {
		if s.mask != nil {
			whole, inFields, inItems = whole || s.mask.whole, inFields || s.mask.fields != nil, inItems || s.mask.items != nil
		}
	}
	if !whole && !inFields && !inItems {
		return
	}
	for _, s := range sides {
		// A mask that does not fit the value cannot say which part is harmless.
		kind := s.value.Kind()
		hasContent := !s.value.Empty() && kind != model.Unknown
		lacksFields, lacksItems := hasContent && inFields && kind != model.Map, hasContent && inItems && kind != model.List
		isPicked := whole && kind != model.Absent
		if isPicked || lacksFields || lacksItems {
			*s.value = s.value.MarkSensitive()
		}
	}
	if inFields && !whole {
		markFields(sides)
	}
	if inItems && !whole {
		markItems(sides)
	}
}

func markFields(sides []side) {
	byName := map[string][]side{}
	for _, s := range sides {
		if s.mask == nil {
			continue
		}
		for name, field := range s.mask.fields {
			group := byName[name]
			if s.value.Kind() != model.Map || s.value.Get(name).Kind() == model.Absent {
				// This side lacks the field, but its mask still counts for the others.
				group = append(group, side{new(model.Value), field})
			}
			byName[name] = group
		}
	}
	entries := make([][]model.Entry, len(sides))
	for i, s := range sides {
		entries[i] = slices.Clone(s.value.Entries())
		for j, entry := range entries[i] {
			if group, picked := byName[entry.Key]; picked {
				byName[entry.Key] = append(group, side{&entries[i][j].Value, s.mask.field(entry.Key)})
			}
		}
	}
	for _, group := range byName {
		markTogether(group...)
	}
	for i, s := range sides {
		if len(entries[i]) > 0 && !s.value.Sensitive() {
			*s.value = model.MapValue(entries[i]...)
		}
	}
}

func markItems(sides []side) {
	items := make([][]model.Value, len(sides))
	for i, s := range sides {
		items[i] = slices.Clone(s.value.Items())
	}
	for _, group := range groupItems(sides, items) {
		markTogether(group...)
	}
	for i, s := range sides {
		if len(items[i]) > 0 && !s.value.Sensitive() {
			*s.value = model.ListValue(items[i]...)
		}
	}
}

// groupItems groups the items that may be versions of one another. Items move, so their positions
// tell nothing. Equal items that every list has form a group. All the others form one more group,
// unless the masks agree on every position, in which case each item's own mask is enough.
func groupItems(sides []side, items [][]model.Value) (groups [][]side) {
	type equals struct {
		sides       []side
		lists, last int
	}
	var rest []side
	byContent, lists := map[model.Digest]*equals{}, 0
	for i, s := range sides {
		if len(items[i]) > 0 {
			lists++
		}
		for j := range items[i] {
			digest := items[i][j].Digest()
			if byContent[digest] == nil {
				byContent[digest] = &equals{}
			}
			t := byContent[digest]
			if t.sides = append(t.sides, side{&items[i][j], s.mask.item(j)}); t.last != lists {
				t.lists, t.last = t.lists+1, lists
			}
		}
		for j := len(items[i]); s.mask != nil && j < len(s.mask.items); j++ {
			rest = append(rest, side{new(model.Value), s.mask.items[j]})
		}
	}
	trusted := masksAgree(sides)
	for _, t := range byContent {
		if trusted || t.lists == lists {
			groups = append(groups, t.sides)
		} else {
			rest = append(rest, t.sides...)
		}
	}
	return append(groups, rest)
}

// masksAgree reports whether all lists with items have one length and one mask.
func masksAgree(sides []side) bool {
	var first side
	for _, s := range sides {
		switch {
		case s.value.Len() == 0:
		case first.value == nil:
			first = s
		case s.value.Len() != first.value.Len() || !s.mask.equal(first.mask):
			return false
		}
	}
	return true
}
