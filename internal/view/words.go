package view

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Words say in one short line what an apply does to a row: `removes tags["Team"] = "web" (best guess)`.
// They are in parts, which [Words.Fit] shortens separately.
type Words struct {
	// Verb and Subject are `removes ` and `tags["Team"]`. Words with no subject are all verb.
	Verb, Subject string
	Notes         []string

	// link leads from the subject to the values, and arrow from the old value to the new one. A single value has no arrow.
	link, arrow string
	values      Gist
	// needsValues is set where the words say too little without the values, and wholeValue where a part of the value says nothing.
	needsValues, wholeValue bool
	// shortSubject stands for a path that does not fit: its attribute, perhaps with its last step, as in policy…["Allow s3:*"].
	shortSubject string
}

// GuessNote marks a diff whose origin is not proven.
const GuessNote = "best guess"

// Line returns the words in about width cells.
func (w Words) Line(width int) string {
	text, note := w.Fit(width)
	return text + note
}

// Fit shortens the words to about width cells. The note is empty, or in brackets with a space before them.
func (w Words) Fit(width int) (text, note string) {
	const leastText, leastValue = 12, 20
	note = w.note(width)
	width = max(width-Width(note), leastText)
	room := width - Width(w.Verb)
	if Width(w.Subject) > room {
		w.Subject = cmp.Or(w.shortSubject, w.Subject)
	}
	needed := Width(w.Values(maxValues))
	if w.needsValues {
		w.Subject = Shorten(w.Subject, max(room*2/3, room-needed))
	}
	if !w.wholeValue {
		needed = min(needed, Width(w.link)+leastValue)
	}
	if room -= Width(w.Subject); w.link != "" && room >= needed {
		return w.Verb + w.Subject + w.Values(room), note
	}
	if w.link != "" {
		w.Verb = cmp.Or(w.Verb, "changes ") // with no values, the subject needs a verb
	}
	return ansi.Truncate(w.Verb+Shorten(w.Subject, width-Width(w.Verb)), width, ellipsis), note
}

func (w Words) note(width int) string {
	const narrow = 48
	if len(w.Notes) == 0 {
		return ""
	}
	note := " (" + strings.Join(w.Notes, ", ") + ")"
	if width < narrow {
		return strings.Replace(note, GuessNote, "guess", 1)
	}
	return note
}

// Values returns all that follows the subject, in about width cells.
func (w Words) Values(width int) string {
	g := w.values.Fit(width - Width(w.link+w.arrow))
	return w.link + g.From + w.arrow + g.To
}

// Crowded reports whether width cells would cut the values too short to read, so that they need a line of their own.
func (w Words) Crowded(width int) bool {
	// Values are readable with two thirds of their width, but never with fewer than least cells, and always with plenty.
	const least, plenty = 28, 48
	room, whole := width-Width(w.Verb+w.Subject+w.note(width)), Width(w.Values(maxValues))
	return w.needsValues && room < min(whole, max(whole*2/3, least), plenty)
}

// WithoutValues returns the first of the two lines that crowded words take.
func (w Words) WithoutValues() Words {
	w.link, w.needsValues = "", false
	return w
}

// maxValues is wider than any line. It bounds the work of fitting a large value again and again.
const maxValues = 500

// withValue returns `verb place = value`. The value is left out where the place has it already.
func withValue(verb string, d *model.Diff, value string) Words {
	w := Words{Verb: verb, Subject: placeOf(d), link: " = ", values: Gist{To: value}.Fit(maxValues)}
	if len(d.Path.Steps()) > 2 && !InText(d) {
		w.shortSubject = model.AttributePath(d.Path.Attribute()).String() + ellipsis + model.NewPath(lastStep(d)).String()
	}
	switch {
	case InText(d):
		w.Verb, w.link = verb+"text in ", ": "
	case NamedByValue(d):
		return w.WithoutValues()
	case d.Sensitive():
		w.link = " "
	case lastStep(d).Kind == model.ElementStep:
		w.wholeValue = true
	}
	return w
}

// withSides returns `subject old → new`.
func withSides(subject string, g Gist) Words {
	return Words{Subject: subject, link: " ", arrow: Arrow, values: g.Fit(maxValues), needsValues: true}
}

// WordsOf words a decision on one diff.
func WordsOf(d *model.Diff, decision model.Decision) Words {
	w := diffWords(d, decision)
	w.Notes = notesOn(d, decision)
	return w
}

// RowWords is [WordsOf] for a row, whose diffs all have the given decision.
func (x *Index) RowWords(row Row, decision model.Decision) (w Words) {
	const mostReasons = 3
	change := row[0]
	d, count := &x.Diffs[change.Diffs[0]], len(change.Diffs)
	document, _ := DocumentPath(d.Path)
	switch {
	case count == 1:
		return WordsOf(d, decision)
	case change.Kind == Resets:
		w.Verb = phrase.Count(count, "attribute") + " reset by the replacement"
	case change.Kind == Hunks && decision == model.Ignore && d.Planned:
		w.Verb, w.Subject = "keeps ", document.String()
	case change.Kind == Hunks:
		w.Verb, w.Subject = phrase.Count(count, "change")+" in ", document.String()
	case decision == model.Ignore || d.Rename != nil || d.Shift != nil:
		w = diffWords(d, decision)
	default:
		w.Verb = "replaced: "
		w.Subject = phrase.List(mostReasons, change.Diffs, func(diff int) string { return cmp.Or(x.Diffs[diff].Path.String(), "the plan") })
	}
	// One guess among the diffs makes the row a guess.
	noted := max(slices.IndexFunc(change.Diffs, func(diff int) bool { return !x.Diffs[diff].Certain }), 0)
	w.Notes = notesOn(&x.Diffs[change.Diffs[noted]], decision)
	return w
}

func notesOn(d *model.Diff, decision model.Decision) (notes []string) {
	origin, standing := d.Origin.Label(), d.Ruling.Standing
	// No heading says the origin of a destroy. The words for a block that was removed say it themselves.
	isRemovedBlock := d.Event() && d.Origin == model.Edit
	needsOrigin := SectionOf(d) == Destroy && !isRemovedBlock
	switch {
	case d.Rename != nil && d.Destroys() && decision != model.Ignore:
		notes = append(notes, "no moved block")
	case needsOrigin && d.Certain:
		notes = append(notes, origin)
	case needsOrigin:
		notes = append(notes, GuessNote+": "+origin)
	case d.MayHideEdit:
		notes = append(notes, "may hide an edit")
	case !d.Certain && !d.KnockOn():
		notes = append(notes, GuessNote)
	}
	switch isKept := decision == model.Ignore || !d.Planned; {
	case standing == model.Expired:
		return append(notes, "rule expired")
	case standing == model.Holds && isKept:
		return append(notes, "rule")
	case standing == model.Holds && !d.KnockOn(), standing == model.Lapsed && decision != model.Ignore:
		return append(notes, "despite rule")
	}
	return notes
}

func diffWords(d *model.Diff, decision model.Decision) Words {
	renamed := func(link string, a model.Address) Words {
		return Words{Verb: "renamed", link: link, values: Gist{To: addressLabel(a, false).String()}, needsValues: true}
	}
	switch {
	case !d.Planned:
		return outsideWords(d)
	case decision == model.Ignore:
		return keptWords(d)
	case d.Rename != nil && d.Rename.To == d.ShownAddress():
		return renamed(" from ", d.Rename.From)
	case d.Rename != nil:
		return renamed(" to ", d.Rename.To)
	case d.Shift != nil && d.Destroys():
		return shiftWords(d.Shift)
	case d.Origin == model.Input && d.Input != nil && !d.KnockOn():
		return inputWords(d.Input)
	case d.Event():
		return eventWords(d)
	}
	w := attributeWords(d)
	if d.Replaces() {
		w.Verb = "replaced: " + w.Verb
	}
	return w
}

func eventWords(d *model.Diff) Words {
	_, from, isMove := strings.Cut(clause(d.Evidence), " here from ")
	switch {
	case d.DeletedOutside():
		return Words{Verb: "deleted outside; creates it again"}
	case d.Action == model.Move && isMove:
		return Words{Verb: "moved from ", Subject: from}
	case d.Destroys() && d.Evidence != "":
		return Words{Verb: strings.TrimPrefix(clause(d.Evidence), "its block was ")}
	}
	return Words{Verb: Fate(d)}
}

// clause makes a sentence a part of another. The name Terraform keeps its capital.
func clause(sentence string) string {
	sentence = strings.TrimSuffix(sentence, ".")
	if first, size := utf8.DecodeRuneInString(sentence); size > 0 && !strings.HasPrefix(sentence, "Terraform") {
		return string(unicode.ToLower(first)) + sentence[size:]
	}
	return sentence
}

func shiftWords(shift *model.Shift) Words {
	switch {
	case len(shift.Removed) > 0:
		return Words{Subject: phrase.List(2, shift.Removed, model.Value.String) + " left the count list"}
	case len(shift.Added) > 0:
		return Words{Subject: phrase.List(2, shift.Added, model.Value.String) + " joined the count list"}
	}
	return Words{Verb: "the count list was reordered"}
}

// inputWords name the source that has changed, with its old and its new answer where both are known.
func inputWords(in *model.ChangedInput) Words {
	switch {
	case !in.Old.Unset() && !in.New.Unset():
		return withSides(in.Source, Gist{gist(in.Old, in.New, ""), gist(in.New, in.Old, "")})
	case in.Kind == model.Function:
		return Words{Subject: in.Source + " differs in every run"}
	case in.Kind == model.Clock:
		return Words{Subject: in.Source + " is due"}
	}
	return Words{Subject: in.Source + " changed"}
}

func attributeWords(d *model.Diff) Words {
	g := GistOf(d)
	isUndone := d.Origin == model.Drift && !d.KnockOn()
	switch {
	case d.Desired.Unknown() && !d.Sensitive():
		return Words{Subject: placeOf(d), shortSubject: model.Printable(d.Path.Attribute()), link: Arrow, values: Gist{To: g.To}}
	case g.To == "":
		return withValue("removes ", d, g.From)
	case g.From == "" && isUndone:
		return withValue("restores ", d, g.To)
	case g.From == "":
		return withValue("adds ", d, g.To)
	case d.Sensitive() && isUndone && d.Desired.Equal(d.Previous):
		return withValue("reverts ", d, g.To)
	case d.Sensitive():
		return withValue("changes ", d, g.To)
	case g.From == g.To:
		return Words{Verb: "changes ", Subject: placeOf(d)}
	}
	return withSides(placeOf(d), g)
}

func keptWords(d *model.Diff) Words {
	switch {
	case d.Destroys() && d.Event():
		return Words{Verb: "keeps it"}
	case d.Event() && d.Action == model.Forget:
		return Words{Verb: "stays managed"}
	case d.Event():
		return Words{Verb: strings.Replace(Fate(d), "will ", "will not ", 1)}
	case d.Live.Unset():
		return withValue("does not add ", d, GistOf(d).To)
	}
	return withValue("keeps ", d, GistOf(d).From)
}

// outsideWords say what was done outside Terraform. They have no arrow, which is for what an apply does.
func outsideWords(d *model.Diff) Words {
	g := GistOf(d)
	switch {
	case d.Event():
		return Words{Verb: Fate(d)}
	case LostWithObject(d):
		return withValue("loses ", d, g.To)
	case g.From == "":
		return withValue("has gained ", d, g.To)
	case g.To == "":
		return withValue("has lost ", d, g.From)
	}
	w := withSides(placeOf(d), g)
	w.link, w.arrow = " was ", ", is "
	return w
}

// placeOf says where in its resource a diff is.
func placeOf(d *model.Diff) string {
	if document, _ := DocumentPath(d.Path); InText(d) {
		return document.String()
	}
	return cmp.Or(d.Path.String(), "value")
}
