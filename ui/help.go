package ui

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
)

// helpColumn is the width of a column of the help.
const helpColumn = 72

// helpEntry is a key, a mark or a term, and what it means.
type helpEntry struct{ label, meaning string }

const helpIntro = "Each diff of the plan is listed under who caused it. Decide on each; r then applies exactly that. What you leave undecided is applied, as Terraform would."

// The first page is enough to work with, and fits 80x24.
var (
	firstKeys = []helpEntry{
		{"j k", "move; enter opens a row"},
		{"a", "accept: make the change"},
		{"i", "ignore: keep the live value"},
		{"p", "persist: keep it on every run"},
		{"u", "undo"},
		{"s", "show the whole resource"},
		{"tab", "read all of the detail"},
		{"/", "find any text"},
		{"P", "list, edit or remove rules"},
		{"c", "commands that apply this"},
		{"r", "review and apply"},
		{"q", "quit; decisions are kept"},
	}
	firstValues = []helpEntry{
		{"previous", "what state last saved"},
		{"live", "what is there now"},
		{"desired", "what the plan would leave"},
	}
	firstMarks = []helpEntry{
		{undecidedMark + " " + acceptedMark + " " + ignoredMark, "undecided, accepted, ignored"},
		{mixedMark, "decided in different ways"},
		{questionMark, "a question for you, or a warning"},
		{guessMark, "the origin is a best guess"},
		{knockOnMark + " +2", "knock-ons: follow their cause"},
		{idleMark, "the plan leaves it alone"},
		{string(view.Add + " " + view.Update + " " + view.Remove), "add, change, destroy or remove"},
		{string(view.Replace), "replace: destroy, then create"},
		{string(view.CreateFirst), "replace: create, then destroy"},
		{string(view.Read), "read during apply"},
		{strings.TrimSpace(view.Arrow), "old value, new value"},
		{"3 ×", "one row for 3 resources"},
		{closedMark + " " + openMark, "a row that is closed, or open"},
		{cursorMark + " " + selectedMark, "the cursor; a selected row"},
		{"… ↩", "shortened; goes on below"},
		{"↑ ↓", "rows out of view"},
		{"»", "what your last key did"},
	}
	tagsHelp = []helpEntry{
		{"edit", "Config edit: the configuration asks for it"},
		{"drift", "External drift: changed outside Terraform"},
		{"conflict", "Both of those, to different values"},
		{"provider", "Provider normalization: the same value, written another way"},
		{"behind", "Newer work on the base branch, which this branch would undo"},
	}
	selectorsHelp = []helpEntry{
		{"0.0.0.0/0 !tags", "Any text that a diff shows; ! negates a term"},
		{"origin:drift", "Or conflict, config, normalization"},
		{"address:module.web.*", "Only * is wild"},
		{"type:aws_iam_*", "The resource type"},
		{`path:tags["Team"]`, "An attribute and all below it"},
		{"action:replace", "Or create, update, delete, move and so on"},
		{"outside:added", "Or removed, changed"},
		{"value:vol3", "Any of the three values, as a whole"},
	}
)

func (a *app) showHelp() {
	a.page = a.newReader(strong.of("Help"), func(width int) []line { return append(firstHelpPage(width), a.helpReference(width)...) })
}

func firstHelpPage(width int) []line {
	const keysWidth, marksWidth = 38, 40
	keys := slices.Concat(helpSection("Keys", firstKeys, keysWidth), helpSection("Values", firstValues, keysWidth))
	marks := helpSection("Marks", firstMarks, marksWidth)
	rows := line{plain.of(helpIntro)}.wrap(min(width, 2*helpColumn))
	if width < keysWidth+marksWidth {
		return slices.Concat(rows, []line{nil}, keys, marks)
	}
	return append(rows, beside(keys, marks, min(width-marksWidth, helpColumn), gap(0))...)
}

func (a *app) helpReference(width int) []line {
	column := min(width, helpColumn)
	var sections [][]line
	for _, group := range a.review.keyGroups() {
		var entries []helpEntry
		for _, b := range group.bindings {
			entries = append(entries, helpEntry{strings.Join(b.labels(), " "), b.help})
		}
		sections = append(sections, helpSection(group.title, entries, column))
	}
	decide, move, look, finish := sections[0], sections[1], sections[2], sections[3]
	left := slices.Concat(decide, finish, helpSection("Filter terms", selectorsHelp, column), helpSection("Origins, in short", tagsHelp, column))
	right := slices.Concat(look, move)
	if width < 2*helpColumn {
		return append(left, right...)
	}
	return beside(left, right, column, gap(0))
}

func helpSection(title string, entries []helpEntry, width int) []line {
	labelWidth := 0
	for _, entry := range entries {
		labelWidth = max(labelWidth, line{plain.of(entry.label)}.width()+2)
	}
	rows := []line{{strong.of(title)}}
	for _, entry := range entries {
		rows = append(rows, hang(line{gap(2), keycap.of(entry.label)}.fit(labelWidth+2), line{plain.of(entry.meaning)}, width)...)
	}
	return append(rows, nil)
}

// beside joins two columns.
func beside(left, right []line, leftWidth int, between span) []line {
	height := max(len(left), len(right))
	rows, right := filled(left, height), filled(right, height)
	for i := range rows {
		rows[i] = rows[i].fit(leftWidth).with(between).with(right[i]...)
	}
	return rows
}
