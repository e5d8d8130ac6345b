package review

import (
	"slices"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Findings returns the diffs that make `check` fail: all but certain
// normalization and what rules cover. With failOn, only those origins count.
func Findings(review *model.Review, failOn []model.Origin) []*model.Diff {
	var findings []*model.Diff
	failsOnEdits := len(failOn) == 0 || slices.Contains(failOn, model.Edit)
	for i, decision := range review.Decide(nil) {
		d := &review.Diffs[i]
		switch {
		case mayHideEdit(d) && failsOnEdits:
			findings = append(findings, d)
		case decision == model.Ignore:
		case d.Planned && d.Ruling.Standing == model.Asks, rules.IsOverdue(d), fails(d, failOn):
			findings = append(findings, d)
		}
	}
	return findings
}

func fails(d *model.Diff, failOn []model.Origin) bool {
	switch {
	case d.DealtWith:
		return false
	case d.Bookkeeping:
		// Whatever real change moved it is a finding of its own.
		return false
	case len(failOn) == 0:
		return !d.Noise() || d.Replaces()
	case slices.Contains(failOn, d.Origin):
		return true
	case d.MayBe(model.Drift) && !d.Previous.Equal(d.Live) && slices.Contains(failOn, model.Drift):
		// Whatever the best guess, the refresh found that the object differs from state.
		return true
	case d.Origin != model.Normalization || d.Certain:
		return false
	case d.KnockOn() && d.Action == model.Replace && d.Desired.Unset():
		// A zero value that a replacement resets comes and goes with what forces that.
		return false
	case d.Previous.Equal(d.Live):
		return slices.Contains(failOn, model.Edit)
	}
	// An uncertain normalization counts as the real change that it would otherwise be.
	return slices.Contains(failOn, model.Drift)
}

// mayHideEdit reports whether a knock-on may contain an edit. The decision on its causes makes no difference, but a rule with --always does.
func mayHideEdit(d *model.Diff) bool {
	alwaysKept := d.Ruling.Standing == model.Holds && d.Ruling.Rule.Always
	return d.MayHideEdit && !alwaysKept
}
