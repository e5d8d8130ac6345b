package model

import (
	"fmt"
	"slices"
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

var (
	originNames    = []string{"conflict", "config", "input", "drift", "normalization"}
	originHeadings = []string{"Conflict", "Config edit", "Changed input", "External drift", "Provider normalization"}
)

// Origins returns every origin, in the order in which they are shown.
func Origins() []Origin { return []Origin{Conflict, Edit, Input, Drift, Normalization} }

// ParseOrigin reads an origin's name.
func ParseOrigin(name string) (Origin, error) {
	if i := slices.Index(originNames, name); i >= 0 {
		return Origin(i), nil
	}
	return 0, fmt.Errorf("%s is not an origin; use conflict, config, input, drift or normalization", appendQuoted(nil, name))
}

// String returns the name that selectors and reports use.
func (o Origin) String() string { return originNames[o] }

// Heading returns the title of the origin's group.
func (o Origin) Heading() string { return originHeadings[o] }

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
