package model

import "slices"

// Decision is what happens to a diff at apply.
type Decision uint8

// The decisions.
const (
	Undecided Decision = iota // applied, as the engine would
	Accept                    // the plan makes the change
	Ignore                    // the live value stays
)

// String returns the name that reports use.
func (d Decision) String() string {
	return [...]string{Undecided: "undecided", Accept: "accept", Ignore: "ignore"}[d]
}

// Choice is a decision that the operator made.
type Choice struct {
	Decision Decision
	// Bulk is set where the choice was made for many diffs at once. It does
	// not beat a rule, and is not remembered as the answer to a rule's question.
	Bulk bool
	// Asks is set where a selection would treat the diff's possible origins differently. The decision is then the best guess.
	Asks bool
	// Answers is set where the choice settles a [Question]. The baseline remembers it.
	Answers bool
	// LeavesEdits is set where the selection that asked leaves edits out. To ignore the diff then does not say that it is no edit.
	LeavesEdits bool
	// LeavesInputs is set where it leaves changed inputs out. To ignore the diff then does not take a new answer as asked for.
	LeavesInputs bool
	// TakesEdit is set on an output that follows ignored causes and may hide an edit, where the selection would apply that edit.
	TakesEdit bool
}

// Answered returns the choice that settles the question which this one left open.
func (c Choice) Answered(decision Decision) Choice {
	return Choice{Decision: decision, Answers: true, LeavesEdits: c.LeavesEdits, LeavesInputs: c.LeavesInputs}
}

func (c Choice) beatsRules() bool { return c.Decision == Accept && !c.Bulk }

// Choices has the operator's choices, by diff.
type Choices map[DiffID]Choice

// Review is the classified diffs of one plan, or of several.
type Review struct {
	Diffs []Diff
	// Warnings are printable sentences that belong above the diffs.
	Warnings []string
	Errored  bool
	// FailedPlans counts the first of the warnings, each of which names a plan that failed.
	FailedPlans int
	// Base is the branch that this one would merge into, where history could compare the two.
	Base string
	// ToConfirm is a sentence that says what would confirm the edits that are [Diff.Unconfirmed].
	ToConfirm string
	// LastApply is the last apply that the baseline has recorded, for a review of one root.
	LastApply *Apply
	// Workspace is the workspace of a review of one root.
	Workspace string
	// AwaitsHistory is set on a first review that was made without waiting for git.
	AwaitsHistory bool
}

// Decide returns the decision on d, given the operator's choice and the rules.
// For a knock-on, see [Review.Decide].
func (d *Diff) Decide(choice Choice) Decision {
	switch {
	case choice.Decision == Ignore, choice.beatsRules():
		return choice.Decision
	case d.Ruling.Standing == Holds:
		return Ignore
	case d.Ruling.Standing == Asks:
		return Undecided
	}
	return choice.Decision
}

// Decide returns the decision on each diff, in order. A knock-on is ignored
// when all its causes are, and is otherwise applied with them. Only one in
// another resource than its causes can be held back by itself. Where that
// holds back a replacement, what only the replacement brings about goes with it.
func (r *Review) Decide(choices Choices) []Decision {
	inOrder := make([]Choice, len(r.Diffs))
	for i := range r.Diffs {
		inOrder[i] = choices[r.Diffs[i].ID]
	}
	return r.Decider()(inOrder)
}

// Decider returns [Review.Decide] for choices that are given in the order of
// the diffs. It looks the causes up once, so each call is quick.
func (r *Review) Decider() func([]Choice) []Decision {
	followers, replacementOf := r.followers(), r.replacements()
	return func(choices []Choice) []Decision {
		decisions := make([]Decision, len(r.Diffs))
		for i := range r.Diffs {
			decisions[i] = r.Diffs[i].Decide(choices[i])
		}
		for _, f := range followers {
			decisions[f.diff] = f.follow(decisions)
		}
		for diff, reasons := range replacementOf {
			if !slices.ContainsFunc(reasons, func(reason int) bool { return decisions[reason] != Ignore }) {
				decisions[diff] = Ignore
			}
		}
		return decisions
	}
}

// replacements returns, for each diff that is [Diff.OfReplacement], the reasons for that replacement. Diffs are named by position.
func (r *Review) replacements() map[int][]int {
	type object struct {
		root    string
		address Address
	}
	reasons, replacementOf := map[object][]int{}, map[int][]int{}
	for i := range r.Diffs {
		if d := &r.Diffs[i]; d.Replaces() {
			reasons[object{d.Root, d.Address}] = append(reasons[object{d.Root, d.Address}], i)
		}
	}
	for i := range r.Diffs {
		if d := &r.Diffs[i]; d.OfReplacement && reasons[object{d.Root, d.Address}] != nil {
			replacementOf[i] = reasons[object{d.Root, d.Address}]
		}
	}
	return replacementOf
}

// follower is a knock-on that has decisions to follow. Diffs are named by position.
type follower struct {
	diff   int
	causes []int
	// separable is set where no cause is in the knock-on's own resource.
	separable bool
	// asks is set where a rule has a question about the knock-on itself.
	asks bool
}

func (r *Review) followers() []follower {
	positions := map[DiffID]int{}
	for i := range r.Diffs {
		for _, id := range r.Diffs[i].CausedBy {
			positions[id] = -1
		}
	}
	for i := range r.Diffs {
		if _, isCause := positions[r.Diffs[i].ID]; isCause {
			positions[r.Diffs[i].ID] = i
		}
	}
	var followers []follower
	for i := range r.Diffs {
		d, f := &r.Diffs[i], follower{diff: i, separable: true, asks: r.Diffs[i].Ruling.Standing == Asks}
		for _, id := range d.CausedBy {
			// A cause that is not planned has already happened, so there is no decision to follow.
			cause := positions[id]
			if hasHappened := cause >= 0 && d.Planned && !r.Diffs[cause].Planned; cause >= 0 && !hasHappened {
				f.causes = append(f.causes, cause)
				f.separable = f.separable && r.Diffs[cause].Address != d.Address
			}
		}
		if d.KnockOn() && len(f.causes) == len(d.CausedBy) {
			followers = append(followers, f)
		}
	}
	return followers
}

func (f follower) follow(decisions []Decision) Decision {
	if f.separable && decisions[f.diff] == Ignore {
		return Ignore
	}
	followed := Ignore
	for _, cause := range f.causes {
		if decisions[cause] != Ignore && followed != Accept {
			followed = decisions[cause]
		}
	}
	if f.separable && f.asks && followed != Ignore {
		return decisions[f.diff] // accepting the cause does not answer it
	}
	return followed
}

// Outcome sorts the planned diffs by what an apply would mean for them.
type Outcome struct {
	// Destroys delete or replace an object. One that also undoes an outside change is in Reverts too.
	Destroys []*Diff
	// Reverts undo or overwrite an outside change.
	Reverts []*Diff
	// Changes are the other diffs that are applied.
	Changes []*Diff
	// KnockOns are applied because others are. One that destroys something is in Destroys instead.
	KnockOns []*Diff
	// Left are the diffs that are ignored, without their knock-ons. They include an argument that reads an outside change which the plan leaves alone.
	Left []*Diff
}

// Outcome returns what an apply with the given decisions would do.
func (r *Review) Outcome(decisions []Decision) Outcome {
	var o Outcome
	follows := FollowsCauses(r.Diffs)
	for i := range r.Diffs {
		switch d := &r.Diffs[i]; {
		case !d.Planned:
		case d.KnockOn() && !d.Destroys() && !d.Replaces():
			if decisions[i] != Ignore {
				o.KnockOns = append(o.KnockOns, d)
			} else if isOwnDecision := !follows(d) && d.Address.mode == Managed; isOwnDecision {
				o.Left = append(o.Left, d)
			}
		case decisions[i] == Ignore:
			o.Left = append(o.Left, d)
		case !d.Destroys() && !d.Reverts():
			o.Changes = append(o.Changes, d)
		default:
			if d.Destroys() {
				o.Destroys = append(o.Destroys, d)
			}
			if d.Reverts() {
				o.Reverts = append(o.Reverts, d)
			}
		}
	}
	return o
}
