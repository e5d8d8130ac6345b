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

// columns are the widths of a row's parts. They depend on the review and the terminal alone, so they hold still.
type columns struct{ sign, name, words int }

const (
	// marksWidth is the cursor, the decision and a space.
	marksWidth = 3
	columnGap  = 2
)

func newColumns(signWidth, nameWidth, width int) columns {
	room := width - marksWidth - signWidth - 1 - columnGap
	// Names take just under half of 80 columns, and two thirds of what there is beyond those.
	name := min(nameWidth, max(room/2-1, room*2/3-13))
	return columns{signWidth, name, room - name}
}

// row is what one line of a list says.
type row struct {
	diff     *model.Diff
	decision model.Decision
	indent   int
	label    view.Label
	rivals   []view.Label
	words    view.Words
}

func (c columns) draw(r row) text.Line {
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
	label, space := r.label.Fit(c.name-r.indent, r.rivals...), text.Gap(min(c.name, columnGap))
	name := text.Line{text.Gap(r.indent), text.Faint.Of(label.Module), nameInk.Of(label.Type + label.Name), text.Faint.Of(label.Count)}
	note := text.Line{text.Faint.Of(r.words.Note)}
	isOverruled := d.Planned && d.Ruling.Standing != model.Unruled && r.decision != model.Ignore
	isGuess := d.MayHideEdit || !d.Certain && !d.KnockOn()
	if isGuess || isOverruled || !d.Since.IsZero() {
		note = text.Line{text.Caution.Of(r.words.Note)}
	}
	return slices.Concat(
		text.Line{text.Gap(1), mark, text.Gap(1 + c.sign - len(sign)), signInk.Of(string(sign)), text.Gap(1)},
		name.Fit(c.name), text.Line{space},
		text.Line{wordsInk.Of(r.words.Text)}.Clip(c.words-note.Width()).With(note...).Clip(c.words))
}

// List draws the rows of a review. It remembers their words, which for a long value take a diff to work out.
type List struct {
	index *board.Index
	words map[wordsKey]view.Words
}

// wordsKey is all that a row's words depend on, within one review.
type wordsKey struct {
	node, width int
	decision    model.Decision
	notes       string
}

// Draw draws height rows, from the top-th.
func (l *List) Draw(s *board.State, top, width, height int) (rows []text.Line) {
	if l.index != s.Index {
		l.index, l.words = s.Index, map[wordsKey]view.Words{}
	}
	count, cursor := s.Rows()
	c := newColumns(s.SignWidth, s.NameWidth+len("  "), width)
	for i := top; i < min(top+height, count); i++ {
		var line text.Line
		n := s.NodeAt(i)
		if s.Node(n).Kind == board.Heading {
			line = heading(s, n).Clip(width)
		} else {
			line = c.draw(l.rowAt(s, i, c.words))
		}
		if s.IsSelected(n) {
			line[0] = text.Keycap.Of(SelectedMark)
		}
		if i == cursor {
			line = Cursor(line, width)
		}
		rows = append(rows, line)
	}
	return rows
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

func heading(s *board.State, n int) text.Line {
	node := s.Node(n)
	title := node.Section.Title()
	if s.IsFolded(n) {
		title = FoldedMark + " " + title
	}
	switch count := phrase.Number(node.Count); {
	case !s.Filter().IsZero():
	case node.Guesses == node.Count && node.Section != view.Destroy:
		title += " (" + count + ", unsure)"
	case node.Guesses > 0 && node.Section != view.Destroy:
		title += " (" + count + ", " + phrase.Number(node.Guesses) + " unsure)"
	default:
		title += " (" + count + ")"
	}
	line := text.Line{text.Gap(1), sectionTone(node.Section).Of(title), text.Gap(3)}
	if node.Section != view.Edits {
		line = append(line, text.Faint.Of(node.Section.Gloss()))
	}
	return line
}

func labelOf(s *board.State, node board.Node) view.Label {
	if node.Kind == board.Folded {
		return node.Label
	}
	return view.LabelOf(&s.Diffs[node.Diff])
}

func (l *List) rowAt(s *board.State, at, width int) row {
	// In a narrower column the note would crowd out the values, and the detail names them anyway.
	const neighbours, roomForFollowers = 3, 60
	n := s.NodeAt(at)
	node := s.Node(n)
	d, parent := &s.Diffs[node.Diff], s.Node(node.Parent)
	r := row{diff: d, decision: s.Decision(node.Diff), indent: 2 * int(node.Depth-1)}
	// A row that is about the same object as the one above it does not name it again.
	isSameObject := s.Objects[parent.Diff] == s.Objects[node.Diff] && (parent.Kind == board.DiffRow || len(parent.Row) == 1)
	if !isSameObject {
		r.label = labelOf(s, node)
	}
	count, _ := s.Rows()
	for i := max(at-neighbours, 0); i < min(at+neighbours+1, count); i++ {
		r.rivals = append(r.rivals, labelOf(s, s.Node(s.NodeAt(i))))
	}
	var notes []string
	if age := view.Age(d, time.Now()); age != "" && d.Ruling.Standing != model.Holds {
		notes = append(notes, age)
	}
	if s.Asks(node.Diff) {
		notes = append(notes, "answer this")
	}
	if parent.Kind == board.DiffRow && d.Planned && !d.MayHideEdit {
		notes = append(notes, "follows")
	}
	if others := s.OtherResources(s.Followers(node.Diff), node.Diff); len(others) > 0 && r.decision != model.Ignore && width >= roomForFollowers {
		notes = append(notes, "changes "+phrase.Number(len(others))+" more")
	}
	if t := s.TallyOf(n); node.Kind == board.Folded && t.Decidable() > 0 {
		r.decision, notes = sharedDecision(t, notes)
	}
	key := wordsKey{n, width, r.decision, strings.Join(notes, ",")}
	if _, isKnown := l.words[key]; !isKnown {
		l.words[key] = wordsOf(s, node, r.decision, width, notes)
	}
	r.words = l.words[key]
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

// wordsOf says what differs, where instances that are created or destroyed share a row.
func wordsOf(s *board.State, node board.Node, decision model.Decision, width int, notes []string) view.Words {
	if node.Kind == board.Folded {
		words := s.RowWords(node.Row, decision, width, notes...)
		if names := node.Variants.Differences(); len(names) > 0 && decision != model.Ignore {
			words.Text += "; they differ in " + phrase.Names(3, names)
		}
		return words
	}
	words, parent := view.WordsOf(&s.Diffs[node.Diff], decision, width, notes...), s.Node(node.Parent)
	if parent.Kind == board.Folded && len(parent.Variants.Names) > 0 && decision != model.Ignore {
		words.Text = view.Shorten(parent.Variants.Gist(slices.Index(parent.Variants.Diffs, node.Diff)), width-view.Width(words.Note))
	}
	return words
}

// Entries draws diffs in the list's two columns, with one decision. Beyond limit, it counts them.
func Entries(diffs []*model.Diff, decision model.Decision, limit, width int) []text.Line {
	return columnsFor(width, diffs[:min(len(diffs), limit)]).entries(diffs, decision, limit)
}

func columnsFor(width int, diffs []*model.Diff) columns {
	sign, name := 1, 0
	for _, d := range diffs {
		sign, name = max(sign, len(view.SignOf(d))), max(name, view.Width(view.LabelOf(d).String()))
	}
	return newColumns(sign, name, width)
}

func (c columns) entries(diffs []*model.Diff, decision model.Decision, limit int) (rows []text.Line) {
	if len(diffs) == limit+1 {
		limit++ // a row that says "and 1 more" could as well name it
	}
	for i, d := range diffs[:min(len(diffs), limit)] {
		r := row{diff: d, decision: decision, label: view.LabelOf(d), words: view.WordsOf(d, decision, c.words)}
		for _, other := range diffs[max(i-3, 0):min(i+4, len(diffs))] {
			r.rivals = append(r.rivals, view.LabelOf(other))
		}
		rows = append(rows, c.draw(r)[1:])
	}
	if len(diffs) > limit {
		rows = append(rows, text.Line{text.Gap(2), text.Faint.Of(phrase.More(len(diffs) - limit))})
	}
	return rows
}

// Pointers returns the diffs at some positions.
func Pointers(s *board.State, diffs []int) []*model.Diff {
	pointers := make([]*model.Diff, len(diffs))
	for i, diff := range diffs {
		pointers[i] = &s.Diffs[diff]
	}
	return pointers
}
