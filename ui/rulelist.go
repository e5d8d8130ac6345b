package ui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// rulesPage lists the rules, with the diffs that each covers now.
type rulesPage struct {
	app    *app
	rules  []model.Rule
	covers [][]int

	cursor, height int
}

func (a *app) showRules() { a.showRulesAt(0) }

func (a *app) showRulesAt(cursor int) {
	x := a.review.list.index
	a.startBrief("Finding what each rule covers", func(context.Context) callback {
		p := &rulesPage{app: a, rules: a.workflow.Rules()}
		for _, rule := range p.rules {
			p.covers = append(p.covers, x.matching(rule.Selector))
		}
		p.scrollBy(cursor)
		return func() { a.page = p }
	})
}

func (p *rulesPage) keys() []binding {
	keys := scrollKeys(p)
	if len(p.rules) > 0 {
		keys = append(keys,
			binding{"e enter", "edit", "Edit the rule's selector, reason and last day", p.edit},
			binding{"d", "remove", "Remove the rule, after asking", func() { p.app.page = removeRulePage{p} }},
			binding{"/", "show its diffs", "Filter the list by the rule's selector", p.filter})
	}
	return append(keys, binding{"esc P", "back", "Go back to the review", p.app.back}, p.app.quitKey())
}

func (p *rulesPage) scrollBy(rows int) { p.cursor = max(min(p.cursor+rows, len(p.rules)-1), 0) }

func (p *rulesPage) pageRows() int { return p.height }

func (p *rulesPage) filter() {
	p.app.review.setFilter(p.rules[p.cursor].Selector)
	p.app.back()
}

func (p *rulesPage) draw(width, height int) []line {
	if len(p.rules) == 0 {
		message := []line{{strong.of("There are no rules yet.")}, nil, {keycap.of("p"), plain.of(" on a diff saves one, which keeps")}, {plain.of("its live value on every run.")}}
		return append([]line{rule(line{strong.of("Rules")}, nil, width, true)}, centered(message, width, height-1)...)
	}
	p.height = min(len(p.rules), max(height*2/5, 2))
	top := max(min(p.cursor-p.height/2, len(p.rules)-p.height), 0)
	rows := []line{rule(line{strong.of(phrase.Count(len(p.rules), "rule"))}, position(top, len(p.rules)-top-p.height), width, true)}
	for i := top; i < top+p.height; i++ {
		rows = append(rows, p.drawRow(i, width))
	}
	chosen, s := &p.rules[p.cursor], &sheet{width: width - 2}
	s.ruleFields(chosen)
	if covers := p.covers[p.cursor]; len(covers) > 0 {
		p.app.review.listDiffs(s, faint.of("covers"), covers, height-len(rows)-len(s.rows)-1)
	} else {
		s.note("covers", "No diff of this plan.")
	}
	return slices.Concat(rows, []line{rule(line{strong.of(chosen.Name)}, nil, width, false)}, indented(s.rows, 1))
}

func (p *rulesPage) drawRow(i, width int) line {
	r, covers := &p.rules[i], p.covers[i]
	state := accent.of(phrase.Count(len(covers), "diff"))
	switch {
	case slices.ContainsFunc(covers, func(diff int) bool { return p.app.review.list.Diffs[diff].Ruling.Standing == model.Expired }):
		state = caution.of("expired")
	case len(covers) == 0:
		state = faint.of("no diff")
	}
	nameWidth := min(width*2/5, 60)
	row := slices.Concat(line{gap(2), strong.of(r.Name)}.clipMiddle(nameWidth).fit(nameWidth+2), line{state}.fit(12), line{plain.of(r.Reason)}).clip(width - 1)
	if i == p.cursor {
		return cursorRow(line{keycap.of(cursorMark + " ")}.with(row[1:]...), width)
	}
	return row
}

// change makes a change of the rule at the cursor, and comes back to the list.
func (p *rulesPage) change(did string, change func(context.Context, model.Rule) (*model.Review, error)) {
	a, old := p.app, p.rules[p.cursor]
	a.changeRules(
		func(ctx context.Context) (*model.Review, []model.Rule, error) {
			review, err := change(ctx, old)
			return review, nil, err
		},
		func([]model.Rule) {
			a.review.list.forgetRuleSteps()
			a.showRulesAt(p.cursor)
			a.say(success, did+" the rule "+old.Name+".")
		})
}

// removeRulePage asks before a rule goes.
type removeRulePage struct{ rules *rulesPage }

func (p removeRulePage) keys() []binding {
	return []binding{
		{"y", "yes, remove it", "Yes, remove the rule", func() { p.rules.change("Removed", p.rules.app.workflow.DeleteRule) }},
		{"n esc", "no", "No, keep it", func() { p.rules.app.page = p.rules }},
	}
}

func (p removeRulePage) draw(width, height int) []line {
	chosen, s := &p.rules.rules[p.rules.cursor], &sheet{width: dialogWidth(width), roomy: true}
	s.ruleFields(chosen)
	s.space()
	s.add(plain.of("Without it, an apply undoes the outside changes that it keeps."))
	return dialog(p.rules.draw(width, height), "Remove the rule "+chosen.Name+"?", s.rows, width, height)
}

// editRulePage is the form for a rule's selector, reason and last day.
type editRulePage struct {
	rules         *rulesPage
	selector      selectorField
	reason, until field
	// focus is a position among the three fields.
	focus int
}

func (p *rulesPage) edit() {
	r, until := &p.rules[p.cursor], ""
	if !r.Expires.IsZero() {
		until = r.Expires.Format(time.DateOnly)
	}
	p.app.page = &editRulePage{rules: p, selector: newSelectorField(p.app.review.list.index, r.Selector), reason: newField(r.Reason), until: newField(until)}
}

func (p *editRulePage) keys() []binding {
	const fields = 3
	return []binding{
		{"enter", "save", "Save the rule", p.save},
		{"tab down", "next field", "Go to the next field", func() { p.focus = (p.focus + 1) % fields }},
		{"shift+tab up", "", "Go to the previous field", func() { p.focus = (p.focus + fields - 1) % fields }},
		{"esc", "cancel", "Leave the rule as it is", func() { p.rules.app.page = p.rules }},
	}
}

func (p *editRulePage) typed(msg tea.Msg) {
	[...]func(tea.Msg){p.selector.edit, p.reason.edit, p.until.edit}[p.focus](msg)
}

func (p *editRulePage) draw(width, height int) []line {
	s := &sheet{width: dialogWidth(width), roomy: height > 16}
	s.input("Selector", &p.selector.field, "such as address:aws_instance.app path:ami", p.focus == 0)
	s.input("Reason", &p.reason, "Why should this stay?", p.focus == 1)
	s.input("Until", &p.until, "no end; or a day such as 2030-12-31", p.focus == 2)
	s.space()
	size := min(height-2, len(s.rows)+8)
	p.selector.describe(s, p.rules.app.review, size-len(s.rows))
	return dialog(p.rules.draw(width, height), "Edit the rule "+p.rules.rules[p.rules.cursor].Name, filled(s.rows, size), width, height)
}

func (p *editRulePage) save() {
	a, next := p.rules.app, p.rules.rules[p.rules.cursor]
	next.Selector, next.Reason, next.Expires = p.selector.selector, strings.TrimSpace(p.reason.text()), time.Time{}
	var dateErr error
	if until := strings.TrimSpace(p.until.text()); until != "" {
		next.Expires, dateErr = time.Parse(time.DateOnly, until)
	}
	switch {
	case p.selector.err != nil:
		a.say(caution, "Correct the selector first.")
	case next.Reason == "":
		a.say(caution, reasonNeeded)
	case dateErr != nil:
		a.say(caution, "Write the last day as 2030-12-31, or leave it empty.")
	default:
		p.rules.change("Saved", func(ctx context.Context, old model.Rule) (*model.Review, error) {
			return p.rules.app.workflow.EditRule(ctx, old, next)
		})
	}
}
