package baseline

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// maskedStill returns what was asked of a masked leaf, if the configuration is seen to ask for that still.
// No apply ships a masked edit, so it does not matter that plain applies have changed state since.
func (t *transition) maskedStill(now model.Leaf) fingerprint {
	if len(t.old) == 0 || t.is.DriftOnly || !masked(t.now, t.is, now.Path) {
		return unsettled
	}
	configured := t.now.Config.Setting(t.is.Address, now.Path).Value
	if !t.known.StillAsks(t.was, &model.Diff{Path: now.Path, Live: now.Live, Desired: configured}) {
		return unsettled
	}
	return quickPrint(configured)
}

// noteMaskedAbsences adds the places under ignore_changes that the object lacks, such as a tag that was
// removed outside. The plan has no leaf for them, and without an entry they would count as never configured.
func (t *transition) noteMaskedAbsences(s *snapshot) {
	if t.now.Config == nil || t.renewed {
		return
	}
	declared, _ := t.now.Config.Declaration(t.is.Address.Block())
	isMasked := func(at place) bool {
		return declared.IgnoreAll || slices.ContainsFunc(declared.IgnoreChanges, func(written model.Path) bool {
			return strings.HasPrefix(string(at), string(placeOf(written)))
		})
	}
	lacks := func(at place) bool {
		_, listed := s.leaves[at]
		return !listed && len(at) > stepLength
	}
	for _, old := range t.old {
		for at, e := range old.leaves {
			if lacks(at) && e.stored == absent && isMasked(at) {
				s.leaves[at] = e
			}
		}
	}
	for _, written := range declared.IgnoreChanges {
		_, recorded := s.leaves[placeOf(written).attribute()]
		if at := placeOf(written); lacks(at) && (recorded || s.complete) && t.now.Config.Setting(t.is.Address, written).Presence != model.NotWritten {
			s.leaves[at] = entry{stored: absent}
		}
	}
}
