package export

import (
	"bytes"
	"slices"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// recordAdopted returns an edit of the baseline, if one is needed, which says that the configuration now asks for the live values.
// State still has the old ones. Without the record, going back to those would look like drift, and a rule would swallow it.
func (r request) recordAdopted(x *draft, written []*model.Diff) *model.FileEdit {
	isNeeded := r.root.Baseline.Len() > 0 || slices.ContainsFunc(written, func(d *model.Diff) bool { return !d.Noise() })
	if len(written) == 0 || !isNeeded {
		return nil
	}
	ids, addresses := map[model.DiffID]bool{}, map[model.Address]bool{}
	for _, d := range written {
		ids[d.ID], addresses[d.Address] = true, true
	}
	recording := r.root.Recording()
	recording.Whole, recording.Only = false, func(address model.Address) bool { return addresses[address] }
	for i := range recording.Diffs {
		recording.Diffs[i].Adopted = ids[recording.Diffs[i].ID]
	}
	// The next apply may or may not be tfsift's, so both states that can follow are recorded.
	switch record, err := r.root.Store().ProposeFile(func(b *baseline.Baseline) { b.Expect(recording, false) }); {
	case err != nil:
		x.note("The baseline cannot record what is adopted, so apply it before you edit those values again: %v.", err)
	case !bytes.Equal(record.Before, record.After):
		return &record
	}
	return nil
}

// written returns the diffs whose live value the edits have put into the configuration.
// Of an attribute that was adopted in part, those count that the edited files evaluate to.
func (x *draft) written(adopters []*adopter, all edits) (diffs []*model.Diff) {
	after, err := x.evaluateWith(all.allSplices())
	if all.isEmpty() || err != nil {
		return nil
	}
	for _, ad := range adopters {
		if ad.isEmpty() && len(ad.shared) == 0 {
			continue
		}
		for _, d := range ad.Diffs {
			isEnded := func() bool { return asksLive(after.config, d) && !asksLive(x.config, d) }
			isWritten := !x.refused[ad.place()] || isEnded()
			if isWritten && !d.Sensitive() {
				diffs = append(diffs, d)
			}
		}
	}
	return diffs
}

// choosePatch picks the splices that a patch may show, and returns those of the written diffs that they end.
// The baseline in the patch must record no other, or the value that stays in the file would pass for an edit.
func (x *draft) choosePatch(written []*model.Diff) []*model.Diff {
	x.inPatch = map[*tfconfig.File][]edit.Splice{}
	var all, printable []edit.Splice
	for f, splices := range x.splices {
		some := x.printableSplices(splices)
		if len(some) < len(splices) {
			x.inPatch[f] = some
		}
		all, printable = append(all, splices...), append(printable, some...)
	}
	if len(printable) == len(all) {
		return written
	}
	whole, wholeErr := x.evaluateWith(all)
	part, partErr := x.evaluateWith(printable)
	return slices.DeleteFunc(slices.Clone(written), func(d *model.Diff) bool {
		if wholeErr != nil || partErr != nil {
			return true
		}
		attribute := model.AttributePath(d.Path.Attribute())
		isAllInPatch := isSame(part.config.Setting(d.Address, attribute).Value, whole.config.Setting(d.Address, attribute).Value)
		return !isAllInPatch && !asksLive(part.config, d)
	})
}

func asksLive(config *eval.Config, d *model.Diff) bool {
	return isSame(config.Setting(d.Address, d.Path).Value, d.Live)
}

func isSame(written, live model.Value) bool {
	if written.Unset() || live.Unset() {
		return written.Unset() && live.Unset()
	}
	return !written.HoldsUnknown() && match.Gives(written, live)
}
