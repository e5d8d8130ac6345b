package text

import "github.com/tfsift/tfsift/internal/phrase"

// Pager scrolls rows that depend on the width. It makes them again only when they are stale.
type Pager struct {
	Content func(width int) []Line
	rows    []Line
	// width is what the rows were made for. It is 0 where they are stale.
	width, height, top int
}

// Refresh has the rows made again, and goes to the first.
func (p *Pager) Refresh() { p.width, p.top = 0, 0 }

// ScrollBy moves the view down, or up.
func (p *Pager) ScrollBy(rows int) { p.top = max(p.top+rows, 0) }

// PageRows returns how many rows are in view.
func (p *Pager) PageRows() int { return p.height }

// Draw returns a divider with the title, and below it the rows in view.
func (p *Pager) Draw(title Line, width, height int) []Line {
	if p.width != width {
		p.rows, p.width = p.Content(width-2), width
	}
	p.height = max(height-1, 0)
	p.top = max(min(p.top, len(p.rows)-p.height), 0)
	end := min(p.top+p.height, len(p.rows))
	remark := OutOfView(p.top, len(p.rows)-end)
	if remark != nil && title != nil {
		title = title.Clip(width - remark.Width() - 8)
	}
	return Filled(append([]Line{Divider(title, remark, width)}, Indented(p.rows[p.top:end], 1)...), height)
}

// OutOfView says how many rows are below the view or, at its end, above it.
func OutOfView(above, below int) Line {
	switch {
	case below > 0:
		return Line{Faint.Of(phrase.Number(below) + " more ↓")}
	case above > 0:
		return Line{Faint.Of(phrase.Number(above) + " more ↑")}
	}
	return nil
}
