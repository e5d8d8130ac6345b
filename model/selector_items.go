package model

import "slices"

// Picks is [Selector.Matches] for a rule or a decision, which reaches no further than its words: `path:security_rule outside:added`
// means rules that others add, and not 0.0.0.0/0 added to a rule of one's own. A filter or a refusal errs on the other side.
func (s Selector) Picks(d *Diff) bool {
	excludesChanges := func(t term) bool { return t.facet == OutsideFacet && t.pattern.matches(string(Changed)) == t.negated }
	if !s.Matches(d) {
		return false
	}
	wantsWholeItems := slices.ContainsFunc(s.terms, excludesChanges) && d.Outside() != ""
	return !wantsWholeItems || !s.stopsAboveItemOf(d)
}

// stopsAboveItemOf reports whether d changes an item or object that was there before, and s names nothing in that.
func (s Selector) stopsAboveItemOf(d *Diff) bool {
	stopsAt := func(steps ...Step) bool {
		above := d.at(steps...)
		return !slices.ContainsFunc(s.terms, func(t term) bool {
			namesPlace := t.facet == PathFacet || t.facet == WordFacet
			return namesPlace && !t.negated && !t.holds(above)
		})
	}
	steps := d.Path.steps
	last := len(steps) - 1
	for i := 1; i < last; i++ {
		holdsDocument := steps[i+1].InDocument && !steps[i].InDocument
		if steps[i].isItem() && !holdsDocument && stopsAt(slices.Concat(steps[:i], []Step{{Kind: ElementStep}})...) {
			return true
		}
	}
	// A plain value in an inner list, such as a port or a verb, widens the object that has the list.
	isPlain := !d.Previous.Collection() && !d.Live.Collection() && !d.Desired.Collection()
	return last >= 2 && isPlain && !steps[last].IsNamed() && !steps[last-1].InUnpairedObject && stopsAt(steps[:last-1]...)
}

// isItem reports whether s picks one of a collection's items. A block of which there can only be one is none.
func (s Step) isItem() bool {
	isItemInDocument := s.Kind == IndexStep && s.InDocument
	return s.Kind == ElementStep || s.isNumbered() || s.MayHaveSiblings || isItemInDocument
}
