package apply

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// startingValue is what an object that is replaced anyway should be created with, at a place where a diff is ignored.
//
// The live value is right for a real outside change. It is wrong where it is only what the provider
// read back: a digest for an image's tag, or nothing for a key that the API never returns.
type startingValue uint8

const (
	liveValue startingValue = iota
	configuredValue
	cannotTell
)

func startingValueOf(d *model.Diff) startingValue {
	seenToChange := !d.Previous.Equal(d.Live)
	isSecret := d.Desired.HoldsSecret() || slices.ContainsFunc(d.Path.Steps(), func(step model.Step) bool { return credential.Named(step.Name) })
	isMissing := onlyLacks(d.Live, d.Desired) && !isWholeElement(d)
	switch {
	case d.Noise(), d.Origin == model.Normalization && d.By == model.ByBaseline:
		return configuredValue
	case d.Desired.Unset():
		return liveValue // nothing that is configured gets dropped
	case d.Origin == model.Normalization:
		return cannotTell
	case d.Origin != model.Drift:
		// Ignoring an edit means not shipping it. Yet a secret that was never returned looks like one that was just added.
		if isSecret && isMissing && !d.Certain {
			return cannotTell
		}
		return liveValue
	case isSecret && isMissing && !seenToChange:
		return configuredValue
	case isSecret && isMissing, isSecret && !seenToChange, isMissing && !seenToChange:
		// It may have been revoked or rotated, or the API may return a hash of it, or nothing.
		return cannotTell
	}
	return liveValue
}

// onlyLacks reports whether live differs from desired only by values that are blank, or starred out.
func onlyLacks(live, desired model.Value) bool {
	switch {
	case desired.Zero() || desired.Unknown():
		return false
	case live.Empty(), live.Kind() == model.String && strings.Trim(live.Reveal(), "*") == "":
		return true
	case live.Kind() != model.Map || desired.Kind() != model.Map:
		return false
	}
	return !slices.ContainsFunc(slices.Concat(live.Entries(), desired.Entries()), func(entry model.Entry) bool {
		has, wants := live.Get(entry.Key), desired.Get(entry.Key)
		return !has.Equal(wants) && !onlyLacks(has, wants)
	})
}

// isWholeElement reports whether d is an element of a set or list. An API withholds fields, and not those.
func isWholeElement(d *model.Diff) bool {
	last := d.Path.Steps()[len(d.Path.Steps())-1]
	return last.Kind == model.ElementStep || last.Kind == model.IndexStep
}

// ignoredInReplacements returns the ignored diffs of the objects that are replaced for another reason.
func (d Decisions) ignoredInReplacements() (diffs []*model.Diff) {
	replaced := map[model.Address]bool{}
	for i := range d.Root.Diffs {
		if diff := &d.Root.Diffs[i]; diff.Replaces() && d.Of[i] != model.Ignore {
			replaced[diff.Address] = true
		}
	}
	for i := range d.Root.Diffs {
		if diff := &d.Root.Diffs[i]; replaced[diff.Address] && d.keepsValue(i) {
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

// keepsValue reports whether a diff is a planned change of a value that is ignored for its own sake.
func (d Decisions) keepsValue(i int) bool {
	diff := &d.Root.Diffs[i]
	return d.Of[i] == model.Ignore && diff.Planned && !diff.Event() && !diff.KnockOn()
}

// createFromConfiguration accepts the ignored diffs whose live value a replacement must not start from.
func (d *Decisions) createFromConfiguration() {
	choices := maps.Clone(d.Choices)
	for _, diff := range d.ignoredInReplacements() {
		if startingValueOf(diff) == configuredValue {
			choices[diff.ID] = model.Choice{Decision: model.Accept}
			d.Notes = append(d.Notes, exact.Name(diff)+" gets its configured value in the new resource, because the live one is only what the provider reads back.")
		}
	}
	d.Of = (&model.Review{Diffs: d.Root.Diffs}).Decide(choices)
}

// doubtfulStartingValues returns a surprise, for the operator to confirm, wherever a replacement may lose a configured value for nothing.
func (d Decisions) doubtfulStartingValues() (surprises []model.Diff) {
	for _, diff := range d.ignoredInReplacements() {
		if startingValueOf(diff) != cannotTell {
			continue
		}
		surprise := *diff
		surprise.Planned, surprise.Evidence = false, fmt.Sprintf("The resource is replaced, and the new one would get the live value %s, not the configured %s. "+
			"That is right for an outside change, and wrong if it is only what the provider reads back. To use the configured value, accept this change.",
			diff.Live.Brief(effectWidth), diff.Desired.Brief(effectWidth))
		surprises = append(surprises, surprise)
	}
	return surprises
}
