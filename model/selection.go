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

// Choose turns a selection into choices. A selector that matches nothing is an error, unless it cannot be mistyped.
func (r *Review) Choose(s Selection) (Choices, error) {
	for _, selector := range slices.Concat(s.Accept, s.Ignore) {
		if err := r.CanSelect(selector); err != nil {
			return nil, err
		}
		if !selector.isOnly(OriginFacet, OutsideFacet, ActionFacet, EditFacet) && !r.anyMatches(selector) {
			return nil, fmt.Errorf("the selector '%s' matches no diff; `tfsift report` lists their addresses and paths", selector)
		}
	}
	choices := Choices{}
	planned := r.plannedIDs()
	for i := range r.Diffs {
		d := &r.Diffs[i]
		follows := d.KnockOn() && !slices.ContainsFunc(d.CausedBy, func(id DiffID) bool { return !planned[id] })
		choice := s.choice(d, follows)
		if s.mustAsk(d, choice) {
			choice = Choice{Asks: true}
		}
		if choice != (Choice{}) {
			choices[d.ID] = choice
		}
	}
	r.askAboutHiddenEdits(s, choices)
	return choices, nil
}

// askAboutHiddenEdits asks about each knock-on of drift that the selection would apply, and would not if it were the edit that it may hide.
func (r *Review) askAboutHiddenEdits(s Selection, choices Choices) {
	var decisions []Decision
	for i := range r.Diffs {
		d := &r.Diffs[i]
		if d.Doubt != MayHideEdit || d.Origin == Edit || d.Address.mode == Data || choices[d.ID] == (Choice{Decision: Accept}) {
			continue
		}
		if decisions == nil {
			decisions = r.Decide(choices)
		}
		asEdit := *d
		asEdit.Origin, asEdit.CausedBy = Edit, nil
		if decisions[i] != Ignore && s.choice(&asEdit, false).Decision == Ignore {
			choices[d.ID] = Choice{Asks: true}
		}
	}
}

// CanSelect fails for a selector that needs what the review lacks.
func (r *Review) CanSelect(selector Selector) error {
	if r.Base == "" && !selector.Only(EditFacet).IsZero() {
		return fmt.Errorf("the selector '%s' needs --base REF, and a clone that has the commit at which this branch left REF", selector)
	}
	return nil
}

func (s Selector) isOnly(facets ...Facet) bool { return len(s.Only(facets...).terms) == len(s.terms) }

// choice returns what the selection says of a diff. One that follows the decision on its causes needs no choice of its own.
func (s Selection) choice(d *Diff, follows bool) Choice {
	choice := choose(d, Ignore, s.Ignore)
	if choice.Decision == Undecided {
		choice = choose(d, Accept, s.Accept)
	}
	// That history takes it for drift does not answer a rule's question, so `--accept origin:config` does not either.
	leftToRule := d.asksWhetherEdited() && d.Origin == Drift && !slices.ContainsFunc(s.Accept, func(a Selector) bool { return !a.isOnly(OriginFacet) })
	if choice.Decision == Undecided && len(s.Accept) > 0 && !follows && !leftToRule {
		return Choice{Decision: Ignore, Bulk: true}
	}
	return choice
}

// asksWhetherEdited reports whether a rule cannot tell an edit from an outside change that state has saved.
func (d *Diff) asksWhetherEdited() bool { return d.Ruling.Standing == Asks && !d.Desired.Unknown() }

// mustAsk reports whether the selection would apply a disputed diff that it would ignore if that were drift.
func (s Selection) mustAsk(d *Diff, choice Choice) bool {
	isRuled := d.Ruling.Standing != Unruled && d.Ruling.Standing != Expired
	isAnswered := choice.Decision == Ignore || choice.Decision == Accept && !choice.Bulk
	if d.Doubt != Disputed || isRuled || isAnswered {
		return false
	}
	asDrift := *d
	asDrift.Origin, asDrift.Cause = Drift, nil
	return s.choice(&asDrift, false).Decision == Ignore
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
		case d.asksWhetherEdited() && selector.isOnly(OriginFacet):
			// Its origin is just what is in question.
		default:
			choice = Choice{Decision: decision, Bulk: true}
		}
	}
	return choice
}
