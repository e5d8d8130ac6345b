package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// fromHeldOutputs settles an output that reads data sources, where their old answers do not explain its change.
func fromHeldOutputs(f *finding) model.Verdict {
	isOther := func(input model.InputRead) bool { return input.Kind != model.DataSource }
	if f.Certain || f.inputs == nil || slices.ContainsFunc(f.inputs.Inputs, isOther) {
		return noOpinion
	}
	recorded := f.resource.in.Baseline.RecallOutput(&f.Diff, f.inputs.Formula)
	switch {
	case recorded == baseline.Unedited:
		return by(model.ByBaseline, certain(model.Input, f.inputEvidence("the last apply held this output back")))
	case recorded == baseline.Edited:
		f.recorded, f.Hint = recorded, ""
		return by(model.ByBaseline, certain(model.Edit, "The expression has changed since the baseline was recorded."))
	case recorded != baseline.StaleUnedited || f.resource.configOnOldAnswers() == nil || f.Desired.HoldsUnknown():
		return noOpinion
	case f.inputs.answers.changed != nil && f.onOldAnswers().outcome != remains:
		return noOpinion
	}
	f.Hint = ""
	return by(model.ByBaseline, certain(model.Edit, "No new answer of "+f.Input.Source+" explains it, and none was held back, so it catches up with an earlier apply."))
}

// transition is a change from one value to another.
type transition struct{ from, to model.Digest }

// outputTracer accounts for an output's change, part by part, with the changes that it reads.
type outputTracer struct {
	known        []upstream
	byTransition map[transition]*passedOn
	// unknown lists what makes a part unknown.
	unknown []*finding

	causes []*finding
	// link is that of the part that fits least.
	link link
}

// passedOn is the findings that make one transition.
type passedOn struct {
	findings []*finding
	// names has those of the places that make it.
	names map[string]bool
	// real is set unless they are all normalization. noted is set once they are among the causes.
	real, noted bool
}

// traceOutput links an output to the diffs that it passes on.
func traceOutput(f *finding, read *reading) {
	if f.Action != model.Update || len(read.found) == 0 {
		return
	}
	t := outputTracer{known: read.known, byTransition: transitions(read.found), unknown: read.unknownCauses, link: exactLink}
	// An output of a whole resource must be sensitive if one attribute is. Nothing of this tree is shown.
	before, after := f.change.Live.RevealWhole(), f.change.Desired.RevealWhole()
	if t.explains(f.resource.TreeOfTwo(f.change, before, after)) {
		f.follows, f.link = t.causes, t.link
		return
	}
	// The expression may compute anything from what it reads.
	changed := filter(findingsOf(read.known), func(cause *finding) bool { return !cause.node.Likeness.Alike(align.Edited) })
	f.follows, f.link = slices.Concat(changed, read.unknownCauses), possibleLink
}

// transitions files each finding under its own change and that of its whole attribute.
func transitions(found []upstream) map[transition]*passedOn {
	type attribute struct {
		change *model.Change
		name   string
	}
	index, wholes := map[transition]*passedOn{}, map[attribute]transition{}
	of := func(values align.Triple) transition {
		return transition{values[align.Previous].Digest(), values[align.Desired].Digest()}
	}
	add := func(t transition, name string, f *finding) {
		if index[t] == nil {
			index[t] = &passedOn{names: map[string]bool{}}
		}
		p := index[t]
		p.findings, p.names[name], p.real = append(p.findings, f), true, p.real || !f.Noise()
	}
	for _, u := range found {
		if u.Event() {
			continue
		}
		key := attribute{u.change, u.Path.Attribute()}
		if _, known := wholes[key]; !known {
			wholes[key] = of(align.ValuesOf(u.change).Get(key.name))
		}
		add(of(u.node.Values), u.node.Last().Name, u.finding)
		add(wholes[key], key.name, u.finding)
	}
	return index
}

func (t *outputTracer) explains(n *align.Node) bool {
	before, after := n.Values[align.Live], n.Values[align.Desired]
	if !n.Differs[align.Planned] {
		return true
	}
	if p := t.byTransition[transition{before.Digest(), after.Digest()}]; p != nil {
		if !p.noted {
			t.causes, p.noted = append(t.causes, p.findings...), true
		}
		// Two values can both go from 1 to 2 by chance, unless one is the whole output or they have one name.
		byChance := p.real && len(n.Steps) > 0 && !p.names[n.Last().Name]
		if byChance || after.HoldsUnknown() {
			t.link = likelyLink
		}
		return true
	}
	if len(n.Children) > 0 {
		return !n.IsDiff() && !slices.ContainsFunc(n.Children, func(child *align.Node) bool { return !t.explains(child) })
	}
	causes := t.unknown
	if after.HoldsUnknown() {
		t.unknown = causes[:min(len(causes), 1)] // the rest are noted once
	} else {
		causes = explaining(n, t.known)
	}
	t.causes, t.link = append(t.causes, causes...), likelyLink
	return len(causes) > 0
}
