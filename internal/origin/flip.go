package origin

import (
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// flipsToNull reports whether the plan only turns into null the zero value that the provider
// stored for an unset argument. It does that to a whole new object, and within a changed set.
func (f *finding) flipsToNull() bool {
	isRemovedByEdit := f.recorded == baseline.Edited && !f.zeroIsNull
	switch {
	case !f.Desired.Unset() || !f.node.OnlyUnsets() || isRemovedByEdit:
		return false
	case len(f.setChanges) > 0:
		// State has null until the first refresh after an apply.
		return f.Previous.Unset() || !f.changedOutside()
	}
	dropsEmptyValue := f.node.Flips() && f.Live.Empty()
	isPlannedAnew := f.Action == model.Replace || dropsEmptyValue
	return isPlannedAnew && !f.changedOutside()
}

// markChangedSets notes the fields of a set in which something real changes. Anywhere else, dropping a 0 or a false is an edit.
func (r *resource) markChangedSets() {
	shape := r.Shape(r.change)
	for fields := range r.byAttribute() {
		changes := filter(fields, func(f *finding) bool { return f.Planned && f.Origin != model.Normalization && !f.node.Flips() })
		for _, f := range fields {
			if f.node.Flips() && f.setting.Presence != model.Written && mayLieInSet(f.node.Steps, shape) {
				f.setChanges, f.zeroIsNull = changes, len(changes) > 0 && shape.FromSDK()
			}
		}
	}
}

func mayLieInSet(steps []model.Step, shape *model.Shape) bool {
	for _, step := range steps {
		if looksLikeSet := shape == nil && step.Kind == model.ElementStep; looksLikeSet || shape.Is(model.SetForm) {
			return true
		}
		shape = shape.Member(step)
	}
	return false
}

func (f *finding) tieFlip(drivers []*finding) {
	f.Hint, f.unsetAgain, f.ownOrigin = "", true, true
	if len(f.setChanges) > 0 && f.Action != model.Replace {
		drivers = f.setChanges
	}
	f.follow(drivers...)
}

// fromZeroValue calls it normalization where the plan only turns a stored zero value back into null.
func fromZeroValue(f *finding) model.Verdict {
	if !f.unsetAgain || f.Noise() {
		return noOpinion
	}
	return certainIf(f.zeroIsNull, model.Normalization, "The provider stored a zero value for this unset argument, and plans null again.")
}
