package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Elsewhere returns the instances that the file has records of in other states.
func (s Store) Elsewhere() (addresses []model.Address, err error) {
	c, err := s.read()
	if err != nil {
		return nil, err
	}
	for _, other := range c.file.States {
		for text := range other.Objects {
			if address, err := model.ParseAddress(text); err == nil && other != c.match.section {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses, nil
}

// Prune forgets the instances that are gone, and the records of objects that have been replaced
// since. It returns their addresses. The plan must not be targeted.
func (b *Baseline) Prune(plan *model.Plan) []string {
	inventory, alive := rules.NewInventory(plan, nil), map[string]bool{}
	for _, address := range plan.Unchanged {
		alive[address.String()] = true
	}
	for i := range plan.Changes {
		if change := &plan.Changes[i]; len(b.find(change)) > 0 {
			alive[addressInState(change)] = true
		}
	}
	var dead []string
	for text := range b.records {
		if address, err := model.ParseAddress(text); err != nil || !alive[text] && !inventory.Dormant(address.Block()) {
			dead = append(dead, text)
		}
	}
	b.replace(dead, nil)
	slices.Sort(dead)
	return dead
}
