package script

import (
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/model"
)

// shortestSelection returns few selectors that give the same decisions on this very plan. It tries
// naming what is ignored and naming what is accepted, and keeps a candidate only if it proves the same.
func shortestSelection(d apply.Decisions) *model.Selection {
	var applied, ignored sortedDiffs
	for i := range d.Root.Diffs {
		if diff := &d.Root.Diffs[i]; diff.Planned && d.Of[i] == model.Ignore {
			ignored.add(diff, d.Choices[diff.ID], model.Ignore)
		} else if diff.Planned {
			applied.add(diff, d.Choices[diff.ID], model.Accept)
		}
	}
	byIgnoring := &model.Selection{Accept: applied.named, Ignore: slices.Concat(cover(ignored.needed, applied.all), ignored.named)}
	if len(applied.named) > 0 {
		everything, _ := model.ParseSelector("address:*")
		byIgnoring.Accept = append([]model.Selector{everything}, applied.named...)
	}
	byAccepting := &model.Selection{Accept: slices.Concat(cover(applied.needed, ignored.needed), applied.named), Ignore: ignored.named}

	best := selectorsFor(d)
	candidates := []*model.Selection{byAccepting, byIgnoring}
	if len(ignored.needed) > 0 {
		// An origin may do where its diffs are unproven, if the selection treats their other origins alike.
		origin, _ := model.ParseSelector("origin:" + ignored.needed[0].Origin.String())
		candidates = append(candidates, &model.Selection{Ignore: []model.Selector{origin}})
	}
	for _, candidate := range candidates {
		if length(candidate) <= length(best) && decidesAlike(candidate, d) {
			best = candidate
		}
	}
	return best
}

// sortedDiffs is the planned diffs of one decision, by what a selection has to say about them.
type sortedDiffs struct {
	all []*model.Diff
	// needed diffs must be covered by some selector. The named ones need a selector of their own.
	needed []*model.Diff
	named  []model.Selector
}

func (s *sortedDiffs) add(d *model.Diff, choice model.Choice, decision model.Decision) {
	s.all = append(s.all, d)
	ruled := d.Ruling.Standing == model.Holds
	answers := d.Asks(model.Choice{}, model.Undecided)
	switch {
	case ruled && decision == model.Ignore:
	case d.KnockOn() && choice.Decision != decision:
	case ruled, answers:
		s.named = append(s.named, exactSelector(d))
	default:
		s.needed = append(s.needed, d)
	}
}

// cover returns selectors that match all of the wanted diffs and none of the others, the widest first.
func cover(wanted, others []*model.Diff) (selectors []model.Selector) {
	var candidates []string
	matched, spoilt := map[string][]*model.Diff{}, map[string]bool{}
	for _, d := range others {
		for _, terms := range generalizations(d) {
			spoilt[terms] = true
		}
		for _, origin := range d.Or.List() {
			spoilt["origin:"+origin.String()] = true
			spoilt[d.Selector().Only(model.AddressFacet).String()+" origin:"+origin.String()] = true
		}
	}
	for _, d := range wanted {
		for _, terms := range generalizations(d) {
			if matched[terms] == nil && !spoilt[terms] {
				candidates = append(candidates, terms)
			}
			matched[terms] = append(matched[terms], d)
		}
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return cmp.Compare(len(matched[b]), len(matched[a])) })
	covered := map[*model.Diff]bool{}
	for _, terms := range candidates {
		if !slices.ContainsFunc(matched[terms], func(d *model.Diff) bool { return !covered[d] }) {
			continue
		}
		selector, err := model.ParseSelector(terms)
		if err == nil && !slices.ContainsFunc(others, selector.Matches) {
			selectors = append(selectors, selector)
			for _, d := range matched[terms] {
				covered[d] = true
			}
		}
	}
	for _, d := range wanted {
		if !covered[d] {
			selectors = append(selectors, exactSelector(d))
		}
	}
	return selectors
}

// generalizations returns terms that match a diff, the plainest first.
func generalizations(d *model.Diff) (all []string) {
	term := func(facet model.Facet, address model.Address, path model.Path) string {
		return (&model.Diff{Address: address, Path: path}).Selector().Only(facet).String()
	}
	address := term(model.AddressFacet, d.ShownAddress(), d.Path)
	if origin := "origin:" + d.Origin.String(); d.Or == 0 {
		all = append(all, origin, address, address+" "+origin)
	} else {
		all = append(all, address)
	}
	if instances := d.ShownAddress().WithoutKey(); instances != d.ShownAddress() {
		all = append(all, term(model.AddressFacet, instances, d.Path))
	}
	if d.Path.IsWhole() {
		return append(all, "action:"+string(d.Action))
	}
	return append(all, address+" "+term(model.PathFacet, d.Address, model.AttributePath(d.Path.Attribute())), term(model.PathFacet, d.Address, d.Path))
}

func length(s *model.Selection) (characters int) {
	for _, selector := range slices.Concat(s.Accept, s.Ignore) {
		characters += len(" --accept ") + len(selector.String())
	}
	return characters
}

// decidesAlike reports whether a selection applies the same diffs as the decisions, and leaves no question open.
func decidesAlike(s *model.Selection, d apply.Decisions) bool {
	review := model.Review{Diffs: d.Root.Diffs}
	same, err := apply.Select(d.Root, &review, *s)
	if err != nil || len(same.Questions) > 0 {
		return false
	}
	for i := range review.Diffs {
		if review.Diffs[i].Planned && (same.Of[i] == model.Ignore) != (d.Of[i] == model.Ignore) {
			return false
		}
	}
	return true
}
