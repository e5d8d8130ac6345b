package model

import (
	"cmp"
	"fmt"
	"slices"
)

// Selection is decisions given as selectors. With any Accept, everything that is not accepted
// is ignored. Ignore beats Accept. A selector with is:question only answers the questions that it matches.
type Selection struct {
	Accept, Ignore []Selector
}

// IsZero reports whether it has no selector.
func (s Selection) IsZero() bool { return len(s.Accept)+len(s.Ignore) == 0 }

// Choose turns a selection into choices. A selector that matches nothing is an error, unless it cannot be mistyped.
func (r *Review) Choose(s Selection) (Choices, error) {
	for _, selector := range slices.Concat(s.Accept, s.Ignore) {
		if err := cmp.Or(r.CanSelect(selector), selector.CheckOldNames(r.Diffs)); err != nil {
			return nil, err
		}
		place := selector.Without(IsFacet)
		if !place.isOnly(OriginFacet, OutsideFacet, ActionFacet, EditFacet) && !r.anyMatches(place) {
			return nil, fmt.Errorf("the selector '%s' matches no change; `tfsift report` lists their addresses and paths", selector)
		}
	}
	s, answers := s.splitAnswers()
	choices := Choices{}
	follows := FollowsCauses(r.Diffs)
	for i := range r.Diffs {
		d := &r.Diffs[i]
		if choice := s.choiceForAnyOrigin(d, follows(d)); choice != (Choice{}) {
			choices[d.ID] = choice
		}
	}
	r.answer(answers, choices)
	r.askAboutHiddenEdits(s, choices)
	r.answer(answers, choices)
	return choices, nil
}

// splitAnswers separates the selectors that have is:question, and takes that term from them.
func (s Selection) splitAnswers() (rest, answers Selection) {
	split := func(selectors []Selector) (rest, answers []Selector) {
		for _, selector := range selectors {
			if selector.Has(IsFacet) {
				answers = append(answers, selector.Without(IsFacet))
			} else {
				rest = append(rest, selector)
			}
		}
		return rest, answers
	}
	rest.Accept, answers.Accept = split(s.Accept)
	rest.Ignore, answers.Ignore = split(s.Ignore)
	return rest, answers
}

// answer settles the open questions that the answers match.
func (r *Review) answer(answers Selection, choices Choices) {
	if answers.IsZero() {
		return
	}
	open, decisions := r.Questions(choices), map[DiffID]Decision{}
	settle := func(decision Decision, selectors []Selector) {
		for _, selector := range selectors {
			picks := r.answeredBy(selector)
			for _, q := range open {
				if picks(q.Diff) {
					decisions[q.ID] = decision
				}
			}
		}
	}
	settle(Accept, answers.Accept)
	settle(Ignore, answers.Ignore)
	for id, decision := range decisions {
		choices[id] = choices[id].Answered(decision)
	}
}

// answeredBy returns the test for what an answer settles. One that is a diff's own selector settles nothing below that diff:
// the order of a list is at `args`, and its items are questions of their own.
func (r *Review) answeredBy(answer Selector) func(*Diff) bool {
	isOwn := func(d *Diff) bool { return answer.Picks(d) && answer.Same(d.Selector()) }
	for i := range r.Diffs {
		if isOwn(&r.Diffs[i]) {
			return isOwn
		}
	}
	return answer.Picks
}

// choiceForAnyOrigin returns the choice that holds whichever of its possible origins a diff has. If there is none, it asks.
func (s Selection) choiceForAnyOrigin(d *Diff, follows bool) Choice {
	var guessed Choice
	var keeps, applies bool
	for i, origin := range s.originsThatMatter(d) {
		choice := s.choice(d.as(origin), follows)
		if ruleKeeps := d.Ruling.keeps(origin) && !choice.beatsRules(); ruleKeeps || choice.Decision == Ignore {
			keeps = true
		} else {
			applies = true
		}
		if i == 0 {
			guessed = choice
		}
	}
	holdsBack := func(selector Selector) bool { return selector.Picks(d) && selector.MayHoldBack(d) }
	switch {
	case guessed.Decision == Ignore && d.Ruling.Standing != Holds && d.IsDue() && !slices.ContainsFunc(s.Ignore, holdsBack):
		return Choice{Decision: Ignore, Asks: true}
	case d.Certain && s.matching(d).Decision == Ignore:
		return guessed
	case keeps && applies && follows:
		return Choice{} // the question is about its cause
	case keeps && applies:
		leaves := func(origin Origin) bool { return s.choice(d.as(origin), follows).Decision == Ignore }
		return Choice{Decision: d.guess(guessed), Asks: true, LeavesEdits: leaves(Edit), LeavesInputs: leaves(Input)}
	case keeps && d.Ruling.Standing == Asks && d.MayBeEdit() && guessed.Decision != Ignore:
		return Choice{Decision: Ignore, Bulk: true}
	}
	return guessed
}

// originsThatMatter returns the possible origins of a planned diff, the best guess first. If an uncertain
// normalization is one, keeping it and applying it come to the same, so it goes by what else it may be.
// That does not hold where applying it destroys an object that the selection means to spare.
func (s Selection) originsThatMatter(d *Diff) []Origin {
	others := d.Or.List()
	if d.Origin != Normalization || len(others) == 0 {
		return append([]Origin{d.Origin}, others...)
	}
	if d.Replaces() && s.matching(d).Decision == Ignore {
		return append([]Origin{Normalization}, others...)
	}
	return others
}

// as returns the diff as it would be with another origin.
func (d *Diff) as(origin Origin) *Diff {
	if origin == d.Origin {
		return d
	}
	other := *d
	if other.Origin = origin; !origin.IsEdit() && !d.Behind() {
		other.Cause, other.EditedOnBranch = nil, false
	}
	return &other
}

// askAboutHiddenEdits asks about each knock-on that may contain an edit, where the selection applies it and leaves edits out.
// If its causes are ignored instead, the check of the second plan finds the edit.
func (r *Review) askAboutHiddenEdits(s Selection, choices Choices) {
	var decisions []Decision
	for i := range r.Diffs {
		d := &r.Diffs[i]
		if !d.MayHideEdit || d.Address.mode == Data || choices[d.ID].beatsRules() {
			continue
		}
		if decisions == nil {
			decisions = r.Decide(choices)
		}
		leavesEdit := s.choice(d.as(Edit), false).Decision == Ignore
		isLeftToCauses := choices[d.ID] == Choice{} && d.Ruling.Rule == nil
		switch {
		case decisions[i] != Ignore && leavesEdit:
			choices[d.ID] = Choice{Decision: Accept, Asks: true, LeavesEdits: true}
		case decisions[i] == Ignore && !leavesEdit && isLeftToCauses && d.Address.mode == Output:
			choices[d.ID] = Choice{TakesEdit: true}
		}
	}
}

// CanSelect fails for a selector that needs what the review lacks. The baseline can tell edit:behind without a base.
func (r *Review) CanSelect(selector Selector) error {
	needsBase := func(t term) bool { return t.facet == EditFacet && !slices.Equal(t.pattern, glob{string(Behind)}) }
	if r.Base == "" && slices.ContainsFunc(selector.terms, needsBase) {
		return fmt.Errorf("the selector '%s' needs --base REF, and a clone that has the commit at which this branch left REF", selector)
	}
	return nil
}

func (s Selector) isOnly(facets ...Facet) bool { return len(s.Only(facets...).terms) == len(s.terms) }

// choice returns what the selection says of a diff. One that follows the decision on its causes needs no choice of its own.
func (s Selection) choice(d *Diff, follows bool) Choice {
	if follows {
		// Its causes are ignored by their own origins. If one of them is an accepted edit, it must go along with that.
		s.Ignore = slices.DeleteFunc(slices.Clone(s.Ignore), func(selector Selector) bool { return selector.isOnly(OriginFacet) })
	}
	choice := s.matching(d)
	if choice.Decision == Undecided && len(s.Accept) > 0 && !follows {
		return Choice{Decision: Ignore, Bulk: true}
	}
	return choice
}

// matching returns the choice of the selectors that match a diff.
func (s Selection) matching(d *Diff) Choice {
	if ignored := choose(d, Ignore, s.Ignore); ignored.Decision != Undecided {
		return ignored
	}
	return choose(d, Accept, s.Accept)
}

func choose(d *Diff, decision Decision, selectors []Selector) (choice Choice) {
	for _, selector := range selectors {
		if !selector.Picks(d) {
			continue
		}
		namesNewerWork := d.Behind() && selector.Has(EditFacet)
		namesOutput := decision == Ignore && d.Address.mode == Output && selector.Has(AddressFacet)
		if namesNewerWork || namesOutput || selector.Has(PathFacet) {
			return Choice{Decision: decision}
		}
		choice = Choice{Decision: decision, Bulk: true}
	}
	return choice
}

func (r *Review) anyMatches(selector Selector) bool {
	for i := range r.Diffs {
		if selector.Picks(&r.Diffs[i]) {
			return true
		}
	}
	return false
}

// FollowsCauses returns the test for a knock-on that takes the decision on its causes.
// A cause that is not planned has already happened, and so has no decision to give.
func FollowsCauses(diffs []Diff) func(*Diff) bool {
	unplanned := map[DiffID]bool{}
	for i := range diffs {
		if !diffs[i].Planned {
			unplanned[diffs[i].ID] = true
		}
	}
	return func(d *Diff) bool {
		return d.KnockOn() && !slices.ContainsFunc(d.CausedBy, func(id DiffID) bool { return unplanned[id] })
	}
}
