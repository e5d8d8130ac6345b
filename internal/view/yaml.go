package view

import (
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
)

// writtenYAML compares two YAML texts as they are written, so that comments and line numbers are
// the file's own. That fails where the texts also differ in layout, as when a provider rewrites them.
func (l *lister) writtenYAML(n *align.Node) (lines []Line, traced bool) {
	from, to := l.sides(n)
	old, _ := textOf(from)
	next, _ := textOf(to)
	if l.hasSecretPart(n) {
		return nil, false
	}
	lines = compareLines(textLines(strings.TrimSuffix(old, "\n")), textLines(strings.TrimSuffix(next, "\n")))
	owners := map[Sign]lineOwners{Remove: l.owners(n, l.from, old), Add: l.owners(n, l.to, next)}
	for i, line := range numbered(lines) {
		lines[i].Diff = owners[Add].of(line.Number)
		if line.Sign == Remove {
			lines[i].Diff = owners[Remove].of(line.Number)
		}
		text := strings.TrimSpace(line.Text)
		if line.Changed() && lines[i].Diff == None && text != "" && !strings.HasPrefix(text, "#") {
			return nil, false
		}
	}
	return lines, true
}

func (l *lister) hasSecretPart(n *align.Node) (has bool) {
	n.Walk(func(part *align.Node) {
		from, to := l.sides(part)
		has = has || from.HoldsSecret() || to.HoldsSecret()
	})
	return has
}

// lineOwner says that a diff, or None, has the lines from this one up to the next owner's.
type lineOwner struct{ line, diff int }

type lineOwners []lineOwner

func (o lineOwners) of(line int) int {
	after, _ := slices.BinarySearchFunc(o, line+1, func(owner lineOwner, line int) int { return owner.line - line })
	if after == 0 {
		return None
	}
	return o[after-1].diff
}

// owners finds the lines of one side's text that each diff has. Text that does not parse has none.
func (l *lister) owners(n *align.Node, side align.Side, text string) (owners lineOwners) {
	stream, decoder := &yaml.Node{Kind: yaml.SequenceNode}, yaml.NewDecoder(strings.NewReader(text))
	for {
		var one yaml.Node
		if err := decoder.Decode(&one); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil
		}
		stream.Content = append(stream.Content, one.Content...)
	}
	if n.Format == document.YAML && len(stream.Content) > 0 {
		stream = stream.Content[0]
	}
	l.appendOwners(&owners, stream, n, side, None)
	return owners
}

func (l *lister) appendOwners(owners *lineOwners, written *yaml.Node, n *align.Node, side align.Side, around int) {
	byName, byPosition := map[string]*align.Node{}, map[int]*align.Node{}
	for _, child := range n.Children {
		byName[child.Last().Name], byPosition[child.Row[side]] = child, child
	}
	visit := func(line int, member *yaml.Node, child *align.Node) {
		diff, isDiff := l.diffAt[child]
		if !isDiff {
			diff = around
		}
		// Of several members on one line, one that has a diff takes it.
		if last := len(*owners) - 1; last < 0 || (*owners)[last].line < line || isDiff {
			*owners = append(*owners, lineOwner{line, diff})
		}
		if l.leadsToDiff[child] {
			l.appendOwners(owners, member, child, side, diff)
		}
	}
	for i, member := range written.Content {
		switch {
		case written.Kind == yaml.SequenceNode && n.Form == align.ListForm:
			visit(member.Line, member, byPosition[i])
		case written.Kind == yaml.MappingNode && n.Form == align.MapForm && i%2 == 1:
			key := written.Content[i-1]
			visit(key.Line, member, byName[key.Value])
		}
	}
}
