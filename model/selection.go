package model

import (
	"fmt"
	"slices"
)

// Selection is decisions given as selectors. With any Accept, everything that
// is not accepted is ignored. Ignore beats Accept.
type Selection struct {
	Accept, Ignore []Selector
}

// Choose turns a selection into choices. A selector that matches nothing is an error.
func (r *Review) Choose(s Selection) (Choices, error) {
	for _, selector := range slices.Concat(s.Accept, s.Ignore) {
		if !r.anyMatches(selector) {
			return nil, fmt.Errorf("the selector '%s' matches no diff; `tfsift report` lists their addresses and paths", selector)
		}
	}
	choices := Choices{}
	planned := r.plannedIDs()
	for i := range r.Diffs {
		d := &r.Diffs[i]
		choice := choose(d, Ignore, s.Ignore)
		if choice.Decision == Undecided {
			choice = choose(d, Accept, s.Accept)
		}
		follows := d.KnockOn() && !slices.ContainsFunc(d.CausedBy, func(id DiffID) bool { return !planned[id] })
		if choice.Decision == Undecided && len(s.Accept) > 0 && !follows {
			choice = Choice{Decision: Ignore, Bulk: true}
		}
		if choice.Decision != Undecided {
			choices[d.ID] = choice
		}
	}
	return choices, nil
}

func (r *Review) anyMatches(selector Selector) bool {
	for i := range r.Diffs {
		if selector.Matches(&r.Diffs[i]) {
			return true
		}
	}
	return false
}

func (r *Review) plannedIDs() map[DiffID]bool {
	planned := make(map[DiffID]bool, len(r.Diffs))
	for i := range r.Diffs {
		planned[r.Diffs[i].ID] = r.Diffs[i].Planned
	}
	return planned
}

func choose(d *Diff, decision Decision, selectors []Selector) Choice {
	var choice Choice
	for _, selector := range selectors {
		switch {
		case !selector.Matches(d):
		case selector.Has(PathFacet):
			return Choice{Decision: decision}
		case decision == Ignore && d.Origin == Normalization && !d.Certain && selector.Has(OriginFacet):
			// It may be a real change, so ignoring its whole origin passes it by.
		default:
			choice = Choice{Decision: decision, Bulk: true}
		}
	}
	return choice
}
