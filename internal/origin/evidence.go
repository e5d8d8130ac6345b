package origin

import "github.com/tfsift/tfsift/model"

// sources lists the sources of evidence, weakest first. Each is asked in turn. It sees
// the verdict so far in the finding, and either overrules it or returns noOpinion.
//
// To add one, write its function in a file of its own, and give it a line here.
var sources = []source{
	{"the three values", beforeTracing, attributes, fromValues},
	{"the configuration", beforeTracing, attributes, fromConfiguration},
	{"the server's response", beforeTracing, attributes, fromResponse},
	{"a managed child", beforeTracing, attributes, fromManagedChild},
	{"defaults", beforeTracing, attributes, fromDefaults},
	{"the baseline", beforeTracing, attributes | creates, fromBaseline},
	{"the deleted object", beforeTracing, creates, fromDeletedObject},

	{"the provider's zero values", afterTracing, attributes, fromZeroValue},
	{"the server's bookkeeping", afterTracing, attributes | outputs, fromBookkeeping},
	{"its expression", afterTracing, attributes | outputs, fromExpression},
	{"git history", afterTracing, attributes | events, fromHistory},
	{"an outdated baseline", afterTracing, attributes | creates, fromOutdatedBaseline},
	{"its causes", afterTracing, attributes | events, fromCauses},
	{"its unknown value", afterTracing, attributes, fromUnknownValue},
}

// planItself is the first opinion on an event or an output, which no comparison of values is needed for.
const planItself = "the plan"

type source struct {
	name  string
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

var noOpinion model.Verdict

func certain(origin model.Origin, evidence string) model.Verdict {
	return certainIf(true, origin, evidence)
}

func uncertain(origin model.Origin, evidence string) model.Verdict {
	return certainIf(false, origin, evidence)
}

func certainIf(proven bool, origin model.Origin, evidence string) model.Verdict {
	return model.Verdict{Origin: origin, Certain: proven, Evidence: evidence}
}

// because returns f's verdict with other evidence.
func (f *finding) because(evidence string) model.Verdict {
	return certainIf(f.Certain, f.Origin, evidence)
}

// weigh asks the sources of one stage about f.
func (f *finding) weigh(at stage) {
	subject := f.subject()
	for _, s := range sources {
		if s.stage == at && s.about&subject != 0 {
			f.note(s.name, s.ask(f))
		}
	}
	if at == afterTracing {
		f.markUnconfirmed()
	}
}

// note is the only place that sets a verdict.
func (f *finding) note(source string, v model.Verdict) {
	if v != noOpinion && v != f.because(f.Evidence) {
		f.Origin, f.Certain, f.Evidence = v.Origin, v.Certain, v.Evidence
		f.Trail = append(f.Trail, model.Opinion{Source: source, Verdict: v})
	}
}
