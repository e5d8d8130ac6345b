package export

import (
	"bytes"
	"slices"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// recordAdopted adds an edit of the baseline, which says that the configuration now asks for the live values.
// State still has the old ones. Without the record, going back to those would look like drift, and a rule would swallow it.
func (r request) recordAdopted(x *draft, written []*model.Diff) {
	isNeeded := r.root.Baseline.Len() > 0 || slices.ContainsFunc(written, func(d *model.Diff) bool { return !d.Noise() })
	if len(written) == 0 || !isNeeded {
		return
	}
	ids, addresses := map[model.DiffID]bool{}, map[model.Address]bool{}
	for _, d := range written {
		ids[d.ID], addresses[d.Address] = true, true
	}
	recording, plan := persist.Recording(r.root, rules.NewSet()), *r.root.Plan
	plan.Changes = slices.DeleteFunc(slices.Clone(plan.Changes), func(c model.Change) bool { return !addresses[c.Address] })
	recording.Plan = &plan
	for i := range recording.Diffs {
		recording.Diffs[i].Adopted = ids[recording.Diffs[i].ID]
	}
	// The next apply may or may not be tfsift's, so both states that can follow are recorded.
	switch record, err := r.root.Store().ProposeFile(func(b *baseline.Baseline) { b.Expect(recording) }); {
	case err != nil:
		x.note("The baseline cannot record what is adopted, so apply it before you edit those values again: %v.", err)
	case !bytes.Equal(record.Before, record.After):
		x.baseline = &record
	}
}

// written returns the diffs whose live value the edits have put into the configuration.
// Of an attribute that was adopted in part, those count that the edited files evaluate to.
func (x *draft) written(adopters []*adopter, all edits) (diffs []*model.Diff) {
	after, err := x.evaluateWith(all.allSplices())
	if all.isEmpty() || err != nil {
		return nil
	}
	for _, ad := range adopters {
		isWhole := !x.refused[ad.place()]
		for _, d := range ad.Diffs {
			if ad.isEmpty() && len(ad.shared) == 0 || d.Sensitive() {
				continue
			}
			if isWhole || isSame(after.config.Setting(d.Address, d.Path).Value, d.Live) && !isSame(x.config.Setting(d.Address, d.Path).Value, d.Live) {
				diffs = append(diffs, d)
			}
		}
	}
	return diffs
}

func isSame(written, live model.Value) bool {
	if written.Unset() || live.Unset() {
		return written.Unset() && live.Unset()
	}
	return !written.HoldsUnknown() && match.Gives(written, live)
}
