package ui

import (
	"fmt"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// verb is a decision, with the words for it.
type verb struct {
	decision    model.Decision
	done, doing string
}

var (
	accept   = verb{model.Accept, "Accepted", "accepting"}
	ignore   = verb{model.Ignore, "Ignored", "ignoring"}
	undecide = verb{model.Undecided, "Cleared", "clearing"}
)

func (v verb) choice(bulk bool) model.Choice {
	return model.Choice{Decision: v.decision, Bulk: bulk && v.decision != model.Undecided}
}

// reach says how closely the operator looked at what a decision is for.
type reach uint8

const (
	selectedRows reach = iota
	// foldedRow is a resource, a document, or one change on many resources.
	foldedRow
	// wholeGroup is an origin, a module or all that is shown.
	wholeGroup
)

// decide acts on the selection, or else on the cursor's row.
func (p *reviewPage) decide(v verb) {
	l := p.list
	switch n := l.current(); {
	case n == none:
	case l.selection.active():
		diffs := l.selectedDiffs()
		l.selection = selection{}
		p.decideMany(v, diffs, selectedRows)
	case l.nodes[n].kind == sectionNode, l.nodes[n].kind == moduleNode:
		p.decideMany(v, l.below(n), wholeGroup)
	case l.nodes[n].kind == resetsNode && l.tallyOf(n).decidable() == 0:
		p.app.say(plain, "These come with the replacement. Decide on what forces it.")
	case l.nodes[n].kind != diffNode:
		p.decideMany(v, l.below(n), foldedRow)
	case !l.diffOf(n).Planned && l.tallyOf(n).decidable() > 0:
		// The cause has already happened, so what is left to decide is what follows from it.
		p.decideMany(v, l.below(n), foldedRow)
	case p.decideDiff(v, l.nodes[n].diff):
		p.advance(v)
	}
}

func (p *reviewPage) decideShown(v verb) {
	p.list.selection = selection{}
	p.decideMany(v, p.list.appendDiffs(nil, 0, len(p.list.nodes)), wholeGroup)
}

// decideDiff decides on one diff, and reports whether that was one to move on from.
func (p *reviewPage) decideDiff(v verb, diff int) bool {
	d := &p.list.Diffs[diff]
	switch {
	case !d.Planned:
		p.app.say(plain, "The plan does nothing about this diff, so there is nothing to decide. p saves a rule for it.")
		return false
	case !p.list.Traits[diff].Has(view.Decidable):
		p.decideKnockOn(v, diff)
		return false
	}
	p.record(v.doing+" "+fullName(d).String(), p.list.edits([]int{diff}, v.choice(false)))
	if v == undecide && d.Ruling.Standing == model.Holds {
		p.app.say(plain, "The rule "+d.Ruling.Rule.Name+" decides this diff. a overrides it, this time.")
	}
	return true
}

// decideKnockOn lets a decision through only where it makes a difference: a
// knock-on in another resource than its cause can be ignored by itself.
func (p *reviewPage) decideKnockOn(v verb, diff int) {
	l, d := p.list, &p.list.Diffs[diff]
	choice := model.Choice{}
	if v == ignore || v == accept && d.Ruling.Standing == model.Holds {
		choice = v.choice(false)
	}
	if l.wouldBe(diff, choice) != l.decisions[diff] {
		p.record(v.doing+" "+view.Name(d), l.edits([]int{diff}, choice))
		if v == ignore {
			p.app.say(plain, "Ignored by itself. Without that, this knock-on follows its cause.")
			return
		}
	}
	p.app.say(plain, "This knock-on follows its cause. Decide on "+view.Name(&l.Diffs[l.Positions[d.CausedBy[0]]])+".")
}

func (p *reviewPage) decideMany(v verb, diffs []int, r reach) {
	l := p.list
	targets, contrary := make([]int, 0, len(diffs)), []int(nil)
	doubts := 0
	for _, diff := range diffs {
		choice := l.choices[diff]
		switch {
		case v == undecide:
			targets = append(targets, diff)
		case !l.Traits[diff].Has(view.Decidable):
		case choice.Decision == v.decision:
		case v == ignore && r == wholeGroup && l.Traits[diff].Has(view.Doubtful):
			doubts++
		case r != selectedRows && choice.Decision != model.Undecided && !choice.Bulk:
			contrary = append(contrary, diff)
		default:
			targets = append(targets, diff)
		}
	}
	// Decisions on single rows give way only when the key is pressed for their sake.
	if len(targets) == 0 {
		targets, contrary = contrary, nil
	}
	edits := l.edits(targets, v.choice(true))
	p.record(v.doing+" "+phrase.Count(len(edits), "diff"), edits)
	p.reportBulk(v, edits)
	if doubts > 0 {
		p.app.say(caution, fmt.Sprintf("Skipped %s with a ?: uncertain normalization may be a real change, so decide on its own row.", phrase.Count(doubts, "diff")))
	}
	if len(contrary) > 0 {
		p.app.say(caution, fmt.Sprintf("Kept %s that you made on a single row; the same key here again overrides that.", phrase.Count(len(contrary), "decision")))
		return
	}
	p.advance(v)
}

func (p *reviewPage) reportBulk(v verb, edits []edit) {
	ruled := 0
	for _, e := range edits {
		if v == accept && p.list.decisions[e.diff] != model.Accept {
			ruled++
		}
	}
	if len(edits) == 0 {
		p.app.say(plain, "No decision changed.")
	} else {
		p.app.say(plain, v.done+" "+phrase.Count(len(edits)-ruled, "diff")+".")
	}
	if ruled > 0 {
		p.app.say(caution, fmt.Sprintf("Left %s under a rule: only a decision on its own row beats one.", phrase.Count(ruled, "diff")))
	}
}

func (p *reviewPage) record(label string, edits []edit) {
	if len(edits) > 0 {
		p.list.do(step{label: label, edits: edits})
		p.changed()
	}
}

// advance moves on to the next undecided row.
func (p *reviewPage) advance(v verb) {
	switch {
	case v == undecide, p.app.home != p, p.list.seek(1, p.list.waits):
	case p.summary.tally.open == 0:
		p.app.say(success, "All decided: r reviews the apply, and c shows the commands.")
	}
}
