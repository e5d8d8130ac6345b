package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// CopiesOf returns the copies that other objects lose when some children are destroyed or updated, by the address of each parent.
func CopiesOf(children, all []*model.Change) map[model.Address][]baseline.Copy {
	index, copies := childIndex{}, map[model.Address][]baseline.Copy{}
	for _, c := range all {
		index.addParent(c)
	}
	listed := map[model.Address]bool{}
	for _, c := range children {
		listed[c.Address] = true
	}
	for _, c := range all {
		var after model.Value
		if !listed[c.Address] {
			after = c.Live
		} else if c.Action == model.Update {
			after = c.Desired
		}
		index.add(c.Address, c.Live, after, false)
	}
	isListed := func(c *child) bool { return listed[c.address] }
	for _, parent := range all {
		hasListedChild := func(attribute string) bool {
			return slices.ContainsFunc(index[parent.Live.Get(attribute).Reveal()], isListed)
		}
		isDestroyed := listed[parent.Address] && parent.Action != model.Update
		if isDestroyed || !slices.ContainsFunc(parentIdentifiers[:], hasListedChild) {
			continue
		}
		for _, c := range baseline.CopiesIn(parent.Live) {
			isTheirs := slices.ContainsFunc(index.managing(parent, c.Attribute, c.Value, align.Previous), isListed)
			if isTheirs && len(index.managing(parent, c.Attribute, c.Value, align.Live)) == 0 {
				copies[parent.Address] = append(copies[parent.Address], c)
			}
		}
	}
	return copies
}

// fromLostCopy recognises that a parent has lost its copy of what an earlier apply destroyed or changed.
func fromLostCopy(f *finding) model.Verdict {
	if f.Planned || f.Origin != model.Drift || !f.resource.record.HasLostCopies() {
		return noOpinion
	}
	var item *align.Node
	f.resource.tree.Walk(func(n *align.Node) {
		isAround := len(n.Steps) > 0 && len(n.Steps) <= 2 && n.Path().Covers(f.Path)
		if isAround && f.resource.record.LosesCopy(baseline.Copy{Attribute: f.Path.Attribute(), Value: n.Values[align.Previous]}) {
			item = n
		}
	})
	if item == nil {
		return noOpinion
	}
	// One item may stand for several children, as a port does for each address that it is open to.
	if rest := item.Values[align.Live]; !rest.Empty() && len(f.resource.managing(f.Path.Attribute(), rest, align.Live)) == 0 {
		return noOpinion
	}
	return by(model.ByBaseline, certain(model.Normalization, "It was a copy of a resource that an earlier apply has destroyed or changed; nothing was changed outside Terraform."))
}
