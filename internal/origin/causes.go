package origin

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tfsift/tfsift/model"
)

// maxCauses bounds the causes of one knock-on, so that many that follow many are not quadratic.
const maxCauses = 100

// resolve follows f's sources to their root causes, and gives a knock-on their origin.
func (f *finding) resolve() {
	if f.visited {
		return
	}
	f.visited = true
	for _, source := range f.sources {
		source.resolve()
	}
	// A source that has no roots yet is waiting for f: leaving it out ends the cycle.
	f.sources = slices.DeleteFunc(f.sources, func(source *finding) bool { return source.roots == nil })
	f.roots = []*finding{f}
	roots := f.rootCauses()
	if len(roots) == 0 {
		f.Certain = f.Certain && !f.doubtful
		return
	}
	leading := slices.MinFunc(f.sources, weightier)
	if f.changedOutside() && f.Planned && !f.computed() && f.Desired.HoldsUnknown() && leading.Origin != model.Drift {
		// The outside change is not the cause's doing, so it needs a decision of its own.
		if leading.Origin != model.Normalization {
			f.judge(model.Conflict, false, f.whatHappened()+", and "+roots[0].title(f)+" gives it a new value too.")
		}
		return
	}
	f.roots = roots
	for _, root := range roots {
		f.CausedBy = append(f.CausedBy, root.ID)
	}
	if !f.ownOrigin {
		f.inherit(leading)
	}
}

// weightier orders findings by how much they need attention. An uncertain
// normalization may be real, so there it leads; elsewhere the certain one does.
func weightier(a, b *finding) int {
	rank := func(f *finding) int {
		if f.Certain == (f.Origin == model.Normalization) {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(rank(a), rank(b)))
}

// rootCauses returns the roots of f's sources, weightiest first: the planned ones, if there are any.
func (f *finding) rootCauses() (roots []*finding) {
	if len(f.sources) == 0 {
		return nil
	}
	seen := map[*finding]bool{}
	for _, source := range f.sources {
		for _, root := range source.roots {
			if !seen[root] {
				roots, seen[root] = append(roots, root), true
			}
		}
	}
	if slices.ContainsFunc(roots, func(root *finding) bool { return root.Planned }) {
		roots = slices.DeleteFunc(roots, func(root *finding) bool { return !root.Planned })
	}
	slices.SortStableFunc(roots, weightier)
	return roots[:min(len(roots), maxCauses)]
}

func (f *finding) inherit(leading *finding) {
	certain := leading.Certain && (!f.doubtful || leading.Origin == model.Edit)
	f.Fix, f.Hint = "", ""
	switch isOutput := f.Address.Mode() == model.Output; {
	case leading.Origin != model.Normalization:
	case isOutput:
		certain = certain && !f.Desired.HoldsUnknown()
		f.Fix = "Narrow the output to the attributes that its readers need, or end the normalization where it starts."
	default:
		// What another resource makes of a new spelling is a change like any other, and so is a secret made anew.
		certain = certain && leading.change == f.change && !f.Sensitive() && !f.changedOutside()
	}
	cause := f.roots[0].title(f)
	if more := len(f.roots) - 1; more > 0 {
		cause += " and " + strconv.Itoa(more) + " more"
	}
	f.judge(leading.Origin, certain, f.link()+cause+".")
}

// link begins the sentence that names a knock-on's cause.
func (f *finding) link() string {
	switch {
	case f.Event() && f.Action == model.Read:
		return "It is read during apply because of "
	case f.Event():
		return "replace_triggered_by fires because of "
	case f.carried:
		return "The configuration does not set it, and the provider takes it from the block that stood in this position, because of "
	case f.doubtful:
		return "It probably follows from "
	case f.node != nil && f.computed():
		return "The provider computes it anew because of "
	}
	return "It follows from "
}
