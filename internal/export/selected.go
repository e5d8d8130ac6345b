package export

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// isOwnDiff reports whether a diff is about a resource's current object, and does not just follow from another.
func isOwnDiff(d *model.Diff) bool {
	return !d.KnockOn() && d.Address.Mode() == model.Managed && d.Deposed == ""
}

// selects reports whether the selectors pick a diff that is safe to export, and says why one is not.
// An export undoes or masks an edit, so a diff that may be one must be named by its path.
func (r request) selects(d *model.Diff, x *draft) bool {
	picks := func(s model.Selector) bool { return s.Picks(d) }
	names := func(s model.Selector) bool { return s.Picks(d) && s.Has(model.PathFacet) }
	if !isOwnDiff(d) || !slices.ContainsFunc(r.selectors, picks) {
		return false
	}
	switch treatment := d.Treatment(); {
	case d.Event():
		x.note("%s is left out: a %s has no live value to keep.", d.Address, d.Action)
	case treatment == model.NotAnEdit:
		return true
	case treatment == model.AnEdit:
		x.note("%s is left out: it is an edit of yours. Apply it or take it back, and export again.", d.ID)
	case slices.ContainsFunc(r.selectors, names):
		x.note("%s may be an edit of yours. It is exported because the selector names its path.", d.ID)
		return true
	default:
		x.note("%s is left out: it may be an edit of yours. If it is none, name it with a path: term.", d.ID)
	}
	return false
}
