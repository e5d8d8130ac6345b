package rules

import (
	"fmt"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfsift/tfsift/model"
)

// OfferCompanions warns where an outside change is kept and one that seems to go with it is undone, and says how to keep
// both. Two changes go together if they have the same key in two attributes of one object: Azure fills a logic app's
// parameters["$connections"] and workflow_parameters["$connections"], and refuses the one without the other.
func OfferCompanions(diffs []model.Diff, isKept func(index int) bool) (offers []string) {
	type entry struct {
		root    string
		address model.Address
		key     string
	}
	kept := map[entry]*model.Diff{}
	for i := range diffs {
		if key, isEntry := changedKey(&diffs[i]); isEntry && isKept(i) {
			kept[entry{diffs[i].Root, diffs[i].Address, key}] = &diffs[i]
		}
	}
	for i := 0; i < len(diffs) && len(kept) > 0; i++ {
		d := &diffs[i]
		key, isEntry := changedKey(d)
		if other := kept[entry{d.Root, d.Address, key}]; isEntry && !isKept(i) && other != nil && other.Path.Attribute() != d.Path.Attribute() {
			offers = append(offers, offer(other, *d))
			delete(kept, entry{d.Root, d.Address, key})
		}
	}
	return offers
}

// changedKey returns the first key or element on the path of an outside change that the plan undoes.
func changedKey(d *model.Diff) (key string, found bool) {
	steps := d.Path.Steps()
	if len(steps) < 2 || steps[1].Kind == model.IndexStep || !d.Reverts() || d.Origin != model.Drift {
		return "", false
	}
	return steps[1].Name, true
}

func offer(kept *model.Diff, undone model.Diff) string {
	undone.Path = model.NewPath(undone.Path.Steps()[:2]...)
	selector := shellescape.Quote(undone.Selector().String())
	remedy := "ignore " + selector + " too"
	if kept.Ruling.Standing == model.Holds {
		remedy = "run tfsift rule add " + selector + " --reason " + shellescape.Quote(kept.Ruling.Rule.Reason)
	}
	return fmt.Sprintf("%s is kept and %s is undone, but they may go together. To keep both, %s", kept.ID, undone.Path, remedy)
}
