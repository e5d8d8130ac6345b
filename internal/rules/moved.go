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
	// Recent has the old address of each resource that has moved since the last apply, or that the plan moves.
	Recent map[model.Address]model.Address
	// Declared returns the addresses from which moved blocks lead to an instance, however long ago.
	Declared func(model.Address) []model.Address
}

// mayHaveMoved returns the planned diffs that show some sign of a move.
func (m Moves) mayHaveMoved(diffs []model.Diff) (found []*model.Diff) {
	for i := range diffs {
		d := &diffs[i]
		_, hasJustMoved := m.Recent[d.Address]
		if hasSign := hasJustMoved || !d.Since.IsZero() || len(m.Declared(d.Address)) > 0; hasSign && d.Planned {
			found = append(found, d)
		}
	}
	return found
}

// AskAboutMoved makes each rule ask that would keep a value, had its resource not moved.
//
// After the apply that moves a resource, that takes two of three signs: a moved block, a rule that names nothing
// any more, and a value that an earlier apply has kept. Each alone is ordinary, as after a resource was destroyed.
func (s *Set) AskAboutMoved(diffs []model.Diff, moves Moves, now time.Time) {
	inventory := sync.OnceValue(func() Inventory { return NewInventory(moves.Plan, nil) })
	followsCauses := sync.OnceValue(func() func(*model.Diff) bool { return model.FollowsCauses(diffs) })
	candidates := sync.OnceValue(func() []*model.Diff { return moves.mayHaveMoved(diffs) })
	for i := range s.Rules {
		rule := &s.Rules[i]
		anyAddress := *rule
		anyAddress.Selector = rule.Selector.Without(model.AddressFacet)
		named, anywhere := newScope(rule), newScope(&anyAddress)
		namesNothing := sync.OnceValue(func() bool {
			return inventory().IsObsolete(&model.Rule{Selector: rule.Selector.Only(model.AddressFacet)})
		})
		for _, d := range candidates() {
			if d.Ruling.Standing != model.Unruled {
				continue
			}
			keeps := func(s *scope, address model.Address) bool {
				unmoved := *d
				unmoved.Address = address
				standing := s.judge(&unmoved, followsCauses()(d), now).Standing
				return standing == model.Holds || standing == model.Asks
			}
			keptAt := func(address model.Address) bool { return keeps(&named, address) }
			from, hasJustMoved := moves.Recent[d.Address]
			wasKept := !d.Since.IsZero()
			why := "The resource has moved, and the rule " + rule.Name + " names its old address."
			switch {
			case hasJustMoved && keptAt(from):
			case !wasKept && !namesNothing():
				continue
			case slices.ContainsFunc(moves.Declared(d.Address), keptAt):
			case wasKept && i < s.own && namesNothing() && keeps(&anywhere, d.Address):
				why = "An earlier apply kept it, and the rule " + rule.Name + " names an address that is gone, from which this resource may have moved."
			default:
				continue
			}
			d.Ruling = model.Ruling{Standing: model.Asks, Rule: rule, Why: why + " Write address:" + d.ShownAddress().String() + " in that rule, or remove it."}
		}
	}
}
