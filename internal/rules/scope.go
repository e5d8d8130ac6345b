package rules

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// scope is what a rule covers. That is more than its selector matches, because an outside change looks like an edit
// once an apply has saved it into state. So the rule origin:drift path:size also covers what looks like an edit of size.
type scope struct {
	rule *model.Rule
	// where has the selector's terms on where a diff is. what has those on what happened
	// there, and the path: terms and words again, since an outside: term refers to them.
	where, what model.Selector
	namesPath   bool
	// namesEvents is set where the selector explicitly asks for events of a whole resource, as action:create does.
	namesEvents bool
	// onAttributes is set where the selector looks inside resources.
	onAttributes bool
}

func newScope(rule *model.Rule) scope {
	s := rule.Selector
	paths := s.Only(model.PathFacet)
	namesWholePath := s.Has(model.PathFacet) && paths.Matches(&model.Diff{})
	namesOnlyAction := s.Has(model.ActionFacet) && paths.IsZero()
	return scope{
		rule:         rule,
		where:        s.Only(model.AddressFacet, model.TypeFacet, model.PathFacet, model.WordFacet, model.RootFacet, model.WorkspaceFacet, model.ActionFacet),
		what:         s.Only(model.OriginFacet, model.OutsideFacet, model.ValueFacet, model.LiveFacet, model.PathFacet, model.WordFacet),
		namesPath:    s.Has(model.PathFacet),
		namesEvents:  namesWholePath || namesOnlyAction,
		onAttributes: !s.Only(model.PathFacet, model.ValueFacet, model.WordFacet).IsZero(),
	}
}

func (s *scope) covers(d *model.Diff) bool {
	switch {
	case !s.where.Matches(d):
		return false
	case d.Event():
		return s.coversEvent(d)
	case d.Address.Mode() == model.Output:
		// An output that only follows a resource is covered if the selector names it.
		mayCover := !d.KnockOn() || s.namesPath || s.where.Has(model.AddressFacet)
		matches := s.what.Picks(d) || s.matchesAsInput(d)
		return mayCover && matches
	case d.Planned && slices.Contains([]model.Action{model.Create, model.Delete, model.Forget}, d.Action):
		return false // such an attribute comes or goes with its object, and cannot be kept alone
	case d.KnockOn() && !s.coversKnockOn(d):
		return false
	}
	return s.what.Picks(d) || s.matchesAsInput(d) || s.matchesWithoutEdit(d)
}

// coversEvent is for what happens to a whole resource. A create may stand for an object that was deleted outside.
func (s *scope) coversEvent(d *model.Diff) bool {
	onlyOnAttributes := s.onAttributes && !s.namesEvents
	if onlyOnAttributes || d.KnockOn() {
		return false
	}
	mayBeDeletedOutside := d.Action == model.Create && s.matchesWithoutEdit(d)
	return s.what.Picks(d) || s.matchesAsInput(d) || mayBeDeletedOutside
}

// matchesAsInput reports whether a diff may be a changed input, and the selector would match it as one.
func (s *scope) matchesAsInput(d *model.Diff) bool {
	if !d.Or.Has(model.Input) {
		return false
	}
	input := *d
	input.Origin = model.Input
	return s.what.Picks(&input)
}

// coversPartOf reports whether an unknown value would overwrite a part that the rule may be keeping.
// The rule path:tags["Owner"] matches no diff once the plan shows all of tags as known after apply.
func (s *scope) coversPartOf(d *model.Diff) bool {
	if !d.Planned || !d.Desired.Unknown() || d.Path.IsWhole() || !s.rule.Selector.MayMatchPartOf(d) {
		return false
	}
	overwritesParts := hasParts(d.Live) || hasParts(d.Previous)
	mayCover := !d.KnockOn() || s.coversKnockOn(d)
	return overwritesParts && mayCover && mayHoldOutsideChange(d)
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

// coversKnockOn is false for an attribute that the provider computes from another of the same resource. A value that
// comes from another resource is covered if the selector names a path, or if it would overwrite an outside change.
func (s *scope) coversKnockOn(d *model.Diff) bool {
	resource := string(model.NewDiffID(d.Root, d.ShownAddress(), "", model.Path{}))
	if slices.ContainsFunc(d.CausedBy, func(cause model.DiffID) bool { return strings.HasPrefix(string(cause), resource) }) {
		return false
	}
	return s.namesPath || !d.Previous.Equal(d.Live)
}

// matchesWithoutEdit reports whether the selector would match what looks like an edit or a conflict,
// if the configuration had not been edited. The diff would then be drift, or else normalization.
func (s *scope) matchesWithoutEdit(d *model.Diff) bool {
	if !d.Origin.IsEdit() && !d.Or.Has(model.Drift) {
		return false
	}
	unedited := *d
	unedited.CausedBy, unedited.Origin = nil, model.Drift
	if s.what.Picks(&unedited) {
		return true
	}
	if d.Origin == model.Conflict && d.Previous.Equal(d.Live) && !d.Live.Unset() {
		// What was asked for before the edit is not known, and may have been nothing.
		unedited.Desired = model.Value{}
		return s.what.Picks(&unedited)
	}
	unedited.Origin = model.Normalization
	return s.namesPath && !d.Live.Unset() && !d.Desired.Unset() && s.what.Picks(&unedited)
}
