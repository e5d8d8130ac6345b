package view

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Words say in one short line what an apply does to a row: `removes ingress["ssh"] (origin unsure)`.
type Words struct {
	Text string
	// Note is empty, or in brackets with a space before them.
	Note string
}

func (w Words) String() string { return w.Text + w.Note }

// roomy is the width from which a note is written in full.
const roomy = 48

// WordsOf words a decision on one diff in about width cells. The notes come after the diff's own.
func WordsOf(d *model.Diff, decision model.Decision, width int, notes ...string) Words {
	return worded(d, decision, width, notes, func(width int) string { return diffText(d, decision, width) })
}

// RowWords is [WordsOf] for a row, whose diffs all have the given decision.
func (x *Index) RowWords(row Row, decision model.Decision, width int, notes ...string) Words {
	change := row[0]
	d, count := &x.Diffs[change.Diffs[0]], len(change.Diffs)
	if count == 1 {
		return WordsOf(d, decision, width, notes...)
	}
	// One guess among them makes the row a guess.
	noted := d
	if at := slices.IndexFunc(change.Diffs, func(diff int) bool { return !x.Diffs[diff].Certain }); at >= 0 {
		noted = &x.Diffs[change.Diffs[at]]
	}
	return worded(noted, decision, width, notes, func(width int) string {
		document, _ := DocumentPath(d.Path)
		switch {
		case change.Kind == Resets:
			return ResetsTitle(count)
		case change.Kind == Hunks && decision == model.Ignore && d.Planned:
			return "keeps " + Shorten(document.String(), width-len("keeps "))
		case change.Kind == Hunks:
			changes := ": " + phrase.Count(count, "change")
			return Shorten(document.String(), width-len(changes)) + changes
		case decision == model.Ignore || d.Rename != nil || d.Shift != nil:
			return diffText(d, decision, width)
		}
		const mostReasons = 3
		names := func(diff int) string { return cmp.Or(x.Diffs[diff].Path.String(), "the plan") }
		return "replaced: " + Shorten(phrase.List(mostReasons, change.Diffs, names), width-len("replaced: "))
	})
}

func worded(d *model.Diff, decision model.Decision, width int, notes []string, text func(width int) string) (w Words) {
	if notes = append(notesOn(d, decision, width), notes...); len(notes) > 0 {
		w.Note = " (" + strings.Join(notes, ", ") + ")"
	}
	const least = 12
	w.Text = text(max(width-Width(w.Note), least))
	return w
}

var originWords = [SectionCount]string{Conflicts: "conflict", Drift: "drift", Inputs: "input", Edits: "edit", Normalization: "normalization"}

func notesOn(d *model.Diff, decision model.Decision, width int) (notes []string) {
	origin := originWords[OriginSection(d)]
	// Under Destroy no heading says the origin, and the reason for a delete does so itself.
	needsOrigin := SectionOf(d) == Destroy && (!d.Event() || d.Origin != model.Edit)
	switch {
	case d.Rename != nil && d.Destroys() && decision != model.Ignore:
		notes = append(notes, "no moved block")
	case needsOrigin && d.Certain:
		notes = append(notes, origin)
	case needsOrigin:
		notes = append(notes, "maybe "+origin)
	case d.MayHideEdit:
		notes = append(notes, "may hide an edit")
	case d.Certain, d.KnockOn():
	case width < roomy:
		notes = append(notes, "unsure")
	default:
		notes = append(notes, "origin unsure")
	}
	switch standing := d.Ruling.Standing; {
	case standing == model.Expired:
		return append(notes, "rule expired")
	case standing == model.Holds && (decision == model.Ignore || !d.Planned):
		return append(notes, "rule")
	case standing == model.Holds && !d.KnockOn(), standing == model.Lapsed && decision != model.Ignore:
		return append(notes, "despite rule")
	}
	return notes
}

// Age says for how long nobody has dealt with an outside change: "open 12 days". It is empty on the first day.
func Age(d *model.Diff, now time.Time) string {
	const day = 24 * time.Hour
	days := int(now.Sub(d.Since) / day)
	if d.Since.IsZero() || days < 1 {
		return ""
	}
	return "open " + phrase.Count(days, "day")
}

func diffText(d *model.Diff, decision model.Decision, width int) string {
	switch {
	case !d.Planned:
		return outsideText(d, width)
	case decision == model.Ignore:
		return keptText(d, width)
	case d.Rename != nil && d.Rename.To == d.Address:
		return "renamed from " + ShortAddress(d.Rename.From, width-len("renamed from "))
	case d.Rename != nil:
		return "renamed to " + ShortAddress(d.Rename.To, width-len("renamed to "))
	case d.Shift != nil && d.Destroys():
		return shiftText(d.Shift, width)
	case d.Origin == model.Input && d.Input != nil && !d.KnockOn():
		return inputText(d, width)
	case d.Event():
		return eventText(d, width)
	case d.Replaces() && width >= roomy:
		return "replaced: " + strings.TrimPrefix(leafText(d, width-len("replaced: ")), "changes ")
	}
	return leafText(d, width)
}

func eventText(d *model.Diff, width int) string {
	_, from, isMove := strings.Cut(clause(d.Evidence), " here from ")
	switch {
	case d.DeletedOutside():
		return "deleted outside; creates it again"
	case d.Action == model.Move && isMove:
		return "moved from " + Shorten(from, width-len("moved from "))
	case d.Destroys() && d.Evidence != "":
		return ansi.Truncate(strings.TrimPrefix(clause(d.Evidence), "its block was "), width, ellipsis)
	}
	return Fate(d)
}

// clause makes a sentence a part of another. A first word such as Terraform or a name stays as it is.
func clause(sentence string) string {
	sentence = strings.TrimSuffix(sentence, ".")
	if first, size := utf8.DecodeRuneInString(sentence); size > 0 && !strings.HasPrefix(sentence, "Terraform") {
		return string(unicode.ToLower(first)) + sentence[size:]
	}
	return sentence
}

func shiftText(shift *model.Shift, width int) string {
	items, verb := shift.Removed, " left the count list"
	if len(items) == 0 {
		items, verb = shift.Added, " joined the count list"
	}
	if len(items) == 0 {
		return "the count list was reordered"
	}
	return Shorten(phrase.List(2, items, model.Value.String), width-len(verb)) + verb
}

// inputText names the source and its answers, and before them the attribute where there is room.
func inputText(d *model.Diff, width int) string {
	text := d.Input.Source + " changed"
	switch in := d.Input; {
	case !in.Old.Unset() || !in.New.Unset():
		text = beside(in.Source, Gist{gist(in.Old, in.New, ""), gist(in.New, in.Old, "")}, width)
	case in.Kind == model.Function:
		text = in.Source + " differs in every run"
	case in.Kind == model.Clock:
		text = in.Source + " is due"
	}
	if place := placeOf(d); !d.Event() && Width(place+": "+text) <= width {
		return place + ": " + text
	}
	return Shorten(text, width)
}

func leafText(d *model.Diff, width int) string {
	g := GistOf(d)
	isUndone := d.Origin == model.Drift && !d.KnockOn()
	switch {
	case d.Desired.Unknown() && Width(placeOf(d)+Arrow+g.To) <= width && !d.Sensitive():
		return placeOf(d) + Arrow + g.To
	case g.To == "":
		return withValue("removes ", d, g.From, width)
	case g.From == "" && isUndone:
		return withValue("restores ", d, g.To, width)
	case g.From == "":
		return withValue("adds ", d, g.To, width)
	case d.Sensitive() && isUndone && d.Desired.Equal(d.Previous):
		return withValue("reverts ", d, g.To, width)
	case d.Sensitive():
		return withValue("changes ", d, g.To, width)
	}
	// Values that would be cut to a few letters say less than the whole name of their place.
	place, values := shortPlace(d, width*2/3), Width(g.From+Arrow+g.To)
	room := width - Width(place) - 1
	if isCrowdedOut := values > room && (room < leastValues || d.Desired.Unknown()); isCrowdedOut || g.From == g.To {
		return "changes " + shortPlace(d, width-len("changes "))
	}
	return beside(shortPlace(d, max(Width(place), width-1-values)), g, width)
}

func keptText(d *model.Diff, width int) string {
	switch {
	case d.Destroys() && d.Event():
		return "keeps it"
	case d.Event() && d.Action == model.Forget:
		return "stays managed"
	case d.Event():
		return strings.Replace(Fate(d), "will ", "will not ", 1)
	case d.Live.Unset():
		return withValue("does not add ", d, GistOf(d).To, width)
	}
	return withValue("keeps ", d, GistOf(d).From, width)
}

// outsideText says what was done outside. It has no arrow, which is for what an apply does.
func outsideText(d *model.Diff, width int) string {
	g := GistOf(d)
	switch {
	case d.Event():
		return Fate(d)
	case LostWithObject(d):
		return withValue("loses ", d, g.To, width)
	case g.From == "":
		return withValue("has gained ", d, g.To, width)
	case g.To == "":
		return withValue("has lost ", d, g.From, width)
	}
	room := width - len(" was , is ")
	place := Shorten(placeOf(d), max(room/2, room-Width(g.From+g.To)))
	g = g.Fit(room - Width(place))
	return place + " was " + g.From + ", is " + g.To
}

// placeOf says where in its object a diff is.
func placeOf(d *model.Diff) string {
	if document, _ := DocumentPath(d.Path); InText(d) {
		return document.String()
	}
	return cmp.Or(d.Path.String(), "value")
}

// shortPlace drops the middle steps of a long path first: policy…["Allow s3:*"].
func shortPlace(d *model.Diff, width int) string {
	place, steps := placeOf(d), d.Path.Steps()
	if Width(place) <= width || len(steps) < 2 || InText(d) {
		return Shorten(place, width)
	}
	const leastEnd = 8
	attribute := model.NewPath(steps[0]).String()
	end := place[len(attribute):]
	if len(steps) > 2 {
		end = ellipsis + model.NewPath(steps[len(steps)-1]).String()
	}
	attribute = Shorten(attribute, width-min(Width(end), leastEnd))
	return attribute + Shorten(end, width-Width(attribute))
}

// withValue returns `verb place = value`. The value is left out where the place names it, or where little of it would fit.
func withValue(verb string, d *model.Diff, value string, width int) string {
	const least = 12
	if InText(d) {
		place := " in " + Shorten(placeOf(d), width/3)
		return verb + Shorten(value, width-len(verb)-Width(place)) + place
	}
	text, link := verb+shortPlace(d, width-len(verb)), " = "
	if d.Sensitive() {
		link = " "
	}
	room, steps := width-Width(text)-len(link), d.Path.Steps()
	isNamedBlock := len(steps) > 0 && steps[len(steps)-1].Kind == model.ElementStep && strings.HasPrefix(value, "{")
	if isCut := Width(value) > room; NamedByValue(d) || isCut && (isNamedBlock || room < least) {
		return text
	}
	return text + link + Shorten(value, room)
}

const leastValues = 18

// beside returns `place old → new`. The values give way to the place, down to leastValues cells.
func beside(place string, g Gist, width int) string {
	place = Shorten(place, max(width-leastValues, width/2, width-1-Width(g.From+Arrow+g.To)))
	return place + " " + g.Brief(width-1-Width(place))
}
