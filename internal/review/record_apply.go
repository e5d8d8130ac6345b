package review

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

// recording returns the candidate's review with its decisions. Only a choice
// that was made for one diff answers a rule's question about it.
func (c *candidate) recording(applies bool) baseline.Recording {
	recording := c.root.recording(c.rules)
	for i := range recording.Diffs {
		v := &recording.Diffs[i]
		v.Applied = applies && c.decisions[i] != model.Ignore
		if choice := c.choices[v.ID]; v.Ruling.Standing == model.Asks && !choice.Bulk {
			v.Answer = choice.Decision
		}
	}
	return recording
}

// RecordSaved notes the answers that went into the plan that was checked last, and
// what state will hold once the engine applies it, so that this raises no question.
func (s *Session) RecordSaved(stderr io.Writer) {
	c := s.latest
	warnUnrecorded(stderr, c.editBaseline(nil, func(b *baseline.Baseline) { b.Expect(c.recording(true)) }))
}

// recordUnapplied updates the baseline with the answers, and with state as it was reviewed.
func (c *candidate) recordUnapplied(stderr io.Writer) {
	recording := c.recording(false)
	warnUnrecorded(stderr, c.editBaseline(nil, func(b *baseline.Baseline) { b.RecordApply(recording, recording.View, nil) }))
}

// recordApply updates the baseline from a new plan, because only the provider
// can say what an apply really did. Without one, the baseline goes stale, which is safe.
func (s *Session) recordApply(ctx context.Context, c *candidate, failure error, stderr io.Writer) {
	if ctx.Err() != nil || c.inputs.args.on("destroy") && c.baseline.Len() == 0 {
		return
	}
	fmt.Fprintln(stderr, "Reading back what was applied, for the baseline.")
	after, err := s.sightAfter(ctx, c, failure)
	if err == nil {
		err = c.editBaseline(nil, func(b *baseline.Baseline) { b.RecordApply(c.recording(true), after, failure) })
	}
	warnUnrecorded(stderr, err)
}

func (s *Session) sightAfter(ctx context.Context, c *candidate, failure error) (baseline.View, error) {
	in := c.inputs
	if in.args = in.args.without("refresh-only"); failure != nil {
		// State alone cannot be trusted now: a provider may store a change that failed.
		in.args = in.args.without("refresh")
	}
	changed := make(map[model.Address]bool, len(c.plan.Changes))
	for i := range c.plan.Changes {
		changed[c.plan.Changes[i].Address] = true
	}
	template := root{dir: c.dir, engine: c.engine, keep: func(a model.Address) bool { return changed[a] }}
	var err error
	if template.savedFile, err = s.scratch.file("tfplan"); err != nil {
		return baseline.View{}, err
	}
	if err := c.engine.Plan(ctx, in.request(template.savedFile)); err != nil {
		return baseline.View{}, redacted(redacted(err, c.plan.Secrets), s.secretsOfFailedPlan(ctx, template))
	}
	roots, err := s.readSaved(ctx, template, func(model.Progress) {})
	if err != nil {
		return baseline.View{}, redacted(err, c.plan.Secrets)
	}
	after := roots[0]
	for i := range after.plan.Changes {
		// A copy of a secret may outlive the original.
		change, mark := &after.plan.Changes[i], c.plan.Secrets.Mark
		change.Previous, change.Live, change.Desired = mark(change.Previous), mark(change.Live), mark(change.Desired)
	}
	classifier, err := origin.New(origin.Input{Plan: after.plan, Config: after.config, Schemas: c.schemas, Equivalences: c.rules.Equivalences})
	if err != nil {
		return baseline.View{}, err
	}
	return after.sighting(classifier), nil
}

// warnUnrecorded is no error, because the work itself is done.
func warnUnrecorded(stderr io.Writer, err error) {
	if err != nil {
		cause := model.Printable(strings.Join(strings.Fields(err.Error()), " "))
		fmt.Fprintln(stderr, "Warning: the baseline was not updated, so a rule may ask about what changed:", cause)
	}
}

// neverStarted matches the engines' errors for an apply that was refused before it changed anything.
var neverStarted = regexp.MustCompile(`Saved plan is stale|Error acquiring the state lock`)

// refusalWatch passes whole lines of the engine's errors on, and notes whether it refused to start.
// State may then have changed by another's hand, which must not be recorded as our doing.
type refusalWatch struct {
	io.Writer
	refused bool
}

func (w *refusalWatch) Write(lines []byte) (int, error) {
	w.refused = w.refused || neverStarted.Match(lines)
	return w.Writer.Write(lines)
}
