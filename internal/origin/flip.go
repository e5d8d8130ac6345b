package origin

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// flipsToNull reports whether the plan only turns into null the zero value that the provider
// stored for an unset argument. It does that to a whole new object, and within a changed set.
func (f *finding) flipsToNull() bool {
	return f.Desired.Unset() && f.node.unsetAgainst(f.Live, f.Desired, blank) &&
		(f.Action == model.Replace || f.node.flips() && (f.Live.Empty() || f.inChangedSet)) && !f.changedOutside() && f.Memory != model.Edited
}

// markChangedSets notes the fields of a set in which something real changes. Anywhere else, dropping a 0 or a false is an edit.
func (r *resource) markChangedSets() {
	shape := r.shape(r.change)
	for fields := range r.byAttribute() {
		if slices.ContainsFunc(fields, func(f *finding) bool { return f.Planned && f.Origin != model.Normalization && !f.node.flips() }) {
			for _, f := range fields {
				f.inChangedSet = f.presence != model.Written && mayLieInSet(f.node.steps, shape)
			}
		}
	}
}

func mayLieInSet(steps []model.Step, shape *model.Shape) bool {
	for _, step := range steps {
		if shape.Is(model.SetForm) || shape == nil && step.Kind == model.ElementStep {
			return true
		}
		shape = shape.Member(step)
	}
	return false
}

func (f *finding) tieFlip(drivers []*finding) {
	if !f.Noise() {
		f.judge(model.Normalization, false, "The provider stored a zero value for this unset argument, and plans null again.")
	}
	f.Fix, f.Hint, f.ownOrigin = "", "", true
	f.follow(drivers...)
}
