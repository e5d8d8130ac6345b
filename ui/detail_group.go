package ui

import (
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// describeDocument shows the whole diff of a document, with the hunks of other origins too.
func (l *list) describeDocument(s *sheet, n int) {
	d := l.diffOf(n)
	path, _ := view.DocumentPath(d.Path)
	s.add(plain.of(view.ObjectName(d)+" "), strong.of(path.String()), faint.of("  "), keycap.of("s"), faint.of(" decides hunk by hunk"))
	s.space()
	var all []int
	for _, line := range l.Document(l.nodes[n].diff) {
		all = append(all, line.Diff)
	}
	if lines := l.hunks(s, l.nodes[n].diff, all); lines != nil {
		s.listing(lines)
	} else {
		l.listMembers(s, n)
	}
}

// describeAlike shows the change once. Of objects that come or go, it shows first what each has of its own.
func (l *list) describeAlike(s *sheet, n int) {
	d, variants := l.diffOf(n), l.variantsOf(n)
	subject := line{plain.of(l.subject(n, 2*s.width).String() + " "), strong.of(l.path(n))}
	if len(variants.Names) > 0 {
		s.add(subject[0], caution.of("differ in "+phrase.Names(maxListed, variants.Differences())))
		for i, diff := range variants.Diffs[:min(len(variants.Diffs), maxListed)] {
			s.space()
			s.add(fullName(&l.Diffs[diff])...)
			s.listing(variants.Own(i))
		}
		s.more(len(variants.Diffs), maxListed)
		s.space()
		s.add(faint.of("All have this. " + d.Evidence))
		s.listing(variants.Shared())
		return
	}
	s.add(subject.with(faint.of(", each with this change"))...)
	s.space()
	s.add(plain.of(d.Evidence))
	s.space()
	diffs := []int{l.nodes[n].diff}
	if first := n + 1; l.nodes[first].kind != diffNode {
		diffs = nil
		for _, child := range l.nodes.children(first) {
			diffs = append(diffs, l.nodes[child].diff)
		}
	}
	for _, diff := range diffs {
		s.listing(s.excerpt(l.DiffLines(diff), view.Line.Differs))
	}
	s.space()
	if len(diffs) == 1 && d.Planned {
		s.choices(d, l.gist(diffs[0]), model.Undecided)
	}
	s.ruling(d.Ruling)
	s.note("hint", d.Hint)
	s.note("fix", d.Fix)
	l.listMembers(s, n)
}

func (l *list) describeGroup(s *sheet, n int) {
	switch node, d := l.nodes[n], l.diffOf(n); node.kind {
	case resourceNode:
		s.add(strong.of(view.ObjectName(d)), gap(2), keycap.of("s"), faint.of(" shows all of it"))
	case moduleNode:
		s.add(strong.of(moduleName(d)))
	case causeNode:
		s.add(strong.of(view.CauseName(d.Cause)), plain.of(", "+l.CauseStory(d.Cause)))
	case resetsNode:
		s.add(plain.of("A new object starts without these values. They come with the replacement of " + view.ObjectName(d) + "."))
	case bandNode:
		s.add(plain.of(bandExplanations[node.band]))
	default:
		s.add(plain.of(explainSection(view.OriginSection(d))))
	}
	if t := l.tallyOf(n); t.decidable() > 0 {
		s.space()
		s.add(faint.of(fmt.Sprintf("%s: %s accepted, %s ignored, %s left. A decision here is for all.", phrase.Count(t.decidable(), "diff"),
			phrase.Number(int(t.accepted)), phrase.Number(int(t.ignored)), phrase.Number(int(t.open)))))
	}
	l.listMembers(s, n)
}

var bandExplanations = [view.BandCount]string{
	view.Unplanned:   "The plan does nothing about these, so there is nothing to decide. An apply saves them into state.",
	view.Proven:      "The provider writes these values differently. Their meaning is proven to be the same.",
	view.NullOrEmpty: "The provider reads an argument that is not set back as empty, or the other way round. Nothing changes.",
}

func explainSection(section view.Section) string {
	if section == view.Behind {
		return "The base branch changed these, and they were applied. This branch lacks that work, so accepting undoes it. Merge or rebase first."
	}
	return [...]string{
		model.Conflict:      "These were changed outside and in the configuration, to different values. Accepting overwrites the outside change.",
		model.Edit:          "The configuration asks for these. Ignoring one leaves it unapplied, this time.",
		model.Input:         "Nobody edited these: something that the configuration reads has changed. Ignoring one keeps the old value.",
		model.Drift:         "These were changed outside Terraform. Accepting undoes the outside change; ignoring keeps it.",
		model.Normalization: "The provider writes these values its own way. One with a ? may be a real change, so ignoring the group skips it.",
	}[section.Origin()]
}

func (l *list) listMembers(s *sheet, n int) {
	s.space()
	members := l.below(n)
	if l.nodes[n].kind != resetsNode {
		members = slices.DeleteFunc(members, func(diff int) bool { return l.Traits[diff]&(view.Following|view.Destroying) == view.Following })
	}
	oneObject := l.nodes[n].kind == resourceNode || l.nodes[n].kind == resetsNode || l.nodes[n].kind == documentNode
	for _, diff := range members[:min(len(members), maxListed)] {
		name := fullName(&l.Diffs[diff])
		if oneObject && l.Objects[diff] == l.Objects[l.nodes[n].diff] {
			name = name[len(name)-1:]
		}
		s.entry(name, l.changeOf(diff, l.decisions[diff], s.entryWidth()))
	}
	s.more(len(members), maxListed)
}
