package ui

import (
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// applyPage says what an apply would do while a plan for exactly that is made and checked, and then asks.
// Every letter goes into the answer, so that stray keys spoil it instead of giving it.
type applyPage struct {
	*app
	text.Pager
	outcome model.Outcome
	totals  view.Totals
	// destroyed is a sentence on what the outcome destroys, or empty.
	destroyed string
	// plan is nil until the check has passed.
	plan   *model.CheckedPlan
	answer text.Input
	// problem says why the last enter applied nothing.
	problem string
}

// prepare starts the check. Confirmed has the surprises that the operator has accepted.
func (a *app) prepare(extent board.Extent, confirmed []model.Diff) {
	p, choices := &applyPage{app: a, answer: text.NewInput("")}, a.board.Choices(extent)
	p.show(a.board.Outcome(a.board.Decisions(extent)))
	p.Content, a.page = p.describe, p
	a.start("Checking the plan", func(ctx context.Context, j *job) callback {
		plan, err := a.workflow.Prepare(ctx, choices(), confirmed, j.report)
		return func() {
			var mismatch *model.Mismatch
			switch {
			case j.stopping:
				a.back()
				a.say(text.Plain, "Cancelled. Nothing was applied.")
			case errors.As(err, &mismatch):
				a.showMismatch(extent, confirmed, mismatch.Surprises)
			case err != nil:
				a.failure("Nothing was applied", err)()
			default:
				p.checked(plan)
			}
		}
	})
}

func (p *applyPage) checked(plan *model.CheckedPlan) {
	// A yes that was typed meanwhile counts only for the destroys that were shown.
	if !slices.EqualFunc(p.outcome.Destroys, plan.Outcome.Destroys, func(a, b *model.Diff) bool { return a.ID == b.ID }) {
		p.answer = text.NewInput("")
	}
	p.plan, p.problem = plan, ""
	p.show(plan.Outcome)
}

func (p *applyPage) show(o model.Outcome) {
	p.outcome, p.totals, p.destroyed = o, view.TotalsOf(o), render.Destroyed(o, p.terminal.width-2)
	p.Refresh()
}

func (p *applyPage) title(width int) text.Line { return p.question(applyFor, p.totals, width) }

func (p *applyPage) keys() []binding {
	scroll := formScrollKeys(p)
	scroll[0].hint = "scroll"
	return append([]binding{{keys: "enter", hint: "confirm", run: p.confirm}, {keys: "esc", hint: "back", run: p.cancel}}, scroll...)
}

func (p *applyPage) typed(msg tea.Msg) {
	p.answer.Edit(msg)
	p.problem = ""
}

func (p *applyPage) confirm() {
	waysToSayYes := []string{"yes"}
	if len(p.outcome.Destroys) == 0 {
		waysToSayYes = []string{"yes", "y", ""}
	}
	switch {
	case p.plan == nil:
		p.problem = "Press enter again once the check has passed."
	case !slices.Contains(waysToSayYes, strings.ToLower(p.answer.Text())):
		p.answer, p.problem = text.NewInput(""), "That was not yes, so nothing was applied."
	default:
		p.exit.plan, p.exit.summary, p.exit.loadErr = p.plan, p.transcript(), nil
		p.quit()
	}
}

func (p *applyPage) cancel() {
	if p.job != nil {
		p.job.stop()
	} else {
		p.back()
	}
}

// transcript is what stays in the terminal, above Terraform's own output.
func (p *applyPage) transcript() string {
	var out strings.Builder
	for _, row := range append(p.describe(p.terminal.width), nil) {
		out.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	return out.String()
}

func (p *applyPage) describe(width int) []text.Line {
	s := text.Sheet{Width: width}
	destroys, rest := render.Outcome(p.outcome, width)
	s.Append(destroys...)
	if p.plan != nil {
		for _, note := range p.plan.Notes {
			s.Space()
			s.Add(text.Caution.Of(note))
		}
		if p.plan.File == "" {
			s.Add(text.Strong.Of("Nothing is left to apply."))
		}
	}
	s.Space()
	s.Append(rest...)
	return s.Rows
}

func (p *applyPage) draw(width, height int) []text.Line {
	state := text.Line{text.Success.Of(render.AcceptedMark + " Checked: Terraform will do exactly this.")}
	switch {
	case p.job != nil:
		state = p.job.status().With(text.Faint.Of("  " + p.job.progress.Load().Current))
	case p.opts.Demo:
		state = text.Line{text.Faint.Of("In a real run, tfsift plans again here and checks that plan against this list.")}
	}
	if p.problem != "" {
		state = text.Line{text.Caution.Of(p.problem + "  ")}.With(state...)
	}
	// The destroys are named in the question, so they are in view wherever the list is scrolled to.
	foot, ask := []text.Line{state.Clip(width - 1)}, "Press enter to apply. "
	if p.destroyed != "" {
		foot, ask = append(foot, text.Line{text.Danger.Of(p.destroyed)}.Clip(width-1)), "Type yes to apply: "
	}
	foot = append(foot, text.Line{text.Strong.Of(ask)}.With(p.answer.Draw("", width-1-len(ask))...))
	return slices.Concat(p.Draw(nil, width, height-1-len(foot)), []text.Line{text.Divider(nil, nil, width)}, text.Indented(foot, 1))
}

// showMismatch shows where the checked plan is not what was accepted.
func (a *app) showMismatch(extent board.Extent, confirmed, surprises []model.Diff) {
	describe := func(width int) []text.Line {
		s := text.Sheet{Width: width}
		s.Add(text.Plain.Of("The new plan differs from what you accepted in " + phrase.Count(len(surprises), "place") + "."))
		for i := range surprises {
			d := &surprises[i]
			s.Space()
			s.Add(text.Strong.Of(view.Name(d)))
			if d.Destroys() {
				s.Add(text.Danger.Of("It " + view.Fate(d) + "."))
			}
			s.Add(text.Caution.Of(d.Evidence))
			render.Values(&s, d)
		}
		return s.Rows
	}
	// Only what the review has, and does not ignore already, can be ignored.
	ignore := func() {
		var diffs []int
		decisions := a.board.Decisions(extent)
		for i := range surprises {
			if diff, found := a.board.Positions[surprises[i].ID]; found && a.board.Diffs[diff].Planned && decisions[diff] != model.Ignore {
				diffs = append(diffs, diff)
			}
		}
		if len(diffs) == 0 {
			a.say(text.Caution, "These cannot be ignored from here. Plan again, or go back and change your decisions.")
			return
		}
		a.board.DecideOn(model.Ignore, diffs...)
		a.changed()
		a.prepare(extent, confirmed)
	}
	a.read(text.Danger.Of("Nothing was applied"), describe,
		binding{keys: "a", hint: "accept these", run: func() { a.prepare(extent, slices.Concat(confirmed, surprises)) }},
		binding{keys: "i", hint: "ignore these", run: ignore},
		binding{keys: "R", hint: "plan again", run: a.load})
}
