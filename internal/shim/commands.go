package shim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// plan answers `plan`.
func (s *shimRun) plan(ctx context.Context) (exitCode int, err error) {
	// An earlier plan must not pass for this one, even if we are killed.
	if err := s.discardOut(); err != nil {
		return exitError, err
	}
	out := s.call.out()
	if out == os.DevNull {
		out = ""
	}
	var hasChanges bool
	err = s.withReview(ctx, nil, func(root *rootmodule.Root, loaded *model.Review) error {
		decisions, err := s.decide(root, loaded)
		if err != nil {
			return err
		}
		var plan *apply.Plan
		if out != "" || ignoresAny(decisions) || len(decisions.Questions) > 0 {
			if plan, err = s.prepare(ctx, decisions, false); err != nil {
				return err
			}
		}
		if hasChanges, err = s.showPlan(ctx, decisions, plan); err != nil {
			return err
		}
		if err := s.refuse(root, plan); err != nil || out == "" {
			return err
		}
		return plan.Save(userfile.Within(s.dir, out), s.Selection, s.Stderr)
	})
	if err != nil || !hasChanges {
		return exitOK, err
	}
	s.print(s.nextStep())
	if s.call.flags.On("detailed-exitcode") {
		return exitChanges, nil
	}
	return exitOK, nil
}

func (s *shimRun) discardOut() (err error) {
	if s.call.command == planCommand && s.call.out() != "" {
		_, err = apply.Discard(userfile.Within(s.dir, s.call.out()))
	}
	return err
}

// apply answers `destroy`, and `apply` with no saved plan.
func (s *shimRun) apply(ctx context.Context) error {
	return s.withReview(ctx, nil, func(root *rootmodule.Root, loaded *model.Review) error {
		decisions, err := s.decide(root, loaded)
		if err != nil {
			return err
		}
		needsApproval := !s.call.flags.On("auto-approve")
		// A yes from a pipe was written before the questions were known.
		plan, err := s.prepare(ctx, decisions, needsApproval && s.readsTerminal)
		if err != nil {
			return err
		}
		hasChanges, err := s.showPlan(ctx, decisions, plan)
		if err == nil {
			err = s.refuse(root, plan)
		}
		hasDecision := hasChanges || s.questions != nil
		if err == nil && needsApproval && hasDecision {
			err = s.approve(ctx, root.Workspace())
		}
		if err != nil {
			return err
		}
		return s.applyPlan(ctx, plan)
	})
}

// applyFile answers `apply FILE`. Of a plan that tfsift has not checked under today's rules, it applies what they allow.
func (s *shimRun) applyFile(ctx context.Context, file string) error {
	if content, err := os.ReadFile(file); err != nil || !planparse.IsSaved(content) {
		return fmt.Errorf("%s is not a plan that `%s plan -out` saved on this side, so the rules cannot be applied to it", file, s.Engine)
	}
	return s.withReview(ctx, []string{file}, func(root *rootmodule.Root, loaded *model.Review) error {
		if planned, selected := root.Workspace(), root.Engine.Workspace(); planned != selected {
			return fmt.Errorf("%s is a plan for the workspace %q, and %q is selected, so nothing was applied", file, planned, selected)
		}
		if apply.Sealed(root, s.Selection) {
			if err := s.refuse(root, nil); err != nil {
				return err
			}
			return s.applySealed(ctx, root)
		}
		decisions, err := s.decide(root, loaded)
		if err != nil {
			return err
		}
		plan, err := s.prepare(ctx, decisions, false)
		if err != nil {
			return err
		}
		if plan.Planned().Saved.Serial != root.Saved.Serial {
			return errors.New("Saved plan is stale: the state has changed since it was made, so nothing was applied; plan again") //nolint:staticcheck // tools search for the engine's words
		}
		if err := s.refuse(root, plan); err != nil {
			return err
		}
		// With -json, the engine itself repeats the plan that it applies.
		if ignoresAny(decisions) && s.dialect != events {
			if _, err := s.showPlan(ctx, decisions, plan); err != nil {
				return err
			}
		}
		return s.applyPlan(ctx, plan)
	})
}

// applyOutput returns the standard output of an apply.
func (s *shimRun) applyOutput() *applyFilter {
	return &applyFilter{to: s.out, dialect: s.dialect, planShown: len(s.call.operands) == 0, destroys: s.call.command == destroyCommand}
}

func (s *shimRun) applyPlan(ctx context.Context, plan *apply.Plan) error {
	return asReported(plan.ApplyTo(ctx, apply.Output{Stdout: s.applyOutput(), Stderr: s.Stderr, Progress: io.Discard, Args: s.call.applyFlags()}))
}

func (s *shimRun) applySealed(ctx context.Context, root *rootmodule.Root) error {
	return asReported(apply.RunSealed(ctx, root, s.Selection, apply.Output{Stdout: s.applyOutput(), Stderr: s.Stderr, Args: s.call.flags}))
}

// asReported turns the error of an engine whose output was passed on into one that is not printed again.
func asReported(err error) error {
	var failure *engine.Failure
	switch {
	case errors.As(err, &failure):
		return alreadyReported{failure.ExitCode}
	case errors.Is(err, engine.ErrInterrupted):
		return alreadyReported{exitError}
	}
	return err
}
