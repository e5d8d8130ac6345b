package baseline

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// Recording is a reviewed plan that the baseline is to learn from.
type Recording struct {
	Plan    *model.Plan
	Aligner *align.Aligner
	// Config may be nil.
	Config model.Config
	Rules  []model.Rule
	// Diffs has one for each diff of the plan.
	Diffs []Decided
	// Reviewed is the baseline that the plan was reviewed with, if that is not the one being changed.
	Reviewed *Baseline
	// Only, if set, picks the instances to record.
	Only func(model.Address) bool
	// Whole is set where the plan shows all that state has, and all of that is recorded.
	Whole bool
	Now   time.Time
	// Checkout is nil where the recording does not say which commit the objects are in step with.
	Checkout *Checkout
	// CopiesOf, if set, finds the copies that some of all objects have of the given ones.
	CopiesOf func(children, all []*model.Change) map[model.Address][]Copy
	// After says what is known of the last apply, if the plan is to read that back.
	After Outcome
}

// Checkout is what an apply is made from.
type Checkout struct {
	model.Apply
	// Variables has those that come from outside git.
	Variables map[string]model.Value
	// Contains reports whether the checkout is known to have the work of an earlier apply, and IsBehind
	// whether it may lack it. Both are called from several goroutines.
	Contains func(*model.Apply) bool
	IsBehind func(changed, last *model.Apply, destroys bool) bool
}

func (c *Checkout) hasWorkInProgress() bool { return c.Dirty && !c.DirtyInPipeline }

// Decided is a diff with what became of it.
type Decided struct {
	*model.Diff
	// Applied is set where the diff went, or is about to go, to the engine.
	Applied bool
	// Adopted is set where the configuration has been edited since, to ask for the live value.
	Adopted bool
	// Answer is the operator's word on a diff that may be an edit: Accept if it is one, and Ignore if it is none.
	// Ignore also deals with an outside change that the plan leaves alone.
	Answer model.Decision
	// LeavesInputs is set where that word was given to a selection that holds changed inputs back.
	LeavesInputs bool
}

// isNoEdit goes by the verdict and the operator's word. Newer work that is kept stays in question until it is merged.
func (d Decided) isNoEdit() bool {
	isVouchedFor := d.Answer == model.Ignore && !d.Behind()
	return d.Treatment() == model.NotAnEdit || isVouchedFor
}

// waits reports whether the diff may be an edit that the object does not have.
func (d Decided) waits() bool { return d.Planned && !d.KnockOn() && !d.isNoEdit() }

// isDoubtedByGit reports whether the baseline shows no edit, and commits that it has not seen may have made one.
func (d Decided) isDoubtedByGit(old answer) bool {
	return old.fact == Unedited && d.By == model.ByGit && !d.Behind()
}

// mayBeRolledBack is for a diff that the baseline shows to be an edit. Git may show that it was applied unseen, and undone.
func (d Decided) mayBeRolledBack() bool {
	return d.By == model.ByGit && d.Treatment() == model.Suspected && d.Answer == model.Undecided && !d.Behind() && !d.Desired.HoldsUnknown()
}

// Record notes state as the plan found it. Nothing has been applied.
func (b *Baseline) Record(r Recording) {
	asReviewed := func(rec *recorder) []placed { return placeAt(addressInState(rec.change), rec.asReviewed()...) }
	if r.After != Unseen {
		b.update(r, asReviewed)
		return
	}
	expected := b.expectedApplies()
	foundPlainApply := b.update(r, asReviewed)
	// While an edit waits, the apply may have been made from an earlier commit.
	if b.noteLatestApply(expected); foundPlainApply && !slices.ContainsFunc(r.Diffs, Decided.waits) {
		b.noteApply(r)
	}
}

// RecordEmptyApply is Record for an apply that had nothing to do.
func (b *Baseline) RecordEmptyApply(r Recording) {
	b.noteApply(r)
	b.Record(r)
}

// Expect notes each state that a checked plan can lead to: it is never applied, it fails or is killed
// before it reaches an object, or it succeeds. So nothing has to be written after the apply.
// With started, the first is ruled out, as it is for a plan that itself stores the baseline.
func (b *Baseline) Expect(r Recording, started bool) {
	if started {
		b.noteApply(r)
	}
	b.update(r, func(rec *recorder) []placed { return rec.outcomes(started) })
}

func (b *Baseline) noteApply(r Recording) {
	if r.Checkout == nil {
		return
	}
	if b.LastWhole = cmp.Or(b.LastWhole, b.Last); r.Whole {
		b.LastWhole = ""
	}
	b.Last, b.Variables = b.addApply(r.Checkout.Apply), b.variablePrints(r.Checkout.Variables)
}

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

// update replaces the record of each instance in the plan with what describe makes of it.
func (b *Baseline) update(r Recording, describe func(*recorder) []placed) (foundPlainApply bool) {
	var this applyKey
	if r.Checkout != nil {
		this = b.addApply(r.Checkout.Apply)
	}
	decided, changes, keepsOldAnswers := r.byAddress(), r.changes(), r.mayKeepOldAnswers()
	kept := slices.DeleteFunc(slices.Clone(r.Diffs), func(d Decided) bool {
		isProvenEdit := d.Origin == model.Edit && d.Certain
		return !d.Planned || isProvenEdit || len(d.Path.Steps()) <= 1
	})
	lostCopies, awaitedKeys := r.lostCopies(changes, decided), b.awaitedKeys(r)
	configOnState := sync.OnceValue(func() model.Config { return r.Config.OnPreviousState() })
	b.noteOutputs(r, decided, configOnState)
	b.creditOutputs(r, decided, this)
	b.noteAnswers(r, changes, decided)
	b.noteMoves(r)
	var found atomic.Bool
	// A move may take another instance's address, so all are read before any is written.
	results := iter.Map(changes, func(change **model.Change) []placed {
		known := cmp.Or(r.Reviewed, b).Of(r.Aligner, *change)
		rec := &recorder{
			Object: known, Recording: &r, salt: b.salt, this: this, diffs: decided[(*change).Address],
			lostCopies: lostCopies[(*change).Address], awaitedKeys: awaitedKeys,
			keepsOldAnswers: keepsOldAnswers, isCrowded: len(kept) > maxKeptChanges, configOnState: configOnState,
		}
		if rec.wasAppliedPlainly = rec.showsPlainApply(); rec.wasAppliedPlainly {
			found.Store(true)
		}
		return describe(rec)
	})
	if r.Whole {
		b.Whole, b.Providers = true, b.lockedProviders
		pruned := b.Prune(r.Plan, r.Now)
		foundPlainApply = r.After == Unseen && r.Checkout != nil && b.notePlainDestroys(pruned, this)
	}
	for _, change := range changes {
		delete(b.Objects, addressInState(change))
	}
	byAddress := map[string][]*snapshot{}
	for _, s := range slices.Concat(results...) {
		byAddress[s.address] = append(byAddress[s.address], s.snapshot)
	}
	for address, all := range byAddress {
		b.Objects[address] = encode(all...)
	}
	return foundPlainApply || found.Load()
}

// byAddress returns the diffs of each current object. A knock-on is no edit if none of its causes is.
func (r Recording) byAddress() map[model.Address][]Decided {
	noEdits := map[model.DiffID]bool{}
	for _, d := range r.Diffs {
		noEdits[d.ID] = d.isNoEdit()
	}
	decided := map[model.Address][]Decided{}
	for _, d := range r.Diffs {
		followsNoEdit := d.KnockOn() && !slices.ContainsFunc(d.CausedBy, func(id model.DiffID) bool { return !noEdits[id] })
		if followsNoEdit && !d.MayHideEdit && !d.Open {
			d.Answer = model.Ignore
		}
		if d.Deposed == "" {
			decided[d.Address] = append(decided[d.Address], d)
		}
	}
	return decided
}

// changes returns one for each instance that is to be recorded, also where the plan leaves it as it is.
func (r Recording) changes() (changes []*model.Change) {
	isWanted := func(address model.Address) bool {
		isPicked := r.Only == nil || r.Only(address)
		return address.Mode() == model.Managed && isPicked
	}
	for i := range r.Plan.Changes {
		if c := &r.Plan.Changes[i]; isWanted(c.Address) && c.Deposed == "" && c.Deferred == "" {
			changes = append(changes, c)
		}
	}
	for _, address := range r.Plan.Unchanged {
		if !isWanted(address) {
			continue
		}
		if change, known := r.Plan.UnchangedObject(address); known {
			changes = append(changes, &change)
		}
	}
	return changes
}
