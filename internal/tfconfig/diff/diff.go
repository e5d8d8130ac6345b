// Package diff splits the difference between two versions of a source file or a text into edits that can be taken back one at a time.
package diff

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
)

// Piece is a part of a file's text: a declaration, an argument, an item, or some lines.
type Piece struct {
	file       []byte
	start, end int
	// name is that of an argument or key, by which the piece is found in another version.
	name string
	// syntax is nil for plain lines.
	syntax hclsyntax.Node
}

// PieceOf returns the part of a file between two offsets, which holds the given block or expression, or else plain lines.
func PieceOf(file []byte, start, end int, syntax hclsyntax.Node) Piece {
	return Piece{file: file, start: start, end: end, syntax: syntax}
}

func (p Piece) text() string { return string(p.file[p.start:p.end]) }

// Edit replaces an older piece with a newer one. One that was added or removed is empty on the other side.
// Edits follow the syntax, so that the file still parses with any one of them taken back.
type Edit struct {
	older, newer Piece
	undo         undo

	parts   []*Edit
	isSplit bool
}

// undo is what the newer file has between two offsets, once an edit is taken back.
type undo struct {
	from, to int
	text     string
}

// Between returns the edit that makes one piece into another. The older one is zero for what is new.
func Between(older, newer Piece) *Edit {
	return &Edit{older: older, newer: newer, undo: undo{newer.start, newer.end, older.text()}}
}

// IsAddition reports whether the edit replaces nothing.
func (e *Edit) IsAddition() bool { return e.older.start == e.older.end }

// Name returns the argument or key that is edited, if any.
func (e *Edit) Name() string { return cmp.Or(e.newer.name, e.older.name) }

// Line returns where the edit starts in the newer file.
func (e *Edit) Line() int { return bytes.Count(e.newer.file[:e.newer.start], []byte("\n")) + 1 }

// Holds reports whether a range of the newer file lies within the edit.
func (e *Edit) Holds(r hcl.Range) bool {
	return e.newer.start <= r.Start.Byte && r.End.Byte <= e.newer.end
}

// HasReference reports whether the edit writes an expression that refers to something.
func (e *Edit) HasReference() bool {
	expr, isExpr := e.newer.syntax.(hclsyntax.Expression)
	return isExpr && len(expr.Variables()) > 0
}

// Undone returns the newer file with only this edit taken back.
func (e *Edit) Undone() []byte {
	return slices.Concat(e.newer.file[:e.undo.from], []byte(e.undo.text), e.newer.file[e.undo.to:])
}

// Parts returns the smaller edits that e is made of. One within a line has none.
func (e *Edit) Parts() []*Edit {
	isOneLine := !strings.Contains(strings.TrimSuffix(e.newer.text(), "\n"), "\n")
	if e.isSplit || isOneLine {
		return e.parts
	}
	e.isSplit = true
	newer, separator := e.newer.members()
	older, olderSeparator := e.older.members()
	switch separator {
	case "":
		e.parts = e.hunks()
	case olderSeparator:
		e.parts = e.align(older, newer, separator)
	default:
		e.parts = e.align(nil, newer, separator)
	}
	return e.parts
}

// members returns the pieces within p, and what stands between two of them. That is nothing where p is only lines.
func (p Piece) members() (members []Piece, separator string) {
	add := func(name string, at hcl.Range, syntax hclsyntax.Node) {
		members = append(members, Piece{p.file, at.Start.Byte, at.End.Byte, name, syntax})
	}
	var items []hclsyntax.Expression
	switch node := p.parsed().(type) {
	case *hclsyntax.Block:
		for _, a := range node.Body.Attributes {
			add(a.Name, a.SrcRange, a.Expr)
		}
		for _, b := range node.Body.Blocks {
			add("", b.Range(), b)
		}
		slices.SortFunc(members, func(a, b Piece) int { return cmp.Compare(a.start, b.start) })
		return members, "\n"
	case *hclsyntax.ObjectConsExpr:
		for _, item := range node.Items {
			add(strings.Trim(string(item.KeyExpr.Range().SliceBytes(p.file)), `"`), hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()), item.ValueExpr)
		}
		return members, ","
	case *hclsyntax.TupleConsExpr:
		items = node.Exprs
	case *hclsyntax.FunctionCallExpr:
		items = node.Args
	case *hclsyntax.ParenthesesExpr:
		items = []hclsyntax.Expression{node.Expression}
	case *hclsyntax.ConditionalExpr:
		items = []hclsyntax.Expression{node.Condition, node.TrueResult, node.FalseResult}
	case *hclsyntax.ForExpr:
		items = []hclsyntax.Expression{node.CollExpr, node.ValExpr}
	default:
		return nil, ""
	}
	for _, item := range items {
		add("", item.Range(), item)
	}
	return members, "\n,"
}

// parsed returns the piece's syntax. For JSON in a file or a heredoc it is that of the JSON, which is valid HCL.
func (p Piece) parsed() hclsyntax.Node {
	text := p.file[p.start:p.end]
	if at := jsonText.FindSubmatchIndex(text); at != nil && !tfconfig.NestsTooDeeply(text) {
		if expr, diags := hclsyntax.ParseExpression(text[at[2]:at[3]], "", hcl.Pos{Byte: p.start + at[2]}); !diags.HasErrors() {
			return expr
		}
	}
	return p.syntax
}

func (p Piece) lines() (lines []Piece, texts []string) {
	at := p.start
	for line := range strings.Lines(p.text()) {
		lines, texts = append(lines, Piece{file: p.file, start: at, end: at + len(line), name: lineName.FindString(line)}), append(texts, line)
		at += len(line)
	}
	return append(lines, Piece{file: p.file, start: at, end: at}), texts
}

var (
	// lineName matches a line's indentation and first word, which an edit of its value leaves.
	lineName   = regexp.MustCompile(`^\W*[\w.-]*`)
	nextComma  = regexp.MustCompile(`^\s*,`)
	restOfLine = regexp.MustCompile(`^.*\n(\s*\n)?`)
	// jsonText matches a file or a heredoc that may be one JSON value.
	jsonText = regexp.MustCompile(`^(?:.*<<-?\w+)?\s*([{\[](?s:.*)[}\]])\s*\w*\s*$`)
)

// hunks returns the runs of changed lines, each made of the edits of its single lines.
func (e *Edit) hunks() (hunks []*Edit) {
	older, olderTexts := e.older.lines()
	newer, newerTexts := e.newer.lines()
	for _, run := range lcs.DiffLines(olderTexts, newerTexts) {
		hunk := Between(Piece{file: e.older.file, start: older[run.Start].start, end: older[run.End].start},
			Piece{file: e.newer.file, start: newer[run.ReplStart].start, end: newer[run.ReplEnd].start})
		hunk.parts, hunk.isSplit = hunk.align(older[run.Start:run.End], newer[run.ReplStart:run.ReplEnd], ""), true
		if e.IsAddition() {
			return hunk.parts
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

// align returns the edits that make one sequence of pieces into another. Removals come last.
func (e *Edit) align(older, newer []Piece, separator string) (edits []*Edit) {
	partners, same := pair(older, newer)
	for i, p := range newer {
		switch {
		case partners[i] < 0:
			added := Between(Piece{}, p)
			if comma := nextComma.Find(p.file[p.end:]); comma != nil {
				added.undo.to += len(comma)
			} else if i > 0 && separator != "" {
				added.undo.from = newer[i-1].end // JSON allows no comma after the last item
			}
			edits = append(edits, added)
		case !same[i]:
			edits = append(edits, Between(older[partners[i]], p))
		}
	}
	follows := -1
	for i, p := range older {
		switch kept := slices.Index(partners, i); {
		case kept >= 0:
			follows = kept
		case follows >= 0:
			end := newer[follows].end
			edits = append(edits, e.removal(p, end-1, undo{end, end, separator + p.text()}))
		case len(newer) > 0:
			start := newer[0].start
			edits = append(edits, e.removal(p, e.newer.start, undo{start, start, p.text() + separator}))
		}
	}
	return edits
}

// removal returns the edit that took a piece out. Its line is the first below an offset that is not blank.
func (e *Edit) removal(older Piece, below int, u undo) *Edit {
	place := below + len(restOfLine.Find(e.newer.file[below:e.newer.end]))
	return &Edit{older: older, newer: Piece{file: e.newer.file, start: place, end: place}, undo: u}
}

// pair finds for each newer piece the position of its older version, or -1, and whether that is the same but for layout.
func pair(older, newer []Piece) (partners []int, same []bool) {
	partners, same = slices.Repeat([]int{-1}, len(newer)), make([]bool, len(newer))
	byCode, isTaken := map[string][]int{}, make([]bool, len(older))
	for i, p := range older {
		byCode[p.code()] = append(byCode[p.code()], i)
	}
	for i, p := range newer {
		if equals := byCode[p.code()]; len(equals) > 0 {
			partners[i], same[i], isTaken[equals[0]], byCode[p.code()] = equals[0], true, true, equals[1:]
		}
	}
	// The most similar pairs go first, so that a new statement does not take the partner of an edited one.
	type candidate struct{ older, newer, likeness int }
	var candidates []candidate
	for i := range newer {
		for j := 0; !same[i] && j < len(older) && len(candidates) < maxCandidates; j++ {
			followsPartner := i > 0 && j > 0 && partners[i-1] == j-1
			isInPlace := i == j || followsPartner
			if !isTaken[j] && older[j].name == newer[i].name {
				candidates = append(candidates, candidate{j, i, older[j].likeness(newer[i], isInPlace)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if c.likeness > 0 && partners[c.newer] < 0 && !isTaken[c.older] {
			partners[c.newer], isTaken[c.older] = c.older, true
		}
	}
	return partners, same
}

// maxCandidates bounds the work on a list that was rewritten as a whole.
const maxCandidates = 10_000

func (p Piece) code() string {
	if p.syntax == nil {
		return strings.TrimRight(p.text(), ", \r\n")
	}
	return tfconfig.CodeOf(p.file[p.start:p.end])
}

// likeness counts the words that two pieces share. Having one name or one place counts for less than a word.
func (p Piece) likeness(other Piece, isInPlace bool) (likeness int) {
	words := strings.Fields(p.text())
	for word := range strings.FieldsSeq(other.text()) {
		if slices.Contains(words, word) {
			likeness += 2
		}
	}
	if isInPlace || p.name != "" {
		likeness++
	}
	return likeness
}
