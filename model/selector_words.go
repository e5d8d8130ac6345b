package model

import "strings"

// Word is a bare word of a [Selector], for a view that looks for it in more than a diff's address and path.
type Word struct {
	Negated bool
	pattern glob
}

// Words returns the selector's bare words.
func (s Selector) Words() (words []Word) {
	for _, t := range s.terms {
		if t.facet == WordFacet {
			words = append(words, Word{t.negated, t.pattern})
		}
	}
	return words
}

// In reports whether lower-case text has the word, whether or not it is negated.
func (w Word) In(text string) bool {
	// With no star in it, the pattern is the word between two empty parts.
	if len(w.pattern) == 3 {
		return strings.Contains(text, w.pattern[1])
	}
	return w.pattern.matches(text)
}
