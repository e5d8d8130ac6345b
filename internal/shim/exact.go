package shim

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// withReview reviews a saved plan or, with none, the plan that the call asks for.
func (s *shimRun) withReview(ctx context.Context, saved []string, use func(*rootmodule.Root, *model.Review) error) error {
	opts := s.Review
	opts.Dir, opts.RulesDir, opts.Engine, opts.Plans = s.dir, s.rulesDir, s.program, saved
	opts.EngineArgs, opts.AsTyped = s.call.planFlags().Words(), true
	opts.FirstPlan, opts.OnEvent = s.planAsTyped, s.keepEvent
	opts.Launcher = engine.AsTyped{Global: s.call.global}
	session := review.New(opts)
	defer session.Close()
	var loaded *model.Review
	err := engine.Await(ctx, func() (err error) {
		loaded, err = session.LoadFully(ctx, func(model.Progress) {})
		return err
	})
	if err == nil {
		root := session.Roots()[0]
		for _, warning := range root.RuleWarnings() {
			s.note(warning)
		}
		s.print(root.Plan.Secrets.ByLine().Redact(s.first.progress))
		if err = use(root, loaded); err == nil && s.call.command != planCommand {
			review.Forget(root)
		}
	}
	var failure *engine.Failure
	if errors.As(err, &failure) && failure == s.firstFailure {
		s.print(failure.Stdout)
		_, _ = io.WriteString(s.Stderr, failure.Output)
		return cmp.Or(s.writeEvents(nil), error(alreadyReported{failure.ExitCode}))
	}
	return err
}

func (s *shimRun) keepEvent(out, line string) {
	if events.partOf(line, progress) == changes {
		s.events[out] = append(s.events[out], line)
	}
}

// ArgsVariable gives the shim what `tfsift apply` takes as flags.
const ArgsVariable = "TFSIFT_ARGS"

const flagsAdvice = "These flags go into " + ArgsVariable + ", in the environment"

// decide returns what the rules and the selection make of the plan.
func (s *shimRun) decide(root *rootmodule.Root, loaded *model.Review) (apply.Decisions, error) {
	decisions, err := apply.Select(root, loaded, s.Selection)
	if err != nil || !root.Unprotected() {
		return decisions, err
	}
	s.first = s.first.withoutErrors()
	return decisions, root.CheckPreventDestroy(decisions.Of)
}

// prepare makes the exact plan, and checks it. Its questions stop the run, unless they can be part of the approval.
func (s *shimRun) prepare(ctx context.Context, d apply.Decisions, canAsk bool) (*apply.Plan, error) {
	var candidate *apply.Candidate
	err := engine.Await(ctx, func() (err error) {
		candidate, err = apply.Prepare(ctx, d, apply.Options{EvenIfEmpty: true, JustPlanned: true, Progress: func(model.Progress) {}})
		return err
	})
	if err != nil {
		return nil, err
	}
	return candidate.ApproveOrAsk(func(open *apply.Questions) error {
		switch {
		case open.Token == s.Confirm:
		case canAsk:
			s.questions = open
		default:
			return fmt.Errorf("%w\n%s", open, flagsAdvice)
		}
		return nil
	})
}

// refuse fails if the exact plan has a change that --refuse forbids. With no plan, the reviewed one is exact.
func (s *shimRun) refuse(reviewed *rootmodule.Root, plan *apply.Plan) error {
	if plan == nil {
		return apply.RefuseWhole(s.Refuse, reviewed)
	}
	return plan.Refuse(s.Refuse)
}

// showPlan prints the exact plan, with the warnings of the one that was typed, and reports whether it has changes.
func (s *shimRun) showPlan(ctx context.Context, d apply.Decisions, plan *apply.Plan) (hasChanges bool, err error) {
	exact := d.Root
	mayDiffer := ignoresAny(d) || s.Confirm != "" || s.questions != nil
	if plan != nil && mayDiffer {
		exact = plan.Planned()
	}
	shown := s.first
	hasChanges = shown.hasChanges || s.hasChanges(exact.Plan)
	showsBaseline := strings.Contains(shown.changes, baselineAddress) && !s.call.flags.On("refresh-only")
	if exact != d.Root || showsBaseline {
		hasChanges = s.hasChanges(exact.Plan)
		if shown.changes, err = s.describe(ctx, exact); err != nil {
			return false, err
		}
	}
	secrets := d.Root.Secrets(exact.Plan.Secrets)
	s.print(secrets.Redact(shown.changes + shown.diagnostics))
	_, _ = io.WriteString(s.Stderr, secrets.Redact(shown.stderr))
	notes := d.Root.Baseline.Warnings
	if kept := len((&model.Review{Diffs: d.Root.Diffs}).Outcome(d.Of).Left); kept > 0 {
		s.note(phrase.Count(kept, "change") + " left out of this plan; `tfsift report` shows " + phrase.ForCount(kept, "it", "them") + ".")
	}
	if exact != d.Root {
		notes = slices.Concat(notes, plan.Checked.Notes)
	}
	for _, note := range notes {
		s.note(note)
	}
	return hasChanges, s.writeEvents(exact)
}

// ignoresAny reports whether the exact plan differs from the reviewed one in more than the baseline.
func ignoresAny(d apply.Decisions) bool {
	for i, decision := range d.Of {
		if decision == model.Ignore && d.Root.Diffs[i].Planned {
			return true
		}
	}
	return false
}

// hasChanges reports whether the engine would ask before it applies a plan. Its exit code alone does not tell, since wrappers turn 2 into 0.
func (s *shimRun) hasChanges(plan *model.Plan) bool {
	savesDrift := func(c model.Change) bool { return !c.Previous.Equal(c.Live) }
	refreshes := s.call.flags.On("refresh-only") && slices.ContainsFunc(plan.Changes, savesDrift)
	isChange := func(c model.Change) bool { return c.Address != model.BaselineAddress && apply.ChangesState(c) }
	return refreshes || len(plan.Unread) > 0 || slices.ContainsFunc(plan.Changes, isChange)
}

// describe returns the engine's words for the changes of a saved plan.
func (s *shimRun) describe(ctx context.Context, planned *rootmodule.Root) (string, error) {
	if s.dialect == events {
		if later, found := s.events[planned.SavedFile]; found {
			return strings.Join(later, ""), nil
		}
		return s.first.changes, nil
	}
	saved, err := os.ReadFile(planned.SavedFile)
	if err == nil {
		// The engine then words the rest itself, down to the totals, the legend and "No changes."
		saved, err = planparse.WithoutChange(saved, model.BaselineAddress)
	}
	if err != nil {
		return "", fmt.Errorf("reading the new plan: %w", err)
	}
	var scratch engine.Scratch
	defer scratch.Remove()
	file, err := scratch.Copy("tfplan", bytes.NewReader(saved))
	if err != nil {
		return "", err
	}
	text, err := planned.Engine.ShowText(ctx, file, s.call.flags.Only("no-color"))
	return text, engine.Redacted(err, planned.Plan.Secrets)
}
