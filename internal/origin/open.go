package origin

import (
	"slices"
	"time"

	"github.com/sourcegraph/conc/iter"
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// withOpenChanges returns the plan's changes, and one for each unchanged object in which the baseline shows an open outside change.
func (in Input) withOpenChanges(aligner *align.Aligner) []model.Change {
	candidates := slices.DeleteFunc(slices.Clone(in.Plan.Unchanged), func(a model.Address) bool { return !in.Baseline.MayHaveOpenChanges(a) })
	open := iter.Map(candidates, func(address *model.Address) []model.Change {
		if change, known := in.Plan.UnchangedObject(*address); known && len(in.Baseline.Of(aligner, &change).OpenChanges()) > 0 {
			return []model.Change{change}
		}
		return nil
	})
	return append(slices.Clip(in.Plan.Changes), slices.Concat(open...)...)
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
	isAdopted := r.adopts(f.Path) && (f.setting.Value.Equal(f.Live) || r.givesLiveValue(f.attributePath()))
	f.DealtWith = isAdopted || f.ignored() || r.record.DealtWith(&f.Diff)
	isNewAttribute := f.providerOnly() && f.Previous.Unset()
	f.Open = !f.DealtWith && !isNewAttribute && !r.isSettled(f.Path)
	f.MarksContent = f.Open && r.marksContent(f.Path)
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
	if r.change.DriftOnly || twin.Has(r.change.Address, path.Attribute()) {
		return false
	}
	return r.setting(r.change.Address, path).Presence == model.Written || r.givesLiveValue(model.AttributePath(path.Attribute()))
}

// givesLiveValue reports whether the configuration gives a whole attribute its live value.
// The parts of a text that a data source renders have no setting of their own.
func (r *resource) givesLiveValue(attribute model.Path) bool {
	setting := r.setting(r.change.Address, attribute)
	return setting.Presence == model.Written && setting.Value.Equal(r.change.Live.Get(attribute.Attribute()))
}

// openDiffs returns the outside changes that an earlier apply saved into state, and that nobody has dealt with.
func (r *resource) openDiffs() (diffs []model.Diff) {
	for _, open := range r.record.OpenChanges() {
		isShown := slices.ContainsFunc(r.attributes, func(f *finding) bool {
			isPlannedPart := f.Planned && open.Path.Covers(f.Path)
			return f.Path.Covers(open.Path) || isPlannedPart
		})
		isListed := slices.ContainsFunc(diffs, func(d model.Diff) bool { return d.Path.Covers(open.Path) })
		isExplained := open.IsUnseen() && !r.isLeftToServer(open.Path)
		if isShown || isListed || isExplained || r.isSettled(open.Path) || r.isManagedElsewhere(open) {
			continue
		}
		d := r.newFinding(open.Path, align.Triple{open.Live, open.Live, open.Live}, r.Shape(r.change).At(open.Path)).Diff
		d.Planned, d.Open, d.Since, d.Saved = false, true, open.Since, open.Direction
		d.Source, d.MarksContent = r.setting(d.Address, d.Path).Source, r.marksContent(d.Path)
		what := map[model.Direction]string{model.Added: "Added", model.Changed: "Changed", model.Removed: "Something in it was removed"}[d.Saved]
		d.Verdict = by(model.ByBaseline, certain(model.Drift, what+" outside Terraform, and an apply saved that into state."+firstSeen(d.Since)))
		if open.IsUnseen() {
			d.Verdict = by(model.ByBaseline, uncertain(model.Drift, "The configuration does not set it, and a plain apply or refresh has saved a new value into state."+firstSeen(d.Since)))
		}
		d.Hint = "It stays open until it is reverted, written into the configuration, covered by a rule, or marked with `tfsift record --not-edited`."
		for _, f := range r.attributes {
			if f.overwritesContent && !f.ownOrigin && f.hasSignAt(open.Path) {
				d.CausedBy = append(d.CausedBy, f.ID)
			}
		}
		diffs = append(diffs, d)
	}
	return diffs
}

// isLeftToServer reports whether neither an edit nor a mere write of the object can have changed an attribute.
func (r *resource) isLeftToServer(path model.Path) bool {
	isUnwritten := r.isDeclared(r.change.Address) && r.setting(r.change.Address, path).Presence == model.NotWritten
	return isUnwritten && !writeMarkName.MatchString(path.Attribute())
}

// isManagedElsewhere reports whether all that was added has a resource of its own by now.
func (r *resource) isManagedElsewhere(open baseline.OpenChange) bool {
	isUnmanaged := func(item model.Value) bool {
		return len(r.children().managing(r.change, open.Path.Attribute(), item, align.Live)) == 0
	}
	if open.IsUnseen() && open.Live.Kind() == model.List {
		isNew := func(item model.Value) bool { return !slices.ContainsFunc(open.Previous.Items(), item.Equal) }
		return !slices.ContainsFunc(slices.DeleteFunc(slices.Clone(open.Live.Items()), isNew), isUnmanaged)
	}
	mayBeCopy := open.Direction == model.Added || open.IsUnseen()
	return mayBeCopy && !isUnmanaged(open.Live)
}
