package ui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/model"
)

// filterPage is the review while a filter is typed.
type filterPage struct {
	review *reviewPage
	field  field
	err    error
}

func (p *reviewPage) startFilter() {
	x := p.list.index
	open := func() {
		p.inDetail = false
		p.app.page = &filterPage{review: p, field: newField(p.list.filter.String())}
	}
	if x.texts != nil {
		open()
		return
	}
	p.app.startBrief("Preparing the search", func(context.Context) callback {
		texts := newSearchTexts(x.Index)
		return func() {
			x.texts = texts
			open()
		}
	})
}

func (f *filterPage) keys() []binding {
	return []binding{
		{"enter", "keep", "Keep the filter and go back to the list", f.keep},
		{"esc", "clear", "Clear the filter", f.clear},
		{"down", "", "Down in the list", func() { f.review.list.moveBy(1) }},
		{"up", "", "Up in the list", func() { f.review.list.moveBy(-1) }},
	}
}

// keep does nothing while the text is wrong, or a bulk decision could act on another filter than the one that was typed.
func (f *filterPage) keep() {
	if f.err == nil {
		f.review.app.back()
	}
}

func (f *filterPage) clear() {
	f.review.setFilter(model.Selector{})
	f.review.app.back()
}

func (f *filterPage) typed(msg tea.Msg) {
	f.field.edit(msg)
	text := f.field.text()
	filter, err := model.ParseSelector(text)
	if f.err = err; err == nil {
		f.show(filter)
		return
	}
	// What is no selector, such as arn:aws:iam, may still be a text on the screen.
	literal, err := model.ParseSelector(model.StringValue(strings.TrimSpace(text)).String())
	if err == nil && f.review.list.finds(literal) {
		f.err = nil
		f.show(literal)
		return
	}
	// The last term is probably just unfinished, so the list follows those before it.
	if filter, err = model.ParseSelector(text[:strings.LastIndexByte(text, ' ')+1]); err == nil {
		f.show(filter)
	}
}

func (f *filterPage) show(filter model.Selector) {
	if filter.String() != f.review.list.filter.String() {
		f.review.setFilter(filter)
	}
}

func (f *filterPage) draw(width, height int) []line {
	rows := filled(f.review.draw(width, height-1), height-1)
	if f.err != nil {
		problem := hang(line{danger.of(" ! ")}, line{removed.of(f.err.Error())}, width-1)
		copy(rows[max(len(rows)-len(problem), 0):], problem)
	}
	return append(rows, f.field.prompt("any text, or origin:drift type:aws_iam_* path:tags !action:create", width))
}
