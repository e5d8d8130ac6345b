package origin

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// An expression that reads an input gives a new value either because it was edited, or because the input has changed.
// The baseline tells which by how the expression was written, and a saved plan by the old answers of its data sources.

// inputFacts is what is known about an expression that reads an input.
type inputFacts struct {
	*model.Formula
	// hasOtherParts is set where the formula also covers values beside this one, as that of a list does.
	hasOtherParts bool
	recorded      baseline.Fact
	// held is set where the last apply held a changed input back here, and heldSame where that gave this very value.
	held, heldSame bool
	answers        answerFacts
}

// inputChangedToo reports whether a new answer waits to be applied, whatever was edited.
func (facts *inputFacts) inputChangedToo() bool { return facts.held || facts.answers.anyMoved }

// readInputs notes what is known of the inputs behind a diff that looks like an edit.
func (f *finding) readInputs() {
	if !f.Planned || !f.mayFollowInput() {
		return
	}
	r := f.resource
	formula, below := model.FormulaAt(r.formulas(), f.Path)
	if formula == nil {
		return
	}
	facts := &inputFacts{Formula: formula, hasOtherParts: below > 0 || f.Event(), recorded: r.record.RecallFormula(&f.Diff, formula)}
	if f.isNewObject() && !r.record.HasFormulaOfKeys() {
		facts.recorded = r.in.Baseline.RecallKeys(r.instancesInState()[f.Address.Block()], formula)
	}
	facts.held, facts.heldSame = r.record.HeldBack(&f.Diff)
	facts.answers = f.readAnswers(formula)
	if f.isOwnPartFixed(facts) && facts.recorded != baseline.Unedited && !facts.answers.moved && !facts.heldSame {
		return
	}
	f.inputs, f.Input = facts, f.changedInput(facts)
}

func (f *finding) mayFollowInput() bool {
	switch {
	case f.node != nil:
		unknownOverDrift := f.Origin == model.Drift && f.Desired.HoldsUnknown()
		looksEdited := f.Origin.IsEdit() || unknownOverDrift
		return looksEdited && !f.computed() && !f.change.Importing && f.recorded != baseline.MaybeFailed
	case f.Address.Mode() == model.Output:
		return f.Action == model.Update
	}
	return f.mayFollowKeys()
}

// mayFollowKeys reports whether an event may come from a new value of count or for_each.
func (f *finding) mayFollowKeys() bool {
	if f.Action == model.Delete {
		return slices.Contains(repetitionReasons, f.change.Reason)
	}
	return f.isNewObject() && f.Origin == model.Edit && !f.resource.stateIsEmpty()
}

// isOwnPartFixed reports whether f is a part of a list or document in which only other parts read a data source.
func (f *finding) isOwnPartFixed(facts *inputFacts) bool {
	readsOnlyData := !slices.ContainsFunc(facts.Inputs, func(input model.InputRead) bool { return input.Kind != model.DataSource })
	readsData := slices.ContainsFunc(f.setting.Reads, func(read model.Reference) bool { return read.Block.Mode == model.Data })
	isInPlace := f.node != nil && !f.Live.Unset() && !f.Desired.Unset()
	return facts.hasOtherParts && isInPlace && readsOnlyData && !readsData && !f.setting.Partial
}

// changedInput names the input that has most likely changed.
func (f *finding) changedInput(facts *inputFacts) *model.ChangedInput {
	if facts.answers.changed != nil {
		return facts.answers.changed
	}
	first := facts.Inputs[0]
	for _, input := range facts.Inputs {
		makesItUnknown := input.Kind == model.Function && f.Desired.HoldsUnknown()
		isMachine := input.Kind == model.Machine && first.Kind != model.Function
		showsInValue := input.Kind == model.DataSource && first.Kind == model.DataSource && f.showsAnswer(input)
		if makesItUnknown || isMachine || showsInValue {
			first = input
		}
	}
	return &model.ChangedInput{Kind: first.Kind, Source: model.Printable(first.Source)}
}

// fromInputs tells a changed input from an edit.
func fromInputs(f *finding) model.Verdict {
	if f.readInputs(); f.inputs == nil {
		return noOpinion
	}
	facts := f.inputs
	isOwnPartEdited := facts.recorded == baseline.Edited && !facts.hasOtherParts
	switch {
	case facts.recorded == baseline.Unedited:
		return by(model.ByBaseline, certain(model.Input, f.inputEvidence("the baseline shows that the configuration is unedited")))
	case facts.heldSame && facts.hasOtherParts && facts.answers.sameArguments:
		return by(model.ByBaseline, certain(model.Input, f.inputEvidence("the last apply held this same value back")))
	case facts.answers.moved && !isOwnPartEdited:
		return certain(model.Input, f.inputEvidence("the old answer gives the old value"))
	case facts.answers.edited != "" && !f.editMayLieBeside():
		return certain(f.editOrigin(), "The arguments of "+facts.answers.edited+" have changed, and with them its answer.")
	case facts.recorded == baseline.Edited:
		return by(model.ByBaseline, f.editBesideInput())
	case facts.recorded == baseline.StaleUnedited && f.recorded != baseline.StaleUnedited:
		return by(model.ByBaseline, uncertain(model.Input, f.inputEvidence("the configuration is as the baseline recorded it, but state has changed since")))
	case f.Input.Kind == model.Function && f.Desired.HoldsUnknown():
		return uncertain(model.Input, f.inputEvidence("nothing shows whether the expression was edited too"))
	}
	f.Hint = "It reads " + f.Input.Source + ", which may have changed with no edit."
	if f.Certain {
		return uncertain(f.Origin, "The configuration gives another value than it did at the last apply.")
	}
	return noOpinion
}

func (f *finding) editOrigin() model.Origin {
	if f.overwritesOutsideChange() {
		return model.Conflict
	}
	return model.Edit
}

// overwritesOutsideChange is false where the live value is the one that was asked for, whatever state has.
func (f *finding) overwritesOutsideChange() bool {
	differsFromAsked := f.changedOutside() || f.recorded == baseline.EditedAgain
	return differsFromAsked && !f.resource.record.HasAsked(&f.Diff)
}

// editBesideInput is for an edited expression. If its input has changed too, the edit alone may not destroy anything.
func (f *finding) editBesideInput() model.Verdict {
	const edited = "The expression has changed since the baseline was recorded"
	if f.editMayLieBeside() {
		return uncertain(f.editOrigin(), edited+", but this part of it may only have a new answer of "+f.Input.Source+".")
	}
	if !f.inputs.inputChangedToo() {
		return certain(f.editOrigin(), edited+".")
	}
	destroys := f.Action == model.Delete || slices.ContainsFunc(f.change.ReplacePaths, func(path model.Path) bool { return path.Attribute() == f.Path.Attribute() })
	wasHeldAlready := f.Event() && f.inputs.held
	return certainIf(!destroys && !wasHeldAlready, f.editOrigin(), edited+", and "+f.Input.Source+" has a new answer too.")
}

// editMayLieBeside reports whether f is one part of a list or document whose edit may concern only other parts.
func (f *finding) editMayLieBeside() bool {
	switch {
	case f.node == nil || !f.inputs.hasOtherParts || f.Input.Kind != model.DataSource || f.Desired.HoldsUnknown():
		return false
	case !f.Desired.Unset() && f.needsNoAnswer():
		return false
	case f.resource.configOnOldAnswers() == nil:
		return true
	}
	onlyAnswersMayDiffer := f.onOldAnswers().outcome == undecided || f.oldAnswersExplain()
	hasNewAnswer := f.inputs.inputChangedToo() && onlyAnswersMayDiffer
	return hasNewAnswer || slices.ContainsFunc(f.inputs.Inputs, f.mayHaveRefreshedAnswer)
}

func (f *finding) inputEvidence(proof string) string {
	const width = 40
	input := f.Input
	what := map[model.InputKind]string{
		model.DataSource: " has a new answer", model.Function: " gives another value in every run", model.Machine: " is different on this machine",
	}[input.Kind]
	if !input.Old.Unset() || !input.New.Unset() {
		what += ", " + input.Old.Brief(width) + " → " + input.New.Brief(width)
	}
	if f.overwritesOutsideChange() {
		what += ", which overwrites a change that was made outside Terraform"
	}
	return input.Source + what + "; " + proof + "."
}

// fromLineEndings is for a text that differs in nothing else. Only git can show that somebody meant it.
func fromLineEndings(f *finding) model.Verdict {
	isSaved := f.Origin == model.Drift && f.recorded.IsUnedited()
	differsFromState := f.Origin == model.Edit || isSaved
	if f.setting.Presence != model.Written || !f.Planned || f.changedOutside() || f.inputs != nil || !differsFromState || !f.differsInLineEndings() {
		return noOpinion
	}
	f.Input = &model.ChangedInput{Kind: model.Machine, Source: "line endings"}
	if held, _ := f.resource.record.HeldBack(&f.Diff); held || isSaved {
		return by(model.ByBaseline, certain(model.Input, "Only the line endings differ, and the baseline shows that this is no edit."))
	}
	return uncertain(model.Input, "Only the line endings differ, as they do between checkouts on Windows and elsewhere.")
}

// differsInLineEndings reports whether other line endings would give the value in state: in the
// text itself, or in a file that is hashed or encoded, as by filemd5() or base64encode(templatefile()).
func (f *finding) differsInLineEndings() bool {
	previous, desired := f.Previous.Reveal(), f.Desired.Reveal()
	if previous == desired || f.Previous.Kind() != model.String {
		return false
	}
	if strings.ReplaceAll(previous, "\r\n", "\n") == strings.ReplaceAll(desired, "\r\n", "\n") {
		return true
	}
	other := f.resource.configOnOtherEndings()
	return other != nil && f.setting.Value.Reveal() == desired && other.Setting(f.Address, f.Path).Value.Reveal() == previous
}

func (r *resource) formulas() []model.Formula {
	if r.formulaList == nil {
		r.formulaList = new([]model.Formula)
		if r.in.Config != nil {
			*r.formulaList = r.in.Config.Formulas(r.change.Address)
		}
	}
	return *r.formulaList
}

// instancesInState returns one for each block.
func (in Input) instancesInState() map[model.Block]model.Address {
	found := map[model.Block]model.Address{}
	for _, change := range in.Plan.Changes {
		if !change.Previous.Unset() {
			found[change.Address.Block()] = change.Address
		}
	}
	for _, address := range in.Plan.Unchanged {
		found[address.Block()] = address
	}
	return found
}
