package origin

import (
	"cmp"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

const newToState = "State had no value, so it was either set outside Terraform or is new in this version of the provider"

// fromValues gives the origin that a place's three values speak for.
func fromValues(f *finding) model.Verdict {
	l := f.node.Likeness
	if l.Alike(align.Outside) && l.Alike(align.Planned) {
		weakest := l.Weakest()
		return by(model.ByCatalogue, certainIf(weakest.Strength >= equiv.Proven, model.Normalization, cmp.Or(weakest.Why, "Two spellings of one value.")))
	}
	f.Hint = weakLikeness(l)
	switch {
	case f.Desired.Unknown() && l.Alike(align.Outside):
		return uncertain(model.Edit, "The new value is known only after apply, and the plan shows no outside change.")
	case f.Desired.Unknown():
		return uncertain(model.Drift, f.whatHappened()+"; the plan overwrites it with a value known only after apply.")
	case l.Alike(align.Outside):
		return uncertain(model.Edit, f.differenceFromState()+"; the plan shows no outside change.")
	case l.Identical(align.Planned):
		return certain(model.Drift, f.whatHappened()+"; the plan leaves it.")
	case l.Alike(align.Edited):
		return certainIf(l.Proven(align.Edited), model.Drift, f.whatHappened()+"; the plan "+f.undoing()+".")
	case l.Alike(align.Planned):
		return certainIf(l.Proven(align.Planned), model.Drift, f.whatHappened()+"; the configuration seems to agree, in another spelling.")
	case f.getsDefault() && f.Previous.Unset():
		return uncertain(model.Drift, newToState+"; the configuration does not set it, so the provider plans its default.")
	default:
		return uncertain(model.Conflict, f.whatHappened()+", and "+f.thirdValue()+".")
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

// differenceFromState says how the configuration and state differ. Which of them changed is for the baseline and history to say.
func (f *finding) differenceFromState() string {
	switch {
	case f.getsDefault():
		return "The configuration does not set it, and the provider plans a default that state does not have"
	case f.node.Reordered:
		return "The configuration has another order than state"
	}
	return "The configuration differs from state"
}

// thirdValue says what the plan does to a place that has just changed outside.
func (f *finding) thirdValue() string {
	switch {
	case f.getsDefault():
		return "the configuration does not set it, so the provider plans its default"
	case f.node.Reordered:
		return "the configuration has a third order"
	case f.Desired.Unset():
		return "the configuration does not have it at all"
	}
	return "the configuration asks for neither the old value nor the new one"
}

func (f *finding) getsDefault() bool {
	return f.setting.Presence == model.NotWritten && f.node.IsArgument() && !f.Desired.Unset()
}
