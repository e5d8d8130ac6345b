package baseline

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// MovedFrom returns the old addresses of each object that the plan moves, that has moved since it was recorded,
// or that left a rule behind at an earlier apply. The baseline may be nil.
func (b *Baseline) MovedFrom(plan *model.Plan) map[model.Address][]model.Address {
	b = cmp.Or(b, &Baseline{})
	planned, all := plan.MovedFrom(), map[model.Address][]model.Address{}
	inState := sync.OnceValue(func() map[model.Address]bool {
		found := map[model.Address]bool{}
		for _, address := range indexState(plan).addresses {
			found[address] = true
		}
		return found
	})
	lostBlocks := sync.OnceValue(func() map[string][]string { return b.lostBlocks(inState()) })
	addresses := slices.Clone(plan.Unchanged)
	for i := range plan.Changes {
		addresses = append(addresses, plan.Changes[i].Address)
	}
	for _, address := range addresses {
		stored := cmp.Or(planned[address], address)
		recorded := cmp.Or(b.followedFrom[stored], stored)
		earlier := b.oldAddresses(recorded)
		if len(b.unpacked) > 0 && b.Objects[stored.String()] == "" && inState()[stored] {
			earlier = append(earlier, parseAddresses(lostBlocks()[stored.Type()], keyOf(stored))...)
		}
		// Once another object has taken an address, a rule that names it means that one.
		earlier = slices.DeleteFunc(earlier, func(old model.Address) bool { return inState()[old] })
		if trail := slices.Compact([]model.Address{address, stored, recorded}); len(trail) > 1 || len(earlier) > 0 {
			all[address] = append(trail[1:], earlier...)
		}
	}
	return all
}

// lostBlocks returns the large blocks that have left state unseen, by type. One that `state mv` has given
// other keys no longer fits its joint fingerprints, so any object of that type with no record may come from it.
func (b *Baseline) lostBlocks(inState map[model.Address]bool) map[string][]string {
	lost, byType := maps.Clone(b.unpacked), map[string][]string{}
	for address := range inState {
		delete(lost, address.Block())
	}
	for block := range lost {
		byType[block.Type] = append(byType[block.Type], block.String())
	}
	return byType
}

func (b *Baseline) oldAddresses(address model.Address) []model.Address {
	if len(b.OldAddresses) == 0 {
		return nil
	}
	own, ofBlock := b.OldAddresses[address.String()], b.OldAddresses[address.WithoutKey().String()]
	return append(parseAddresses(own, ""), parseAddresses(ofBlock, keyOf(address))...)
}

// parseAddresses returns those of the texts that are valid with the key after them.
func parseAddresses(texts []string, key string) (found []model.Address) {
	for _, text := range texts {
		if address, err := model.ParseAddress(text + key); err == nil {
			found = append(found, address)
		}
	}
	return found
}

func keyOf(address model.Address) string {
	return strings.TrimPrefix(address.String(), address.WithoutKey().String())
}

// isNamedByKey reports whether a rule is about an instance, and not about all of its block.
func (b *Baseline) isNamedByKey(text string) bool {
	address, err := model.ParseAddress(text)
	return err == nil && slices.ContainsFunc(b.rules, func(rule model.Rule) bool {
		return rule.Selector.Literal(model.AddressFacet) && rule.Selector.Reaches(address, "") && !rule.Selector.Reaches(address.WithoutKey(), "")
	})
}

// noteMoves keeps the moves that leave a rule behind.
func (b *Baseline) noteMoves(r Recording) {
	b.rules = r.Rules
	movedFrom := cmp.Or(r.Reviewed, b).MovedFrom(r.Plan)
	if r.Whole || b.OldAddresses == nil {
		b.OldAddresses = map[string][]string{}
	}
	for address, earlier := range movedFrom {
		for _, old := range earlier {
			isLeftBehind := func(rule model.Rule) bool {
				return rule.Selector.Reaches(old, "") && !rule.Selector.Reaches(address, "")
			}
			if !slices.ContainsFunc(r.Rules, isLeftBehind) {
				continue
			}
			from, to := old.String(), address.String()
			if keyOf(old) == keyOf(address) {
				from, to = old.WithoutKey().String(), address.WithoutKey().String()
			}
			if at, isListed := slices.BinarySearch(b.OldAddresses[to], from); !isListed {
				b.OldAddresses[to] = slices.Insert(b.OldAddresses[to], at, from)
			}
		}
	}
}
