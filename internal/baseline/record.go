package baseline

import (
	"cmp"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// View is a plan, with what is needed to tell what it asks for.
type View struct {
	Plan *model.Plan
	// Aligner cuts the plan's changes up under the paths that their diffs have.
	Aligner *align.Aligner
	// Config may be nil.
	Config model.Config
}

// Decided is what became of a diff.
type Decided struct {
	*model.Diff
	// Applied is set where the diff went, or is about to go, to the engine.
	Applied bool
	// Answer is the operator's word on a diff that may be an edit: Accept if it is one, and Ignore if it is none.
	Answer model.Decision
}

// MayBeEdit is false where the plan, the baseline or the operator says that the diff is no edit.
func (v Decided) MayBeEdit() bool {
	standing, _ := rules.Weigh(v.Diff)
	return standing != model.Holds && v.Answer != model.Ignore && (!v.KnockOn() || standing != model.Asks || !v.revertsToPrevious())
}

// revertsToPrevious holds for a knock-on that has drifted along with its cause, as tags_all does with tags.
func (v Decided) revertsToPrevious() bool {
	return v.Origin == model.Drift && v.Previous.Equal(v.Desired)
}

// Recording is a reviewed plan that the baseline is to learn from.
type Recording struct {
	View
	// Diffs has one for each diff of the plan.
	Diffs []Decided
	// Rules says which attributes to record, besides those that are recorded already. Nil is all of them.
	Rules *rules.Set
}

// Record notes state as the plan found it. Nothing has been applied.
func (b *Baseline) Record(r Recording) { b.record(r, r.View, reviewed) }

// Expect is [Baseline.Record] for a plan that is saved to be applied without
// tfsift. It also notes what state will hold if that happens.
func (b *Baseline) Expect(r Recording) { b.record(r, r.View, saved) }

// RecordApply notes what an apply did, as seen by a plan that was made after it.
// It adds the attributes that were left unapplied, and those that the provider rewrote.
func (b *Baseline) RecordApply(r Recording, after View, failure error) {
	reached := applied
	if failure != nil {
		reached = failed
	}
	b.record(r, after, reached)
}

// stage is how far a plan has come.
type stage uint8

const (
	reviewed stage = iota
	saved
	applied
	failed
)

func (b *Baseline) record(r Recording, now View, reached stage) {
	verdicts := map[model.Address][]Decided{}
	for _, v := range r.Diffs {
		if v.Planned && v.Deposed == "" {
			verdicts[v.Address] = append(verdicts[v.Address], v)
		}
	}
	before, current := byAddress(r.Plan), byAddress(now.Plan)
	// A move may take another instance's address, so all are read before any is written.
	records := map[string]*object{}
	var outdated []string
	for address, change := range current {
		h := transition{baseline: b, reached: reached, before: r.View, now: now, was: cmp.Or(before[address], change), is: change}
		outdated = append(outdated, addressInState(h.was))
		records[addressInState(change)] = h.object(verdicts[address], r.Rules)
	}
	for address, change := range before {
		if current[address] == nil && (change.Action == model.Delete || change.Action == model.Forget || change.DriftOnly && change.Live.Unset()) {
			outdated = append(outdated, addressInState(change))
		}
	}
	b.replace(outdated, records)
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

func (b *Baseline) replace(outdated []string, records map[string]*object) {
	objects := b.workspaces[b.workspace]
	if objects == nil {
		objects = map[string]*object{}
	}
	for _, address := range outdated {
		delete(objects, address)
	}
	for address, o := range records {
		if delete(objects, address); o != nil {
			objects[address] = o
		}
	}
	if b.workspaces[b.workspace] = objects; len(objects) == 0 {
		delete(b.workspaces, b.workspace)
	}
	b.surveys.Clear()
}
