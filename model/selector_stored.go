package model

import (
	"fmt"
	"slices"
	"strings"
)

// The first release showed drift in a kubernetes_manifest under object, and the second read both names.
// No selector of today says the same: other types have attributes of these names, and drift that the plan leaves is still under object.
const (
	manifestType    = "kubernetes_manifest"
	manifestName    = "manifest"
	manifestOldName = "object"
)

// AsStored returns s with the meaning that it has in a rules file, where its paths also match by their old names.
func (s Selector) AsStored() Selector {
	terms := slices.Clone(s.terms)
	for i := range terms {
		terms[i].readsOldNames = true
	}
	return Selector{terms}
}

// coversByOldName reports whether a stored path term covers a place under the name that it once had.
func (t *term) coversByOldName(address Address, p Path) bool {
	return t.readsOldNames && p.Attribute() == manifestName && address.Type() == manifestType &&
		t.pattern.covers(strings.Replace(p.place, manifestName, manifestOldName, 1), stepSeparator)
}

// CheckOldNames refuses a typed selector that names one of the diffs by its old name, and so would miss it.
func (s Selector) CheckOldNames(diffs []Diff) error {
	if s.Only(PathFacet).IsZero() || s.Has(IsFacet) {
		return nil
	}
	stored := s.AsStored()
	for i := range diffs {
		if d := &diffs[i]; d.Address.Type() == manifestType && stored.Matches(d) != s.Matches(d) {
			return fmt.Errorf("the selector '%s' has the old name of %s; write %s in place of %s", s, d.ID, manifestName, manifestOldName)
		}
	}
	return nil
}
