package equiv

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Blankness says how a value that is there may mean the same as none.
type Blankness uint8

// The ways to be blank, from the least so.
const (
	NotBlank Blankness = iota
	// SwitchedOff is a block that is disabled, whatever else it holds.
	SwitchedOff
	// Blank is false, 0, a placeholder such as NONE, or a block of nothing but those.
	Blank
)

// Blankness says whether v may be what a server or a provider puts at s for an argument that is
// not set. The values alone cannot tell: the caller must know that nobody wrote v.
func (c *Catalogue) Blankness(s Site, v model.Value) Blankness {
	p := c.locate(s)
	// A limit of 0 may allow nothing, where none allows all. In a block of zeros, it is one more.
	isZeroLimit := v.Kind() == model.Number && limitName.MatchString(snakeCase(s.Steps[len(s.Steps)-1].Name))
	// The catalogue has compared null with what is empty already.
	if isZeroLimit || v.Empty() {
		return NotBlank
	}
	return p.blankness(v)
}

var (
	limitName   = regexp.MustCompile(`(^|_)(max|maximum|limit|quota|replicas)(_|$)`)
	placeholder = regexp.MustCompile(`^(\s+|-1|(?i:none|null|default|not_?(set|specified)|(\w+_)?(unset|unspecified))|[A-Z_]+_(DEFAULT|NONE)|\{\}|\[\])$`)
	switchName  = regexp.MustCompile(`^(enabled?|is_enabled|state|status|mode)$`)
	offWords    = []string{"false", "disabled", "off"}
)

func (p place) blankness(v model.Value) Blankness {
	// A switch such as rotate_secret only has the name of a secret.
	isSwitch := v.Kind() == model.Bool && !p.inDocument && !p.underKey
	everyByteCounts := p.inBytes || p.state.bytes && !isSwitch
	switch {
	case v.Unset():
		return Blank
	case v.HoldsUnknown() || everyByteCounts || p.find(unsetValue).strength == Different:
		return NotBlank
	case v.Kind() == model.Map:
		return p.blockBlankness(v)
	case v.Kind() == model.List && v.Len() > 0:
		least := Blank
		for i, item := range v.Items() {
			least = min(least, p.item(i).blankness(item))
		}
		return least
	case p.isItem:
		return NotBlank
	case v.Empty(), !p.hasDefault() && (v.Zero() || placeholder.MatchString(v.Reveal())):
		return Blank
	}
	return NotBlank
}

func (p place) blockBlankness(block model.Value) Blankness {
	least, isOff := Blank, false
	for _, field := range block.Entries() {
		at := p.member(field.Key)
		isUnwritten := field.Value.Unset() || field.Value.Empty() && !p.inDocument
		if !isUnwritten && at.same(field.Value, model.NullValue()).Strength < Likely {
			least = min(least, at.blankness(field.Value))
		}
		if switchName.MatchString(snakeCase(field.Key)) && !at.state.bytes {
			isOff = isOff || slices.Contains(offWords, strings.ToLower(field.Value.Reveal()))
		}
	}
	if isOff {
		return max(least, SwitchedOff)
	}
	return least
}
