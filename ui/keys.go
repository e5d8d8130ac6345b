package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// binding is one row of the key table, which drives dispatch, the hints, the help and the manual.
type binding struct {
	// keys has the names of the keys, with spaces between.
	keys string
	// hint is the word in the footer. Most keys have none.
	hint string
	help string
	run  func()
}

func (b binding) matches(key tea.KeyPressMsg) bool {
	return slices.Contains(strings.Fields(b.keys), key.String())
}

var arrows = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

func (b binding) labels() []string {
	labels := strings.Fields(b.keys)
	for i, name := range labels {
		if arrow, found := arrows[name]; found {
			labels[i] = arrow
		}
	}
	return labels
}

// hints draws the footer. Where it is too narrow, the hints before the last three give way.
func hints(bindings []binding, width int) line {
	var shown []line
	for _, b := range bindings {
		if b.hint != "" {
			shown = append(shown, line{gap(1), keycap.of(b.labels()[0]), faint.of(" " + b.hint + " ")})
		}
	}
	const kept = 3
	for len(shown) > kept && slices.Concat(shown...).width() > width {
		shown = slices.Delete(shown, len(shown)-kept-1, len(shown)-kept)
	}
	return slices.Concat(shown...).clip(width)
}

type keyGroup struct {
	title    string
	bindings []binding
}

func (a *app) quitKey() binding {
	return binding{"q", "quit", "Quit. Your decisions are kept for next time", a.quit}
}

func (a *app) backKey() binding { return binding{"esc", "back", "Go back to the review", a.back} }

func (p *reviewPage) keyGroups() []keyGroup {
	a, l := p.app, p.list
	// wide is for a hint that a narrow footer leaves to the help.
	wide := func(hint string) string {
		if a.terminal.width < 110 {
			return ""
		}
		return hint
	}
	undoHint := wide("undo")
	if len(l.done) > 0 {
		undoHint = "undo"
	}
	return []keyGroup{
		{"Decide", []binding{
			{"a", "accept", "Accept: let the plan make the change", func() { p.decide(accept) }},
			{"i", "ignore", "Ignore: keep the live value, this time", func() { p.decide(ignore) }},
			{"p", "persist", "Persist: save a rule that keeps it on every run", p.persist},
			{"d", "", "Clear the decision", func() { p.decide(undecide) }},
			{"A", "", "Accept all that the filter shows", func() { p.decideShown(accept) }},
			{"I", "", "Ignore all that the filter shows", func() { p.decideShown(ignore) }},
			{"D", "", "Clear all decisions that the filter shows", func() { p.decideShown(undecide) }},
			{"space", "", "Select the row for the next decision", l.toggleMark},
			{"v", "", "Start or drop a range of rows", l.toggleRange},
			{"u", undoHint, "Undo a decision or a saved rule", p.undo},
			{"U ctrl+r", "", "Redo", p.redo},
		}},
		{"Move", append(scrollKeys(p), []binding{
			{"n", "", "Next undecided row", func() { p.toUndecided(1) }},
			{"N", "", "Previous undecided row", func() { p.toUndecided(-1) }},
			{"]", "", "Next group", func() { p.toGroup(1) }},
			{"[", "", "Previous group", func() { p.toGroup(-1) }},
			{"J", "", "Scroll the detail down", func() { p.detail.scrollBy(1) }},
			{"K", "", "Scroll the detail up", func() { p.detail.scrollBy(-1) }},
		}...)},
		{"Look", []binding{
			{"s", "show", "Show the whole resource, and decide there", p.showResource},
			{"S", "", revealHelp, p.revealCurrent},
			{"/", "find", "Find any text, or filter by a selector", p.startFilter},
			{"esc", p.escapeHint(), "Drop the zoom, the selection or the filter", p.escape},
			{"enter", "", "Open or close the row", l.toggleFold},
			{"l right", "", "Open the row", func() { l.fold(true) }},
			{"h left", "", "Close the row, or go to its parent", func() { l.fold(false) }},
			{"L", "", "Open every row", func() { l.foldAll(true) }},
			{"H", "", "Close every row", func() { l.foldAll(false) }},
			{"b", "", "Group by origin, cause, resource or module", p.regroup},
			{"tab", "", "Move between the list and the detail", func() { p.inDetail = !p.inDetail }},
			{"z", "", "Zoom the pane that has the focus", func() { p.zoomed = !p.zoomed }},
			{"+ =", "", "Show more unchanged lines around a change", func() { p.widenContext(1) }},
			{"-", "", "Show fewer", func() { p.widenContext(-1) }},
			{"e", "", "Open the file and line in $EDITOR", p.edit},
			{"w", "", "Read the warnings", p.showWarnings},
			{"m", "", "Capture the mouse, if the wheel does not scroll", a.toggleMouse},
		}},
		{"Finish", []binding{
			{"P", wide("rules"), "List the rules, to edit or remove one", a.showRules},
			{"c", wide("commands"), "Preview the commands that apply your decisions", a.previewCommands},
			{"x", wide("export"), "Preview the rules as plain Terraform", a.previewExport},
			{"R", "", "Plan again, and keep the decisions on unchanged diffs", a.load},
			{"r", "apply", "Review what an apply would do; y then applies it", p.reviewApply},
			{"?", "help", "Show this help", a.showHelp},
			a.quitKey(),
		}},
	}
}

// scroller is a pane that has more rows than fit.
type scroller interface {
	scrollBy(rows int)
	pageRows() int
}

func scrollKeys(s scroller) []binding {
	const far = 1 << 30
	return []binding{
		{"j down", "", "Down", func() { s.scrollBy(1) }},
		{"k up", "", "Up", func() { s.scrollBy(-1) }},
		{"ctrl+d", "", "Half a page down", func() { s.scrollBy(max(s.pageRows()/2, 1)) }},
		{"ctrl+u", "", "Half a page up", func() { s.scrollBy(-max(s.pageRows()/2, 1)) }},
		{"pgdown", "", "A page down", func() { s.scrollBy(s.pageRows()) }},
		{"pgup", "", "A page up", func() { s.scrollBy(-s.pageRows()) }},
		{"g home", "", "To the top", func() { s.scrollBy(-far) }},
		{"G end", "", "To the end", func() { s.scrollBy(far) }},
	}
}

func (a *app) toggleMouse() {
	if a.terminal.capturesMouse = !a.terminal.capturesMouse; a.terminal.capturesMouse {
		a.say(plain, "The mouse is captured. Hold shift to select text, or press m again.")
	} else {
		a.say(plain, "The mouse is free to select text.")
	}
}
