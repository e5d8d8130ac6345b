package ui

import (
	"math"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// reader is a page of text to read, with any keys of its own.
type reader struct {
	*app
	text.Pager
	heading func(width int) text.Line
	own     []binding
}

// read opens a reader.
func (a *app) read(title text.Span, content func(width int) []text.Line, own ...binding) *reader {
	r := &reader{a, text.Pager{Content: content}, func(int) text.Line { return text.Line{title} }, own}
	a.page = r
	return r
}

func (r *reader) keys() []binding { return slices.Concat(r.own, []binding{r.backKey()}, scrollKeys(r)) }

func (r *reader) draw(width, height int) []text.Line { return r.Draw(r.heading(width), width, height) }

// titleMargin is what a divider needs beside its title.
const titleMargin = 14

// showDetail opens all that there is to say about a row. A decision there goes back to the list.
func (a *app) showDetail(n int) {
	s, diff := &a.board.State, a.board.Node(n).Diff
	d := &s.Diffs[diff]
	a.board.Unselect()
	describe := func(width int) []text.Line {
		sheet := text.Sheet{Width: width}
		// The title may have no room for the true address.
		if title := render.DetailTitle(s, n, math.MaxInt32); title.Width() > width-titleMargin {
			sheet.Add(title...)
		}
		return append(sheet.Rows, render.Detail(s, n, width, a.terminal.height)...)
	}
	a.read(text.Span{}, describe, append(a.rowKeys(),
		binding{keys: "s", hint: "whole resource", rank: 2, run: func() { a.showResource(diff, false) }},
		binding{keys: "S", run: func() { a.showResource(diff, true) }},
		binding{keys: "e", hint: hintIf(d.Source.File != "", "edit"), rank: 5, run: func() { a.edit(d) }},
		binding{keys: "x", hint: hintIf(mayBeKept(d) && !d.Event(), "adopt"), rank: 3, run: a.previewExport},
		binding{keys: "enter", run: a.back})...,
	).heading = func(width int) text.Line { return render.DetailTitle(s, n, width-titleMargin) }
}

// resourcePage shows one whole resource as Terraform would print it, with the origin of each change.
type resourcePage struct {
	*reader
	all    render.Listing
	wanted string
}

// showResource opens a diff's resource at that diff. What it reveals is gone once the page is closed.
func (a *app) showResource(diff int, reveal bool) {
	p := &resourcePage{all: render.Resource(&a.board.State, diff, reveal)}
	title := text.Strong.Of(view.ObjectName(&a.board.Diffs[diff]))
	if reveal {
		title = text.Caution.Of(title.Text() + ", with what looks like a credential")
	}
	p.reader = a.read(title, p.content,
		binding{keys: "/", hint: "find", run: func() { a.page = &searchPage{a, p, text.NewInput(p.wanted), "any text of the resource", nil} }},
		binding{keys: "S", run: func() { a.showResource(diff, !reveal) }},
		binding{keys: "s", run: a.back})
	first := max(slices.IndexFunc(p.all, func(l view.Line) bool { return l.Diff == diff }), 0)
	p.ScrollBy(len(p.all[:first].Draw(a.terminal.width-2)) - a.terminal.height/3)
}

// content has the lines with the text that is looked for, and the blocks that they are in.
func (p *resourcePage) content(width int) []text.Line {
	if p.wanted == "" {
		return p.all.Draw(width)
	}
	has := func(l view.Line) bool {
		return strings.Contains(strings.ToLower(l.String()), strings.ToLower(p.wanted))
	}
	return render.Listing(view.Excerpt(p.all, 0, has)).Draw(width)
}

func (p *resourcePage) find(typed string) error {
	p.wanted = typed
	p.Refresh()
	return nil
}

func (p *resourcePage) drawWith(prompt text.Line, width, height int) []text.Line {
	return append(p.draw(width, height-1), prompt)
}
