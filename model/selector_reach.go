package model

import (
	"regexp"
	"slices"
	"strings"
)

var placeholderKey = regexp.MustCompile(`\["\(sensitive \w+\)"\]`)

// Reaches reports whether s could match a diff in the given top-level attribute
// of an instance, whatever happens to its values. The empty attribute stands for any.
func (s Selector) Reaches(address Address, attribute string) bool {
	d := Diff{Address: address}
	for i := range s.terms {
		switch t := &s.terms[i]; {
		case t.facet == AddressFacet && placeholderKey.MatchString(t.word):
			// Only a diff knows its placeholder, so any key will do.
			if anyKey, _ := parseTerm(placeholderKey.ReplaceAllString(t.word, "[*]")); !t.negated && !anyKey.holds(&d) {
				return false
			}
		case t.facet == AddressFacet, t.facet == TypeFacet:
			if t.holds(&d) == t.negated {
				return false
			}
		case t.facet == PathFacet && !t.negated && attribute != "":
			if !t.pattern.enters(stepSeparator + attribute) {
				return false
			}
		}
	}
	return true
}

// enters reports whether a path pattern could cover the given place, or one below it.
func (g glob) enters(place string) bool {
	if strings.HasPrefix(g[0], place+stepSeparator) {
		return true
	}
	wildcardReachesIt := len(g) > 1 && strings.HasPrefix(place, g[0])
	return g[0] == place || wildcardReachesIt
}

// Same reports whether two selectors have the same terms, in any order and however they are spelled.
func (s Selector) Same(other Selector) bool {
	within := func(some, all []term) bool {
		return !slices.ContainsFunc(some, func(t term) bool {
			return !slices.ContainsFunc(all, func(u term) bool {
				return t.facet == u.facet && t.negated == u.negated && slices.Equal(t.pattern, u.pattern)
			})
		})
	}
	return within(s.terms, other.terms) && within(other.terms, s.terms)
}

// Without returns the selector made of the terms on every facet but one.
func (s Selector) Without(facet Facet) Selector {
	return Selector{slices.DeleteFunc(slices.Clone(s.terms), func(t term) bool { return t.facet == facet })}
}

// Literal reports whether s has a term on the facet that is not negated, and none on it with a wildcard.
func (s Selector) Literal(facet Facet) bool {
	return s.Has(facet) && !slices.ContainsFunc(s.terms, func(t term) bool { return t.facet == facet && len(t.pattern) > 1 })
}

// LiteralPath returns the place inside a resource that s names, if it has one path term, without a wildcard.
func (s Selector) LiteralPath() (Path, bool) {
	paths := s.Only(PathFacet)
	if len(paths.terms) != 1 || !paths.Literal(PathFacet) {
		return Path{}, false
	}
	_, typed, _ := strings.Cut(paths.terms[0].word, ":")
	path, err := ParsePath(newGlob(typed)[0])
	return path, err == nil
}
