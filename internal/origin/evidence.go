package origin

import "github.com/tfsift/tfsift/model"

// sources lists the sources of evidence, weakest first. Each is asked in turn. It sees the
// verdict so far in the finding, and either returns a better one or noOpinion. None changes the finding.
//
// To add one, write its function in a file of its own, and give it a line here.
var sources = []source{
	{beforeTracing, attributes, fromValues},
	{beforeTracing, attributes, fromConfiguration},
	{beforeTracing, attributes, fromResponse},
	{beforeTracing, attributes, fromLostCopy},
	{beforeTracing, attributes, fromManagedChild},
	{beforeTracing, attributes, fromDefaults},
	{beforeTracing, attributes | creates, fromBaseline},
	{beforeTracing, creates, fromDeletedObject},
	{beforeTracing, otherEvents, fromUnrecordedObject},
	{beforeTracing, attributes | events, fromInputs},
	{beforeTracing, attributes | creates | otherEvents, fromUntracedRead},
	{beforeTracing, outputs, fromHeldOutputs},
	{beforeTracing, attributes, fromLineEndings},
	{beforeTracing, creates, fromClock},
	{beforeTracing, attributes, fromOtherManager},
	{beforeTracing, attributes, fromOverwrittenContent},
	{afterTracing, attributes, fromZeroValue},
	{afterTracing, attributes | outputs, fromBookkeeping},
	{afterTracing, attributes | outputs, fromExpression},
	{afterTracing, attributes | events, fromCauses},
	{afterTracing, attributes | events, fromHistory},
	{afterTracing, attributes, fromWrittenDefault},
	{afterTracing, attributes, fromMovedBlock},
}

type source struct {
	stage stage
	about subject
	ask   func(*finding) model.Verdict
}

// stage says when a source is asked.
type stage uint8

const (
	// beforeTracing is for what one resource shows. Tracing builds on these verdicts. Resources are asked about in parallel.
	beforeTracing stage = iota
	// afterTracing is once the diffs are linked, so that a source can pass knock-ons by.
	// Findings are asked about one at a time, each after those that it follows from.
	afterTracing
)

// subject is a set of the kinds of finding.
type subject uint8

const (
	attributes subject = 1 << iota // only these have a node
	creates
	outputs
	otherEvents

	events = creates | outputs | otherEvents
)

func (f *finding) subject() subject {
	switch {
	case f.node != nil:
		return attributes
	case f.Address.Mode() == model.Output:
		return outputs
	case f.Action == model.Create:
		return creates
	}
	return otherEvents
}

// decide gives f its verdict: that of the last source that has one, with the origins that it leaves open.
func (f *finding) decide(at stage) {
	subject := f.subject()
	for _, s := range sources {
		if s.stage != at || s.about&subject == 0 {
			continue
		}
		if v := s.ask(f); v != noOpinion {
			f.Verdict = v
		}
	}
	if at == afterTracing {
		f.Or, f.MayHideEdit = f.otherOrigins(), f.KnockOn() && f.unchecked
		f.AsksForLive = f.asksForLive()
	}
}

var noOpinion model.Verdict

func certain(origin model.Origin, evidence string) model.Verdict {
	return certainIf(true, origin, evidence)
}

func uncertain(origin model.Origin, evidence string) model.Verdict {
	return certainIf(false, origin, evidence)
}

func certainIf(proven bool, origin model.Origin, evidence string) model.Verdict {
	return model.Verdict{Origin: origin, Certain: proven, By: model.ByPlan, Evidence: evidence}
}

// by returns a verdict that rests on another source than the plan.
func by(source model.Source, v model.Verdict) model.Verdict {
	v.By = source
	return v
}

// because returns f's verdict with other evidence.
func (f *finding) because(evidence string) model.Verdict {
	return by(f.By, certainIf(f.Certain, f.Origin, evidence))
}
