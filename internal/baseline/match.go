package baseline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// match is the section of the file that belongs to a store's state.
type match struct {
	// section is a new one where the file has none. It is nil where several fit equally well.
	section   *section
	ambiguous bool
}

// IsNew reports whether the plan found state with nothing in it. That gets its final lineage when it is first written.
func (s Store) IsNew() bool {
	inState := func(c model.Change) bool {
		return c.Address.Mode() == model.Managed && !c.Previous.Unset() && !c.Importing
	}
	return len(s.Plan.Unchanged) == 0 && !slices.ContainsFunc(s.Plan.Changes, inState)
}

func (s Store) lineage() string {
	if s.IsNew() {
		return ""
	}
	return s.Lineage
}

// match goes by what names the state, and where either side lacks that by the objects. It adds a new section to f.
func (s Store) match(f *file) match {
	lineage, statePrint := s.lineage(), s.statePrint()
	var candidates []*section
	for _, other := range f.States {
		switch {
		case statePrint != unsettled && (lineage == "" || other.Lineage == "") && other.amends(statePrint):
			return match{section: other}
		case other.Workspace != s.Workspace:
		case lineage != "" && other.Lineage == lineage:
			return match{section: other}
		case lineage == "" || other.Lineage == "":
			candidates = append(candidates, other)
		}
	}
	fits := s.bestFits(candidates)
	if len(fits) > 1 && lineage == "" && !s.IsNew() {
		return match{ambiguous: true}
	}
	if len(fits) == 1 && fits[0].convincing() {
		return match{section: fits[0].section}
	}
	fresh := &section{Workspace: s.Workspace, Objects: records{}}
	if len(fits) == 1 {
		// Half of its objects are not this state's. Each record counts only for its own object, so a copy is safe.
		fresh.Objects = maps.Clone(fits[0].Objects)
	}
	f.States = append(f.States, fresh)
	return match{section: fresh}
}

// fit says how well a section describes the state that a plan was made from.
type fit struct {
	*section
	// same and other count the recorded objects by whether state has the same id at their address.
	same, other int
	// changed counts the recorded attributes of the same objects for which state has another value.
	changed int
}

// convincing allows for a few objects that were replaced where tfsift did not see it.
func (f fit) convincing() bool { return f.other == 0 || f.same > f.other }

// bestFits returns the candidates that fit best, and none that has only other objects.
func (s Store) bestFits(candidates []*section) []fit {
	var fits []fit
	for _, candidate := range candidates {
		if f := fitOf(candidate, s.Plan, len(candidates) > 1); f.same > 0 || f.other == 0 {
			fits = append(fits, f)
		}
	}
	better := func(a, b fit) int {
		return cmp.Or(cmp.Compare(b.same-b.other, a.same-a.other), cmp.Compare(a.changed, b.changed))
	}
	slices.SortStableFunc(fits, better)
	if worse := slices.IndexFunc(fits, func(f fit) bool { return better(fits[0], f) != 0 }); worse >= 0 {
		return fits[:worse]
	}
	return fits
}

func fitOf(candidate *section, plan *model.Plan, withValues bool) fit {
	f := fit{section: candidate}
	for _, change := range byAddress(plan) {
		text, recorded := candidate.Objects[addressInState(change)]
		heads := text.heads()
		notCreatedYet := change.Previous.Unset() && !slices.ContainsFunc(heads, func(s *snapshot) bool { return !s.expected })
		if !recorded || notCreatedYet {
			continue
		}
		if !slices.ContainsFunc(heads, func(s *snapshot) bool { return s.describes(change) }) {
			f.other++
			continue
		}
		if f.same++; withValues {
			f.changed += changedAttributes(text.decode(), change.Previous)
		}
	}
	return f
}

func changedAttributes(snapshots []*snapshot, state model.Value) (count int) {
	for _, attribute := range state.Entries() {
		recorded, fits := false, false
		for _, s := range snapshots {
			e, listed := s.leaves[attributePlace(attribute.Key)]
			recorded, fits = recorded || listed, fits || listed && e.fits(attribute.Value)
		}
		if recorded && !fits {
			count++
		}
	}
	return count
}
