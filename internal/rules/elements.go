package rules

import (
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// A rule such as `path:security_rule outside:added` is usually meant for whole elements that others add. But a path
// covers all below it, so it also keeps 0.0.0.0/0 added to a security rule of the configuration's own.

// WholeElementsOnly returns the term that keeps a selector out of the elements of a list or set.
func WholeElementsOnly(collection model.Path) string {
	return "!" + (&model.Diff{Path: collection}).Selector().Only(model.PathFacet).String() + "[*].*"
}

// EntersElement returns the advice for a rule on added elements that also covers a place inside one. It is empty otherwise.
func EntersElement(selector model.Selector, address model.Address, place model.Path) (advice string) {
	added := model.Diff{Address: address, Path: place, Verdict: model.Verdict{Origin: model.Drift}, Live: model.StringValue("added")}
	scope := selector.Only(model.AddressFacet, model.TypeFacet, model.PathFacet, model.OutsideFacet)
	if !scope.Has(model.OutsideFacet) || !scope.Has(model.PathFacet) || !scope.Matches(&added) {
		return ""
	}
	steps := place.Steps()
	for i := 0; i < len(steps)-1; i++ {
		if steps[i].Kind != model.ElementStep {
			continue
		}
		if added.Path = model.NewPath(steps[:i]...); scope.Matches(&added) {
			return fmt.Sprintf("To keep only whole elements, add %s to its selector.", WholeElementsOnly(added.Path))
		}
	}
	return ""
}

// reachesInside names each rule on added elements that keeps something inside an element of the configuration's.
func reachesInside(diffs []model.Diff) (warnings []string) {
	var warned []*model.Rule
	for i := range diffs {
		d := &diffs[i]
		if !d.Planned || d.Ruling.Standing != model.Holds || slices.Contains(warned, d.Ruling.Rule) {
			continue
		}
		if advice := EntersElement(d.Ruling.Rule.Selector, d.Address, d.Path); advice != "" {
			warned = append(warned, d.Ruling.Rule)
			warnings = append(warnings, fmt.Sprintf("Rule %s keeps %s, which was added inside an element of yours. %s", d.Ruling.Rule.Name, d.ID, advice))
		}
	}
	return warnings
}
