package report

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// contextLines is how many unchanged lines stand around a change in a document.
const contextLines = 3

// line is a line of a report's details.
type line struct {
	view.Line
	role   role
	indent int
}

type role uint8

const (
	value role = iota
	// resource names the objects that the lines below it are about.
	resource
	sentence
)

func said(indent int, text string) line { return line{view.Line{Text: text}, sentence, indent} }

// details writes rows with every value and reason. It remembers what it has written, so as not to repeat it.
type details struct {
	*digest
	// source gives the line behind a diff.
	source    func(*model.Diff) model.Location
	destroyed map[int]bool
	// named has the chapter that has named each list of objects, and printed the documents that were written whole.
	named   map[string]string
	printed map[string]bool
}

func (d *digest) details(source func(*model.Diff) model.Location) *details {
	w := &details{digest: d, source: source, destroyed: map[int]bool{}, named: map[string]string{}, printed: map[string]bool{}}
	for _, diff := range d.summary.Destroying {
		w.destroyed[d.Objects[diff]] = true
	}
	return w
}

func (d *digest) objectsKey(row view.Row) string {
	var key []byte
	for _, diff := range row.Firsts() {
		key = append(strconv.AppendInt(key, int64(d.Objects[diff]), 10), ' ')
	}
	return string(key)
}

// row writes a chapter's i-th row. Rows about the same objects share a title, and a reason if they have the same.
func (w *details) row(c chapter, i int) (lines []line) {
	row := c.rows[i]
	continues := func(i int) bool {
		return 0 < i && i < len(c.rows) && w.commitHeading(c, i) == "" && w.objectsKey(c.rows[i-1]) == w.objectsKey(c.rows[i]) && !w.first(c.rows[i]).Event()
	}
	if !continues(i) {
		lines = append(lines, w.title(row))
	}
	variants := w.Variants(row.Firsts())
	if len(variants.Names) == 0 {
		lines = append(lines, values(1, w.change(row))...)
	} else {
		lines = append(lines, values(1, variants.Shared())...)
		for i, diff := range variants.Diffs {
			lines = append(append(lines, said(1, w.objectName(diff)+" has:")), values(2, variants.Own(i))...)
		}
	}
	reasons, knockOns := w.reasonsOf(row), w.knockOnLines(c, row)
	if continues(i+1) && len(knockOns) == 0 && slices.Equal(reasons, w.reasonsOf(c.rows[i+1])) {
		return lines
	}
	for _, reason := range reasons {
		lines = append(lines, said(1, reason))
	}
	if lines = append(lines, knockOns...); !continues(i+1) && len(variants.Names) == 0 {
		lines = append(lines, w.objects(c, row, 1)...)
	}
	return lines
}

// objects names those that a row's title only counts, or says where that was done.
func (w *details) objects(c chapter, row view.Row, indent int) (lines []line) {
	switch key := w.objectsKey(row); {
	case len(row) == 1:
		return nil
	case w.named[key] != "":
		return []line{said(indent, "On the same "+phrase.Number(len(row))+" as under "+w.named[key]+".")}
	default:
		w.named[key] = c.title
	}
	for some := range slices.Chunk(row.Firsts(), fewNames) {
		lines = append(lines, said(indent, "On "+phrase.List(fewNames, some, w.objectName)))
	}
	return lines
}

func values(indent int, written []view.Line) []line {
	lines := make([]line, len(written))
	for i, l := range written {
		lines[i] = line{l, value, indent}
	}
	return lines
}

// title says what happens to a row's objects: "-/+ aws_db_instance.main will be replaced".
func (w *details) title(row view.Row) line {
	d, diff := w.first(row), row[0].Diffs[0]
	sign, title := view.SignOf(d), w.Subject(row.Firsts())
	switch {
	case w.isKept(diff):
		sign = view.Same
	case d.Event() || d.Replaces():
		title += " " + view.Fate(d)
	case d.Action == model.Replace && w.destroyed[w.Objects[diff]]:
		sign, title = view.ReplacementSign(d), title+" will be replaced"
	}
	if source := w.sharedSource(row); source.File != "" {
		title += "  (" + source.String() + ")"
	}
	return line{Line: view.Line{Sign: sign, Text: title}, role: resource}
}

// sharedSource returns the line behind a row, unless its objects have lines of their own.
func (w *details) sharedSource(row view.Row) model.Location {
	first := w.source(w.first(row))
	if slices.ContainsFunc(row.Firsts(), func(diff int) bool { return w.source(&w.Diffs[diff]) != first }) {
		return model.Location{}
	}
	return first
}

// change writes a row's values. A document that an earlier row has printed, with all its hunks, gets only the changed ones.
func (w *details) change(row view.Row) (lines []view.Line) {
	d, diff := w.first(row), row[0].Diffs[0]
	if element, unchanged := w.Element(diff); unchanged != "" && len(row) == 1 {
		lines = append(lines, view.Line{Text: "# " + element.String() + " has " + unchanged})
	}
	document, _ := view.DocumentPath(d.Path)
	key := w.objectsKey(row) + document.String()
	if row[0].Kind == view.Hunks && w.printed[key] {
		row = view.Row{{Kind: view.Single, Diffs: row[0].Diffs}}
	}
	w.printed[key] = true
	lines = append(lines, w.ChangeLines(row, contextLines)...)
	for _, diff := range row[0].Diffs {
		lines = append(lines, view.OutsideLines(&w.Diffs[diff], 1)...)
	}
	return lines
}

// knockOnLines gives the values of what a row makes the plan write. A copy that has already changed only gets its few words.
func (w *details) knockOnLines(c chapter, cause view.Row) (lines []line) {
	for _, row := range w.Rows(w.knockOnsOf(cause)) {
		d, label := w.first(row), "Knock-on:"
		if view.LostWithObject(d) {
			label = "Lost with it, from outside Terraform:"
		}
		isElsewhere := w.objectsKey(row) != w.objectsKey(cause)
		if isElsewhere {
			label += " " + w.Subject(row.Firsts())
		}
		if d.Event() {
			label += " " + view.Fate(d)
		}
		if !d.Planned && !d.Event() && !view.LostWithObject(d) {
			lines = append(lines, said(1, label+" "+w.words(row)))
		} else if change := w.change(row); len(change) == 1 && !d.Event() {
			lines = append(lines, said(1, label+" "+change[0].String()))
		} else {
			lines = append(append(lines, said(1, label)), values(2, change)...)
		}
		if d.MayHideEdit || d.Ruling.Rule != nil || d.Hint != "" || d.Fix != "" {
			for _, reason := range reasons(d) {
				lines = append(lines, said(2, reason))
			}
		}
		if isElsewhere {
			lines = append(lines, w.objects(c, row, 2)...)
		}
	}
	return lines
}

// reasonsOf gives each sentence of a row's diffs once. It leaves out what the heading of their commit says.
func (w *details) reasonsOf(row view.Row) (sentences []string) {
	seen, source := map[string]bool{}, w.sharedSource(row)
	for _, diff := range row[0].Diffs {
		d := &w.Diffs[diff]
		own := reasons(d)
		if c := d.Cause; c != nil && len(own) > 0 {
			isHeaded := commitOf(d) == commitOf(w.first(row))
			if _, afterVerb, _ := strings.Cut(own[0], " "); isHeaded && afterVerb == "by "+c.Title()+"." {
				own = own[1:]
			}
			if !isHeaded {
				own = append(own, changedLine(d)+", from "+w.CauseStory(c)+".")
			} else if c.Line != source.Line || path.Base(c.File) != path.Base(source.File) {
				own = append(own, changedLine(d)+".")
			}
		}
		if view.HasThirdValue(d) && view.OutsideLines(d, 0) == nil {
			own = append(own, "Before the outside change, state had "+view.PreviousGist(d, briefWidth)+".")
		}
		if age := view.Age(d, w.report.Now); age != "" {
			own = append(own, "First seen on "+d.Since.Format(time.DateOnly)+": "+age+".")
		}
		for _, s := range own {
			if !seen[s] {
				seen[s], sentences = true, append(sentences, s)
			}
		}
	}
	return sentences
}

func changedLine(d *model.Diff) string {
	if name := d.Cause.Name; name != "" && !strings.HasSuffix(d.Address.Block().String(), name) {
		return "The edit is of " + name + " in " + d.Cause.Where()
	}
	return "The edit is at " + d.Cause.Where()
}

// reasons has the sentences that explain a diff.
func reasons(d *model.Diff) []string {
	evidence, ruling, fix := d.Evidence, "", ""
	if !d.Certain {
		evidence = "Origin unsure. " + evidence
	}
	if rule := d.Ruling.Rule; rule != nil {
		if ruling = "Rule " + model.Printable(rule.Name); rule.Reason != "" {
			ruling += " (" + model.Printable(rule.Reason) + ")"
		}
		ruling = strings.TrimSpace(ruling + " " + view.StandingWords(d.Ruling.Standing) + ". " + d.Ruling.Why)
	}
	if d.Fix != "" {
		fix = "Fix: " + d.Fix
	}
	return slices.DeleteFunc([]string{evidence, d.Hint, ruling, fix}, func(s string) bool { return s == "" })
}
