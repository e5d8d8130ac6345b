package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/tfsift/tfsift/model"
)

// effect says what an apply does to a row, as things stand.
func (l *list) effect(n, width int) line {
	node, d, t := &l.nodes[n], l.diffOf(n), l.tallyOf(n)
	var effect line
	uniform := node.kind == alikeNode && (t.ignored == 0 || t.open+t.accepted == 0)
	if said := (node.kind == diffNode || uniform) && d.Destroys(); t.destroys > 0 && !l.unfolded[n] && !said {
		effect = line{danger.of("destroys: ")}
	}
	switch {
	case node.kind == diffNode:
		if l.grouping != byOrigin {
			effect = append(effect, originTag(d.Origin)...)
		}
		return append(effect, effectOf(d, l.decisions[node.diff], width-effect.width())...)
	case uniform && t.ignored > 0:
		return append(effect, effectOf(d, model.Ignore, width-effect.width())...)
	case uniform:
		return append(effect, effectOf(d, model.Accept, width-effect.width())...)
	}
	if node.kind == resourceNode {
		effect = append(effect, faint.of(count(int(t.diffs), "diff")+"  "))
	}
	return append(effect, l.standing(n)...)
}

const originWidth = len("conflict ")

func originTag(origin model.Origin) line {
	word := origin.String()
	if origin == model.Normalization {
		word = "spelling"
	}
	return line{originTone(origin).of(word)}.fit(originWidth)
}

// effectOf words a decision on a diff, after whatever must not be missed about it.
func effectOf(d *model.Diff, decision model.Decision, width int) line {
	var flags line
	if !d.Certain {
		flags = append(flags, caution.of(doubtMark+" "))
	}
	if d.Destroys() && !d.Event() && decision != model.Ignore {
		flags = append(flags, danger.of("replaces: "))
	}
	if word := rulingWord(d, decision); word.text != "" {
		flags = append(flags, word)
	}
	return flags.with(effectTone(d, decision).of(effectWords(d, decision, width-flags.width())))
}

// effectWords is [model.Diff.Effect] in about width cells. The start of a structure says nothing, so only its brackets are kept.
func effectWords(d *model.Diff, decision model.Decision, width int) string {
	whole := d.Effect(decision, width)
	verb, cut := strings.CutSuffix(d.Effect(decision, 1), "…")
	if !cut || utf8.RuneCountInString(whole) <= width {
		return whole
	}
	if decision != model.Ignore && d.Desired.Kind() == model.Unknown {
		return "set at apply"
	}
	for _, brackets := range []string{"{…}", "[…]", `"{…}"`} {
		if opening, _, _ := strings.Cut(brackets, "…"); strings.HasPrefix(whole, verb+opening) {
			return verb + brackets
		}
	}
	return d.Effect(decision, max(width-len(verb), 4))
}

func rulingWord(d *model.Diff, decision model.Decision) span {
	switch standing := d.Ruling.Standing; {
	case d.KnockOn(), standing == model.Unruled:
		return span{}
	case standing == model.Holds && decision == model.Ignore:
		return accent.of("rule: ")
	case standing == model.Holds:
		return caution.of("despite rule: ")
	case standing == model.Asks && decision != model.Undecided:
		return span{}
	}
	return caution.of("rule " + d.Ruling.Standing.String() + ": ")
}

func effectTone(d *model.Diff, decision model.Decision) tone {
	switch {
	case !d.Planned:
		return faint
	case decision == model.Ignore:
		return accent
	case d.Destroys() && d.Event():
		return danger
	case d.Reverts():
		return caution
	case d.KnockOn():
		return faint
	}
	return plain
}
