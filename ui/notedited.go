package ui

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// notEditedPage asks about diffs that a new rule covers and that may be edits, which no rule swallows unasked.
type notEditedPage struct {
	review *reviewPage
	diffs  []int
}

func (p *notEditedPage) keys() []binding {
	return []binding{
		{"y", "not my edit: keep the live value", "Confirm that it is no edit of yours, so that the rule holds", p.confirm},
		{"n esc", "it may be", "Keep the rule, but not for this change", func() { p.review.announce(*latest(p.review.list.done)) }},
		p.review.app.quitKey(),
	}
}

func (p *notEditedPage) draw(width, height int) []line {
	s := &sheet{width: dialogWidth(width), roomy: true}
	s.add(plain.of("The rule is saved. It never swallows an edit, and this may be one:"))
	s.space()
	p.review.listDiffs(s, strong.of(count(len(p.diffs), "diff")), p.diffs, max(height-14, 2))
	if len(p.diffs) == 1 {
		d := &p.review.list.Diffs[p.diffs[0]]
		s.field(faint.of("live"), plain.of(d.Live.Brief(s.width-labelWidth)))
		s.field(faint.of("desired"), plain.of(d.Desired.Brief(s.width-labelWidth)))
	}
	s.space()
	s.field(keycap.of("y"), plain.of("I did not edit this. Keep the live value until the configuration changes."))
	s.field(keycap.of("n"), plain.of("It may be an edit. Leave the decision open."))
	return dialog(p.review.draw(width, height), "Is this an edit of yours?", s.rows, width, height)
}

func (p *notEditedPage) confirm() {
	a, l := p.review.app, p.review.list
	rules := latest(l.done).rules
	a.changeRules(
		func(ctx context.Context) (*model.Review, []model.Rule, error) {
			without, err := a.removeRules(ctx, rules)
			if err != nil {
				return without, nil, err
			}
			review, saved, err := a.addRules(ctx, rules, true)
			return cmp.Or(review, without), saved, err
		},
		func(saved []model.Rule) {
			s := latest(l.done)
			s.rules, s.notEdited = saved, true
			p.review.announce(*s)
		},
	)
}

// mayBeEdits returns all that a confirmation for the rules would vouch for.
func (p *reviewPage) mayBeEdits(rules []model.Rule) []int {
	var diffs []int
	for i := range p.list.Diffs {
		d := &p.list.Diffs[i]
		if p.list.traits[i].has(decidable) && mayBeEdit(d) &&
			slices.ContainsFunc(rules, func(r model.Rule) bool { return r.Selector.Matches(d) }) {
			diffs = append(diffs, i)
		}
	}
	return diffs
}

// mayBeEdit reports whether a rule passes d by because it could be the operator's own edit.
func mayBeEdit(d *model.Diff) bool {
	standing, _ := rules.Weigh(d)
	return standing != model.Holds && d.Ruling.Standing != model.Holds
}
