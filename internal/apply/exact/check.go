package exact

import (
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// CheckResult is how a new plan compares with what was accepted.
type CheckResult struct {
	// Surprises are where it does more, less or something else. Unless there are none, it must not be applied.
	// A surprise is Planned if the new plan does it.
	Surprises []model.Diff
	// Notes are sentences on what differs for a good reason.
	Notes []string
}

// Check compares a new plan with what was accepted. Targeted says that it was made with [Recipe.Targets].
func (s *Selection) Check(plan *model.Plan, targeted bool) (CheckResult, error) {
	ignoring, applying := map[model.Block]bool{}, map[model.Block]bool{}
	for _, o := range s.objects {
		ignoring[o.block] = ignoring[o.block] || len(o.ignored) > 0
		applying[o.block] = applying[o.block] || o.applies()
	}
	c := checker{
		Selection: s, targeted: targeted, result: CheckResult{Surprises: s.inUse()},
		readsIgnored: s.graph.dependsOnAny(func(block model.Block) bool { return ignoring[block] }),
		readsApplied: s.graph.dependsOnAny(func(block model.Block) bool { return applying[block] }),
	}
	if targeted {
		c.neededBy = s.graph.upstream(blocksOf(s.wanted()))
	}
	seen := make(map[objectKey]bool, len(plan.Changes))
	for i := range plan.Changes {
		change := &plan.Changes[i]
		key := keyOf(change)
		if seen[key] = !inert(change); !seen[key] {
			continue
		}
		reviewed := s.byKey[key]
		if reviewed == nil {
			reviewed = &object{Change: unchanged(change), block: change.Address.Block()}
		}
		if err := c.compare(reviewed, change); err != nil {
			return CheckResult{}, err
		}
	}
	for _, o := range s.objects {
		if seen[keyOf(o.Change)] {
			continue
		}
		if err := c.compare(o, unchanged(o.Change)); err != nil {
			return CheckResult{}, err
		}
	}
	if targeted {
		c.reportReadersOfMissing(plan)
		c.reportSkippedConditions(plan)
	}
	return c.result, nil
}

// unchanged returns the change of a plan that leaves the same object alone.
func unchanged(c *model.Change) *model.Change {
	return &model.Change{
		Address: c.Address, Deposed: c.Deposed, Provider: c.Provider, Action: model.NoOp,
		Previous: c.Live, Live: c.Live, Desired: c.Live,
	}
}

type checker struct {
	*Selection
	targeted bool
	// readsIgnored and readsApplied report whether a block depends on one that has such a diff.
	readsIgnored, readsApplied func(model.Block) bool
	neededBy                   map[model.Block]model.Block
	result                     CheckResult
}

func surprise(change *model.Change, qualifier, evidence string) model.Diff {
	if change.Deposed != "" {
		qualifier += ", deposed " + change.Deposed
	}
	return model.Diff{
		ID: model.NewDiffID("", change.Address, qualifier, model.Path{}), Address: change.Address, Deposed: change.Deposed,
		Action: change.Action, Planned: change.Action != model.NoOp,
		Verdict:  model.Verdict{Origin: model.Edit, Certain: true, By: model.ByPlan, Evidence: evidence},
		Previous: change.Live, Live: change.Live, Desired: change.Desired,
	}
}

func (c *checker) report(d model.Diff) { c.result.Surprises = append(c.result.Surprises, d) }

func (c *checker) compare(reviewed *object, now *model.Change) error {
	if reviewed.isOutput() {
		c.compareOutput(reviewed, now)
		return nil
	}
	c.compareRecords(reviewed, now)
	expected := reviewed.expectedAction()
	inPlace := func(action model.Action) bool { return action == model.NoOp || action == model.Update }
	switch {
	case inPlace(expected) && inPlace(now.Action):
	case now.Action != expected:
		c.report(surprise(now, string(now.Action), c.wrongAction(reviewed, expected, now.Action)))
		if !reviewed.hasLeaves() || !hasLeaves(now.Action) {
			return nil
		}
	case now.Replacement != reviewed.Replacement:
		c.report(surprise(now, "order", "The new plan replaces it in another way than the reviewed one."))
	}
	if now.Action != model.NoOp && !now.Live.Get("id").Equal(reviewed.Live.Get("id")) {
		c.report(surprise(now, "identity", fmt.Sprintf("It is not the resource that was reviewed: its id is %s, not %s. Is this the same workspace?",
			now.Live.Get("id").Brief(valueWidth), reviewed.Live.Get("id").Brief(valueWidth))))
		return nil
	}
	bothLeaveItAlone := expected == model.NoOp && now.Action == model.NoOp
	if now.Desired.Unset() || bothLeaveItAlone {
		return nil
	}
	return c.compareLeaves(reviewed, now)
}

// compareRecords compares the events that only touch state.
func (c *checker) compareRecords(reviewed *object, now *model.Change) {
	var from model.Address
	if event(reviewed.applied, model.Move) != nil {
		from = reviewed.MovedFrom
	}
	differs := func(action model.Action, happens bool) {
		expected, got := action, model.NoOp
		if happens {
			expected, got = got, expected
		}
		d := surprise(now, string(action), c.wrongAction(reviewed, expected, got))
		d.Action, d.Planned = action, happens
		c.report(d)
	}
	if now.MovedFrom != from {
		differs(model.Move, !now.MovedFrom.IsZero())
	}
	if now.Importing != (event(reviewed.applied, model.Import) != nil) {
		differs(model.Import, now.Importing)
	}
}

func (c *checker) wrongAction(reviewed *object, expected, got model.Action) string {
	dependent, pulledIn := c.neededBy[reviewed.block]
	switch {
	case got == model.NoOp:
		return fmt.Sprintf("The accepted %s is not in the new plan.", expected)
	case expected != model.NoOp:
		return fmt.Sprintf("The new plan would %s it, where the decisions were to %s it.", got, expected)
	case len(reviewed.ignored) == 0:
		return fmt.Sprintf("The new plan would %s it, which was not in the review.", got)
	case reviewed.Reason == noModule:
		return fmt.Sprintf("Its %s is ignored, but comes along with the accepted changes of %s in other module instances. Accept both, or ignore both.", got, reviewed.block)
	case pulledIn:
		return fmt.Sprintf("Its %s is ignored, but the accepted change of %s depends on it. Accept both, or ignore both.", got, dependent)
	}
	return fmt.Sprintf("The new plan would %s it, although that is ignored.", got)
}

// compareOutput lets an output change where it only reports a value that is kept. Setting it
// changes no resource, and a stale output would mislead those who read it.
func (c *checker) compareOutput(reviewed *object, now *model.Change) {
	want, got := reviewed.Live, now.Desired
	if reviewed.applies() {
		want = reviewed.Desired
	}
	note := func(format string) {
		c.result.Notes = append(c.result.Notes, fmt.Sprintf(format, now.Address))
	}
	report := func(advice string) {
		c.report(surprise(now, "", fmt.Sprintf("The new plan sets it to %s, not %s.%s", got.Brief(valueWidth), want.Brief(valueWidth), advice)))
	}
	readsKeptValue := c.readsIgnored(reviewed.block) || slices.ContainsFunc(reviewed.ignored, c.followsUnplanned)
	followsKeptValue := readsKeptValue && !c.keepsOutput(reviewed)
	// It then reports kept values, accepted changes or an edit of its own, and the selection allows each.
	isAllowedEitherWay := followsKeptValue && c.readsApplied(reviewed.block) &&
		slices.ContainsFunc(reviewed.ignored, func(d *model.Diff) bool { return c.in.Choices[d.ID].TakesEdit })
	stillChanges := now.Action == model.Update || now.Action == reviewed.Action
	switch {
	case reviewed.applies() && now.Action == reviewed.Action && c.differsInEachPlan(now.Address, model.Path{}):
	case fits(want, got), now.Action == model.NoOp && !reviewed.applies():
	case now.Action == model.NoOp && c.targeted:
		c.report(surprise(now, "", "Its accepted change would be lost: "+becauseOfTargets+". Accept both, or ignore both."))
	case c.in.Destroying && now.Action == model.Delete:
		note("%s is removed from state: a destroy cannot keep it.")
	case isAllowedEitherWay && stillChanges:
		note("%s is worked out anew, from the accepted changes and the values that are kept.")
	case slices.ContainsFunc(reviewed.ignored, mayHideEdit):
		report(fmt.Sprintf(" That may report a kept value, or ship an edit of its expression. To keep it, add --ignore '%s'.", reviewed.ignored[0].Selector()))
	case followsKeptValue && stillChanges:
		note("%s will report the values that are kept.")
	default:
		report("")
	}
}

// differsInEachPlan reports whether a value is made from plantimestamp(), and from no other input. Any time was accepted there.
func (c *checker) differsInEachPlan(address model.Address, path model.Path) bool {
	if c.in.Config == nil {
		return false
	}
	formula, _ := model.FormulaAt(c.in.Config.Formulas(address), path)
	return formula != nil && len(formula.Inputs) == 1 && formula.Inputs[0].IsPlanTime
}

// fits reports whether got is want, where what was unknown may be anything.
func fits(want, got model.Value) bool {
	switch {
	case want.Kind() == model.Unknown, want.Unset() && got.Unset():
		return true
	case !want.HoldsUnknown() || want.Kind() != got.Kind():
		return want.Equal(got)
	}
	return slices.EqualFunc(want.Items(), got.Items(), fits) &&
		slices.EqualFunc(want.Entries(), got.Entries(), func(a, b model.Entry) bool { return a.Key == b.Key && fits(a.Value, b.Value) })
}

// attributeFits is fits that lets a set's unknown element stand anywhere, since it is sorted in once it is known.
func attributeFits(shape *model.Shape, want, got model.Value) bool {
	if !shape.Is(model.SetForm) || want.Kind() != model.List || got.Kind() != model.List {
		return fits(want, got)
	}
	known := slices.DeleteFunc(slices.Clone(want.Items()), func(item model.Value) bool { return item.Kind() == model.Unknown })
	for _, item := range got.Items() {
		if len(known) > 0 && fits(known[0], item) {
			known = known[1:]
		}
	}
	return len(known) == 0 && got.Len() == want.Len()
}
