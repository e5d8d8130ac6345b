package ui

import (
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
		return l.traits[diff].has(following) || many && !l.traits[diff].has(decidable) && l.Diffs[diff].KnockOn()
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
	s.add(faint.of("A rule keeps the live value on every run. Your later edits still apply."))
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
	most := slices.MaxFunc(p.scopes, func(a, b scope) int { return len(a.covers) - len(b.covers) })
	size := min(height-2, len(s.rows)+2+min(len(most.covers), 10))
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
		origin := originTag(d.Origin)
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
	unsure := false
	for _, id := range targets {
		diff, found := l.positions[id]
		if !found {
			continue
		}
		// An earlier accept would beat the rule.
		s.edits = append(s.edits, edit{diff: diff, before: l.choices[diff]})
		unsure = unsure || l.traits[diff].has(decidable) && mayBeEdit(&l.Diffs[diff])
	}
	l.selection = selection{}
	l.do(s)
	p.changed()
	if unsure {
		p.app.page = &notEditedPage{p, p.mayBeEdits(rules)}
		return
	}
	p.announce(*latest(l.done))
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
