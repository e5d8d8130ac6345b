package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/phrase"
)

// The smallest terminal in which anything useful fits.
const minWidth, minHeight = 40, 12

func (a *app) View() tea.View {
	v := tea.NewView(a.terminal.theme.render(a.frame(a.terminal.width, a.terminal.height)))
	v.AltScreen = true
	if a.terminal.capturesMouse {
		v.MouseMode = tea.MouseModeCellMotion
	}
	return v
}

func (a *app) frame(width, height int) []line {
	if width < minWidth || height < minHeight {
		return paragraphs(plain, "The terminal is too small. Enlarge it, or press q.", width)
	}
	// The status lies over the page's last rows, so that nothing jumps when it comes and goes.
	body := filled(a.page.draw(width, height-2), height-2)
	status := a.status(width)
	copy(body[max(len(body)-len(status), 0):], status)
	return slices.Concat([]line{a.titleBar(width)}, body, []line{hints(a.page.keys(), width)})
}

// titleBar has the totals between the name and the progress. Where it is narrow, the progress and then the title give way.
func (a *app) titleBar(width int) line {
	name := line{keycap.of(" tfsift  ")}
	var totals, progress line
	if a.review != nil && len(a.review.list.Diffs) > 0 {
		s := a.review.summary
		totals, progress = line{plain.of(s.Totals.String())}, s.progress(true)
		if name.width()+min(len(a.title), 20)+totals.width()+progress.width()+5 > width {
			progress = s.progress(false)
		}
		if name.width()+totals.width()+progress.width() >= width && s.tally.open > 0 {
			progress = line{strong.of(phrase.Number(int(s.tally.open)) + " left ")}
		}
	}
	if room := width - name.width() - totals.width() - progress.width() - 5; room >= min(len(a.title), 8) && a.title != "" {
		name = name.with(faint.of(keepEnd(a.title, room)), gap(3))
	}
	return spread(name.with(totals...), progress, width)
}

func (a *app) status(width int) []line {
	status := a.notice
	if a.job != nil && a.job.brief && a.job.noticeable() {
		status = a.job.status()
	}
	if status == nil {
		return nil
	}
	return hang(line{keycap.of(" » ")}, status, width-1)
}

// keepEnd shortens text to width cells, at its start.
func keepEnd(text string, width int) string {
	whole := line{plain.of(text)}
	excess := whole.width() - width
	if excess <= 0 {
		return text
	}
	_, end := whole.cut(excess + 1)
	return "…" + end.String()
}

// filled returns exactly height rows.
func filled(rows []line, height int) []line {
	out := make([]line, max(height, 0))
	copy(out, rows)
	return out
}

func indented(rows []line, by int) []line {
	out := make([]line, len(rows))
	for i, row := range rows {
		out[i] = line{gap(by)}.with(row...)
	}
	return out
}

// rule is the horizontal line above a pane, with a title and a remark in it. It is heavy where the pane has the focus.
func rule(title, remark line, width int, focused bool) line {
	ink, stroke := border, "─"
	if focused {
		ink, stroke = accent, "━"
	}
	right := line{ink.of(stroke)}
	if remark != nil {
		right = slices.Concat(line{gap(1)}, remark, line{gap(1)}, right)
	}
	left := line{ink.of(stroke)}
	if title != nil {
		left = slices.Concat(left, line{gap(1)}, title.clip(width-right.width()-3), line{gap(1)})
	}
	return left.with(ink.of(strings.Repeat(stroke, max(width-left.width()-right.width(), 0)))).with(right...).clip(width)
}

// centered puts rows in the middle of an area, as one block.
func centered(rows []line, width, height int) []line {
	widest := 0
	for _, row := range rows {
		widest = max(widest, row.width())
	}
	return append(make([]line, max(height-len(rows), 0)*2/5), indented(rows, (width-widest)/2)...)
}

// dialogWidth is the width of the text in a dialog.
func dialogWidth(screenWidth int) int { return min(screenWidth-6, 104) }

// dialog draws rows in a box over a faded page.
func dialog(behind []line, title string, rows []line, width, height int) []line {
	inner := dialogWidth(width)
	top := line{accent.of("╭─ "), strong.of(title), gap(1)}.clip(inner)
	box := []line{top.with(accent.of(strings.Repeat("─", inner+3-top.width()) + "╮"))}
	for _, row := range rows[:min(len(rows), height-2)] {
		box = append(box, slices.Concat(line{accent.of("│ ")}, row.fit(inner), line{accent.of(" │")}))
	}
	box = append(box, line{accent.of("╰" + strings.Repeat("─", inner+2) + "╯")})

	out := filled(behind, height)
	left, first := (width-inner-4)/2, (height-len(box))*2/5
	for y := range out {
		out[y] = line{border.of(out[y].String())}
		if y >= first && y < first+len(box) {
			before, _ := out[y].cut(left - 1)
			_, after := out[y].cut(left + inner + 5)
			out[y] = slices.Concat(before.fit(left), box[y-first], line{gap(1)}, after).clip(width)
		}
	}
	return out
}
