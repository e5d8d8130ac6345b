package ui

import (
	"github.com/tfsift/tfsift/model"
)

// summary answers, for the whole review, what an apply would destroy, what it
// would undo, and which changes are the operator's own.
type summary struct {
	destroys, reverts, own sample
	tally                  tally
}

// sample is a count of diffs, with the first few.
type sample struct {
	total int
	first []int
}

func (s *sample) add(diff int) {
	if s.total++; len(s.first) < 100 {
		s.first = append(s.first, diff)
	}
}

func summarize(l *ledger) summary {
	var s summary
	destroyed := make([]bool, len(l.Diffs))
	for i, traits := range l.traits {
		s.tally.add(traits, l.decisions[i])
		if l.decisions[i] == model.Ignore {
			continue
		}
		if traits.has(destroying) && (!destroyed[l.resources[i]] || l.Diffs[i].Deposed != "") {
			destroyed[l.resources[i]] = destroyed[l.resources[i]] || l.Diffs[i].Deposed == ""
			s.destroys.add(i)
		}
		if traits.has(reverting) {
			s.reverts.add(i)
		}
		if traits.has(own) {
			s.own.add(i)
		}
	}
	return s
}

// progress says how much is left to decide.
func (s *summary) progress() line {
	t := s.tally
	var progress line
	if t.accepted > 0 {
		progress = append(progress, success.of(number(int(t.accepted))+" accepted"), faint.of(" · "))
	}
	if t.ignored > 0 {
		progress = append(progress, accent.of(number(int(t.ignored))+" ignored"), faint.of(" · "))
	}
	switch {
	case t.open > 0:
		return append(progress, strong.of(number(int(t.open))+" left to decide "))
	case progress == nil:
		return line{faint.of("nothing to decide ")}
	}
	return append(progress, strong.of("all decided "))
}

// draw gives each answer at most the given number of rows. What is undone gets one more, as its group is far down the list.
func (s *summary) draw(x *index, width, rowsEach int) []line {
	answers := []struct {
		sample
		label       span
		zero        string
		long, short func(*model.Diff) string
		rows        int
	}{
		{s.destroys, danger.of("Destroys " + count(s.destroys.total, "resource")), "Destroys nothing", destroyedName, destroyedName, rowsEach},
		{s.reverts, driftTone.of("Undoes " + count(s.reverts.total, "outside change")), "Undoes no outside change", attributeName, shortName, rowsEach + 1},
		{s.own, editTone.of("Applies " + count(s.own.total, "edit") + " of yours"), "Applies no edit of yours", attributeName, shortName, rowsEach},
	}
	column := 0
	for _, answer := range answers {
		column = max(column, len(answer.label.text)+3)
	}
	var rows []line
	for _, answer := range answers {
		if answer.total == 0 {
			rows = append(rows, line{gap(1), faint.of(answer.zero)})
			continue
		}
		names, complete := answer.names(x, answer.long, width-column-1, answer.rows)
		if !complete {
			names, _ = answer.names(x, answer.short, width-column-1, answer.rows)
		}
		label := line{gap(1), answer.label}
		for _, row := range names {
			rows, label = append(rows, label.fit(column).with(row...)), nil
		}
	}
	return rows
}

// names lists as many of the sample's diffs as fit.
func (s sample) names(x *index, nameOf func(*model.Diff) string, width, height int) (rows []line, complete bool) {
	var row line
	named := 0
	for _, same := range groupBy(s.first, func(diff int) string { return nameOf(&x.Diffs[diff]) }) {
		name := line{plain.of(nameOf(&x.Diffs[same[0]]))}
		if len(same) > 1 && len(s.first) == s.total {
			name = append(name, faint.of(" ×"+number(len(same))))
		}
		name = name.clipMiddle(width - s.more(1).width())
		if row != nil && row.width()+name.width()+s.more(named+len(same)).width()+2 > width {
			if len(rows)+1 == height {
				break
			}
			rows, row = append(rows, row.with(faint.of(","))), nil
		}
		if row != nil {
			row = append(row, faint.of(", "))
		}
		row, named = append(row, name...), named+len(same)
	}
	return append(rows, row.with(s.more(named)...)), named == s.total
}

func (s sample) more(named int) line {
	if named == s.total {
		return nil
	}
	return line{faint.of(" +" + number(s.total-named))}
}
