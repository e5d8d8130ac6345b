package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// applyPage says what an apply would do while a plan for exactly that is made and checked.
type applyPage struct {
	pager
	app     *app
	outcome model.Outcome
	// destroyed counts the resources that the outcome destroys.
	destroyed int
	// confirmed has the surprises that the operator accepted.
	confirmed []model.Diff
	undecided int
	// plan is nil until the check has passed.
	plan *model.CheckedPlan
	// agreed is set where the operator said yes before that.
	agreed bool
}

func (p *reviewPage) reviewApply() {
	switch {
	case p.list.Errored:
		p.app.say(danger, "The plan failed, so it cannot be applied. Fix the error; R then plans again.")
	case !p.questionsBlock():
		p.app.prepare(nil)
	}
}

// questionsBlock goes to the first question that is still open, if there is one.
func (p *reviewPage) questionsBlock() bool {
	l := p.list
	questions := l.Questions(l.snapshot()())
	if len(questions) == 0 {
		return false
	}
	diff := l.Positions[questions[0].ID]
	if l.hidden[diff] {
		p.setFilter(model.Selector{})
	}
	l.reveal(l.nodeOf(diff))
	p.inDetail = false
	p.app.say(caution, fmt.Sprintf("tfsift asks about %s, marked %s. Answer with a or i first.", phrase.Count(len(questions), "diff"), questionMark))
	return true
}

func (a *app) prepare(confirmed []model.Diff) {
	l := a.review.list
	p := &applyPage{app: a, confirmed: confirmed, undecided: int(a.review.summary.tally.open)}
	p.content, a.page = p.describe, p
	p.show(l.Outcome(l.decisions))
	choices := l.snapshot()
	a.start("Checking the plan", func(ctx context.Context, j *job) callback {
		plan, err := a.workflow.Prepare(ctx, choices(), confirmed, j.report)
		return func() {
			var mismatch *model.Mismatch
			switch {
			case j.stopping:
				a.back()
				a.say(plain, "Cancelled. Nothing was applied.")
			case errors.As(err, &mismatch):
				a.page = newMismatchPage(a, confirmed, mismatch.Surprises)
			case err != nil:
				p.refused(err)
			default:
				p.checked(plan)
			}
		}
	})
}

// refused says why there is no plan, above what it would have done.
func (p *applyPage) refused(err error) {
	p.app.page = p.app.newReader(danger.of("Nothing was applied"), func(width int) []line {
		divider := []line{nil, rule(line{faint.of("What you asked for")}, nil, width, false)}
		return slices.Concat(paragraphs(plain, err.Error(), width), divider, p.describe(width))
	})
}

func (p *applyPage) checked(plan *model.CheckedPlan) {
	// A yes counts only for what the operator was shown.
	unseen := p.addsTo(plan.Outcome)
	p.plan = plan
	p.show(plan.Outcome)
	switch {
	case p.agreed && unseen:
		p.agreed = false
		p.app.say(caution, "The checked plan does more than was shown. Read it, and press y again.")
	case p.agreed:
		p.agree()
	}
}

func (p *applyPage) addsTo(checked model.Outcome) bool {
	shown := map[model.DiffID]bool{}
	for _, d := range slices.Concat(p.outcome.Destroys, p.outcome.Reverts, p.outcome.Changes) {
		shown[d.ID] = true
	}
	for i := range p.confirmed {
		shown[p.confirmed[i].ID] = true
	}
	return slices.ContainsFunc(slices.Concat(checked.Destroys, checked.Reverts, checked.Changes), func(d *model.Diff) bool { return !shown[d.ID] })
}

func (p *applyPage) keys() []binding {
	return append(readingKeys(&p.pager),
		binding{"y", "apply", "Apply, as soon as the check has passed", p.agree},
		binding{"esc n", "back", "Go back, and apply nothing", p.cancel},
		p.app.quitKey())
}

func (p *applyPage) agree() {
	if p.agreed = true; p.plan == nil {
		return
	}
	const width = 100
	var summary strings.Builder
	for _, row := range p.describe(width) {
		summary.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	p.app.parting.plan, p.app.parting.summary, p.app.parting.loadErr = p.plan, summary.String(), nil
	p.app.quit()
}

func (p *applyPage) cancel() {
	if p.app.job != nil {
		p.app.job.stop()
	} else {
		p.app.back()
	}
}

func (p *applyPage) draw(width, height int) []line {
	question := line{gap(1), strong.of("Apply this? "), keycap.of("y"), plain.of(" applies it")}
	if p.agreed {
		question = line{gap(1), strong.of("Applying as soon as the check has passed")}
	}
	if p.destroyed > 0 {
		question = append(question, plain.of(", and "), danger.of("destroys "+phrase.Count(p.destroyed, "resource")))
	}
	state := line{success.of(acceptedMark + " Checked: the plan does exactly this.")}
	if j := p.app.job; j != nil {
		state = j.status().with(faint.of("  " + j.progress.Load().Current))
	}
	foot := []line{rule(nil, nil, width, false), line{gap(1)}.with(state...).clip(width), question.with(plain.of(".")).clip(width)}
	if p.app.notice != nil {
		foot = append(foot, nil)
	}
	return append(p.pager.draw(line{strong.of("Review the apply")}, width, height-len(foot), true), foot...)
}

func (p *applyPage) show(outcome model.Outcome) {
	p.outcome, p.destroyed = outcome, view.DestroyedCount(outcome)
	p.refresh()
}

func (p *applyPage) describe(width int) []line {
	s, o := &sheet{width: width, roomy: true}, p.outcome
	if p.plan != nil {
		for _, note := range p.plan.Notes {
			s.rows = append(s.rows, hang(line{caution.of("! ")}, line{plain.of(note)}, width)...)
		}
	}
	if len(o.Destroys)+len(o.Reverts)+len(o.Changes) == 0 && p.plan != nil {
		s.add(strong.of("Nothing is left to apply."))
	}
	if p.undecided > 0 {
		s.add(faint.of("Undecided: " + phrase.Count(p.undecided, "diff") + ". What is undecided is applied, as Terraform would."))
	}
	var surprises []*model.Diff
	for i := 0; i < len(p.confirmed) && p.plan == nil; i++ { // a checked plan has them in its outcome
		surprises = append(surprises, &p.confirmed[i])
	}
	s.effects(conflictTone.of("Also accepts "+phrase.Count(len(surprises), "difference")+" from the review"), surprises, model.Accept)
	for _, list := range view.OutcomeLists(o) {
		s.effects(headingTones[list.Heading].of(list.Title), list.Diffs, list.Decision)
	}
	s.space()
	return s.rows
}

var headingTones = [...]tone{view.Destroys: danger, view.Undoes: driftTone, view.Makes: editTone, view.Ignores: keycap}

// effects lists what a decision does to the first diffs, under a heading.
func (s *sheet) effects(heading span, diffs []*model.Diff, decision model.Decision) {
	const listed = 500
	if len(diffs) == 0 {
		return
	}
	s.space()
	s.add(heading)
	for _, d := range diffs[:min(len(diffs), listed)] {
		s.entry(fullName(d), effectOf(d, decision, s.entryWidth()))
	}
	s.more(len(diffs), listed)
}
