package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

const (
	// briefWidth is how many characters a change takes where it is only summed up.
	briefWidth = 100
	// fewNames is how many resources a sentence names.
	fewNames = 3

	erroredNotice = "The plan failed. What follows may be incomplete, and it cannot be applied."
)

// digest is a review arranged for reading from top to bottom. Text and Markdown only lay it out.
type digest struct {
	*view.Index
	report Report
	// shown counts the diffs that pass the filter. Of those, applied has the ones that no rule keeps, and summary sums them up.
	shown    int
	applied  []*model.Diff
	summary  view.Summary
	chapters []chapter
	knockOns view.KnockOns
	// nullOrEmpty has the commonest normalizations, which get one sentence for the plan.
	nullOrEmpty []int
	// keptByRules counts the changes that a plain apply would make in spite of a rule. The filter does not hide them.
	keptByRules int
	// source gives the line behind a diff.
	source func(*model.Diff) model.Location
	// Nothing is printed twice: named has the chapter that listed each group of resources, and printed has the documents so far.
	named   map[string]string
	printed map[string]bool
}

// chapter is rows under one heading, those of one commit together.
type chapter struct {
	section        view.Section
	title, meaning string
	rows           []view.Row
	// quiet is set where an apply changes nothing real, and nothing has been waiting for a person.
	quiet bool
}

func newDigest(r Report, source func(*model.Diff) model.Location) *digest {
	d := &digest{Index: view.NewIndex(r.Review, r.Aligners), report: r, source: source, named: map[string]string{}, printed: map[string]bool{}}
	var kept, others []int
	applied := make([]bool, len(d.Diffs))
	for diff, traits := range d.Traits {
		if traits.Has(view.Decidable) && d.isKept(diff) {
			d.keptByRules++
		}
		switch {
		case !r.Filter.Matches(&d.Diffs[diff]):
		case d.isKept(diff):
			kept = append(kept, diff)
		default:
			others, applied[diff] = append(others, diff), true
		}
	}
	d.shown, d.summary = len(kept)+len(others), d.Summarize(func(diff int) bool { return applied[diff] })
	d.applied = d.DiffsAt(others)
	var listings []view.Listing
	listings, d.knockOns = d.Sections(others)
	var same []view.Row
	for _, l := range listings {
		if l.Section == view.Normalization {
			l.Rows, same = d.splitNormalization(l.Rows)
		}
		isOverdue := func(diff int) bool { return !d.Diffs[diff].Since.IsZero() }
		isQuiet := l.Section == view.LeftAlone && !slices.ContainsFunc(diffsOf(l.Rows...), isOverdue)
		d.add(chapter{l.Section, l.Section.Title(), l.Section.Meaning(), l.Rows, isQuiet})
	}
	d.addKept(kept)
	d.add(chapter{view.Normalization, view.Normalization.Title() + ", proven", view.Normalization.Meaning(), same, true})
	return d
}

func (d *digest) isKept(diff int) bool {
	return d.Diffs[diff].Planned && d.Ruled()[diff] == model.Ignore
}

func (d *digest) first(row view.Row) *model.Diff { return &d.Diffs[row[0].Diffs[0]] }

func diffsOf(rows ...view.Row) []int { return slices.Concat(rows...).Diffs() }

// knockOnsOf returns the diffs that are listed under any of the given rows.
func (d *digest) knockOnsOf(rows ...view.Row) (knockOns []int) {
	for _, diff := range diffsOf(rows...) {
		knockOns = append(knockOns, d.knockOns[diff]...)
	}
	slices.Sort(knockOns)
	return knockOns
}

// splitNormalization separates the rows that may hold a real change from those that are proven not to.
func (d *digest) splitNormalization(rows []view.Row) (doubtful, same []view.Row) {
	mayBeReal := func(diff int) bool { return !d.Diffs[diff].Noise() || d.Diffs[diff].MayHideEdit }
	for _, row := range rows {
		own, knockOns, first := diffsOf(row), d.knockOnsOf(row), d.first(row)
		isBlank := !first.Sensitive() && first.Previous.Empty() && first.Live.Empty() && first.Desired.Empty()
		switch {
		case slices.ContainsFunc(own, mayBeReal) || slices.ContainsFunc(knockOns, mayBeReal):
			doubtful = append(doubtful, row)
		case isBlank && len(knockOns) == 0 && len(own) == len(row):
			d.nullOrEmpty = append(d.nullOrEmpty, own...)
		default:
			same = append(same, row)
		}
	}
	return doubtful, same
}

func (d *digest) addKept(diffs []int) {
	kept := chapter{section: view.LeftAlone, title: "Kept by a rule", meaning: "tfsift does not apply these"}
	listings, knockOns := d.Sections(diffs)
	for _, l := range listings {
		kept.rows = append(kept.rows, l.Rows...)
	}
	maps.Copy(d.knockOns, knockOns)
	// An edit that is held back with its cause must be seen.
	kept.quiet = !slices.ContainsFunc(diffs, func(diff int) bool { return d.Diffs[diff].MayHideEdit })
	d.add(kept)
}

// add counts a chapter's changes or, under Destroy, its resources. It sorts the rows by commit: this branch's first, and last those with none.
func (d *digest) add(c chapter) {
	commits := view.GroupBy(c.rows, func(row view.Row) model.Cause { return commitOf(d.first(row)) })
	rank := func(rows []view.Row) int {
		if cause := d.first(rows[0]).Cause; cause != nil {
			return map[model.Side]int{model.OnBase: 1}[cause.Side]
		}
		return 2
	}
	slices.SortStableFunc(commits, func(a, b []view.Row) int { return rank(a) - rank(b) })
	count := len(diffsOf(c.rows...))
	if c.section == view.Destroy {
		count = len(slices.Concat(c.rows...))
	}
	if c.rows, c.title = slices.Concat(commits...), c.title+" ("+phrase.Number(count)+")"; count > 0 {
		d.chapters = append(d.chapters, c)
	}
}

// commitOf is equal for the diffs of one commit. It is zero for those that have no cause.
func commitOf(d *model.Diff) model.Cause {
	if d.Cause == nil {
		return model.Cause{}
	}
	commit := *d.Cause
	commit.File, commit.Name, commit.Line = "", "", 1
	return commit
}

func (c chapter) heading() string { return strings.TrimSuffix(c.title+": "+c.meaning, ": ") }

// commitHeading introduces the chapter's i-th row, if that starts the rows of a commit or those that have none.
func (d *digest) commitHeading(c chapter, i int) string {
	first := d.first(c.rows[i])
	switch {
	case i > 0 && commitOf(first) == commitOf(d.first(c.rows[i-1])):
	case first.Cause != nil:
		return d.CauseStory(first.Cause)
	case i > 0:
		return "no commit found"
	}
	return ""
}

// words says in a few words what becomes of a row, as the screen does.
func (d *digest) words(row view.Row) string {
	first, words := d.first(row), d.RowWords(row, d.Ruled()[row[0].Diffs[0]])
	notes := words.Notes
	if age := view.Age(first, d.report.Now); age != "" {
		notes = append(notes, age)
	}
	if others := d.OtherResources(d.knockOnsOf(row), row.Firsts()...); len(others) > 0 && first.Ruling.Standing != model.Holds && !first.Destroys() {
		notes = append(notes, "changes "+phrase.Count(len(others), "more resource"))
	}
	if first.Ruling.Standing == model.Asks {
		notes = append(notes, "a rule needs your answer")
	}
	if first.Shift != nil && !first.Destroys() {
		notes = append(notes, "count shift")
	}
	if hiding := slices.DeleteFunc(d.knockOnsOf(row), func(diff int) bool { return !d.Diffs[diff].MayHideEdit }); len(hiding) > 0 {
		notes = append(notes, phrase.List(1, hiding, d.objectName)+" follows it, and may hide an edit")
	}
	words.Notes = slices.Concat(notes, d.Variants(row.Firsts()).Notes())
	return words.Line(briefWidth)
}

func (d *digest) objectName(diff int) string { return view.ObjectName(&d.Diffs[diff]) }
func (d *digest) pathOf(diff int) string     { return d.Diffs[diff].Path.String() }

// destroying returns the rows that destroy something, also those of a checkout that is behind.
func (d *digest) destroying() (rows []view.Row) {
	for _, c := range d.chapters {
		for _, row := range c.rows {
			if d.first(row).Destroys() && !d.isKept(row[0].Diffs[0]) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// alarms returns the warnings that come before all else: a checkout that is behind, and a plan that failed.
func (d *digest) alarms() []string {
	alarms := []string{d.BehindNote(d.summary)}
	if d.Errored {
		alarms = append(alarms, erroredNotice)
	}
	return slices.DeleteFunc(alarms, func(alarm string) bool { return alarm == "" })
}

// warnings start with the rules that have expired, and end with a plan that does not obey the others.
func (d *digest) warnings() []string {
	if d.keptByRules > 0 {
		return append(slices.Clip(d.Warnings), fmt.Sprintf("Applied as it is, this plan would undo what rules keep (%s). For a plan that obeys them, run `%s`.",
			phrase.Count(d.keptByRules, "change"), d.report.ObeyCommand))
	}
	return d.Warnings
}

// place names the root module, and any workspace but the default one.
func (d *digest) place() string {
	place := phrase.Count(len(d.report.Sites), "root module")
	if len(d.report.Sites) == 1 {
		place = d.report.Sites[""].Dir()
	}
	if d.Workspace != "" && d.Workspace != "default" {
		place += " (workspace " + d.Workspace + ")"
	}
	return place
}

// verdict sums up the report. Under a filter it says so, since it would otherwise read as safe.
func (d *digest) verdict() string {
	switch filter := d.report.Filter; {
	case d.Errored:
		return "The plan failed"
	case !filter.IsZero():
		return fmt.Sprintf("%s, in the %s of %s that match `%s`", d.summary.Verdict(), phrase.Number(d.shown), phrase.Count(len(d.Diffs), "change"), filter)
	case d.shown == 0:
		return "The plan changes nothing, and shows no outside change"
	}
	return d.summary.Verdict()
}

func (d *digest) totals() string {
	if d.keptByRules > 0 {
		return "Plan, with the rules obeyed: " + d.summary.Totals.String() + "."
	}
	return "Plan: " + d.summary.Totals.String() + "."
}

// advice says how to keep what an apply would undo.
func (d *digest) advice() string {
	isHotfix := func(e *model.Diff) bool { return e.Reverts() && e.Origin == model.Drift && !e.Behind() }
	isConflict := func(e *model.Diff) bool { return e.Reverts() && e.Origin == model.Conflict && !e.KnockOn() }
	switch {
	case slices.ContainsFunc(d.applied, isHotfix):
		return "To keep the drift that an apply would undo, run `tfsift apply --ignore origin:drift`, " +
			"or write it into the configuration with `tfsift export --as adopt --select origin:drift --write`."
	case slices.ContainsFunc(d.applied, isConflict):
		return "To hold back the edits that would undo an outside change, run `tfsift apply --ignore origin:conflict`."
	}
	return ""
}

// renameAdvice says how to keep what is only renamed.
func (d *digest) renameAdvice() string {
	if !slices.ContainsFunc(d.applied, func(e *model.Diff) bool { return e.Rename != nil && e.Destroys() }) {
		return ""
	}
	return "To keep what is only renamed, add moved blocks with `tfsift export --as moved --write`."
}

// footnotes are about the plan as a whole.
func (d *digest) footnotes() []string {
	notes := []string{d.LastApplyNote()}
	if d.summary.HasUnconfirmed {
		notes = append(notes, "An edit that is only a best guess may be drift that an earlier apply saved into state. "+d.ToConfirm)
	}
	if count := len(d.nullOrEmpty); count > 0 {
		objects := phrase.List(fewNames, view.GroupBy(d.nullOrEmpty, d.ObjectOf), func(same []int) string { return d.objectName(same[0]) })
		notes = slices.Insert(notes, 0, "Provider normalization: "+phrase.Count(count, "attribute")+" only went between null and empty, in "+objects+".")
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}
