package origin

import (
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// flips reports whether the plan only turns into null the zero value that the provider stored for an unset
// argument. It does that to a whole new object, and within a changed set. In an update, it may also do the reverse.
func (f *finding) flips() bool {
	isRemovedByEdit := f.recorded == baseline.Edited && !f.zeroIsNull
	switch {
	case f.turnsEmpty():
		return true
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

// turnsEmpty reports whether an update gives an empty value to a field that neither the configuration nor the object has.
func (f *finding) turnsEmpty() bool {
	hadNoValue := f.Previous.Unset() && f.Live.Unset() && f.setting.Presence == model.NotWritten
	return f.Action == model.Update && hadNoValue && f.node.IsArgument() && !f.Desired.Unset() && f.Desired.Empty()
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
	f.Hint, f.isFlip, f.ownOrigin = "", true, true
	if len(f.setChanges) > 0 && f.Action != model.Replace {
		drivers = f.setChanges
	}
	f.follow(drivers...)
}

// fromZeroValue calls it normalization where the plan only goes between null and a zero value.
func fromZeroValue(f *finding) model.Verdict {
	if !f.isFlip || f.Noise() {
		return noOpinion
	}
	if f.turnsEmpty() {
		return certainIf(f.resource.Shape(f.change).FromSDK(), model.Normalization, "The provider plans an empty value for this unset argument whenever it updates the resource.")
	}
	return certainIf(f.zeroIsNull, model.Normalization, "The provider stored a zero value for this unset argument, and plans null again.")
}
