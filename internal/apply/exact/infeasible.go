package exact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// impossibleMix is a mix of decisions that no plan can express.
type impossibleMix struct {
	Ignored, Applied []*model.Diff
	// Why completes "because".
	Why string
}

// Infeasible is the error of decisions that cannot be carried out.
type Infeasible []impossibleMix

func (mixes Infeasible) Error() string {
	var text strings.Builder
	text.WriteString("these decisions cannot be carried out, so nothing was applied:")
	for _, mix := range mixes {
		if len(mix.Applied) == 0 {
			fmt.Fprintf(&text, "\n  %s cannot be ignored, because %s.", names(mix.Ignored), mix.Why)
		} else {
			fmt.Fprintf(&text, "\n  %s (ignored) cannot be kept apart from %s (accepted), because %s. Accept both, or ignore both.",
				names(mix.Ignored), names(mix.Applied), mix.Why)
		}
	}
	if slices.ContainsFunc(mixes, func(mix impossibleMix) bool { return event(mix.Ignored, model.Move) != nil }) {
		text.WriteString("\nA move changes only an address in state; --accept action:move accepts them all.")
	}
	return text.String()
}

// Name returns a diff's address with its path or its event.
func Name(d *model.Diff) string {
	name := strings.TrimSuffix(string(d.ID), ":")
	if d.Event() && !strings.HasSuffix(name, ")") {
		name += " (" + string(d.Action) + ")"
	}
	return name
}

// names lists a few diffs, and leaves knock-ons out where there are others.
func names(diffs []*model.Diff) string {
	const most = 4
	if own := slices.DeleteFunc(slices.Clone(diffs), (*model.Diff).KnockOn); len(own) > 0 {
		diffs = own
	}
	return phrase.List(most, diffs, Name)
}

// checkLeftOut finds the accepted diffs of instances that must be left out of the plan.
func (r *recipe) checkLeftOut(resources []*object) {
	for _, o := range resources {
		out := r.leftOut[o.Address]
		if out == nil {
			continue
		}
		if own := slices.DeleteFunc(slices.Clone(o.applied), r.follows); len(own) > 0 {
			r.infeasible = append(r.infeasible, impossibleMix{out.ignored, own, "the first can only be ignored by leaving the whole instance out"})
		}
	}
}

// cancelMoves leaves objects at their old addresses. The configuration then lacks them, so nothing that depends on one can be planned.
func (r *recipe) cancelMoves(resources []*object) {
	neededBy := r.graph.upstream(blocksOf(r.wanted()))
	byBlock := map[model.Block]*object{}
	for _, o := range resources {
		if o.applies() {
			byBlock[o.block] = o
		}
	}
	for _, o := range resources {
		move := event(o.ignored, model.Move)
		if move == nil {
			continue
		}
		r.overrides.Unmoved = append(r.overrides.Unmoved, o.MovedFrom)
		if dependent := byBlock[neededBy[o.block]]; dependent != nil {
			r.infeasible = append(r.infeasible, impossibleMix{[]*model.Diff{move}, dependent.applied, "that depends on the resource at its new address"})
		}
	}
}

// Unmovable returns the error of a move that no moved block asks for.
func (s *Selection) Unmovable(from model.Address) Infeasible {
	o := s.objects[slices.IndexFunc(s.objects, func(o *object) bool { return o.MovedFrom == from })]
	return Infeasible{{Ignored: []*model.Diff{event(o.ignored, model.Move)}, Why: "Terraform makes this move in any plan"}}
}

// follows reports whether d is a knock-on of something in its own resource.
func (s *Selection) follows(d *model.Diff) bool {
	return slices.ContainsFunc(d.CausedBy, func(id model.DiffID) bool { return s.byID[id] != nil && s.byID[id].Address == d.Address })
}

// Unpinnable returns the error of a pin that cannot be written.
func (s *Selection) Unpinnable(pin model.Pin, why string) Infeasible {
	o := s.byKey[objectKey{address: pin.Address}]
	elsewhere := func(d *model.Diff) bool { return d.Path.Attribute() != pin.Attribute }
	return Infeasible{{slices.DeleteFunc(slices.Clone(o.ignored), elsewhere), slices.DeleteFunc(slices.Clone(o.applied), elsewhere), why}}
}

// Cautions returns sentences on decisions that do not do what they seem to.
func (s *Selection) Cautions(choices model.Choices) []string {
	var notes []string
	for _, o := range s.objects {
		if d := event(o.ignored, model.Replace); d != nil && o.Reason == byTriggers && !s.goesAway(d) {
			notes = append(notes, fmt.Sprintf("%s is not replaced, and the change that triggers that will not do so again. "+
				"To replace it later, use -replace.", o.Address))
		}
		for _, d := range o.ignored {
			comesWithOtherChange := o.applies() && s.providerDerives(d)
			if choices[d.ID].Decision != model.Accept || !s.goesAway(d) || comesWithOtherChange {
				continue
			}
			causes := make([]*model.Diff, len(d.CausedBy))
			for i, id := range d.CausedBy {
				causes[i] = s.byID[id]
			}
			notes = append(notes, fmt.Sprintf("%s is not applied: it only follows from %s, which is ignored. Accept the cause to apply both.",
				Name(d), names(causes)))
		}
	}
	return notes
}
