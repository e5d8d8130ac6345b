package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/ui/internal/text"
)

// searchable is a page that shows only what matches a search.
type searchable interface {
	page
	scroller
	// find follows each keystroke. With no text, the page shows all again.
	find(typed string) error
	// drawWith draws the page with the line on which the search is typed.
	drawWith(prompt text.Line, width, height int) []text.Line
}

// searchPage is the list or a resource while a search is typed.
type searchPage struct {
	*app
	searched    searchable
	input       text.Input
	placeholder string
	err         error
}

func (a *app) searchList() {
	x := a.board.Index
	a.startBrief("Preparing the search", func(context.Context) callback {
		x.PrepareSearch()
		return func() {
			a.page = &searchPage{a, a.list, text.NewInput(a.board.Filter().String()), "any text, or origin:drift type:aws_* !path:tags", nil}
		}
	})
}

func (p *searchPage) keys() []binding {
	// While the text is wrong, a bulk decision could act on another filter than the one that was typed.
	done := func() {
		if p.err == nil {
			p.page = p.searched
		} else {
			p.say(text.Caution, p.err.Error())
		}
	}
	showAll := func() {
		p.err = p.searched.find("")
		done()
	}
	return append(formScrollKeys(p.searched), binding{keys: "enter", hint: "done", run: done}, binding{keys: "esc", hint: "show all", run: showAll})
}

func (p *searchPage) typed(msg tea.Msg) {
	p.input.Edit(msg)
	if p.err = p.searched.find(p.input.Text()); p.err != nil {
		p.say(text.Caution, p.err.Error())
	}
}

func (p *searchPage) draw(width, height int) []text.Line {
	return p.searched.drawWith(text.Line{text.Keycap.Of(" / ")}.With(p.input.Draw(p.placeholder, width-32)...), width, height)
}
