package baseline

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// A new desired value is an edit, unless the expression reads an input such as a data source.
// There the baseline also records how the value is written, which only an edit changes.

func formulaPlace(f *model.Formula) place { return attributePlace(strings.Join(f.Names, "\x00")) }

// keysPlace is that of the formula of count and for_each.
var keysPlace = formulaPlace(&model.Formula{})

func formulaValue(f *model.Formula) model.Value { return model.StringValue(string(f.Digest[:])) }

// RecallFormula says whether the expression of a diff is written as it was recorded: [Unedited], [Edited],
// [StaleUnedited] where state has changed unseen since, or else [Unrecorded].
func (o *Object) RecallFormula(d *model.Diff, f *model.Formula) Fact {
	if fitting := o.fittingState(d); len(fitting) > 0 {
		return compareFormula(fitting, f)
	}
	if compareFormula(o.snapshots, f) == Unedited {
		return StaleUnedited
	}
	return Unrecorded
}

// RecallKeys is RecallFormula for an instance that has no record. Another instance of its block answers for it.
func (b *Baseline) RecallKeys(sibling model.Address, keys *model.Formula) Fact {
	if b == nil {
		return Unrecorded
	}
	return compareFormula(b.snapshots(sibling.String()), keys)
}

// HasFormulaOfKeys reports whether the instance has a record of its own on that.
func (o *Object) HasFormulaOfKeys() bool {
	return slices.ContainsFunc(o.recorded, func(s *snapshot) bool { _, has := s.formulas[keysPlace]; return has })
}

// fittingState returns the snapshots that have a diff's place as state has it, or else those that a plan left unknown there.
func (o *Object) fittingState(d *model.Diff) (fitting []*snapshot) {
	if d.Path.IsWhole() {
		return o.snapshots
	}
	if o.hasUntracedRead(d.Path) {
		return nil // a formula has the values of the resources that it reads
	}
	var unknown []*snapshot
	for _, s := range o.snapshots {
		if e, recorded := o.entryIn(s, d); recorded && e.fits(d.Previous) {
			fitting = append(fitting, s)
		} else if s.planned && o.survey(s, d.Path).top.stored == unsettled {
			unknown = append(unknown, s)
		}
	}
	if len(fitting) == 0 {
		return unknown
	}
	return fitting
}

// compareFormula needs one snapshot with the same formula to rule out an edit, and all with another to prove one.
func compareFormula(snapshots []*snapshot, f *model.Formula) Fact {
	differing := 0
	for _, s := range snapshots {
		switch recorded, listed := s.formulas[formulaPlace(f)]; {
		case !listed && s.hasFormulas, recorded == mixed:
			differing++
		case f.Partial || recorded == unsettled:
		case recorded.is(formulaValue(f)):
			return Unedited
		default:
			differing++
		}
	}
	if differing > 0 && differing == len(snapshots) {
		return Edited
	}
	return Unrecorded
}

// HeldBack reports whether the last apply left a changed input unapplied at a diff's place, and whether that gave this same value.
func (o *Object) HeldBack(d *model.Diff) (held, same bool) {
	for _, s := range o.fittingState(d) {
		if desired, listed := s.held[placeOf(d.Path)]; listed {
			isSameValue := !d.Path.IsWhole() && desired.is(d.Desired)
			held, same = true, same || isSameValue
		}
	}
	return held, same
}

// isInput goes by the verdict, or by the operator's word where inputs are held back.
func (d Decided) isInput() bool {
	isRuled := d.Ruling.Rule != nil && d.Ruling.Rule.Selector.NamesOrigin(model.Input)
	// Without a new outside change, the value in state may be a saved one, which must not pass for the old answer.
	isSelected := d.LeavesInputs && !d.Previous.Equal(d.Live)
	holdsInputs := isRuled || isSelected
	isVouched := d.Answer == model.Ignore && d.MayBe(model.Input) && holdsInputs
	keepsOutsideChange := d.Answer == model.Ignore && d.Certain && d.Or.Has(model.Drift) && !d.KnockOn()
	isByVerdict := d.isNoEdit() && d.Origin == model.Input && !keepsOutsideChange
	return isByVerdict || isVouched
}

// addFormulas notes how each expression that reads an input is written, and the changed inputs that are held back.
func (r *recorder) addFormulas(s *snapshot, side align.Side) {
	s.formulas, s.held = map[place]fingerprint{}, map[place]fingerprint{}
	var waiting []Decided
	for _, d := range r.diffs {
		isApplied := d.Applied && side == align.Desired
		isUnapplied := d.Planned && !d.Adopted && !isApplied
		if isUnapplied && d.isInput() && !d.KnockOn() {
			s.held[placeOf(d.Path)] = r.concealed(entry{asked: quickPrint(d.Desired)}, d.Desired).asked
		} else if isUnapplied && !d.isNoEdit() && !r.wasJustWorkedOut(d) {
			waiting = append(waiting, d)
		}
	}
	if r.Config == nil {
		return
	}
	declared, _ := r.Config.Declaration(r.change.Address.Block())
	s.hasFormulas = !declared.Partial
	var masks []model.Path
	if isRenewed := side == align.Desired && r.renews(); !isRenewed && !r.change.Live.Unset() {
		masks = r.masks()
	}
	for _, f := range r.Config.Formulas(r.change.Address) {
		mayHideEdit := slices.ContainsFunc(masks, func(mask model.Path) bool { return mask.IsWhole() || isRelated(&f, mask) })
		if _, isHeld := s.held[wholeObject]; len(f.Names) == 0 {
			mayHideEdit = !r.Whole && !isHeld // with targets, a new instance of the block may be missing from the plan
		}
		if f.Partial && !r.changesValue(&f, side) {
			f = asApplied(f, r.configOnState().Formulas(r.change.Address))
		}
		s.formulas[formulaPlace(&f)] = r.formulaPrint(&f, waiting, mayHideEdit)
	}
	if oldAnswersStay := r.change.DriftOnly || r.keepsOldAnswers; oldAnswersStay && len(r.snapshots) > 0 {
		for at, desired := range r.snapshots[0].held {
			isInPlan := slices.ContainsFunc(r.diffs, func(d Decided) bool { return d.Planned && placeOf(d.Path) == at })
			if !isInPlan {
				s.held[at] = desired
			}
		}
	}
}

// mayKeepOldAnswers reports whether the data sources may stay in state as they are, because all is ignored or the plan has targets.
// An answer that was held back, and that has been withdrawn since, then still counts as the old one.
func (r Recording) mayKeepOldAnswers() bool {
	isIgnored := func(d Decided) bool { return d.Planned && !d.Applied }
	needsTargets := func(d Decided) bool { return isIgnored(d) && d.Event() && d.Address.Mode() == model.Managed }
	appliesNothing := slices.ContainsFunc(r.Diffs, isIgnored) && !slices.ContainsFunc(r.Diffs, func(d Decided) bool { return d.Planned && d.Applied })
	skipsDataSources := appliesNothing || slices.ContainsFunc(r.Diffs, needsTargets)
	return r.After != Failed && r.After != Unseen && skipsDataSources
}

func isRelated(f *model.Formula, path model.Path) bool {
	_, related := f.Reach(path)
	return related
}

// formulaPrint returns the current formula if all of its edits are applied, and else the one that was recorded for the value in state.
func (r *recorder) formulaPrint(f *model.Formula, waiting []Decided, mayHideEdit bool) fingerprint {
	snapshots, isProvenEdit, hasFailed := slices.Clone(r.snapshots), false, false
	for _, d := range waiting {
		if isRelated(f, d.Path) {
			mayHideEdit = true
			isProvenEdit = isProvenEdit || d.Treatment() == model.AnEdit || d.Answer == model.Accept
			hasFailed = hasFailed || r.storedFailure(d)
			fitting := r.fittingState(d.Diff)
			snapshots = slices.DeleteFunc(snapshots, func(s *snapshot) bool { return !slices.Contains(fitting, s) })
		}
	}
	if !mayHideEdit {
		return r.currentPrint(f)
	}
	if hasFailed {
		snapshots = r.beforeApply()
	}
	for _, s := range slices.Backward(snapshots) {
		recorded := s.formulas[formulaPlace(f)]
		if hidesProvenEdit := isProvenEdit && recorded.is(formulaValue(f)); recorded != unsettled && !hidesProvenEdit {
			return recorded
		}
	}
	if isProvenEdit || hasFailed {
		return mixed
	}
	return unsettled
}

func (r *recorder) currentPrint(f *model.Formula) fingerprint {
	if f.Partial {
		return unsettled
	}
	current := quickPrint(formulaValue(f))
	if f.Secret {
		return current.concealed(r.salt)
	}
	if len(f.Names) == 0 {
		return current
	}
	return r.concealed(entry{asked: current}, r.change.Live.Get(f.Names[0]), r.change.Desired.Get(f.Names[0])).asked
}

// changesValue reports whether the snapshot is to have a value that the formula has yet to give.
func (r *recorder) changesValue(f *model.Formula, side align.Side) bool {
	return side == align.Desired && r.applies(func(d Decided) bool { return d.Path.IsWhole() || isRelated(f, d.Path) })
}

// asApplied returns a formula with the values that state has for the resources that it reads. While kept drift
// would replace one of those, its id is unknown in every plan, and the formula could never be recorded.
func asApplied(f model.Formula, onState []model.Formula) model.Formula {
	for _, applied := range onState {
		if slices.Equal(applied.Names, f.Names) {
			return applied
		}
	}
	return f
}
