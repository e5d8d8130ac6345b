package baseline

import (
	"slices"
	"time"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Elsewhere returns the instances that the file has records of in other states.
func (s Store) Elsewhere() (addresses []model.Address, err error) {
	c, err := s.read()
	if err != nil {
		return nil, err
	}
	own := s.sections(c.file)
	for _, other := range c.file.States {
		if len(own) == 1 && own[0] == other {
			continue
		}
		for text := range other.Objects {
			if address, err := model.ParseAddress(text); err == nil {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses, nil
}

// Prune forgets the instances that are gone, and returns their addresses. The plan must not be targeted.
func (b *Baseline) Prune(plan *model.Plan, now time.Time) []string {
	inventory, listed := rules.NewInventory(plan, nil), map[string]bool{}
	for _, address := range plan.Unchanged {
		listed[address.String()] = true
	}
	for i := range plan.Changes {
		listed[addressInState(&plan.Changes[i])] = true
	}
	var dead []string
	for text, record := range b.Objects {
		if listed[text] || b.isRecentDestroy(record, now) {
			continue
		}
		if address, err := model.ParseAddress(text); err != nil || !inventory.Dormant(address.Block()) || !plan.MayBeTargeted {
			dead = append(dead, text)
			delete(b.Objects, text)
		}
	}
	slices.Sort(dead)
	return dead
}

func (b *Baseline) isRecentDestroy(text record, now time.Time) bool {
	isRecent := func(key applyKey) bool {
		by := b.Applies[key]
		isFromGit := by.Commit != "" || by.Dirty
		return isFromGit && now.Sub(by.Time) < rememberDestroys
	}
	return slices.ContainsFunc(text.heads(), func(s *snapshot) bool {
		return s.missing && slices.ContainsFunc(s.by, isRecent)
	})
}
