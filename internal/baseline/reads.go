package baseline

import (
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// An unedited expression gives a new value once a plain refresh has saved an outside change of what it reads, such as
// a rotated key. So an attribute that a resource reads has a record even if it is read-only or blank, and while that does not fit, no edit of its reader is proven.

// MissedValue is an attribute that the provider sets, and that has changed in state where tfsift did not see it.
type MissedValue struct {
	Address   model.Address
	Attribute string
}

// MissedRead returns such an attribute that the expression at a path reads, be it through data sources.
func (o *Object) MissedRead(path model.Path) (missed MissedValue, found bool) {
	if o.aligner == nil || o.aligner.Config() == nil || len(o.snapshots) == 0 || path.IsWhole() {
		return missed, false
	}
	config, seen := o.aligner.Config(), map[model.Block]bool{}
	for reads := config.Setting(o.change.Address, path).Reads; len(reads) > 0; reads = reads[1:] {
		read := reads[0]
		if read.Block.Mode == model.Data && !seen[read.Block] {
			seen[read.Block], reads = true, slices.Concat(reads, config.Reads(read.Block))
		}
		for _, missed := range o.baseline.missedIn(o.aligner, read.Block) {
			if read.Reaches(missed.Address) && read.Path.Overlaps(model.AttributePath(missed.Attribute)) {
				return missed, true
			}
		}
	}
	return missed, false
}

func (o *Object) readsMissedValue(path model.Path) bool {
	_, found := o.MissedRead(path)
	return found
}

// missedIn returns those of a block's instances. It looks at each block of a plan only once.
func (b *Baseline) missedIn(aligner *align.Aligner, block model.Block) []MissedValue {
	type key struct {
		*align.Aligner
		model.Block
	}
	find, _ := b.missed.LoadOrStore(key{aligner, block}, sync.OnceValue(func() (missed []MissedValue) {
		for _, change := range aligner.Instances(block) {
			missed = append(missed, b.Of(aligner, change).missedValues()...)
		}
		return missed
	}))
	return find.(func() []MissedValue)()
}

func (o *Object) missedValues() (missed []MissedValue) {
	for _, stored := range o.change.Previous.Entries() {
		if o.isLeftAndRead(stored.Key) && o.hasMissedValue(stored.Key) {
			missed = append(missed, MissedValue{o.change.Address, stored.Key})
		}
	}
	return missed
}

// isLeftAndRead reports whether an attribute has a reader, and a value that does not come from the configuration.
func (o *Object) isLeftAndRead(name string) bool {
	config, address := o.aligner.Config(), o.change.Address
	if config == nil || !config.IsRead(address.Block(), name) {
		return false
	}
	live, desired := o.change.Live.Get(name), o.change.Desired.Get(name)
	isLeftByPlan := desired.Equal(live) || desired.HoldsUnknown()
	return isLeftByPlan && !config.Setting(address, model.AttributePath(name)).Value.Equal(live)
}

// hasMissedValue is hasMissed for an attribute that has a reader. Only an edit reads a new object, or an attribute with no record.
func (o *Object) hasMissedValue(name string) bool {
	if len(o.snapshots) == 0 {
		return slices.ContainsFunc(o.recorded, func(s *snapshot) bool { return !s.missing })
	}
	for _, s := range o.snapshots {
		switch e, listed := s.leaves[attributePlace(name)]; {
		case name == "id", !listed:
			return false
		case e.unread && e.fits(o.change.Previous.Get(name)):
			return true
		}
	}
	return o.hasMissed(name)
}

// isUnread reports whether a recording has a new value of an attribute that others read, and may lack those readers.
func (r *recorder) isUnread(name string, side align.Side) bool {
	wasJustApplied := r.After.isWitnessed() && len(r.beforeApply()) < len(r.snapshots)
	if r.Whole || wasJustApplied || len(r.snapshots) == 0 {
		return false
	}
	savesOutsideChange := side != align.Previous && !r.change.Previous.Get(name).Equal(r.change.Live.Get(name))
	return savesOutsideChange || r.hasMissedValue(name)
}
