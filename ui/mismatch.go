package ui

import (
	"slices"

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
		binding{"a", "accept these too", "Accept the differences, and check again", func() { p.app.prepare(slices.Concat(p.confirmed, p.surprises)) }},
		binding{"R", "plan again", "Review a new plan, to decide on each difference", p.app.load},
		p.app.backKey(), p.app.quitKey())
}

func (p *mismatchPage) draw(width, height int) []line {
	return p.pager.draw(line{danger.of("Nothing was applied")}, width, height, true)
}

func (p *mismatchPage) describe(width int) []line {
	s := &sheet{width: width, roomy: true}
	s.add(plain.of("The new plan differs from what you accepted in " + count(len(p.surprises), "place") + "."))
	for i := range p.surprises {
		d := &p.surprises[i]
		s.space()
		s.add(fullName(d)...)
		s.add(caution.of(d.Evidence))
		s.values(d)
		if d.Planned {
			s.field(faint.of("accept"), effectOf(d, model.Accept, width-labelWidth)...)
		}
		s.longValues(d, contextSteps[defaultContext])
	}
	return s.rows
}
