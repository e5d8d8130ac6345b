package align

import (
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// Likeness says, for each pair, how nearly its two values mean the same.
type Likeness [3]equiv.Match

var (
	same           = equiv.Match{Strength: equiv.Proven + 1}
	emptyAtRefresh = equiv.Match{Strength: equiv.Proven, Why: "The provider reads null and empty back as one another; nothing changed."}
	zeroAtRefresh  = equiv.Match{Strength: equiv.Likely, Why: "The provider seems to read an unset value back as zero or false."}
	unsetAsBlank   = equiv.Match{Strength: equiv.Proven, Why: "State holds a zero value for what the configuration leaves unset."}
	nullOrAbsent   = equiv.Match{Strength: equiv.Proven, Why: "A key that is null means the same as one that is left out."}
	setOrder       = equiv.Match{Strength: equiv.Proven, Why: "The same elements in another order; the schema says this is a set."}
)

// Identical reports whether the pair's values are equal.
func (l Likeness) Identical(p Pair) bool { return l[p].Strength == same.Strength }

// Proven reports whether the pair's values are sure to mean the same.
func (l Likeness) Proven(p Pair) bool { return l[p].Strength >= equiv.Proven }

// Alike reports whether the pair's values probably mean the same.
func (l Likeness) Alike(p Pair) bool { return l[p].Strength >= equiv.Likely }

func (l *Likeness) raise(p Pair, m equiv.Match) {
	if m.Strength > l[p].Strength {
		l[p] = m
	}
}

// atMostLikely weakens a match that was found for other values than the ones that it is used for.
func atMostLikely(m equiv.Match) equiv.Match {
	m.Strength = min(m.Strength, equiv.Likely)
	return m
}

// equal reports whether two values at or just below p are the same. Only documents tell absent from null.
func (p Place) equal(a, b model.Value) bool {
	bothUnset := !p.InDocument() && a.Unset() && b.Unset()
	return bothUnset || a.Equal(b)
}

// relate compares the three values of a place as wholes.
func (b *builder) relate(at Place, values Triple, around Likeness) Likeness {
	l := b.compare(at, values)
	for _, p := range pairs {
		if !around.Identical(p) {
			l.raise(p, around[p])
		}
	}
	switch was, is := values[Previous], values[Live]; {
	case l.Identical(Outside):
		l.raise(Planned, atMostLikely(l[Edited]))
		return l
	case at.unsetAgainst(was, is, model.Value.Empty):
		l.raise(Outside, emptyAtRefresh)
	case at.unsetAgainst(was, is, model.Value.Zero) && !l.Identical(Edited):
		l.raise(Outside, zeroAtRefresh)
	}
	if l.Identical(Edited) {
		l.raise(Planned, atMostLikely(l[Outside]))
	} else if at.unsetAgainst(values[Previous], values[Desired], model.Value.Zero) {
		l.raise(Edited, unsetAsBlank)
	}
	return l
}

// unsetAgainst reports whether one value is null and the other as good as null. A
// map key that is absent is not null, and in a document null is a value like any other.
func (p Place) unsetAgainst(a, b model.Value, asGood func(model.Value) bool) bool {
	isNullAgainst := func(v, other model.Value) bool {
		isMissingField := v.Kind() == model.Absent && p.Last().Kind == model.FieldStep
		isNull := v.Kind() == model.Null || isMissingField
		return isNull && !p.InDocument() && asGood(other)
	}
	return isNullAgainst(a, b) || isNullAgainst(b, a)
}

// compare asks the catalogue once about each two values that differ.
func (b *builder) compare(at Place, values Triple) Likeness {
	ask := func(stored, asked Side) equiv.Match {
		if len(at.Steps) == 0 || values[asked].Unknown() {
			return equiv.Match{}
		}
		return b.catalogue.Compare(b.site(at), values[stored], values[asked])
	}
	untouched, unplanned := at.equal(values[Previous], values[Live]), at.equal(values[Live], values[Desired])
	switch {
	case untouched && unplanned:
		return Likeness{same, same, same}
	case unplanned:
		m := ask(Live, Previous)
		return Likeness{Outside: m, Planned: same, Edited: m}
	}
	m := ask(Live, Desired)
	switch {
	case untouched:
		return Likeness{Outside: same, Planned: m, Edited: m}
	case at.equal(values[Previous], values[Desired]):
		return Likeness{Outside: m, Planned: m, Edited: same}
	}
	return Likeness{Outside: ask(Live, Previous), Planned: m, Edited: ask(Previous, Desired)}
}

// relateDeeply looks inside the two values that a leaf has when its third is
// missing or unknown. An element that is removed in the configuration is no
// conflict just because the refresh normalized one of its fields.
func (b *builder) relateDeeply(n *Node) {
	if n.Likeness.Identical(Outside) || n.Likeness.Identical(Planned) || n.Likeness.Identical(Edited) {
		return
	}
	for _, p := range pairs {
		from, to := p.sides()
		before, after := n.Values[from], n.Values[to]
		if n.Likeness.Alike(p) || before.Kind() != after.Kind() {
			continue
		}
		values := Triple{before, after, after}
		if p == Planned {
			values[Live] = before
		}
		weakest := equiv.Match{Strength: equiv.Proven}
		b.align(n.Place, values, Likeness{}).Walk(func(inner *Node) {
			if m := inner.Likeness.Weakest(); m.Strength <= weakest.Strength {
				weakest = m
			}
		})
		n.Likeness.raise(p, weakest)
	}
}

// Weakest returns the weaker of the matches on either side of the live value.
func (l Likeness) Weakest() equiv.Match {
	if l[Outside].Strength < l[Planned].Strength {
		return l[Outside]
	}
	return l[Planned]
}
