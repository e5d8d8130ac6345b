package rules

import (
	"slices"
	"sync"
	"time"

	"github.com/tfsift/tfsift/model"
)

// Moves is what is known of the addresses that resources had before.
type Moves struct {
	Plan *model.Plan
	// Known has the old addresses of each resource that the plan moves, or that the baseline has seen move.
	Known map[model.Address][]model.Address
	// Declared returns the addresses from which moved blocks lead to an instance, however long ago.
	Declared func(model.Address) []model.Address
}

// mayHaveMoved returns the planned diffs that show some sign of a move.
func (m Moves) mayHaveMoved(diffs []model.Diff) (found []*model.Diff) {
	for i := range diffs {
		d := &diffs[i]
		if d.Planned && len(m.Known[d.Address])+len(m.Declared(d.Address)) > 0 {
			found = append(found, d)
		}
	}
	return found
}

// AskAboutMoved makes each rule ask that would keep a value, had its resource not moved.
//
// A moved block may be older than the rule, which then means another resource. So it counts only
// where the rule names nothing any more, or an earlier apply has kept the value.
func (s *Set) AskAboutMoved(diffs []model.Diff, moves Moves, now time.Time) {
	inventory := sync.OnceValue(func() Inventory { return NewInventory(moves.Plan, nil) })
	followsCauses := sync.OnceValue(func() func(*model.Diff) bool { return model.FollowsCauses(diffs) })
	candidates := sync.OnceValue(func() []*model.Diff { return moves.mayHaveMoved(diffs) })
	for i := range s.Rules {
		rule := &s.Rules[i]
		scope := newScope(rule)
		namesNothing := sync.OnceValue(func() bool {
			return inventory().IsObsolete(&model.Rule{Selector: rule.Selector.Only(model.AddressFacet)})
		})
		for _, d := range candidates() {
			if d.Ruling.Standing != model.Unruled {
				continue
			}
			keptAt := func(address model.Address) bool {
				unmoved := *d
				unmoved.Address = address
				return scope.judge(&unmoved, followsCauses()(d), now).MayKeep()
			}
			oldAddresses := moves.Known[d.Address]
			if wasKept := !d.Since.IsZero(); wasKept || namesNothing() {
				oldAddresses = slices.Concat(oldAddresses, moves.Declared(d.Address))
			}
			if slices.ContainsFunc(oldAddresses, keptAt) {
				d.Ruling = model.Ruling{Standing: model.Asks, Rule: rule, Why: "The resource has moved, and the rule " + rule.Name +
					" names its old address. Write address:" + d.ShownAddress().String() + " in that rule, or remove it."}
			}
		}
	}
}
