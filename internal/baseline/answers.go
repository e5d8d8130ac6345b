package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// A list or document has one formula for all its parts. Where that is edited, the old answers in state tell which parts only
// follow a data source. But a plain refresh stores a new answer and applies nothing, so the baseline notes the applied ones.

// HasApplied reports whether all that reads an input was last applied with the given answer, or is recorded as held back from it. The baseline may be nil.
func (b *Baseline) HasApplied(input model.InputRead, answer model.Value) bool {
	return b != nil && b.AppliedAnswers[attributePlace(input.Source)].is(answer)
}

// noteAnswers takes them from a whole plan. It leaves out each answer that may still wait somewhere, with no record of that.
func (b *Baseline) noteAnswers(r Recording, changes []*model.Change, decided map[model.Address][]Decided) {
	if r.Config == nil || r.Only != nil || !r.Whole {
		return
	}
	inputs, waiting := map[string]model.InputRead{}, map[string]bool{}
	for _, change := range changes {
		for _, f := range r.Config.Formulas(change.Address) {
			waits := slices.ContainsFunc(decided[change.Address], func(d Decided) bool {
				isRecorded := d.isNoEdit() && !d.KnockOn() && !d.Desired.HoldsUnknown()
				return d.Planned && !d.Applied && d.MayBe(model.Input) && !isRecorded && isRelated(&f, d.Path)
			})
			for _, input := range f.Inputs {
				waiting[input.Source] = waiting[input.Source] || waits
				if input.Kind == model.DataSource && !f.Split {
					inputs[input.Source] = input
				}
			}
		}
	}
	b.AppliedAnswers = map[place]fingerprint{}
	for source, input := range inputs {
		answer := credential.Mark(source, r.Plan.Secrets.Mark(r.Plan.Answer(input)))
		if !waiting[source] && !answer.Unset() {
			b.AppliedAnswers[attributePlace(source)] = b.printOf(answer, false)
		}
	}
}
