package origin

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// Where thousands of diffs each follow thousands of others, the lists of causes grow with the square of the
// plan. Past causeBudget entries in all, a knock-on lists its fewCauses weightiest, says so, and is uncertain.
const (
	causeBudget = 2_000_000
	fewCauses   = 100
)

// resolver follows the links between findings to their root causes.
type resolver struct {
	// roots remembers the root causes of each list that several findings follow.
	roots  map[listKey][]*finding
	listed int
	open   *Question
}

// listKey identifies a slice of findings.
type listKey struct {
	first **finding
	len   int
}

// resolve gives f its final verdict, after those that it follows from.
func (r *resolver) resolve(f *finding) {
	if f.visited {
		return
	}
	f.visited = true
	for _, cause := range f.follows {
		if r.resolve(cause); cause.Action == model.Read {
			f.readsOutsideChange = cmp.Or(f.readsOutsideChange, cause.readsOutsideChange)
		}
	}
	// One that has no roots yet is waiting for f: leaving it out ends the cycle.
	if waiting := func(cause *finding) bool { return cause.roots == nil }; slices.ContainsFunc(f.follows, waiting) {
		f.follows = slices.DeleteFunc(slices.Clone(f.follows), waiting)
	}
	if reads := f.follows; f.questionExpression() {
		r.open.add(f, reads)
	}
	f.roots = []*finding{f}
	if f.CatchesUp = f.catchesUp(); len(f.follows) > 0 && !f.CatchesUp && !f.hasOwnDrift() {
		r.listCauses(f)
	}
	if hasOwnInput := f.Input != nil && !f.KnockOn(); len(f.follows) > 0 && !hasOwnInput {
		f.Input = f.leadingCause().Input
	}
	f.askGit()
	f.noteWrittenDefault()
	f.decide(afterTracing)
	if !f.MayBe(model.Input) {
		f.Input = nil
	}
	f.noteAge()
	f.dropGuessedCause()
}

func (r *resolver) listCauses(f *finding) {
	key := listKey{&f.follows[0], len(f.follows)}
	if r.roots[key] == nil {
		r.roots[key] = f.rootCauses()
	}
	f.roots = r.roots[key]
	listed := f.roots
	if r.listed += len(listed); r.listed > causeBudget {
		listed = listed[:min(len(listed), fewCauses)]
	}
	f.CausedBy = make([]model.DiffID, len(listed))
	for i, root := range listed {
		f.CausedBy[i] = root.ID
	}
	f.OfReplacement = !f.Replaces() && !slices.ContainsFunc(f.follows, func(cause *finding) bool {
		belongsToReplacement := cause.Replaces() || cause.OfReplacement
		return cause.change != f.change || !belongsToReplacement
	})
}

// hasOwnDrift reports whether the plan overwrites an outside change that is not the doing of what f follows from, and so needs
// a decision of its own. When an object is deleted, the platform may well drop the references to it.
func (f *finding) hasOwnDrift() bool {
	if f.overwritesContent {
		return !f.ownOrigin // the sign of the outside change follows the argument that overwrites it
	}
	if f.link == conflictLink {
		return f.changedOutside()
	}
	cause := f.leadingCause()
	readsDeleted := cause.Origin == model.Drift && cause.Event() && cause.Action == model.Create
	// A service that runs the very revision which was deployed outside has no change of its own.
	hasSameChange := func(read *finding) bool { return read.change != f.change && !f.Live.Empty() && read.Live.Equal(f.Live) }
	if slices.ContainsFunc(f.follows, hasSameChange) {
		return false
	}
	if f.unchecked && f.mayHoldSavedDrift() {
		return true
	}
	onlyLostReference := readsDeleted && onlyLost(f.Previous, f.Live)
	return f.overwritesDriftUnseen() && !onlyLostReference
}

// catchesUp reports whether an unedited argument changes even if the drift that it seems to follow is kept, and so needs
// a decision of its own. Where it follows an edit or an input too, it goes with that.
func (f *finding) catchesUp() bool {
	wasInStep := f.node != nil && f.link != noExpression && f.alone.outcome == vanishes && !f.changedOutside() && !f.overwritesDriftUnseen()
	if f.readsOutsideChange == nil || !wasInStep {
		return false
	}
	roots := f.rootCauses()
	followsDecision := len(roots) > 0 && roots[0].Planned
	return followsDecision && !slices.ContainsFunc(roots, func(root *finding) bool { return root.Origin != model.Drift || root.mayBeEdit() })
}

// mayHoldSavedDrift reports whether the baseline speaks for an outside change in state, or neither it nor the engine could rule one out.
func (f *finding) mayHoldSavedDrift() bool {
	engineCouldNotTell := f.recorded == baseline.Unrecorded && f.resource.in.Isolated != nil
	isOpen := f.recorded == baseline.EditedAgain || f.recorded == baseline.Stale || engineCouldNotTell
	return f.node != nil && isOpen
}

// onlyLost reports whether a value has become blank, or has lost members and gained none.
func onlyLost(previous, live model.Value) bool {
	isNew := func(member model.Value) bool { return !slices.ContainsFunc(previous.Members(), member.Equal) }
	hasShrunk := live.Len() < previous.Len() && !slices.ContainsFunc(live.Members(), isNew)
	return live.Empty() || hasShrunk
}

// overwritesDriftUnseen reports whether a value that is known only after apply takes the place of an outside change, be it new or saved into state.
func (f *finding) overwritesDriftUnseen() bool {
	// A saved value that the expression gives by itself was adopted, or came from a kept value that it reads.
	holdsSavedDrift := f.recorded == baseline.EditedAgain && f.alone.outcome != vanishes
	holdsDrift := f.changedOutside() || holdsSavedDrift
	return f.node != nil && f.Planned && f.Desired.HoldsUnknown() && !f.computed() && holdsDrift
}

func (f *finding) leadingCause() *finding { return slices.MinFunc(f.follows, weightier) }

// fromCauses gives a knock-on the origin of the cause that needs most attention.
func fromCauses(f *finding) model.Verdict {
	switch {
	case f.KnockOn() && !f.ownOrigin:
		return f.inherit(f.leadingCause())
	case f.KnockOn(), len(f.follows) == 0:
		return noOpinion
	case f.CatchesUp:
		return certain(model.Drift, "It reads "+f.readsOutsideChange.title(f)+", which has changed outside Terraform.")
	}
	happened := "State may hold an outside change here"
	if f.changedOutside() {
		happened = f.whatHappened()
	} else if f.recorded.Knows() {
		happened = "Changed outside Terraform and saved into state"
	}
	recorded := f.recallStored()
	isUnedited := f.alone.outcome == vanishes && !recorded.IsEdited() && recorded != baseline.MaybeFailed
	return f.overwrittenBy(f.follows, happened, isUnedited)
}

// overwrittenBy judges an outside change that the plan overwrites with a value that follows from other changes.
func (f *finding) overwrittenBy(causes []*finding, happened string, isUnedited bool) model.Verdict {
	if f.changedOutside() && f.resource.record.HasAsked(&f.Diff) {
		return by(model.ByBaseline, certain(model.Edit, "The live value is the one that was last asked for, although state has another; so this overwrites no outside change."))
	}
	for _, cause := range causes {
		for _, root := range cause.roots {
			if root.Planned && root.mayBeEdit() {
				return uncertain(model.Conflict, happened+", and "+root.title(f)+" gives it a new value too.")
			}
		}
	}
	if cause := slices.MinFunc(causes, weightier); cause.Origin == model.Input {
		return certainIf(isUnedited && cause.Certain, model.Input, "It follows from "+cause.roots[0].title(f)+", and overwrites a change that was made outside Terraform.")
	}
	return certainIf(isUnedited, model.Drift, happened+"; the plan overwrites it with a value that follows from another change.")
}

func (f *finding) mayBeEdit() bool {
	editIsOpen := f.Origin != model.Normalization && slices.ContainsFunc(f.Or.List(), model.Origin.IsEdit)
	return f.Origin.IsEdit() || editIsOpen
}

// weightier orders findings by how much they need attention. An uncertain
// normalization may be real, so there it leads; elsewhere the certain one does.
func weightier(a, b *finding) int {
	rank := func(f *finding) int {
		if f.Certain == (f.Origin == model.Normalization) {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(rank(a), rank(b)))
}

// rootCauses returns the roots of what f follows from, weightiest first: the planned ones, if there are any.
func (f *finding) rootCauses() (roots []*finding) {
	seen := map[*finding]bool{}
	for _, source := range f.follows {
		for _, root := range source.roots {
			if !seen[root] {
				roots, seen[root] = append(roots, root), true
			}
		}
	}
	if slices.ContainsFunc(roots, func(root *finding) bool { return root.Planned }) {
		roots = slices.DeleteFunc(roots, func(root *finding) bool { return !root.Planned })
	}
	slices.SortStableFunc(roots, weightier)
	return roots
}

func (f *finding) inherit(leading *finding) model.Verdict {
	doubtMatters := f.doubtful && leading.Origin != model.Edit
	proven := leading.Certain && !f.unchecked && !doubtMatters
	f.Fix, f.Hint = "", ""
	if f.unchecked {
		f.Hint = "Nothing shows that its own expression is unedited. Given the root module and a saved plan, or no plan, tfsift can find out."
	}
	switch isOutput := f.Address.Mode() == model.Output; {
	case leading.Origin != model.Normalization:
	case isOutput:
		proven = proven && !f.Desired.HoldsUnknown()
		f.Fix = "Narrow the output to the attributes that its readers need, or end the normalization where it starts."
	default:
		// What another resource makes of a new spelling is a change like any other, and so is a secret made anew.
		proven = proven && leading.change == f.change && !f.Sensitive() && !f.changedOutside()
	}
	cause := f.roots[0].title(f)
	if more := len(f.roots) - 1; more > 0 {
		cause += " and " + strconv.Itoa(more) + " more"
	}
	if f.through = cmp.Or(f.through, leading.through); f.through != "" {
		cause += ", through " + f.through
	}
	if len(f.CausedBy) < len(f.roots) {
		return uncertain(leading.Origin, f.leadIn()+cause+", too many to list and to follow the decisions of.")
	}
	return by(leading.By, certainIf(proven, leading.Origin, f.leadIn()+cause+"."))
}

// leadIn begins the sentence that names a knock-on's cause.
func (f *finding) leadIn() string {
	switch {
	case f.Event() && f.Action == model.Read:
		return "It is read during apply because of "
	case f.Action == model.Invoke:
		return "An action_trigger invokes it because of "
	case f.Event():
		return "replace_triggered_by fires because of "
	case f.carried:
		return "The configuration does not set it, and the provider takes it from the block that stood in this position, because of "
	case f.mayBeReset():
		return "The configuration does not set it, and the replacement resets it because of "
	case f.doubtful, f.unchecked:
		return "It probably follows from "
	case f.node != nil && f.computed():
		return "The provider computes it anew because of "
	}
	return "It follows from "
}
