package model

import (
	"fmt"
	"slices"
	"strings"
)

// Origin says who caused a diff. Origins sort by how much they need attention.
type Origin uint8

// The origins.
const (
	Conflict      Origin = iota // changed outside and in the configuration, to different values
	Edit                        // the operator asked for it
	Input                       // the configuration is as it was, and something that it reads has changed
	Drift                       // changed outside
	Normalization               // two spellings of one meaning
)

// originWords has what each origin is called: in selectors and JSON, as a heading, in a sentence, and on a row.
var originWords = [...]struct{ name, heading, noun, label string }{
	Conflict:      {"conflict", "Conflict", "a conflict", "conflict"},
	Edit:          {"config", "Config edit", "an edit", "edit"},
	Input:         {"input", "Changed input", "a changed input", "input"},
	Drift:         {"drift", "External drift", "an outside change", "drift"},
	Normalization: {"normalization", "Provider normalization", "normalization", "normalization"},
}

// Origins returns every origin, in order.
func Origins() (all []Origin) {
	for origin := range Origin(len(originWords)) {
		all = append(all, origin)
	}
	return all
}

// OriginNames returns their names, in that order.
func OriginNames() (names []string) {
	for _, words := range originWords {
		names = append(names, words.name)
	}
	return names
}

// ParseOrigin reads an origin's name.
func ParseOrigin(name string) (Origin, error) {
	if i := slices.Index(OriginNames(), name); i >= 0 {
		return Origin(i), nil
	}
	return 0, fmt.Errorf("%s is not an origin; use one of %s", appendQuoted(nil, name), strings.Join(OriginNames(), ", "))
}

// String returns the name that selectors and reports use.
func (o Origin) String() string { return originWords[o].name }

// Heading returns the title of the origin's group.
func (o Origin) Heading() string { return originWords[o].heading }

// Noun names the origin in a sentence, as in "it may be an edit".
func (o Origin) Noun() string { return originWords[o].noun }

// Label names the origin in one word, on a row that no heading explains.
func (o Origin) Label() string { return originWords[o].label }

// IsEdit reports whether the operator asked for the change, whatever else happened.
func (o Origin) IsEdit() bool { return o == Edit || o == Conflict }

// OriginSet is a set of origins.
type OriginSet uint8

// SetOf returns the set of the given origins.
func SetOf(origins ...Origin) (set OriginSet) {
	for _, origin := range origins {
		set |= 1 << origin
	}
	return set
}

// Has reports whether the origin is in the set.
func (s OriginSet) Has(origin Origin) bool { return s&SetOf(origin) != 0 }

// Without returns the set less one origin.
func (s OriginSet) Without(origin Origin) OriginSet { return s &^ SetOf(origin) }

// List returns the set's origins in the order in which they are shown.
func (s OriginSet) List() []Origin {
	if s == 0 {
		return nil
	}
	return slices.DeleteFunc(Origins(), func(origin Origin) bool { return !s.Has(origin) })
}
