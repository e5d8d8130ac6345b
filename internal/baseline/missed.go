package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// HasMissed reports whether an attribute has changed in state where tfsift did not see it. The attribute must be an
// argument, since read-only ones have no record. With no name, it reports whether the object has come or gone so.
func (b *Baseline) HasMissed(change *model.Change, attribute string) bool {
	o := b.Of(nil, change)
	if len(o.snapshots) == 0 {
		isNew := b.Whole && !change.Previous.Unset()
		return isNew || len(o.recorded) > 0
	}
	return attribute != "" && o.hasMissed(attribute)
}

func (o *Object) hasMissed(attribute string) bool {
	stored := o.change.Previous.Get(attribute)
	return !slices.ContainsFunc(o.snapshots, func(s *snapshot) bool {
		e, listed := s.leaves[attributePlace(attribute)]
		if !listed {
			return !s.complete || stored.Zero()
		}
		wasNotKnownYet := s.planned && e.stored == unsettled
		return wasNotKnownYet || e.fits(stored)
	})
}
