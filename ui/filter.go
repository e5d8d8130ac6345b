package ui

import (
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
	p.inDetail = false
	p.app.page = &filterPage{review: p, field: newField(p.list.filter.String())}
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
	if f.err = err; err != nil {
		// The last term is probably just unfinished, so the list follows those before it.
		filter, err = model.ParseSelector(text[:strings.LastIndexByte(text, ' ')+1])
	}
	if err == nil && filter.String() != f.review.list.filter.String() {
		f.review.setFilter(filter)
	}
}

func (f *filterPage) draw(width, height int) []line {
	const example = "a word, or origin:drift type:aws_iam_* path:tags !action:create"
	prompt := []line{line{keycap.of(" / ")}.with(f.field.draw(example, width-4)...)}
	rows := filled(f.review.draw(width, height-1), height-1)
	if f.err != nil {
		problem := hang(line{danger.of(" ! ")}, line{removed.of(f.err.Error())}, width-1)
		copy(rows[max(len(rows)-len(problem), 0):], problem)
	}
	return append(rows, prompt...)
}
