package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// reviewPage is the main page: the summary, the list of diffs and the detail of the cursor's row.
type reviewPage struct {
	app     *app
	list    *list
	summary *summary

	// firstRows is how long the list was before anything was opened or closed.
	firstRows int

	detail pager
	// detailed is the node that the detail is about.
	detailed int
	// context is a position in contextSteps.
	context int

	inDetail, zoomed bool
	// The rest comes from the latest drawing.
	listHeight, detailHeight, summaryWidth, summaryHeight int
	// detailHadFocus says how the detail was laid out.
	detailHadFocus bool
}

func newReviewPage(a *app, l *ledger) *reviewPage {
	p := &reviewPage{app: a, list: newList(l), summary: summarize(l), context: defaultContext}
	p.detail.content, p.firstRows = p.describe, len(p.list.rows)
	return p
}

// changed follows every change of the decisions or of the review.
func (p *reviewPage) changed() {
	p.list.recount()
	p.summary = summarize(p.list.ledger)
	p.detail.refresh()
	p.app.parting.commandsStale = true
	p.app.save()
}

func (p *reviewPage) keys() []binding {
	if len(p.list.Diffs) == 0 {
		return p.emptyKeys()
	}
	var keys []binding
	for _, group := range p.keyGroups() {
		keys = append(keys, group.bindings...)
	}
	return keys
}

func (p *reviewPage) emptyKeys() []binding {
	a := p.app
	return []binding{
		{keys: "w", run: p.showWarnings},
		{keys: "R", hint: "plan again", run: a.load},
		{keys: "P", hint: "rules", run: a.showRules},
		{keys: "x", hint: "export", run: a.previewExport},
		{keys: "?", hint: "help", run: a.showHelp},
		a.quitKey(),
	}
}

func (p *reviewPage) scrollBy(rows int) {
	if p.inDetail {
		p.detail.scrollBy(rows)
	} else {
		p.list.moveBy(rows)
	}
}

func (p *reviewPage) pageRows() int {
	if p.inDetail {
		return p.detail.pageRows()
	}
	return p.listHeight
}

func (p *reviewPage) toUndecided(direction int) {
	if !p.list.seek(direction, p.list.waits) {
		p.app.say(plain, "No row here is undecided.")
	}
}

func (p *reviewPage) toGroup(direction int) {
	p.list.seek(direction, func(n int) bool { return p.list.nodes[n].depth == 0 })
}

func (p *reviewPage) regroup() {
	p.list.regroup()
	p.detail.refresh()
}

func (p *reviewPage) setFilter(filter model.Selector) {
	p.list.setFilter(filter)
	p.detail.refresh()
}

func (p *reviewPage) widenContext(by int) {
	p.context = min(max(p.context+by, 0), len(contextSteps)-1)
	p.detail.refresh()
}

func (p *reviewPage) escape() {
	switch {
	case p.zoomed || p.inDetail:
		p.zoomed, p.inDetail = false, false
	case p.list.selection.active():
		p.list.selection = selection{}
	case !p.list.filter.IsZero():
		p.setFilter(model.Selector{})
	}
}

func (p *reviewPage) escapeHint() string {
	switch {
	case p.zoomed || p.inDetail:
		return "back"
	case p.list.selection.active():
		return "unselect"
	case !p.list.filter.IsZero():
		return "clear"
	}
	return ""
}

func (p *reviewPage) showWarnings() {
	warnings := p.warnings()
	if note := p.list.UnconfirmedNote(p.summary.Summary); note != "" {
		warnings = append(warnings, plain.of(note))
	}
	if len(warnings) == 0 {
		p.app.say(plain, "There are no warnings.")
		return
	}
	p.app.page = p.app.newReader(strong.of("Warnings"), func(width int) []line {
		var rows []line
		for _, warning := range warnings {
			rows = append(append(rows, hang(line{warning.tone.of("! ")}, line{warning}, width)...), nil)
		}
		return rows
	})
}

// warnings has the failed plans first. Of several plans, a warning names its own.
func (p *reviewPage) warnings() (all []span) {
	for i, warning := range p.list.Warnings {
		if i < p.list.FailedPlans {
			all = append(all, danger.of(warning))
		} else {
			all = append(all, caution.of(warning))
		}
	}
	return all
}

// drawWarnings shows the first warnings, in at most height rows.
func (p *reviewPage) drawWarnings(width, height int) []line {
	var rows []line
	warnings := p.warnings()
	for _, warning := range warnings[:min(len(warnings), height+1)] {
		rows = append(rows, hang(line{warning.tone.of(" ! ")}, line{warning}, width-1)...)
	}
	if len(rows) > height {
		more := line{keycap.of("w"), faint.of(" to read ")}
		if len(warnings) > 1 {
			more[1] = faint.of(" to read all " + phrase.Number(len(warnings)) + " ")
		}
		rows = append(rows[:height-1], spread(rows[height-1].with(faint.of("…")), more, width))
	}
	return rows
}

func (p *reviewPage) draw(width, height int) []line {
	if len(p.list.Diffs) == 0 {
		return p.drawEmpty(width, height)
	}
	head := p.drawWarnings(width, max(height/10, 1))
	if !p.zoomed {
		head = append(head, p.drawSummary(width, height)...)
	}
	return append(head, p.drawPanes(width, height-len(head))...)
}

// drawSummary keeps its height as decisions shorten it, so that the list does not jump.
func (p *reviewPage) drawSummary(width, height int) []line {
	if width != p.summaryWidth || height < 2*p.summaryHeight+12 {
		p.summaryWidth, p.summaryHeight = width, 0
	}
	rows := slices.Concat(p.summary.draw(width, height, p.firstRows), p.evidenceNote(width))
	if height >= tallPage {
		rows = slices.Concat([]line{nil}, rows, []line{nil})
	}
	p.summaryHeight = max(p.summaryHeight, len(rows))
	return filled(rows, p.summaryHeight)
}

// evidenceNote is the one place that says that edits lack proof, or that history is still being read.
func (p *reviewPage) evidenceNote(width int) []line {
	note := line{gap(1), faint.of(p.list.UnconfirmedNote(p.summary.Summary))}
	switch {
	case p.list.AwaitsHistory:
		return []line{{gap(1), faint.of("Reading git history…")}}
	case note[1].text == "":
		return nil
	case note.width() >= width:
		return []line{spread(note, line{keycap.of("w"), faint.of(" to read ")}, width)}
	}
	return []line{note}
}

// tallPage is the height from which there is room for empty rows.
const tallPage = 34

// sideBySideWidth is the width from which both panes fit beside each other.
const sideBySideWidth = 140

// detailRows is the least that the detail takes of a height, below the list.
func detailRows(width, height int) int {
	if width >= sideBySideWidth {
		return 0
	}
	return min(max(height*45/100, min(7, height/2)), 16)
}

func (p *reviewPage) drawPanes(width, height int) []line {
	switch {
	case p.zoomed && p.inDetail:
		return p.drawDetail(width, height)
	case p.zoomed:
		return p.drawList(width, height)
	case width >= sideBySideWidth:
		listWidth := min(width*65/100, 140)
		rows := beside(p.drawList(listWidth, height), p.drawDetail(width-listWidth-1, height), listWidth, border.of("│"))
		junction := slices.IndexFunc(rows[0], func(s span) bool { return s.text == "│" })
		rows[0][junction] = border.of("┬")
		return rows
	}
	// The detail takes the rows that a short list leaves.
	detailHeight := max(detailRows(width, height), height-1-max(len(p.list.rows), 2)-min(len(p.list.groups), height/16))
	if p.inDetail {
		detailHeight = max(detailHeight, height*3/4)
	}
	return append(p.drawList(width, height-detailHeight), p.drawDetail(width, detailHeight)...)
}

func (p *reviewPage) drawDetail(width, height int) []line {
	if n := p.list.current(); n != p.detailed {
		p.detailed, p.detail.top = n, 0
		p.detail.refresh()
	}
	if height-1 != p.detailHeight || p.inDetail != p.detailHadFocus {
		p.detailHeight, p.detailHadFocus = height-1, p.inDetail
		p.detail.refresh()
	}
	return p.detail.draw(p.detailTitle(), width, height, p.inDetail)
}

func (p *reviewPage) drawEmpty(width, height int) []line {
	message := []line{
		{success.of(acceptedMark + " "), strong.of("No changes.")},
		nil,
		{plain.of("The plan has nothing to apply, and")},
		{plain.of("found nothing changed outside.")},
	}
	if p.list.Errored {
		message = []line{{plain.of("There is nothing to review.")}}
	}
	head := p.drawWarnings(width, height/2)
	return append(head, centered(message, width, height-len(head))...)
}
