package rules

import (
	"slices"
	"time"

	"github.com/tfsift/tfsift/model"
)

// precedence orders the standings. Of the rules that cover a diff, the first one with the highest precedence decides.
var precedence = [...]int{model.Unruled: 0, model.Expired: 1, model.Lapsed: 2, model.Asks: 2, model.Holds: 3}

// Judge sets the ruling of each diff.
func (s *Set) Judge(diffs []model.Diff, now time.Time) {
	for i := range diffs {
		diffs[i].Ruling = model.Ruling{}
	}
	if len(s.Rules) == 0 {
		return
	}
	scopes := make([]scope, len(s.Rules))
	for i := range scopes {
		scopes[i] = newScope(&s.Rules[i])
	}
	followsCauses := model.FollowsCauses(diffs)
	for i := range diffs {
		d := &diffs[i]
		followsCause := followsCauses(d)
		for j := 0; j < len(scopes) && d.Ruling.Standing != model.Holds; j++ {
			if ruling := scopes[j].judge(d, followsCause, now); precedence[ruling.Standing] > precedence[d.Ruling.Standing] {
				d.Ruling = ruling
			}
		}
	}
	keepOutputsOfKept(diffs)
}

// DoubtWorkspace makes each rule ask that keeps a value only in some workspaces.
func DoubtWorkspace(diffs []model.Diff) {
	for i := range diffs {
		if ruling := &diffs[i].Ruling; ruling.Standing == model.Holds && !ruling.Rule.Selector.Only(model.WorkspaceFacet).IsZero() {
			ruling.Standing, ruling.Why = model.Asks, "The rule is for some workspaces only, and plan JSON does not name its own; set TF_WORKSPACE."
		}
	}
}

// Expired reports whether the rule's last day is over, by the calendar of now's time zone.
func Expired(rule *model.Rule, now time.Time) bool {
	if rule.Expires.IsZero() {
		return false
	}
	year, month, day := rule.Expires.Date()
	return !now.Before(time.Date(year, month, day+1, 0, 0, 0, 0, now.Location()))
}

// judge returns what one rule does with a diff. followsCause is set for a knock-on that takes the decision on its cause.
func (s *scope) judge(d *model.Diff, followsCause bool, now time.Time) model.Ruling {
	if !s.covers(d) {
		return s.judgePart(d, now)
	}
	ruling, treatment := model.Ruling{Rule: s.rule}, d.Treatment()
	mayBeAskedFor := followsCause || treatment != model.NotAnEdit
	isUnnamedEvent := d.Event() && !s.namesEvents
	onlyFollows := followsCause && !d.MayHideEdit
	editsWholeResource := d.Path.IsWhole() && treatment == model.AnEdit && d.Origin == model.Edit
	switch {
	case !d.Planned:
		ruling.Standing, ruling.Why = model.Holds, "The plan does nothing about it."
	case s.rule.Always && mayBeAskedFor && !isUnnamedEvent:
		ruling.Standing, ruling.Why = model.Holds, "The rule is marked always, so it keeps the live value even against an edit."
	case onlyFollows, editsWholeResource:
		// Nothing was changed outside here, so the rule has nothing to keep.
		return model.Ruling{}
	case d.Origin == model.Input && !s.what.Picks(d):
		ruling.Standing, ruling.Why = model.Asks, "The rule keeps outside changes, and a changed input may overwrite one here."
	case !s.rule.Selector.MayHoldBack(d):
		ruling.Standing, ruling.Why = model.Asks, "A rotation or renewal is due, which only a rule with origin:input holds back."
	case treatment == model.NotAnEdit:
		ruling.Standing, ruling.Why = model.Holds, "The configuration has not been edited."
	case treatment == model.AnEdit:
		ruling.Standing, ruling.Why = model.Lapsed, "The configuration changed, so the rule lets the edit through, and keeps outside changes again afterwards."
	default:
		ruling.Standing, ruling.Why = model.Asks, "The rule keeps outside changes and lets edits through, and this may be either."
	}
	if ruling.Standing == model.Holds && s.rule.Selector.NamesPosition(d) {
		ruling.Standing, ruling.Why = model.Asks, "The rule picks the item by its position, which another item may have taken. Write "+pathWithoutPosition(d).String()+" in it."
	}
	if ruling.Standing == model.Holds && s.rule.Selector.MatchesPartOfList(d) {
		ruling.Standing, ruling.Why = model.Asks, "The rule's live: term matches only some values of a list here, and the others would be kept too."
	}
	if Expired(s.rule, now) {
		ruling.Standing, ruling.Why = model.Expired, "The rule expired after "+s.rule.Expires.Format(time.DateOnly)+"."
	}
	return ruling
}

// judgePart asks about a value that is unknown as a whole, where the rule covers only a part of it, such as one tag.
// Keeping that part would keep the rest too, which not even a rule marked always may do.
func (s *scope) judgePart(d *model.Diff, now time.Time) model.Ruling {
	if !s.coversPartOf(d) || Expired(s.rule, now) {
		return model.Ruling{}
	}
	return model.Ruling{Standing: model.Asks, Rule: s.rule, Why: "The whole value is known only after apply, and would overwrite the part that the rule keeps. " +
		"If you ignore it once, the next plan may know it, and then the rule keeps just that part."}
}

// keepOutputsOfKept extends a rule to the outputs that only pass on what it keeps. A knock-on usually follows
// the decision on its cause. But nobody decides on an outside change that the plan leaves alone, so its outputs need the rule.
func keepOutputsOfKept(diffs []model.Diff) {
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
