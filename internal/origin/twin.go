package origin

import (
	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// tieTwins makes the diffs in a computed twin follow those in the argument that it repeats, so that one decision settles both.
func (r *resource) tieTwins() {
	byPlace := map[string]*finding{}
	var drifted []*finding
	for _, f := range r.attributes {
		if !twin.Has(f.Address, f.Path.Attribute()) {
			continue
		}
		if byPlace[belowAttribute(f.Path.Steps())] = f; f.changedOutside() {
			drifted = append(drifted, f)
		}
	}
	for _, f := range r.attributes {
		switch {
		case !twin.Is(f.Address, f.Path.Attribute()):
		case !twin.RepeatsPlaces(f.Address):
			if f.changedOutside() {
				f.follow(drifted...)
			}
		case f.Planned:
			// The argument may have one diff for what is several here.
			for steps := f.Path.Steps(); len(steps) > 0 && len(f.follows) == 0; steps = steps[:len(steps)-1] {
				if cause := byPlace[belowAttribute(steps)]; cause != nil && cause.Planned {
					f.follow(cause)
				}
			}
		}
	}
}

func belowAttribute(steps []model.Step) string { return model.NewPath(steps[1:]...).String() }
