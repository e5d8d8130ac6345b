package ui

import (
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// resourcePage shows one whole resource as Terraform would print it, with each diff's origin and decision in the margin.
type resourcePage struct {
	review *reviewPage
	// subject is a diff of the resource. It and the lines belong to index, which a new rule replaces.
	subject model.Diff
	index   *index
	all     []view.Line
	// lines are those that the search leaves.
	lines  []view.Line
	search string

	cursor, top, height int
}

func (p *reviewPage) showResource() {
	if n := p.list.current(); n != none {
		r := &resourcePage{review: p, subject: *p.list.diffOf(n)}
		r.refresh()
		p.app.page, p.app.home = r, r
	}
}

// refresh lists the resource again if the review is another one, and reports whether the resource is still in it.
func (p *resourcePage) refresh() bool {
	l := p.review.list
	if p.index == l.index {
		return true
	}
	diff, found := l.Positions[p.subject.ID]
	if !found {
		return false
	}
	first := p.index == nil
	p.index, p.all = l.index, l.Resource(diff)
	p.find(p.search)
	if first {
		p.cursor = max(slices.IndexFunc(p.lines, func(line view.Line) bool { return line.Diff == diff }), 0)
	}
	return true
}

// find leaves the lines that have the text, with the blocks that they are in.
func (p *resourcePage) find(text string) {
	p.search, p.lines = text, p.all
	if text != "" {
		has := func(line view.Line) bool {
			return strings.Contains(strings.ToLower(line.String()), strings.ToLower(text))
		}
		p.lines = slices.DeleteFunc(view.Excerpt(p.all, 0, has), func(line view.Line) bool { return line.Hidden > 0 })
		p.cursor = slices.IndexFunc(p.lines, has)
	}
	p.scrollBy(0)
}

func (p *resourcePage) keys() []binding {
	a, review := p.review.app, p.review
	return append(scrollKeys(p),
		binding{"a", "accept", "Accept the diff at the cursor", func() { p.decide(accept) }},
		binding{"i", "ignore", "Ignore it", func() { p.decide(ignore) }},
		binding{"p", "persist", "Save a rule for it", func() { p.withDiff(func(diff int) { review.persistDiffs([]int{diff}) }) }},
		binding{"d", "", "Clear the decision on it", func() { p.decide(undecide) }},
		binding{"u", "", "Undo", review.undo},
		binding{"U ctrl+r", "", "Redo", review.redo},
		binding{"n ]", "next diff", "Next diff", func() { p.seek(1, p.startsDiff) }},
		binding{"N [", "", "Previous diff", func() { p.seek(-1, p.startsDiff) }},
		binding{"/", "find", "Show only the lines that have a text", func() { a.page = &findPage{p, newField(p.search)} }},
		binding{"S", "", revealHelp, func() { review.reveal(p.index.Positions[p.subject.ID]) }},
		binding{"esc s", "back", "Drop the search, or go back to the list", p.leave},
		binding{"?", "help", "Show the help", a.showHelp},
		a.quitKey())
}

func (p *resourcePage) scrollBy(rows int) { p.cursor = max(min(p.cursor+rows, len(p.lines)-1), 0) }

func (p *resourcePage) pageRows() int { return p.height }

func (p *resourcePage) leave() {
	if p.search != "" {
		p.find("")
		return
	}
	p.review.app.home = p.review
	p.review.app.back()
}

// diffAt returns the diff that a line is a part of, or none.
func (p *resourcePage) diffAt(i int) int {
	if i < 0 || i >= len(p.lines) {
		return none
	}
	return p.lines[i].Diff
}

func (p *resourcePage) startsDiff(i int) bool {
	return p.diffAt(i) != none && p.diffAt(i) != p.diffAt(i-1)
}

// seek moves to the nearest wanted line in a direction, +1 or -1. It goes round the ends.
func (p *resourcePage) seek(direction int, wanted func(i int) bool) bool {
	next, found := nearest(p.cursor, direction, len(p.lines), wanted)
	p.cursor = next
	return found
}

func (p *resourcePage) withDiff(act func(diff int)) {
	if diff := p.diffAt(p.cursor); diff != none {
		act(diff)
	} else {
		p.review.app.say(plain, "This line has no diff to decide on. n goes to the next one.")
	}
}

func (p *resourcePage) decide(v verb) {
	p.withDiff(func(diff int) {
		l := p.review.list
		if !p.review.decideDiff(v, diff) || v == undecide {
			return
		}
		if !p.seek(1, func(i int) bool { return p.startsDiff(i) && l.open(p.diffAt(i)) }) {
			p.review.app.say(success, "All of this resource is decided. esc goes back to the list.")
		}
	})
}

func (p *resourcePage) draw(width, height int) []line {
	if !p.refresh() {
		p.search = ""
		p.leave()
		return p.review.draw(width, height)
	}
	const footRows = 3
	p.height = height - 1 - footRows
	rows, end := p.drawLines(width)
	title := p.title()
	if p.search != "" {
		title = append(title, faint.of(" lines with "), accent.of(p.search))
	}
	head := rule(title, position(p.top, len(p.lines)-end), width, true)
	return slices.Concat([]line{head}, filled(rows, p.height), p.foot(width))
}

// title has the sign of the most that happens to the resource.
func (p *resourcePage) title() line {
	sign := view.Same
	for _, l := range p.all {
		if l.Diff != none && !sign.Replaces() {
			if own := view.SignOf(&p.index.Diffs[l.Diff]); own != view.Same && (sign == view.Same || own.Replaces()) {
				sign = own
			}
		}
	}
	name := strong.of(view.ObjectName(&p.subject))
	if sign == view.Same {
		return line{name}
	}
	return line{signTone(sign).of(string(sign) + " "), name}
}

// drawLines scrolls so that the cursor's line is in view, and returns the rows and the line after the last one drawn.
func (p *resourcePage) drawLines(width int) (rows []line, end int) {
	const margin = 3
	// All of the cursor's diff comes into view, if it fits.
	last := p.cursor + margin
	for p.diffAt(p.cursor) != none && p.diffAt(last) == p.diffAt(p.cursor) && last < p.cursor+p.height-margin-1 {
		last++
	}
	p.top = max(min(p.top, p.cursor-margin), last+1-p.height, 0)
	p.top = max(min(p.top, len(p.lines)-p.height), 0)
	for {
		cursorEnd := 0
		for rows, end = nil, p.top; end < len(p.lines) && len(rows) < p.height; end++ {
			if rows = append(rows, p.drawLine(end, width)...); end == min(p.cursor+1, len(p.lines)-1) {
				cursorEnd = len(rows)
			}
		}
		// Wrapped lines may have pushed the cursor out.
		if p.top >= p.cursor || cursorEnd > 0 && cursorEnd <= p.height {
			return rows, end
		}
		p.top++
	}
}

func (p *resourcePage) drawLine(i, width int) []line {
	const marginWidth = len("> o ") + sectionTagWidth
	margin := line{gap(2)}
	if i == p.cursor {
		margin = line{keycap.of(cursorMark + " ")}
	}
	switch diff := p.diffAt(i); {
	case diff == none:
	case p.startsDiff(i) || i == p.top:
		d := &p.index.Diffs[diff]
		tag := sectionTag(d)
		if !d.Certain {
			tag = line{tag[0], caution.of(guessMark)}
		}
		margin = margin.with(p.review.list.markOf(diff), gap(1)).with(tag...)
	default:
		margin = margin.with(border.of("│"))
	}
	// A line of thousands of characters is cut down to its changed words, as in the detail.
	context := contextSteps[defaultContext]
	if p.lines[i].Diff == none {
		context = math.MaxInt32
	}
	rows := listing{p.lines, context}.drawLine(i, width-marginWidth-2)
	for r := range rows {
		if rows[r], margin = margin.fit(marginWidth+1).with(rows[r]...), nil; i == p.cursor {
			rows[r] = cursorRow(rows[r], width)
		}
	}
	return rows
}

// foot has the evidence and the choices for the diff at the cursor.
func (p *resourcePage) foot(width int) []line {
	diff := p.diffAt(p.cursor)
	if diff == none {
		return []line{rule(nil, nil, width, false)}
	}
	d, s := &p.index.Diffs[diff], &sheet{width: width - 2, cramped: true}
	s.rows = append(s.rows, line{plain.of(d.Evidence)}.clip(s.width))
	if d.Planned {
		s.choices(d, p.index.gist(diff), p.review.list.decisions[diff])
	}
	return append([]line{rule(verdict(d), nil, width, false)}, indented(s.rows, 1)...)
}

// findPage is a resource while a search is typed.
type findPage struct {
	resource *resourcePage
	field    field
}

func (f *findPage) keys() []binding {
	a := f.resource.review.app
	return []binding{
		{"enter", "keep", "Keep the search", a.back},
		{"esc", "clear", "Clear the search", func() {
			f.resource.find("")
			a.back()
		}},
	}
}

func (f *findPage) typed(msg tea.Msg) {
	f.field.edit(msg)
	f.resource.find(f.field.text())
}

func (f *findPage) draw(width, height int) []line {
	return append(filled(f.resource.draw(width, height-1), height-1), f.field.prompt("any text of the resource", width))
}
