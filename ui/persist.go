package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/model"
)

// persistPage asks for a rule's reason and scope.
type persistPage struct {
	review  *reviewPage
	targets []int
	scopes  []scope
	chosen  int
	reason  field
}

func (p *reviewPage) persist() {
	l, a := p.list, p.app
	n := l.current()
	var targets []int
	switch {
	case n == none:
		return
	case l.selection.active():
		targets = l.selectedDiffs()
	case l.nodes[n].kind == diffNode:
		targets = []int{l.nodes[n].diff}
	default:
		targets = l.below(n)
	}
	// Of many diffs, a knock-on needs no rule of its own.
	many := len(targets) > 1
	targets = slices.DeleteFunc(targets, func(diff int) bool {
		d := &l.Diffs[diff]
		return l.follows(d) || many && d.KnockOn() && !d.Planned
	})
	if len(targets) == 0 {
		a.say(plain, "A knock-on follows its cause, so persist the cause.")
		return
	}
	a.startBrief("Finding what each scope covers", func(context.Context) sequel {
		// No key is handled meanwhile, so the filter and the review stand still.
		scopes := l.scopesFor(targets)
		l.measure(scopes)
		return func() {
			if len(scopes) == 0 {
				a.say(plain, "No one rule covers these diffs. Filter them with /, and persist the group.")
				return
			}
			a.page = &persistPage{review: p, targets: targets, scopes: scopes, reason: newField("")}
		}
	})
}

func (p *persistPage) keys() []binding {
	turn := func(by int) func() {
		return func() { p.chosen = (p.chosen + by + len(p.scopes)) % len(p.scopes) }
	}
	return []binding{
		{"enter", "save", "Save the rule", p.save},
		{"tab down", "wider", "Choose the next scope", turn(1)},
		{"shift+tab up", "narrower", "Choose the previous scope", turn(-1)},
		{"esc", "cancel", "Go back without a rule", p.review.app.back},
	}
}

func (p *persistPage) typed(msg tea.Msg) { p.reason.edit(msg) }

func (p *persistPage) draw(width, height int) []line {
	s := &sheet{width: dialogWidth(width), roomy: height > 16}
	s.add(faint.of("A rule keeps the live value on every run. Your own later edits still apply."))
	s.space()
	s.rows = append(s.rows, line{strong.of("Reason")}.fit(labelWidth).with(p.reason.draw("Why should this stay?", s.width-labelWidth)...))
	s.space()
	label := strong.of("Scope")
	for i, scope := range p.scopes {
		radio := faint.of("( ) ")
		if i == p.chosen {
			radio = keycap.of("(•) ")
		}
		row := slices.Concat(line{radio, plain.of(scope.label)}.fit(23), line{plain.of(count(len(scope.covers), "diff"))}.fit(14), line{faint.of(scope.terms())})
		if row = row.fit(s.width - labelWidth); i == p.chosen {
			row = row.light()
		}
		s.rows = append(s.rows, line{label}.fit(labelWidth).with(row...))
		label = span{}
	}
	s.space()
	// The box keeps its size from scope to scope.
	size := min(height-2, len(s.rows)+9)
	chosen := p.scopes[p.chosen]
	s.field(strong.of("Rule"), accent.of(chosen.terms()))
	p.review.listDiffs(s, strong.of("Matches"), chosen.covers, size-len(s.rows))
	return dialog(p.review.draw(width, height), "Persist a rule", filled(s.rows, size), width, height)
}

// listDiffs names diffs in at most height rows.
func (p *reviewPage) listDiffs(s *sheet, label span, diffs []int, height int) {
	listed := len(diffs)
	if listed > height {
		listed = max(height-1, 0)
	}
	for _, diff := range diffs[:listed] {
		d := &p.list.Diffs[diff]
		origin := line{originTone(d.Origin).of(originWord(d.Origin))}.fit(9)
		name := line{plain.of(longName(d))}.clipMiddle(s.width - labelWidth - origin.width())
		s.rows = append(s.rows, slices.Concat(line{label}.fit(labelWidth), origin, name))
		label = span{}
	}
	if listed < len(diffs) {
		s.field(label, faint.of("and "+number(len(diffs)-listed)+" more"))
	}
}

func (p *persistPage) save() {
	a, l, reason := p.review.app, p.review.list, strings.TrimSpace(p.reason.text())
	if reason == "" {
		a.say(caution, "Type a reason first. It tells the next reader why the rule is there.")
		return
	}
	var rules []model.Rule
	for _, selector := range p.scopes[p.chosen].selectors {
		rules = append(rules, model.Rule{Selector: selector, Reason: reason})
	}
	targets := make([]model.DiffID, len(p.targets))
	for i, diff := range p.targets {
		targets[i] = l.Diffs[diff].ID
	}
	a.changeRules(
		func(ctx context.Context) (*model.Review, []model.Rule, error) { return a.addRules(ctx, rules, false) },
		func(saved []model.Rule) { p.review.persisted(saved, targets) },
	)
}

// persisted follows the saving of rules for the targets.
func (p *reviewPage) persisted(rules []model.Rule, targets []model.DiffID) {
	l := p.list
	s := step{label: "saving " + ruleNames(rules), rules: rules}
	var mayBeEdits []int
	for _, id := range targets {
		diff, found := l.positions[id]
		if !found {
			continue
		}
		// An earlier accept would beat the rule.
		s.edits = append(s.edits, edit{diff: diff, before: l.choices[diff]})
		if d := &l.Diffs[diff]; d.Planned && d.Ruling.Standing != model.Holds && d.Origin != model.Drift && !d.Noise() {
			mayBeEdits = append(mayBeEdits, diff)
		}
	}
	l.selection = selection{}
	l.do(s)
	p.changed()
	if len(mayBeEdits) > 0 {
		p.app.page = &notEditedPage{p, p.mayBeEdits(rules)}
		return
	}
	p.announce(*latest(l.done))
}

// mayBeEdits returns all that a confirmation for the rules would vouch for.
func (p *reviewPage) mayBeEdits(rules []model.Rule) []int {
	var diffs []int
	for i := range p.list.Diffs {
		d := &p.list.Diffs[i]
		if p.list.traits[i].has(decidable) && d.Ruling.Standing != model.Holds && d.Origin != model.Drift && !d.Noise() &&
			slices.ContainsFunc(rules, func(r model.Rule) bool { return r.Selector.Matches(d) }) {
			diffs = append(diffs, i)
		}
	}
	return diffs
}

// announce says that a step's rules are saved, and where one does not hold.
func (p *reviewPage) announce(s step) {
	a := p.app
	a.back()
	where := ""
	if file := s.rules[0].Source.File; file != "" {
		where = " in " + shortLocation(model.Location{File: file})
	}
	a.say(success, "Saved "+ruleNames(s.rules)+where+".")
	for _, e := range s.edits {
		if d := &p.list.Diffs[e.diff]; d.Planned && d.Ruling.Standing != model.Holds {
			a.say(caution, "It does not hold for "+longName(d)+". "+d.Ruling.Why)
			return
		}
	}
	p.advance(ignore)
}

func ruleNames(rules []model.Rule) string {
	if len(rules) == 1 {
		return "the rule " + rules[0].Name
	}
	return count(len(rules), "rule")
}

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
