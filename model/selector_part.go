package model

import "strings"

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
