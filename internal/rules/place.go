package rules

import (
	"iter"
	"slices"
	"strings"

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

// encloses reports whether other lies below p.
func (p place) encloses(other place) bool {
	rest, found := strings.CutPrefix(string(other), string(p))
	return found && rest != "" && (rest[0] == '.' || rest[0] == '[')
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
