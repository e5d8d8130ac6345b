package ui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// persistPage asks for a rule's reason and scope.
type persistPage struct {
	review  *reviewPage
	targets []int
	scopes  []scope
	chosen  int
	reason  field
	// own is the selector that the operator has edited, in place of the chosen scope. With ownFocused, typing goes there.
	own        *selectorField
	ownFocused bool
}

const reasonNeeded = "Type a reason first. It tells the next reader why the rule is there."

func (p *reviewPage) persist() {
	switch l, n := p.list, p.list.current(); {
	case n == none:
	case l.selection.active():
		p.persistDiffs(l.selectedDiffs())
	case l.nodes[n].kind == diffNode:
		p.persistDiffs([]int{l.nodes[n].diff})
	default:
		p.persistDiffs(l.below(n))
	}
}

func (p *reviewPage) persistDiffs(targets []int) {
	l, a := p.list, p.app
	// Of many diffs, a knock-on needs no rule of its own.
	many := len(targets) > 1
	targets = slices.DeleteFunc(targets, func(diff int) bool {
		return l.Traits[diff].Has(view.Following) || many && !l.Traits[diff].Has(view.Decidable) && l.Diffs[diff].KnockOn()
	})
	if len(targets) == 0 {
		a.say(plain, "A knock-on follows its cause, so persist the cause.")
		return
	}
	a.startBrief("Finding what each scope covers", func(context.Context) callback {
		// No key is handled meanwhile, so the filter and the review stand still.
		scopes := l.scopesFor(targets)
		for i := range scopes {
			scopes[i].covers = l.matching(scopes[i].selectors...)
		}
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
		return func() {
			if p.ownFocused {
				p.ownFocused = false
				return
			}
			p.chosen, p.own = (p.chosen+by+len(p.scopes))%len(p.scopes), nil
		}
	}
	return []binding{
		{"enter", "save", "Save the rule", p.save},
		{"tab down", "wider", "Choose the next scope", turn(1)},
		{"shift+tab up", "narrower", "Choose the previous scope", turn(-1)},
		{"ctrl+e", p.editHint(), "Edit the selector, or go back to the reason", p.editSelector},
		{"esc", "cancel", "Go back without a rule", p.review.app.back},
	}
}

func (p *persistPage) editHint() string {
	if p.ownFocused {
		return "reason"
	}
	return "edit selector"
}

func (p *persistPage) editSelector() {
	if p.own == nil {
		own := newSelectorField(p.review.list.index, p.scopes[p.chosen].selectors[0])
		p.own = &own
	}
	p.ownFocused = !p.ownFocused
}

func (p *persistPage) typed(msg tea.Msg) {
	if p.ownFocused {
		p.own.edit(msg)
	} else {
		p.reason.edit(msg)
	}
}

func (p *persistPage) draw(width, height int) []line {
	s := &sheet{width: dialogWidth(width), roomy: height > 16}
	s.add(faint.of("A rule keeps the live value on every run. Your later edits still apply."))
	s.space()
	s.input("Reason", &p.reason, "Why should this stay?", !p.ownFocused)
	s.space()
	label := strong.of("Scope")
	for i, scope := range p.scopes {
		radio, chosen := faint.of("( ) "), i == p.chosen && p.own == nil
		if chosen {
			radio = keycap.of("(•) ")
		}
		row := slices.Concat(line{radio, plain.of(scope.label)}.fit(23), line{plain.of(phrase.Count(len(scope.covers), "diff"))}.fit(14), line{faint.of(scope.terms())})
		if row = row.fit(s.width - labelWidth); chosen {
			row = row.light()
		}
		s.rows = append(s.rows, line{label}.fit(labelWidth).with(row...))
		label = span{}
	}
	s.space()
	// The box keeps its size from scope to scope.
	most := slices.MaxFunc(p.scopes, func(a, b scope) int { return len(a.covers) - len(b.covers) })
	size := min(height-2, len(s.rows)+2+min(max(len(most.covers), 3), 10))
	if p.own != nil {
		s.input("Selector", &p.own.field, "", p.ownFocused)
		p.own.describe(s, p.review, size-len(s.rows))
	} else {
		s.field(strong.of("Selector"), accent.of(p.scopes[p.chosen].terms()))
		p.review.listDiffs(s, strong.of("Matches"), p.scopes[p.chosen].covers, size-len(s.rows))
	}
	return dialog(p.review.app.home.draw(width, height), "Persist a rule", filled(s.rows, size), width, height)
}

// listDiffs names diffs in at most height rows.
func (p *reviewPage) listDiffs(s *sheet, label span, diffs []int, height int) {
	listed := len(diffs)
	if listed > height {
		listed = max(height-1, 0)
	}
	for _, diff := range diffs[:listed] {
		d := &p.list.Diffs[diff]
		origin := sectionTag(d)
		name := line{plain.of(view.Name(d))}.clipMiddle(s.width - labelWidth - origin.width())
		s.rows = append(s.rows, slices.Concat(line{label}.fit(labelWidth), origin, name))
		label = span{}
	}
	if listed < len(diffs) {
		s.field(label, faint.of(phrase.More(len(diffs)-listed)))
	}
}

func (p *persistPage) save() {
	a, l, reason := p.review.app, p.review.list, strings.TrimSpace(p.reason.text())
	selectors := p.scopes[p.chosen].selectors
	if p.own != nil {
		selectors = []model.Selector{p.own.selector}
	}
	switch {
	case p.own != nil && p.own.err != nil:
		p.ownFocused = true
		a.say(caution, "Correct the selector first.")
		return
	case reason == "":
		p.ownFocused = false
		a.say(caution, reasonNeeded)
		return
	}
	var rules []model.Rule
	for _, selector := range selectors {
		rules = append(rules, model.Rule{Selector: selector, Reason: reason})
	}
	var targets []model.DiffID
	for _, diff := range p.targets {
		// An edited selector may no longer cover the row that it started from.
		if d := &l.Diffs[diff]; p.own == nil || p.own.selector.Matches(d) {
			targets = append(targets, d.ID)
		}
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
		diff, found := l.Positions[id]
		if !found {
			continue
		}
		// An earlier accept would beat the rule.
		s.edits = append(s.edits, edit{diff: diff, before: l.choices[diff]})
		unsure = unsure || l.Traits[diff].Has(view.Decidable) && mayBeEdit(&l.Diffs[diff])
	}
	l.selection = selection{}
	l.do(s)
	p.changed()
	if unsure {
		p.app.page = &ownEditPage{p, p.mayBeEdits(rules)}
		return
	}
	p.announce(*latest(l.done))
}

// announce says that a step's rules are saved, and where one does not keep the live value.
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
			a.say(caution, "It does not keep "+view.Name(d)+". "+d.Ruling.Why)
			return
		}
	}
	p.advance(ignore)
}

func ruleNames(rules []model.Rule) string {
	if len(rules) == 1 {
		return "the rule " + rules[0].Name
	}
	return phrase.Count(len(rules), "rule")
}
