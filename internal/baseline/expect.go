package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// Expect notes each state that a checked plan can lead to: it is never applied, it fails or is killed
// before it reaches an object, or it succeeds. So nothing has to be written after the apply.
func (b *Baseline) Expect(r Recording) {
	b.update(r, r.View, func(t transition) []placed { return t.outcomes(true) })
}

// ExpectInState is [Baseline.Expect] for a plan that itself stores the baseline, and returns what it is to store.
func (b *Baseline) ExpectInState(r Recording) string {
	b.update(r, r.View, func(t transition) []placed { return t.outcomes(false) })
	return b.EncodeForState()
}

// outcomes returns the snapshots of an instance in the order in which an apply passes them. An
// apply refreshes at least what it changes. It may leave the rest of state as it was reviewed.
func (t transition) outcomes(mayNeverStart bool) (all []placed) {
	t.reached = saved
	applies := func(matches func(Decided) bool) bool {
		return slices.ContainsFunc(t.diffs, func(d Decided) bool { return d.Applied && matches(d) })
	}
	moves := applies(func(d Decided) bool { return d.Action == model.Move })
	changes := applies(func(d Decided) bool { return d.Action != model.Move && d.Action != model.Import })
	from, to := addressInState(t.was), addressInState(t.was)
	if moves {
		to = t.was.Address.String()
	}
	drifted := !t.was.Previous.Equal(t.was.Live)
	if mayNeverStart || !changes {
		all = placeAt(from, t.snapshots()...)
	}
	if drifted || moves || changes && !mayNeverStart {
		all = append(all, placeAt(to, t.leaving(t.was.Live, t.was.Action).snapshots()...)...)
	}
	if !changes {
		return all
	}
	result, err := t.now.Aligner.Merge(t.was, t.ignored())
	if err != nil {
		return all // no plan passes the check with values that cannot be combined
	}
	done := t.leaving(result, model.Update)
	done.reached, done.foreseen = applied, true
	return append(all, placeAt(to, done.snapshots()...)...)
}

// leaving returns the transition to a state and an object that both have the given value.
func (t transition) leaving(value model.Value, action model.Action) transition {
	after := *t.was
	after.Previous, after.Live, after.Action = value, value, action
	t.is = &after
	return t
}

func (t transition) ignored() func(model.DiffID) bool {
	ids := map[model.DiffID]bool{}
	for _, d := range t.diffs {
		ids[d.ID] = !d.Applied
	}
	return func(id model.DiffID) bool { return ids[id] }
}
