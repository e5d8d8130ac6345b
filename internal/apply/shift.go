package apply

import (
	"fmt"

	"github.com/tfsift/tfsift/model"
)

// keptInShifts returns a surprise for each kept value that would pass to another object, because the instances of its count shift.
func (d Decisions) keptInShifts() (surprises []model.Diff) {
	shifts := map[model.Address]bool{}
	for i := range d.Root.Diffs {
		if diff := &d.Root.Diffs[i]; diff.Shift != nil && diff.Origin.IsEdit() && d.Of[i] != model.Ignore {
			shifts[diff.Address] = true
		}
	}
	for i := range d.Root.Diffs {
		diff := &d.Root.Diffs[i]
		if !shifts[diff.Address] || !d.keepsValue(i) || diff.Noise() {
			continue
		}
		surprise := *diff
		surprise.Planned, surprise.Evidence = false, fmt.Sprintf("The instances of this count shift, so the kept value %s would pass to the item that takes this index. "+
			"To keep it with its own item, change count to for_each, with `tfsift export --as moved`. To drop it, accept this change.", diff.Live.Brief(effectWidth))
		surprises = append(surprises, surprise)
	}
	return surprises
}
