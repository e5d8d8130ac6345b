// Package equiv tells a normalization, which is the same value written another way, from a real change.
//
// A small set of comparers knows the ways. The files in catalogue/ say at
// which types and paths each holds, and how surely; the top of common.txt
// explains their lines. A comparison is directional: what the server stored,
// against what the configuration asked for.
package equiv

import (
	"sync"

	"github.com/tfsift/tfsift/model"
)

// Site is a place in a resource.
type Site struct {
	// The catalogue goes by Type and not by provider, so that a provider's forks and mirrors share its entries.
	Type string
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
	unproven           // reported as Likely, but sure enough to decide how lists and documents are aligned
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
type Catalogue struct {
	index *index
	users []userEntry
}

var builtIn = sync.OnceValue(func() *index { return newIndex(builtInSections()) })

// New returns the built-in catalogue with a user's equivalences added.
func New(user []model.Equivalence) (*Catalogue, error) {
	c := &Catalogue{index: builtIn()}
	for _, equivalence := range user {
		entry, err := newUserEntry(equivalence, c.index)
		if err != nil {
			return nil, err
		}
		c.users = append(c.users, entry)
	}
	return c, nil
}

// Compare says whether stored is a normalization of asked, for a caller that walks
// down two values. Where members are only normalized in place it answers
// Different, so that the caller reaches them and reports each one.
func (c *Catalogue) Compare(s Site, stored, asked model.Value) Match {
	return c.locate(s).match(stored, asked, false)
}

// Same is Compare for two values as wholes. Equal values are Proven.
func (c *Catalogue) Same(s Site, stored, asked model.Value) Match {
	return c.locate(s).same(stored, asked)
}

// Order says whether the order of the list at s has a meaning.
func (c *Catalogue) Order(s Site) Order {
	switch p := c.locate(s); {
	case p.unordered().strength >= unproven:
		return Unordered
	case p.find(ordered).strength != Different:
		return Ordered
	}
	return OrderUnknown
}

// IsBytes reports whether every byte of the value at s counts, as in a secret, a script or a tag's value.
func (c *Catalogue) IsBytes(s Site) bool {
	p := c.locate(s)
	return p.state.bytes && p.find(jsonLayout).strength < Likely && p.find(yamlLayout).strength < Likely
}

// Canonical returns the parsed document at s with a list wherever one item may
// stand for a list. It has the same meaning and is valid to send.
func (c *Catalogue) Canonical(s Site, doc model.Value) model.Value {
	p := c.locate(s)
	if p.find(jsonLayout).strength < unproven || doc.Sensitive() {
		return doc
	}
	return p.canonical(doc)
}

func (p place) canonical(v model.Value) model.Value {
	isLoneItem := v.Kind() != model.List && !v.Unset() && !p.isItem
	if isLoneItem && p.find(oneOrList).strength >= unproven {
		v = model.ListValue(v)
	}
	return v.MapMembers(func(step model.Step, member model.Value) model.Value {
		if step.Kind == model.IndexStep {
			return p.item(step.Index).canonical(member)
		}
		return p.member(step.Name).canonical(member)
	})
}
