package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Elsewhere returns the instances that are recorded for other states.
func (b *Baseline) Elsewhere() (addresses []model.Address) {
	for workspace, objects := range b.workspaces {
		for text := range objects {
			if address, err := model.ParseAddress(text); err == nil && workspace != b.workspace {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// Prune forgets the instances that are gone, and the records of objects that
// have been replaced since. It returns their addresses.
func (b *Baseline) Prune(plan *model.Plan) []string {
	v := rules.NewInventory(plan, nil)
	alive := map[string]bool{}
	for _, address := range plan.Unchanged {
		alive[address.String()] = true
	}
	for i := range plan.Changes {
		if change := &plan.Changes[i]; b.find(change) != nil {
			alive[addressInState(change)] = true
		}
	}
	var dead []string
	for text := range b.workspaces[b.workspace] {
		if address, err := model.ParseAddress(text); err != nil || !alive[text] && !v.Dormant(address.Block()) {
			dead = append(dead, text)
		}
	}
	b.replace(dead, nil)
	slices.Sort(dead)
	return dead
}
