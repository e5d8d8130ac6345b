package review

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/apply/target"
	"github.com/tfsift/tfsift/model"
)

// candidate is a saved plan for some decisions, with the check's verdict on it.
type candidate struct {
	*decided
	inputs planInputs
	// file is empty where there is nothing to apply.
	file    string
	verdict target.Verdict
	notes   []string
	// secrets are the new plan's, which may have some that the reviewed one had not.
	secrets *model.Secrets
	// staleSources is the error of a configuration that is no longer the reviewed one. It waits until the surprises have been shown.
	staleSources error
	// checked is set once the verdict has no surprise left that the operator has not confirmed.
	checked *model.CheckedPlan
}

// Prepare makes a saved plan that does exactly what was chosen, or returns a [*model.Mismatch].
// The surprises in confirmed are tolerated, provided that they have the same values again.
// The result has no file if there is nothing to apply.
func (s *Session) Prepare(ctx context.Context, choices model.Choices, confirmed []model.Diff, progress func(model.Progress)) (*model.CheckedPlan, error) {
	return s.prepare(ctx, choices, confirmed, progress, false)
}

// PrepareFile is Prepare that makes a saved plan even if there is nothing to apply.
func (s *Session) PrepareFile(ctx context.Context, choices model.Choices, confirmed []model.Diff, progress func(model.Progress)) (*model.CheckedPlan, error) {
	return s.prepare(ctx, choices, confirmed, progress, true)
}

func (s *Session) prepare(ctx context.Context, choices model.Choices, confirmed []model.Diff, progress func(model.Progress), evenEmpty bool) (*model.CheckedPlan, error) {
	if s.opts.Recorded {
		return nil, errors.New("this is a recorded plan with no infrastructure behind it, so it cannot be applied")
	}
	// A plan whose surprises have been confirmed is used as it is. Another could have new ones for ever, as with plantimestamp().
	if c := s.latest; c == nil || c.checked != nil || c.review != s.review || !maps.Equal(c.choices, choices) || len(c.unconfirmed(confirmed)) > 0 {
		d, err := s.decide("applying", maps.Clone(choices))
		if err != nil {
			return nil, err
		}
		if s.latest, err = s.makeCandidate(ctx, d, progress, evenEmpty); err != nil {
			return nil, err
		}
	}
	if open := s.latest.unconfirmed(confirmed); len(open) > 0 {
		return nil, &model.Mismatch{Surprises: open}
	}
	return s.latest.approve()
}

func (s *Session) makeCandidate(ctx context.Context, d *decided, progress func(model.Progress), evenEmpty bool) (*candidate, error) {
	if err := d.checkInputs(d.engineArgs); err != nil {
		return nil, err
	}
	selection := d.selection(d.schemas)
	c := &candidate{decided: d, inputs: d.inputs(d.engineArgs), notes: selection.Cautions(d.choices)}
	refreshOnly := c.inputs.args.on("refresh-only")
	switch {
	case selection.AppliesNothing() && !refreshOnly && !evenEmpty:
		return c, nil
	case refreshOnly:
		c.notes = append(c.notes, "This plan only refreshes: it changes no object, and records every outside change in state.")
	}
	if selection.HoldsNothing() && d.savedFile != "" {
		c.file = d.savedFile
		return c, nil
	}
	return c, s.replan(ctx, c, progress)
}

func (c *candidate) unconfirmed(confirmed []model.Diff) []model.Diff {
	known := make(map[surpriseKey]bool, len(confirmed))
	for i := range confirmed {
		known[keyOf(&confirmed[i])] = true
	}
	return slices.DeleteFunc(slices.Clone(c.verdict.Surprises), func(d model.Diff) bool { return known[keyOf(&d)] })
}

// approve sums up what the plan does: the accepted diffs, and the surprises that were confirmed.
func (c *candidate) approve() (*model.CheckedPlan, error) {
	if err := c.staleSources; err != nil {
		return nil, err
	}
	type place struct {
		address model.Address
		path    string
	}
	notes := slices.Concat(c.notes, c.verdict.Notes)
	superseded, all := map[place]bool{}, model.Review{}
	for _, d := range c.verdict.Surprises {
		notes = append(notes, "Confirmed for "+target.Name(&d)+": "+d.Evidence)
		superseded[place{d.Address, d.Path.String()}] = true
		all.Diffs = append(all.Diffs, d)
	}
	for _, address := range c.verdict.Unapplied {
		superseded[place{address, ""}] = true
	}
	decisions := make([]model.Decision, len(all.Diffs))
	for i, d := range c.review.Diffs {
		if !superseded[place{d.Address, d.Path.String()}] {
			all.Diffs, decisions = append(all.Diffs, d), append(decisions, c.decisions[i])
		}
	}
	c.checked = &model.CheckedPlan{File: c.file, Outcome: all.Outcome(decisions), Notes: notes}
	return c.checked, nil
}
