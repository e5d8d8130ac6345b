package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
)

// Container is a block's body, a list or an object, as it stands in a file.
type Container struct {
	File *tfconfig.File
	// open and close are the offsets of its brackets.
	open, close int
	members     []span
	separator   separator
}

// separator says what goes between the members of a container.
type separator uint8

const (
	byLines  separator = iota // a block's body
	byCommas                  // a list, or anything in JSON
	byEither                  // an object in native syntax
)

func newContainer(f *tfconfig.File, whole hcl.Range, sep separator, members []span) Container {
	return Container{File: f, open: whole.Start.Byte, close: whole.End.Byte - 1, members: members, separator: sep}
}

// BodyOf returns the block's body as its own file has it, without overrides.
func BodyOf(b *tfconfig.Block) Container {
	if b.JSON != nil {
		return JSONObjectOf(b.File, b.JSON)
	}
	var members []span
	for _, a := range b.Syntax.Body.Attributes {
		members = append(members, spanOf(a.SrcRange))
	}
	for _, child := range b.Syntax.Body.Blocks {
		members = append(members, spanOf(child.Range()))
	}
	slices.SortFunc(members, func(a, b span) int { return a.start - b.start })
	return newContainer(b.File, hcl.RangeBetween(b.Syntax.OpenBraceRange, b.Syntax.CloseBraceRange), byLines, members)
}

// ListOf returns a list that is written in brackets, in either syntax.
func ListOf(f *tfconfig.File, list hcl.Expression) Container {
	items, _ := hcl.ExprList(list)
	members := make([]span, len(items))
	for i, item := range items {
		members[i] = spanOf(item.Range())
	}
	return newContainer(f, list.Range(), byCommas, members)
}

// JSONObjectOf returns an object in a JSON file.
func JSONObjectOf(f *tfconfig.File, object hcl.Expression) Container {
	properties, _ := hcl.ExprMap(object)
	members := make([]span, len(properties))
	for i, p := range properties {
		members[i] = spanOf(hcl.RangeBetween(p.Key.Range(), p.Value.Range()))
	}
	return newContainer(f, object.Range(), byCommas, members)
}

// ObjectOf returns an object that is written in braces, in native syntax.
func ObjectOf(f *tfconfig.File, object *hclsyntax.ObjectConsExpr) Container {
	members := make([]span, len(object.Items))
	for i, item := range object.Items {
		members[i] = spanOf(hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
	}
	return newContainer(f, object.Range(), byEither, members)
}

// Position returns the index of the member that holds an offset.
func (c Container) Position(at int) int {
	i, _ := slices.BinarySearchFunc(c.members, at, func(m span, at int) int { return m.end - 1 - at })
	return i
}

// Indent returns the indentation of a member on a line of its own.
func (c Container) Indent() string {
	if len(c.members) > 0 && startsLine(c.File, c.members[0].start) {
		return IndentAt(c.File, c.members[0].start)
	}
	return IndentAt(c.File, c.open) + IndentUnit(c.File)
}

// gap is what follows a member, or the opening bracket, up to the next one.
type gap struct {
	start int
	// afterComma and nextLine are zero where the gap has no comma or no line ending.
	afterComma, nextLine int
	commented            bool
}

func (c Container) gapAfter(member int) gap {
	g, end := gap{start: c.open + 1}, c.close
	if member >= 0 {
		g.start = c.members[member].end
	}
	if member+1 < len(c.members) {
		end = c.members[member+1].start
	}
	tokens, _ := hclsyntax.LexConfig(c.File.Text[g.start:end], "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComma {
			g.afterComma, g.nextLine = g.start+token.Range.End.Byte, 0
		}
		if g.nextLine == 0 {
			g.commented = g.commented || token.Type == hclsyntax.TokenComment
			if bytes.HasSuffix(token.Bytes, []byte("\n")) {
				g.nextLine = g.start + token.Range.End.Byte
			}
		}
	}
	return g
}

// Rearrangement is the members that a container loses and gains.
type Rearrangement struct {
	Removed map[int]bool
	// added has new members by the index of the one that they follow, or -1. All
	// lines of a member but the first are indented already. An empty one is a blank line.
	added map[int][]string
}

// NewRearrangement returns one that changes nothing yet.
func NewRearrangement() Rearrangement { return Rearrangement{map[int]bool{}, map[int][]string{}} }

// Add puts members after the one at an index, or first for -1.
func (r Rearrangement) Add(after int, members ...string) {
	r.added[after] = append(r.added[after], members...)
}

// Append returns the splices that add members at the end.
func (c Container) Append(members ...string) []Splice {
	return c.Rearrange(Rearrangement{added: map[int][]string{len(c.members) - 1: members}})
}

// Rearrange returns the splices that remove and add members. Comments stay.
func (c Container) Rearrange(r Rearrangement) []Splice {
	if added := slices.Concat(r.added[-1], r.added[0]); r.Removed[0] && len(added) > 0 && c.separator == byLines && c.gapAfter(0).nextLine == 0 {
		// The only member of a one-line block gives way to others.
		return append(c.unfold(nil), Splice{c.File, c.members[0], strings.TrimSpace(c.lines(aligned(added), ""))})
	}
	lastKept := len(c.members) - 1
	for r.Removed[lastKept] {
		lastKept--
	}
	var splices []Splice
	// What follows a removed member follows the kept one before it.
	anchor, added := -1, r.added[-1]
	for i := range c.members {
		if r.Removed[i] {
			splices, added = append(splices, c.remove(i, lastKept)), slices.Concat(added, r.added[i])
			continue
		}
		splices, anchor, added = append(splices, c.add(anchor, added, true)...), i, r.added[i]
	}
	if c.File.IsJSON() {
		splices = append(splices, c.dropLastComma(lastKept, added)...)
	}
	return append(splices, c.add(anchor, added, false)...)
}

// dropLastComma removes the comma that removed members leave at the end, unless added lines come after it.
func (c Container) dropLastComma(lastKept int, added []string) []Splice {
	g := c.gapAfter(lastKept)
	linesFollow := len(added) > 0 && g.nextLine > 0
	if g.afterComma == 0 || linesFollow || c.endsInlineRun(lastKept+1, lastKept) {
		return nil
	}
	return []Splice{{c.File, span{g.afterComma - 1, g.afterComma}, ""}}
}

func (c Container) remove(member, lastKept int) Splice {
	f, at, g := c.File, c.members[member], c.gapAfter(member)
	switch {
	case startsLine(f, at.start) && g.nextLine > 0 && !g.commented:
		at = span{lineStart(f, at.start), g.nextLine}
	case c.endsInlineRun(member, lastKept):
		at.start = c.members[member-1].end
	default:
		at.end = skipBlanks(f, max(at.end, g.afterComma))
	}
	return Splice{f, at, ""}
}

// endsInlineRun reports whether a member and all those up to the last kept one
// follow it on its line, so that each takes the comma before it along.
func (c Container) endsInlineRun(member, lastKept int) bool {
	if lastKept < 0 || member < lastKept {
		return false
	}
	between := c.File.Text[c.members[lastKept].end:c.members[member].start]
	return !bytes.ContainsAny(between, "\n") && !c.gapAfter(member-1).commented && c.gapAfter(len(c.members)-1).nextLine == 0
}

// add puts members after another, or first. followed says whether a member stays behind them.
func (c Container) add(after int, members []string, followed bool) []Splice {
	if len(members) == 0 {
		return nil
	}
	switch g := c.gapAfter(after); {
	case g.nextLine > 0:
		return c.addLines(after, g, members, followed)
	case c.separator == byLines:
		return c.unfold(members)
	case after >= 0:
		return []Splice{insert(c.File, g.start, ", "+strings.Join(members, ", "))}
	case followed:
		return []Splice{insert(c.File, c.members[0].start, strings.Join(members, ", ")+", ")}
	case c.separator == byEither:
		return []Splice{insert(c.File, g.start, " "+strings.Join(members, ", ")+" ")}
	}
	return []Splice{insert(c.File, c.open+1, strings.Join(members, ", "))}
}

func (c Container) addLines(after int, g gap, members []string, followed bool) (splices []Splice) {
	comma := ""
	if c.separator == byCommas || g.afterComma > 0 {
		comma = ","
	}
	text := c.lines(c.fit(after, members), comma)
	followsNoComma := g.afterComma == 0 && after >= 0
	if comma != "" && followsNoComma {
		splices = append(splices, insert(c.File, g.start, comma))
	}
	omitsLastComma := followsNoComma || c.File.IsJSON()
	if omitsLastComma && !followed {
		text = strings.TrimSuffix(text, comma+"\n") + "\n"
	}
	at := g.nextLine
	if c.separator == byLines && after == len(c.members)-1 && startsLine(c.File, c.close) {
		at = lineStart(c.File, c.close) // below any closing comments
	}
	return append(splices, insert(c.File, at, text))
}

func (c Container) lines(members []string, comma string) string {
	var text strings.Builder
	for _, member := range members {
		if member != "" {
			text.WriteString(c.Indent() + member + comma)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// unfold adds members to a block that stands on one line, which can hold only one.
func (c Container) unfold(members []string) []Splice {
	f, closing := c.File, span{skipBlanksBack(c.File, c.close), c.close}
	splices := []Splice{{f, closing, "\n" + c.lines(c.fit(len(c.members)-1, members), "") + IndentAt(f, c.open)}}
	if first := skipBlanks(f, c.open+1); first < c.close {
		splices = append(splices, Splice{f, span{c.open + 1, first}, "\n" + c.Indent()})
	}
	return splices
}

// SetApart returns a block for the end of a body, after a blank line if the body has anything else.
func (c Container) SetApart(block string) []string {
	end := lineStart(c.File, c.close)
	endsInBlankLine := end > 0 && startsLine(c.File, c.close) && isBlank(c.File.Text[lineStart(c.File, end-1):end])
	if c.separator != byLines || len(c.members) == 0 || endsInBlankLine {
		return []string{block}
	}
	return []string{"", block}
}

// fit lines new arguments up with the member before them. Where `terraform fmt`
// would have to move that one instead, a blank line parts them.
func (c Container) fit(after int, members []string) []string {
	if c.separator == byCommas || len(members) == 0 {
		return members
	}
	if after < 0 || nameWidth(members[0]) < 0 {
		return aligned(members)
	}
	above := string(c.File.Text[c.members[after].start:c.members[after].end])
	lines := aligned(slices.Concat([]string{above}, members))
	followsBlock := c.separator == byLines && nameWidth(above) < 0
	if lines[0] != above || followsBlock {
		return slices.Concat([]string{""}, aligned(members))
	}
	return lines[1:]
}

// ValueIndent returns the indentation of the line on which a new member of a list or object starts.
func (c Container) ValueIndent() string {
	if c.gapAfter(-1).nextLine == 0 {
		return IndentAt(c.File, c.open)
	}
	return c.Indent()
}

// InsertBelow puts text below a top-level block, after a blank line.
func (c Container) InsertBelow(text string) Splice {
	tokens, _ := hclsyntax.LexConfig(c.File.Text[c.close:], "", hcl.InitialPos)
	// The block's line ends in the first token that ends in a line feed. A comment behind the brace may span lines.
	for _, token := range tokens {
		if bytes.HasSuffix(token.Bytes, []byte("\n")) {
			return insert(c.File, c.close+token.Range.End.Byte, "\n"+text+"\n")
		}
	}
	return insert(c.File, len(c.File.Text), "\n\n"+text)
}

// Before returns an offset in the member before the one at an offset, or -1.
func (c Container) Before(at int) int {
	if i := c.Position(at); i > 0 {
		return c.members[i-1].start
	}
	return -1
}
