package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// summary answers, for the whole review, what an apply would destroy and why,
// what it would undo, and which changes are the operator's own.
type summary struct {
	view.Summary
	*index
	tally tally

	// rows is the latest drawing, for a page of that width and height.
	rows          []line
	width, height int
}

// mostNamed bounds the names that are made. No screen has room for more.
const mostNamed = 40

func summarize(l *ledger) *summary {
	s := &summary{index: l.index, Summary: l.Summarize(func(diff int) bool { return l.decisions[diff] != model.Ignore })}
	for diff, traits := range l.Traits {
		s.tally.add(traits, l.decisions[diff])
	}
	return s
}

// progress says how much is left to decide and, at length, what was decided.
func (s *summary) progress(atLength bool) line {
	t := s.tally
	var progress line
	if t.accepted > 0 && atLength {
		progress = append(progress, success.of(phrase.Number(int(t.accepted))+" accepted"), faint.of(" · "))
	}
	if t.ignored > 0 && atLength {
		progress = append(progress, accent.of(phrase.Number(int(t.ignored))+" ignored"), faint.of(" · "))
	}
	switch {
	case t.open > 0:
		return append(progress, strong.of(phrase.Number(int(t.open))+" left to decide "))
	case t.decidable() == 0:
		return line{faint.of("nothing to decide ")}
	}
	return append(progress, strong.of("all decided "))
}

// draw gives what is destroyed the most room, and then what is undone, whose section is far down the list.
// If the list's rows all fit below it, they name the rest.
func (s *summary) draw(width, height, listRows int) []line {
	if width == s.width && height == s.height {
		return s.rows
	}
	s.rows, s.width, s.height = nil, width, height
	width--
	if note := s.BehindNote(s.Summary); note != "" {
		s.rows = line{danger.of(note)}.wrap(width - 1)
	}
	s.rows = append(s.rows, s.losses(width-1, max(height*2/5, 2))...)
	undoneRows, ownRows := 2, 0
	switch {
	case len(s.rows)+listRows+detailRows(width, height)+6 <= height:
		undoneRows = 0
	case height >= tallPage:
		ownRows = 1
	case len(s.rows) > 4 || height < 20:
		undoneRows = 0
	}
	s.addNames(driftTone.of(view.Undoes.Does(len(s.Undone))), "Undoes no outside change", model.Drift, s.Undone, width-1, undoneRows)
	s.addNames(editTone.of("Applies "+phrase.Count(len(s.Own), "edit")+s.whose()), "Applies no edit", model.Edit, s.Own, width-1, ownRows)
	if note := s.LastApplyNote(); note != "" {
		s.rows = append(s.rows, line{faint.of(note)})
	}
	for i, row := range indented(s.rows, 1) {
		s.rows[i] = row.clip(width + 1)
	}
	return s.rows
}

func (s *summary) whose() string {
	if len(s.Unconfirmed) > 0 || s.AwaitsHistory || s.Base != "" {
		return ""
	}
	return " of yours"
}

// losses has the heading, and below it each reason with the objects that go for it.
func (s *summary) losses(width, height int) []line {
	total := s.Totals.Destroy
	if total == 0 {
		return []line{{faint.of("Destroys nothing")}}
	}
	heading := line{danger.of(view.Destroys.Does(total))}
	losses := s.Losses(s.Destroying, mostNamed)
	if whole := heading.with(gap(2)).with(s.loss(losses[0], 4*width)...); len(losses) == 1 && losses[0].Count == total && whole.width() <= width {
		return []line{whole}
	}
	// Each reason gets a row, and those that need more share the rest.
	losses = losses[:min(len(losses), height-1)]
	wrap := func(text line) []line { return hang(line{gap(2), text[0]}, text[1:], width) }
	shares, spare := slices.Repeat([]int{1}, len(losses)), height-1-len(losses)
	whole := make([][]line, len(losses))
	for i, loss := range losses {
		whole[i] = wrap(s.loss(loss, height*width))
	}
	for range height {
		for i := range losses {
			if spare > 0 && len(whole[i]) > shares[i] {
				shares[i], spare = shares[i]+1, spare-1
			}
		}
	}
	rows, named := []line{heading}, 0
	for i, loss := range losses {
		wrapped, share := whole[i], shares[i]
		if len(wrapped) > share {
			wrapped = wrap(s.loss(loss, share*(width-12)))
		}
		if len(wrapped) > share {
			wrapped = append(wrapped[:share-1], slices.Concat(wrapped[share-1], wrapped[share][1:]).clip(width))
		}
		rows, named = append(rows, wrapped...), named+loss.Count
	}
	if named < total {
		rows[0] = heading.with(faint.of(" (" + phrase.Number(total-named) + " more in the list)"))
	}
	return rows
}

// loss has the sign, as many names as leave room for the reason, and the reason.
func (s *summary) loss(loss view.Loss, width int) line {
	sign, room := loss.Sign, max(width-len(loss.Reason)-len(": "), width*2/5)
	names := make([]name, len(loss.Subjects))
	for i, subject := range loss.Subjects {
		names[i] = name{line{plain.of(view.Shorten(subject.Name, room-len(" and 99 more")*min(len(names)-1, 1)))}, subject.Count}
	}
	rows, _ := flow(names, loss.Count, room+1, 1)
	return slices.Concat(line{signTone(sign).of(string(sign) + " ")}, rows[0], line{faint.of(": "), plain.of(loss.Reason)})
}

// naming is how much a name in the summary says.
type naming uint8

const (
	addressAndPath naming = iota
	withAttribute
	resourceOnly
)

// addNames adds a label and the most telling names of diffs that fit: beside it if all do, and else on rows below it.
func (s *summary) addNames(label span, zero string, origin model.Origin, diffs []int, width, height int) {
	if len(diffs) == 0 {
		s.rows = append(s.rows, line{faint.of(zero)})
		return
	}
	heading := line{label}
	if s.Conflicts > 0 {
		heading = append(heading, faint.of(" ("+phrase.Number(s.Conflicts)+" in conflict)"))
	}
	where := ", listed under " + origin.Heading()
	switch others := len(diffs) - s.Conflicts; {
	case others == 0:
		where = ", listed under " + model.Conflict.Heading()
	case s.Conflicts > 0:
		where = ", the other " + phrase.Number(others) + " under " + origin.Heading()
	}
	changes := s.firstRows(diffs)
	var rows []line
	for _, n := range []naming{addressAndPath, withAttribute, resourceOnly} {
		names := s.names(changes, n)
		beside, complete := flow(names, len(diffs), width-heading.width()-2, 1)
		if rows = []line{slices.Concat(heading, line{gap(2)}, beside[0])}; height > 0 && !complete {
			rows, complete = flow(names, len(diffs), width-2, height)
			rows = append([]line{heading}, indented(rows, 2)...)
		}
		if complete {
			break
		}
		if height == 0 {
			rows = []line{heading.with(faint.of(where))}
		}
	}
	s.rows = append(s.rows, rows...)
}

// name stands for some of the summary's diffs.
type name struct {
	text  line
	count int
}

// rowShare is those diffs of one row of the list that the summary counts.
type rowShare struct {
	first, last, diffs, objects int
	kinship                     view.Kinship
}

// firstRows sorts diffs into the first few rows that the list has for them.
func (s *summary) firstRows(diffs []int) (rows []*rowShare) {
	byNode := map[int32]*rowShare{}
	for _, diff := range diffs {
		n := s.foldedIn[diff]
		row := byNode[n]
		switch {
		case row == nil && len(rows) == mostNamed:
			continue
		case row == nil:
			row = &rowShare{first: diff, objects: 1, kinship: s.trees[byOrigin][n].kinship}
			if rows = append(rows, row); n > 0 {
				byNode[n] = row
			}
		case s.Objects[diff] != s.Objects[row.last]:
			row.objects++
		}
		row.last, row.diffs = diff, row.diffs+1
	}
	return rows
}

func (s *summary) names(rows []*rowShare, n naming) (names []name) {
	var each []name
	for _, row := range rows {
		d := &s.Diffs[row.first]
		object, path := row.kinship.Subject(d, row.objects), d.Path
		if document, inside := view.DocumentPath(path); inside {
			path = document
		}
		switch {
		case n == addressAndPath:
		case row.objects == 1:
			object = shortName(d)
		case row.kinship == view.SameBlock:
			object = view.SameType.Subject(d, row.objects)
		}
		text := line{plain.of(object)}
		switch {
		case path.IsWhole() || n == resourceOnly && row.objects == 1:
		case n == addressAndPath:
			text = append(text, faint.of(" "+path.String()))
		default:
			text = append(text, faint.of(" "+path.Attribute()))
		}
		each = append(each, name{text, row.diffs})
	}
	for _, same := range view.GroupBy(each, func(n name) string { return n.text.String() }) {
		merged := name{text: same[0].text}
		for _, one := range same {
			merged.count += one.count
		}
		names = append(names, merged)
	}
	return names
}

// flow fills at most height rows with names, and counts the diffs of those that do not fit. With room for none, its row is empty.
func flow(names []name, total, width, height int) (rows []line, complete bool) {
	more := func(named int) line {
		if named == total || named == 0 {
			return nil
		}
		return line{faint.of(" " + phrase.More(total-named))}
	}
	var row line
	named := 0
	for _, n := range names {
		lastRow, next := len(rows)+1 == height, n.text
		if row != nil {
			next = slices.Concat(row, line{faint.of(", ")}, n.text)
		}
		if !lastRow && next.width() >= width && row != nil {
			rows, row, next, lastRow = append(rows, row.with(faint.of(","))), nil, n.text, len(rows)+2 == height
		}
		if lastRow && row == nil && height > 1 {
			next = next.clipMiddle(width - more(named+n.count).width())
		}
		if lastRow && next.width()+more(named+n.count).width() > width {
			break
		}
		row, named = next.clipMiddle(width-1), named+n.count
	}
	return append(rows, row.with(more(named)...)), named == total
}
