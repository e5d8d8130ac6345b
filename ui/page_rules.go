package ui

import (
	"context"
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// rulesPage lists the rules, with the diffs that each covers now.
type rulesPage struct {
	*app
	rules          []model.Rule
	covers         [][]int
	cursor, height int
}

func (a *app) showRules(cursor int) {
	x := a.board.Index
	a.startBrief("Finding what each rule covers", func(context.Context) callback {
		p := &rulesPage{app: a, rules: a.workflow.Rules()}
		for _, rule := range p.rules {
			p.covers = append(p.covers, x.Matching(rule.Selector))
		}
		p.ScrollBy(cursor)
		return func() {
			if a.page = p; len(p.rules) == 0 {
				a.back()
				a.say(text.Plain, "There are no rules. p on a row saves one, which keeps its live value on every run.")
			}
		}
	})
}

func (p *rulesPage) keys() []binding {
	return append(scrollKeys(p),
		binding{keys: "enter e", hint: "edit", run: p.editRule},
		binding{keys: "d", hint: "remove", run: p.askToRemove},
		binding{keys: "/", hint: "show its changes", run: func() {
			p.board.SetFilter(p.rules[p.cursor].Selector)
			p.back()
		}},
		p.backKey(), binding{keys: "P", run: p.back})
}

func (p *rulesPage) ScrollBy(rows int) { p.cursor = max(min(p.cursor+rows, len(p.rules)-1), 0) }

func (p *rulesPage) PageRows() int { return p.height }

func (p *rulesPage) draw(width, height int) []text.Line {
	p.height = min(len(p.rules), max(height*2/5, 2))
	top := max(min(p.cursor-p.height/2, len(p.rules)-p.height), 0)
	rows := []text.Line{text.Divider(text.Line{text.Strong.Of(phrase.Count(len(p.rules), "rule"))}, text.OutOfView(top, len(p.rules)-top-p.height), width)}
	for i := top; i < top+p.height; i++ {
		rows = append(rows, p.drawRow(i, width))
	}
	rows = append(rows, text.Divider(text.Line{text.Strong.Of(p.rules[p.cursor].Name)}, nil, width))
	return append(rows, text.Indented(p.describe(width-2, height-len(rows)), 1)...)
}

func (p *rulesPage) describe(width, height int) []text.Line {
	s := text.Sheet{Width: width}
	render.Rule(&s, &p.rules[p.cursor])
	s.Space()
	p.addCovered(&s, p.covers[p.cursor], height)
	return s.Rows
}

func (p *rulesPage) drawRow(i, width int) text.Line {
	state := text.Faint.Of(phrase.Count(len(p.covers[i]), "change"))
	if slices.ContainsFunc(p.covers[i], func(diff int) bool { return p.board.Diffs[diff].Ruling.Standing == model.Expired }) {
		state = text.Caution.Of("expired")
	}
	nameWidth := min(width*2/5, 60)
	name := text.Line{text.Gap(1), text.Gap(1), text.Strong.Of(view.Shorten(p.rules[i].Name, nameWidth-4))}
	row := slices.Concat(name.Fit(nameWidth), text.Line{state}.Fit(13), text.Line{text.Plain.Of(p.rules[i].Reason)}).Clip(width)
	if i == p.cursor {
		return render.Cursor(row, width)
	}
	return row
}

func (p *rulesPage) editRule() {
	old := p.rules[p.cursor]
	form := newRulePage(p.app, "Edit the rule "+old.Name, old)
	form.cancel = func() { p.page = p }
	form.save = func(typed model.Rule) {
		next := old
		next.Selector, next.Reason, next.Expires = typed.Selector, typed.Reason, typed.Expires
		p.change("Saved", func(ctx context.Context) (*model.Review, error) { return p.workflow.EditRule(ctx, old, next) })
	}
	p.page = form
}

func (p *rulesPage) askToRemove() {
	rule := p.rules[p.cursor]
	remove := func() {
		p.change("Removed", func(ctx context.Context) (*model.Review, error) { return p.workflow.DeleteRule(ctx, rule) })
	}
	p.read(text.Strong.Of("Remove the rule "+rule.Name+"?"), func(width int) []text.Line { return p.describe(width, p.terminal.height-3) },
		binding{keys: "y", hint: "yes, remove it", run: remove},
		binding{keys: "n", hint: "no", run: func() { p.page = p }})
}

// change changes the rule at the cursor, and comes back to the list of rules.
func (p *rulesPage) change(did string, change func(context.Context) (*model.Review, error)) {
	p.changeRules(change, func() {
		p.board.ForgetRules()
		p.showRules(p.cursor)
		p.say(text.Success, did+" the rule "+p.rules[p.cursor].Name+".")
	})
}
