package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// transition is a change from one value to another.
type transition struct{ from, to model.Digest }

// outputTracer accounts for an output's change, part by part, with the changes that it reads.
type outputTracer struct {
	found        []upstream
	byTransition map[transition][]*finding
	// unknown lists what makes a part unknown.
	unknown []*finding
	sources []*finding
}

// traceOutput links an output to the diffs that it passes on.
func traceOutput(f *finding, a *align.Aligner, read *reading) {
	found := read.found
	if f.Action != model.Update || len(found) == 0 {
		return
	}
	t := outputTracer{found: found, byTransition: transitions(found), unknown: read.unknownCauses}
	// An output of a whole resource must be sensitive if one attribute is. Nothing of this tree is shown.
	before, after := f.change.Live.RevealWhole(), f.change.Desired.RevealWhole()
	if t.explains(a.TreeOfTwo(f.change, before, after)) {
		f.follow(t.sources...)
		return
	}
	// The expression may compute anything from what it reads, or may have been edited as well.
	for _, u := range read.known {
		if !u.node.Likeness.Alike(align.Edited) {
			f.follows = append(f.follows, u.finding)
		}
	}
	f.doubtful = len(f.follows) > 0
}

// transitions files each finding under its own change and that of its whole attribute.
func transitions(found []upstream) map[transition][]*finding {
	type attribute struct {
		change *model.Change
		name   string
	}
	index, wholes := map[transition][]*finding{}, map[attribute]transition{}
	of := func(values align.Triple) transition {
		return transition{values[align.Previous].Digest(), values[align.Desired].Digest()}
	}
	for _, u := range found {
		if u.Event() {
			continue
		}
		key := attribute{u.change, u.Path.Attribute()}
		if _, known := wholes[key]; !known {
			wholes[key] = of(align.ValuesOf(u.change).Get(key.name))
		}
		for _, t := range [...]transition{of(u.node.Values), wholes[key]} {
			index[t] = append(index[t], u.finding)
		}
	}
	return index
}

func (t *outputTracer) explains(n *align.Node) bool {
	before, after := n.Values[align.Live], n.Values[align.Desired]
	if !n.Differs[align.Planned] {
		return true
	}
	key := transition{before.Digest(), after.Digest()}
	if sources, known := t.byTransition[key]; known {
		t.sources, t.byTransition[key] = append(t.sources, sources...), nil
		return true
	}
	if len(n.Children) > 0 {
		return !n.IsDiff() && !slices.ContainsFunc(n.Children, func(child *align.Node) bool { return !t.explains(child) })
	}
	sources := t.unknown
	if after.HoldsUnknown() {
		t.unknown = sources[:min(len(sources), 1)] // the rest are noted once
	} else {
		sources = explaining(n, t.found)
	}
	t.sources = append(t.sources, sources...)
	return len(sources) > 0
}
