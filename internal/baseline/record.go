package baseline

import (
	"cmp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// View is a plan, with what is needed to tell what it asks for.
type View struct {
	Plan    *model.Plan
	Aligner *align.Aligner
	// Config may be nil.
	Config model.Config
}

// Decided is a diff with what became of it.
type Decided struct {
	*model.Diff
	// Applied is set where the diff went, or is about to go, to the engine.
	Applied bool
	// Adopted is set where the configuration has been edited since, to ask for the live value.
	Adopted bool
	// Answer is the operator's word on a diff that may be an edit: Accept if it is one, and Ignore if it is none.
	Answer model.Decision
}

// MayBeEdit is false where the verdict or the operator says that the diff is no edit.
func (d Decided) MayBeEdit() bool {
	if d.KnockOn() {
		return !d.revertsToPrevious()
	}
	return d.Treatment() != model.NotAnEdit && (d.Answer != model.Ignore || d.Behind())
}

// revertsToPrevious is true of a knock-on that has drifted along with its cause, as tags_all does with tags.
func (d Decided) revertsToPrevious() bool {
	return d.Origin == model.Drift && d.Previous.Equal(d.Desired)
}

// Recording is a reviewed plan that the baseline is to learn from.
type Recording struct {
	View
	// Diffs has one for each diff of the plan.
	Diffs []Decided
	// Rules says which attributes to record, besides those that are recorded already. Nil is all of them.
	Rules *rules.Set
	// Reviewed is the baseline that the plan was reviewed with, if that is not the one being changed.
	Reviewed *Baseline
}

// Record notes state as the plan found it. Nothing has been applied. With rules, it leaves other instances alone.
func (b *Baseline) Record(r Recording) {
	b.update(r, r.View, func(t transition) []placed {
		if r.Rules != nil && len(r.Rules.Reaching(t.is.Address)) == 0 {
			return t.unchanged()
		}
		return placeAt(addressInState(t.is), t.snapshots()...)
	})
}

// RecordApply notes what an apply did, as seen by a plan that was made after it.
// It adds the attributes that were left unapplied, and those that the provider rewrote.
func (b *Baseline) RecordApply(r Recording, after View, failure error) {
	b.update(r, after, func(t transition) []placed {
		if t.reached = applied; failure != nil {
			t.reached = failed
		}
		return placeAt(addressInState(t.is), t.snapshots()...)
	})
}

// stage is how far a plan has come.
type stage uint8

const (
	reviewed stage = iota
	saved
	applied
	failed
)

// placed is a snapshot with the address that state has its object at.
type placed struct {
	address string
	*snapshot
}

func placeAt(address string, snapshots ...*snapshot) []placed {
	all := make([]placed, len(snapshots))
	for i, s := range snapshots {
		all[i] = placed{address, s}
	}
	return all
}

// update replaces the record of each instance that now has with what describe makes of it.
func (b *Baseline) update(r Recording, now View, describe func(transition) []placed) {
	decided := map[model.Address][]Decided{}
	for _, d := range r.Diffs {
		if (d.Planned || d.Adopted) && d.Deposed == "" {
			decided[d.Address] = append(decided[d.Address], d)
		}
	}
	if r.Rules == nil && now.Plan == r.Plan {
		r.Plan = withUnchanged(r.Plan)
		now.Plan = r.Plan
	}
	before, current := byAddress(r.Plan), byAddress(now.Plan)
	var outdated []string
	// A move may take another instance's address, so all are read before any is written.
	results := make([][]placed, len(now.Plan.Changes))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range now.Plan.Changes {
		change := &now.Plan.Changes[i]
		if current[change.Address] != change {
			continue
		}
		t := transition{
			baseline: b, known: cmp.Or(r.Reviewed, b), rules: r.Rules, diffs: decided[change.Address],
			before: r.View, now: now, was: cmp.Or(before[change.Address], change), is: change,
		}
		outdated = append(outdated, addressInState(t.was), addressInState(t.is))
		workers.Go(func() error {
			results[i] = describe(t)
			return nil
		})
	}
	_ = workers.Wait() // none fails
	for address, change := range before {
		if current[address] == nil && leavesState(change) {
			outdated = append(outdated, addressInState(change))
		}
	}
	b.replace(outdated, slices.Concat(results...))
}

// withUnchanged returns the plan with a change for each instance whose values were not read at first.
func withUnchanged(plan *model.Plan) *model.Plan {
	if plan.Objects == nil || len(plan.Unchanged) == 0 {
		return plan
	}
	whole := *plan
	whole.Changes = slices.Grow(slices.Clip(plan.Changes), len(plan.Unchanged))
	for _, address := range plan.Unchanged {
		if v := plan.Objects.Object(address); !v.Unset() {
			whole.Changes = append(whole.Changes, model.Change{Address: address, Action: model.NoOp, Previous: v, Live: v, Desired: v})
		}
	}
	return &whole
}

func leavesState(change *model.Change) bool {
	deletedOutside := change.DriftOnly && change.Live.Unset()
	return change.Action == model.Delete || change.Action == model.Forget || deletedOutside
}

func byAddress(plan *model.Plan) map[model.Address]*model.Change {
	changes := make(map[model.Address]*model.Change, len(plan.Changes))
	for i := range plan.Changes {
		if c := &plan.Changes[i]; c.Address.Mode() == model.Managed && c.Deposed == "" && c.Deferred == "" {
			changes[c.Address] = c
		}
	}
	return changes
}

func addressInState(change *model.Change) string {
	return cmp.Or(change.MovedFrom, change.Address).String()
}

func (b *Baseline) replace(outdated []string, snapshots []placed) {
	for _, address := range outdated {
		delete(b.records, address)
	}
	byAddress := map[string][]*snapshot{}
	for _, s := range snapshots {
		byAddress[s.address] = append(byAddress[s.address], s.snapshot)
	}
	for address, all := range byAddress {
		b.records[address] = encode(all...)
	}
	b.surveys.Clear()
}
