package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/model"
)

// finding is a diff while it is being judged and traced.
type finding struct {
	model.Diff
	resource *resource
	change   *model.Change
	// node is nil for an event or an output.
	node *align.Node
	// setting is what the configuration says about the place.
	setting model.Setting

	// recorded and git are what the baseline and history say about it.
	recorded baseline.Fact
	git      history.Answer
	// inputs is set where its expression reads an input, which may account for it.
	inputs *inputFacts
	// mayHaveFailed is set where state may hold an edit that never reached the object.
	mayHaveFailed bool
	// hasUntracedRead is set where it may only follow an outside change, although it is no knock-on.
	hasUntracedRead bool
	// endsKeptChange is set where a kept outside change has been taken back by hand, with no edit.
	endsKeptChange bool
	// writtenDefaultBy is the source, if any, which shows that its argument has just been set to the default that it had.
	writtenDefaultBy model.Source
	// unchecked is set where it seems to follow from what it reads, and nothing shows that its own expression is unedited.
	unchecked bool
	// overwritesContent is set on an argument that uploads content over an outside change, and on the sign of that change.
	overwritesContent bool
	// setChanges has the real changes of the set in which a zero value turns null.
	setChanges []*finding
	// zeroIsNull is set where the provider cannot tell the two apart there.
	zeroIsNull bool

	// drivesAction is set on what makes the plan update or replace the object.
	drivesAction bool
	// isFlip is set where the plan only goes between null and a zero value.
	isFlip bool
	// newReference is set where an unknown value comes from a reference that was not there before.
	newReference bool

	// follows has the findings that this one directly follows from. They may be knock-ons themselves.
	follows []*finding
	// through names a depends_on that is the link to them.
	through string
	// doubtful is set where the link to them is a guess.
	doubtful bool
	// link says how well they account for it, where they are what its expression reads.
	link link
	// alone is what would be left of it without them.
	alone isolated
	// alsoReads has them instead, once it has turned out not to be a knock-on.
	alsoReads []*finding
	// readsOutsideChange is what gives it another value, even if all that it follows from is ignored.
	readsOutsideChange *finding
	// copyOf has the managed children that it is a copy of, where they have drifted.
	copyOf []*child
	// ownOrigin is set on a knock-on that goes with its causes but is not of their making.
	ownOrigin bool
	// carried is set where the desired value is that of another block, which stood at this position.
	carried bool
	// losesOpenChange is set instead where the live value that this drops is an open outside change.
	losesOpenChange bool
	// roots are the causes at the end of all such chains, once resolved.
	roots   []*finding
	visited bool
}

// follow links f to causes. Findings share the list where they can, so nobody may change it.
func (f *finding) follow(causes ...*finding) {
	if len(f.follows) == 0 {
		f.follows = slices.Clip(causes)
	} else {
		f.follows = slices.Concat(f.follows, causes)
	}
}

// changedOutside reports whether the refresh found a change of meaning.
func (f *finding) changedOutside() bool {
	return f.node != nil && !f.node.Likeness.Alike(align.Outside)
}

// title names f in a sentence about another finding.
func (f *finding) title(from *finding) string {
	switch {
	case f.Event() && f.Address == from.Address:
		return "the " + eventNoun(f.Action)
	case f.Event():
		return "the " + eventNoun(f.Action) + " of " + f.Address.String()
	case f.Address == from.Address:
		return f.Path.String()
	}
	return f.Path.String() + " of " + f.Address.String()
}

func eventNoun(action model.Action) string {
	switch action {
	case model.Create:
		return "creation"
	case model.Replace:
		return "replacement"
	case model.Delete:
		return "deletion"
	default:
		return model.Printable(string(action))
	}
}

// filter returns the findings that keep holds for.
func filter(findings []*finding, keep func(*finding) bool) (kept []*finding) {
	for _, f := range findings {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}
