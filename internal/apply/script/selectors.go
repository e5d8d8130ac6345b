package script

import (
	"slices"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/model"
)

// selectorsFor returns a selection that gives the same decisions: an --accept for each applied
// diff, and an --ignore for each ignored one that would otherwise come along with those.
func selectorsFor(d apply.Decisions) *model.Selection {
	var selection model.Selection
	accepted, follows := map[model.Address][]model.Selector{}, model.FollowsCauses(d.Root.Diffs)
	for i := range d.Root.Diffs {
		if diff := &d.Root.Diffs[i]; diff.Planned && d.Of[i] != model.Ignore && !follows(diff) {
			selector := exactSelector(diff)
			selection.Accept, accepted[diff.Address] = append(selection.Accept, selector), append(accepted[diff.Address], selector)
		}
	}
	for i := range d.Root.Diffs {
		diff := &d.Root.Diffs[i]
		if !diff.Planned || d.Of[i] != model.Ignore {
			continue
		}
		covers := func(s model.Selector) bool { return s.Matches(diff) }
		ignoredApartFromCause := diff.KnockOn() && d.Choices[diff.ID].Decision == model.Ignore
		comesAlong := slices.ContainsFunc(slices.Concat(accepted[diff.Address], accepted[diff.Address.WithoutKey()]), covers)
		if ignoredApartFromCause || comesAlong {
			selection.Ignore = append(selection.Ignore, exactSelector(diff))
		}
	}
	return &selection
}

// exactSelector also tells a move or an import from another event at the same address.
func exactSelector(d *model.Diff) model.Selector {
	if narrower, err := model.ParseSelector(d.Selector().String() + " action:" + string(d.Action)); err == nil && d.Event() {
		return narrower
	}
	return d.Selector()
}
