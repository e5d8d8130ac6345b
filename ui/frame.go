package ui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// The smallest terminal in which anything useful fits.
const minWidth, minHeight = 40, 12

// titled is a page with a title line of its own.
type titled interface{ title(width int) text.Line }

func (a *app) View() tea.View {
	v := tea.NewView(a.terminal.theme.Render(a.frame(a.terminal.width, a.terminal.height)))
	v.AltScreen = true
	return v
}

func (a *app) frame(width, height int) []text.Line {
	if width < minWidth || height < minHeight {
		return text.Paragraphs(text.Plain, "The terminal is too small. Enlarge it, or press ctrl+c.", width)
	}
	// The status lies over the page's last rows, so that nothing jumps when it comes and goes.
	body := text.Filled(a.page.draw(width, height-2), height-2)
	status := a.status(width)
	copy(body[max(len(body)-len(status), 0):], status)
	return slices.Concat([]text.Line{a.titleLine(width)}, body, []text.Line{footer(a.page.keys(), width)})
}

func (a *app) titleLine(width int) text.Line {
	if p, hasOwn := a.page.(titled); hasOwn {
		return p.title(width)
	}
	if a.board == nil {
		return text.Line{text.Gap(1), text.Strong.Of(a.opts.Title)}.Clip(width)
	}
	return render.Title(a.opts.Title, a.board.Workspace, a.board.Summary(), width)
}

func (a *app) status(width int) []text.Line {
	const noticeable = 300 * time.Millisecond
	status := a.notice
	if a.job.holdsKeys() && time.Since(a.job.started) > noticeable {
		status = a.job.status()
	}
	if status == nil {
		return nil
	}
	rows := text.Indented(status.Wrap(width-2), 1)
	for i := range rows {
		rows[i] = rows[i].Fit(width).Light()
	}
	return rows
}
