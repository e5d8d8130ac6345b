package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// briefWidth is how many characters a change takes where it is only summed up.
const briefWidth = 100

const (
	erroredNotice = "The plan failed. What follows may be incomplete, and it cannot be applied."
	guessLegend   = "A ? marks an origin that is a best guess."
)

// wording says what text and Markdown both say. Whatever comes from a plan or
// a rule goes through code, if it is a name or a value, or else through prose.
type wording struct {
	*digest
	style
}

type style struct {
	code, prose func(string) string
	// forGitHost names files from the top of the repository, and not from the working directory.
	forGitHost bool
}

// alarms come before all else: a branch that is behind, and a plan that does not obey the rules.
func (w wording) alarms() (alarms []string) {
	if note := w.BehindNote(w.summary); note != "" {
		alarms = append(alarms, w.prose(note))
	}
	if kept := w.keptByRules(); kept > 0 {
		alarms = append(alarms, fmt.Sprintf("Applied as it is, this plan would undo what rules keep (%s). For a plan that obeys them, run %s",
			phrase.Count(kept, "diff"), w.code(w.report.ObeyCommand)))
	}
	return alarms
}

func (w wording) headline() string {
	scope := ""
	if filter := w.report.Filter; !filter.IsZero() {
		scope = fmt.Sprintf(" (%s of %s, filtered by %s)", phrase.Number(len(w.shown)), phrase.Count(len(w.Diffs), "diff"), w.code(filter.String()))
	}
	switch {
	case len(w.shown) > 0 && w.keptByRules() > 0:
		return "Plan, with the rules obeyed: " + w.summary.Totals.String() + scope + "."
	case len(w.shown) > 0:
		return "Plan: " + w.summary.Totals.String() + scope + "."
	case w.Errored || scope != "":
		return "No diffs" + scope + "."
	}
	return "No diffs. The plan changes nothing, and shows no outside change."
}

// losses has a line for each object that is destroyed, with the reason.
func (w wording) losses() (lines []string) {
	for _, loss := range w.Losses(w.summary.Destroying, math.MaxInt) {
		for _, subject := range loss.Subjects {
			lines = append(lines, w.code(string(loss.Sign))+" "+w.code(subject.Name)+": "+w.prose(loss.Reason))
		}
	}
	return lines
}

// undone returns the outside changes that an apply would undo, a branch's being behind first.
func (d *digest) undone() (rows []view.Row) {
	parts := view.GroupBy(d.summary.Undone, func(diff int) bool { return d.Diffs[diff].Behind() })
	if len(parts) > 1 && d.Diffs[parts[1][0]].Behind() {
		slices.Reverse(parts)
	}
	for _, diffs := range parts {
		rows = append(rows, d.Rows(diffs)...)
	}
	return rows
}

// summedUp is a row on one line, without its reasons.
func (w wording) summedUp(row view.Row) string {
	d := &w.Diffs[row[0].Diffs[0]]
	line := w.code(w.Subject(row.Firsts()))
	if !d.Certain {
		line = "? " + line
	}
	if d.Event() {
		return line + " " + w.prose(view.Fate(d))
	}
	return line + " " + w.briefChange(row[0])
}

func (w wording) briefChange(change view.Change) string {
	d := &w.Diffs[change.Diffs[0]]
	document, _ := view.DocumentPath(d.Path)
	switch {
	case change.Kind == view.Resets && len(change.Diffs) > 1:
		return view.ResetsTitle(len(change.Diffs))
	case change.Kind == view.Hunks && len(change.Diffs) > 1:
		return w.code(document.String()) + ": " + phrase.Count(len(change.Diffs), "change")
	}
	place, brief := view.Brief(d, briefWidth)
	if place == "" {
		return w.code(brief)
	}
	return w.code(place) + ": " + w.code(brief)
}

func (c chapter) title() string {
	if c.Count == 0 {
		return c.Section.Title()
	}
	return c.Section.Title() + " (" + phrase.Number(c.Count) + ")"
}

// nullOrEmpty is the one line for all of a plan's nulls that read back as empty. Only one that reaches further has advice.
func (w wording) nullOrEmpty(diffs []int) (lines []string) {
	const named = 3
	var objects, reached []string
	for _, same := range view.GroupBy(diffs, w.ObjectOf) {
		objects = append(objects, view.ObjectName(&w.Diffs[same[0]]))
	}
	for _, diff := range diffs {
		d := &w.Diffs[diff]
		for _, knockOn := range w.knockOns[diff] {
			reached = append(reached, view.Name(&w.Diffs[knockOn]))
		}
		if len(w.knockOns[diff]) > 0 && d.Fix != "" {
			lines = append(lines, "Fix for "+w.code(view.ObjectName(d))+": "+w.prose(d.Fix))
		}
	}
	line := view.NullOrEmpty.Title(len(diffs)) + ", in " + phrase.List(named, objects, w.code) + "."
	if len(reached) > 0 {
		line += " It also shows in " + phrase.List(named, reached, w.code) + "."
	}
	return append([]string{line}, lines...)
}

// reasons has the sentences that explain a diff.
func (s style) reasons(d *model.Diff) (lines []string) {
	add := func(label, sentence string) {
		if sentence != "" {
			lines = append(lines, label+s.prose(sentence))
		}
	}
	if d.Certain {
		add("", d.Evidence)
	} else {
		add("? ", d.Evidence)
	}
	add("Hint: ", d.Hint)
	if rule := d.Ruling.Rule; rule != nil {
		label := "Rule " + s.code(rule.Name)
		if rule.Reason != "" {
			label += " (" + s.prose(rule.Reason) + ")"
		}
		lines = append(lines, strings.TrimSpace(label+" "+view.StandingWords(d.Ruling.Standing)+". "+s.prose(d.Ruling.Why)))
	}
	add("Fix: ", d.Fix)
	return lines
}
