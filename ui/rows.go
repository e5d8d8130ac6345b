package ui

import (
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// The marks say in shape what colour also says.
const (
	undecidedMark = "○"
	acceptedMark  = "✓"
	ignoredMark   = "="
	mixedMark     = "◐"
	questionMark  = "!"
	knockOnMark   = "↳"
	idleMark      = "·"
	guessMark     = "?"
	cursorMark    = "›"
	selectedMark  = "*"
	closedMark    = "▸"
	openMark      = "▾"
)

// drawList returns the list's rule and the rows in view.
func (p *reviewPage) drawList(width, height int) []line {
	l := p.list
	p.listHeight = height - 1
	l.scroll(p.listHeight)
	end := min(l.top+p.listHeight, len(l.rows))
	title, outOfView := l.title(width), position(l.top, len(l.rows)-end)
	if l.filter.IsZero() && title.width()+outOfView.width()+7 > width {
		outOfView = position(0, len(l.rows)-end)
		if title.width()+outOfView.width()+6 > width {
			outOfView = nil
		}
	}
	rows := []line{rule(title, outOfView, width, !p.inDetail)}
	airy := l.grouping.hasSections() && len(l.rows)+len(l.groups) <= p.listHeight
	for row := l.top; row < end; row++ {
		if airy && l.nodes[l.rows[row]].depth == 0 {
			rows = append(rows, nil)
		}
		rows = append(rows, l.drawRow(row, width))
	}
	if len(l.rows) == 0 {
		rows = append(rows, nil, line{gap(3), faint.of("No diff matches the filter.")})
	}
	return filled(rows, height)
}

// title names the filter, or else counts each section, so that all are in view however long the list is.
func (l *list) title(width int) line {
	all, shown := l.decidableCount(), l.sums[len(l.nodes)]
	if !l.filter.IsZero() {
		title := line{strong.of(phrase.Number(shown.decidable()) + " of " + phrase.Count(all, "diff")), faint.of(" match "), accent.of(l.filter.String())}
		if others := int(shown.diffs) - shown.decidable(); others > 0 {
			title = append(title, faint.of(", and "+phrase.Number(others)+" with nothing to decide"))
		}
		return title
	}
	var title line
	for _, g := range l.groups {
		title = append(title, gap(2), sectionTone(g.Section).of(g.Section.Title()), counted(g.Count))
	}
	if title = title[1:]; l.grouping != byOrigin || title.width() > width-5 {
		return line{strong.of(phrase.Count(all, "diff")), faint.of(" by " + l.grouping.String())}
	}
	return title
}

func (x *index) decidableCount() (count int) {
	for _, g := range x.groups {
		count += g.Count
	}
	return count
}

// counted follows a heading, unless there is nothing to decide below it.
func counted(n int) span {
	if n == 0 {
		return span{}
	}
	return plain.of(" " + phrase.Number(n))
}

func (l *list) drawRow(at, width int) line {
	n := l.rows[at]
	node, atCursor := &l.nodes[n], at == l.cursor
	gutter, arrow := gap(1), gap(2)
	switch {
	case l.selected(n):
		gutter = keycap.of(selectedMark)
	case atCursor:
		gutter = keycap.of(cursorMark)
	}
	switch {
	case !l.foldable(n):
	case l.unfolded[n]:
		arrow = faint.of(openMark + " ")
	default:
		arrow = faint.of(closedMark + " ")
	}
	row := line{gutter, gap(2*int(node.depth) - 1), arrow}
	switch node.kind {
	case sectionNode, moduleNode, causeNode, bandNode:
		row = spread(row.with(l.heading(n)...), l.progress(n).with(gap(1)), width)
	default:
		row = l.drawColumns(at, row.with(l.mark(n), gap(1)).with(l.sign(n)...), width-1).fit(width)
	}
	if atCursor {
		return cursorRow(row, width)
	}
	return row
}

// cursorRow tints a row. One that ends in a plain space would lose its tint where erasing does not keep the background.
func cursorRow(row line, width int) line {
	head, _ := row.fit(width).cut(width - 1)
	return head.with(plain.of("\u00a0")).light()
}

func (l *list) heading(n int) line {
	d, size := l.diffOf(n), counted(l.tallyOf(n).decidable())
	switch l.nodes[n].kind {
	case sectionNode:
		section := view.OriginSection(d)
		return line{sectionTone(section).of(section.Title()), size, faint.of("  " + section.Gloss())}
	case causeNode:
		// A bare count would run into the line number.
		return line{strong.of(view.CauseName(d.Cause)), faint.of("  " + phrase.Count(l.tallyOf(n).decidable(), "diff") + ", " + l.CauseStory(d.Cause))}
	case bandNode:
		return line{faint.of(l.nodes[n].band.Title(l.ownCount(n)))}
	}
	return line{strong.of(moduleName(d)), size}
}

// ownCount counts the diffs below a node that are not listed under a cause.
func (l *list) ownCount(n int) (count int) {
	for below := n + 1; below < l.nodes[n].end; below++ {
		if l.nodes[below].kind == diffNode {
			count += min(int(l.tallyOf(below).diffs), 1)
			below = l.nodes[below].end - 1
		}
	}
	return count
}

// progress says how far the decisions on a group have come.
func (l *list) progress(n int) line {
	switch t := l.tallyOf(n); {
	case t.decidable() == int(t.open):
		return nil
	case t.open > 0:
		return line{faint.of(phrase.Number(int(t.open)) + " left")}
	}
	return line{l.mark(n), faint.of(" decided")}
}

func (l *list) mark(n int) span {
	if node := &l.nodes[n]; node.kind == diffNode && (l.Traits[node.diff].Has(view.Decidable) || l.Diffs[node.diff].KnockOn()) {
		return l.markOf(node.diff)
	}
	t := l.tallyOf(n)
	if t.decidable() == 0 && l.diffOf(n).KnockOn() {
		return faint.of(knockOnMark)
	}
	return t.mark()
}

// markOf is the mark of one diff.
func (l *ledger) markOf(diff int) span {
	var t tally
	switch d := &l.Diffs[diff]; {
	case l.open(diff) && d.Asks(model.Choice{}, model.Undecided):
		return danger.of(questionMark)
	case !l.Traits[diff].Has(view.Decidable) && d.KnockOn():
		return faint.of(knockOnMark)
	}
	t.add(l.Traits[diff], l.decisions[diff])
	return t.mark()
}

func (t tally) mark() span {
	switch int32(t.decidable()) {
	case 0:
		return faint.of(idleMark)
	case t.open:
		return plain.of(undecidedMark)
	case t.accepted:
		return success.of(acceptedMark)
	case t.ignored:
		return keycap.of(ignoredMark)
	}
	return plain.of(mixedMark)
}

// sign says what happens to the row's resource. A row that names only an attribute has one only if it forces a replacement.
func (l *list) sign(n int) line {
	node, d, t := &l.nodes[n], l.diffOf(n), l.tallyOf(n)
	sign := view.SignOf(d)
	ignored := l.decisions[node.diff] == model.Ignore && (node.kind == diffNode || t.ignored == int32(t.decidable()))
	if node.kind != diffNode && d.Action == model.Replace && t.destroys > 0 {
		sign = view.ReplacementSign(d)
	}
	switch {
	case !l.namesObject(n) && !sign.Replaces():
		return nil
	case sign == view.Same, node.kind == resetsNode:
		return line{gap(2)}
	case ignored:
		return line{faint.of(string(sign) + " ")}
	}
	return line{signTone(sign).of(string(sign) + " ")}
}

// drawColumns puts where a row is beside what happens there. Whichever would be cut takes the room that the other can spare.
func (l *list) drawColumns(at int, start line, width int) line {
	const indent, spacing = 10, 2
	n := l.rows[at]
	column := min(l.longestName+indent, width*65/100)
	if parent := l.nodes[n].parent; parent != none && l.nodes[parent].kind == documentNode && view.InText(l.diffOf(n)) {
		column = start.width() + len("line 1,000") + spacing
	}
	name, change := l.place(at, column-start.width()-spacing), l.change(n, width-column)
	spare := width - column - change.width()
	if from, to := view.Sides(l.diffOf(n)); !l.diffOf(n).Event() && (from.Collection() || to.Collection()) {
		// The start of a list or a map says nearly as much as more of it would.
		const startOfCollection = 20
		spare = max(spare, width-column-startOfCollection)
	} else if isCut(change) {
		spare = 0
	}
	if room := column - start.width() - spacing; isCut(name) && spare > 0 {
		name = l.briefestWholePlace(at, room+spare)
		column = max(column, start.width()+name.width()+spacing)
		change = l.change(n, width-column)
	} else if isCut(change) && name.width() < room {
		change = l.change(n, width-start.width()-name.width()-spacing)
		column = min(column, width-change.width())
	}
	return start.with(name...).fit(column).with(change...).clip(width)
}
