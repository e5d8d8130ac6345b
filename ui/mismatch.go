package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// mismatchPage shows where the checked plan is not what was accepted.
type mismatchPage struct {
	pager
	app                  *app
	confirmed, surprises []model.Diff
}

func newMismatchPage(a *app, confirmed, surprises []model.Diff) *mismatchPage {
	p := &mismatchPage{app: a, confirmed: confirmed, surprises: surprises}
	p.content = p.describe
	return p
}

func (p *mismatchPage) keys() []binding {
	return append(readingKeys(&p.pager),
		binding{"a", "accept these", "Accept the differences, and check again", func() { p.app.prepare(slices.Concat(p.confirmed, p.surprises)) }},
		binding{"i", "ignore these", "Ignore the reviewed diffs that came out differently, and check again", p.ignore},
		binding{"R", "plan again", "Review a new plan, to decide on each difference", p.app.load},
		p.app.backKey(), p.app.quitKey())
}

// ignore can ignore only what the review has and does not ignore already.
func (p *mismatchPage) ignore() {
	review, l := p.app.review, p.app.review.list
	var diffs []int
	for i := range p.surprises {
		if diff, found := l.Positions[p.surprises[i].ID]; found && l.Diffs[diff].Planned && l.decisions[diff] != model.Ignore {
			diffs = append(diffs, diff)
		}
	}
	edits := l.edits(diffs, ignore.choice(false))
	if len(edits) == 0 {
		p.app.say(caution, "These cannot be ignored from here. Review a new plan that has them, or go back and change your decisions.")
		return
	}
	review.record("ignoring "+phrase.Count(len(edits), "diff"), edits)
	p.app.prepare(p.confirmed)
}

func (p *mismatchPage) draw(width, height int) []line {
	return p.pager.draw(line{danger.of("Nothing was applied")}, width, height, true)
}

func (p *mismatchPage) describe(width int) []line {
	s := &sheet{width: width, roomy: true, context: contextSteps[defaultContext]}
	s.add(plain.of("The new plan differs from what you accepted in " + phrase.Count(len(p.surprises), "place") + "."))
	for i := range p.surprises {
		d := &p.surprises[i]
		s.space()
		s.add(fullName(d)...)
		s.add(caution.of(d.Evidence))
		if d.Event() || !s.values(d) {
			s.listing(view.WithContext(view.DiffLines(d, none), s.context))
		}
		if d.Planned {
			s.field(faint.of("accept"), effectOf(d, model.Accept, width-labelWidth)...)
		}
	}
	return s.rows
}
