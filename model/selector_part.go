package model

import (
	"slices"
	"strings"
)

// MatchesPartOfList reports whether a live: term holds for d only by some values of a list, as live:10.* does for a
// firewall rule whose sources are 10.1.0.0/16 and 0.0.0.0/0.
func (s Selector) MatchesPartOfList(d *Diff) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool {
		return t.facet == LiveFacet && !t.negated && t.inValue(&d.Live) && !t.inWholeValue(d.Live)
	})
}

// inWholeValue is inValue, where a list counts only if t holds for each of its items.
func (t *term) inWholeValue(v Value) bool {
	switch {
	case !t.inValue(&v):
		return false
	case v.kind == List:
		return !slices.ContainsFunc(v.Items(), func(item Value) bool { return !t.inWholeValue(item) })
	}
	return v.kind != Map || slices.ContainsFunc(v.Members(), t.inWholeValue)
}

// MayMatchPartOf reports whether s could match a diff of some part of d's value. Terms on what
// happened to the value hold for any, because a part may have changed in another way than the whole.
func (s Selector) MayMatchPartOf(d *Diff) bool {
	for i := range s.terms {
		t := &s.terms[i]
		switch {
		case t.holds(d) != t.negated:
		case t.facet == OriginFacet, t.facet == OutsideFacet, t.facet == LiveFacet:
		case t.facet == ValueFacet && t.negated, t.facet == ValueFacet && d.Live.kind == String:
		case t.facet == PathFacet && !t.negated && t.pattern.enters(d.Path.place):
		case t.facet == WordFacet && !t.negated && t.pattern.matches(strings.ToLower(d.Previous.String()+d.Live.String())):
		default:
			return false
		}
	}
	return true
}
