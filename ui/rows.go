package ui

import (
	"slices"
	"strings"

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
	doubtMark     = "?"
)

var originGlosses = [...]string{
	model.Conflict:      "changed outside and in the configuration",
	model.Edit:          "you asked for these",
	model.Drift:         "changed outside Terraform",
	model.Normalization: "two spellings of one meaning",
}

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
	airy := l.grouping == byOrigin && len(l.rows)+len(l.origins) <= p.listHeight
	for _, n := range l.rows[l.top:end] {
		if airy && l.nodes[n].depth == 0 {
			rows = append(rows, nil)
		}
		rows = append(rows, l.drawRow(n, width))
	}
	if len(l.rows) == 0 {
		rows = append(rows, nil, line{gap(3), faint.of("No diff matches the filter.")})
	}
	return filled(rows, height)
}

// title names the filter, or else counts each origin, so that all four are in view however long the list is.
func (l *list) title(width int) line {
	if !l.filter.IsZero() {
		shown := strong.of(number(int(l.sums[len(l.nodes)].diffs)) + " of " + count(len(l.Diffs), "diff"))
		return line{shown, faint.of(" match "), accent.of(l.filter.String())}
	}
	if l.grouping != byOrigin {
		return line{strong.of(count(len(l.Diffs), "diff")), faint.of(" by " + l.grouping.String())}
	}
	var title line
	for _, origin := range model.Origins() {
		if n := l.origins[origin]; n > 0 {
			title = append(title, gap(2), originTone(origin).of(origin.Heading()), plain.of(" "+number(n)))
		}
	}
	if title = title[1:]; title.width() > width-5 {
		return line{strong.of(count(len(l.Diffs), "diff")), faint.of(" by origin")}
	}
	return title
}

func (l *list) drawRow(n, width int) line {
	node, atCursor := &l.nodes[n], n == l.current()
	gutter, arrow := gap(1), gap(2)
	switch {
	case l.selected(n):
		gutter = keycap.of("*")
	case atCursor:
		gutter = keycap.of("›")
	}
	switch {
	case !l.foldable(n):
	case l.unfolded[n]:
		arrow = faint.of("▾ ")
	default:
		arrow = faint.of("▸ ")
	}
	row := line{gutter, gap(2*int(node.depth) - 1), arrow}
	if node.kind == originNode || node.kind == moduleNode {
		row = spread(row.with(l.heading(n)...), l.standing(n).with(gap(1)), width)
	} else {
		row = l.drawColumns(n, row.with(l.mark(n), gap(1)), width-1).fit(width)
	}
	if atCursor {
		// A row that ends in a plain space loses its tint where erasing does not keep the background.
		head, _ := row.cut(width - 1)
		return head.with(plain.of("\u00a0")).light()
	}
	return row
}

func (l *list) heading(n int) line {
	d, size := l.diffOf(n), plain.of(" "+number(int(l.tallyOf(n).diffs)))
	if l.nodes[n].kind == originNode {
		return line{originTone(d.Origin).of(d.Origin.Heading()), size, faint.of("  " + originGlosses[d.Origin])}
	}
	return line{strong.of(moduleName(d)), size}
}

// standing says how far the decisions on a group have come.
func (l *list) standing(n int) line {
	switch t := l.tallyOf(n); {
	case t.open > 0:
		return line{faint.of(number(int(t.open)) + " left")}
	case t.accepted+t.ignored > 0:
		return line{l.mark(n), faint.of(" decided")}
	}
	return nil
}

func (l *list) mark(n int) span {
	d, t := l.diffOf(n), l.tallyOf(n)
	if node := &l.nodes[n]; node.kind == diffNode {
		switch {
		case l.open(node.diff) && d.Ruling.Standing == model.Asks:
			return danger.of(questionMark)
		case l.traits[node.diff].has(decidable):
			t = tally{}
			t.add(decidable, l.decisions[node.diff])
		case d.KnockOn():
			return faint.of(knockOnMark)
		}
	}
	switch all := t.open + t.accepted + t.ignored; all {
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

// drawColumns puts where a row is beside what happens there.
func (l *list) drawColumns(n int, start line, width int) line {
	const indent, effectWidth = 12, 21
	needed := effectWidth
	if l.grouping != byOrigin {
		needed += originWidth
	}
	if l.nodes[n].kind == resourceNode && l.unfolded[n] {
		return start.with(l.place(n, width-start.width())...)
	}
	column := max(min(l.longestName+indent, width-max(needed, width*27/100)), width*2/5)
	return start.with(l.place(n, column-start.width()-2)...).fit(column).with(l.effect(n, width-column)...).clip(width)
}

// place names what a row is about, leaving out what the row above it says.
func (l *list) place(n, width int) line {
	node, d := &l.nodes[n], l.diffOf(n)
	size := int(l.tallyOf(n).diffs)
	switch node.kind {
	case noiseNode:
		return line{faint.of(count(size, "diff") + " proven to mean the same")}
	case resourceNode:
		return l.address(n, width)
	case alikeNode:
		return l.alikePlace(n).clipMiddle(width)
	}
	var suffix line
	if size > 1 && !l.unfolded[n] {
		suffix = line{faint.of(" +" + number(size-1))}
	}
	path, parent := line{l.pathTone(n).of(d.Path.String())}, l.nodes[node.parent]
	width -= suffix.width()
	clipPath := func(width int) line { return path.clipAfter(min(len(d.Path.Attribute()), width/2), width) }
	switch {
	case d.Path.IsWhole() && parent.kind == resourceNode && d.Deposed == "":
		return line{faint.of("as a whole")}.with(suffix...)
	case d.Path.IsWhole(), parent.kind == alikeNode:
		return l.address(n, width).with(suffix...)
	case parent.kind == resourceNode, parent.kind == diffNode && l.resources[parent.diff] == l.resources[node.diff]:
		return clipPath(width).with(suffix...)
	}
	address := l.address(n, max(width-path.width()-1, width*3/5))
	return slices.Concat(address, line{gap(1)}, clipPath(width-address.width()-1), suffix)
}

func (l *list) pathTone(n int) tone {
	if d := l.diffOf(n); !d.Planned || d.KnockOn() {
		return faint
	}
	return strong
}

func (l *list) alikePlace(n int) line {
	d, members := l.diffOf(n), 0
	for child := n + 1; child < l.nodes[n].end; child = l.nodes[child].end {
		members += int(l.between(child, child+1).diffs)
	}
	subject := count(members, "resource")
	switch {
	case d.Path.IsWhole():
		return line{plain.of(number(members) + " × " + d.Address.Block().String())}
	case l.nodes[n].oneType:
		subject = number(members) + " × " + d.Address.Type()
	}
	return line{plain.of(subject + " "), l.pathTone(n).of(d.Path.String())}
}

// address draws a row's address in at most width cells. The word "module" is the first to go.
func (l *list) address(n, width int) line {
	d, ink := l.diffOf(n), plain
	if t := l.tallyOf(n); !d.Planned && t.open+t.accepted+t.ignored == 0 {
		ink = faint
	}
	local := localName(d.Address)
	module := strings.TrimSuffix(d.Address.String(), local)
	address := line{faint.of(rootPrefix(d)), faint.of(module), ink.of(local)}
	if l.grouping == byModule {
		address[0], address[1] = span{}, span{}
	}
	if d.Deposed != "" && l.nodes[n].kind == diffNode {
		address = append(address, faint.of(" (deposed)"))
	}
	if address.width() > width {
		address[1].text = strings.ReplaceAll(address[1].text, "module.", "")
	}
	// The name and the keys tell rows apart better than the type does.
	if excess, kind := address.width()-width, d.Address.Type(); excess > 0 && d.Address.Mode() == model.Managed {
		_, end, _ := strings.Cut(kind[min(excess, len(kind)):], "_")
		address[2] = ink.of("…" + end + local[len(kind):])
	}
	return address.clipMiddle(width)
}
