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
	rows := []line{rule(l.title(width), position(l.top, len(l.rows)-end), width, !p.inDetail)}
	if title := l.title(width); title.width() > width-12 && l.filter.IsZero() {
		rows[0] = rule(title, nil, width, !p.inDetail)
	}
	for _, n := range l.rows[l.top:end] {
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
			title = append(title, faint.of(" · "), originTone(origin).of(origin.Heading()), plain.of(" "+number(n)))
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
		return row.light()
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

func moduleName(d *model.Diff) string {
	if module := d.Address.ModuleInstance(); module != "" {
		return rootPrefix(d) + module
	}
	return rootPrefix(d) + "root module"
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

// drawColumns puts where a row is beside what happens there. The second column
// starts at one place, unless the first needs the room and it can spare it.
func (l *list) drawColumns(n int, start line, width int) line {
	column := min(width*62/100, 84)
	place := l.place(n, width)
	if crowded := start.width() + place.width() + 2; crowded > column {
		needed := min(l.effect(n, width/2).width(), width*3/10)
		column = max(min(crowded, width-needed), column)
		place = l.place(n, column-start.width()-2)
	}
	return start.with(place...).fit(column).with(l.effect(n, width-column)...).clip(width)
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
		return l.alikePlace(n).clip(width)
	}
	var suffix line
	if size > 1 && !l.unfolded[n] {
		suffix = line{faint.of(" +" + number(size-1))}
	}
	path, parent := line{l.pathTone(n).of(d.Path.String())}, l.nodes[node.parent]
	width -= suffix.width()
	switch {
	case d.Path.IsWhole() && parent.kind == resourceNode && d.Deposed == "":
		return line{faint.of("as a whole")}.with(suffix...)
	case d.Path.IsWhole(), parent.kind == alikeNode:
		return l.address(n, width).with(suffix...)
	case parent.kind == resourceNode, parent.kind == diffNode && l.resources[parent.diff] == l.resources[node.diff]:
		return path.clipMiddle(width).with(suffix...)
	}
	address := l.address(n, max(width-path.width()-1, width/2))
	return slices.Concat(address, line{gap(1)}, path.clipMiddle(width-address.width()-1), suffix)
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
	if d.Path.IsWhole() {
		return line{plain.of(number(members) + " × " + d.Address.Block().String())}
	}
	return line{plain.of(count(members, "resource") + " "), l.pathTone(n).of(d.Path.String())}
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
	if excess := address.width() - width; excess > 0 {
		// The name and the keys tell rows apart better than the type does.
		if kind := d.Address.Type(); len(kind) > excess+6 && strings.HasPrefix(local, kind) {
			address[2] = ink.of(keepEnd(kind, len(kind)-excess) + local[len(kind):])
		}
	}
	return address.clipMiddle(width)
}

// effect says what an apply does to a row, as things stand.
func (l *list) effect(n, width int) line {
	node, d, t := &l.nodes[n], l.diffOf(n), l.tallyOf(n)
	var effect line
	if t.destroys > 0 && !l.unfolded[n] && !d.Destroys() {
		effect = line{danger.of("destroys"), gap(1)}
	}
	uniform := node.kind == alikeNode && (t.ignored == 0 || t.open+t.accepted == 0)
	switch {
	case node.kind == diffNode:
		if l.grouping != byOrigin {
			effect = append(effect, line{originTone(d.Origin).of(originWord(d.Origin))}.fit(9)...)
		}
		return append(effect, effectOf(d, l.decisions[node.diff], width-effect.width())...)
	case uniform && t.ignored > 0:
		return append(effect, effectOf(d, model.Ignore, width-effect.width())...)
	case uniform:
		return append(effect, effectOf(d, model.Accept, width-effect.width())...)
	case l.unfolded[n]:
		return nil
	case t.destroys > 0:
		effect = line{danger.of("destroys"), gap(1)}
	}
	if node.kind == resourceNode {
		effect = append(effect, faint.of(count(int(t.diffs), "diff")+"  "))
	}
	return append(effect, l.standing(n)...)
}

func originWord(origin model.Origin) string {
	if origin == model.Normalization {
		return "spelling"
	}
	return origin.String()
}

// effectOf words a decision on a diff, after whatever must not be missed about it.
func effectOf(d *model.Diff, decision model.Decision, width int) line {
	var flags line
	if !d.Certain {
		flags = append(flags, caution.of(doubtMark+" "))
	}
	if d.Destroys() && !d.Event() && decision != model.Ignore {
		flags = append(flags, danger.of("replaces: "))
	}
	if word := rulingWord(d, decision); word.text != "" {
		flags = append(flags, word)
	}
	// The verb's length is known only once the value is in place.
	room := max(width-flags.width(), 1)
	text := d.Effect(decision, room)
	if excess := (line{plain.of(text)}).width() - room; excess > 0 {
		text = d.Effect(decision, max(room-(len([]rune(d.Effect(decision, 1)))-1), 4))
	}
	return flags.with(effectTone(d, decision).of(text))
}

func rulingWord(d *model.Diff, decision model.Decision) span {
	switch standing := d.Ruling.Standing; {
	case d.KnockOn(), standing == model.Unruled:
		return span{}
	case standing == model.Holds && decision == model.Ignore:
		return accent.of("rule: ")
	case standing == model.Holds:
		return caution.of("despite rule: ")
	case standing == model.Asks && decision != model.Undecided:
		return span{}
	}
	return caution.of("rule " + d.Ruling.Standing.String() + ": ")
}

func effectTone(d *model.Diff, decision model.Decision) tone {
	switch {
	case !d.Planned:
		return faint
	case decision == model.Ignore:
		return accent
	case d.Destroys() && d.Event():
		return danger
	case d.Reverts():
		return caution
	case d.KnockOn():
		return faint
	}
	return plain
}
