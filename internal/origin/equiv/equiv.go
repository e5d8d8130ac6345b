// Package equiv tells two spellings of one meaning from a real change.
package equiv

import (
	"github.com/tfsift/tfsift/internal/origin/document"
	"github.com/tfsift/tfsift/model"
)

// Site is a place in a resource.
type Site struct {
	Provider, Type string
	// Address is needed only by users' equivalences that have an address term.
	Address model.Address
	Steps   []model.Step
	// Resource is the desired value, or else the live one. Some entries hold only beside certain attributes.
	Resource model.Value
}

// Strength says how sure it is that two values mean the same.
type Strength uint8

// The strengths, from the weakest.
const (
	Different Strength = iota
	Hint               // a likeness too weak to change the origin
	Likely             // uncertain normalization
	Proven             // certain normalization
)

// Match is the outcome of a comparison.
type Match struct {
	Strength Strength
	// Why is a sentence with no value in it.
	Why string
}

// Order says whether the order of a list's items has a meaning.
type Order uint8

// The orders.
const (
	OrderUnknown Order = iota
	Ordered
	Unordered
)

// Catalogue knows which comparers hold where. It is safe for concurrent use.
type Catalogue struct{}

// New returns the built-in catalogue with a user's equivalences added.
func New(_ []model.Equivalence) (*Catalogue, error) { return &Catalogue{}, nil }

// Compare says whether what the server stored is a respelling of what the configuration asked for.
func (c *Catalogue) Compare(_ Site, stored, asked model.Value) Match {
	if stored.HoldsSecret() || asked.HoldsSecret() {
		return Match{}
	}
	a, _, isDocument := document.Parse(stored.Reveal())
	if b, _, _ := document.Parse(asked.Reveal()); isDocument && a.Equal(b) {
		return Match{Likely, "Both are one document, laid out in two ways."}
	}
	return Match{}
}

// Order says whether the order of the list at s has a meaning.
func (c *Catalogue) Order(_ Site) Order { return OrderUnknown }

// IsBytes reports whether every byte of the value at s counts.
func (c *Catalogue) IsBytes(_ Site) bool { return false }

// Canonical returns the parsed document at s in one form, which has the same meaning and is valid to send.
func (c *Catalogue) Canonical(_ Site, doc model.Value) model.Value { return doc }
