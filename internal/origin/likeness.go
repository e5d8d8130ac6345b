package origin

import (
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// likeness says, for each pair, how nearly its two values mean the same.
type likeness [3]equiv.Match

var (
	same           = equiv.Match{Strength: equiv.Proven + 1}
	emptyAtRefresh = equiv.Match{Strength: equiv.Proven, Why: "The provider reads null and empty back as one another; nothing changed."}
	zeroAtRefresh  = equiv.Match{Strength: equiv.Likely, Why: "The provider seems to read an unset value back as zero or false."}
	unsetAsBlank   = equiv.Match{Strength: equiv.Proven, Why: "State holds a zero value for what the configuration leaves unset."}
	nullOrAbsent   = equiv.Match{Strength: equiv.Proven, Why: "A key that is null means the same as one that is left out."}
	setOrder       = equiv.Match{Strength: equiv.Proven, Why: "The same elements in another order; the schema says this is a set."}
)

func (l likeness) identical(p pair) bool { return l[p].Strength == same.Strength }

// proven reports whether the pair's values are sure to mean the same.
func (l likeness) proven(p pair) bool { return l[p].Strength >= equiv.Proven }

// alike reports whether the pair's values probably mean the same.
func (l likeness) alike(p pair) bool { return l[p].Strength >= equiv.Likely }

func (l *likeness) raise(p pair, m equiv.Match) {
	if m.Strength > l[p].Strength {
		l[p] = m
	}
}

// inferred weakens a match that was found for other values.
func inferred(m equiv.Match) equiv.Match {
	m.Strength = min(m.Strength, equiv.Likely)
	return m
}

// equal reports whether two values at or just below p are the same. Only documents tell absent from null.
func (p place) equal(a, b model.Value) bool {
	return a.Equal(b) || !p.inDocument() && a.Unset() && b.Unset()
}

// relate compares the three values of a place as wholes.
func (a *aligner) relate(at place, values triple, around likeness) likeness {
	l := a.compare(at, values)
	for _, p := range pairs {
		if !around.identical(p) {
			l.raise(p, around[p])
		}
	}
	switch was, is := values[previous], values[live]; {
	case l.identical(outside):
		l.raise(planned, inferred(l[edited]))
		return l
	case at.unsetAgainst(was, is, model.Value.Empty):
		l.raise(outside, emptyAtRefresh)
	case at.unsetAgainst(was, is, blank) && !l.identical(edited):
		l.raise(outside, zeroAtRefresh)
	}
	if l.identical(edited) {
		l.raise(planned, inferred(l[outside]))
	} else if at.unsetAgainst(values[previous], values[desired], blank) {
		l.raise(edited, unsetAsBlank)
	}
	return l
}

// unsetAgainst reports whether one value is null and the other as good as null. A
// map key that is absent is not null, and in a document null is a value like any other.
func (p place) unsetAgainst(a, b model.Value, asGood func(model.Value) bool) bool {
	null := func(v model.Value) bool {
		return v.Kind() == model.Null || v.Kind() == model.Absent && p.last().Kind == model.FieldStep
	}
	return !p.inDocument() && (null(a) && asGood(b) || null(b) && asGood(a))
}

// compare asks the catalogue once about each two values that differ.
func (a *aligner) compare(at place, values triple) likeness {
	ask := func(stored, asked side) equiv.Match {
		if len(at.steps) == 0 || isUnknown(values[asked]) {
			return equiv.Match{}
		}
		return a.catalogue.Compare(a.site(at), values[stored], values[asked])
	}
	untouched, unplanned := at.equal(values[previous], values[live]), at.equal(values[live], values[desired])
	switch {
	case untouched && unplanned:
		return likeness{same, same, same}
	case unplanned:
		m := ask(live, previous)
		return likeness{outside: m, planned: same, edited: m}
	}
	m := ask(live, desired)
	switch {
	case untouched:
		return likeness{outside: same, planned: m, edited: m}
	case at.equal(values[previous], values[desired]):
		return likeness{outside: m, planned: m, edited: same}
	}
	return likeness{outside: ask(live, previous), planned: m, edited: ask(previous, desired)}
}

// relateDeeply looks inside the two values that a leaf has when its third is
// missing or unknown. An element that is removed in the configuration is no
// conflict just because the refresh respelled one of its fields.
func (a *aligner) relateDeeply(n *node) {
	if n.likeness.identical(outside) || n.likeness.identical(planned) || n.likeness.identical(edited) {
		return
	}
	for _, p := range pairs {
		from, to := p.sides()
		before, after := n.values[from], n.values[to]
		if n.likeness.alike(p) || before.Kind() != after.Kind() {
			continue
		}
		values := triple{before, after, after}
		if p == planned {
			values[live] = before
		}
		weakest := equiv.Match{Strength: equiv.Proven}
		a.align(n.place, values, likeness{}).walk(func(inner *node) {
			if m := inner.likeness.weakest(); m.Strength <= weakest.Strength {
				weakest = m
			}
		})
		n.likeness.raise(p, weakest)
	}
}

// weakest returns the weaker of the matches on either side of the live value.
func (l likeness) weakest() equiv.Match {
	if l[outside].Strength < l[planned].Strength {
		return l[outside]
	}
	return l[planned]
}
