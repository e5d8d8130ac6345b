package equiv

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

var emptyDocuments = []string{"{}", "[]", "null"}

func nullAgainstEmpty(p pair) Strength {
	stored, asked := p.stored, p.asked
	emptySide := "asked"
	if asked.Unset() {
		emptySide = "stored"
	}
	bothSet, wrongSide := !stored.Unset() && !asked.Unset(), p.argument != "" && p.argument != emptySide
	if bothSet || !asked.Empty() || wrongSide || p.emptinessCounts() {
		return Different
	}
	isNested := !p.at.inDocument && !p.at.isAttribute
	switch {
	case !stored.Empty():
		isEmptyDocument := !p.at.state.bytes && slices.Contains(emptyDocuments, stored.Reveal())
		return likelyIf(holdsOnlyNulls(stored) || isEmptyDocument)
	case p.at.inDocument && asked.Kind() == model.Map:
		return Hint // documents switch things on with {}
	case isNested && stored.Kind() == model.Absent && asked.Kind() == model.String:
		return Hint // a new key of a map, since an object's attribute would be null
	}
	return Proven
}

// emptinessCounts reports whether an empty value differs from none, as an empty item of a list or a tag with no value does.
func (p pair) emptinessCounts() bool {
	either := func(kind model.Kind) bool { return p.stored.Kind() == kind || p.asked.Kind() == kind }
	if !either(model.Absent) {
		return p.at.inBytes && p.at.inDocument
	}
	isTagOrVariable := p.at.state.bytes && either(model.String) && !p.at.isAttribute
	return p.at.isItem || p.at.inBytes || isTagOrVariable
}

func holdsOnlyNulls(v model.Value) bool {
	if v.Kind() != model.Map {
		return v.Unset()
	}
	return !slices.ContainsFunc(v.Entries(), func(e model.Entry) bool { return !holdsOnlyNulls(e.Value) })
}

func isZeroOrFalse(v model.Value) bool { return v.Zero() && !v.Empty() }

func nullAgainstZero(p pair) Strength {
	return provenIf(!p.at.isItem && p.eitherWay(isZeroOrFalse, model.Value.Unset))
}

// switchedOff leaves documents out, where a field that is not written takes a default that the provider does not know.
func switchedOff(p pair) Strength {
	return provenIf(!p.at.inDocument && !p.at.isItem && p.stored.Equal(model.BoolValue(false)) && p.asked.Kind() == model.Null)
}

// isWrittenAs reports whether v is the value that a catalogue's argument writes.
func isWrittenAs(v model.Value, argument string) bool {
	if v.Scalar() {
		return slices.Contains(strings.Split(argument, "|"), v.Reveal())
	}
	written, _, ok := document.Parse(argument)
	return ok && v.Equal(written)
}

// isUnwritten reports whether v says nothing. Outside documents, providers write "" and [] for what is not set.
func (p place) isUnwritten(v model.Value) bool {
	if p.inDocument {
		return v.Unset()
	}
	return v.Empty()
}

func (p pair) leftOut(v model.Value) bool { return !p.at.isItem && p.at.isUnwritten(v) }

func serverDefault(p pair) Strength {
	return provenIf(p.leftOut(p.asked) && isWrittenAs(p.stored, p.argument))
}

func impliedValue(p pair) Strength {
	return max(serverDefault(p), provenIf(p.leftOut(p.stored) && isWrittenAs(p.asked, p.argument)))
}

func serverOwned(p pair) Strength { return provenIf(p.leftOut(p.asked)) }

func addedItem(p pair) Strength {
	item, pattern := p.stored, p.argument
	if field, rest, ok := strings.Cut(pattern, "="); ok {
		item, pattern = item.Get(field), rest
	}
	matches := func(choice string) bool { return newGlob(choice).matches(item.Reveal()) }
	return likelyIf(p.at.isItem && p.asked.Unset() && item.Scalar() && slices.ContainsFunc(strings.Split(pattern, "|"), matches))
}

func expandedAll(p pair) Strength {
	isAll := p.asked.Kind() == model.List && p.asked.Len() == 1 && slices.Contains([]string{"all", "all privileges"}, foldCase(p.asked.Item(0).Reveal()))
	isMissing := func(word string) bool { return !slices.ContainsFunc(p.stored.Items(), model.StringValue(word).Equal) }
	return likelyIf(isAll && !slices.ContainsFunc(strings.Fields(p.argument), isMissing))
}

func droppedWhileOff(p pair) Strength {
	block := p.asked
	if block.Kind() == model.List && block.Len() == 1 {
		block = block.Item(0)
	}
	return likelyIf(p.stored.Empty() && IsSwitchedOff(block))
}

func echoedSibling(p pair) Strength {
	return provenIf(p.leftOut(p.asked) && p.stored.Equal(p.at.siblings.Get(p.argument)))
}

func filledBlock(p pair) Strength {
	at, block, none := p.at, p.stored, p.asked
	if p.argument == "asked" {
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
		if !entry.Value.Empty() {
			strength = min(strength, at.member(entry.Key).asDefault(entry.Value, p.argument == ""))
		}
	}
	return strength
}

// asDefault says how surely v is what its field holds when nobody sets it. A zero counts only if the server stored it.
func (p place) asDefault(v model.Value, byServer bool) Strength {
	if m := p.same(v, model.NullValue()); m.Strength >= Likely {
		return m.Strength
	}
	return likelyIf(byServer && isZeroOrFalse(v) && !p.hasDefault())
}

func (p place) hasDefault() bool { return slices.ContainsFunc(p.state.entries, p.isKnownDefault) }

func (p place) isKnownDefault(e entry) bool {
	isDefault := e.comparer == defaulted || e.comparer == implied
	return isDefault && !e.guessesByName() && p.strengthOf(&e) != Different
}

// guessesByName reports whether e only says what servers usually fill in under some name, wherever it stands.
func (e *entry) guessesByName() bool {
	return e.broad && e.strength == Likely && slices.Contains([]string{"default", "implied", "generated"}, e.name)
}

// IsDefault reports whether v is what an argument has where the configuration leaves it out: the default that the catalogue knows, or else a zero.
func (c *Catalogue) IsDefault(s Site, v model.Value) bool {
	p := c.locate(s)
	if v.Empty() || !p.hasDefault() {
		return v.Zero()
	}
	return slices.ContainsFunc(p.state.entries, func(e entry) bool { return p.isKnownDefault(e) && isWrittenAs(v, e.argument) })
}
