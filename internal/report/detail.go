package report

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// shortDocument is the number of lines up to which a document is written whole.
const shortDocument = 30

// indented moves lines below a title. Details are laid out as a patch, in which only a title has no indent.
func indented(lines []view.Line) []view.Line { return view.Indented(2, lines) }

// objectsKey is equal for rows that are about the same resources.
func (d *digest) objectsKey(row view.Row) string {
	var key []byte
	for _, diff := range row.Firsts() {
		key = append(strconv.AppendInt(key, int64(d.Objects[diff]), 10), ' ')
	}
	return string(key)
}

// details writes a chapter's i-th row with every value and reason. Rows about the same objects share a title, and a reason if they have the same.
func (d *digest) details(c chapter, i int) []view.Line {
	continues := func(i int) bool {
		return 0 < i && i < len(c.rows) && d.commitHeading(c, i) == "" && d.objectsKey(c.rows[i-1]) == d.objectsKey(c.rows[i]) && !d.first(c.rows[i]).Event()
	}
	row := c.rows[i]
	lines, reasons, knockOns := d.values(row), d.reasonsOf(row), d.knockOnLines(c, row)
	if sharesReasons := continues(i+1) && len(knockOns) == 0 && slices.Equal(reasons, d.reasonsOf(c.rows[i+1])); !sharesReasons {
		lines = slices.Concat(lines, reasons, knockOns)
	}
	if !continues(i + 1) {
		lines = append(lines, d.resourceNames(c, row)...)
	}
	if continues(i) {
		return indented(lines)
	}
	return append([]view.Line{d.title(row)}, indented(lines)...)
}

// resourceNames lists the resources that a row's title only counts, or says under which heading they were listed before.
func (d *digest) resourceNames(c chapter, row view.Row) (lines []view.Line) {
	key := d.objectsKey(row)
	switch {
	case len(row) == 1 || len(d.Variants(row.Firsts()).Names) > 0:
		return nil
	case d.named[key] != "":
		return []view.Line{view.RemarkLine("On the same " + phrase.Number(len(row)) + " as under " + d.named[key] + ".")}
	}
	d.named[key] = c.title
	for some := range slices.Chunk(row.Firsts(), fewNames) {
		lines = append(lines, view.RemarkLine("On "+phrase.List(fewNames, some, d.objectName)))
	}
	return lines
}

// title says what happens to a row's objects: "-/+ aws_db_instance.main will be replaced".
func (d *digest) title(row view.Row) view.Line {
	first, diff := d.first(row), row[0].Diffs[0]
	title := view.Line{Sign: view.SignOf(first), Text: d.Subject(row.Firsts())}
	switch {
	case d.isKept(diff):
		title.Sign = view.Same
	case first.Event() || first.Replaces():
		title.Text += " " + view.Fate(first)
	case slices.ContainsFunc(d.DiffsOfObject(diff), func(other int) bool { return d.Diffs[other].Replaces() && !d.isKept(other) }):
		title.Sign, title.Text = view.ReplacementSign(first), title.Text+" will be replaced"
	}
	source := d.source(first)
	if source.File != "" && !slices.ContainsFunc(row.Firsts(), func(diff int) bool { return d.source(&d.Diffs[diff]) != source }) {
		title.Text += "  (" + source.String() + ")"
	}
	return title
}

// values writes what a row changes. A document that an earlier row has printed, with all its hunks, gets only the changed ones.
func (d *digest) values(row view.Row) (lines []view.Line) {
	if variants := d.Variants(row.Firsts()); len(variants.Names) > 0 {
		return variants.Lines(len(row))
	}
	first, diffs := d.first(row), row[0].Diffs
	if element, unchanged := d.Element(diffs[0]); unchanged != "" && len(row) == 1 {
		lines = append(lines, view.RemarkLine(element.String()+" has "+unchanged))
	}
	document, isInside := view.DocumentPath(first.Path)
	key := d.objectsKey(row) + document.String()
	if isInside && d.printed[key] {
		row = view.Row{{Kind: view.Single, Diffs: diffs}}
	} else if isInside && !view.InText(first) && len(row) == 1 {
		lines = append(lines, view.RemarkLine("At "+phrase.List(mostOpen, diffs, d.pathOf)+":"))
	}
	d.printed[key] = true
	return append(lines, d.ChangeLines(row, view.ContextLines, shortDocument)...)
}

// knockOnLines writes the values of a row's knock-ons. One that the plan leaves alone, such as a computed copy, only gets a few words.
func (d *digest) knockOnLines(c chapter, cause view.Row) (lines []view.Line) {
	for _, row := range d.Rows(d.knockOnsOf(cause)) {
		first, label, below := d.first(row), "Knock-on:", d.values(row)
		if view.LostWithObject(first) {
			label = "Lost with it, from outside Terraform:"
		}
		if d.objectsKey(row) != d.objectsKey(cause) {
			label, below = label+" "+d.Subject(row.Firsts()), append(below, d.resourceNames(c, row)...)
		}
		switch {
		case first.Event():
			label += " " + view.Fate(first)
		case !first.Planned && !view.LostWithObject(first) && len(row) == 1:
			label, below = label+" "+d.words(row), nil
		case len(below) == 1:
			label, below = label+" "+below[0].String(), nil
		}
		if first.MayHideEdit || first.Ruling.Rule != nil || first.Hint+first.Fix != "" {
			below = append(below, d.reasonsOf(row)...)
		}
		lines = append(append(lines, view.RemarkLine(label)), indented(below)...)
	}
	return lines
}

// reasonsOf writes each sentence about a row's diffs once. It leaves out the place and the commit where a heading has them.
func (d *digest) reasonsOf(row view.Row) (lines []view.Line) {
	var all []string
	source := d.source(d.first(row))
	for _, diff := range row[0].Diffs {
		e := &d.Diffs[diff]
		own := reasons(e)
		if c := e.Cause; c != nil && !e.KnockOn() {
			own = slices.DeleteFunc(own, func(s string) bool { return onlyNamesCommit.MatchString(s) })
			if where := "The edit is in " + strings.TrimPrefix(c.Name+" at ", " at ") + c.Where(); commitOf(e) != commitOf(d.first(row)) {
				own = append(own, where+", from "+d.CauseStory(c)+".")
			} else if c.Line != source.Line || path.Base(c.File) != path.Base(source.File) {
				own = append(own, where+".")
			}
		}
		if age := view.Age(e, d.report.Now); age != "" {
			own = append(own, "First seen on "+e.Since.Format(time.DateOnly)+": "+age+".")
		}
		all = append(all, own...)
	}
	for _, same := range view.GroupBy(all, strings.TrimSpace) {
		lines = append(lines, view.RemarkLine(same[0]))
	}
	return lines
}

var onlyNamesCommit = regexp.MustCompile(`^\w+ by (commit \w+|an uncommitted change)\.$`)

// reasons has the sentences that explain a diff.
func reasons(d *model.Diff) []string {
	evidence, ruling, fix := view.GuessSentence(d)+d.Evidence, "", ""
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
