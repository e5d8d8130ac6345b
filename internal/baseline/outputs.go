package baseline

import "github.com/tfsift/tfsift/model"

// An output has no record of its own, because state's old answers show whether a data source has changed it.
// They no longer do once an apply has stored the new answer and held the output back, so only that is recorded.

// heldOutput stands for an output's expression together with its value in state.
func heldOutput(d *model.Diff, f *model.Formula) model.Value {
	stored := d.Previous.Digest()
	return model.StringValue(string(f.Digest[:]) + string(stored[:]))
}

// RecallOutput returns [Unedited] for an output that is as it was when a changed input was held back there,
// and [Edited] where it is sure that none was. A file may be out of date, so only state can be sure. The baseline may be nil.
func (b *Baseline) RecallOutput(d *model.Diff, f *model.Formula) Memory {
	switch {
	case b == nil || f.Partial:
		return Unrecorded
	case b.HeldOutputs[attributePlace(d.Address.String())].is(heldOutput(d, f)):
		return Unedited
	case b.Whole && b.isInState:
		return Edited
	}
	return Unrecorded
}

// noteHeldOutputs passes over a read-back, which plans no output.
func (b *Baseline) noteHeldOutputs(r Recording) {
	if r.Config == nil || r.Only != nil {
		return
	}
	if r.Whole || b.HeldOutputs == nil {
		b.HeldOutputs = map[place]fingerprint{}
	}
	for _, d := range r.Diffs {
		isHeld := d.Address.Mode() == model.Output && !d.Applied && !d.KnockOn() && d.isInput()
		if !isHeld {
			continue
		}
		for _, f := range r.Config.Formulas(d.Address) {
			held := quickPrint(heldOutput(d.Diff, &f))
			if f.Secret || d.Previous.HoldsSecret() || d.Previous.HoldsCredential() {
				held = held.concealed(b.salt)
			}
			b.HeldOutputs[attributePlace(d.Address.String())] = held
		}
	}
}
