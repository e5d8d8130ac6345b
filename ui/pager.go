package ui

import "github.com/tfsift/tfsift/internal/phrase"

// pager scrolls rows that depend on the width. It makes them again only when they are stale.
type pager struct {
	content func(width int) []line
	rows    []line
	// width is what the rows were made for. It is 0 where they are stale.
	width, height, top int
}

func (p *pager) refresh() { p.width = 0 }

func (p *pager) scrollBy(rows int) { p.top = max(p.top+rows, 0) }

func (p *pager) pageRows() int { return p.height }

// draw returns a rule with the title, and below it the rows in view.
func (p *pager) draw(title line, width, height int, focused bool) []line {
	if p.width != width {
		p.rows, p.width = p.content(width-2), width
	}
	p.height = max(height-1, 0)
	p.top = max(min(p.top, len(p.rows)-p.height), 0)
	end := min(p.top+p.height, len(p.rows))
	outOfView := position(p.top, len(p.rows)-end)
	if outOfView != nil && !focused {
		outOfView = append(outOfView, gap(2), keycap.of("tab"), faint.of(" to read"))
	}
	rows := []line{rule(title, outOfView, width, focused)}
	return filled(append(rows, indented(p.rows[p.top:end], 1)...), height)
}

// position says how many rows are out of view.
func position(above, below int) line {
	var remark line
	if above > 0 {
		remark = line{faint.of("↑" + phrase.Number(above))}
	}
	if above > 0 && below > 0 {
		remark = append(remark, gap(1))
	}
	if below > 0 {
		remark = append(remark, faint.of("↓"+phrase.Number(below)))
	}
	return remark
}

// reader is a page of text to read: the help, the warnings or an error.
type reader struct {
	pager
	app   *app
	title span
}

func (a *app) newReader(title span, content func(width int) []line) *reader {
	return &reader{pager{content: content}, a, title}
}

func (r *reader) keys() []binding {
	return append(readingKeys(&r.pager), binding{"esc enter ?", "back", "Go back to the review", r.app.back}, r.app.quitKey())
}

func (r *reader) draw(width, height int) []line {
	return r.pager.draw(line{r.title}, width, height, true)
}

// readingKeys are the keys that scroll a page, with a hint where there is more than fits.
func readingKeys(p *pager) []binding {
	keys := scrollKeys(p)
	if len(p.rows) > p.height {
		keys[0].hint, keys[1].hint = "down", "up"
	}
	return keys
}
