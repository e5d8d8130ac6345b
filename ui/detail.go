package ui

import (
	"fmt"
	"slices"
	"time"

	"github.com/tfsift/tfsift/model"
)

func (p *reviewPage) detailTitle() line {
	n := p.list.current()
	if n == none {
		return nil
	}
	d := p.list.diffOf(n)
	switch p.list.nodes[n].kind {
	case diffNode, alikeNode:
		return verdict(d)
	case originNode, noiseNode:
		return line{strong.of("Group")}
	case moduleNode:
		return line{strong.of("Module")}
	}
	return line{strong.of("Resource")}
}

// verdict says a diff's origin, and what the plan does to its resource.
func verdict(d *model.Diff) line {
	title := line{originTone(d.Origin).of(d.Origin.String())}
	if !d.Certain {
		title = append(title, caution.of(" "+doubtMark+" uncertain"))
	}
	if d.KnockOn() {
		title = append(title, faint.of(" · "), plain.of("knock-on"))
	}
	action := plain.of(string(d.Action))
	switch {
	case !d.Planned:
		action = faint.of("not planned")
	case d.ForcesReplacement:
		action = danger.of("forces replacement")
	case d.Action == model.Replace || d.Action == model.Delete:
		action.tone = danger
	}
	return append(title, faint.of(" · "), action)
}

// describe makes the detail of the cursor's row.
func (p *reviewPage) describe(width int) []line {
	l, s := p.list, &sheet{width: width, roomy: p.roomy}
	n := l.current()
	if n == none {
		return nil
	}
	node, d := l.nodes[n], l.diffOf(n)
	switch node.kind {
	case diffNode:
		s.add(fullName(d)...)
		s.diff(d, l.decisions[node.diff])
		p.describeLinks(s, n)
		s.longValues(d, contextSteps[p.context])
	case alikeNode:
		s.add(l.alikePlace(n).with(faint.of(", each with this change"))...)
		s.diff(d, model.Undecided)
		s.longValues(d, contextSteps[p.context])
		p.listMembers(s, n)
	default:
		p.describeGroup(s, n)
	}
	return s.rows
}

// diff describes all of d but the comparison of long values, which comes last.
func (s *sheet) diff(d *model.Diff, decision model.Decision) {
	s.space()
	s.add(plain.of(d.Evidence))
	s.space()
	s.values(d)
	s.space()
	if d.Planned {
		s.choice(d, model.Accept, decision)
		s.choice(d, model.Ignore, decision)
		s.space()
	}
	s.ruling(d.Ruling)
	s.note("hint", d.Hint)
	s.note("fix", d.Fix)
	if d.Source.File != "" {
		s.field(faint.of("source"), plain.of(shortLocation(d.Source)), gap(2), keycap.of("e"), faint.of(" opens it"))
	}
}

func (s *sheet) choice(d *model.Diff, option, decision model.Decision) {
	label, effect := faint.of(option.String()), effectWords(d, option, s.width-labelWidth)
	if option == decision {
		label = strong.of(option.String() + " " + acceptedMark)
	}
	words := line{effectTone(d, option).of(effect)}
	if option == model.Accept && d.ForcesReplacement {
		words = append(words, danger.of(", which destroys the resource to replace it"))
	}
	s.field(label, words...)
}

func (s *sheet) ruling(r model.Ruling) {
	if r.Rule == nil {
		return
	}
	ink := caution
	if r.Standing == model.Holds {
		ink = accent
	}
	s.field(faint.of("rule"), strong.of(r.Rule.Name), ink.of(" ("+r.Standing.String()+") "), plain.of(r.Why))
	s.note("  reason", r.Rule.Reason)
	s.note("  covers", r.Rule.Selector.String())
	if !r.Rule.Expires.IsZero() {
		s.note("  until", r.Rule.Expires.Format(time.DateOnly))
	}
	s.note("  in", shortLocation(r.Rule.Source))
}

// describeLinks names a knock-on's causes, or a cause's knock-ons.
func (p *reviewPage) describeLinks(s *sheet, n int) {
	l, d := p.list, p.list.diffOf(n)
	label := faint.of("follows")
	for _, id := range d.CausedBy[:min(len(d.CausedBy), maxListed)] {
		name := string(id)
		if cause, found := l.positions[id]; found {
			name = longName(&l.Diffs[cause])
		}
		s.field(label, plain.of(name))
		label = span{}
	}
	s.more(len(d.CausedBy), maxListed)
	label = faint.of("leads to")
	knockOns := l.nodes[n+1 : l.nodes[n].end]
	for _, node := range knockOns[:min(len(knockOns), maxListed)] {
		knockOn := &l.Diffs[node.diff]
		name := line{plain.of(longName(knockOn))}
		if l.resources[node.diff] == l.resources[l.nodes[n].diff] && !knockOn.Event() {
			name[0] = plain.of(knockOn.Path.String())
		}
		if knockOn.Destroys() {
			name = append(name, danger.of(" (destroys it)"))
		}
		s.field(label, name...)
		label = span{}
	}
	s.more(len(knockOns), maxListed)
}

func (p *reviewPage) describeGroup(s *sheet, n int) {
	l, t := p.list, p.list.tallyOf(n)
	switch d := l.diffOf(n); l.nodes[n].kind {
	case resourceNode:
		s.add(strong.of(rootPrefix(d) + d.Address.String()))
	case moduleNode:
		s.add(strong.of(moduleName(d)))
	case noiseNode:
		s.add(plain.of("The provider spells these values differently. Their meaning is proven to be the same."))
	default:
		s.add(plain.of(originExplanations[d.Origin]))
	}
	s.space()
	s.add(faint.of(fmt.Sprintf("%s: %s accepted, %s ignored, %s left. A decision here is for all of them.",
		count(int(t.diffs), "diff"), number(int(t.accepted)), number(int(t.ignored)), number(int(t.open)))))
	p.listMembers(s, n)
}

var originExplanations = [...]string{
	model.Conflict:      "These were changed outside and in the configuration, to different values. Accepting overwrites the outside change.",
	model.Edit:          "The configuration asks for these. Ignoring one holds your edit back, this time.",
	model.Drift:         "These were changed outside Terraform. Accepting undoes the outside change; ignoring keeps it.",
	model.Normalization: "These are two spellings of one meaning. One with a ? may be a real change, so ignoring the group passes it by.",
}

func (p *reviewPage) listMembers(s *sheet, n int) {
	l := p.list
	s.space()
	members := slices.DeleteFunc(l.below(n), func(diff int) bool {
		return l.traits[diff].has(following) && !l.traits[diff].has(destroying)
	})
	for _, diff := range members[:min(len(members), maxListed)] {
		d := &l.Diffs[diff]
		name := fullName(d)
		if l.nodes[n].kind == resourceNode && l.resources[diff] == l.resources[l.nodes[n].diff] {
			name = name[len(name)-1:]
		}
		s.effect(name, d, l.decisions[diff])
	}
	s.more(len(members), maxListed)
}
