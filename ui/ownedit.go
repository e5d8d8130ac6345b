package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// ownEditPage asks about diffs that a new rule covers and that may be edits, which no rule swallows unasked.
type ownEditPage struct {
	review *reviewPage
	diffs  []int
}

func (p *ownEditPage) keys() []binding {
	return []binding{
		{"y", "yes, I did", "Yes, it is your edit: the rule lets it through", p.claim},
		{"n", "no, I did not", "No, it is not: the rule keeps the live value", p.disclaim},
		{"esc", "not sure", "Leave the question open", p.leave},
		p.review.app.quitKey(),
	}
}

// question has the value in it, where there is one diff: "Did you change token_period to 600?"
func (p *ownEditPage) question(width int) string {
	if len(p.diffs) > 1 {
		return "Did you make any of these " + phrase.Count(len(p.diffs), "change") + "?"
	}
	d := &p.review.list.Diffs[p.diffs[0]]
	name := fullName(d)
	what := view.Shorten(name[len(name)-1].text, width/2)
	switch g := p.review.list.gist(p.diffs[0]); {
	case d.Event():
		words, _ := d.EffectParts(model.Accept)
		return "Did you ask to " + strings.TrimSuffix(words, "it") + what + "?"
	case d.Desired.Unset():
		return "Did you remove " + what + "?"
	case view.NamedByValue(d):
		return "Did you add " + what + "?"
	case d.Sensitive(), d.Desired.HoldsUnknown():
		return "Did you change " + what + "?"
	default:
		return "Did you change " + what + " to " + view.Shorten(g.To, width-len("Did you change  to ?")-len(what), g.From) + "?"
	}
}

func (p *ownEditPage) draw(width, height int) []line {
	s := &sheet{width: dialogWidth(width), roomy: true}
	s.add(plain.of("The rule is saved. It lets your own edits through, and tfsift cannot tell whether " + phrase.ForCount(len(p.diffs), "this is one.", "any of these is one.")))
	s.space()
	yes, no := "Yes. Leave each to be decided on its own row.", "No. Keep the live values until the configuration changes."
	if d := &p.review.list.Diffs[p.diffs[0]]; len(p.diffs) == 1 {
		const widest = 40
		g := p.review.list.gist(p.diffs[0])
		yes, no = "Yes: "+g.Effect(d, model.Accept, widest)+".", "No: "+g.Effect(d, model.Ignore, widest)+" until the configuration changes."
		if s.add(fullName(d)...); !d.Event() {
			s.values(d)
		}
	} else {
		p.listChanges(s, max(height-10, 3))
	}
	s.space()
	s.field(keycap.of("y"), plain.of(yes))
	s.field(keycap.of("n"), plain.of(no))
	return dialog(p.review.app.home.draw(width, height), p.question(s.width-4), s.rows, width, height)
}

// listChanges shows the diffs with their old and new values, in at most height rows.
func (p *ownEditPage) listChanges(s *sheet, height int) {
	l, end := p.review.list, len(s.rows)+height
	for i, diff := range p.diffs {
		d, start := &l.Diffs[diff], len(s.rows)
		change := drawGist(l.gist(diff), plain, s.entryWidth(), nil)
		if d.Event() {
			change = line{plain.of(l.gist(diff).Effect(d, model.Accept, s.entryWidth()))}
		}
		s.entry(fullName(d).clipMiddle(s.width-2), change)
		if left := len(p.diffs) - i; len(s.rows)+min(left-1, 1) > end {
			s.rows = s.rows[:start]
			s.more(len(p.diffs), i)
			return
		}
	}
}

func (p *ownEditPage) leave() { p.review.announce(*latest(p.review.list.done)) }

// claim accepts the edit, in the same step as the rule. Of several diffs it is not known which one is meant.
func (p *ownEditPage) claim() {
	l := p.review.list
	if len(p.diffs) > 1 {
		p.leave()
		return
	}
	s := l.undo()
	s.edits = slices.DeleteFunc(s.edits, func(e edit) bool { return e.diff == p.diffs[0] })
	s.edits = append(s.edits, l.edits(p.diffs, accept.choice(false))...)
	l.do(s)
	p.review.changed()
	p.review.app.back()
	p.review.app.say(success, "Saved "+ruleNames(s.rules)+", and accepted your edit.")
	p.review.advance(accept)
}

// disclaim saves the rules again, with the word that they cover no edit.
func (p *ownEditPage) disclaim() {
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
		if p.list.Traits[i].Has(view.Decidable) && mayBeEdit(d) &&
			slices.ContainsFunc(rules, func(r model.Rule) bool { return r.Selector.Matches(d) }) {
			diffs = append(diffs, i)
		}
	}
	return diffs
}

// mayBeEdit reports whether a rule asks about d, because it could be the operator's own edit.
func mayBeEdit(d *model.Diff) bool { return d.Ruling.Standing == model.Asks }
