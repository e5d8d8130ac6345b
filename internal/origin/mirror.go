package origin

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// tieMirror makes one decision of a key that differs in two ways, in an attribute and in its mirror.
func tieMirror(mirror, original *finding) {
	switch {
	case !mirror.Planned || !original.Planned:
	case mirror.node.Likeness.Identical(align.Outside) && original.Previous.Unset() && original.Desired.Unset():
		// The refresh files a default under the resource's own keys as soon as the provider block no longer has it.
		original.follow(mirror)
	case mirror.Origin == model.Conflict && original.Origin == model.Drift && original.Desired.Unset():
		// An edited default cannot apply while the key that overwrote it outside stays.
		original.follow(mirror)
	case mirror.Origin == original.Origin:
		mirror.follow(original)
	}
}
