package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// fakeWorkflow serves the diffs that a test gives it, and records what it is asked.
type fakeWorkflow struct {
	mu sync.Mutex
	// plans has the diffs of each Load in turn.
	plans     [][]model.Diff
	diffs     []model.Diff
	warnings  []string
	errored   bool
	lastApply *model.Apply
	// awaitsHistory holds until Reclassify.
	awaitsHistory bool
	// refined delivers the diffs as they are with schemas.
	refined     chan []model.Diff
	withSchemas []model.Diff

	remembered, prepared model.Choices
	rules                []model.Rule
	notEdited            bool
	written              []model.FileEdit
	applied              int

	// load and prepare, if set, run first in the calls of those names.
	load     func(context.Context, func(model.Progress)) error
	prepare  func(ctx context.Context, confirmed []model.Diff) error
	applyErr error
}

func serving(plans ...[]model.Diff) *fakeWorkflow {
	return &fakeWorkflow{plans: plans, refined: make(chan []model.Diff, 1)}
}

func (w *fakeWorkflow) Load(ctx context.Context, progress func(model.Progress)) (*model.Review, error) {
	if w.load != nil {
		if err := w.load(ctx, progress); err != nil {
			return nil, err
		}
	}
	if len(w.plans) == 0 {
		return nil, errors.New("no valid credential sources\n\nSee the manual")
	}
	w.diffs, w.plans = w.plans[0], w.plans[1:]
	return w.judged(), nil
}

func (w *fakeWorkflow) judged() *model.Review {
	review := &model.Review{Diffs: slices.Clone(w.diffs), Warnings: w.warnings, Errored: w.errored, AwaitsHistory: w.awaitsHistory, Workspace: "staging", LastApply: w.lastApply}
	if w.errored {
		review.Warnings, review.FailedPlans = append([]string{"The plan failed."}, w.warnings...), 1
	}
	for _, rule := range w.rules {
		for i := range review.Diffs {
			if d := &review.Diffs[i]; rule.Selector.Matches(d) {
				d.Ruling = model.Ruling{Standing: model.Holds, Rule: &rule, Why: "Only the outside moved."}
				if d.Origin != model.Drift && !w.notEdited {
					d.Ruling.Standing, d.Ruling.Why = model.Asks, "State changed unseen."
				}
			}
		}
	}
	return review
}

func (w *fakeWorkflow) Refine(ctx context.Context) bool {
	select {
	case w.withSchemas = <-w.refined:
		return true
	case <-ctx.Done():
		return false
	}
}

func (w *fakeWorkflow) Reclassify() (*model.Review, error) {
	w.diffs, w.awaitsHistory = w.withSchemas, false
	return w.judged(), nil
}

func (w *fakeWorkflow) Remembered() model.Choices { return w.remembered }

func (w *fakeWorkflow) Remember(choices model.Choices) error {
	w.remembered = choices
	return nil
}

func (w *fakeWorkflow) AddRule(_ context.Context, rule model.Rule, notEdited bool) (*model.Review, model.SavedRule, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	rule.Name = fmt.Sprint("r", len(w.rules)+1)
	w.rules, w.notEdited = append(w.rules, rule), notEdited
	return w.judged(), model.SavedRule{Rule: rule}, nil
}

func (w *fakeWorkflow) UndoRule(_ context.Context, rule model.Rule) (*model.Review, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rules = slices.DeleteFunc(w.rules, func(r model.Rule) bool { return r.Name == rule.Name })
	return w.judged(), nil
}

func (w *fakeWorkflow) Commands(choices model.Choices) (model.Proposal, error) {
	w.prepared = choices
	return model.Proposal{Text: fmt.Sprintf("# It drags in the network.\nterraform apply -choices=%d\n", len(choices))}, nil
}

func (w *fakeWorkflow) Export(style model.ExportStyle, selectors ...model.Selector) (model.Proposal, error) {
	return model.Proposal{Text: fmt.Sprintln("+patch for", style, selectors), Edits: []model.FileEdit{{File: string(style) + ".tf"}}}, nil
}

func (w *fakeWorkflow) Moves(context.Context, func(model.Progress)) (model.Proposal, error) {
	return w.Export("moved")
}

func (w *fakeWorkflow) Write(proposal model.Proposal) error {
	w.written = append(w.written, proposal.Edits...)
	return nil
}

func (w *fakeWorkflow) Prepare(ctx context.Context, choices model.Choices, confirmed []model.Diff, _ func(model.Progress)) (*model.CheckedPlan, error) {
	if w.prepare != nil {
		if err := w.prepare(ctx, confirmed); err != nil {
			return nil, err
		}
	}
	w.prepared = choices
	review := w.judged()
	return &model.CheckedPlan{File: "checked", Outcome: review.Outcome(review.Decide(choices))}, nil
}

func (w *fakeWorkflow) Apply(_ context.Context, plan *model.CheckedPlan, stdout, _ io.Writer) error {
	w.applied++
	fmt.Fprintln(stdout, "The engine applies", plan.File)
	return w.applyErr
}

func (w *fakeWorkflow) wantRules(t *testing.T, want ...string) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	var got []string
	for _, rule := range w.rules {
		got = append(got, rule.Selector.String()+" # "+rule.Reason)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rules (-want +got):\n%s", diff)
	}
}

func wantChoices(t *testing.T, got, want model.Choices) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("choices (-want +got):\n%s", diff)
	}
}

var (
	accepted, acceptedInBulk = model.Choice{Decision: model.Accept}, model.Choice{Decision: model.Accept, Bulk: true}
	ignored, ignoredInBulk   = model.Choice{Decision: model.Ignore}, model.Choice{Decision: model.Ignore, Bulk: true}
)

func str(s string) model.Value { return model.StringValue(s) }

func newDiff(origin model.Origin, address, path string, previous, live, desired model.Value) model.Diff {
	d := model.Diff{
		Verdict: model.Verdict{Origin: origin, Certain: true, By: model.ByPlan, Evidence: "It is " + origin.String() + "."},
		Action:  model.Update, Planned: true, Previous: previous, Live: live, Desired: desired,
	}
	var addressErr, pathErr error
	d.Address, addressErr = model.ParseAddress(address)
	d.Path, pathErr = model.ParsePath(path)
	if err := errors.Join(addressErr, pathErr); err != nil {
		panic(err)
	}
	d.ID = model.NewDiffID("", d.Address, "", d.Path)
	return d
}

func drifted(address, path, configured, live string) model.Diff {
	return newDiff(model.Drift, address, path, str(configured), str(live), str(configured))
}

func edited(address, path, live, desired string) model.Diff {
	return newDiff(model.Edit, address, path, str(live), str(live), str(desired))
}

func normalized(address, path, live, desired string) model.Diff {
	return newDiff(model.Normalization, address, path, str(live), str(live), str(desired))
}

// stack has one diff of each sort.
func stack() []model.Diff {
	conflict := newDiff(model.Conflict, "vm.web", "size", str("small"), str("huge"), str("medium"))
	image := drifted("pool.app", "image", "v1", "v2")
	image.Source, image.Fix = model.Location{File: "main.tf", Line: 7}, "Pin the image."
	version := newDiff(model.Drift, "pool.app", "version", str("4"), str("5"), model.UnknownValue())
	version.CausedBy = []model.DiffID{image.ID}
	unplanned := newDiff(model.Drift, "job.sync", "state", str("on"), str("off"), str("off"))
	unplanned.Planned = false
	guess := normalized("mail.ops", "to", "ops@a", "Ops@A")
	guess.Certain = false
	return []model.Diff{
		conflict, edited("queue.jobs", "ttl", "30", "60"), deleted("user.old"), image, version,
		drifted("net.main", `tags["Team"]`, "a", "b"), unplanned, guess, normalized("role.ci", "policy", "{}", "{ }"),
	}
}

func (*fakeWorkflow) Aligners() view.Aligners { return nil }

func (w *fakeWorkflow) Rules() []model.Rule { return slices.Clone(w.rules) }

func (w *fakeWorkflow) EditRule(_ context.Context, rule, next model.Rule) (*model.Review, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rules[slices.IndexFunc(w.rules, func(r model.Rule) bool { return r.Name == rule.Name })] = next
	return w.judged(), nil
}

func (w *fakeWorkflow) DeleteRule(ctx context.Context, rule model.Rule) (*model.Review, error) {
	return w.UndoRule(ctx, rule)
}

// created is a new resource with the given attributes, as name and value in turn.
func created(address string, attributes ...string) model.Diff {
	var entries []model.Entry
	for pair := range slices.Chunk(attributes, 2) {
		entries = append(entries, model.Entry{Key: pair[0], Value: str(pair[1])})
	}
	d := newDiff(model.Edit, address, "", model.Value{}, model.Value{}, model.MapValue(entries...))
	d.Action = model.Create
	return d
}

func deleted(address string) model.Diff {
	d := newDiff(model.Edit, address, "", model.MapValue(), model.MapValue(), model.Value{})
	d.Action, d.Evidence = model.Delete, "Its block was removed from the configuration."
	return d
}

func replacing(d model.Diff) model.Diff {
	d.Action, d.ForcesReplacement = model.Replace, true
	return d
}

// following makes d a knock-on of cause.
func following(cause, d model.Diff) model.Diff {
	d.Origin, d.CausedBy = cause.Origin, []model.DiffID{cause.ID}
	return d
}
