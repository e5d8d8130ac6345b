// Package render draws a review as lines. It takes a [board.State], so it cannot change a decision.
package render

import (
	"slices"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// The marks. Beside Terraform's own signs there are no others.
const (
	CursorMark   = "›"
	AcceptedMark = "✓"
	IgnoredMark  = "="
	FoldedMark   = "▸"
	SelectedMark = "*"
)

// Columns are the widths of a row's parts. They depend on the review and the terminal alone, so they hold still.
type Columns struct{ sign, name, words int }

const (
	// marksWidth is the cursor, the decision and a space.
	marksWidth = 3
	columnGap  = 2
)

func newColumns(signWidth, nameWidth, width int) Columns {
	room := width - marksWidth - signWidth - 1 - columnGap
	// Names take just under half of 80 columns, and two thirds of what there is beyond those.
	name := min(nameWidth, max(room/2-1, room*2/3-13))
	return Columns{signWidth, name, room - name}
}

// row is what a list says about one diff, or about several that are folded.
type row struct {
	diff       *model.Diff
	decision   model.Decision
	indent     int
	label      view.Label
	neighbours []view.Label
	words      view.Words
	oneLine    bool
}

// hasSecondLine reports whether a row's values would be cut too short beside its name, and so go below it.
func (c Columns) hasSecondLine(r row) bool { return !r.oneLine && r.words.Crowded(c.words) }

func (c Columns) draw(r row) []text.Line {
	d, sign := r.diff, view.SignOf(r.diff)
	mark, signInk, nameInk, wordsInk := text.Gap(1), text.Faint, text.Plain, text.Plain
	switch {
	case !d.Planned:
		wordsInk = text.Faint
	case r.decision == model.Ignore:
		mark, wordsInk = text.Keycap.Of(IgnoredMark), text.Accent
	case d.Destroys():
		signInk, nameInk, wordsInk = text.Danger, text.Danger, text.Removed
	case sign == view.Add:
		signInk = text.Success
	case sign == view.Update:
		signInk = text.Caution
	}
	if r.decision == model.Accept && d.Planned {
		mark = text.Success.Of(AcceptedMark)
	}
	label, space := r.label.Fit(c.name-r.indent, r.neighbours...), text.Gap(min(c.name, columnGap))
	name := text.Line{text.Gap(r.indent), text.Faint.Of(label.Module), nameInk.Of(label.Type + label.Name), text.Faint.Of(label.Count)}
	noteInk := text.Faint
	isOverruled := d.Planned && d.Ruling.Standing != model.Unruled && r.decision != model.Ignore
	isGuess := !d.Certain && !d.KnockOn()
	if isGuess || isOverruled || d.MayHideEdit || !d.Since.IsZero() {
		noteInk = text.Caution
	}
	first := slices.Concat(text.Line{text.Gap(1), mark, text.Gap(1 + c.sign - len(sign)), signInk.Of(string(sign)), text.Gap(1)}, name.Fit(c.name), text.Line{space})
	var second []text.Line
	if c.hasSecondLine(r) {
		// The values start in their column, or as much further left as they need.
		width := first.Width() + c.words
		values := text.Line{wordsInk.Of(strings.TrimSpace(r.words.Values(width - marksWidth - c.sign - 2*columnGap)))}
		second = []text.Line{text.Line{text.Gap(1), text.Gap(min(first.Width(), width-values.Width()) - 1)}.With(values...).Clip(width)}
		r.words = r.words.WithoutValues()
	}
	words, note := r.words.Fit(c.words)
	return append([]text.Line{first.With(text.Line{wordsInk.Of(words), noteInk.Of(note)}.Clip(c.words)...)}, second...)
}

// List draws the rows of a review, and scrolls them. It remembers their words, which for a long value take a diff to work out.
type List struct {
	index *board.Index
	words map[wordsKey]view.Words
	// top is the first row in view.
	top int
}

type wordsKey struct {
	node     int
	decision model.Decision
}

// Draw draws height lines, with the cursor's row among them. If the list is longer, the last line says what is out of view.
func (l *List) Draw(s *board.State, width, height int) (lines []text.Line) {
	if l.index != s.Index {
		l.index, l.words = s.Index, map[wordsKey]view.Words{}
	}
	count, cursor := s.Rows()
	c := newColumns(s.SignWidth, s.NameWidth+len("  "), width)
	// topFor returns the first row in view if the given row is the last.
	topFor := func(last int) int {
		for room := height; last >= 0; last-- {
			if n := s.NodeAt(last); s.Node(n).Kind != board.Heading && c.hasSecondLine(l.rowOf(s, n)) {
				room--
			}
			if room--; room < 0 {
				break
			}
		}
		return last + 1
	}
	isLong := count > height || topFor(count-1) > 0
	if isLong {
		height--
	}
	margin := min(2, (height-1)/4)
	l.top = max(min(l.top, cursor-margin), topFor(min(cursor+margin, count-1)))
	if l.top > count-height {
		l.top = min(l.top, topFor(count-1))
	}
	end := min(l.top, cursor)
	for ; end < count && len(lines) < height; end++ {
		lines = append(lines, l.drawRow(s, end, c, width)...)
	}
	if lines = text.Filled(lines, height); isLong {
		return append(lines, outOfView(s, l.top, end).Clip(width))
	}
	return lines
}

// outOfView counts the rows from end on, and names the headings among them. At the end of the list it counts the rows above top.
func outOfView(s *board.State, top, end int) text.Line {
	count, _ := s.Rows()
	if end == count {
		return text.Line{text.Faint.Of(" ↑ " + phrase.Count(top, "more row"))}
	}
	line := text.Line{text.Keycap.Of(" ↓ " + phrase.Count(count-end, "more row"))}
	for _, n := range s.HeadingsAfter(s.NodeAt(end - 1)) {
		line = append(line, text.Faint.Of(" · "+headingTitle(s, n)))
	}
	return line
}

// nearby is how many rows above and below a row must not read like it.
const nearby = 3

func (l *List) drawRow(s *board.State, at int, c Columns, width int) (lines []text.Line) {
	count, cursor := s.Rows()
	n := s.NodeAt(at)
	if s.Node(n).Kind == board.Heading {
		lines = []text.Line{heading(s, n, width)}
	} else {
		r := l.rowOf(s, n)
		for i := max(at-nearby, 0); i < min(at+nearby+1, count); i++ {
			r.neighbours = append(r.neighbours, labelOf(s, s.Node(s.NodeAt(i))))
		}
		lines = c.draw(r)
	}
	if s.IsSelected(n) {
		lines[0][0] = text.Keycap.Of(SelectedMark)
	}
	if at == cursor {
		lines[0] = Cursor(lines[0], width)
	}
	if at == cursor && len(lines) > 1 {
		lines[1] = lines[1].Fit(width).Light()
	}
	return lines
}

// Cursor lights a row, and puts the cursor in place of a space before it.
func Cursor(row text.Line, width int) text.Line {
	if row[0].Text() == " " {
		row[0] = text.Keycap.Of(CursorMark)
	}
	return row.Fit(width).Light()
}

func sectionTone(section view.Section) text.Tone {
	switch section {
	case view.Behind, view.Destroy:
		return text.Danger
	case view.Conflicts, view.Drift:
		return text.Alert
	case view.LeftAlone:
		return text.Faint
	}
	return text.Strong
}

func heading(s *board.State, n, width int) text.Line {
	node, title := s.Node(n), headingTitle(s, n)
	if s.IsFolded(n) {
		title = FoldedMark + " " + title
	}
	if s.Filter().IsZero() && node.Section != view.Destroy {
		title += guessCount(node.Guesses)
	}
	line := text.Line{text.Gap(1), sectionTone(node.Section).Of(title)}
	if explained := line.With(text.Gap(3), text.Faint.Of(node.Section.Meaning())); explained.Width() <= width && node.Section != view.Edits {
		return explained
	}
	return line.Clip(width)
}

// headingTitle has no count under a filter, which hides some of the rows.
func headingTitle(s *board.State, n int) string {
	node := s.Node(n)
	if !s.Filter().IsZero() {
		return node.Section.Title()
	}
	return node.Section.Title() + " (" + phrase.Number(node.Count) + ")"
}

// guessCount follows a heading that has guesses under it.
func guessCount(guesses int) string {
	if guesses == 0 {
		return ""
	}
	return ", " + phrase.Number(guesses) + " by best guess"
}

func labelOf(s *board.State, node board.Node) view.Label {
	if node.Kind == board.Folded {
		return node.Label
	}
	return view.LabelOf(&s.Diffs[node.Diff])
}

func (l *List) rowOf(s *board.State, n int) row {
	node := s.Node(n)
	d, parent := &s.Diffs[node.Diff], s.Node(node.Parent)
	r := row{diff: d, decision: s.Decision(node.Diff), indent: 2 * int(node.Depth-1), oneLine: node.OneLine}
	// A row that is about the same resource as its parent does not name it again.
	parentHasOneName := parent.Kind == board.DiffRow || len(parent.Row) == 1
	if !parentHasOneName || s.Objects[parent.Diff] != s.Objects[node.Diff] {
		r.label = labelOf(s, node)
	}
	var notes []string
	if age := view.Age(d, time.Now()); age != "" && d.Ruling.Standing != model.Holds {
		notes = append(notes, age)
	}
	if s.Asks(node.Diff) {
		notes = append(notes, "answer this")
	}
	isBelowCause := node.Follows || parent.Kind == board.DiffRow
	if isBelowCause && node.Kind == board.DiffRow && d.Planned && !d.MayHideEdit {
		notes = append(notes, "follows")
	}
	if t := s.TallyOf(n); node.Kind == board.Folded && t.Decidable() > 0 {
		r.decision, notes = sharedDecision(t, notes)
	}
	key := wordsKey{n, r.decision}
	if _, isKnown := l.words[key]; !isKnown {
		l.words[key] = wordsOf(s, node, r.decision)
	}
	r.words = l.words[key]
	r.words.Notes = slices.Concat(r.words.Notes, notes)
	return r
}

// sharedDecision returns the decision that all of a row's diffs have. Where they have none, it adds a note.
func sharedDecision(t board.Tally, notes []string) (model.Decision, []string) {
	switch all := t.Decidable(); {
	case int(t.Accepted) == all:
		return model.Accept, notes
	case int(t.Ignored) == all:
		return model.Ignore, notes
	case t.Ignored > 0:
		notes = append(notes, phrase.Number(int(t.Ignored))+" ignored")
	case t.Accepted > 0:
		notes = append(notes, phrase.Number(int(t.Accepted))+" accepted")
	}
	return model.Undecided, notes
}

// wordsOf words a node. Where instances that are created or destroyed share a row, it says how they differ.
func wordsOf(s *board.State, node board.Node, decision model.Decision) view.Words {
	words, parent := view.WordsOf(&s.Diffs[node.Diff], decision), s.Node(node.Parent)
	switch {
	case node.Kind == board.Folded && node.Follows:
		return view.Words{Verb: "only because of a change above"}
	case node.Kind == board.Folded:
		words = s.RowWords(node.Row, decision)
		words.Notes = append(words.Notes, node.Variants.Notes()...)
	case parent.Kind == board.Folded && len(parent.Variants.Names) > 0 && decision != model.Ignore:
		return view.Words{Subject: parent.Variants.Gist(slices.Index(parent.Variants.Diffs, node.Diff)), Notes: words.Notes}
	}
	return words
}

// ColumnsFor returns columns that suit all the given diffs, so that several lists of them line up.
func ColumnsFor(width int, diffs []*model.Diff) Columns {
	const mostMeasured = 5000
	sign, name := 1, 0
	for _, d := range diffs[:min(len(diffs), mostMeasured)] {
		sign, name = max(sign, len(view.SignOf(d))), max(name, view.Width(view.LabelOf(d).String()))
	}
	return newColumns(sign, name, width)
}

// Entries draws diffs that have one decision. Beyond limit, it counts them.
func (c Columns) Entries(diffs []*model.Diff, decision model.Decision, limit int) (rows []text.Line) {
	if len(diffs) == limit+1 {
		limit++ // a row that says "and 1 more" could as well name it
	}
	for i, d := range diffs[:min(len(diffs), limit)] {
		r := row{diff: d, decision: decision, label: view.LabelOf(d), words: view.WordsOf(d, decision)}
		for _, other := range diffs[max(i-nearby, 0):min(i+nearby+1, len(diffs))] {
			r.neighbours = append(r.neighbours, view.LabelOf(other))
		}
		for _, line := range c.draw(r) {
			rows = append(rows, line[1:]) // no cursor stands here
		}
	}
	if len(diffs) > limit {
		rows = append(rows, text.Line{text.Gap(2), text.Faint.Of(phrase.More(len(diffs) - limit))})
	}
	return rows
}

// AddDiffs adds one list of undecided diffs to a sheet.
func AddDiffs(s *text.Sheet, diffs []*model.Diff, limit int) {
	s.Append(ColumnsFor(s.Width, diffs[:min(len(diffs), limit)]).Entries(diffs, model.Undecided, limit)...)
}
