package export

import (
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// itemEdit changes or removes the written item at a position, or adds one after it.
type itemEdit struct {
	valueChange
	position int
}

func (e itemEdit) added() bool { return e.from.Kind() == model.Absent }

// alignItems returns what must happen to the written items of a list or set, which give s.from,
// for them to give s.to. It fails where they cannot be told apart, or would have to be reordered.
func alignItems(written []model.Value, s valueChange) (edits []itemEdit, ok bool) {
	from, to := s.from.Items(), s.to.Items()
	positions, ok := match.Positions(written, from)
	if !ok {
		return nil, false
	}
	sources := match.Items(from, to)
	// Items that are written in another order than the plan has them are those of a set.
	ordered := !s.shape.Is(model.SetForm) && slices.IsSorted(positions)
	kept := slices.DeleteFunc(slices.Clone(sources), func(source int) bool { return source < 0 })
	onlyOrderDiffers := len(kept) == len(from) && len(kept) == len(to)
	isSurelyList := s.shape != nil || s.inDocument || onlyOrderDiffers
	if ordered && isSurelyList && !slices.IsSorted(kept) {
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
