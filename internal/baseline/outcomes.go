package baseline

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// recorder makes the new snapshots of one instance. Its Object has the old ones.
type recorder struct {
	*Object
	*Recording
	salt string
	// this is the apply that is being recorded, if any.
	this            applyKey
	diffs           []Decided
	secrets         secretTexts
	lostCopies      []Copy
	awaitedKeys     map[ReadValue]bool
	keepsOldAnswers bool
	isCrowded       bool
	configOnState   func() model.Config
	// wasAppliedPlainly is set where the engine alone has applied this checkout to the object.
	wasAppliedPlainly bool
	// unchanged is the object as it was before an apply that has just failed.
	unchanged *Object
}

// asReviewed returns the snapshots of the object as state has it.
func (r *recorder) asReviewed() []*snapshot {
	switch {
	case r.change.Previous.Unset():
		return r.missingObject()
	case r.change.Live.Unset():
		return r.deletedObject()
	}
	return []*snapshot{r.object(r.change.Previous, align.Previous)}
}

// refreshed returns them as they are once an apply has saved what its refresh found.
func (r *recorder) refreshed() []*snapshot {
	if r.hasLostItsBlock() {
		return []*snapshot{goneBy(r.changedBy()...)}
	}
	if r.change.Live.Unset() {
		return r.missingObject()
	}
	s := r.object(r.change.Live, align.Live)
	if r.applies(func(d Decided) bool { return d.Action == model.Move || d.Action == model.Import }) {
		s.by = r.changedBy() // a checkout that lacks it would destroy the object at its new address
	}
	return []*snapshot{s}
}

// outcomes returns the snapshots of an instance in the order in which an apply passes them.
// An apply refreshes at least what it changes. With targets, it may leave the rest of state as it was reviewed.
func (r *recorder) outcomes(started bool) (all []placed) {
	moves := r.applies(func(d Decided) bool { return d.Action == model.Move })
	changes := r.applies(func(d Decided) bool { return d.Action != model.Move && d.Action != model.Import })
	from, to := addressInState(r.change), addressInState(r.change)
	if moves {
		to = r.change.Address.String()
	}
	imports := r.applies(func(d Decided) bool { return d.Action == model.Import })
	isReached := moves || imports || changes
	isRefreshed := started && isReached
	if !isRefreshed {
		all = placeAt(from, r.asReviewed()...)
	}
	if moves {
		// A checkout that lacks the move would create the object again at its old address.
		all = append(all, placed{from, goneBy(r.changedBy()...)})
	}
	if isRefreshed || moves || imports || !r.change.Previous.Equal(r.change.Live) {
		all = append(all, placeAt(to, r.refreshed()...)...)
	}
	if changes {
		all = append(all, placeAt(to, r.result()...)...)
	}
	return all
}

func (r *recorder) applies(matches func(Decided) bool) bool {
	return slices.ContainsFunc(r.diffs, func(d Decided) bool { return d.Planned && d.Applied && matches(d) })
}

// result returns the snapshot of what the plan leaves if it succeeds.
func (r *recorder) result() []*snapshot {
	if r.change.Action == model.Delete || r.change.Action == model.Forget {
		return []*snapshot{{id: absent, missing: true, planned: true, by: r.changedBy()}}
	}
	ignored := map[model.DiffID]bool{}
	for _, d := range r.diffs {
		ignored[d.ID] = !d.Applied
	}
	merged, err := r.aligner.Merge(r.change, func(id model.DiffID) bool { return ignored[id] })
	if err != nil {
		return nil // no plan passes the check with values that cannot be combined
	}
	s := r.object(withSortedSets(merged, r.aligner.Shape(r.change)), align.Desired)
	s.planned, s.renewed, s.by = true, r.renews(), r.changedBy()
	return []*snapshot{s}
}

// withSortedSets puts the sets of strings in a merged value into the order in which state has them.
func withSortedSets(v model.Value, shape *model.Shape) model.Value {
	if shape == nil || v.Len() == 0 || v.Sensitive() {
		return v
	}
	if v.Kind() == model.Map {
		entries := slices.Clone(v.Entries())
		for i, e := range entries {
			entries[i].Value = withSortedSets(e.Value, shape.Member(model.Step{Kind: model.FieldStep, Name: e.Key}))
		}
		return model.MapValue(entries...)
	}
	items := slices.Clone(v.Items())
	for i, item := range items {
		items[i] = withSortedSets(item, shape.Element)
	}
	if shape.Is(model.SetForm) && items[0].Kind() == model.String {
		slices.SortStableFunc(items, func(a, b model.Value) int { return strings.Compare(a.Reveal(), b.Reveal()) })
	}
	return model.ListValue(items...)
}

func (r *recorder) renews() bool {
	return r.applies(func(d Decided) bool { return d.Replaces() || d.Action == model.Create })
}

// changedBy returns the applies that an object is put down to once this one has changed it.
func (r *recorder) changedBy() []applyKey {
	mayKeepNewerWork := slices.ContainsFunc(r.diffs, func(d Decided) bool { return d.waits() && !d.Applied })
	return append(slices.DeleteFunc(slices.Clone(r.by()), func(key applyKey) bool {
		earlier := r.baseline.apply(key)
		return !mayKeepNewerWork || earlier == nil || r.Checkout == nil || !r.Checkout.IsBehind(earlier, r.baseline.LastApply(), true)
	}), r.this)
}

// owner returns the applies that an unchanged object is put down to. A checkout that finds it in
// step takes it over, unless it contains them anyway. So a squash raises no question later. `tfsift record` takes over nothing.
func (r *recorder) owner() []applyKey {
	if r.wasAppliedPlainly || r.adopts() {
		return r.changedBy()
	}
	if r.Checkout == nil || r.After == Unseen || r.Checkout.hasWorkInProgress() || r.waits() || r.change.DriftOnly {
		return r.by()
	}
	isLacking := func(earlier *model.Apply) bool { return !r.Checkout.Contains(earlier) }
	if earlier := r.AppliedBy(); len(earlier) > 0 && !slices.ContainsFunc(earlier, isLacking) && !r.asksForNewValue() {
		return r.by()
	}
	return []applyKey{r.this}
}

func (r *recorder) waits() bool { return slices.ContainsFunc(r.diffs, Decided.waits) }

// asksForNewValue reports whether the configuration has been edited to ask for what the object has already: a hotfix was adopted, or a plain apply shipped the edit.
func (r *recorder) asksForNewValue() bool {
	last := r.snapshots[len(r.snapshots)-1]
	return r.Config != nil && slices.ContainsFunc(r.change.Desired.Entries(), func(attribute model.Entry) bool {
		recorded, listed := last.leaves[attributePlace(attribute.Key)]
		staysBlank := !listed && attribute.Value.Empty()
		if staysBlank || attribute.Value.HoldsUnknown() || r.isReadOnly(attribute.Key) || recorded.asked.is(attribute.Value) {
			return false
		}
		path := model.AttributePath(attribute.Key)
		return !r.mayBeMasked(path) && r.Config.Setting(r.change.Address, path).Presence == model.Written
	})
}

// goneBy returns the snapshot of an address that the given applies have left without an object.
func goneBy(applies ...applyKey) *snapshot { return &snapshot{id: absent, missing: true, by: applies} }
