package ui

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

func isCut(text line) bool {
	return slices.ContainsFunc(text, func(s span) bool { return strings.Contains(s.text, "…") })
}

// briefestWholePlace drops the words that an address can do without, even where there is room for them.
func (l *list) briefestWholePlace(at, width int) line {
	name := l.place(at, width)
	for range [...]string{"module.", ".this"} {
		if shorter := l.place(at, name.width()-1); !isCut(shorter) {
			name = shorter
		}
	}
	return name
}

// namesObject reports whether a row has to name its resource, because the row above it does not.
func (l *list) namesObject(n int) bool {
	node := &l.nodes[n]
	if node.parent == none {
		return true
	}
	switch parent := &l.nodes[node.parent]; parent.kind {
	case resourceNode, documentNode, resetsNode:
		return false
	case diffNode:
		return l.Objects[parent.diff] != l.Objects[node.diff] || l.diffOf(n).Event()
	}
	return true
}

// place names what a row is about, leaving out what the row above it says.
func (l *list) place(at, width int) line {
	n := l.rows[at]
	node, d := &l.nodes[n], l.diffOf(n)
	var suffix line
	if hidden := int(l.tallyOf(n).diffs) - 1; node.kind == diffNode && hidden > 0 && !l.unfolded[n] {
		suffix = line{faint.of(" +" + phrase.Number(hidden))}
	}
	width -= suffix.width()
	path := l.path(n)
	fitPath := func(width int) line {
		var rivals []string
		for _, other := range l.neighbours(at) {
			if len(path) > width {
				rivals = append(rivals, l.path(other))
			}
		}
		return line{l.pathTone(n).of(shortenPath(path, width, rivals))}.clipMiddle(width)
	}
	switch {
	case !l.namesObject(n) && path == "":
		return line{faint.of("as a whole")}.with(suffix...)
	case !l.namesObject(n):
		return fitPath(width).with(suffix...)
	case node.parent != none && l.nodes[node.parent].kind == alikeNode:
		path = ""
	}
	// A path stays whole if a little over half the width will do. One that is cut anyway gives way.
	room := width - line{plain.of(path)}.width() - min(len(path), 1)
	if room < width*45/100 {
		room = width * 55 / 100
	}
	var object line
	if node.kind == alikeNode {
		object = l.subject(n, room)
	} else {
		object = fitAddress(d, l.addressTone(n), l.grouping != byModule, room, l.diffsOf(l.neighbours(at)))
	}
	if path == "" {
		return object.with(suffix...)
	}
	return slices.Concat(object, line{gap(1)}, fitPath(width-object.width()-1), suffix)
}

// neighbours returns the nodes of the rows around one, which its name must not be mistaken for.
func (l *list) neighbours(at int) []int {
	return slices.Concat(l.rows[max(at-2, 0):at], l.rows[at+1:min(at+3, len(l.rows))])
}

func (l *list) diffsOf(nodes []int) []*model.Diff {
	diffs := make([]*model.Diff, len(nodes))
	for i, n := range nodes {
		diffs[i] = l.diffOf(n)
	}
	return diffs
}

// path says where in its resource a row is. Lines of a text go by their number.
func (l *list) path(n int) string {
	node, d := &l.nodes[n], l.diffOf(n)
	document, _ := view.DocumentPath(d.Path)
	own := n
	if node.kind == alikeNode {
		own, node = n+1, &l.nodes[n+1]
	}
	underDocument := node.parent != none && l.nodes[node.parent].kind == documentNode
	switch {
	case node.kind == resourceNode:
		return ""
	case node.kind == resetsNode:
		return view.ResetsTitle(l.ownCount(own))
	case node.kind == documentNode, view.InText(d) && l.nodes[n].kind == alikeNode:
		return document.String()
	case view.InText(d) && l.hunkLine(node.diff) > 0 && underDocument:
		return "line " + phrase.Number(l.hunkLine(node.diff))
	case view.InText(d) && l.hunkLine(node.diff) > 0:
		return document.String() + " line " + phrase.Number(l.hunkLine(node.diff))
	}
	if !underDocument && !view.NamedByValue(d) {
		return d.Path.String()
	}
	steps := d.Path.Steps()
	if underDocument {
		steps = steps[len(document.Steps()):]
	}
	if view.NamedByValue(d) && len(steps) > 1 {
		steps = steps[:len(steps)-1] // the change shows it
	}
	return model.NewPath(steps...).String()
}

// shortenPath keeps a path's attribute, if there is room for more than that.
func shortenPath(path string, width int, rivals []string) string {
	const leastRest = 8
	head := slices.IndexFunc([]byte(path), func(c byte) bool { return c == '.' || c == '[' })
	if head <= 0 || width-head < leastRest {
		return view.Shorten(path, width, rivals...)
	}
	var rests []string
	for _, rival := range rivals {
		if len(rival) > head && rival[:head] == path[:head] {
			rests = append(rests, rival[head:])
		}
	}
	// With nothing to be told from, the last steps say most.
	for at := head + 1; len(rests) == 0 && len(path) > width && at < len(path); at++ {
		if (path[at] == '[' || path[at] == '.') && head+1+len(path)-at <= width {
			return path[:head] + "…" + strings.TrimPrefix(path[at:], ".")
		}
	}
	if rest := []rune(path[head:]); len(rests) == 0 && len(rest) > width-head {
		return path[:head] + "…" + string(rest[len(rest)-(width-head-1):])
	}
	return path[:head] + view.Shorten(path[head:], width-head, rests...)
}

func (l *list) pathTone(n int) tone {
	if d := l.diffOf(n); !d.Planned || d.KnockOn() && !d.Destroys() || l.nodes[n].kind == resetsNode {
		return faint
	}
	return strong
}

func (l *list) addressTone(n int) tone {
	if !l.diffOf(n).Planned && l.tallyOf(n).decidable() == 0 {
		return faint
	}
	return plain
}

// members returns the children of an alikeNode that pass the filter: how many there are, and the first one's diff.
func (l *list) members(n int) (count, first int) {
	for child := n + 1; child < l.nodes[n].end; child = l.nodes[child].end {
		if l.sums[l.nodes[child].end].diffs > l.sums[child].diffs {
			if count++; count == 1 {
				first = l.nodes[child].diff
			}
		}
	}
	return count, first
}

// subject counts the resources of an alikeNode. Where that is too long, their type stands for their block.
func (l *list) subject(n, width int) line {
	count, first := l.members(n)
	d, kinship := &l.Diffs[first], l.nodes[n].kinship
	subject := kinship.Subject(d, count)
	if kind := d.Address.Type(); view.Width(subject) > width && kinship != view.Unrelated && kind != "" {
		times := phrase.Number(count) + " × "
		subject = times + trimType(kind, view.Width(times+kind)-width)
	}
	return line{l.addressTone(n).of(subject)}.clipMiddle(width)
}
