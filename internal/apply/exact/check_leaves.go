package exact

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

const valueWidth = 60

// compareLeaves compares what the two plans do inside one object. It looks at
// steps, from a live value to a planned one, and not at planned values alone:
// the object may have changed since the review, in places that either plan leaves alone or overwrites.
func (c *checker) compareLeaves(reviewed *object, now *model.Change) error {
	want := reviewed.Live
	if reviewed.expectedAction() != model.NoOp {
		var err error
		if want, err = c.merged(reviewed); err != nil {
			return Infeasible{{reviewed.ignored, reviewed.applied, "their values cannot be combined: " + err.Error()}}
		}
	}
	differences := func(from, to model.Value) []align.Difference {
		return c.in.Aligner.Differences(reviewed.Change, orEmpty(from), orEmpty(to))
	}
	l := leafCheck{
		checker: c, reviewed: reviewed, now: now,
		notAsWanted: attributesOf(differences(want, now.Desired)), changedSinceReview: attributesOf(differences(reviewed.Live, now.Live)),
	}
	maps.DeleteFunc(l.notAsWanted, func(name string, _ bool) bool {
		return attributeFits(c.shape(now.Address).Member(model.Step{Name: name}), want.Get(name), now.Desired.Get(name))
	})
	before := len(c.result.Surprises)
	if len(l.notAsWanted)+len(l.changedSinceReview) > 0 {
		l.compareSteps(differences(reviewed.Live, want), differences(now.Live, now.Desired))
	}
	// An update between equal values only changes marks, and the engine does not call the provider for it.
	idle := now.Live.Equal(now.Desired) && event(reviewed.ignored, model.Update) == nil
	unwantedUpdate := reviewed.expectedAction() == model.NoOp && now.Action == model.Update && !idle
	if unwantedUpdate && len(c.result.Surprises) == before {
		c.report(surprise(now, string(now.Action), c.wrongAction(reviewed, model.NoOp, now.Action)))
	}
	return nil
}

func orEmpty(v model.Value) model.Value {
	if v.Unset() {
		return model.MapValue()
	}
	return v
}

func attributesOf(differences []align.Difference) map[string]bool {
	names := map[string]bool{}
	for _, d := range differences {
		names[d.Path.Attribute()] = true
	}
	return names
}

type leafCheck struct {
	*checker
	reviewed *object
	now      *model.Change
	// notAsWanted has the attributes whose planned value is not the wanted one, and changedSinceReview those that have another live value now.
	notAsWanted, changedSinceReview map[string]bool
}

func (l leafCheck) compareSteps(accepted, planned []align.Difference) {
	var open pathSet // where any value was accepted
	pending := make(map[string]align.Difference, len(accepted))
	for _, step := range accepted {
		if pending[step.Path.String()] = step; step.To.Kind() == model.Unknown {
			open.add(step.Path)
		}
	}
	var unknown pathSet // where the new plan does not show what it does
	ignored := l.ignoredPlaces()
	for _, step := range planned {
		if step.To.Unknown() {
			unknown.add(step.Path)
		}
		attribute := step.Path.Attribute()
		expected, wasAccepted := pending[step.Path.String()]
		delete(pending, step.Path.String())
		switch {
		case !l.notAsWanted[attribute] && !l.changedSinceReview[attribute]:
		case !ignored.overlaps(step.Path) && l.derived(step):
		case wasAccepted && !SameOrUnset(expected.From, step.From):
			l.reportStep(step, model.Drift, "It has changed outside since the review, from %s to %s, and the new plan would overwrite that.", expected.From, step.From)
		case wasAccepted && !fits(expected.To, step.To) && !l.differsInEachPlan(l.now.Address, step.Path):
			l.reportStep(step, model.Edit, "The new plan sets it to %s, where %s was accepted.", step.To, expected.To)
		case wasAccepted, open.covers(step.Path) && !l.changedSinceReview[attribute]:
		case l.changedSinceReview[attribute] || l.driftedUnreviewed(attribute):
			l.reportStep(step, model.Drift, "It has changed outside since the review, and the new plan would change it from %s to %s.", step.From, step.To)
		case ignored.overlaps(step.Path) && !ignored.covers(step.Path) && step.To.Kind() == model.Unknown:
			l.reportStep(step, model.Edit, "An override keeps its ignored part, but the new plan cannot prove that: it shows all of %s turning into %s.", step.From, step.To)
		case ignored.overlaps(step.Path):
			l.reportStep(step, model.Edit, "It is ignored, but the new plan changes it from %s to %s.", step.From, step.To)
			l.result.Surprises[len(l.result.Surprises)-1].Evidence += l.howToKeep(step.Path)
		case l.readsIgnored(l.reviewed.block):
			l.reportStep(step, model.Edit, "The new plan changes it from %s to %s, which was not in the review. It depends on a resource with an ignored value.", step.From, step.To)
		default:
			l.reportStep(step, model.Edit, "The new plan changes it from %s to %s, which was not in the review.", step.From, step.To)
		}
	}
	l.reportMissing(slices.DeleteFunc(accepted, func(step align.Difference) bool {
		_, missing := pending[step.Path.String()]
		return !missing || unknown.covers(step.Path)
	}))
}

// howToKeep gives advice where the place was only ignored along with its causes. Its own value may be an outside change that state has saved.
func (l leafCheck) howToKeep(path model.Path) string {
	for _, d := range l.reviewed.ignored {
		if !d.Event() && d.Path.Covers(path) && l.leftToEngine(d) {
			return fmt.Sprintf(" To keep it, add --ignore '%s'.", d.Selector())
		}
	}
	return ""
}

// driftedUnreviewed reports whether an attribute has drifted in an object that was in sync at the review, which therefore has none of its values.
func (l leafCheck) driftedUnreviewed(attribute string) bool {
	return l.byKey[keyOf(l.now)] == nil && !l.now.Previous.Get(attribute).Equal(l.now.Live.Get(attribute))
}

func (l leafCheck) reportMissing(steps []align.Difference) {
	for _, step := range steps {
		if l.notAsWanted[step.Path.Attribute()] && step.To.Kind() != model.Unknown && !l.providerOwns(l.now.Address, step.Path) {
			l.reportStep(step, model.Edit, "The accepted change from %s to %s is not in the new plan.", step.From, step.To)
			l.result.Surprises[len(l.result.Surprises)-1].Planned = false
		}
	}
}

// ignoredPlaces leaves knock-ons out: one that the provider derives comes back with any other change.
func (l leafCheck) ignoredPlaces() pathSet {
	var places pathSet
	for _, d := range l.reviewed.ignored {
		if !d.Event() && !l.providerDerives(d) {
			places.add(d.Path)
		}
	}
	return places
}

// derived reports whether a step is the provider's own part in an accepted change, such as a new version number.
func (l leafCheck) derived(step align.Difference) bool {
	isComputedAnew := step.To.Kind() == model.Unknown && l.providerFills(l.now.Address, step.Path)
	return isComputedAnew || l.providerOwns(l.now.Address, step.Path)
}

// SameOrUnset reports whether two values are equal, where null is the same as absent.
func SameOrUnset(a, b model.Value) bool {
	areUnset := a.Unset() && b.Unset()
	return areUnset || a.Equal(b)
}

func (l leafCheck) reportStep(step align.Difference, origin model.Origin, format string, first, second model.Value) {
	if first.Sensitive() || second.Sensitive() || step.From.Sensitive() || step.To.Sensitive() {
		first, second, step.From, step.To = first.MarkSensitive(), second.MarkSensitive(), step.From.MarkSensitive(), step.To.MarkSensitive()
	}
	l.report(model.Diff{
		ID: model.NewDiffID("", l.now.Address, "", step.Path), Address: l.now.Address, Path: step.Path,
		Action: l.now.Action, Planned: true, Previous: step.From, Live: step.From, Desired: step.To,
		Verdict: model.Verdict{Origin: origin, Certain: true, By: model.ByPlan, Evidence: fmt.Sprintf(format, first.Brief(valueWidth), second.Brief(valueWidth))},
	})
}
