package report

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// contextLines is how many unchanged lines stand around a change in a document.
const contextLines = 3

// block is an item in words.
type block struct {
	title string
	// objects names those that the title only counts.
	objects []string
	parts   []part
	// below has the instances that differ from the others, and the knock-ons in other objects.
	below []block
}

// part is one change, and the sentences that explain it.
type part struct {
	lines   []view.Line
	reasons []string
}

func (w wording) block(it *item) block {
	if it.cause != nil {
		return block{title: w.code(view.CauseName(it.cause)) + " causes " + phrase.Count(it.count, "diff") + ": " + w.prose(w.CauseStory(it.cause))}
	}
	b := w.changes(it)
	instances := len(b.below)
	for _, knockOn := range w.gather(w.knockOnsOf(it.rows)) {
		below, at := w.changes(knockOn), len(b.below)
		below.title = "Knock-on: " + below.title
		// Those in the item's own objects come first, and do not name them again.
		if w.objectsKey(knockOn.rows[0]) == w.objectsKey(it.rows[0]) && !w.Diffs[knockOn.first()].Event() {
			below.title, below.objects, at = "Knock-on:", nil, instances
		}
		if !w.needsReasons(knockOn) {
			below = w.withoutReasons(below)
		}
		b.below = slices.Insert(b.below, at, below)
	}
	return b
}

// withoutReasons is for a knock-on, whose place under its cause says enough. A single line joins the title.
func (w wording) withoutReasons(b block) block {
	var lines []view.Line
	for _, p := range b.parts {
		lines = append(lines, p.lines...)
	}
	if b.parts = []part{{lines: lines}}; len(lines) == 1 && len(b.below) == 0 && len(lines[0].Body()) <= briefWidth {
		b.title, b.parts = b.title+" "+w.code(strings.TrimSpace(lines[0].String())), nil
	}
	return b
}

func (d *digest) needsReasons(knockOn *item) bool {
	return slices.ContainsFunc(knockOn.rows, func(row view.Row) bool {
		return d.Diffs[row[0].Diffs[0]].Ruling.Rule != nil || d.mayHideEdit(row[0].Diffs[0])
	})
}

// changes words an item's own rows.
func (w wording) changes(it *item) block {
	b, described := block{title: w.title(it)}, ""
	for _, row := range it.rows {
		p := part{reasons: w.reasonsOf(row[0])}
		if variants := w.Variants(row.Firsts()); len(variants.Names) > 0 {
			b.title += "; they differ in " + phrase.List(len(variants.Names), variants.Differences(), w.code)
			p.lines = variants.Shared()
			for i, diff := range variants.Diffs {
				b.below = append(b.below, block{title: w.code(view.ObjectName(&w.Diffs[diff])), parts: []part{{lines: variants.Own(i)}}})
			}
		} else {
			p.lines = w.ChangeLines(row, contextLines)
			for _, diff := range row[0].Diffs {
				p.lines = append(p.lines, view.OutsideLines(&w.Diffs[diff], 1)...)
			}
		}
		if element, unchanged := w.Element(row[0].Diffs[0]); unchanged != "" && len(row) == 1 && element.String() != described {
			described = element.String()
			p.lines = slices.Insert(p.lines, 0, view.Line{Text: "# " + described + " has " + unchanged})
		}
		// Changes that follow one another for one reason give it once.
		if last := len(b.parts) - 1; last >= 0 && slices.Equal(b.parts[last].reasons, p.reasons) {
			b.parts[last].lines = append(b.parts[last].lines, p.lines...)
		} else {
			b.parts = append(b.parts, p)
		}
	}
	if len(b.below) == 0 {
		b.objects = w.objects(it)
	}
	return b
}

// reasonsOf gives each sentence of a change's diffs once.
func (w wording) reasonsOf(change view.Change) (reasons []string) {
	seen := map[string]bool{}
	for _, diff := range change.Diffs {
		d := &w.Diffs[diff]
		sentences := w.reasons(d)
		if view.HasThirdValue(d) && view.OutsideLines(d, 0) == nil {
			sentences = append(sentences, "Before the outside change, state had "+w.code(view.PreviousGist(d, briefWidth))+".")
		}
		for _, sentence := range sentences {
			if !seen[sentence] {
				seen[sentence], reasons = true, append(reasons, sentence)
			}
		}
	}
	return reasons
}

// title says what happens to an item's objects: "-/+ aws_db_instance.main will be replaced".
func (w wording) title(it *item) string {
	lead := &w.Diffs[it.first()]
	for _, row := range it.rows {
		if d := &w.Diffs[row[0].Diffs[0]]; d.Destroys() || d.Replaces() || d.Event() && !lead.Event() && !lead.Replaces() {
			lead = d
		}
	}
	sign, title := view.SignOf(lead), w.code(w.Subject(it.rows[0].Firsts()))
	switch {
	case w.ignored(it.first()) && !w.mayHideEdit(it.first()):
		sign, title = view.Same, title+" stays as it is"
	case w.GoesWithObject(it.first()):
		sign, title = view.Remove, title+" will be destroyed, and these outside changes with it"
	case lead.Action == model.Replace && !lead.Event() && w.destroyed[w.Objects[it.first()]]:
		sign, title = view.ReplacementSign(lead), title+" will be replaced"
	case lead.Event(), lead.Replaces():
		title += " " + w.prose(view.Fate(lead))
	}
	if sign != view.Same {
		title = w.code(string(sign)) + " " + title
	}
	if source := w.sharedSource(lead, it.rows[0]); source.File != "" && !lead.KnockOn() {
		title += "  (" + w.code(source.String()) + ")"
	}
	return title
}

// sharedSource returns the line behind lead, unless a row's other objects have lines of their own.
func (w wording) sharedSource(lead *model.Diff, row view.Row) model.Location {
	source := func(d *model.Diff) model.Location { return relative(d.Source) }
	if w.forGitHost {
		source = func(d *model.Diff) model.Location { return w.report.site(d).Source(d) }
	}
	first := source(&w.Diffs[row[0].Diffs[0]])
	if slices.ContainsFunc(row.Firsts(), func(diff int) bool { return source(&w.Diffs[diff]) != first }) {
		return model.Location{}
	}
	return source(lead)
}

// objects names the objects of an item that has several, or says where that was done.
func (w wording) objects(it *item) (names []string) {
	row := it.rows[0]
	switch {
	case len(row) == 1:
		return nil
	case it.sameAs != nil:
		earlier := &w.Diffs[it.sameAs.first()]
		place := view.OriginSection(earlier).Title()
		if !earlier.Path.IsWhole() {
			place = w.code(earlier.Path.Attribute()) + " under " + place
		}
		return []string{"the same " + phrase.Number(len(row)) + " as for " + place}
	}
	for _, diff := range row.Firsts() {
		names = append(names, w.code(view.ObjectName(&w.Diffs[diff])))
	}
	return names
}
