package baseline

import (
	"iter"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// place is a path in one spelling, whether its steps are known to be fields, keys or elements.
type place string

func placeOf(steps []model.Step) place {
	steps = slices.Clone(steps)
	for i := range steps {
		if steps[i].Kind != model.IndexStep {
			steps[i].Kind = model.FieldStep
		}
	}
	return place(model.NewPath(steps...).String())
}

// enclosing yields the places that p lies below, from its top-level attribute down.
func (p place) enclosing() iter.Seq[place] {
	return func(yield func(place) bool) {
		quoted := false
		for i := 1; i < len(p); i++ {
			switch {
			case p[i] == '\\':
				i++
			case p[i] == '"':
				quoted = !quoted
			case !quoted && (p[i] == '.' || p[i] == '[') && !yield(p[:i]):
				return
			}
		}
	}
}

// attribute returns the place of the top-level attribute.
func (p place) attribute() place {
	for top := range p.enclosing() {
		return top
	}
	return p
}

func attributePlace(name string) place { return place(model.AttributePath(name).String()) }

// nearestAbove returns the member for the closest place that encloses at.
func nearestAbove[V any](members map[place]V, at place) (nearest V, found bool) {
	for above := range at.enclosing() {
		if member, listed := members[above]; listed {
			nearest, found = member, true
		}
	}
	return nearest, found
}

// cut returns the place just above p, and the step from there.
func (p place) cut() (parent, step place) {
	for above := range p.enclosing() {
		parent = above
	}
	return parent, p[len(parent):]
}
