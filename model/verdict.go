package model

// Verdict says where a diff came from. Package origin computes it once, and all else only reads it.
type Verdict struct {
	// Origin is the best guess, unless it is certain.
	Origin  Origin
	Certain bool
	// By is what proves the origin, or what the guess rests on.
	By Source
	// Or has the other origins that the evidence leaves open. A certain conflict has drift
	// here if its value has hidden parts, since the outside change may concern another part than the edit.
	// So has a certain input that overwrites an outside change.
	Or OriginSet
	// MayHideEdit is set on a knock-on whose own expression is not shown to be unedited.
	MayHideEdit bool
	// Evidence is one sentence.
	Evidence string
}

// Source is a source of evidence. Reports use its name.
type Source string

// The sources.
const (
	ByPlan      Source = "plan"
	ByCatalogue Source = "catalogue"
	ByBaseline  Source = "baseline"
	ByGit       Source = "git"
)

// MayBe reports whether the evidence allows an origin.
func (v Verdict) MayBe(origin Origin) bool { return v.Origin == origin || v.Or.Has(origin) }

// MayBeEdit reports whether the operator may have asked for the change.
func (v Verdict) MayBeEdit() bool { return v.MayBe(Edit) || v.MayBe(Conflict) || v.MayHideEdit }

// Treatment is what a verdict allows to be done with the live value.
//
//	           a rule           export           record --not-edited
//	NotAnEdit  keeps it         exports it       has nothing to do
//	Unproven   asks             needs a path:    vouches for it
//	Suspected  asks             needs a path:    needs a path:
//	AnEdit     lets it through  refuses          refuses
//
// A selection asks wherever it would treat the possible origins differently: see [Review.Choose].
type Treatment uint8

// The treatments.
const (
	NotAnEdit Treatment = iota
	// Unproven may be an edit, though only the plan speaks for one.
	Unproven
	// Suspected may be an edit, and git or the baseline speaks for one.
	Suspected
	AnEdit
)

// Treatment returns the row of that table for the diff.
func (d *Diff) Treatment() Treatment {
	guessesEdit := d.Origin.IsEdit() && d.By != ByPlan
	switch {
	case !d.Planned || !d.MayBeEdit():
		return NotAnEdit
	case d.Or == 0 && !d.MayHideEdit:
		return AnEdit
	case guessesEdit || d.Behind():
		return Suspected
	}
	return Unproven
}

// Unconfirmed reports whether the diff is called an edit only for want of any evidence.
func (d *Diff) Unconfirmed() bool {
	return d.Origin.IsEdit() && !d.Certain && d.By == ByPlan && d.MayBe(Drift) && !d.MayHideEdit
}
