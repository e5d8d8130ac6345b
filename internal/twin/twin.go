// Package twin shows drift at the argument that the user wrote, for resources that report it elsewhere.
//
// A kubernetes_manifest never refreshes its manifest, nor a helm_release its values. The live value sits
// in a computed twin: object, or metadata.values. [Fold] copies it from there into the argument, so that
// verdicts, rules, pins and exports all work on the argument, as they do for any other resource.
package twin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// kind describes a resource type that has a twin.
type kind struct {
	twin      string
	arguments []string
	// enforced is set where every plan undoes drift in the twin. Otherwise only an update of something else does.
	enforced bool
	fold     func(*model.Change)
}

var kinds = map[string]kind{
	"kubernetes_manifest": {object, []string{manifest}, true, foldManifest},
	"helm_release":        {"metadata", []string{"values", "set"}, false, foldRelease},
}

// Fold gives the arguments in a plan's changes the values that their twins show.
func Fold(plan *model.Plan) {
	for i := range plan.Changes {
		change := &plan.Changes[i]
		hasBothSides := change.Live.Kind() == model.Map && change.Desired.Kind() == model.Map
		if k, has := kinds[change.Address.Type()]; has && hasBothSides && change.Address.Mode() == model.Managed {
			k.fold(change)
			k.markCredentials(change, plan.Secrets)
		}
	}
}

// markCredentials hides those in the arguments, where folding has put values that no plan prints.
func (k kind) markCredentials(c *model.Change, secrets *model.Secrets) {
	for _, side := range []*model.Value{&c.Previous, &c.Live, &c.Desired} {
		for _, name := range k.arguments {
			if v := side.Get(name); !v.Unset() {
				*side = side.With(name, credential.Mark(name, secrets.Mark(v)))
			}
		}
	}
}

// Has reports whether an argument's live value sits in a twin.
func Has(address model.Address, argument string) bool {
	return slices.Contains(kinds[address.Type()].arguments, argument)
}

// Is reports whether an attribute is a twin.
func Is(address model.Address, attribute string) bool {
	return attribute != "" && kinds[address.Type()].twin == attribute
}

// RepeatsPlaces reports whether a resource's twin has each value at the same path as its argument does.
func RepeatsPlaces(address model.Address) bool { return Is(address, object) }

// DefeatsIgnoreChanges reports whether the provider undoes drift in an argument even under
// ignore_changes, which keeps only what state has. updated says whether anything else is applied to the resource.
func DefeatsIgnoreChanges(address model.Address, argument string, updated bool) bool {
	undoesDrift := updated || kinds[address.Type()].enforced
	return undoesDrift && Has(address, argument)
}

// keysOf returns the keys of some maps, sorted.
func keysOf(maps ...model.Value) (keys []string) {
	for _, m := range maps {
		for _, entry := range m.Entries() {
			keys = append(keys, entry.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
