package baseline

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// An unedited expression gives a new value once something that it reads has changed outside, such as a rotated key. Tracing
// shows that only while the change is new and is read directly. So an attribute that a resource reads has a record even if
// it is read-only or blank, and a change of it that cannot be traced leaves an edit of its reader unproven.

// ReadValue is an attribute that a resource reads, and whose value does not come from the configuration.
type ReadValue struct {
	Address   model.Address
	Attribute string
}

// changedValue is one that has changed outside.
type changedValue struct {
	ReadValue
	// isNew is set where this plan's refresh has found that, and state is as it was recorded.
	isNew bool
}

// UntracedRead returns a value that has changed outside, and that may account for a diff although it is no knock-on.
// The whole path stands for count and for_each.
func (o *Object) UntracedRead(path model.Path) (value ReadValue, found bool) {
	if o.baseline == nil || o.aligner == nil || o.aligner.Config() == nil {
		return value, false
	}
	config := o.aligner.Config()
	var direct []model.Reference
	if path.IsWhole() {
		direct = config.KeyReads(o.change.Address.Block())
	} else {
		direct = config.Setting(o.change.Address, path).Reads
	}
	isDeferred := !path.IsWhole() && o.change.Desired.Get(path.Attribute()).HoldsUnknown()
	reads, seen := slices.Clip(direct), map[model.Block]bool{}
	for i := 0; i < len(reads); i++ {
		read, isReadByArgument := reads[i], i < len(direct) && !path.IsWhole()
		isTraced := isDeferred || isReadByArgument
		if read.Block.Mode == model.Data && !seen[read.Block] {
			seen[read.Block], reads = true, append(reads, config.Reads(read.Block)...)
		}
		for _, changed := range o.baseline.changedIn(o.aligner, read.Block) {
			isRead := read.Reaches(changed.Address) && read.Path.Overlaps(model.AttributePath(changed.Attribute))
			if isKnockOn := changed.isNew && isTraced; isRead && !isKnockOn {
				return changed.ReadValue, true
			}
		}
	}
	return value, false
}

func (o *Object) hasUntracedRead(path model.Path) bool {
	_, found := o.UntracedRead(path)
	return found
}

// changedIn returns the changed values of a block's instances. It looks at each block of a plan only once.
func (b *Baseline) changedIn(aligner *align.Aligner, block model.Block) []changedValue {
	type key struct {
		*align.Aligner
		model.Block
	}
	find, _ := b.changedValues.LoadOrStore(key{aligner, block}, sync.OnceValue(func() (changed []changedValue) {
		for _, change := range aligner.Instances(block) {
			changed = append(changed, b.Of(aligner, change).changedValues()...)
		}
		return changed
	}))
	return find.(func() []changedValue)()
}

func (o *Object) changedValues() (changed []changedValue) {
	for _, stored := range o.change.Previous.Entries() {
		if !o.isReadValue(stored.Key) {
			continue
		}
		if isMissed := o.hasMissedValue(stored.Key); isMissed || !stored.Value.EqualOrBothEmpty(o.change.Live.Get(stored.Key)) {
			changed = append(changed, changedValue{ReadValue{o.change.Address, stored.Key}, !isMissed})
		}
	}
	return changed
}

func (o *Object) isReadValue(name string) bool {
	config, address := o.aligner.Config(), o.change.Address
	if config == nil || !config.IsRead(address.Block(), name) {
		return false
	}
	live, desired := o.change.Live.Get(name), o.change.Desired.Get(name)
	isLeftByPlan := desired.Equal(live) || desired.HoldsUnknown()
	return isLeftByPlan && !config.Setting(address, model.AttributePath(name)).Value.Equal(live)
}

// hasMissedValue is hasMissed for a [ReadValue]. Only an edit reads a new object, or an attribute with no record.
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

// followedValue returns what a reader was applied with, for as long as its expression gives that on state.
func (r *recorder) followedValue(d Decided, old answer) fingerprint {
	if d.Origin != model.Drift || !r.readsAnything(d.Path) {
		return unsettled
	}
	onState := r.configOnState().Setting(d.Address, d.Path).Value
	switch {
	case onState.Equal(d.Desired):
	case old.followed.is(onState):
		return old.followed
	case onState.Equal(d.Previous):
		return quickPrint(onState)
	}
	return unsettled
}

func (o *Object) readsAnything(path model.Path) bool {
	return o.aligner.Config() != nil && len(o.aligner.Config().Setting(o.change.Address, path).Reads) > 0
}

// awaitedKeys returns the changed values from which count or for_each makes instances that are not created or destroyed yet.
// Those have no record that could keep the doubt.
func (b *Baseline) awaitedKeys(r Recording) map[ReadValue]bool {
	awaited := map[ReadValue]bool{}
	for _, d := range r.Diffs {
		if !d.Planned || d.Applied || !d.Event() || d.Certain {
			continue
		}
		if value, found := cmp.Or(r.Reviewed, b).Of(r.Aligner, &model.Change{Address: d.Address}).UntracedRead(d.Path); found {
			awaited[value] = true
		}
	}
	return awaited
}

// isUnread reports whether a recording has a new [ReadValue], and may not have all its readers.
func (r *recorder) isUnread(name string, side align.Side) bool {
	wasJustApplied := r.After.isWitnessed() && len(r.beforeApply()) < len(r.snapshots)
	hasAllReaders := r.Whole && !r.awaitedKeys[ReadValue{r.change.Address, name}]
	if hasAllReaders || wasJustApplied || len(r.snapshots) == 0 {
		return false
	}
	savesOutsideChange := side != align.Previous && !r.change.Previous.Get(name).Equal(r.change.Live.Get(name))
	return savesOutsideChange || r.hasMissedValue(name)
}
