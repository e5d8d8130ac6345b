package origin

import (
	"sync"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// tieCarriedOver finds the values that change only because a block has moved in its list. Providers
// plan a computed field that is not written by position, so the block gets the value of the one that stood there.
func tieCarriedOver(root *align.Node, found func() map[*align.Node]*finding) {
	root.Walk(func(list *align.Node) {
		if list.Form != align.ListForm || list.InDocument() || list.Format != 0 || list.Shape.Is(model.SetForm) {
			return
		}
		causes := sync.OnceValue(func() []*finding { return rearranging(list, found()) })
		for _, item := range list.Children {
			if item.Form == align.MapForm && item.Row.Has(align.Live) && item.Row.Has(align.Desired) && item.Row[align.Live] != item.Row[align.Desired] {
				markLostOpenChanges(item, found())
				carryInto(item, list.Parts[align.Live].Item(item.Row[align.Desired]), found(), causes())
			}
		}
	})
}

// rearranging returns the planned findings that move a list's items: its order, and the items that come or go.
func rearranging(list *align.Node, found map[*align.Node]*finding) []*finding {
	candidates := []*finding{found[list]}
	for _, item := range list.Children {
		if item.Row.Has(align.Live) != item.Row.Has(align.Desired) {
			candidates = append(candidates, found[item])
		}
	}
	return filter(candidates, func(f *finding) bool { return f != nil && f.Planned })
}

// carryInto ties the findings at and below n that have their value from what stood in n's place.
func carryInto(n *align.Node, stood model.Value, found map[*align.Node]*finding, causes []*finding) {
	if f := found[n]; f != nil && len(causes) > 0 && f.mayBeCarriedOver() && f.Desired.Equal(stood) && !f.losesOpenChange {
		// Without a schema it may also be a default that both blocks happen to have.
		f.carried, f.doubtful = true, n.Shape == nil
		f.follow(causes...)
	}
	if n.Form == align.MapForm {
		for _, field := range n.Children {
			carryInto(field, stood.Get(field.Last().Name), found, causes)
		}
	}
}

// markLostOpenChanges marks the values in a moved block that are left to the provider, and that hold an open outside change.
func markLostOpenChanges(block *align.Node, found map[*align.Node]*finding) {
	block.Walk(func(n *align.Node) {
		if f := found[n]; f != nil && f.Planned && f.setting.Presence == model.NotWritten {
			f.losesOpenChange = f.resource.record.HoldsOpenChange(f.Path)
		}
	})
}

// fromMovedBlock is for a hotfix that only state has, and that stays behind at its position.
func fromMovedBlock(f *finding) model.Verdict {
	if !f.losesOpenChange {
		return noOpinion
	}
	return by(model.ByBaseline, uncertain(model.Conflict, "It holds an outside change that an apply saved into state. "+
		"Its block moves in the list, so the provider gives that value to the block which takes its place. To keep it, write it into the configuration."))
}

func (f *finding) mayBeCarriedOver() bool {
	if shape := f.node.Shape; shape != nil {
		isLeftToProvider := f.setting.Presence == model.NotWritten || !shape.Settable
		return f.Planned && shape.Computed && isLeftToProvider
	}
	return f.Planned && f.setting.Presence == model.NotWritten && !f.Desired.Zero()
}
