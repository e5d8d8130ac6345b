package origin

import (
	"sync"

	"github.com/tfsift/tfsift/model"
)

// tieCarriedOver finds the values that change only because a block has moved in its list. Providers
// plan a computed field that is not written by position, so the block gets the value of the one that stood there.
func tieCarriedOver(root *node, found func() map[*node]*finding) {
	root.walk(func(list *node) {
		if list.form != listForm || list.inDocument() || list.format != 0 || list.shape.Is(model.SetForm) {
			return
		}
		causes := sync.OnceValue(func() []*finding { return rearranging(list, found()) })
		for _, item := range list.children {
			if item.form == mapForm && item.row.has(live) && item.row.has(desired) && item.row[live] != item.row[desired] {
				carryInto(item, list.parts[live].Item(item.row[desired]), found(), causes())
			}
		}
	})
}

// rearranging returns the planned findings that move a list's items: its order, and the items that come or go.
func rearranging(list *node, found map[*node]*finding) []*finding {
	candidates := []*finding{found[list]}
	for _, item := range list.children {
		if item.row.has(live) != item.row.has(desired) {
			candidates = append(candidates, found[item])
		}
	}
	return filter(candidates, func(f *finding) bool { return f != nil && f.Planned })
}

// carryInto ties the findings at and below n that have their value from what stood in n's place.
func carryInto(n *node, stood model.Value, found map[*node]*finding, causes []*finding) {
	if f := found[n]; f != nil && len(causes) > 0 && f.mayBeCarriedOver() && f.Desired.Equal(stood) {
		// Without a schema it may also be a default that both blocks happen to have.
		f.carried, f.doubtful = true, n.shape == nil
		f.follow(causes...)
	}
	if n.form == mapForm {
		for _, field := range n.children {
			carryInto(field, stood.Get(field.last().Name), found, causes)
		}
	}
}

func (f *finding) mayBeCarriedOver() bool {
	if shape := f.node.shape; shape != nil {
		return f.Planned && shape.Computed && (f.presence == model.NotWritten || !shape.Settable)
	}
	return f.Planned && f.presence == model.NotWritten && !blank(f.Desired)
}
