package view

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// Section is a part of a review that has a heading.
type Section uint8

// The sections, in the order in which they are shown.
const (
	// Behind has the changes that would undo work which was applied from elsewhere.
	Behind Section = iota
	// Destroy has every other destroy and replacement, whatever its origin.
	Destroy
	Conflicts
	Drift
	Inputs
	Edits
	Normalization
	// LeftAlone has the outside changes that the plan does nothing about.
	LeftAlone
	SectionCount
)

var originSections = [...]Section{
	model.Conflict: Conflicts, model.Edit: Edits, model.Input: Inputs, model.Drift: Drift, model.Normalization: Normalization,
}

// SectionOf returns the section of a diff that has a row of its own.
func SectionOf(d *model.Diff) Section {
	switch {
	case !d.Planned && d.Origin != model.Normalization:
		return LeftAlone
	case d.Destroys() && !d.Behind():
		return Destroy
	}
	return OriginSection(d)
}

// OriginSection returns the section that says where a diff came from.
func OriginSection(d *model.Diff) Section {
	if d.Behind() {
		return Behind
	}
	return originSections[d.Origin]
}

// Title is the section's heading.
func (s Section) Title() string {
	if origin := slices.Index(originSections[:], s); origin >= 0 {
		return model.Origin(origin).Heading()
	}
	return [...]string{Behind: "Branch is behind", Destroy: "Destroy", LeftAlone: "Changed outside, and left alone by an apply"}[s]
}

// Meaning says in a few words what the title means. It is empty where the title says it all.
func (s Section) Meaning() string {
	return [SectionCount]string{
		Behind:        "an apply undoes newer work",
		Conflicts:     "your edit overwrites an outside change",
		Drift:         "changed outside; an apply undoes these",
		Inputs:        "no edit; something that these read has changed",
		Edits:         "the configuration asks for these",
		Normalization: "the same value, written another way",
	}[s]
}

// Listing is the rows of one section.
type Listing struct {
	Section Section
	Rows    []Row
	// Count is the number of the rows' diffs or, under Destroy, of their objects.
	Count int
}

// KnockOns has, for a diff that has a row, the diffs that are listed under it.
type KnockOns map[int][]int

// Sections sorts diffs into the sections that have any. Each diff is either in one row or among the knock-ons:
// those that only follow a cause, and the outside changes that are lost with a destroyed object.
// What destroys an object always has a row.
func (x *Index) Sections(diffs []int) (listings []Listing, knockOns KnockOns) {
	isListed, destroyer := make([]bool, len(x.Diffs)), map[int]int{}
	for _, diff := range slices.Backward(diffs) {
		if isListed[diff] = true; x.Traits[diff].Has(Destroying) {
			destroyer[x.Objects[diff]] = diff
		}
	}
	var bySection [SectionCount][]int
	knockOns = KnockOns{}
	for _, diff := range diffs {
		d := &x.Diffs[diff]
		above, isLost := destroyer[x.Objects[diff]]
		if isLost = isLost && LostWithObject(d); !isLost {
			above = x.listedCause(diff, isListed, destroyer)
		}
		if above == None {
			bySection[SectionOf(d)] = append(bySection[SectionOf(d)], diff)
		} else {
			knockOns[above] = append(knockOns[above], diff)
		}
	}
	for section, own := range bySection {
		if len(own) > 0 {
			listings = append(listings, x.listing(Section(section), own))
		}
	}
	return listings, knockOns
}

// listedCause returns the diff that a knock-on is listed under, or None where it needs a row.
func (x *Index) listedCause(diff int, isListed []bool, destroyer map[int]int) int {
	if x.Traits[diff].Has(Destroying | Decidable) {
		return None
	}
	for _, cause := range x.Causes(diff) {
		if !isListed[cause] || x.Diffs[cause].KnockOn() {
			continue
		}
		if above, isDestroyed := destroyer[x.Objects[cause]]; isDestroyed && LostWithObject(&x.Diffs[cause]) {
			return above // the cause has no row either
		}
		return cause
	}
	return None
}

// LostWithObject reports whether a diff is an outside change that the plan does not
// undo as such, but that is lost all the same if its object is destroyed as planned.
func LostWithObject(d *model.Diff) bool {
	isDestroyed := d.Action == model.Delete || d.Action == model.Replace
	return isDestroyed && !d.Planned && !d.Event() && !d.KnockOn() && d.Origin != model.Normalization && !d.Live.Unset()
}

func (x *Index) listing(section Section, diffs []int) Listing {
	var destroying, others []int
	for _, diff := range diffs {
		if x.Traits[diff].Has(Destroying) {
			destroying = append(destroying, diff)
		} else {
			others = append(others, diff)
		}
	}
	l := Listing{Section: section, Rows: x.Rows(others), Count: len(diffs)}
	rank := func(row Row) int { return rankOf(&x.Diffs[row[0].Diffs[0]]) }
	slices.SortStableFunc(l.Rows, func(a, b Row) int { return rank(a) - rank(b) })
	destroys := x.destroyRows(destroying)
	if l.Rows = append(destroys, l.Rows...); section == Destroy {
		l.Count = len(slices.Concat(destroys...))
	}
	return l
}

// rankOf puts creates first, and last what changes nothing real.
func rankOf(d *model.Diff) int {
	switch sign := SignOf(d); {
	case sign == Add && d.Event():
		return 0
	case sign == Same && IsOverdue(d), sign != Same && !d.Noise():
		return 1
	}
	return 2
}

// IsOverdue reports whether a diff is an outside change that an earlier run saw, and that nobody has dealt with.
func IsOverdue(d *model.Diff) bool { return d.Open && !d.Since.IsZero() }

// destroyRows has a row for each destroyed object. Only instances of one block share a row, so that no name is hidden.
func (x *Index) destroyRows(destroying []int) (rows []Row) {
	var changes []Change
	for _, same := range GroupBy(destroying, x.ObjectOf) {
		changes = append(changes, Change{Reasons, same})
	}
	for _, same := range GroupBy(changes, func(c Change) model.Block { return x.Diffs[c.Diffs[0]].Address.Block() }) {
		rows = append(rows, x.fold(same)...)
	}
	return rows
}

// OtherResources returns one of the knock-ons for each resource that changes only because it follows a cause in another.
func (x *Index) OtherResources(knockOns []int, causes ...int) (others []int) {
	seen := map[int]bool{}
	for _, cause := range causes {
		seen[x.Objects[cause]] = true
	}
	for _, diff := range knockOns {
		if d := &x.Diffs[diff]; d.Planned && d.Address.Mode() == model.Managed && !seen[x.Objects[diff]] {
			others, seen[x.Objects[diff]] = append(others, diff), true
		}
	}
	return others
}
