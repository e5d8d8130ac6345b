package ui

import (
	"context"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// rulePage is the form for a new rule, which offers scopes, and for an existing one.
type rulePage struct {
	*app
	heading string
	scopes  []board.Scope
	// counts has the number of diffs that each scope covers. Chosen is None once the selector is typed by hand.
	counts []int
	chosen int

	inputs [fieldCount]text.Input
	focus  ruleField
	// selector and covers follow the selector's input, unless that has an error.
	selector model.Selector
	covers   []int
	err      error

	save   func(model.Rule)
	cancel func()
}

type ruleField int

const (
	reasonField ruleField = iota
	untilField
	selectorField
	fieldCount
)

func newRulePage(a *app, heading string, rule model.Rule) *rulePage {
	until := ""
	if !rule.Expires.IsZero() {
		until = rule.Expires.Format(time.DateOnly)
	}
	p := &rulePage{app: a, heading: heading, chosen: board.None}
	p.inputs = [...]text.Input{text.NewInput(rule.Reason), text.NewInput(until), text.NewInput(rule.Selector.String())}
	p.readSelector()
	return p
}

// newRule proposes one rule for the selected rows, or for the cursor's.
func (a *app) newRule() {
	targets := a.board.OwnTargets()
	if len(targets) == 0 {
		a.say(text.Plain, "This only follows from another change. Save a rule for that one.")
		return
	}
	a.startBrief("Finding what each scope covers", func(context.Context) callback {
		// No key is handled meanwhile, so the board stands still.
		scopes := a.board.Scopes(targets)
		if len(scopes) == 0 {
			return func() { a.say(text.Plain, "No one rule covers these rows. Save one for each, or narrow them with /.") }
		}
		p := newRulePage(a, "Always keep", model.Rule{Selector: scopes[0].Selector})
		p.scopes, p.chosen, p.cancel = scopes, 0, a.back
		p.save = func(rule model.Rule) { a.addRule(rule, targets) }
		for _, scope := range scopes {
			p.counts = append(p.counts, len(a.board.Matching(scope.Selector)))
		}
		return func() { a.page = p }
	})
}

func (p *rulePage) keys() []binding {
	// The selector is a field to tab to only where no scope stands for it.
	fields := fieldCount
	if p.chosen != board.None {
		fields = selectorField
	}
	return []binding{
		{keys: "enter", hint: "save", run: p.submit},
		{keys: "down", hint: hintIf(len(p.scopes) > 1, "wider"), run: func() { p.choose(p.chosen + 1) }},
		{keys: "up", hint: hintIf(len(p.scopes) > 1, "narrower"), rank: 2, run: func() { p.choose(p.chosen - 1) }},
		{keys: "tab", hint: "next field", run: func() { p.focus = (p.focus + 1) % fields }},
		{keys: "shift+tab", run: func() { p.focus = (p.focus + fields - 1) % fields }},
		{keys: "ctrl+e", hint: hintIf(p.chosen != board.None, "selector"), rank: 1, run: func() { p.focus, p.chosen = selectorField, board.None }},
		{keys: "esc", hint: "cancel", run: p.cancel},
	}
}

func (p *rulePage) choose(scope int) {
	if len(p.scopes) == 0 {
		return
	}
	if p.chosen = min(max(scope, 0), len(p.scopes)-1); p.focus == selectorField {
		p.focus = reasonField
	}
	p.inputs[selectorField] = text.NewInput(p.scopes[p.chosen].Selector.String())
	p.readSelector()
}

func (p *rulePage) typed(msg tea.Msg) {
	if p.inputs[p.focus].Edit(msg); p.focus == selectorField {
		p.readSelector()
	}
}

func (p *rulePage) readSelector() {
	if p.selector, p.err = model.ParseSelector(p.inputs[selectorField].Text()); p.err == nil && p.selector.IsZero() {
		p.err = errors.New("a rule needs a selector, such as address:aws_instance.app path:ami")
	}
	if p.covers = nil; p.err == nil {
		p.covers = p.board.Matching(p.selector)
	}
}

func (p *rulePage) submit() {
	rule := model.Rule{Selector: p.selector, Reason: p.inputs[reasonField].Text()}
	var dateErr error
	if until := p.inputs[untilField].Text(); until != "" {
		rule.Expires, dateErr = time.Parse(time.DateOnly, until)
	}
	switch {
	case p.err != nil:
		p.focus = selectorField
		p.say(text.Caution, "Correct the selector first.")
	case rule.Reason == "":
		p.focus = reasonField
		p.say(text.Caution, "Type a reason first. It tells the next reader why the rule is there.")
	case dateErr != nil:
		p.focus = untilField
		p.say(text.Caution, "Write the last day as 2030-12-31, or leave it empty.")
	default:
		p.save(rule)
	}
}

func (p *rulePage) draw(width, height int) []text.Line {
	s := text.Sheet{Width: width - 2, Compact: height < 18}
	s.Add(text.Faint.Of("A rule keeps the live value on every run. Your later edits still apply."))
	s.Space()
	for i, scope := range p.scopes {
		radio := text.Faint.Of("( ) ")
		if i == p.chosen {
			radio = text.Keycap.Of("(•) ")
		}
		count := text.Line{text.Faint.Of(phrase.Count(p.counts[i], "change"))}
		room := min(s.Width, 100) - count.Width() - 7
		what := view.Shorten(scope.What, max(room/2, room-view.Width(scope.Where)))
		s.Append(text.Spread(text.Line{radio, text.Strong.Of(what), text.Plain.Of(" " + view.Shorten(scope.Where, room-view.Width(what)))}, count, min(s.Width, 100)))
	}
	s.Space()
	s.Input("Reason", &p.inputs[reasonField], "Why should this stay? (required)", p.focus == reasonField)
	s.Input("Until", &p.inputs[untilField], "no end; or a last day, such as 2030-12-31", p.focus == untilField)
	s.Input("Selector", &p.inputs[selectorField], "", p.focus == selectorField)
	if s.Space(); p.err != nil {
		s.Add(text.Caution.Of(p.err.Error()))
	} else {
		p.addCovered(&s, p.covers, height-2)
	}
	return append([]text.Line{text.Divider(text.Line{text.Strong.Of(p.heading)}, nil, width)}, text.Indented(s.Rows, 1)...)
}

// addCovered lists the diffs that a rule covers, until the sheet has height rows.
func (a *app) addCovered(s *text.Sheet, covers []int, height int) {
	if len(covers) == 0 {
		s.Add(text.Caution.Of("It covers nothing in this plan."))
		return
	}
	s.Add(text.Faint.Of("It covers " + phrase.Count(len(covers), "change") + ". Without it, an apply does this:"))
	render.AddDiffs(s, a.board.DiffsAt(covers), max(height-len(s.Rows)-1, 0))
}

// changeRules runs a change of the rules file, shows the review under the new
// rules and calls done. A change that fails part-way returns the latest review with its error.
func (a *app) changeRules(change func(context.Context) (*model.Review, error), done func()) {
	a.startBrief("Saving the rules", func(ctx context.Context) callback {
		review, err := change(ctx)
		var next *board.Index
		if review != nil {
			next = a.index(review)
		}
		return func() {
			if next != nil {
				a.showAgain(next)
			}
			if err != nil {
				a.failure("The rules could not be changed", err)()
				return
			}
			done()
		}
	})
}

func (a *app) addRule(asked model.Rule, targets []int) {
	var rule model.SavedRule
	ids := map[model.DiffID]bool{}
	for _, diff := range targets {
		ids[a.board.Diffs[diff].ID] = true
	}
	a.changeRules(func(ctx context.Context) (review *model.Review, err error) {
		review, rule, err = a.workflow.AddRule(ctx, asked, false)
		return review, err
	}, func() {
		b := a.board
		// An edited selector may no longer cover the row that it started from.
		covers := b.Matching(rule.Selector)
		own := slices.DeleteFunc(slices.Clone(covers), func(diff int) bool { return !ids[b.Diffs[diff].ID] })
		b.RuleSaved(&rule.Rule, own)
		a.changed()
		isAsked := func(diff int) bool {
			return b.Traits[diff].Has(view.Decidable) && b.Diffs[diff].Ruling.Standing == model.Asks
		}
		if slices.ContainsFunc(own, isAsked) {
			a.askAboutEdits(&rule, slices.DeleteFunc(covers, func(diff int) bool { return !isAsked(diff) }))
		} else {
			a.announce(&rule, own)
		}
	})
}

// announce says that a rule is saved, and where it does not keep the live value.
func (a *app) announce(rule *model.SavedRule, diffs []int) {
	a.back()
	where := ""
	if file := rule.Source.File; file != "" {
		where = " in " + view.Relative(model.Location{File: file}).String()
	}
	for _, file := range rule.BaselineFiles {
		where += ", with " + view.Relative(model.Location{File: file}).String()
	}
	if a.opts.Demo {
		where = ", until the demo ends"
	}
	a.say(text.Success, "Saved the rule "+rule.Name+where+".")
	for _, diff := range diffs {
		if d := &a.board.Diffs[diff]; d.Planned && d.Ruling.Standing != model.Holds {
			a.say(text.Caution, "It does not keep "+view.Name(d)+". "+d.Ruling.Why)
			return
		}
	}
	a.advance()
}

// askAboutEdits asks about diffs that a new rule covers and that may be edits, which no rule keeps unasked.
func (a *app) askAboutEdits(rule *model.SavedRule, diffs []int) {
	question, yes := "Did you make this change?", "accept it"
	if len(diffs) > 1 {
		question, yes = "Did you make any of these "+phrase.Count(len(diffs), "change")+"?", "decide on each"
	}
	describe := func(width int) []text.Line {
		s := text.Sheet{Width: width}
		s.Add(text.Plain.Of("The rule is saved. It lets your own edits through, and tfsift cannot tell whether this is one."))
		s.Space()
		render.AddDiffs(&s, a.board.DiffsAt(diffs), len(diffs))
		return s.Rows
	}
	answerYes := func() {
		if len(diffs) > 1 {
			a.announce(rule, diffs)
			return
		}
		a.back()
		a.say(text.Success, "Saved the rule "+rule.Name+", and accepted your edit.")
		a.decided(model.Accept, a.board.DecideOn(model.Accept, diffs...))
	}
	// The rule is saved again, this time with the confirmation that it covers no edit.
	answerNo := func() {
		var saved model.SavedRule
		a.changeRules(func(ctx context.Context) (*model.Review, error) {
			without, err := a.workflow.UndoRule(ctx, rule.Rule)
			if err != nil {
				return without, err
			}
			var review *model.Review
			if review, saved, err = a.workflow.AddRule(ctx, rule.Rule, true); err != nil {
				return without, err
			}
			return review, nil
		}, func() {
			*rule = saved
			a.announce(rule, nil)
		})
	}
	a.read(text.Strong.Of(question), describe,
		binding{keys: "y", hint: "yes, I did: " + yes, run: answerYes},
		binding{keys: "n", hint: "no: keep what is live", run: answerNo})
}

func (a *app) undo() {
	finish := func() {
		a.say(text.Plain, "Undid "+a.board.Undo()+".")
		a.changed()
	}
	switch rule, found := a.board.LastStep(); {
	case !found:
		a.say(text.Plain, "There is nothing to undo.")
	case rule == nil:
		finish()
	default:
		a.changeRules(func(ctx context.Context) (*model.Review, error) { return a.workflow.UndoRule(ctx, *rule) }, finish)
	}
}
