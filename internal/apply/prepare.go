// Package apply makes a saved plan that does exactly what was accepted, checks it, and applies it.
//
// Each step returns what the next one needs: [Decide] gives [Decisions], [Prepare]
// a [Candidate], and [Candidate.Approve] the [Plan] that can be applied or saved.
package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// Candidate is a saved plan for some decisions, with the result of checking it against them.
type Candidate struct {
	decisions Decisions
	// The attempt has no plan where there is nothing to apply.
	attempt
	// changesNothing is set where the decisions leave no change to approve. A plan then only brings state up to date.
	changesNothing bool
	notes          []string
	carried        carried
}

// Plan is a candidate that has passed the check.
type Plan struct {
	// Checked is what the operator is shown. It has no file if there is no change to approve.
	Checked   *model.CheckedPlan
	decisions Decisions
	planned   *rootmodule.Root
	// carried is set where the plan does store the baseline.
	carried carried
	// stateAfter reads state once the plan has been applied.
	stateAfter func() (engine.State, error)
}

// Options says how to prepare a plan.
type Options struct {
	// EvenIfEmpty asks for a saved plan also where there is nothing to apply.
	EvenIfEmpty bool
	// JustPlanned is set where nobody has been waited for since the review's plan was made.
	JustPlanned bool
	Progress    func(model.Progress)
}

// Prepare makes the plan for the decisions. That is the reviewed one if nothing is
// ignored and state needs no new baseline, and else a second one.
func Prepare(ctx context.Context, d Decisions, opts Options) (*Candidate, error) {
	c, err := prepare(ctx, d, opts)
	if err == nil && c.planned != nil {
		c.check.Surprises = append(c.check.Surprises, d.overwrittenUnseen(ctx, c.planned.Plan)...)
		for i := range c.check.Surprises {
			credential.HideKeysOf(&c.check.Surprises[i], d.Root.Plan)
		}
	}
	if err != nil && credential.HideKeys(err.Error(), d.Root.Plan) != err.Error() {
		err = errors.New(credential.HideKeys(err.Error(), d.Root.Plan))
	}
	if err != nil && ctx.Err() == nil && len(d.Questions) > 0 {
		// Another answer may be the way out.
		return nil, fmt.Errorf("%w\nWith the best guesses, no plan could be made: %w", &Questions{decisions: d}, err)
	}
	return c, err
}

func prepare(ctx context.Context, d Decisions, opts Options) (*Candidate, error) {
	root := d.Root
	if root.Options().Recorded {
		return nil, errors.New("this is a recorded plan with no infrastructure behind it, so it cannot be applied")
	}
	if err := cmp.Or(root.CheckVersion(), root.CheckInputs(), root.CheckPreventDestroy(d.Of)); err != nil {
		return nil, err
	}
	if root.StandsInForApply() {
		if err := root.Engine.CheckPlansAsItApplies(ctx); err != nil {
			return nil, err
		}
	}
	selection := d.Selection(root.Schemas)
	c := &Candidate{decisions: d, notes: slices.Concat(d.Notes, selection.Cautions(d.Choices))}
	c.notes = append(c.notes, rules.OfferCompanions(root.Diffs, func(i int) bool { return d.Of[i] == model.Ignore })...)
	refreshes := root.GivenArgs().On("refresh-only")
	if refreshes {
		c.notes = append(c.notes, "This plan only refreshes: it changes no resource, and records every outside change in state.")
	}
	losesBaseline := root.Plan.Baseline.Action == model.Delete && !root.GivenArgs().On("destroy")
	reviewedIsExact := selection.IgnoresNothing() && root.SavedFile != "" && !losesBaseline
	savesDrift := refreshes && !planparse.RefreshOf(root.SavedFile).FoundNothing
	c.changesNothing = selection.AppliesNothing() && !opts.EvenIfEmpty && !savesDrift && !d.removesBaseline()
	// The engine applies a plan with no changes too, which stores what it has read and an edit of depends_on.
	needsNoPlan := c.changesNothing && !reviewedIsExact && !planparse.RefreshOf(root.SavedFile).EditsDependencies
	if needsNoPlan && !selection.NeedsProof() {
		return c, nil
	}
	var err error
	if c.carried, err = d.baselineToCarry(); err != nil {
		return nil, err
	}
	if reviewedIsExact && c.carried.isIn(root) {
		c.planned = root
		return c, nil
	}
	second := planAgain(ctx, d, c.carried, opts)
	switch {
	case reviewedIsExact && second.cannotRepeatReview():
		c.planned = root
		return c, nil
	case second.err != nil:
		return nil, second.err
	case needsNoPlan && len(second.check.Surprises) == 0:
		return c, nil
	case root.Encrypted() && root.File != "":
		c.notes = append(c.notes, "The saved plan is encrypted, so tfsift cannot confirm that it was made from the state that this directory is initialised for.")
	}
	c.attempt = second
	c.check.Surprises = slices.Concat(c.check.Surprises, d.doubtfulStartingValues(), d.keptInShifts())
	return c, nil
}

// Unconfirmed returns the surprises that are not among the confirmed ones with the same values.
func (c *Candidate) Unconfirmed(confirmed []model.Diff) []model.Diff {
	known := make(map[surpriseKey]bool, len(confirmed))
	for i := range confirmed {
		known[keyOf(&confirmed[i])] = true
	}
	return slices.DeleteFunc(slices.Clone(c.check.Surprises), func(d model.Diff) bool { return known[keyOf(&d)] })
}

// Approve returns the plan, or a [*model.Mismatch] if it has surprises that the operator has not confirmed.
func (c *Candidate) Approve(confirmed []model.Diff) (*Plan, error) {
	if open := c.Unconfirmed(confirmed); len(open) > 0 {
		return nil, &model.Mismatch{Surprises: open}
	}
	if c.staleSources != nil {
		return nil, c.staleSources
	}
	checked := &model.CheckedPlan{Outcome: c.outcome(), Notes: slices.Concat(c.notes, c.check.Notes)}
	checked.Notes = append(checked.Notes, c.stateNotes(checked.Outcome)...)
	for _, d := range c.check.Surprises {
		checked.Notes = append(checked.Notes, "Confirmed for "+exact.Name(&d)+": "+d.Evidence)
	}
	for i, note := range checked.Notes {
		checked.Notes[i] = credential.HideKeys(note, c.decisions.Root.Plan)
	}
	plan := &Plan{Checked: checked, decisions: c.decisions, planned: c.planned}
	if c.planned != nil && c.carried.isIn(c.planned) {
		plan.carried = c.carried
	}
	if !c.changesNothing || len(c.check.Surprises) > 0 {
		checked.File = c.planned.SavedFile
	}
	return plan, nil
}

// outcome sums up what the plan does: the surprises, and the accepted diffs that these do not supersede.
func (c *Candidate) outcome() model.Outcome {
	type place struct {
		address model.Address
		path    string
	}
	superseded, all := map[place]bool{}, model.Review{}
	for _, d := range c.check.Surprises {
		if !exact.IsInUse(&d) { // that destroy was accepted, and is listed as such
			superseded[place{d.Address, d.Path.String()}], all.Diffs = true, append(all.Diffs, d)
		}
	}
	decisions := make([]model.Decision, len(all.Diffs))
	for i, d := range c.decisions.Root.Diffs {
		if !superseded[place{d.Address, d.Path.String()}] {
			all.Diffs, decisions = append(all.Diffs, d), append(decisions, c.decisions.Of[i])
		}
	}
	return all.Outcome(decisions)
}
