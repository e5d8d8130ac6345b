package ui

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// summary answers, for the whole review, what an apply would destroy, what it
// would undo, and which changes are the operator's own.
type summary struct {
	destroys, reverts, own sample
	tally                  tally
}

// sample is a count of diffs, with the first few.
type sample struct {
	total int
	first []int
}

func (s *sample) add(diff int) {
	if s.total++; len(s.first) < 24 {
		s.first = append(s.first, diff)
	}
}

func summarize(l *ledger) summary {
	var s summary
	destroyed := make([]bool, len(l.Diffs))
	for i, traits := range l.traits {
		s.tally.add(traits, l.decisions[i])
		if l.decisions[i] == model.Ignore {
			continue
		}
		if traits.has(destroying) && (!destroyed[l.resources[i]] || l.Diffs[i].Deposed != "") {
			destroyed[l.resources[i]] = destroyed[l.resources[i]] || l.Diffs[i].Deposed == ""
			s.destroys.add(i)
		}
		if traits.has(reverting) {
			s.reverts.add(i)
		}
		if traits.has(own) {
			s.own.add(i)
		}
	}
	return s
}

// progress says how much is left to decide.
func (s *summary) progress() line {
	t := s.tally
	var progress line
	if t.accepted > 0 {
		progress = append(progress, success.of(number(int(t.accepted))+" accepted"), faint.of(" · "))
	}
	if t.ignored > 0 {
		progress = append(progress, accent.of(number(int(t.ignored))+" ignored"), faint.of(" · "))
	}
	switch {
	case t.open > 0:
		return append(progress, strong.of(number(int(t.open))+" left to decide "))
	case progress == nil:
		return line{faint.of("nothing to decide ")}
	}
	return append(progress, strong.of("all decided "))
}

func (s *summary) draw(x *index, width int) []line {
	answers := []struct {
		sample
		tone        tone
		label, zero string
		long, short func(*model.Diff) string
	}{
		{s.destroys, danger, "Destroys " + count(s.destroys.total, "resource"), "Destroys nothing", destroyedName, destroyedName},
		{s.reverts, driftTone, "Undoes " + count(s.reverts.total, "outside change"), "Undoes no outside change", longName, shortName},
		{s.own, editTone, "Applies " + count(s.own.total, "edit") + " of yours", "Applies no edit of yours", longName, shortName},
	}
	labelWidth := 0
	for _, answer := range answers {
		labelWidth = max(labelWidth, len(answer.label)+3)
	}
	var rows []line
	for _, answer := range answers {
		if answer.total == 0 {
			rows = append(rows, line{gap(1), faint.of(answer.zero)})
			continue
		}
		names, complete := answer.names(x, answer.long, width-labelWidth-1)
		if !complete {
			names, _ = answer.names(x, answer.short, width-labelWidth-1)
		}
		rows = append(rows, line{gap(1), answer.tone.of(answer.label)}.fit(labelWidth).with(names...))
	}
	return rows
}

// names lists as many of the sample's diffs as fit.
func (s sample) names(x *index, nameOf func(*model.Diff) string, width int) (names line, complete bool) {
	for i, diff := range s.first {
		longer := names.with(plain.of(nameOf(&x.Diffs[diff])))
		if i > 0 {
			longer = slices.Insert(longer, len(names), faint.of(", "))
		}
		more := s.more(i + 1)
		if longer.width()+more.width() > width {
			if i == 0 {
				return longer.clip(width - more.width()).with(more...), false
			}
			return names.with(s.more(i)...), false
		}
		names = longer
	}
	return names.with(s.more(len(s.first))...), len(s.first) == s.total
}

func (s sample) more(named int) line {
	if named == s.total {
		return nil
	}
	return line{faint.of(" +" + number(s.total-named))}
}

func destroyedName(d *model.Diff) string {
	if d.Action == model.Replace {
		return resourceName(d) + " (replaced)"
	}
	return resourceName(d)
}

func longName(d *model.Diff) string {
	return strings.TrimSpace(resourceName(d) + " " + d.Path.String())
}

// shortName is just enough to recognize a diff: its attribute, and the most telling part of its address.
func shortName(d *model.Diff) string {
	local := localName(d.Address)
	if d.Path.IsWhole() {
		return local
	}
	_, name, _ := strings.Cut(local, ".")
	if steps := d.Address.ModuleSteps(); len(steps) > 0 {
		last := steps[len(steps)-1]
		if name = last.Name; last.Key.Kind() == model.String {
			name = last.Key.Reveal()
		}
	}
	return name + " " + d.Path.Attribute()
}

// localName is an address without its module part.
func localName(address model.Address) string {
	return strings.TrimPrefix(address.String()[len(address.ModuleInstance()):], ".")
}

// resourceName is a diff's address, with its root and deposed key if it has them.
func resourceName(d *model.Diff) string {
	name := rootPrefix(d) + d.Address.String()
	if d.Deposed != "" {
		name += " (deposed " + d.Deposed + ")"
	}
	return name
}

func rootPrefix(d *model.Diff) string {
	if d.Root == "" {
		return ""
	}
	return d.Root + ": "
}
