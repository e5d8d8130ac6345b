package origin

import "github.com/tfsift/tfsift/model"

// maxQuotedLen is the longest value that a sentence quotes.
const maxQuotedLen = 100

// suggestFix says how to end a normalization for good.
func (f *finding) suggestFix() {
	if f.Origin != model.Normalization {
		return
	}
	place, spelling := f.Path.String(), f.Live.Brief(maxQuotedLen+1)
	assignment := spelling + " for " + place
	if step := f.node.Last(); step.Kind == model.FieldStep && !step.InDocument {
		assignment = model.AttributePath(step.Name).String() + " = " + spelling
	}
	switch {
	case !f.Planned && f.Live.Empty() && !f.Live.Unset() && !f.Sensitive():
		f.Fix = "Write " + assignment + " in the configuration, or let any apply store it for this one object."
	case !f.Planned:
		f.Fix = "Any apply, also with -refresh-only, stores the new spelling."
	case f.Live.Unset():
		f.Fix = "Leave " + place + " out of the configuration, as the provider does not store it."
	case f.Live.HoldsSecret() || len(spelling) > maxQuotedLen:
		f.Fix = "Write " + place + " as the provider stores it, which is the live value."
	default:
		f.Fix = "Write " + assignment + ", as the provider stores it."
	}
}
