package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/tfsift/tfsift/model"
)

// Warnings names what the rules were probably meant to keep and do not: the diffs of expired rules, and changes that go with kept ones.
func Warnings(diffs []model.Diff) []string {
	return append(expiries(diffs), OfferCompanions(diffs, func(i int) bool { return diffs[i].Ruling.Standing == model.Holds })...)
}

// IsOverdue reports whether a rule would keep d, had it not expired.
func IsOverdue(d *model.Diff) bool {
	needsNoRule := d.Bookkeeping || d.Noise()
	if d.Ruling.Standing != model.Expired || needsNoRule {
		return false
	}
	return d.Ruling.Rule.Always || d.Treatment() != model.AnEdit
}

// expiries names each expired rule whose diff remains.
func expiries(diffs []model.Diff) (warnings []string) {
	var named []*model.Rule
	for i := range diffs {
		if d := &diffs[i]; IsOverdue(d) && !slices.Contains(named, d.Ruling.Rule) {
			named = append(named, d.Ruling.Rule)
			warnings = append(warnings, fmt.Sprintf("Rule %s expired after %s, and no longer keeps %s. Renew the rule, or remove it.",
				d.Ruling.Rule.Name, d.Ruling.Rule.Expires.Format(time.DateOnly), d.ID))
		}
	}
	return warnings
}

// CheckNames refuses a selector that picks an item of a list by its position or has an old name, and says what to write instead.
func CheckNames(selector model.Selector, diffs []model.Diff) error {
	for i := range diffs {
		if d := &diffs[i]; selector.Picks(d) && selector.NamesPosition(d) {
			return fmt.Errorf("the rule would pick %s by its position, which another item may take; write %s instead", d.ID, pathWithoutPosition(d))
		}
	}
	return selector.CheckOldNames(diffs)
}

// pathWithoutPosition returns a path term that covers d and has no position.
func pathWithoutPosition(d *model.Diff) model.Selector { return d.RuleSelector().Only(model.PathFacet) }
