package origin

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// finding is a diff while it is being judged and traced.
type finding struct {
	model.Diff
	change *model.Change
	// node is nil for an event or an output.
	node *align.Node
	// presence and reads are what the configuration says about the place.
	presence model.Presence
	reads    []model.Reference
	// readsMore is set where reads may lack entries, for want of a source file.
	readsMore bool

	// setChanges has the real changes of the set in which a zero value turns null.
	setChanges []*finding
	// zeroIsNull is set where the provider cannot tell the two apart there.
	zeroIsNull bool

	// sources are the findings that this one directly follows from. They may be knock-ons themselves.
	sources []*finding
	// doubtful is set where the link to the sources is a guess.
	doubtful bool
	// ownOrigin is set on a knock-on that goes with its causes but is not of their making.
	ownOrigin bool
	// carried is set where the desired value is that of another block, which stood at this position.
	carried bool
	// roots are the causes at the end of all chains of sources, once resolved.
	roots   []*finding
	visited bool
}

func (f *finding) judge(origin model.Origin, certain bool, evidence string) {
	f.Origin, f.Certain, f.Evidence = origin, certain, evidence
}

func (f *finding) follow(sources ...*finding) { f.sources = append(f.sources, sources...) }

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

// filter returns the first maxCauses findings that keep holds for.
func filter(findings []*finding, keep func(*finding) bool) (kept []*finding) {
	for _, f := range findings {
		if keep(f) && len(kept) < maxCauses {
			kept = append(kept, f)
		}
	}
	return kept
}

// overlaps reports whether one of two paths lies within the other. The first is as
// the engine or the configuration writes it, with positions where a diff's has labels.
func overlaps(written, diff model.Path) bool {
	steps := diff.Steps()
	for i, step := range written.Steps()[:min(len(written.Steps()), len(steps))] {
		switch other := steps[i]; {
		case other.InDocument:
			return true
		case step.Kind == model.IndexStep && other.Kind == model.ElementStep:
			if other.Index != step.Index && other.Index != align.Missing {
				return false
			}
		case step.Name != other.Name, step.Kind == model.IndexStep && step.Index != other.Index:
			return false
		}
	}
	return true
}
