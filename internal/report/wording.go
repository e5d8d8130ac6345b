package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// How many characters of a value are shown.
const (
	briefWidth = 60
	fullWidth  = 240
)

const (
	erroredNotice   = "The plan failed. What follows may be incomplete, and it cannot be applied."
	uncertainLegend = "A ? marks an origin that is a best guess."
	undoneTitle     = "An apply would undo these outside changes"
	destroyedTitle  = "An apply would destroy these objects"
)

// wording says what text and Markdown both say. Whatever comes from a plan or
// a rule goes through code, if it is a name or a value, or else through prose.
type wording struct {
	code, prose func(string) string
}

func (w wording) headline(r Report, d digest) string {
	scope := ""
	if !r.Filter.IsZero() {
		scope = fmt.Sprintf(" of %d, filtered by %s", len(r.Review.Diffs), w.code(r.Filter.String()))
	}
	switch {
	case d.shown > 0:
		return fmt.Sprintf("%s%s. An apply would make %d of them.", plural(d.shown, "diff"), scope, d.applied)
	case r.Review.Errored || scope != "":
		return "No diffs" + scope + "."
	}
	return "No diffs. The plan changes nothing, and shows no outside change."
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func (g group) title() string { return fmt.Sprintf("%s (%d)", g.origin.Heading(), g.count) }

func countEntries(rows []*row) (count int) {
	for _, r := range rows {
		count += len(r.entries)
	}
	return count
}

func (d digest) uncertain() bool {
	return slices.ContainsFunc(d.groups, func(g group) bool {
		return slices.ContainsFunc(g.rows, func(r *row) bool { return !r.Certain })
	})
}

// object names an entry's resource or output.
func (w wording) object(e entry) string {
	name := w.code(e.Address.String())
	if e.Deposed != "" {
		name += " (deposed " + w.code(e.Deposed) + ")"
	}
	if e.Root != "" {
		name += " in " + w.code(e.Root)
	}
	return name
}

// subject names a row's place. Of many objects it names the first.
func (w wording) subject(r *row) string {
	name := w.object(r.entry)
	switch more := len(r.entries) - 1; {
	case more == 1:
		name += " and " + w.object(r.entries[1])
	case more > 1:
		name += fmt.Sprintf(" and %d more", more)
	}
	if r.Path.IsWhole() {
		return name
	}
	return name + ": " + w.code(r.Path.String())
}

// action is the plan's action on the resource, with what the entry and its decision add to it.
func (w wording) action(e entry) string {
	words := []string{w.prose(string(e.Action))}
	if e.ForcesReplacement {
		words = append(words, "forces replacement")
	}
	switch {
	case e.ruled():
		words = append(words, "ignored by rule "+w.code(e.Ruling.Rule.Name))
	case e.Planned && e.decision == model.Ignore:
		words = append(words, "ignored")
	case e.Planned && e.decision == model.Accept:
		words = append(words, "accepted")
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// effect says what the decision does, and returns the value that it names, if any.
func (w wording) effect(e entry, width int) (effect string, named *model.Value) {
	effect = e.Effect(e.decision, width)
	for _, v := range []*model.Value{&e.Desired, &e.Live} {
		if v == &e.Desired && !e.applied() {
			continue
		}
		if verb, found := strings.CutSuffix(effect, " "+v.Brief(width)); found {
			return verb + " " + w.code(v.Brief(width)), v
		}
	}
	return w.prose(effect), nil
}

// oneLine is a row without its reasons.
func (w wording) oneLine(r *row) string {
	return doubt(r.entry) + w.subject(r) + w.outcome(r.entry)
}

func (w wording) outcome(e entry) string {
	effect, _ := w.effect(e, briefWidth)
	return " - " + effect + " " + w.action(e)
}

// knockOn is rows that share a line under their cause. It does not name the cause's object again.
func (w wording) knockOn(rows []*row, cause *row) string {
	first := rows[0]
	places := []string{w.subject(first)}
	if len(cause.entries) == 1 && len(first.entries) == 1 {
		places[0] = strings.TrimPrefix(places[0], w.object(cause.entry)+": ")
	}
	for _, r := range rows[1:] {
		places = append(places, w.code(r.Path.String()))
	}
	return "Knock-on: " + doubt(first.entry) + strings.Join(places, ", ") + w.outcome(first.entry)
}

// undoing says which outside change is lost.
func (w wording) undoing(r *row) string {
	effect, named := w.effect(r.entry, briefWidth)
	if named == &r.Desired && !r.Live.Unset() && !r.Sensitive() {
		effect += " (live " + w.code(r.Live.Brief(briefWidth)) + ")"
	}
	return doubt(r.entry) + w.subject(r) + " - " + effect
}

// destruction says why an object goes.
func (w wording) destruction(r *row) string {
	var reasons []string
	for _, e := range r.entries {
		reason := doubt(e) + strings.ToLower(e.Origin.Heading())
		if !e.Event() {
			reason = "forced by " + w.code(e.Path.String()) + ", " + reason
		}
		reasons = append(reasons, reason)
	}
	return w.object(r.entry) + " - " + w.prose(string(r.Action)) + " (" + strings.Join(atMost(3, reasons), "; ") + ")"
}

func doubt(e entry) string {
	if e.Certain {
		return ""
	}
	return "? "
}

func atMost(limit int, items []string) []string {
	if len(items) <= limit {
		return items
	}
	return append(items[:limit:limit], fmt.Sprintf("and %d more", len(items)-limit))
}

// objects names every object of a row whose subject does not.
func (w wording) objects(r *row) []string {
	if len(r.entries) <= 2 {
		return nil
	}
	names := make([]string, len(r.entries))
	for i, e := range r.entries {
		names[i] = w.object(e)
	}
	return names
}

// reasons has the sentences that explain a row.
func (w wording) reasons(r *row) []string {
	var lines []string
	add := func(label, sentence string) {
		if sentence != "" {
			lines = append(lines, label+w.prose(sentence))
		}
	}
	add("", r.Evidence)
	add("Hint: ", r.Hint)
	if rule := r.Ruling.Rule; rule != nil {
		label := "Rule " + w.code(rule.Name)
		if rule.Reason != "" {
			label += " (" + w.prose(rule.Reason) + ")"
		}
		lines = append(lines, strings.TrimSpace(label+": "+r.Ruling.Standing.String()+". "+w.prose(r.Ruling.Why)))
	}
	add("Fix: ", r.Fix)
	return lines
}
