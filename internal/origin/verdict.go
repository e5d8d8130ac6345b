package origin

import (
	"cmp"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// weigh gives an attribute's diff the origin that its three values speak for.
func (f *finding) weigh() {
	l := f.node.Likeness
	switch {
	case l.Alike(align.Outside) && l.Alike(align.Planned):
		weakest := l.Weakest()
		f.judge(model.Normalization, weakest.Strength >= equiv.Proven, cmp.Or(weakest.Why, "Two spellings of one value."))
		return
	case f.Desired.Unknown() && l.Alike(align.Outside):
		f.judge(model.Edit, false, "The new value is known only after apply, and the plan shows no outside change.")
	case f.Desired.Unknown():
		f.judge(model.Drift, false, f.whatHappened()+"; the plan overwrites it with a value known only after apply.")
	case l.Alike(align.Outside):
		f.judge(model.Edit, l.Proven(align.Outside), f.verb(align.Live, align.Desired)+" in the configuration; the plan shows no outside change.")
	case l.Identical(align.Planned):
		f.judge(model.Drift, true, f.whatHappened()+"; the plan leaves it.")
	case l.Alike(align.Edited):
		f.judge(model.Drift, l.Proven(align.Edited), f.whatHappened()+"; the plan "+f.undoing()+".")
	case l.Alike(align.Planned):
		f.judge(model.Drift, l.Proven(align.Planned), f.whatHappened()+"; the configuration seems to agree, in another spelling.")
	default:
		f.judge(model.Conflict, l[align.Edited].Strength != equiv.Hint, f.conflict())
	}
	for _, p := range [...]align.Pair{align.Planned, align.Outside, align.Edited} {
		if l[p].Strength == equiv.Hint && f.Hint == "" {
			f.Hint = l[p].Why
		}
	}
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

// maxQuotedLen is the longest value that a sentence quotes.
const maxQuotedLen = 100

// suggestFix says how to end a normalization for good.
func (f *finding) suggestFix() {
	if f.Origin != model.Normalization {
		return
	}
	place, spelling := f.Path.String(), f.Live.Brief(maxQuotedLen+1)
	assignment := spelling + " for " + place
	if step := f.node.Last(); step.Kind == model.FieldStep && !step.InDocument {
		assignment = model.AttributePath(step.Name).String() + " = " + spelling
	}
	switch {
	case !f.Planned && f.Live.Empty() && !f.Live.Unset() && !f.Sensitive():
		f.Fix = "Write " + assignment + " in the configuration, or let any apply store it for this one object."
	case !f.Planned:
		f.Fix = "Any apply, also with -refresh-only, stores the new spelling."
	case f.Live.Unset():
		f.Fix = "Leave " + place + " out of the configuration, as the provider does not store it."
	case f.Live.HoldsSecret() || len(spelling) > maxQuotedLen:
		f.Fix = "Write " + place + " as the provider stores it, which is the live value."
	default:
		f.Fix = "Write " + assignment + ", as the provider stores it."
	}
}
