package ui

import (
	"slices"

	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// showHelp opens the one page of help, which fits 80x24.
func (a *app) showHelp() {
	a.read(text.Strong.Of("Keys"), func(width int) []text.Line {
		const column = 39
		left := slices.Concat(helpSection("Decide", a.list.decideKeys()), []text.Line{nil}, helpSection("Marks", marks))
		right := slices.Concat(helpSection("Look", a.list.lookKeys()), []text.Line{nil}, helpSection("Finish", a.list.finishKeys()))
		s := text.Sheet{Width: width}
		if width < 2*column {
			s.Rows = slices.Concat(left, []text.Line{nil}, right)
		} else {
			height := max(len(left), len(right))
			left, right = text.Filled(left, height), text.Filled(right, height)
			for i := range height {
				s.Append(left[i].Fit(column).With(right[i]...))
			}
		}
		s.Add(text.Faint.Of("↑↓ or j k move. Undecided rows are applied too. Once you accept some, r asks."))
		s.Add(text.Faint.Of("Selectors such as origin:drift or action:destroy: tfsift help selectors"))
		return s.Rows
	}, binding{keys: "? enter", run: a.back})
}

var marks = []binding{
	{keys: render.AcceptedMark, help: "accepted"},
	{keys: render.IgnoredMark, help: "ignored, by you or by a rule"},
	{keys: render.FoldedMark, help: "a folded heading"},
	{keys: "guess", help: "the origin is not proven"},
	{keys: "+~-", help: "create, update, destroy"},
	{keys: "-/+", help: "replace; +/- creates first"},
}

func helpSection(title string, bindings []binding) []text.Line {
	rows := []text.Line{{text.Strong.Of(title)}}
	for _, b := range bindings {
		if b.help != "" {
			rows = append(rows, text.Line{text.Keycap.Of(b.label())}.Fit(len("enter  ")).With(text.Plain.Of(b.help)))
		}
	}
	return rows
}
