package rules

import (
	"slices"
	"time"

	"github.com/tfsift/tfsift/model"
)

// strength orders the standings: of the rules that cover a diff, the first strongest one decides.
var strength = [...]int{model.Unruled: 0, model.Expired: 1, model.Lapsed: 2, model.Asks: 2, model.Holds: 3}

// Judge sets the ruling of each diff.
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
	followsCauses := model.FollowsCauses(diffs)
	for i := range diffs {
		d := &diffs[i]
		follows := followsCauses(d)
		index := s.byID
		if d.Desired.Unknown() {
			index = s.byAddress // a rule on a part of the value names more than the ID has
		}
		d.Ruling, candidates = model.Ruling{}, index.candidates(idText(d), candidates)
		for _, c := range candidates {
			if ruling := judge(&s.Rules[c], &scopes[c], d, follows, now); strength[ruling.Standing] > strength[d.Ruling.Standing] {
				d.Ruling = ruling
			}
			if d.Ruling.Standing == model.Holds {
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

func judge(rule *model.Rule, scope *scope, d *model.Diff, follows bool, now time.Time) model.Ruling {
	if !scope.covers(d) {
		return judgePart(rule, scope, d, now)
	}
	ruling := model.Ruling{Rule: rule}
	switch treatment := d.Treatment(); {
	case !d.Planned:
		ruling.Standing, ruling.Why = model.Holds, "The plan does nothing about it."
	case rule.Always && (!d.Event() || scope.namesEvents) && (follows || treatment != model.NotAnEdit):
		ruling.Standing, ruling.Why = model.Holds, "The rule is marked always, so it keeps the live value even against an edit."
	case follows && !d.MayHideEdit, d.Path.IsWhole() && treatment == model.AnEdit && d.Origin == model.Edit:
		// Nothing was changed outside here, so the rule has nothing to keep.
		return model.Ruling{}
	case d.Origin == model.Input && !scope.nature.Matches(d):
		ruling.Standing, ruling.Why = model.Asks, "The rule keeps outside changes, and a changed input may overwrite one here."
	case !rule.Selector.MayHoldBack(d):
		ruling.Standing, ruling.Why = model.Asks, "A rotation or renewal is due, which only a rule with origin:input holds back."
	case treatment == model.NotAnEdit:
		ruling.Standing, ruling.Why = model.Holds, "The configuration has not been edited."
	case treatment == model.AnEdit:
		ruling.Standing, ruling.Why = model.Lapsed, "The configuration changed, so the rule lets the edit through, and keeps outside changes again afterwards."
	default:
		ruling.Standing, ruling.Why = model.Asks, "The rule keeps outside changes and lets edits through, and this may be either."
	}
	if ruling.Standing == model.Holds && rule.Selector.NamesPosition(d) {
		ruling.Standing, ruling.Why = model.Asks, "The rule picks the item by its position, which another item may have taken. Write "+lastingPath(d).String()+" in it."
	}
	if Expired(rule, now) {
		ruling.Standing, ruling.Why = model.Expired, "The rule expired after "+rule.Expires.Format(time.DateOnly)+"."
	}
	return ruling
}

// judgePart asks about an unknown value that has something of the rule's in it. Not even a rule marked always keeps the rest too.
func judgePart(rule *model.Rule, scope *scope, d *model.Diff, now time.Time) model.Ruling {
	if Expired(rule, now) || !scope.coversPartOf(d) {
		return model.Ruling{}
	}
	return model.Ruling{Standing: model.Asks, Rule: rule, Why: "The whole value is known only after apply, and would overwrite the part that the rule keeps. " +
		"If you ignore it once, the next plan may know it, and then the rule keeps just that part."}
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
