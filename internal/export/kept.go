package export

import (
	"slices"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// keptPlaces returns the places to keep, and the planned diffs that lie elsewhere.
func (r request) keptPlaces(x *draft) (keeps []keptPlace, others []*model.Diff) {
	if len(r.selectors) == 0 {
		return r.keptByRules(x)
	}
	for i := range r.root.Diffs {
		switch d := &r.root.Diffs[i]; {
		case !d.Planned || !isOwnDiff(d):
		case r.selects(d, x):
			keeps = append(keeps, keptPlace{d.Address, d.Path, []*model.Diff{d}})
		case !d.Event():
			others = append(others, d)
		}
	}
	return keeps, others
}

// keptByRules returns the places that the rules keep, and the planned diffs that they do not.
func (r request) keptByRules(x *draft) (keeps []keptPlace, others []*model.Diff) {
	ruled := map[*model.Rule][]*model.Diff{}
	for i := range r.root.Diffs {
		d := &r.root.Diffs[i]
		if !isOwnDiff(d) {
			continue
		}
		if d.Ruling.Rule != nil {
			ruled[d.Ruling.Rule] = append(ruled[d.Ruling.Rule], d)
		}
		if d.Planned && !d.Event() && !isKept(d) {
			others = append(others, d)
		}
	}
	instances := tfconfig.Instances(r.root.Plan)
	for i := range r.root.Rules.Rules {
		rule := &r.root.Rules.Rules[i]
		if rules.Expired(rule, r.root.Options().Now()) {
			x.note("Rule %s has expired, and is not exported.", rule.Name)
			continue
		}
		if condition := rule.Selector.Only(model.LiveFacet, model.WorkspaceFacet); !condition.IsZero() {
			x.note("Rule %s is not exported: ignore_changes would keep every value in every workspace, and not only for %s.", rule.Name, condition)
			continue
		}
		own := x.keepsOf(rule, ruled[rule], instances)
		switch {
		case len(own) == 0 && len(ruled[rule]) == 0:
			x.note("Rule %s is not exported: it keeps no change of this plan, and names no attribute of a resource here.", rule.Name)
		case len(own) > 0 && !rule.Expires.IsZero():
			x.note("Rule %s expires, but its export does not.", rule.Name)
		}
		keeps = append(keeps, own...)
	}
	return keeps, others
}

// keepsOf returns the place that a rule names, in each instance that it reaches.
// A rule that picks by more than place, such as by origin, gives the places of its diffs instead.
func (x *draft) keepsOf(rule *model.Rule, diffs []*model.Diff, instances []model.Address) (keeps []keptPlace) {
	kept, edited := map[model.Address][]*model.Diff{}, map[model.Address]bool{}
	for _, d := range diffs {
		if d.Planned && !isKept(d) {
			edited[d.Address] = true
		}
		if x.exportable(d) {
			kept[d.Address] = append(kept[d.Address], d)
		}
	}
	path, named := rule.Selector.LiteralPath()
	byPlace := rule.Selector.Only(model.RootFacet, model.AddressFacet, model.TypeFacet, model.PathFacet).String() == rule.Selector.String()
	for _, address := range instances {
		own := kept[address]
		switch {
		case named && byPlace && !edited[address] && len(own) > 0:
			keeps = append(keeps, keptPlace{Address: address, Path: model.NewPath(own[0].Path.Steps()[:len(path.Steps())]...), Diffs: own})
		case len(own) > 0:
			for _, d := range own {
				keeps = append(keeps, keptPlace{Address: address, Path: d.Path, Diffs: []*model.Diff{d}})
			}
		case named && !edited[address] && rule.Selector.Reaches(address, path.Attribute()) && x.hasPlace(rule, address, path):
			awaitsFirstDiff := len(diffs) == 0 && rule.Selector.Literal(model.AddressFacet) && !x.ignoresPartOf(address, path)
			if byPlace || awaitsFirstDiff {
				keeps = append(keeps, keptPlace{Address: address, Path: path})
			}
		}
	}
	return keeps
}

// exportable reports whether ignore_changes can stand in for the rule on a diff, and says what stands in the way.
func (x *draft) exportable(d *model.Diff) bool {
	switch {
	case !d.Planned:
		return false
	case d.Event():
		x.note("%s is not exported: ignore_changes cannot prevent a %s.", d.Address, d.Action)
		return false
	case isKept(d) && d.Ruling.Standing == model.Asks:
		x.note("%s may be an edit of yours, which this export would mask. If it is, apply it first.", d.ID)
	case isKept(d) || !d.Ruling.Rule.Selector.Matches(d):
	case d.Ruling.Standing == model.Asks:
		x.note("%s is not exported: it may be an edit of yours. If it is none, say so with `tfsift rule add --not-edited`.", d.ID)
	default:
		x.note("%s is not exported: it is an edit, which ignore_changes would mask. Apply it, and export again.", d.ID)
	}
	return isKept(d)
}

// isKept reports whether a rule keeps a diff, or was evidently written for it although it cannot rule out an edit.
func isKept(d *model.Diff) bool {
	if d.Ruling.Standing != model.Asks || !d.Ruling.Rule.Selector.Matches(d) {
		return d.Ruling.Standing == model.Holds
	}
	path, named := d.Ruling.Rule.Selector.LiteralPath()
	isEvident := d.Path.Covers(path) || d.Origin == model.Normalization
	return named && isEvident
}

// hasPlace reports whether an instance has the attribute of a path as an argument.
// Where the rule does not name the resource, only one that is written counts.
func (x *draft) hasPlace(rule *model.Rule, address model.Address, path model.Path) bool {
	attribute, namesResource := model.AttributePath(path.Attribute()), rule.Selector.Literal(model.AddressFacet)
	if shape := x.schemas[address.Type()]; shape != nil && namesResource {
		return shape.At(attribute) != nil && !isReadOnly(shape.At(attribute))
	}
	change := x.changes[address]
	isPlanned := namesResource && change != nil && change.Desired.Get(path.Attribute()).Kind() != model.Absent
	return isPlanned || x.config.Setting(address, attribute).Presence == model.Written
}

// ignoresPartOf reports whether ignore_changes has an entry at or below a path, as an earlier export of the same rule leaves it.
func (x *draft) ignoresPartOf(address model.Address, path model.Path) bool {
	declaration, _ := x.config.Declaration(address.Block())
	return slices.ContainsFunc(declaration.IgnoreChanges, path.Covers)
}
