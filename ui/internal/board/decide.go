package board

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// Board is a [State] and all that changes it.
type Board struct {
	State
	steps []step
	// folds has what the operator opened or closed, with no filter on.
	folds map[nodeKey]bool
}

// step is what one undo takes back.
type step struct {
	// label says what was done, such as "accepting 3 changes".
	label string
	edits []edit
	rule  *model.Rule
}

type edit struct {
	diff   int
	before model.Choice
}

// New starts from earlier choices, and says how many of them found their diff.
func New(x *Index, earlier model.Choices) (b *Board, restored int) {
	b = &Board{State: State{Index: x, choices: make([]model.Choice, len(x.Diffs)), hidden: make([]bool, len(x.Diffs))}, folds: map[nodeKey]bool{}}
	for id, choice := range earlier {
		if diff, found := x.Positions[id]; found && choice.Decision != model.Undecided {
			b.choices[diff] = choice
			restored++
		}
	}
	b.decideAgain()
	b.unfold()
	b.toFirstChange()
	return b, restored
}

// decideAgain works out all that follows from the choices.
func (b *Board) decideAgain() {
	b.decisions, b.total = b.decide(b.choices), Tally{}
	b.summary = b.SummaryOf(b.decisions)
	for diff, traits := range b.Traits {
		b.total.add(traits, b.decisions[diff])
	}
	b.recount()
}

func (b *Board) recount() {
	b.sums = slices.Grow(b.sums[:0], len(b.nodes)+1)[:len(b.nodes)+1]
	var sum Tally
	for n := range b.nodes {
		if node := &b.nodes[n]; node.Kind == DiffRow && !b.hidden[node.Diff] {
			sum.add(b.Traits[node.Diff], b.decisions[node.Diff])
		}
		b.sums[n+1] = sum
	}
}

// Result says how many diffs a decision changed, and which it left out.
type Result struct {
	// Bulk is set where it was for several diffs.
	Bulk bool
	// Decided counts the diffs that have the decision now. Overruled counts those that a rule or a cause decides instead.
	Decided, Overruled int
	// SkippedGuesses counts the guesses at normalization that were not ignored.
	SkippedGuesses int
	// KeptSingle counts the decisions on single rows that were left as they were.
	KeptSingle int
}

// Decide acts on the selected rows, or else on the cursor's row.
func (b *Board) Decide(decision model.Decision) Result {
	n := b.Current()
	if n == None {
		return Result{}
	}
	// A cause that is not planned has already happened, so what is left to decide is what follows from it.
	node := &b.nodes[n]
	if len(b.selected) == 0 && node.Kind == DiffRow && b.Diffs[node.Diff].Planned {
		return b.DecideOn(decision, node.Diff)
	}
	// The heading itself asks whether to undo the newer work, so a decision on it is the answer.
	if len(b.selected) == 0 && node.Kind == Heading && node.Section == view.Behind && decision == model.Accept {
		isAsked := func(diff int) bool { return b.Asks(diff) && b.Diffs[diff].Ruling.Standing != model.Asks }
		if asked := slices.DeleteFunc(b.Targets(), func(diff int) bool { return !isAsked(diff) }); len(asked) > 0 {
			return b.DecideOn(decision, asked...)
		}
	}
	isMixed := len(b.selected) == 0 && node.Kind == Heading && node.Section != view.Destroy
	return b.decideMany(decision, b.Targets(), isMixed)
}

// DecideShown acts on all that the filter shows.
func (b *Board) DecideShown(decision model.Decision) Result {
	b.selected = nil
	return b.decideMany(decision, b.appendDiffs(nil, 0, len(b.nodes)), true)
}

// DecideOn decides on each of the diffs by itself, which beats a rule and answers a question.
func (b *Board) DecideOn(decision model.Decision, diffs ...int) (r Result) {
	choice, subject := model.Choice{Decision: decision}, phrase.Count(len(diffs), "change")
	if len(diffs) == 1 {
		subject = view.Name(&b.Diffs[diffs[0]])
		// To accept a knock-on is to let it follow its cause, unless a rule has a say.
		if b.Traits[diffs[0]].Has(view.Following) && decision == model.Accept && b.Diffs[diffs[0]].Ruling.Standing == model.Unruled {
			choice = model.Choice{}
		}
	}
	steps := len(b.steps)
	b.record(step{label: doing[decision] + subject}, diffs, choice)
	// A knock-on in its cause's own resource cannot be held back by itself, so nothing is kept of the attempt.
	if r = b.result(decision, diffs); decision == model.Ignore && r.Decided == 0 && len(b.steps) > steps {
		b.Undo()
	}
	return r
}

var doing = [...]string{model.Undecided: "clearing ", model.Accept: "accepting ", model.Ignore: "ignoring "}

// decideMany decides on diffs that the operator may not have read one by one. Mixed diffs are not one change
// that was folded, so ignoring them skips each guess at normalization, which may be a real change.
func (b *Board) decideMany(decision model.Decision, diffs []int, isMixed bool) Result {
	targets, decidedSingly, guesses := make([]int, 0, len(diffs)), []int(nil), 0
	for _, diff := range diffs {
		d, traits, choice := &b.Diffs[diff], b.Traits[diff], b.choices[diff]
		// A knock-on that destroys has a row of its own, so ignoring that row must hold it back.
		// Its choice can only hold it back or release it: it is never applied without its cause.
		hasOwnRow := traits.Has(view.Decidable | view.Destroying)
		switch {
		case choice.Decision == decision:
		case decision == model.Undecided:
			targets = append(targets, diff)
		case !hasOwnRow:
		case decision == model.Ignore && isMixed && d.Origin == model.Normalization && !d.Certain:
			guesses++
		case len(b.selected) == 0 && choice.Decision != model.Undecided && !choice.Bulk:
			decidedSingly = append(decidedSingly, diff)
		default:
			targets = append(targets, diff)
		}
	}
	// Decisions on single rows are overridden only if nothing else is left, as when the key is pressed again.
	if len(targets) == 0 {
		targets, decidedSingly = decidedSingly, nil
	}
	choice := model.Choice{Decision: decision, Bulk: decision != model.Undecided}
	b.record(step{label: doing[decision] + phrase.Count(len(targets), "change")}, targets, choice)
	r := b.result(decision, targets)
	r.Bulk, r.SkippedGuesses, r.KeptSingle = true, guesses, len(decidedSingly)
	return r
}

func (b *Board) result(decision model.Decision, diffs []int) (r Result) {
	for _, diff := range diffs {
		if b.decisions[diff] == decision {
			r.Decided++
		} else {
			r.Overruled++
		}
	}
	return r
}

// record gives diffs a choice, as one step to undo.
func (b *Board) record(s step, diffs []int, choice model.Choice) {
	b.selected, s.edits = nil, make([]edit, 0, len(diffs))
	for _, diff := range diffs {
		if b.choices[diff] != choice {
			s.edits, b.choices[diff] = append(s.edits, edit{diff, b.choices[diff]}), choice
		}
	}
	if len(s.edits) > 0 || s.rule != nil {
		b.steps = append(b.steps, s)
		b.decideAgain()
	}
}

// RuleSaved makes the saving of a rule a step. It clears the choices on the diffs that the rule is for, since an accept would beat it.
func (b *Board) RuleSaved(rule *model.Rule, diffs []int) {
	b.record(step{label: "saving the rule " + rule.Name, rule: rule}, diffs, model.Choice{})
}

// ForgetRules drops the saving of rules from the history, once the rules have been changed in another way.
func (b *Board) ForgetRules() {
	b.steps = slices.DeleteFunc(b.steps, func(s step) bool { return s.rule != nil })
}

// LastStep reports whether there is anything to undo, and the rule that must be removed first, if any.
func (b *Board) LastStep() (rule *model.Rule, found bool) {
	if len(b.steps) == 0 {
		return nil, false
	}
	return b.steps[len(b.steps)-1].rule, true
}

// Undo takes back the last step, goes to its row, and says what the step was.
func (b *Board) Undo() (label string) {
	s := b.steps[len(b.steps)-1]
	b.steps = b.steps[:len(b.steps)-1]
	for _, e := range s.edits {
		b.choices[e.diff] = e.before
	}
	b.decideAgain()
	if len(s.edits) > 0 && !b.hidden[s.edits[0].diff] {
		b.toNode(b.nodeOf(s.edits[0].diff))
	}
	return s.label
}
