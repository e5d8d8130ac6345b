package ui

import (
	"slices"
	"strings"
)

// helpColumn is the width of a column of the help.
const helpColumn = 72

var (
	marksHelp = [][2]string{
		{undecidedMark, "Undecided. It is applied, as Terraform would"},
		{acceptedMark, "Accepted"},
		{ignoredMark, "Ignored, by you or by a rule"},
		{mixedMark, "The diffs of a group are decided differently"},
		{questionMark, "A rule asks you to decide"},
		{knockOnMark, "A knock-on, which follows its cause"},
		{idleMark, "The plan does nothing about it"},
		{doubtMark, "The origin is a best guess"},
	}
	selectorsHelp = [][2]string{
		{"origin:drift", "Or conflict, config, normalization"},
		{"address:module.web.*", "Only * is wild"},
		{"type:aws_iam_*", "The resource type"},
		{`path:tags["Team"]`, "An attribute and all below it"},
		{"action:replace", "Or create, update, delete, move and so on"},
		{"outside:added", "Or removed, changed"},
		{"value:vol3", "Any of the three values"},
		{"subnet !tags", "Words in the address or path; ! negates a term"},
	}
)

func (a *app) showHelp() {
	a.page = a.newReader(strong.of("Help"), func(width int) []line {
		column := min(width, helpColumn)
		var sections [][]line
		for _, group := range a.review.keyGroups() {
			var entries [][2]string
			for _, b := range group.bindings {
				entries = append(entries, [2]string{strings.Join(b.labels(), " "), b.help})
			}
			sections = append(sections, helpSection(group.title, entries, column))
		}
		decide, move, look, finish := sections[0], sections[1], sections[2], sections[3]
		left := slices.Concat(decide, finish, helpSection("Marks", marksHelp, column), helpSection("Filter terms", selectorsHelp, column))
		right := slices.Concat(look, move)
		if width < 2*helpColumn {
			return append(left, right...)
		}
		return beside(left, right, column, gap(0))
	})
}

func helpSection(title string, entries [][2]string, width int) []line {
	labelWidth := 10
	for _, entry := range entries {
		labelWidth = max(labelWidth, line{plain.of(entry[0])}.width()+2)
	}
	rows := []line{{strong.of(title)}}
	for _, entry := range entries {
		rows = append(rows, hang(line{gap(2), keycap.of(entry[0])}.fit(labelWidth+2), line{plain.of(entry[1])}, width)...)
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
