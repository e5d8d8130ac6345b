package origin

import (
	"iter"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// explainAction finds what makes the plan update or replace the object, and ties the rest of its diffs to that.
func (r *resource) explainAction() {
	r.tieNormalizedFields()
	r.markChangedSets()
	var drivers []*finding
	switch r.change.Action {
	case model.Replace:
		drivers = r.forcing(r.addRenewal())
	case model.Update:
		drivers = append(r.addRenewal(), r.updating()...)
	default:
		return
	}
	if len(drivers) == 0 {
		drivers = []*finding{r.addUnexplained()}
	}
	drifted := slices.ContainsFunc(drivers, (*finding).changedOutside)
	for _, f := range drivers {
		f.drivesAction = true
	}
	isReplaced := r.change.Action == model.Replace
	r.updates = filter(r.attributes, func(f *finding) bool { return f.drives() && (!isReplaced || !f.drivesAction) })
	for _, f := range r.attributes {
		switch {
		case !f.Planned || f.drivesAction || len(f.follows) > 0 || f.losesOpenChange:
		case f.flips():
			f.tieFlip(drivers)
		case f.mayBeReset():
			f.follow(drivers...)
			f.link = possibleLink
		case f.computed() && !f.driftedAlone(drifted):
			f.follow(drivers...)
			if isReplaced && f.countsWrites() {
				f.follow(r.updates...) // it changes with those even if the replacement is held back
			}
			if f.mayBeArgument() {
				f.link, f.doubtful = likelyLink, true
			}
		}
	}
}

// driftedAlone reports whether a computed value has an outside change that no drift of an argument, and no write, accounts for.
func (f *finding) driftedAlone(argumentDrifted bool) bool {
	return f.changedOutside() && !argumentDrifted && !f.countsWrites()
}

// tieNormalizedFields ties the normalized fields of a document to its real changes.
// Providers plan no change to a document that means the same, so they come and go with those.
func (r *resource) tieNormalizedFields() {
	fields := filter(r.attributes, func(f *finding) bool { return f.Planned && f.node.InDocument() })
	changes := map[string][]*finding{}
	for _, f := range fields {
		if f.Origin != model.Normalization {
			changes[f.document()] = append(changes[f.document()], f)
		}
	}
	for _, f := range filter(fields, (*finding).Noise) {
		f.follow(changes[f.document()]...)
		f.ownOrigin = len(f.follows) > 0
	}
}

// document returns the printed path of the string that f lies in.
func (f *finding) document() string {
	steps := f.node.Steps
	return model.NewPath(steps[:slices.IndexFunc(steps, func(step model.Step) bool { return step.InDocument })]...).String()
}

// updating returns what makes the plan update the object.
func (r *resource) updating() []*finding {
	for _, eligible := range []func(*finding) bool{(*finding).drives, (*finding).mayBeArgument, (*finding).flips} {
		if drivers := filter(r.attributes, func(f *finding) bool { return f.Planned && len(f.follows) == 0 && eligible(f) }); len(drivers) > 0 {
			return drivers
		}
	}
	return nil
}

// forcing marks what forces a replacement, and adds it to the drivers.
func (r *resource) forcing(drivers []*finding) []*finding {
	if evidence := reasonEvidence[r.change.Reason]; evidence != "" {
		drivers = append(drivers, r.addEvent(model.Replace, true, certainIf(r.change.Reason != replaceByTriggers, model.Edit, evidence)))
	}
	byAttribute := map[string][]model.Path{}
	for _, path := range r.change.ReplacePaths {
		byAttribute[path.Attribute()] = append(byAttribute[path.Attribute()], path)
	}
	// The engine also names computed attributes, which are unknown only because something else changes.
	for _, eligible := range []func(*finding) bool{(*finding).drives, func(f *finding) bool { return f.Planned }} {
		for attribute, paths := range byAttribute {
			markForcing(slices.DeleteFunc(slices.Clone(r.under(attribute)), func(f *finding) bool { return !eligible(f) }), paths)
		}
		if drivers = append(drivers, filter(r.attributes, func(f *finding) bool { return f.ForcesReplacement })...); len(drivers) > 0 {
			break
		}
	}
	return drivers
}

// markForcing marks the findings of one attribute that lie at the paths. Positions
// shift when items come and go, so where none does, the attribute forces it as a whole.
func markForcing(findings []*finding, paths []model.Path) {
	atPath := func(f *finding) bool {
		return slices.ContainsFunc(paths, func(path model.Path) bool { return path.Overlaps(f.Path) })
	}
	whole := !slices.ContainsFunc(findings, atPath)
	for _, f := range findings {
		f.ForcesReplacement = whole || atPath(f)
	}
}

// under returns the findings in one attribute.
func (r *resource) under(attribute string) []*finding {
	from := func(name string) int {
		at, _ := slices.BinarySearchFunc(r.attributes, name, func(f *finding, name string) int {
			return strings.Compare(f.Path.Attribute(), name)
		})
		return at
	}
	return r.attributes[from(attribute):from(attribute+"\x00")]
}

// byAttribute yields the findings of each attribute in turn.
func (r *resource) byAttribute() iter.Seq[[]*finding] {
	return func(yield func([]*finding) bool) {
		for rest := r.attributes; len(rest) > 0; {
			fields := r.under(rest[0].Path.Attribute())
			if rest = rest[len(fields):]; !yield(fields) {
				return
			}
		}
	}
}

// drives reports whether f is a reason for the plan's action, and not a side effect of it.
func (f *finding) drives() bool {
	return f.Planned && len(f.follows) == 0 && !f.computed() && !f.flips()
}

// computed reports whether the provider, and not the configuration, gives the desired value.
func (f *finding) computed() bool {
	if f.providerOnly() || !f.Desired.Unknown() || f.node.FromConfig {
		return f.providerOnly()
	}
	switch written := f.setting.Value; f.setting.Presence {
	case model.NotWritten:
		return true
	case model.Written:
		// Only a mirror such as tags_all turns unknown although all that it is made from is known.
		return model.IsMirror(f.Path.Attribute()) && written.EqualOrBothEmpty(f.Live)
	default:
		return len(f.setting.Reads) == 0
	}
}

// mayBeReset reports whether a replacement drops a value that the configuration does not set. The server may
// have filled it in; only a plan without the replacement tells that from an edit or saved drift. The keys of a map are never the server's.
func (f *finding) mayBeReset() bool {
	isKey := slices.ContainsFunc(f.Path.Steps(), func(step model.Step) bool { return step.Kind == model.KeyStep || step.InDocument })
	isDropped := f.Action == model.Replace && f.Desired.Empty() && f.setting.Presence == model.NotWritten && !f.ForcesReplacement
	// Once an apply has held the replacement back, the baseline has the value as not asked for.
	isSavedDrift := f.Origin == model.Drift && !f.changedOutside()
	isInState := f.Origin == model.Edit || isSavedDrift
	return f.node != nil && isDropped && !isKey && isInState && !f.ignored()
}

// mayBeArgument reports whether a value that looks computed may, with no configuration at hand, as well read something unknown.
func (f *finding) mayBeArgument() bool {
	return f.Desired.Unknown() && f.setting.Presence == model.MayBeWritten && !f.providerOnly() && !f.countsWrites() &&
		!slices.Contains(identifiers, f.Path.Attribute())
}

func (f *finding) providerOnly() bool {
	shape := f.node.Shape
	return shape != nil && shape.Computed && !shape.Settable && !model.IsMirror(f.Path.Attribute())
}
