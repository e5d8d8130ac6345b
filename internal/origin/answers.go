package origin

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// answerFacts is what the old answers in a saved plan show about one diff.
type answerFacts struct {
	// changed is a data source that has another answer, if any.
	changed *model.ChangedInput
	// anyMoved is set where one has another answer to the same arguments.
	anyMoved bool
	// sameArguments is set where each data source is asked what it was asked before.
	sameArguments bool
	// Where the old answers explain the value, either moved is set, or edited names a data source whose arguments were edited.
	moved  bool
	edited string
}

// oldAnswers has the plan's objects, with each data source as it was before. One that reads files stays as it is, since those are the operator's.
type oldAnswers struct {
	now model.Objects
	old map[model.Address]model.Value
}

func (a oldAnswers) Object(address model.Address) model.Value {
	if address.Mode() != model.Data || tfconfig.NatureOf(address.Type()) == tfconfig.ReadsFiles {
		return a.now.Object(address)
	}
	return a.old[address]
}

// configOnOldAnswers returns nil where the plan does not have them.
func (in Input) configOnOldAnswers() model.Config {
	if in.OldAnswers == nil || in.Config == nil || in.Plan.Objects == nil || len(in.OldAnswers()) == 0 {
		return nil
	}
	return in.Config.OnAnswers(oldAnswers{in.Plan.Objects, in.OldAnswers()})
}

// configOnNoAnswers returns the configuration with each data source unknown.
func (in Input) configOnNoAnswers() model.Config {
	return in.Config.OnAnswers(oldAnswers{now: in.Plan.Objects})
}

// needsNoAnswer reports whether the expression gives f's desired value whatever the data sources answer.
func (f *finding) needsNoAnswer() bool {
	return f.resource.in.Plan.Objects != nil && f.compareWith(noAnswersValue, align.Desired, f.evaluatedOn(f.resource.configOnNoAnswers())).outcome == vanishes
}

func (f *finding) readAnswers(formula *model.Formula) (facts answerFacts) {
	r := f.resource
	readsData := slices.ContainsFunc(formula.Inputs, func(input model.InputRead) bool { return input.Kind == model.DataSource })
	if facts.sameArguments = !formula.Partial; !readsData {
		return facts
	}
	if r.configOnOldAnswers() == nil {
		return answerFacts{}
	}
	for _, input := range formula.Inputs {
		for _, address := range r.in.Plan.DataInstances(input.Answer) {
			f.compareAnswers(&facts, input, address)
		}
	}
	if facts.changed == nil || !f.oldAnswersExplain() {
		facts.edited = ""
		return facts
	}
	facts.moved = facts.sameArguments
	return facts
}

// compareAnswers adds what one instance of a data source shows.
func (f *finding) compareAnswers(facts *answerFacts, input model.InputRead, address model.Address) {
	r := f.resource
	old, now := r.in.OldAnswers()[address], r.in.Plan.Objects.Object(address)
	if old.Unset() || now.Unset() {
		facts.sameArguments = false
		return
	}
	arguments := r.argumentsOf(address, old, now)
	facts.sameArguments = facts.sameArguments && arguments == vanishes
	if old, now = old.At(input.Answer.Path.Steps()...), now.At(input.Answer.Path.Steps()...); old.Equal(now) {
		return
	}
	if arguments == remains {
		facts.edited = address.String()
	}
	isFirstMoved := arguments == vanishes && !facts.anyMoved
	if facts.changed == nil || isFirstMoved {
		facts.changed, facts.anyMoved = f.describeAnswer(input, old, now), isFirstMoved
	}
}

// oldAnswersExplain reports whether the old answers give what state has, or what the last apply asked for or held back.
func (f *finding) oldAnswersExplain() bool {
	r := f.resource
	if f.Event() {
		inState := map[model.Action]model.Presence{model.Create: model.NotWritten, model.Delete: model.Written}
		return r.configOnOldAnswers().Has(f.Address) == inState[f.Action]
	}
	old := f.onOldAnswers()
	if old.outcome == vanishes && f.changedOutside() {
		return !f.recallStored().IsEdited() // state may have an edit that failed
	}
	if old.outcome != remains || old.place == nil || f.node == nil {
		return old.outcome == vanishes
	}
	_, wasHeldBack := r.record.HeldBack(f.asIf(old))
	return wasHeldBack || f.recallAlone(old).IsUnedited()
}

// lagsBehindOldAnswers reports whether state has an answer that never reached f, as after an apply that failed half way.
func (f *finding) lagsBehindOldAnswers() bool {
	return f.resource.configOnOldAnswers() != nil && f.onOldAnswers().outcome == remains
}

// hasOldAnswer reports whether f is known to hold no outside change, be it new or saved. An output never does.
func (f *finding) hasOldAnswer() bool {
	return f.subject() == outputs || !f.changedOutside() && f.onOldAnswers().outcome == vanishes
}

// onOldAnswers returns the diff of an attribute or an output as it would be with the old answers.
func (f *finding) onOldAnswers() isolated {
	return f.compareWith(oldAnswersValue, align.Previous, f.evaluatedOn(f.resource.configOnOldAnswers()))
}

// argumentsOf says whether the change of a data source's arguments vanishes with the old answers of those that they read.
func (c *Classifier) argumentsOf(address model.Address, old, now model.Value) (found outcome) {
	shape := c.in.Schemas["data."+address.Type()]
	for _, attribute := range now.Entries() {
		was := old.Get(attribute.Key)
		if was.EqualOrBothEmpty(attribute.Value) {
			continue
		}
		setting := c.configOnOldAnswers().Setting(address, model.AttributePath(attribute.Key))
		field := shape.Member(model.Step{Name: attribute.Key})
		switch {
		case setting.Presence == model.NotWritten:
			found = max(found, unwrittenChange(field, attribute))
		case setting.Value.HoldsUnknown():
			found = max(found, undecided)
		case len(setting.Reads) == 0:
			found = max(found, writtenChange(field))
		case !gives(setting.Value, was, field):
			found = max(found, undecided)
		}
	}
	return found
}

// writtenChange is for an argument that reads nothing. A provider may add to one that it also computes.
func writtenChange(field *model.Shape) outcome {
	if field != nil && field.Computed && field.Form != model.ScalarForm {
		return undecided
	}
	return remains
}

// unwrittenChange is for a part of the answer, unless it is an argument that an edit has removed.
func unwrittenChange(field *model.Shape, now model.Entry) outcome {
	switch {
	case now.Key == "id", field != nil && !field.Settable && !field.Block, field == nil && !now.Value.Empty():
		return vanishes
	case field != nil && !field.Computed:
		return remains
	}
	return undecided
}

// gives reports whether a written value is the stored one, but for types, the order of a set, and what is left blank.
func gives(written, stored model.Value, shape *model.Shape) bool {
	switch {
	case written.Kind() == model.Map && stored.Kind() == model.Map:
		return !slices.ContainsFunc(slices.Concat(written.Entries(), stored.Entries()), func(e model.Entry) bool {
			return !gives(written.Get(e.Key), stored.Get(e.Key), shape.Member(model.Step{Name: e.Key}))
		})
	case written.Kind() == model.List && written.Len() == stored.Len():
		for i, item := range stored.Items() {
			candidates := written.Items()
			if !shape.Is(model.SetForm) {
				candidates = candidates[i : i+1]
			}
			isItem := func(other model.Value) bool {
				return gives(other, item, shape.Member(model.Step{Kind: model.IndexStep}))
			}
			if !slices.ContainsFunc(candidates, isItem) {
				return false
			}
		}
		return true
	}
	return align.AsString(written).EqualOrBothEmpty(align.AsString(stored))
}

// describeAnswer leaves the answers out where either may be a secret. Whatever is only hashed may well be one.
func (f *finding) describeAnswer(input model.InputRead, old, now model.Value) *model.ChangedInput {
	changed := &model.ChangedInput{Kind: model.DataSource, Source: model.Printable(input.Source)}
	steps := input.Answer.Path.Steps()
	answerIsVisible := f.Event() || showsIn(f.Desired, now)
	if len(steps) == 0 || f.Sensitive() || f.Desired.HoldsUnknown() || !answerIsVisible {
		return changed
	}
	mark := func(v model.Value) model.Value {
		return credential.Mark(steps[len(steps)-1].Name, f.resource.in.Plan.Secrets.Mark(v))
	}
	old, now = mark(old), mark(now)
	whole := f.resource.in.Plan.Objects.Object(input.Answer.Instance).Get(steps[0].Name)
	if !slices.ContainsFunc([]model.Value{old, now, whole}, func(v model.Value) bool { return v.HoldsSecret() || v.HoldsCredential() }) {
		changed.Old, changed.New = old, now
	}
	return changed
}

// showsAnswer reports whether the desired value has a data source's present answer in it, and state does not.
func (f *finding) showsAnswer(input model.InputRead) bool {
	answer := f.resource.in.Plan.Answer(input)
	return answer.Scalar() && showsIn(f.Desired, answer) && !showsIn(f.Previous, answer)
}

// mayHaveRefreshedAnswer reports whether f may only follow an answer that state has already. A plain refresh stores a new answer and applies nothing.
func (f *finding) mayHaveRefreshedAnswer(input model.InputRead) bool {
	in, inState := f.resource.in, *f.resource.in.Plan
	inState.Objects = oldAnswers{in.Plan.Objects, in.OldAnswers()}
	answer, nature := in.Plan.Answer(input), tfconfig.NatureOf(input.Answer.Block.Type)
	looksUp := input.Kind == model.DataSource && nature != tfconfig.Renders && nature != tfconfig.ReadsFiles
	isInState := !answer.Empty() && answer.Equal(inState.Answer(input))
	showsBeside := slices.ContainsFunc(f.attributeOf(f.change.Previous).Members(), answer.Equal)
	wasApplied := showsIn(f.Previous, answer) || showsBeside || in.Baseline.HasApplied(input, answer)
	if !looksUp || !isInState || f.Previous.Empty() || wasApplied {
		return false
	}
	// Where the value only hashes or encodes the answer, nothing in it tells an edit.
	before, after, isVisible := strings.Cut(f.Desired.Reveal(), answer.Reveal())
	isSameAround := strings.HasPrefix(f.Previous.Reveal(), before) && strings.HasSuffix(f.Previous.Reveal(), after)
	return !isVisible || isSameAround
}

// showsIn reports whether a value is an answer, has it in its text, or is one of its items.
func showsIn(v, answer model.Value) bool {
	isInText := answer.Scalar() && strings.Contains(v.Reveal(), answer.Reveal())
	isRemovedItem := answer.Collection() && v.Unset()
	return isInText || v.Equal(answer) || isRemovedItem || slices.ContainsFunc(answer.Items(), v.Equal)
}

// looksUpSomethingElse reports whether a data source whose read is deferred has an edited argument: on the previous state, it is not the old one.
func (f *finding) looksUpSomethingElse() bool {
	r := f.resource
	if f.inputs == nil || r.configOnOldAnswers() == nil || r.configBefore() == nil {
		return false
	}
	readsData := func(read model.Reference) bool { return read.Block.Mode == model.Data }
	for _, input := range f.inputs.Inputs {
		for _, address := range r.in.Plan.DataInstances(input.Answer) {
			isEdited := func(argument model.Entry) bool {
				now := r.configBefore().Setting(address, model.AttributePath(argument.Key))
				return now.Value.Scalar() && !slices.ContainsFunc(now.Reads, readsData) && !align.AsString(now.Value).Equal(align.AsString(argument.Value))
			}
			if slices.ContainsFunc(r.in.OldAnswers()[address].Entries(), isEdited) {
				return true
			}
		}
	}
	return false
}
