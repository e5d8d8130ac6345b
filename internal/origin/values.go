package origin

import (
	"cmp"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// fromValues gives the origin that a place's three values speak for.
func fromValues(f *finding) model.Verdict {
	l := f.node.Likeness
	if l.Alike(align.Outside) && l.Alike(align.Planned) {
		weakest := l.Weakest()
		return certainIf(weakest.Strength >= equiv.Proven, model.Normalization, cmp.Or(weakest.Why, "Two spellings of one value."))
	}
	f.Hint = weakLikeness(l)
	switch {
	case f.Desired.Unknown() && l.Alike(align.Outside):
		return uncertain(model.Edit, "The new value is known only after apply, and the plan shows no outside change.")
	case f.Desired.Unknown():
		return uncertain(model.Drift, f.whatHappened()+"; the plan overwrites it with a value known only after apply.")
	case l.Alike(align.Outside):
		return certainIf(l.Proven(align.Outside), model.Edit, f.verb(align.Live, align.Desired)+" in the configuration; the plan shows no outside change.")
	case l.Identical(align.Planned):
		return certain(model.Drift, f.whatHappened()+"; the plan leaves it.")
	case l.Alike(align.Edited):
		return certainIf(l.Proven(align.Edited), model.Drift, f.whatHappened()+"; the plan "+f.undoing()+".")
	case l.Alike(align.Planned):
		return certainIf(l.Proven(align.Planned), model.Drift, f.whatHappened()+"; the configuration seems to agree, in another spelling.")
	default:
		return certainIf(l[align.Edited].Strength != equiv.Hint, model.Conflict, f.conflict())
	}
}

// weakLikeness names a likeness between two of the values that is too weak to change the origin.
func weakLikeness(l align.Likeness) string {
	for _, p := range [...]align.Pair{align.Planned, align.Outside, align.Edited} {
		if l[p].Strength == equiv.Hint {
			return l[p].Why
		}
	}
	return ""
}

// verb says what happened to the place between two sides.
func (f *finding) verb(from, to align.Side) string {
	switch n := f.node; {
	case n.Reordered:
		return "Reordered"
	case n.Form != align.LeafForm && n.Format != 0:
		return "Reformatted"
	case n.Values[from].Unset():
		return "Added"
	case n.Values[to].Unset():
		return "Removed"
	}
	return "Changed"
}

func (f *finding) whatHappened() string {
	return f.verb(align.Previous, align.Live) + " outside Terraform"
}

func (f *finding) undoing() string {
	switch f.verb(align.Live, align.Desired) {
	case "Added":
		return "restores it"
	case "Removed":
		return "removes it"
	}
	return "reverts it"
}

func (f *finding) conflict() string {
	switch {
	case f.node.Reordered:
		return "Reordered outside Terraform and in the configuration, in different ways."
	case f.Previous.Unset():
		return "Added outside Terraform and in the configuration, with different values."
	case f.Live.Unset():
		return "Removed outside Terraform, but changed in the configuration."
	case f.Desired.Unset():
		return "Changed outside Terraform, but removed from the configuration."
	}
	return "Changed outside Terraform and in the configuration, to different values."
}
