package baseline

import (
	"crypto/sha256"
	"iter"
	"strconv"

	"github.com/tfsift/tfsift/model"
)

// place is a path with a hash for each step, because a set's element or a line of text is named by
// its value. It is the same whether a step is known to be a field, a key or an element.
type place string

const (
	stepLength  = 5
	wholeObject = place("")
)

func placeOf(path model.Path) place {
	at := make([]byte, 0, stepLength*len(path.Steps()))
	for _, step := range path.Steps() {
		step = step.Key()
		name := "." + step.Name
		if step.Kind == model.IndexStep {
			name = "#" + strconv.Itoa(step.Index)
		}
		hash := sha256.Sum256([]byte(name))
		at = append(at, shorten(hash[:])[:stepLength]...)
	}
	return place(at)
}

func attributePlace(name string) place { return placeOf(model.AttributePath(name)) }

// enclosing yields the places that p lies below, from its top-level attribute down.
func (p place) enclosing() iter.Seq[place] {
	return func(yield func(place) bool) {
		for end := stepLength; end < len(p) && yield(p[:end]); {
			end += stepLength
		}
	}
}

// attribute returns the place of the top-level attribute.
func (p place) attribute() place { return p[:min(len(p), stepLength)] }

// cut returns the place just above p, and the step from there.
func (p place) cut() (parent, step place) {
	at := max(len(p)-stepLength, 0)
	return p[:at], p[at:]
}

// nearestAbove returns the member for the closest place that encloses at.
func nearestAbove[V any](members map[place]V, at place) (nearest V, found bool) {
	for above := range at.enclosing() {
		if member, listed := members[above]; listed {
			nearest, found = member, true
		}
	}
	return nearest, found
}

// isBelow reports whether p lies inside another place.
func (p place) isBelow(other place) bool { return len(p) > len(other) && p[:len(other)] == other }
