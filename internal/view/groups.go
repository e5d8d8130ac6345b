package view

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Origin returns the origin whose colour the section has.
func (s Section) Origin() model.Origin {
	return model.Origin(max(slices.Index(originSections[:], s), 0))
}

// Band orders the diffs of one section by how much they need attention.
type Band uint8

// The bands.
const (
	Urgent      Band = iota // destroys something, may hide an edit, or a rule asks about it
	Usual                   // the plan makes the change
	Unplanned               // the plan does nothing about it
	Proven                  // normalization that is certain
	NullOrEmpty             // the commonest normalization, which is one line for the plan
	BandCount
)

// Group is the diffs of one section, but for the knock-ons that are listed under their cause.
type Group struct {
	Section Section
	// Count is the number of diffs to decide on.
	Count int
	Bands [BandCount][]int
}

// Nest puts each knock-on under the first of its causes that is among diffs and together with it. It returns the other diffs.
func (x *Index) Nest(diffs []int, together func(cause, knockOn int) bool) (tops []int, knockOns KnockOns) {
	among := make([]bool, len(x.Diffs))
	for _, diff := range diffs {
		among[diff] = !x.Diffs[diff].KnockOn()
	}
	tops, knockOns = make([]int, 0, len(diffs)), KnockOns{}
	for _, diff := range diffs {
		causes := x.Diffs[diff].CausedBy
		at := slices.IndexFunc(causes, func(id model.DiffID) bool {
			cause, found := x.Positions[id]
			return found && among[cause] && together(cause, diff)
		})
		if at < 0 {
			tops = append(tops, diff)
		} else {
			cause := x.Positions[causes[at]]
			knockOns[cause] = append(knockOns[cause], diff)
		}
	}
	return tops, knockOns
}

// Groups sorts diffs into the sections that have any.
func (x *Index) Groups(diffs []int) (groups []Group, knockOns KnockOns) {
	// What a replacement resets goes with it, whatever its own origin is.
	tops, knockOns := x.Nest(diffs, func(cause, knockOn int) bool {
		return OriginSection(&x.Diffs[cause]) == OriginSection(&x.Diffs[knockOn]) || x.Traits[knockOn].Has(Following) && isReset(&x.Diffs[knockOn])
	})
	var bySection [SectionCount]*Group
	for _, diff := range tops {
		section := OriginSection(&x.Diffs[diff])
		if bySection[section] == nil {
			bySection[section] = &Group{Section: section}
		}
		group, band := bySection[section], x.BandOf(diff, knockOns)
		group.Bands[band] = append(group.Bands[band], diff)
		group.Count += x.CountDecidable([]int{diff}, knockOns)
	}
	for _, section := range append([]Section{Behind}, originSections[:]...) {
		if group := bySection[section]; group != nil {
			groups = append(groups, *group)
		}
	}
	return groups, knockOns
}

// BandOf ranks a diff together with its knock-ons.
func (x *Index) BandOf(diff int, knockOns KnockOns) Band {
	d, band := &x.Diffs[diff], x.ownBand(diff)
	for _, knockOn := range knockOns[diff] {
		if own := x.ownBand(knockOn); own < Proven {
			band = min(band, own)
		}
	}
	if band == Proven && !d.Sensitive() && d.Previous.Empty() && d.Live.Empty() && d.Desired.Empty() {
		return NullOrEmpty
	}
	return band
}

func (x *Index) ownBand(diff int) Band {
	switch d := &x.Diffs[diff]; {
	case d.Destroys(), d.Planned && d.Ruling.Standing == model.Asks, d.MayHideEdit:
		return Urgent
	case d.Noise():
		return Proven
	case d.Planned, x.GoesWithObject(diff):
		return Usual
	}
	return Unplanned
}

// GoesWithObject reports whether a diff is an outside change that the plan does not
// undo as such, but that is lost all the same because its object is destroyed.
func (x *Index) GoesWithObject(diff int) bool {
	d := &x.Diffs[diff]
	return !d.Planned && !d.Event() && d.Action == model.Delete && d.Origin != model.Normalization && !d.Live.Unset()
}

// CountDecidable counts the diffs to decide on, among diffs and their knock-ons.
func (x *Index) CountDecidable(diffs []int, knockOns KnockOns) (count int) {
	for _, diff := range diffs {
		if x.Traits[diff].Has(Decidable) {
			count++
		}
		count += x.CountDecidable(knockOns[diff], nil)
	}
	return count
}

// Title heads n diffs of a band that needs little attention.
func (b Band) Title(n int) string {
	switch b {
	case Unplanned:
		return "Not in the plan: " + phrase.Count(n, "diff") + " that an apply leaves alone"
	case NullOrEmpty:
		return "Null against empty: " + phrase.Count(n, "attribute")
	}
	return "Proven to mean the same: " + phrase.Count(n, "diff")
}
