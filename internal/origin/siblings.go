package origin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// explainAction finds what makes the plan update or replace the object, and ties the rest of its diffs to that.
func (r *resource) explainAction() {
	var drivers []*finding
	switch r.change.Action {
	case model.Replace:
		drivers = r.forcing()
	case model.Update:
		drivers = filter(r.attributes, func(f *finding) bool { return f.drives() && !f.flipsToNull() })
		if len(drivers) == 0 {
			drivers = filter(r.attributes, (*finding).drives)
		}
	default:
		return
	}
	if len(drivers) == 0 {
		drivers = []*finding{r.addUnexplained()}
	}
	drifted := slices.ContainsFunc(drivers, (*finding).changedOutside)
	for _, f := range r.attributes {
		switch {
		case !f.Planned || f.ForcesReplacement || len(f.sources) > 0 || slices.Contains(drivers, f):
		case f.flipsToNull():
			f.tieFlip(drivers)
		case !f.computed():
		case !f.changedOutside() || drifted || f.countsWrites():
			f.follow(drivers...)
			// With no configuration at hand, it may as well be an argument that now reads something unknown.
			f.doubtful = f.presence == model.MayBeWritten && !f.providerOnly() && !f.countsWrites() && f.Path.Attribute() != "id"
		}
	}
}

// forcing marks and returns what forces a replacement.
func (r *resource) forcing() (drivers []*finding) {
	if evidence := reasonEvidence[r.change.Reason]; evidence != "" {
		event := r.addEvent(model.Replace, r.change.Reason != replaceByTriggers, evidence)
		drivers = append(drivers, event)
	}
	marked := map[string]bool{}
	for _, path := range r.change.ReplacePaths {
		// Positions shift when items come and go, so the attribute as a whole is the fallback.
		if len(marked) >= maxCauses || !r.markForcing(path) {
			if attribute := path.Attribute(); !marked[attribute] {
				r.markForcing(model.AttributePath(attribute))
			}
			marked[path.Attribute()] = true
		}
		marked[path.String()] = true
	}
	return append(drivers, filter(r.attributes, func(f *finding) bool { return f.ForcesReplacement })...)
}

// markForcing marks the planned diffs at a path, leaving out side effects where there are others.
func (r *resource) markForcing(path model.Path) (found bool) {
	for _, sideEffects := range [...]bool{false, true} {
		for _, f := range r.under(path.Attribute()) {
			if f.Planned && overlaps(path, f.Path) && (sideEffects || f.drives() && !f.flipsToNull()) {
				f.ForcesReplacement, found = true, true
			}
		}
		if found {
			break
		}
	}
	return found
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

// drives reports whether f can be the reason for an update.
func (f *finding) drives() bool { return f.Planned && len(f.sources) == 0 && !f.computed() }

// computed reports whether the provider, and not the configuration, gives the desired value.
func (f *finding) computed() bool {
	return f.providerOnly() || isUnknown(f.Desired) && f.presence != model.Written && len(f.reads) == 0 && !f.node.fromConfig
}

func (f *finding) providerOnly() bool {
	shape := f.node.shape
	return shape != nil && shape.Computed && !shape.Settable && !isMirror(f.Path.Attribute())
}

// flipsToNull reports whether the plan only turns into null the zero value that the provider
// stored for an unset argument. It does that to a whole new object, and within a changed set.
func (f *finding) flipsToNull() bool {
	return (f.Action == model.Replace || f.node.flips()) && f.presence != model.Written && !f.changedOutside() &&
		f.Desired.Unset() && f.node.unsetAgainst(f.Live, f.Desired, blank) && f.Memory != model.Edited &&
		(f.Action == model.Replace || f.Live.Empty())
}

func (f *finding) tieFlip(drivers []*finding) {
	if !f.Noise() {
		f.judge(model.Normalization, f.Live.Empty(), "The provider stored a zero value for this unset argument, and plans null again.")
	}
	f.Fix, f.Hint, f.ownOrigin = "", "", true
	f.follow(drivers...)
}

var (
	// bookkeepingName matches the names under which servers note that an object was written.
	bookkeepingName = regexp.MustCompile(`(?i)^(resource_?version|(observed_?|meta)?generation|e_?tag|(\w+_)?fingerprint|(create|modify)_?index|` +
		`(\w+_)?(last_?)?(modified|updated?|changed)(_?(at|on|date|time|timestamp))|(\w+_)?last_?(modified|updated?)|updated|modified)$`)
	// counterName matches the names that are bookkeeping only where they hold a whole number.
	counterName = regexp.MustCompile(`(?i)^((latest_|current_)?(version|revision)|serial)$`)
)

// countsWrites reports whether f is a counter, timestamp or tag that the server moves at every write.
func (f *finding) countsWrites() bool {
	step := f.node.last()
	if step.Kind != model.FieldStep && f.node.shape == nil && !strings.EqualFold(parentName(f.node), "metadata") ||
		f.presence == model.Written || step.InDocument && f.Planned || f.Live.Unset() {
		return false
	}
	if shape := f.node.shape; shape != nil && !shape.Computed {
		return false
	}
	return bookkeepingName.MatchString(step.Name) || f.Live.Kind() == model.Number && counterName.MatchString(step.Name)
}

func parentName(n *node) string {
	if len(n.steps) < 3 {
		return ""
	}
	return n.steps[len(n.steps)-2].Name
}

// tieBookkeeping marks the server's own counters, and ties them to the outside changes that moved them.
func (r *resource) tieBookkeeping() {
	for _, f := range r.attributes {
		f.Bookkeeping = !f.Planned && f.Origin == model.Drift && f.countsWrites()
	}
	writes := filter(r.attributes, func(f *finding) bool {
		return f.changedOutside() && !f.Bookkeeping && len(f.sources) == 0 && f.Origin != model.Normalization
	})
	for _, f := range r.attributes {
		if f.Bookkeeping {
			f.Evidence, f.ownOrigin = "The server moves this whenever the object is written.", true
			f.follow(writes...)
		}
	}
}
