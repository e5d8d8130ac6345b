// Package review is the session behind the screen and the commands. It holds the loaded
// roots and their review, and implements ui.Workflow by calling the packages that do the work.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/audit"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// Session is the review of one plan or several. Only Refine may run beside another method.
type Session struct {
	loader  *rootmodule.Loader
	roots   []*rootmodule.Root
	review  *model.Review
	choices *choiceCache
	// added has the rules that UndoRule can undo.
	added []persist.AddedRule
	// refused and prepared carry a plan from one call of the screen to the next.
	refused  *refusedPlan
	prepared *apply.Plan
}

// New returns a session that has loaded nothing yet. The caller must close it.
func New(opts rootmodule.Options) *Session {
	return &Session{loader: rootmodule.NewLoader(opts), choices: newChoiceCache(opts.CacheDir)}
}

// Close removes the session's temporary files.
func (s *Session) Close() { s.loader.Close() }

// Load reads or makes the plans and reviews them with the schemas that are cached and
// without git, for a quick first screen. Called again, it starts anew; if that
// fails, the earlier review stands.
func (s *Session) Load(ctx context.Context, progress func(model.Progress)) (*model.Review, error) {
	roots, err := s.loader.Open(ctx, progress)
	if err != nil {
		return nil, err
	}
	for _, r := range roots {
		r.PostponeHistory()
	}
	return s.classify(roots)
}

// LoadFully is Load that waits for what the engine has to add: the providers' schemas, and the edits behind knock-ons.
func (s *Session) LoadFully(ctx context.Context, progress func(model.Progress)) (*model.Review, error) {
	roots, err := s.loader.Open(ctx, progress)
	if err != nil {
		return nil, err
	}
	for _, r := range roots {
		r.FetchSchemas(ctx, progress)
	}
	if ctx.Err() != nil {
		return nil, engine.ErrInterrupted
	}
	review, err := s.classify(roots)
	if err != nil {
		return nil, err
	}
	answered := false
	for _, r := range roots {
		answered = r.FindHiddenEdits(ctx, progress) || answered
	}
	switch {
	case ctx.Err() != nil:
		return nil, engine.ErrInterrupted
	case answered:
		return s.classify(roots)
	}
	return review, nil
}

// Refine gets what Load did not wait for, and reports whether there is anything. History is much
// quicker than the engine, so it comes alone: a review that awaited it needs a second call.
func (s *Session) Refine(ctx context.Context) (found bool) {
	for _, r := range s.roots {
		found = r.ReadHistory() || found
	}
	if found {
		return true
	}
	for _, r := range s.roots {
		found = r.FetchSchemas(ctx, func(model.Progress) {}) || found
		found = r.FindHiddenEdits(ctx, func(model.Progress) {}) || found
	}
	return found
}

// Reclassify reviews the loaded plans again, with the rules, baseline and schemas as they are now.
func (s *Session) Reclassify() (*model.Review, error) { return s.classify(s.roots) }

const failedPlan = "Planning stopped with an error, so this plan may lack changes and cannot be applied."

// classify makes a new review of roots, and leaves the earlier one unchanged for whoever still shows it.
func (s *Session) classify(roots []*rootmodule.Root) (*model.Review, error) {
	review := &model.Review{Warnings: append(s.loader.UnplannedWarnings(), rootmodule.JSONWarnings(roots)...)}
	for _, r := range roots {
		if err := r.Classify(); err != nil {
			return nil, err
		}
		if r.Plan.Errored {
			review.Warnings = slices.Insert(review.Warnings, review.FailedPlans, r.Printable([]string{failedPlan})...)
			review.Errored, review.FailedPlans = true, review.FailedPlans+1
		}
		review.AwaitsHistory, review.ToConfirm = review.AwaitsHistory || r.AwaitsHistory(), cmp.Or(review.ToConfirm, r.ToConfirm())
		review.Warnings = slices.Concat(review.Warnings, r.Warnings(), r.HistoryWarnings(), r.HiddenEditWarnings(), audit.Warnings(r))
		if len(roots) == 1 {
			review.Diffs = r.Diffs // not copied, since there may be very many
			review.LastApply, review.Workspace = r.Baseline.LastApply(), model.Printable(r.Workspace())
		} else {
			review.Diffs = append(review.Diffs, r.Diffs...)
		}
	}
	if len(roots) > 0 && !slices.ContainsFunc(roots, func(r *rootmodule.Root) bool { return !r.HasBase() }) {
		review.Base = roots[0].Options().Base
	}
	s.roots, s.review, s.refused = roots, review, nil
	return review, nil
}

// Roots returns the loaded roots.
func (s *Session) Roots() []*rootmodule.Root { return s.roots }

// Unplanned returns the root modules in a directory argument that have no plan.
func (s *Session) Unplanned() []string { return s.loader.Unplanned() }

// Aligners returns what lines up the whole resources of the latest review.
func (s *Session) Aligners() view.Aligners {
	aligners := view.Aligners{}
	for _, r := range s.roots {
		aligners[r.Name] = r.Classifier.Aligner
	}
	return aligners
}

// Single returns the only root, for work that cannot span several. The error names that work.
func (s *Session) Single(work string) (*rootmodule.Root, error) {
	if len(s.roots) != 1 {
		return nil, fmt.Errorf("%s needs one plan, and there are %d; run it for each root with -C", work, len(s.roots))
	}
	return s.roots[0], nil
}
