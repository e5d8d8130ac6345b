package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// change says what an apply does to a row, as things stand, in at most width cells.
func (l *list) change(n, width int) line {
	node, d, t := &l.nodes[n], l.diffOf(n), l.tallyOf(n)
	var flags line
	if hidesLoss := t.destroys > 0 && !l.unfolded[n] && !d.Destroys() && d.Action != model.Replace; hidesLoss {
		flags = line{danger.of("destroys: ")}
	}
	if node.kind == diffNode && !l.grouping.hasSections() {
		flags = append(flags, sectionTag(d)...)
	}
	return flags.with(l.changeAfterFlags(n, width-flags.width())...).clip(width)
}

func (l *list) changeAfterFlags(n, width int) line {
	node, t := &l.nodes[n], l.tallyOf(n)
	decision := l.decisions[node.diff]
	switch node.kind {
	case diffNode:
		if own := l.ownValues(n); own != "" && decision != model.Ignore {
			return line{plain.of(view.Shorten(own, width))}
		}
		return l.changeOf(node.diff, decision, width)
	case alikeNode:
		if names := l.variantsOf(n).Differences(); len(names) > 0 {
			return line{caution.of("differ in " + phrase.Names(3, names))}
		}
		if decidedAlike := t.ignored == 0 || t.open+t.accepted == 0; decidedAlike && l.nodes[n+1].kind == diffNode {
			_, first := l.members(n)
			return l.changeOf(first, l.decisions[first], width)
		}
	case resetsNode:
		return nil
	}
	if l.unfolded[n] || t.decidable() == 0 {
		return nil
	}
	return line{faint.of(phrase.Count(t.decidable(), "diff") + "  ")}.with(l.progress(n)...)
}

// variantsOf returns how the objects of an alikeNode differ, whatever the filter hides. Any other node has none.
func (l *list) variantsOf(n int) view.Variants { return l.variants[nodeIn{l.grouping, n}] }

// ownValues returns what tells an instance from the others of its row, if anything does.
func (l *list) ownValues(n int) string {
	variants := l.variantsOf(l.nodes[n].parent)
	if len(variants.Names) == 0 {
		return ""
	}
	return variants.Gist(slices.Index(variants.Diffs, l.nodes[n].diff))
}

const sectionTagWidth = len("conflict ")

// sectionTag says a diff's origin in one short word.
func sectionTag(d *model.Diff) line {
	word := [...]string{model.Conflict: "conflict", model.Edit: "edit", model.Input: "input", model.Drift: "drift", model.Normalization: "provider"}[d.Origin]
	if d.Behind() {
		word = "behind"
	}
	return line{sectionTone(view.OriginSection(d)).of(word)}.fit(sectionTagWidth)
}

// changeOf shows a diff's old and new value, or the value that stays, after whatever must not be missed about it.
func (x *index) changeOf(diff int, decision model.Decision, width int) line {
	d := &x.Diffs[diff]
	flags := effectFlags(d, decision)
	width -= flags.width()
	switch {
	case x.GoesWithObject(diff):
		return flags.with(caution.of("lost with its resource"))
	case d.Event() && !d.Planned:
		return flags.with(faint.of(view.Fate(d)))
	case d.Event(), d.Planned && decision == model.Ignore:
		return flags.with(effectTone(d, decision).of(x.gist(diff).Effect(d, decision, width)))
	}
	// One of several elements that come or go must be told from the others.
	var rivals []string
	for other := max(diff-2, 0); other < min(diff+3, len(x.Diffs)); other++ {
		if x.Objects[other] == x.Objects[diff] && view.NamedByValue(&x.Diffs[other]) {
			rivals = append(rivals, x.gist(other).From+x.gist(other).To)
		}
	}
	return flags.with(drawGist(x.gist(diff), effectTone(d, decision), width, rivals)...)
}

func drawGist(g view.Gist, ink tone, width int, rivals []string) line {
	signInk := func(sign view.Sign) span {
		if ink == faint {
			return faint.of(string(sign) + " ")
		}
		return signTone(sign).of(string(sign) + " ")
	}
	switch {
	case g.From == "":
		return line{signInk(view.Add), ink.of(view.Shorten(g.To, width-2, rivals...))}
	case g.To == "":
		return line{signInk(view.Remove), ink.of(view.Shorten(g.From, width-2, rivals...))}
	}
	arrow := faint.of(view.Arrow)
	g = g.Fit(width - line{arrow}.width())
	return line{ink.of(g.From), arrow, ink.of(g.To)}
}

// effectOf words a decision on a diff, such as "revert to 3".
func effectOf(d *model.Diff, decision model.Decision, width int) line {
	flags := effectFlags(d, decision)
	if d.Destroys() && !d.Event() && decision != model.Ignore {
		flags = append(flags, danger.of("replaces it: "))
	}
	return flags.with(effectTone(d, decision).of(view.GistOf(d).Effect(d, decision, width-flags.width())))
}

func effectFlags(d *model.Diff, decision model.Decision) (flags line) {
	if !d.Certain {
		flags = append(flags, caution.of(guessMark+" "))
	}
	switch standing := d.Ruling.Standing; {
	case d.KnockOn(), standing == model.Unruled, standing == model.Asks && decision != model.Undecided:
		return flags
	case standing == model.Holds && decision == model.Ignore:
		return append(flags, accent.of("rule: "))
	case standing == model.Holds:
		return append(flags, caution.of("despite rule: "))
	case standing == model.Lapsed:
		return append(flags, caution.of("edit beats rule: "))
	case standing == model.Asks:
		return append(flags, caution.of("rule asks: "))
	}
	return append(flags, caution.of("rule expired: "))
}

func effectTone(d *model.Diff, decision model.Decision) tone {
	switch {
	case !d.Planned:
		return faint
	case decision == model.Ignore:
		return accent
	case d.Destroys():
		return danger
	case d.Reverts():
		return caution
	case d.KnockOn():
		return faint
	}
	return plain
}
