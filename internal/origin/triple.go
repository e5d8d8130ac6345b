package origin

import "github.com/tfsift/tfsift/model"

// side picks one of the three values of a place.
type side uint8

const (
	previous side = iota
	live
	desired
)

var sides = [...]side{previous, live, desired}

// triple is the three values of one place, by side.
type triple [3]model.Value

func tripleOf(change *model.Change) triple {
	return triple{maskMirrors(change.Previous), maskMirrors(change.Live), maskMirrors(change.Desired)}
}

func (t triple) get(key string) triple {
	return triple{t[previous].Get(key), t[live].Get(key), t[desired].Get(key)}
}

func (t triple) some(holds func(model.Value) bool) bool {
	return holds(t[previous]) || holds(t[live]) || holds(t[desired])
}

// allOrUnset reports whether every value that is set has the given kind.
func (t triple) allOrUnset(kind model.Kind) bool {
	return !t.some(func(v model.Value) bool { return !v.Unset() && v.Kind() != kind })
}

// pair picks two of the three sides.
type pair uint8

const (
	outside pair = iota // previous against live: what the refresh found
	planned             // live against desired: what the plan does
	edited              // previous against desired: what the configuration changed
)

var pairs = [...]pair{outside, planned, edited}

func (p pair) sides() (from, to side) {
	both := [...][2]side{outside: {previous, live}, planned: {live, desired}, edited: {previous, desired}}[p]
	return both[0], both[1]
}

// blank reports whether v is unset, empty, false or 0: all that many providers store for "not set".
func blank(v model.Value) bool {
	return v.Empty() || v.Kind() == model.Bool && v.Reveal() == "false" || v.Kind() == model.Number && v.Reveal() == "0"
}

func isScalar(v model.Value) bool {
	return v.Kind() == model.String || v.Kind() == model.Number || v.Kind() == model.Bool
}

func isCollection(v model.Value) bool { return v.Kind() == model.List || v.Kind() == model.Map }

func isUnknown(v model.Value) bool { return v.Kind() == model.Unknown }
