package baseline

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// A plan shows no diff where ignore_changes masks the configuration, nor in an object that it only refreshes or
// destroys. There, that nothing differs does not mean that state has what was asked for, and the old record stands.

// masks returns the places at which the plan says nothing about the configuration. The whole path stands for all.
func (r *recorder) masks() []model.Path {
	isWholeEvent := !align.HasAttributeDiffs(r.change) && r.change.Action != model.NoOp
	switch {
	case r.change.DriftOnly || isWholeEvent:
		return []model.Path{{}}
	case r.Config == nil || r.change.Action == model.Replace:
		return nil
	}
	declared, _ := r.Config.Declaration(r.change.Address.Block())
	if declared.IgnoreAll {
		return []model.Path{{}}
	}
	return declared.IgnoreChanges
}

// mayBeMasked also holds where the sources are not at hand, so that ignore_changes cannot be seen.
func (r *recorder) mayBeMasked(path model.Path) bool {
	if r.Config != nil {
		if declared, _ := r.Config.Declaration(r.change.Address.Block()); declared.Partial {
			return true
		}
	}
	return slices.ContainsFunc(r.masks(), func(mask model.Path) bool { return mask.Reaches(path) })
}

// maskedLeaves returns the outermost place that each mask reaches. A key that the object lacks has no values.
func (r *recorder) maskedLeaves() (leaves []model.Leaf) {
	for _, mask := range r.masks() {
		count := len(leaves)
		for _, leaf := range r.allLeaves() {
			if len(leaf.Path.Steps()) == max(len(mask.Steps()), 1) && mask.Reaches(leaf.Path) {
				leaves = append(leaves, leaf)
			}
		}
		if len(leaves) == count && !mask.IsWhole() {
			leaves = append(leaves, model.Leaf{Path: mask})
		}
	}
	return leaves
}

// keepMasked carries the old record of each masked place on, unless the configuration is seen to ask for the live value.
func (r *recorder) keepMasked(s *draft) {
	for _, leaf := range r.maskedLeaves() {
		d := diffAt(leaf)
		if d.Desired = model.UnknownValue(); r.Config != nil && r.change.Action != model.Delete {
			d.Desired = r.Config.Setting(r.change.Address, leaf.Path).Value
		}
		isConfigured := d.Desired.EqualOrBothEmpty(d.Live) && !r.change.DriftOnly
		if isConfigured || r.isReadOnly(leaf.Path.Attribute()) {
			continue
		}
		// No apply ships a masked edit, so what was asked still holds where plain applies have changed state since.
		old := r.recall(d)
		e := entry{asked: old.asked, rewritten: old.rewritten, unverified: old.unverified, since: old.since}
		if old.fact.Knows() && old.from != nil {
			attribute := r.survey(old.from, leaf.Path)
			inside := entriesBelow(attribute.entries, placeOf(leaf.Path))
			maps.DeleteFunc(inside, func(_ place, e entry) bool { return e.isPlain() || e.isOpen() })
			maps.Copy(s.leaves, inside)
			e.branch = leaf.Branch && old.speaksForParts()
		}
		d.Desired = model.UnknownValue() // the plan's desired value is not the asked one
		r.add(s, d, e)
	}
}
