package ui

import (
	"context"

	"github.com/tfsift/tfsift/model"
)

func (p *reviewPage) undo() {
	if len(p.list.done) == 0 {
		p.app.say(plain, "There is nothing to undo.")
		return
	}
	finish := func([]model.Rule) { p.travelled("Undid", p.list.undo()) }
	if s := *latest(p.list.done); len(s.rules) == 0 {
		finish(nil)
	} else {
		p.app.changeRules(func(ctx context.Context) (*model.Review, []model.Rule, error) {
			review, err := p.app.removeRules(ctx, s.rules)
			return review, nil, err
		}, finish)
	}
}

func (p *reviewPage) redo() {
	if len(p.list.undone) == 0 {
		p.app.say(plain, "There is nothing to redo.")
		return
	}
	finish := func(saved []model.Rule) {
		latest(p.list.undone).rules = saved
		p.travelled("Redid", p.list.redo())
	}
	if s := *latest(p.list.undone); len(s.rules) == 0 {
		finish(nil)
	} else {
		p.app.changeRules(func(ctx context.Context) (*model.Review, []model.Rule, error) {
			return p.app.addRules(ctx, s.rules, s.notEdited)
		}, finish)
	}
}

// travelled shows the row that a step through the history was about.
func (p *reviewPage) travelled(did string, s step) {
	p.changed()
	if len(s.edits) > 0 && !p.list.hidden[s.edits[0].diff] {
		p.list.toNode(p.list.nodeOf(s.edits[0].diff))
	}
	p.app.say(plain, did+" "+s.label+".")
}
