package origin

import (
	"slices"
	"time"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// withOpenChanges returns the plan's changes, and one for each unchanged object in which the baseline keeps an outside change open.
func (in Input) withOpenChanges() []model.Change {
	changes := slices.Clip(in.Plan.Changes)
	for _, address := range in.Plan.Unchanged {
		if !in.Baseline.HasOpenChanges(address) {
			continue
		}
		if change, known := in.Plan.UnchangedObject(address); known {
			changes = append(changes, change)
		}
	}
	return changes
}

// noteAge says of an outside change since when it is known, and whether it still needs dealing with.
func (f *finding) noteAge() {
	onlyFollows := f.KnockOn() && !f.overwritesContent
	isOutsideChange := f.Origin == model.Drift || f.Origin == model.Conflict
	if onlyFollows || f.Bookkeeping || !isOutsideChange {
		return
	}
	r := f.resource
	f.Since = r.record.Since(&f.Diff)
	f.Evidence += firstSeen(f.Since)
	if f.Planned || f.node == nil {
		return
	}
	f.DealtWith = r.record.DealtWith(&f.Diff)
	isNewAttribute := f.providerOnly() && f.Previous.Unset()
	f.Open = !f.DealtWith && !isNewAttribute && !r.isSettled(f.Path)
}

func firstSeen(since time.Time) string {
	if since.IsZero() {
		return ""
	}
	return " It was first seen on " + since.Format(time.DateOnly) + "."
}

// isSettled reports whether the configuration deals with a place that the plan leaves alone, by ignore_changes or by asking for the live value.
func (r *resource) isSettled(path model.Path) bool { return r.adopts(path) || r.ignores(path) }

func (r *resource) adopts(path model.Path) bool {
	return r.setting(r.change.Address, path).Presence == model.Written && !twin.Has(r.change.Address, path.Attribute()) && !r.change.DriftOnly
}

// openDiffs returns the outside changes that an earlier apply saved into state, and that nobody has dealt with.
func (r *resource) openDiffs() (diffs []model.Diff) {
	for _, open := range r.record.OpenChanges() {
		isShown := slices.ContainsFunc(r.attributes, func(f *finding) bool {
			isPlannedPart := f.Planned && open.Path.Covers(f.Path)
			return f.Path.Covers(open.Path) || isPlannedPart
		})
		isListed := slices.ContainsFunc(diffs, func(d model.Diff) bool { return d.Path.Covers(open.Path) })
		if isShown || isListed || r.isSettled(open.Path) || r.isManagedElsewhere(open) {
			continue
		}
		d := r.newFinding(open.Path, align.Triple{open.Live, open.Live, open.Live}, r.Shape(r.change).At(open.Path)).Diff
		d.Planned, d.Open, d.Since, d.Saved = false, true, open.Since, open.Direction
		d.Source = r.setting(d.Address, d.Path).Source
		what := map[model.Direction]string{model.Added: "Added", model.Changed: "Changed", model.Removed: "Something in it was removed"}[d.Saved]
		d.Verdict = by(model.ByBaseline, certain(model.Drift, what+" outside Terraform, and an apply saved that into state."+firstSeen(d.Since)))
		d.Hint = "It stays open until it is reverted, written into the configuration, covered by a rule, or marked with `tfsift record --not-edited`."
		diffs = append(diffs, d)
	}
	return diffs
}

// isManagedElsewhere reports whether an item that was added outside has since got a resource of its own.
func (r *resource) isManagedElsewhere(open baseline.OpenChange) bool {
	return open.Direction == model.Added && len(r.children().managing(r.change, open.Path.Attribute(), open.Live, align.Live)) > 0
}
