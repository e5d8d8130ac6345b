package rules

import (
	"slices"
	"time"

	"github.com/tfsift/tfsift/model"
)

// strength orders the standings: of the rules that cover a diff, the first strongest one decides.
var strength = [...]int{model.Unruled: 0, model.Expired: 1, model.Lapsed: 2, model.Asks: 2, model.Holds: 3}

// Judge sets the ruling of each diff. A value that the provider rewrote becomes certain where a rule confirms it.
func (s *Set) Judge(diffs []model.Diff, now time.Time) {
	if len(s.Rules) == 0 {
		for i := range diffs {
			diffs[i].Ruling = model.Ruling{}
		}
		return
	}
	scopes := make([]scope, len(s.Rules))
	for i := range scopes {
		scopes[i] = newScope(s.Rules[i].Selector)
	}
	var candidates []int
	for i := range diffs {
		d := &diffs[i]
		index := s.byID
		if d.Desired.Unknown() {
			index = s.byAddress // a rule on a part of the value names more than the ID has
		}
		d.Ruling, candidates = model.Ruling{}, index.candidates(idText(d), candidates)
		for _, c := range candidates {
			if ruling := judge(&s.Rules[c], &scopes[c], d, now); strength[ruling.Standing] > strength[d.Ruling.Standing] {
				d.Ruling = ruling
			}
			if d.Ruling.Standing == model.Holds {
				d.Certain = d.Certain || d.Origin == model.Normalization && d.Memory == model.Rewritten
				break
			}
		}
	}
	followCauses(diffs)
}

// Expired reports whether the rule's last day is over, by the calendar of now's time zone.
func Expired(rule *model.Rule, now time.Time) bool {
	if rule.Expires.IsZero() {
		return false
	}
	year, month, day := rule.Expires.Date()
	return !now.Before(time.Date(year, month, day+1, 0, 0, 0, 0, now.Location()))
}

func judge(rule *model.Rule, scope *scope, d *model.Diff, now time.Time) model.Ruling {
	if !scope.covers(d) {
		return judgePart(rule, scope, d, now)
	}
	standing, why := Weigh(d)
	switch {
	case standing == model.Holds:
	case rule.Always && (!d.Event() || scope.namesEvents):
		standing, why = model.Holds, "The rule is marked always, so it keeps the live value even against an edit."
	case standing == model.Asks && d.Path.IsWhole() && !DeletedOutside(d):
		// A new resource or a changed output is no outside change that an apply could have saved into state.
		return model.Ruling{}
	}
	if Expired(rule, now) {
		standing, why = model.Expired, "The rule expired after "+rule.Expires.Format(time.DateOnly)+"."
	}
	return model.Ruling{Standing: standing, Rule: rule, Why: why}
}

// judgePart asks about an unknown value that has something of the rule's in it. Not even a rule marked always keeps the rest too.
func judgePart(rule *model.Rule, scope *scope, d *model.Diff, now time.Time) model.Ruling {
	if Expired(rule, now) || !scope.coversPartOf(d) {
		return model.Ruling{}
	}
	return model.Ruling{Standing: model.Asks, Rule: rule, Why: "The whole value is known only after apply, and would overwrite the part that the rule keeps. " +
		"If you ignore it once, the next plan may know it, and then the rule keeps just that part."}
}

// Weigh says whether a diff is known to be no edit (Holds), known to be one (Lapsed), or neither (Asks).
func Weigh(d *model.Diff) (standing model.Standing, why string) {
	switch {
	case !d.Planned:
		return model.Holds, "The plan does nothing about it."
	case d.Desired.Kind() == model.Unknown && !editedInSync(d):
		return model.Asks, "The new value is known only after apply, so it may be an edit."
	case d.Noise():
		return model.Holds, "The two values mean the same."
	case d.Memory == model.Rewritten:
		return model.Holds, "The provider rewrote the configured value, which has not changed since."
	case d.Memory == model.Unedited:
		return model.Holds, "The configuration still asks for what the baseline recorded."
	case d.Memory == model.Edited, d.Memory == model.EditedAgain:
		return model.Lapsed, "The configuration changed, so the rule lets the edit through, and keeps outside changes again afterwards."
	case d.Memory == model.MaybeFailed:
		return model.Asks, "State has your last edit and the object does not, so either that apply failed or someone undid it."
	case onlyOutsideMoved(d):
		return model.Holds, "Only the outside changed."
	case d.Memory == model.Stale:
		return model.Asks, "State changed where tfsift did not see it, so this is either an edit or an outside change that was saved into state."
	}
	return model.Asks, "The baseline has no record of it, so this is either an edit or an outside change that was saved into state."
}

// provenInSync reports whether the live value is what the configuration asked for, so that a rule has nothing to keep.
func provenInSync(d *model.Diff) bool { return d.Memory == model.Edited && d.Previous.Equal(d.Live) }

func editedInSync(d *model.Diff) bool {
	return d.Origin == model.Edit && d.Certain && !d.KnockOn() && provenInSync(d)
}

// onlyOutsideMoved reports whether previous is desired, or is proven to be normalization of it.
func onlyOutsideMoved(d *model.Diff) bool {
	switch {
	case d.Address.Mode() == model.Output:
		return d.Origin == model.Drift && d.Certain
	case d.KnockOn() || d.Previous.Equal(d.Live):
		return false
	}
	return d.Previous.Equal(d.Desired) || d.Origin == model.Drift && d.Certain
}

// followCauses extends a rule to the outputs that only pass on what it keeps. Other
// knock-ons follow the decision on their cause, but a cause that is not planned has none to give.
func followCauses(diffs []model.Diff) {
	kept := map[model.DiffID]*model.Diff{}
	for i := range diffs {
		if d := &diffs[i]; d.Ruling.Standing == model.Holds && !d.KnockOn() {
			kept[d.ID] = d
		}
	}
	for i := range diffs {
		d := &diffs[i]
		if d.Address.Mode() != model.Output || slices.ContainsFunc(d.CausedBy, func(id model.DiffID) bool { return kept[id] == nil }) {
			continue
		}
		if at := slices.IndexFunc(d.CausedBy, func(id model.DiffID) bool { return !kept[id].Planned }); at >= 0 {
			d.Ruling = model.Ruling{Standing: model.Holds, Rule: kept[d.CausedBy[at]].Ruling.Rule, Why: "It only passes on a change that the rule keeps."}
		}
	}
}

// DeletedOutside reports whether d creates an object again that state still has.
func DeletedOutside(d *model.Diff) bool {
	return d.Event() && d.Action == model.Create && !d.Previous.Unset()
}
