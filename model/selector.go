package model

import (
	"errors"
	"slices"
	"strings"
)

// Selector picks diffs by terms that must all hold. The zero Selector picks every diff.
type Selector struct {
	terms []term
}

// ParseSelector reads terms such as origin:drift address:module.web.* !path:tags.
func ParseSelector(text string) (Selector, error) {
	words, err := splitTerms(text)
	if err != nil {
		return Selector{}, err
	}
	var s Selector
	for _, word := range words {
		t, err := parseTerm(Printable(word))
		if err != nil {
			return Selector{}, err
		}
		s.terms = append(s.terms, t)
	}
	return s, nil
}

// splitTerms cuts text at the spaces that are outside brackets and quotes.
func splitTerms(text string) ([]string, error) {
	var words []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := 0
		for end < len(text) && !strings.ContainsRune(" \t\r\n", rune(text[end])) {
			n := 1
			switch text[end] {
			case '[':
				n = bracketLen(text[end:])
			case '"':
				n = quotedLen(text[end:])
			}
			if n < 0 {
				return nil, errors.New(Printable(text[end:]) + " is not closed; end it with the matching quote or bracket")
			}
			end += n
		}
		words, text = append(words, text[:end]), text[end:]
	}
	return words, nil
}

// String returns the selector as it can be typed.
func (s Selector) String() string {
	words := make([]string, len(s.terms))
	for i, t := range s.terms {
		words[i] = t.word
	}
	return strings.Join(words, " ")
}

// IsZero reports whether s has no terms.
func (s Selector) IsZero() bool { return len(s.terms) == 0 }

// Terms returns a selector for each term of s.
func (s Selector) Terms() []Selector {
	terms := make([]Selector, len(s.terms))
	for i, t := range s.terms {
		terms[i] = Selector{[]term{t}}
	}
	return terms
}

// Matches reports whether every term holds for d.
func (s Selector) Matches(d *Diff) bool {
	for i := range s.terms {
		if t := &s.terms[i]; t.holds(d) == t.negated {
			return false
		}
	}
	return true
}

// Has reports whether s has a term on the facet that is not negated.
func (s Selector) Has(facet Facet) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.facet == facet && !t.negated })
}

// NamesOrigin reports whether the selector asks for an origin in so many words.
func (s Selector) NamesOrigin(origin Origin) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool {
		return t.facet == OriginFacet && !t.negated && slices.Equal(t.pattern, glob{origin.String()})
	})
}

// MayHoldBack is false for a rotation or renewal that is due, unless the selector has origin:input or a path.
func (s Selector) MayHoldBack(d *Diff) bool {
	return !d.IsDue() || s.NamesOrigin(Input) || s.Has(PathFacet)
}

// Only returns the selector made of the terms on the given facets.
func (s Selector) Only(facets ...Facet) Selector {
	return Selector{slices.DeleteFunc(slices.Clone(s.terms), func(t term) bool { return !slices.Contains(facets, t.facet) })}
}

// Selector returns the selector that names d's place and nothing beside it.
func (d *Diff) Selector() Selector {
	s := Selector{[]term{literalTerm(AddressFacet, d.ShownAddress().text), literalTerm(PathFacet, d.Path.lasting().text)}}
	if d.Root != "" {
		s.terms = slices.Insert(s.terms, 0, literalTerm(RootFacet, string(appendQuoted(nil, d.Root))))
	}
	return s
}
