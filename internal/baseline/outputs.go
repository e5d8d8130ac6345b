package baseline

import (
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// outputRecord is what the baseline has on an output that reads an input. A plan does not show the values of unchanged outputs.
type outputRecord struct {
	Formula fingerprint `json:"formula,omitempty"`
	// Held is the value in state, where a changed input was held back. The data source's old answer no longer gives it.
	Held fingerprint `json:"held,omitempty"`
}

// awaited is the formula of an output that reads what its apply has yet to work out.
const awaited fingerprint = "w"

func (o outputRecord) isOpen() bool { return o.Formula == unsettled || o.Formula == awaited }

// RecallOutput returns [Edited] if an output's expression has changed. If not, it returns [Unedited] where the output was held
// at its value in state, and else [StaleUnedited]. A file may be out of date, so only state proves an edit. The baseline may be nil.
func (b *Baseline) RecallOutput(d *model.Diff, f *model.Formula) Fact {
	if b == nil || f.Partial {
		return Unrecorded
	}
	switch recorded, listed := b.Outputs[attributePlace(d.Address.String())]; {
	case recorded.Formula.is(formulaValue(f)) && recorded.Held.is(d.Previous):
		return Unedited
	case !b.Whole, !b.isInState, listed && recorded.isOpen():
		return Unrecorded
	case recorded.Formula.is(formulaValue(f)):
		return StaleUnedited
	}
	return Edited
}

// noteOutputs takes the outputs from a whole plan. A read-back plans none, and only settles those that its apply has worked out.
func (b *Baseline) noteOutputs(r Recording, decided map[model.Address][]Decided, configOnState func() model.Config) {
	if r.Config == nil || r.Plan.Outline == nil {
		return
	}
	old, isWhole := b.Outputs, r.Only == nil && r.Whole
	if isWhole {
		b.Outputs = map[place]outputRecord{}
	}
	for name := range r.Plan.Outline.Outputs {
		address := model.OutputAddress(name)
		at := attributePlace(address.String())
		wasAwaited := old[at].Formula == awaited
		if wasAwaited {
			old[at] = outputRecord{}
		}
		if isWorkedOut := wasAwaited && r.After == Succeeded; !isWhole && !isWorkedOut {
			continue
		}
		var diffs []Decided
		if isWhole {
			diffs = decided[address]
		}
		isApplied := slices.ContainsFunc(diffs, func(d Decided) bool { return d.Applied })
		for _, f := range r.Config.Formulas(address) {
			if f.Partial && !isApplied {
				f = asApplied(f, configOnState().Formulas(address))
			}
			b.Outputs[at] = b.recordOutput(&f, diffs, old[at])
		}
	}
}

func (b *Baseline) recordOutput(f *model.Formula, diffs []Decided, old outputRecord) (recorded outputRecord) {
	if !f.Partial {
		recorded.Formula = b.printOf(formulaValue(f), f.Secret)
	}
	for _, d := range diffs {
		switch {
		case d.Applied:
			recorded.Formula = cmp.Or(recorded.Formula, awaited)
		case d.isInput() && !d.KnockOn():
			recorded.Held = b.printOf(d.Previous, f.Secret)
		case d.Treatment() == model.AnEdit && !d.KnockOn():
			return outputRecord{Formula: mixed}
		case !d.isNoEdit():
			return old
		}
	}
	return recorded
}

// creditOutputs notes which apply has edited each output, in the form of a destroyed object's record, which lapses by itself.
// As with an object, an apply that finds the output in step takes it over. Nobody can be behind the first apply, so that needs no records.
func (b *Baseline) creditOutputs(r Recording, decided map[model.Address][]Decided, this applyKey) {
	if r.Checkout == nil || r.Plan.Outline == nil || len(b.Objects) == 0 {
		return
	}
	credit := encode(goneBy(this))
	isAppliedEdit := func(d Decided) bool { return d.Applied && d.waits() }
	for address, diffs := range decided {
		if address.Mode() == model.Output && slices.ContainsFunc(diffs, isAppliedEdit) {
			b.Objects[address.String()] = credit
		}
	}
	if mayTakeOver := r.Only == nil && r.Whole && r.After != Unseen && !r.Checkout.hasWorkInProgress(); !mayTakeOver {
		return
	}
	isLacking := func(earlier *model.Apply) bool { return !r.Checkout.Contains(earlier) }
	for name := range r.Plan.Outline.Outputs {
		address := model.OutputAddress(name)
		output := b.Of(r.Aligner, &model.Change{Address: address})
		if !slices.ContainsFunc(decided[address], Decided.waits) && slices.ContainsFunc(output.AppliedBy(), isLacking) {
			b.Objects[address.String()] = credit
		}
	}
}
