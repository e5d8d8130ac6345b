package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// filterPage is the list while a filter is typed.
type filterPage struct {
	*app
	input text.Input
	err   error
}

func (a *app) startFilter() {
	x := a.board.Index
	a.startBrief("Preparing the search", func(context.Context) callback {
		x.PrepareSearch()
		return func() { a.page = &filterPage{app: a, input: text.NewInput(a.board.Filter().String())} }
	})
}

func (p *filterPage) keys() []binding {
	return append(formScrollKeys(p.list),
		// While the text is wrong, a bulk decision could act on another filter than the one that was typed.
		binding{keys: "enter", hint: "done", run: func() {
			if p.err == nil {
				p.back()
			}
		}},
		binding{keys: "esc", hint: "show all", run: func() {
			p.board.SetFilter(model.Selector{})
			p.back()
		}})
}

func (p *filterPage) typed(msg tea.Msg) {
	p.input.Edit(msg)
	p.err = p.board.Find(p.input.Text())
}

func (p *filterPage) draw(width, height int) []text.Line {
	prompt := text.Line{text.Keycap.Of(" / ")}.With(p.input.Draw("any text, or origin:drift type:aws_* !path:tags", width-32)...)
	rows := text.Filled(p.list.drawWith(prompt, width, height), height)
	if p.err != nil {
		problem := text.Indented(text.Line{text.Caution.Of(p.err.Error())}.Wrap(width-2), 1)
		copy(rows[max(len(rows)-len(problem), 0):], problem)
	}
	return rows
}
