package equiv

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// identical is the match of equal values, which needs no reason.
var identical = Match{Strength: Proven}

// and returns the match of two parts taken together, which is the weaker. If both are as strong, the first reason counts.
func (m Match) and(other Match) Match {
	addsReason := other.Strength == m.Strength && m.Why == ""
	if other.Strength < m.Strength || addsReason {
		return other
	}
	return m
}

func (m Match) or(other Match) Match {
	if other.Strength > m.Strength {
		return other
	}
	return m
}

func (p place) same(stored, asked model.Value) Match {
	if !stored.HoldsUnknown() && stored.Equal(asked) {
		return identical
	}
	return p.match(stored, asked, true)
}

// match compares values that are not equal. Unless whole is set, it leaves members that stay in place to the caller.
func (p place) match(stored, asked model.Value, whole bool) Match {
	if stored.HoldsUnknown() || asked.HoldsUnknown() {
		return Match{}
	}
	if stored.Sensitive() || asked.Sensitive() {
		p.secret, whole = true, true
	}
	switch both := func(kind model.Kind) bool { return stored.Kind() == kind && asked.Kind() == kind }; {
	case both(model.Map) && asked.Len() == 0:
		return p.direct(stored, asked).or(p.maps(stored, asked, whole))
	case both(model.Map):
		return p.maps(stored, asked, whole)
	case both(model.List) && stored.Len() > 0 && asked.Len() > 0:
		return p.lists(stored, asked, whole).or(p.direct(stored, asked))
	case both(model.String):
		return p.strings(stored, asked)
	case (stored.Kind() == model.List) != (asked.Kind() == model.List) && !stored.Unset() && !asked.Unset():
		return p.direct(stored, asked).or(p.itemAgainstList(stored, asked))
	}
	return p.direct(stored, asked)
}

// direct tries the comparers that judge two values by themselves.
func (p place) direct(stored, asked model.Value) Match {
	var best Match
	for i := range p.state.entries {
		e := &p.state.entries[i]
		if limit := p.strengthOf(e); e.test != nil && limit > best.Strength {
			best = best.or(e.match(min(limit, e.test(pair{stored, asked, e.argument, p}))))
		}
	}
	return best
}

func (p place) strings(stored, asked model.Value) Match {
	m, parsed := p.documents(stored.Reveal(), asked.Reveal())
	if m.Strength < Proven {
		m = m.or(p.direct(stored, asked))
	}
	if parsed && m.Strength == Hint {
		return Match{} // the hint belongs to a field, which the caller will reach
	}
	return m
}

func (p place) documents(stored, asked string) (m Match, parsed bool) {
	asJSON, asYAML := p.find(jsonLayout), p.find(yamlLayout)
	parse := document.Parse
	if asYAML.strength >= Likely && !asYAML.broad {
		parse = document.ParseYAML
	} else if max(asJSON.strength, asYAML.strength) < Likely {
		return Match{}, false
	}
	if p.find(rawEscapes).strength != Different && strings.Count(stored, `\u`) != strings.Count(asked, `\u`) {
		return Match{}, false
	}
	a, formatA, ok := parse(stored)
	if !ok {
		return Match{}, false
	}
	b, formatB, ok := parse(asked)
	if !ok || (formatA == document.YAMLStream) != (formatB == document.YAMLStream) {
		return Match{}, false
	}
	layout := asYAML.match(Proven)
	if formatA == document.JSON && formatB == document.JSON && asJSON.strength >= asYAML.strength {
		layout = asJSON.match(Proven)
	}
	// For an item inside a document, the catalogue's entry is about the outer document, so it proves nothing here.
	isNested := p.inDocument && p.isItem
	if isNested || !slices.Equal(fractions(a), fractions(b)) {
		layout.Strength = min(layout.Strength, Likely)
	}
	p.inDocument, p.inWholeText, p.isAttribute, p.isItem = true, true, false, false
	return p.same(a, b).and(layout), true
}

// fractions returns the numbers that a document writes with a point or an exponent.
// A reader may take 8 and 8.0 for two types, or for two versions.
func fractions(v model.Value) (literals []string) {
	if v.Kind() == model.Number && strings.ContainsAny(v.Reveal(), ".eE") {
		return []string{v.Reveal()}
	}
	for _, member := range v.Members() {
		literals = append(literals, fractions(member)...)
	}
	slices.Sort(literals)
	return literals
}

func (p place) itemAgainstList(stored, asked model.Value) Match {
	e := p.find(oneOrList)
	if e.strength == Different || p.isItem {
		return Match{}
	}
	if stored.Kind() == model.List {
		asked = model.ListValue(asked)
	} else {
		stored = model.ListValue(stored)
	}
	return p.same(stored, asked).and(e.match(Proven))
}

func (p place) maps(stored, asked model.Value, whole bool) Match {
	m := identical
	if e := p.find(dottedKeys); e.strength >= Likely {
		a, storedFlattens := flatten(stored)
		b, askedFlattens := flatten(asked)
		wasNested := !a.Equal(stored) || !b.Equal(asked)
		if storedFlattens && askedFlattens && wasNested {
			stored, asked, m, whole = a, b, e.match(Proven), true
		}
	}
	if e := p.find(keyCase); e.strength >= Likely {
		if renamed, ok := matchKeyCase(stored, asked); ok {
			stored, m, whole = renamed, e.match(Proven), true
		}
	}
	if !whole {
		return Match{}
	}
	p.siblings = stored
	for _, entry := range asked.Entries() {
		if m = m.and(p.member(entry.Key).same(stored.Get(entry.Key), entry.Value)); m.Strength == Different {
			return Match{}
		}
	}
	for _, entry := range stored.Entries() {
		if missing := asked.Get(entry.Key); missing.Kind() == model.Absent {
			if m = m.and(p.member(entry.Key).same(entry.Value, missing)); m.Strength == Different {
				return Match{}
			}
		}
	}
	return m
}

// matchKeyCase gives stored's keys the case that they have in asked. It fails if none changes, or two would become one.
func matchKeyCase(stored, asked model.Value) (model.Value, bool) {
	askedKeys := map[string]string{}
	for _, entry := range asked.Entries() {
		if stored.Get(entry.Key).Kind() == model.Absent {
			askedKeys[foldCase(entry.Key)] = entry.Key
		}
	}
	if len(askedKeys) == 0 {
		return stored, false
	}
	entries, changed := make([]model.Entry, 0, stored.Len()), false
	for _, entry := range stored.Entries() {
		if key, ok := askedKeys[foldCase(entry.Key)]; ok {
			entry.Key, changed = key, true
		}
		entries = append(entries, entry)
	}
	renamed := model.MapValue(entries...)
	return renamed, changed && renamed.Len() == stored.Len()
}

// flatten joins the keys of nested maps with dots. It fails if two would become one.
func flatten(v model.Value) (model.Value, bool) {
	var leaves []model.Entry
	var collect func(prefix string, v model.Value)
	collect = func(prefix string, v model.Value) {
		for _, entry := range v.Entries() {
			if entry.Value.Kind() == model.Map && entry.Value.Len() > 0 {
				collect(prefix+entry.Key+".", entry.Value)
			} else {
				leaves = append(leaves, model.Entry{Key: prefix + entry.Key, Value: entry.Value})
			}
		}
	}
	collect("", v)
	flat := model.MapValue(leaves...)
	return flat, flat.Len() == len(leaves)
}

// foldCase lowers ASCII letters only. Servers that ignore case disagree about the others.
func foldCase(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] = b + 'a' - 'A'
		}
	}
	return string(folded)
}
