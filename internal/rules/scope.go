package rules

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// scope is what a rule covers. That is more than its selector matches, because
// an outside change looks like an edit once it is saved into state.
type scope struct {
	// place has the terms on where a diff is, and nature those on what happened there, with the path that outside: refers to.
	place, nature model.Selector
	whole         model.Selector
	namesPath     bool
	// namesEvents is set where the selector asks for whole-resource events in so many words.
	namesEvents bool
	// onAttributes is set where the selector looks inside resources.
	onAttributes bool
}

func newScope(s model.Selector) scope {
	paths := s.Only(model.PathFacet)
	return scope{
		place:        s.Only(model.AddressFacet, model.TypeFacet, model.PathFacet, model.WordFacet, model.RootFacet, model.WorkspaceFacet, model.ActionFacet),
		nature:       s.Only(model.OriginFacet, model.OutsideFacet, model.ValueFacet, model.LiveFacet, model.PathFacet),
		whole:        s,
		namesPath:    s.Has(model.PathFacet),
		namesEvents:  s.Has(model.PathFacet) && paths.Matches(&model.Diff{}) || s.Has(model.ActionFacet) && paths.IsZero(),
		onAttributes: !s.Only(model.PathFacet, model.ValueFacet, model.WordFacet).IsZero(),
	}
}

func (s *scope) covers(d *model.Diff) bool {
	switch {
	case !s.place.Matches(d):
		return false
	case d.Event():
		takesEvents := s.namesEvents || !s.onAttributes
		return takesEvents && !d.KnockOn() && (s.nature.Matches(d) || s.coversAsInput(d) || d.Action == model.Create && s.mayHaveCovered(d))
	case d.Address.Mode() == model.Output:
		isInReach := s.namesPath || !d.KnockOn() || s.place.Has(model.AddressFacet)
		matches := s.nature.Matches(d) || s.coversAsInput(d)
		return isInReach && matches
	case d.Planned && (d.Action == model.Create || d.Action == model.Delete || d.Action == model.Forget):
		return false
	case d.KnockOn() && !s.coversKnockOn(d):
		return false
	}
	return s.nature.Matches(d) || s.coversAsInput(d) || s.mayHaveCovered(d)
}

// coversAsInput reports whether the selector matches a diff if that is the changed input that it may be.
func (s *scope) coversAsInput(d *model.Diff) bool {
	if !d.Or.Has(model.Input) {
		return false
	}
	input := *d
	input.Origin = model.Input
	return s.nature.Matches(&input)
}

// coversPartOf reports whether an unknown value would overwrite a part that the rule may be keeping.
// The rule path:tags["Owner"] matches no diff once the plan shows all of tags as known after apply.
func (s *scope) coversPartOf(d *model.Diff) bool {
	overwrites := d.Planned && d.Desired.Unknown() && !d.Path.IsWhole() && (hasParts(d.Live) || hasParts(d.Previous))
	return overwrites && mayHoldOutsideChange(d) && (!d.KnockOn() || s.coversKnockOn(d)) && s.whole.MayMatchPartOf(d)
}

// mayHoldOutsideChange is false where the live value is known to be what the configuration asked for.
func mayHoldOutsideChange(d *model.Diff) bool {
	if d.KnockOn() {
		return d.MayHideEdit || !d.Previous.Equal(d.Live)
	}
	return d.MayBe(model.Drift) || d.MayBe(model.Conflict)
}

func hasParts(v model.Value) bool {
	_, _, isDocument := document.Parse(v.Reveal())
	return v.Len() > 0 || isDocument || strings.Contains(v.Reveal(), "\n")
}

// coversKnockOn passes over what the provider computes, which only follows its
// cause. It keeps a value from another resource that would overwrite what the rule protects.
func (s *scope) coversKnockOn(d *model.Diff) bool {
	resource := string(model.NewDiffID(d.Root, d.Address, "", model.Path{}))
	if slices.ContainsFunc(d.CausedBy, func(cause model.DiffID) bool { return strings.HasPrefix(string(cause), resource) }) {
		return false
	}
	return s.namesPath || !d.Previous.Equal(d.Live)
}

// mayHaveCovered reports whether the selector would match an edit or a conflict, were the configuration unchanged.
func (s *scope) mayHaveCovered(d *model.Diff) bool {
	if !d.Origin.IsEdit() && !d.Or.Has(model.Drift) {
		return false
	}
	unedited := *d
	unedited.CausedBy, unedited.Origin = nil, model.Drift
	if s.nature.Matches(&unedited) {
		return true
	}
	if d.Origin == model.Conflict && d.Previous.Equal(d.Live) && !d.Live.Unset() {
		// What was asked for before the edit is not known, and may have been nothing.
		unedited.Desired = model.Value{}
		return s.nature.Matches(&unedited)
	}
	unedited.Origin = model.Normalization
	return s.namesPath && !d.Live.Unset() && !d.Desired.Unset() && s.nature.Matches(&unedited)
}
