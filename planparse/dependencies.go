package planparse

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// dependencies holds the JSON of each instance's depends_on in state, by address.
type dependencies struct {
	lists map[string]string
	// narrowed is set once the changes are read. From then on, only the lists of changed instances are kept.
	narrowed bool
}

func (d *dependencies) narrowTo(changes []*entry) {
	lists := make(map[string]string, len(changes))
	for _, e := range changes {
		lists[e.Address.String()] = d.lists[e.Address.String()]
	}
	d.lists, d.narrowed = lists, true
}

// note adds to what is known, since a deposed object shares its instance's address.
func (d *dependencies) note(address, list []byte) {
	if len(list) == 0 {
		return
	}
	if d.lists == nil {
		d.lists = map[string]string{}
	}
	if known, matters := d.lists[string(address)]; matters || !d.narrowed {
		d.lists[string(address)] = known + string(list)
	}
}

// of returns the blocks that each of the changed instances depends on.
func (d *dependencies) of(changes []*entry, r *valueReader) map[model.Address][]model.Block {
	byInstance, byList := map[model.Address][]model.Block{}, map[string][]model.Block{}
	for _, e := range changes {
		lists := d.lists[e.Address.String()]
		blocks, parsed := byList[lists]
		if !parsed {
			blocks = parseBlocks(lists, r)
			byList[lists] = blocks
		}
		if len(blocks) > 0 {
			byInstance[e.Address] = blocks
		}
	}
	return byInstance
}

func parseBlocks(lists string, r *valueReader) (blocks []model.Block) {
	for r.reset([]byte(lists)); r.peek() != 0; {
		for range r.items() {
			if address, err := model.ParseAddress(r.word()); err == nil {
				blocks = append(blocks, address.Block())
			}
		}
	}
	return slices.Clip(blocks)
}
