package origin

import (
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// The engines' reasons that are told apart here.
const (
	replaceByTriggers model.Reason = "replace_by_triggers"
	readConfigUnknown model.Reason = "read_because_config_unknown"
)

// repetitionReasons has those for a delete that count, for_each or enabled has brought about.
var repetitionReasons = []model.Reason{"delete_because_count_index", "delete_because_each_key", "delete_because_no_module", "delete_because_enabled_false"}

// reasonEvidence puts an engine's reason for an action into words.
var reasonEvidence = map[model.Reason]string{
	"replace_because_tainted":           "The resource is tainted, by the operator or by a create that failed part-way.",
	"replace_by_request":                "The plan was run with -replace for this resource.",
	replaceByTriggers:                   "Something in its replace_triggered_by changes.",
	"delete_because_no_resource_config": "Its block was removed from the configuration.",
	"delete_because_no_module":          "Its module instance is no longer in the configuration.",
	"delete_because_wrong_repetition":   "Its block now uses another of count, for_each and neither.",
	"delete_because_count_index":        "Its index is beyond the block's count.",
	"delete_because_each_key":           "Its key is no longer in the block's for_each.",
	"delete_because_no_move_target":     "It was moved to an address that the configuration does not have.",
	"delete_because_enabled_false":      "Its block is no longer enabled.",
	readConfigUnknown:                   "It is read during apply, because an argument is not known until then.",
	"read_because_dependency_pending":   "It is read during apply, because it depends on something that changes.",
}

// addEvent adds a finding about the whole object.
func (r *resource) addEvent(action model.Action, planned bool, v model.Verdict) *finding {
	f := r.newFinding(model.Path{}, align.ValuesOf(r.change), r.Shape(r.change))
	if len(r.events) > 0 {
		f.ID = r.SecondEventID(r.change, action)
	}
	f.Action, f.Planned, f.Source = action, planned, r.declaration(f.Address).Source
	if f.Address.Mode() == model.Output {
		f.setting = r.setting(f.Address, f.Path)
	}
	f.Verdict = v
	f.recall()
	f.decide(beforeTracing)
	r.events = append(r.events, f)
	return f
}

// addAction adds the event of a change that is not told attribute by attribute.
func (r *resource) addAction() {
	if v := r.actionVerdict(); v != noOpinion {
		r.addEvent(r.change.Action, r.change.Action != model.NoOp && r.change.Deferred == "", v)
	}
}

func (r *resource) actionVerdict() model.Verdict {
	change := r.change
	vanished := !change.Previous.Unset() && change.Live.Unset() && change.Address.Mode() == model.Managed
	hasVisibleAttributes := change.Previous.Kind() == model.Map && !change.Previous.Sensitive() && !change.Live.Sensitive()
	needsNoEvent := hasVisibleAttributes || change.Previous.Equal(change.Live)
	switch action := change.Action; {
	case change.Deferred != "":
		return uncertain(model.Edit, "The engine leaves this to a later plan ("+model.Printable(string(change.Deferred))+").")
	case strings.HasPrefix(string(change.Reason), "read_because_check_nested"):
		return noOpinion // every apply reads it again, and only its check block uses the answer
	case vanished && action == model.Create:
		return certain(model.Drift, "Deleted outside Terraform, as the provider sees it; the plan creates it again.")
	case vanished && action == model.NoOp:
		return certain(model.Drift, "Deleted outside Terraform; the plan does not create it again.")
	case action == model.NoOp && needsNoEvent:
		return noOpinion
	case action == model.NoOp:
		return certain(model.Drift, "Changed outside Terraform; the plan leaves it.")
	case action == model.Create:
		// State forgets an object that was deleted outside, but an empty one holds no drift.
		return certainIf(r.stateIsEmpty(), model.Edit, "The configuration has it, and state does not.")
	case action == model.Forget:
		return certain(model.Edit, "The configuration hands it over: it leaves state, and is not destroyed.")
	case action == model.Invoke:
		return certain(model.Edit, "The configuration or the command line triggers this action.")
	case change.Deposed != "":
		return certain(model.Edit, "An earlier replacement left this old resource behind.")
	case reasonEvidence[change.Reason] != "":
		return certainIf(action != model.Read, model.Edit, reasonEvidence[change.Reason])
	case action == model.Delete:
		return certain(model.Edit, "The plan destroys it, as under -destroy or when the configuration no longer has it.")
	case action == model.Read:
		return uncertain(model.Edit, "It is read during apply.")
	}
	return uncertain(model.Edit, "The engine plans to "+model.Printable(string(change.Action))+" it, and does not say why.")
}

// addStateEvents adds a move and an import, which can come with any action.
func (r *resource) addStateEvents() {
	if from := r.change.MovedFrom; !from.IsZero() && from != r.change.Address {
		r.addEvent(model.Move, true, certain(model.Edit, "The configuration moves it here from "+from.String()+"."))
	}
	if r.change.Importing {
		r.addEvent(model.Import, true, certain(model.Edit, "An import block brings the existing resource under management."))
	}
}

// addUnexplained adds the event of an update or replacement that no attribute accounts for.
func (r *resource) addUnexplained() *finding {
	change := r.change
	switch {
	case change.Action == model.Replace:
		return r.addEvent(change.Action, true, uncertain(model.Edit, "The provider asks for a replacement, and names no attribute that visibly forces it."))
	case len(change.SensitivityChanges) > 0:
		names := phrase.List(3, change.SensitivityChanges, model.Printable)
		return r.addEvent(change.Action, true, certain(model.Edit, "No value changes. Only the sensitivity of "+names+" does, which is noted in state."))
	case r.onlyFillsInAttributes():
		return r.addEvent(change.Action, true, uncertain(model.Normalization,
			"No argument changes; the provider computes attributes that state has no value for, as after an upgrade."))
	}
	return r.addEvent(change.Action, true, uncertain(model.Edit, "The provider plans an update, though no argument visibly differs."))
}

func (r *resource) addOutput() {
	evidence := "No resource's change explains the new value, so its expression or a variable has probably changed."
	switch r.change.Action {
	case model.NoOp:
		return
	case model.Create:
		evidence = "The configuration has this output, and state does not."
	case model.Delete:
		evidence = "The output was removed from the configuration, or is now null."
	}
	setting := r.setting(r.change.Address, model.Path{})
	// One that reads a resource may only be catching up with it, after a targeted apply.
	readsOnlyConfiguration := !setting.Partial && len(setting.Reads) == 0
	r.addEvent(r.change.Action, true, certainIf(readsOnlyConfiguration || r.change.Action != model.Update, model.Edit, evidence))
}
