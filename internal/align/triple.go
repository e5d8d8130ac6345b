package align

import "github.com/tfsift/tfsift/model"

// Side picks one of the three values of a place.
type Side uint8

// The sides.
const (
	Previous Side = iota
	Live
	Desired
)

var sides = [...]Side{Previous, Live, Desired}

// Triple is the three values of one place, by side.
type Triple [3]model.Value

// ValuesOf returns the three values of a change.
func ValuesOf(change *model.Change) Triple {
	return Triple{change.Previous, change.Live, change.Desired}
}

// Get returns the three values under a key.
func (t Triple) Get(key string) Triple {
	return Triple{t[Previous].Get(key), t[Live].Get(key), t[Desired].Get(key)}
}

func (t Triple) each(change func(model.Value) model.Value) Triple {
	return Triple{change(t[Previous]), change(t[Live]), change(t[Desired])}
}

func (t Triple) some(holds func(model.Value) bool) bool {
	return holds(t[Previous]) || holds(t[Live]) || holds(t[Desired])
}

// allOrUnset reports whether every value that is set has the given kind.
func (t Triple) allOrUnset(kind model.Kind) bool {
	return !t.some(func(v model.Value) bool { return !v.Unset() && v.Kind() != kind })
}

// Pair picks two of the three sides.
type Pair uint8

// The pairs.
const (
	Outside Pair = iota // previous against live: what the refresh found
	Planned             // live against desired: what the plan does
	Edited              // previous against desired: what the configuration changed
)

var pairs = [...]Pair{Outside, Planned, Edited}

func (p Pair) sides() (from, to Side) {
	both := [...][2]Side{Outside: {Previous, Live}, Planned: {Live, Desired}, Edited: {Previous, Desired}}[p]
	return both[0], both[1]
}
