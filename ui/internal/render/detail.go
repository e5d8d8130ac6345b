package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// maxListed bounds a list that only gives an idea of what a row covers.
const maxListed = 50

// DetailTitle names a node by its true address, in about width cells.
func DetailTitle(s *board.State, n, width int) text.Line {
	node := s.Node(n)
	d := &s.Diffs[node.Diff]
	name, path := view.ObjectName(d), d.Path
	if document, inside := view.DocumentPath(path); inside {
		path = document
	}
	switch {
	case node.Kind == board.Heading:
		return text.Line{sectionTone(node.Section).Of(node.Section.Title())}
	case node.Kind == board.Folded && len(node.Row) > 1:
		name = node.Label.String()
	}
	rest := text.Plain.Of(" " + path.String())
	switch isIgnored := d.Planned && s.Decision(node.Diff) == model.Ignore; {
	case isIgnored && d.Event():
		rest = text.Accent.Of(" is ignored")
	case d.Destroys() && !isIgnored:
		rest = text.Danger.Of(" " + view.Fate(d))
	case d.Event():
		rest = text.Plain.Of(" " + view.Fate(d))
	case path.IsWhole(), node.Follows && node.Kind == board.Folded:
		rest = text.Span{}
	}
	return text.Line{text.Strong.Of(view.Shorten(name, max(width-view.Width(rest.Text()), width*2/3))), rest}
}

// detail writes all about one row: the consequence first, then the reason, the values, and what else it touches.
type detail struct {
	text.Sheet
	*board.State
	// subject is the row's first diff.
	subject, height int
}

// Detail describes a node, for a pane in which height rows are in view. In a low pane it has no unchanged line and no empty one.
func Detail(s *board.State, n, width, height int) []text.Line {
	const roomy = 10
	node := s.Node(n)
	t := detail{text.Sheet{Width: width, Compact: height < roomy}, s, node.Diff, height}
	switch node.Kind {
	case board.Heading:
		t.Add(text.Plain.Of(explanations[node.Section]))
	case board.DiffRow:
		t.describe(view.Change{Diffs: []int{node.Diff}})
		t.listRelated(node.Diff)
	default:
		t.describeFolded(node)
	}
	if source := s.Diffs[node.Diff].Source; source.File != "" && node.Kind != board.Heading {
		t.Space()
		t.Note("source", view.Relative(source).String())
	}
	return t.Sheet.Rows
}

var explanations = [view.SectionCount]string{
	view.Behind:        "These were applied from a commit that this checkout does not have. Merge or rebase first, or ignore them.",
	view.Destroy:       "An apply destroys these, or replaces them with new resources. Each row says why.",
	view.Conflicts:     "These were changed outside Terraform and in the configuration, to different values.",
	view.Drift:         "These were changed outside Terraform. Accepting undoes the outside change; ignoring keeps it.",
	view.Inputs:        "Nobody edited these. A data source, the clock or the machine gives another answer; ignoring keeps the old value.",
	view.Edits:         "The configuration asks for these. Ignoring one leaves it unapplied, this time.",
	view.Normalization: "The provider writes these values its own way. A best guess may be a real change, so ignoring them all skips it.",
	view.LeftAlone:     "These were changed outside Terraform, and the plan does nothing about them. A rule says that one may stay.",
}

func (t *detail) describe(change view.Change) {
	first := &t.Diffs[change.Diffs[0]]
	destroyed, others := destroyedBy(t.State, change.Diffs[0]), t.OtherResources(t.Followers(change.Diffs[0]), change.Diffs[0])
	switch {
	case first.Planned && t.Decision(change.Diffs[0]) == model.Ignore:
		t.Add(text.Accent.Of("It is ignored, so tfsift does not do what the plan proposes:"))
	case len(destroyed) == 0 && len(others) > 0:
		t.Add(text.Plain.Of("An apply also changes " + phrase.List(3, others, t.name) + "."))
	case len(destroyed) > 0:
		t.Add(text.Danger.Of("Because of this, " + phrase.List(3, destroyed, t.name) + " " + view.Fate(&t.Diffs[destroyed[0]]) + "."))
	}
	if first.Rename != nil || first.Shift != nil {
		t.Add(text.Alert.Of(cmp.Or(first.Hint, view.WordsOf(first, model.Undecided).Line(t.Width))))
	}
	if t.Asks(change.Diffs[0]) {
		t.Add(text.Alert.Of("Answer with a or i. "), text.Plain.Of(first.Ruling.Why))
	}
	if first.Replaces() {
		t.chain(change.Diffs)
	} else {
		t.beforeValues(t.reason(first), first)
		t.Space()
		t.values(change)
	}
	t.Space()
	t.addFacts(change.Diffs[0])
}

// beforeValues adds a paragraph, cut short where it would push a diff's old and new value out of view.
func (t *detail) beforeValues(paragraph text.Line, d *model.Diff) {
	rows, room := paragraph.Wrap(t.Width), max(t.height-len(t.Sheet.Rows)-2, 1)
	if len(rows) > room && t.Compact && !d.Event() {
		rows = append(rows[:room-1], slices.Concat(rows[room-1:]...).Clip(t.Width))
	}
	t.Append(rows...)
}

// reason has the evidence, with the commit, and says what else a guess may be.
func (t *detail) reason(d *model.Diff) text.Line {
	evidence := d.Evidence
	if c := d.Cause; c != nil && !d.KnockOn() {
		commit := t.CauseStory(c) + " (" + c.Where() + ")"
		if evidence = strings.Replace(evidence, c.Title(), commit, 1); evidence == d.Evidence {
			evidence += " See " + commit + "."
		}
	}
	if d.Undoes != nil && !strings.Contains(evidence, d.Undoes.String()) {
		evidence += " It was applied " + d.Undoes.String() + "."
	}
	return text.Line{text.Caution.Of(view.GuessSentence(d)), text.Plain.Of(evidence)}
}

// chain tells a replacement from its cause to the attribute that forces it.
func (t *detail) chain(diffs []int) {
	var explained []int
	steps := 0
	step := func(spans ...text.Span) {
		steps++
		t.Append(text.Hang(text.Line{text.Faint.Of(strconv.Itoa(steps) + ". ")}, spans, t.Width)...)
	}
	for _, diff := range diffs[:min(len(diffs), maxListed)] {
		d, causes := &t.Diffs[diff], t.Causes(diff)
		for _, cause := range causes[:min(len(causes), maxListed)] {
			if slices.Contains(explained, cause) {
				continue
			}
			c := &t.Diffs[cause]
			explained = append(explained, cause)
			if c.DeletedOutside() {
				step(text.Strong.Of(view.ObjectName(c)), text.Plain.Of(" was deleted outside Terraform."))
				step(text.Plain.Of("An apply creates it again, with new values."))
				continue
			}
			cause := text.Line{text.Strong.Of(view.ObjectName(c)), text.Plain.Of(" " + view.WordsOf(c, model.Undecided).Line(t.Width) + ". ")}
			if !t.Compact {
				cause = cause.With(t.reason(c)...)
			}
			step(cause...)
		}
		switch path := text.Strong.Of(d.Path.String()); {
		case len(causes) > 0 && d.Event():
			step(t.reason(d)...)
		case len(causes) > 0:
			step(path, text.Plain.Of(" follows from that, and forces replacement:"))
		case d.Event():
			t.Add(t.reason(d)...)
		default:
			t.beforeValues(text.Line{path, text.Plain.Of(" forces replacement. ")}.With(t.reason(d)...), d)
		}
		if !d.Event() {
			t.values(view.Change{Diffs: []int{diff}})
		}
		t.Space()
	}
	t.Add(text.Plain.Of([...]string{
		model.DeleteThenCreate: "It is destroyed first, and then created.",
		model.CreateThenDelete: "The new resource is created first, and then the old one is destroyed.",
		model.CreateAndForget:  "The old resource stays, and is no longer managed.",
	}[t.Diffs[diffs[0]].Replacement]))
	for _, cause := range explained {
		t.list("Also changes because of "+t.name(cause), t.ofOtherResources(t.Followers(cause)))
	}
}

// addFacts adds the labelled fields, such as the rule, the hint and the fix.
func (t *detail) addFacts(diff int) {
	t.Space()
	d := &t.Diffs[diff]
	if element, unchanged := t.Element(diff); unchanged != "" {
		t.Field(text.Faint.Of("in"), text.Plain.Of(element.String()), text.Faint.Of(" with "+unchanged))
	}
	if in := d.Input; in != nil && !in.New.Unset() && !strings.Contains(d.Evidence, in.Source) {
		t.Note("input", in.Source+" "+in.Old.String()+view.Arrow+in.New.String())
	}
	if !d.Since.IsZero() {
		t.Note("since", d.Since.Format(time.DateOnly))
	}
	if rule := d.Ruling.Rule; rule != nil {
		t.Field(text.Faint.Of("rule"), text.Strong.Of(rule.Name), text.Plain.Of(" "+view.StandingWords(d.Ruling.Standing)+". "+d.Ruling.Why))
		Rule(&t.Sheet, rule)
	}
	if d.Rename == nil && d.Shift == nil {
		t.Note("hint", d.Hint)
	}
	t.Note("fix", d.Fix)
	if d.Unconfirmed() && !t.AwaitsHistory {
		t.Note("proof", t.ToConfirm)
	}
	if CanReveal(d) {
		t.Field(text.Faint.Of("hidden"), text.Plain.Of("It looks like a credential. S shows it."))
	}
}

// listRelated lists a diff's causes, its knock-ons, and the other diffs of its resource.
func (t *detail) listRelated(diff int) {
	causes, followers := t.Causes(diff), t.Followers(diff)
	if !t.Diffs[diff].Replaces() {
		t.list("Follows from", causes)
	}
	t.list("Also changes because of this", followers)
	var planned, lost, alone []int
	for _, other := range t.DiffsOfObject(diff) {
		switch d := &t.Diffs[other]; {
		case other == diff, d.KnockOn() && !d.Destroys(), slices.Contains(causes, other):
		case d.Planned:
			planned = append(planned, other)
		case view.LostWithObject(d):
			lost = append(lost, other)
		default:
			alone = append(alone, other)
		}
	}
	t.list("Changed outside, and lost with it", lost)
	t.list("Other changes of this resource", planned)
	t.list(view.LeftAlone.Title(), alone)
}

// ofOtherResources returns the diffs that are not about the row's own resource.
func (t *detail) ofOtherResources(diffs []int) []int {
	return slices.DeleteFunc(diffs, func(other int) bool { return t.Objects[other] == t.Objects[t.subject] })
}

func (t *detail) list(title string, diffs []int) {
	if len(diffs) == 0 {
		return
	}
	t.Space()
	t.Add(text.Strong.Of(title))
	listed := t.DiffsAt(diffs[:min(len(diffs), maxListed)])
	c := ColumnsFor(t.Width, listed)
	if len(t.ofOtherResources(slices.Clone(diffs))) == 0 {
		c.name, c.words = 0, c.name+c.words // the title has the name
	}
	for i, d := range listed {
		t.Append(c.Entries([]*model.Diff{d}, t.Decision(diffs[i]), 1)...)
	}
	t.more(len(diffs))
}

func (t *detail) more(total int) {
	if total > maxListed {
		t.Add(text.Gap(2), text.Faint.Of(phrase.More(total-maxListed)))
	}
}

func (t *detail) describeFolded(node board.Node) {
	first := node.Row[0]
	switch {
	case node.Follows:
		t.list("These change only because of a change above", node.Row.Firsts())
	case len(node.Variants.Names) > 0:
		t.Add(t.reason(&t.Diffs[node.Diff])...)
		t.Space()
		t.Append(Listing(node.Variants.Lines(maxListed)).Draw(t.Width)...)
	case len(node.Row) == 1:
		t.describe(first)
		t.list("Also changes because of this", t.Followers(node.Diff))
	default:
		t.describe(first)
		t.Space()
		t.Add(text.Strong.Of("The same on " + phrase.Count(len(node.Row), "resource")))
		for _, change := range node.Row[:min(len(node.Row), maxListed)] {
			t.Add(text.Gap(2), text.Plain.Of(t.name(change.Diffs[0])))
		}
		t.more(len(node.Row))
	}
}

func (t *detail) name(diff int) string { return view.ObjectName(&t.Diffs[diff]) }

// Rule adds the fields of a rule.
func Rule(s *text.Sheet, r *model.Rule) {
	s.Note("reason", r.Reason)
	s.Note("selector", r.Selector.String())
	if !r.Expires.IsZero() {
		s.Note("until", r.Expires.Format(time.DateOnly))
	}
	if r.Always {
		s.Field(text.Faint.Of("always"), text.Caution.Of("It keeps the live value even against your own edits."))
	}
	s.Note("saved in", view.Relative(r.Source).String())
}

// CanReveal reports whether a diff has a value that is hidden only because it looks like a credential.
func CanReveal(d *model.Diff) bool {
	values := model.ListValue(d.Previous, d.Live, d.Desired)
	return values.HoldsCredential() && values.RevealCredentials().String() != values.String()
}
