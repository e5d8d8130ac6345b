package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/apply/script"
	"github.com/tfsift/tfsift/internal/export"
	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// AddRule saves a rule, and returns the review under it and the rule with its name.
func (s *Session) AddRule(ctx context.Context, rule model.Rule, notEdited bool) (*model.Review, model.SavedRule, error) {
	added, err := persist.AddRule(s.roots, rule, notEdited)
	if err == nil && notEdited {
		err = s.recordMasked(ctx, rule.Selector, &added)
	}
	if err != nil {
		return nil, model.SavedRule{}, err
	}
	s.added = append(s.added, added)
	review, err := s.Reclassify()
	return review, added.SavedRule, err
}

// UndoRule undoes the AddRule that returned rule.
func (s *Session) UndoRule(_ context.Context, rule model.Rule) (*model.Review, error) {
	for i, added := range slices.Backward(s.added) {
		if added.Name != rule.Name {
			continue
		}
		s.added = slices.Delete(s.added, i, i+1)
		if err := added.Undo(); err != nil {
			return nil, err
		}
		return s.Reclassify()
	}
	return nil, fmt.Errorf("the rule %q was not added here; use `tfsift rule remove`", rule.Name)
}

// Rules returns the rules of the latest review.
func (s *Session) Rules() []model.Rule { return persist.RulesOf(s.roots) }

// EditRule changes a saved rule, and returns the review under it.
func (s *Session) EditRule(_ context.Context, rule, next model.Rule) (*model.Review, error) {
	if err := persist.EditRule(s.roots, rule, next); err != nil {
		return nil, err
	}
	return s.Reclassify()
}

// DeleteRule removes a saved rule, and returns the review without it.
func (s *Session) DeleteRule(_ context.Context, rule model.Rule) (*model.Review, error) {
	if err := persist.DeleteRule(s.roots, rule); err != nil {
		return nil, err
	}
	return s.Reclassify()
}

// Export proposes the edits that turn the selected diffs, or without selectors the rules, into plain Terraform.
func (s *Session) Export(style model.ExportStyle, selectors ...model.Selector) (model.Proposal, error) {
	root, err := s.Single("export")
	if err != nil {
		return model.Proposal{}, err
	}
	return export.Propose(root, style, selectors...)
}

// Moves proposes the moved blocks for the plan's renames, and has the engine check them.
func (s *Session) Moves(ctx context.Context, progress func(model.Progress)) (model.Proposal, error) {
	root, err := s.Single("export")
	if err != nil {
		return model.Proposal{}, err
	}
	return export.CheckedMoves(ctx, root, progress)
}

// Write makes a proposal's edits: all of them, or none if a file has changed since it was read.
func (s *Session) Write(proposal model.Proposal) error { return userfile.ReplaceAll(proposal.Edits) }

// Commands proposes a script for this system's shell that applies the choices.
func (s *Session) Commands(choices model.Choices) (model.Proposal, error) {
	decisions, err := s.decide("a command", choices)
	if err != nil {
		return model.Proposal{}, err
	}
	proposal := script.Propose(decisions, script.Options{Shell: script.NativeShell()})
	if s.isDemo() {
		proposal.Notes = append(proposal.Notes, "This is the demo: its files are removed when you quit, so the command is only an example.")
	}
	return proposal, nil
}

// isDemo reports whether the plan is a recording, with no infrastructure behind it.
func (s *Session) isDemo() bool { return len(s.roots) == 1 && s.roots[0].Options().Recorded }

func (s *Session) decide(work string, choices model.Choices) (apply.Decisions, error) {
	root, err := s.Single(work)
	if err != nil {
		return apply.Decisions{}, err
	}
	decisions, err := apply.Decide(root, choices)
	if err == nil && len(decisions.Questions) > 0 {
		err = fmt.Errorf("%s needs your answer about %s first", work, decisions.Questions[0].ID)
	}
	return decisions, err
}

// refusedPlan is a candidate whose surprises the operator has been asked about.
type refusedPlan struct {
	choices   model.Choices
	candidate *apply.Candidate
}

// isConfirmed reports whether the operator has answered by confirming all of them.
func (r *refusedPlan) isConfirmed(choices model.Choices, confirmed []model.Diff) bool {
	return r != nil && maps.Equal(r.choices, choices) && len(r.candidate.Unconfirmed(confirmed)) == 0
}

// Prepare makes a saved plan that does exactly what was chosen, or returns a [*model.Mismatch].
// The surprises in confirmed are tolerated, provided that they have the same values again.
// The result has no file if there is nothing to apply.
func (s *Session) Prepare(ctx context.Context, choices model.Choices, confirmed []model.Diff, progress func(model.Progress)) (*model.CheckedPlan, error) {
	if s.isDemo() {
		return &model.CheckedPlan{File: "demo", Outcome: s.review.Outcome(s.review.Decide(choices))}, nil
	}
	candidate, err := s.candidate(ctx, choices, confirmed, progress)
	if err != nil {
		return nil, err
	}
	if s.prepared, err = candidate.Approve(confirmed); err != nil {
		s.refused = &refusedPlan{maps.Clone(choices), candidate}
		return nil, err
	}
	return s.prepared.Checked, nil
}

// candidate returns the refused plan once that is confirmed. A new one could have new surprises for ever, as with plantimestamp().
func (s *Session) candidate(ctx context.Context, choices model.Choices, confirmed []model.Diff, progress func(model.Progress)) (*apply.Candidate, error) {
	refused := s.refused
	if s.refused, s.prepared = nil, nil; refused.isConfirmed(choices, confirmed) {
		return refused.candidate, nil
	}
	decisions, err := s.decide("applying", choices)
	if err != nil {
		return nil, err
	}
	return apply.Prepare(ctx, decisions, apply.Options{Progress: progress})
}

// Apply applies the plan that Prepare returned last.
func (s *Session) Apply(ctx context.Context, checked *model.CheckedPlan, stdout, stderr io.Writer) error {
	if s.isDemo() {
		_, err := fmt.Fprintln(stdout, "This is the demo, so nothing was applied.")
		return err
	}
	plan := s.prepared
	if plan == nil || plan.Checked != checked {
		return errors.New("this plan is not the one that was checked last, so nothing was applied")
	}
	s.prepared = nil
	if err := plan.Apply(ctx, stdout, stderr); err != nil {
		return err
	}
	Forget(s.roots[0])
	return nil
}
