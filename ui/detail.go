package ui

import (
	"slices"
	"time"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

func (p *reviewPage) detailTitle() line {
	n := p.list.current()
	if n == none {
		return nil
	}
	switch p.list.nodes[n].kind {
	case diffNode, alikeNode, documentNode:
		return verdict(p.list.diffOf(n))
	case moduleNode:
		return line{strong.of("Module")}
	case causeNode:
		return line{strong.of("Cause")}
	case resourceNode:
		return line{strong.of("Resource")}
	}
	return line{strong.of("Group")}
}

// verdict says a diff's origin, and what the plan does to its resource.
func verdict(d *model.Diff) line {
	section := view.OriginSection(d)
	title := line{sectionTone(section).of(section.Title())}
	if !d.Certain {
		title = append(title, caution.of(" "+guessMark+" a best guess"))
	}
	if d.KnockOn() {
		title = append(title, faint.of(" · "), plain.of("knock-on"))
	}
	action := plain.of(string(d.Action))
	switch {
	case !d.Planned:
		action = faint.of("not in the plan")
	case d.ForcesReplacement:
		action = danger.of("forces replacement")
	case d.Action == model.Replace || d.Action == model.Delete:
		action.tone = danger
	}
	return append(title, faint.of(" · "), action)
}

// describe makes the detail of the cursor's row.
func (p *reviewPage) describe(width int) []line {
	const roomyHeight = 16
	l, height := p.list, p.detailHeight
	s := &sheet{width: width, height: height, roomy: height >= roomyHeight, cramped: height < roomyHeight && !p.inDetail, context: contextSteps[p.context]}
	n := l.current()
	if n == none {
		return nil
	}
	switch node, d := l.nodes[n], l.diffOf(n); node.kind {
	case diffNode:
		name := fullName(d)
		if document, inside := view.DocumentPath(d.Path); inside && s.cramped && name.width() > width {
			name[1].text = document.String()
		}
		s.add(name...)
		l.describeDiff(s, n)
	case documentNode:
		l.describeDocument(s, n)
	case alikeNode:
		l.describeAlike(s, n)
	default:
		l.describeGroup(s, n)
	}
	return s.rows
}

// describeDiff shows a short value's three sides, and any other as lines. Those come last, unless rows are scarce.
func (l *list) describeDiff(s *sheet, n int) {
	diff, d := l.nodes[n].diff, l.diffOf(n)
	s.space()
	s.add(plain.of(d.Evidence))
	s.space()
	lines := l.hunks(s, diff, []int{diff})
	if lines == nil {
		lines = s.excerpt(l.DiffLines(diff), view.Line.Differs)
	}
	outside := view.OutsideLines(d, s.context)
	asValues := !d.Event() && len(lines) == 1 && !d.Live.Collection() && !d.Desired.Collection()
	switch {
	case asValues && s.values(d):
		lines = nil
	case !asValues && view.HasThirdValue(d) && len(outside) == 0:
		s.note("previous", view.PreviousGist(d, s.width-labelWidth))
	}
	if s.cramped && !asValues {
		s.listing(lines)
		lines = nil
	}
	s.space()
	l.describeOptions(s, diff, l.decisions[diff])
	if element, unchanged := l.Element(diff); unchanged != "" {
		s.field(faint.of("in"), plain.of(element.String()), faint.of(" with "+unchanged))
	}
	l.describeLinks(s, n)
	for _, listing := range [...][]view.Line{lines, outside} {
		if len(listing) > 0 {
			s.space()
			s.listing(listing)
		}
	}
}

// hunks returns the parts of a diff's document that the wanted diffs change, or nil if it shows none.
func (l *list) hunks(s *sheet, diff int, wanted []int) []view.Line {
	if _, inside := view.DocumentPath(l.Diffs[diff].Path); !inside {
		return nil
	}
	lines, has := l.Document(diff), map[int]bool{}
	for _, hunk := range wanted {
		has[hunk] = true
	}
	isWanted := func(line view.Line) bool { return line.Changed() && has[line.Diff] }
	if !slices.ContainsFunc(lines, isWanted) {
		return nil
	}
	// A hunk says where it stands, unless that goes without saying.
	for i, line := range lines {
		if starts := i == 0 || lines[i-1].Diff != line.Diff || !lines[i-1].Changed(); starts && line.Changed() && line.Diff != none {
			lines[i].Note = l.hunkNote(line.Diff, view.OriginSection(&l.Diffs[diff]))
		}
	}
	return s.excerpt(lines, isWanted)
}

func (l *list) hunkNote(diff int, around view.Section) string {
	section, decision := view.OriginSection(&l.Diffs[diff]), l.decisions[diff]
	note := [...]string{model.Accept: "accepted", model.Ignore: "ignored"}[decision]
	switch {
	case section == around:
		return note
	case note == "":
		return section.Title()
	}
	return section.Title() + ", " + note
}

// describeOptions has what each decision would do, and all that helps to make one.
func (x *index) describeOptions(s *sheet, diff int, decision model.Decision) {
	d := &x.Diffs[diff]
	if d.Planned {
		s.choices(d, x.gist(diff), decision)
		s.space()
	}
	if d.Cause != nil {
		s.field(faint.of("cause"), strong.of(view.CauseName(d.Cause)), plain.of(", "+x.CauseStory(d.Cause)))
	}
	s.ruling(d.Ruling)
	s.note("hint", d.Hint)
	s.note("fix", d.Fix)
	s.offerReveal(d)
	if d.Source.File != "" {
		s.field(faint.of("source"), plain.of(shortLocation(d.Source)), gap(2), keycap.of("e"), faint.of(" opens it"))
	}
}

// choices says what accepting and ignoring do. Where rows are scarce they share one.
func (s *sheet) choices(d *model.Diff, g view.Gist, decision model.Decision) {
	if s.cramped {
		room := s.width - len("accept    ") - len("    ignore  ") - 2
		ignoring := choice(d, g, model.Ignore, decision, max(room/2, room-choice(d, g, model.Accept, decision, room)[1:].width()))
		accepting := choice(d, g, model.Accept, decision, room-ignoring[1:].width())
		s.rows = append(s.rows, accepting[:1].fit(labelWidth).with(accepting[1], gap(4), ignoring[0], gap(2), ignoring[1]).clip(s.width))
		return
	}
	accepting, ignoring := choice(d, g, model.Accept, decision, s.width-labelWidth), choice(d, g, model.Ignore, decision, s.width-labelWidth)
	if d.ForcesReplacement {
		accepting = append(accepting, danger.of(", which replaces the resource"))
	}
	s.field(accepting[0], accepting[1:]...)
	s.field(ignoring[0], ignoring[1:]...)
}

// choice is the label of an option, and then its effect.
func choice(d *model.Diff, g view.Gist, option, decision model.Decision, width int) line {
	words := line{faint.of(option.String()), effectTone(d, option).of(g.Effect(d, option, width))}
	if option == decision {
		words[0] = strong.of(option.String() + " " + acceptedMark)
	}
	return words
}

func (s *sheet) ruling(r model.Ruling) {
	if r.Rule == nil {
		return
	}
	ink := caution
	if r.Standing == model.Holds {
		ink = accent
	}
	s.field(faint.of("rule"), strong.of(r.Rule.Name), ink.of(" "+view.StandingWords(r.Standing)+". "), plain.of(r.Why))
	s.ruleFields(r.Rule)
}

func (s *sheet) ruleFields(r *model.Rule) {
	s.note("reason", r.Reason)
	s.note("selector", r.Selector.String())
	if !r.Expires.IsZero() {
		s.note("until", r.Expires.Format(time.DateOnly))
	}
	if r.Always {
		s.field(faint.of("always"), caution.of("It keeps the live value even against your own edits."))
	}
	s.note("saved in", shortLocation(r.Source))
}

// describeLinks names a knock-on's causes, or a cause's knock-ons.
func (l *list) describeLinks(s *sheet, n int) {
	d, label := l.diffOf(n), faint.of("follows")
	for _, id := range d.CausedBy[:min(len(d.CausedBy), maxListed)] {
		name := string(id)
		if cause, found := l.Positions[id]; found {
			name = view.Name(&l.Diffs[cause])
		}
		s.field(label, plain.of(name))
		label = span{}
	}
	s.more(len(d.CausedBy), maxListed)
	label = faint.of("leads to")
	knockOns := l.nodes.children(n)
	for _, child := range knockOns[:min(len(knockOns), maxListed)] {
		knockOn, name := l.diffOf(child), line{plain.of(l.path(child))}
		if l.namesObject(child) {
			name = slices.Concat(line{plain.of(view.ObjectName(knockOn)), gap(1)}, name)
		}
		if knockOn.Destroys() {
			name = append(name, danger.of(" (destroys it)"))
		}
		s.field(label, name...)
		label = span{}
	}
	s.more(len(knockOns), maxListed)
}
