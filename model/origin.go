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
	Drift                       // changed outside
	Normalization               // two spellings of one meaning
)

var (
	originNames    = []string{"conflict", "config", "drift", "normalization"}
	originHeadings = []string{"Conflict", "Config edit", "External drift", "Provider normalization"}
)

// Origins returns every origin, in the order in which they are shown.
func Origins() []Origin { return []Origin{Conflict, Edit, Drift, Normalization} }

// ParseOrigin reads an origin's name.
func ParseOrigin(name string) (Origin, error) {
	if i := slices.Index(originNames, name); i >= 0 {
		return Origin(i), nil
	}
	return 0, fmt.Errorf("%s is not an origin; use conflict, config, drift or normalization", appendQuoted(nil, name))
}

// String returns the name that selectors and reports use.
func (o Origin) String() string { return originNames[o] }

// Heading returns the title of the origin's group.
func (o Origin) Heading() string { return originHeadings[o] }

// Verdict is an origin, with how sure it is and why.
type Verdict struct {
	Origin  Origin
	Certain bool
	// Evidence is one sentence.
	Evidence string
}

// Opinion is the verdict of one source of evidence.
type Opinion struct {
	// Source names the source for a reader, as in "the baseline".
	Source string
	Verdict
}
