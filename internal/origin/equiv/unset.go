package equiv

import (
	"slices"

	"github.com/tfsift/tfsift/internal/origin/document"
	"github.com/tfsift/tfsift/model"
)

func nullAgainstEmpty(p pair) Strength {
	stored, asked := p.stored, p.asked
	missing := stored.Kind() == model.Absent || asked.Kind() == model.Absent
	switch {
	case !stored.Unset() && !asked.Unset() || !asked.Empty():
		return Different
	case p.argument == "stored" && !asked.Unset() || p.argument == "asked" && asked.Unset():
		return Different
	case missing && (p.at.isItem || p.at.state.bytes && !p.at.isAttribute):
		return Different // an empty item or tag is still one more
	case !stored.Empty():
		return likelyIf(stored.Kind() == model.Map && holdsOnlyNulls(stored))
	case missing && !p.at.inDocument && !p.at.isAttribute && asked.Kind() == model.String:
		return Hint // a map's key, since an object's attribute would be null
	case p.at.inDocument && asked.Kind() == model.Map:
		return Hint // documents switch things on with {}
	}
	return Proven
}

func holdsOnlyNulls(v model.Value) bool {
	return v.Unset() || v.Kind() == model.Map &&
		!slices.ContainsFunc(v.Entries(), func(e model.Entry) bool { return !holdsOnlyNulls(e.Value) })
}

func isZero(v model.Value) bool {
	return v.Equal(model.BoolValue(false)) || v.Equal(model.NumberValue("0"))
}

func nullAgainstZero(p pair) Strength {
	return provenIf(!p.at.isItem && (isZero(p.stored) && p.asked.Unset() || p.stored.Unset() && isZero(p.asked)))
}

// is reports whether v is the value that a catalogue's argument writes.
func is(v model.Value, argument string) bool {
	if isScalar(v) {
		return v.Reveal() == argument
	}
	written, _, ok := document.Parse(argument)
	return ok && v.Equal(written)
}

// leftOut reports whether v says nothing. Outside documents, providers write "" and [] for what is not set.
func (p pair) leftOut(v model.Value) bool {
	return !p.at.isItem && (v.Unset() || v.Empty() && !p.at.inDocument)
}

func serverDefault(p pair) Strength {
	return provenIf(p.leftOut(p.asked) && is(p.stored, p.argument))
}

func impliedValue(p pair) Strength {
	return max(serverDefault(p), provenIf(p.leftOut(p.stored) && is(p.asked, p.argument)))
}

func serverOwned(p pair) Strength { return provenIf(p.leftOut(p.asked)) }

func echoedSibling(p pair) Strength {
	return provenIf(p.leftOut(p.asked) && p.stored.Equal(p.at.siblings.Get(p.argument)))
}

func filledBlock(p pair) Strength {
	at, block, none := p.at, p.stored, p.asked
	if p.argument == "either" && block.Empty() {
		block, none = none, block
	}
	if at.isItem || !none.Empty() {
		return Different
	}
	if block.Kind() == model.List && block.Len() == 1 {
		at, block = at.item(0), block.Item(0)
	}
	strength := provenIf(block.Kind() == model.Map)
	for _, entry := range block.Entries() {
		member := at.member(entry.Key)
		m := member.same(entry.Value, model.NullValue())
		if m.Strength < Proven && (entry.Value.Empty() || isZero(entry.Value) && !member.hasDefault()) {
			continue
		}
		strength = min(strength, m.Strength)
	}
	if strength == Hint {
		return Different // a zero where the default is something else
	}
	return strength
}

func (p place) hasDefault() bool {
	return p.find(defaulted).strength != Different || p.find(implied).strength != Different
}
