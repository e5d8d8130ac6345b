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
	// BlankIfStored is a word such as OFF or AUTO, or a block that is disabled. It is blank only if the server stored it.
	BlankIfStored
	// Blank is false, 0, a placeholder such as NONE, or a block of nothing but those.
	Blank
)

// Blankness says whether v may be what a server or a provider puts at s for an argument that is
// not set. The values alone cannot tell: the caller must know that nobody wrote v.
func (c *Catalogue) Blankness(s Site, v model.Value) Blankness {
	p := c.locate(s)
	// A limit of 0 may allow nothing, while no limit allows all. It still counts as blank inside a block of zeros.
	isZeroLimit := strings.HasPrefix(v.Reveal(), "0") && limitName.MatchString(snakeCase(s.Steps[len(s.Steps)-1].Name))
	// The catalogue has compared null with what is empty already.
	if isZeroLimit || v.Empty() {
		return NotBlank
	}
	return p.blankness(v)
}

var (
	limitName   = regexp.MustCompile(`(^|_)(max|maximum|limit|quota|replicas)(_|$)`)
	placeholder = regexp.MustCompile(`^(\s+|-1|(?i:none|null|default|not_?(set|specified)|(\w+_)?(unset|unspecified))|[A-Z_]+_(DEFAULT|NONE)|\{\}|\[\])$`)
	inertWord   = regexp.MustCompile(`^(?i:(\w+_)?(off|disabled|inherit(ed)?|unknown|undefined)|auto(matic)?|false|n/a|not_?configured|unlimited|` +
		`0(\.0+|m?s|m|h|d)?|pt?0[smhd]|00:00:00|0001-01-01T00:00:00Z|0{8}(-0{4}){3}-0{12})$`)
	switchName = regexp.MustCompile(`^(enabled?|is_enabled|state|status|mode)$`)
	offWords   = []string{"false", "disabled", "off"}
)

func (p place) blankness(v model.Value) Blankness {
	// A switch such as rotate_secret only has the name of a secret.
	isSwitch := v.Kind() == model.Bool && !p.inDocument && !p.underKey
	isBytes := p.state.bytes && !isSwitch
	switch {
	case v.Unset():
		return Blank
	case v.HoldsUnknown() || p.inBytes || isBytes || p.find(unsetValue).strength == Different:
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
	case !v.Empty() && p.hasDefault():
		return NotBlank
	case v.Zero(), placeholder.MatchString(v.Reveal()):
		return Blank
	case inertWord.MatchString(v.Reveal()):
		return BlankIfStored
	}
	return NotBlank
}

// IsSwitchedOff reports whether a block has a field such as `enabled = false`.
func IsSwitchedOff(block model.Value) bool { return slices.ContainsFunc(block.Entries(), switchesOff) }

func switchesOff(field model.Entry) bool {
	return switchName.MatchString(snakeCase(field.Key)) && slices.Contains(offWords, strings.ToLower(field.Value.Reveal()))
}

func (p place) blockBlankness(block model.Value) Blankness {
	least, isOff := Blank, false
	for _, field := range block.Entries() {
		at := p.member(field.Key)
		if !p.isUnwritten(field.Value) && at.same(field.Value, model.NullValue()).Strength < Likely {
			least = min(least, at.blankness(field.Value))
		}
		if switchesOff(field) && !at.state.bytes {
			isOff = true
		}
	}
	if isOff {
		return max(least, BlankIfStored)
	}
	return least
}
