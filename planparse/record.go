package planparse

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/model"
)

// record is one entry of a list of changes, as the plan writes it. Its values
// stay text, because most records are no-ops whose values nobody needs.
type record struct {
	address, previousAddress  string
	provider, deposed, reason string
	mode                      tfjson.ResourceMode
	// These parts of the address are read only where there is no address.
	module, resourceType, name string
	index                      model.Value

	actions      tfjson.Actions
	importing    bool
	replacePaths model.Value
	// trigger is set for an action that a resource invokes.
	trigger model.Value
	texts
	// These two are set for a resource in state.
	stateAddress, dependsOn []byte
}

// texts is the JSON of a change's values and masks. What the plan leaves out is empty.
type texts struct {
	before, after, unknown, beforeMask, afterMask []byte
}

// clear keeps the buffers for the next record.
func (r *record) clear() {
	*r = record{
		actions: r.actions[:0],
		texts:   texts{r.before[:0], r.after[:0], r.unknown[:0], r.beforeMask[:0], r.afterMask[:0]},

		stateAddress: r.stateAddress[:0],
		dependsOn:    r.dependsOn[:0],
	}
}

// read takes the members of a resource's change, or those of an output's, which has no wrapping.
func (r *record) read(in *valueReader) {
	for key := range in.members() {
		switch string(key) {
		case "address":
			r.address = in.text()
		case "previous_address":
			r.previousAddress = in.text()
		case "mode", "module_address", "type", "name", "index":
			if r.address == "" {
				r.readAddressPart(in, key)
			}
		case "provider_name":
			r.provider = in.word()
		case "deposed":
			r.deposed = in.word()
		case "action_reason":
			r.reason = in.word()
		case "change":
			r.read(in)
		case "actions":
			for range in.items() {
				r.actions = append(r.actions, tfjson.Action(in.word()))
			}
		case "importing":
			r.importing = unmarshal[*tfjson.Importing](in.stream) != nil
		case "replace_paths":
			r.replacePaths = in.value()
		case "lifecycle_action_trigger":
			r.trigger = in.value()
		case "before":
			r.before = append(r.before[:0], in.raw()...)
		case "after", "config_values":
			r.after = append(r.after[:0], in.rawLike(r.before)...)
		case "after_unknown", "config_unknown":
			r.unknown = append(r.unknown[:0], in.raw()...)
		case "before_sensitive":
			r.beforeMask = append(r.beforeMask[:0], in.raw()...)
		case "after_sensitive", "config_sensitive":
			r.afterMask = append(r.afterMask[:0], in.rawLike(r.beforeMask)...)
		}
	}
}

func (r *record) readAddressPart(in *valueReader, key []byte) {
	switch string(key) {
	case "mode":
		r.mode = tfjson.ResourceMode(in.word())
	case "module_address":
		r.module = in.word()
	case "type":
		r.resourceType = in.word()
	case "name":
		r.name = in.word()
	case "index":
		r.index = in.value()
	}
}

// describe returns the resource's change without its values.
func (r *record) describe() (model.Change, error) {
	c := model.Change{
		Provider:     providerType(r.provider),
		Reason:       model.Reason(model.Printable(r.reason)),
		Deposed:      model.Printable(r.deposed),
		Importing:    r.importing,
		ReplacePaths: paths(r.replacePaths),
	}
	c.Action, c.Replacement = action(r.actions)
	var err error
	if c.Address, err = model.ParseAddress(r.fullAddress()); err != nil {
		return c, err
	}
	if c.Address.Mode() == model.Ephemeral {
		c.Action = model.NoOp // OpenTofu lists each one as opened, in every plan
	}
	if !r.trigger.Unset() {
		// An action whose trigger cannot be read is shown by itself.
		c.TriggeredBy, _ = model.ParseAddress(r.trigger.Get("triggering_resource_address").Reveal())
		c.TriggerEvent = model.Printable(r.trigger.Get("action_trigger_event").Reveal())
	}
	if from := r.previousAddress; from != "" && from != r.address {
		c.MovedFrom, err = model.ParseAddress(from)
	}
	return c, err
}

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// fullAddress puts the address together where the plan has none, as in the drift of Terraform 1.0.0.
func (r *record) fullAddress() string {
	if r.address != "" {
		return r.address
	}
	address := r.resourceType + "." + r.name
	if r.mode == tfjson.DataResourceMode {
		address = "data." + address
	}
	if r.module != "" {
		address = r.module + "." + address
	}
	if !r.index.Unset() {
		address += fmt.Sprintf("[%s]", templateEscaper.Replace(r.index.String()))
	}
	return address
}

// providerType reads registry.terraform.io/hashicorp/aws, or the older aws and aws.west.
func providerType(name string) string {
	name, _, _ = strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ".")
	return model.Printable(strings.TrimSuffix(name, `"]`))
}

func action(actions tfjson.Actions) (model.Action, model.Replacement) {
	switch {
	case actions.DestroyBeforeCreate():
		return model.Replace, model.DeleteThenCreate
	case actions.CreateBeforeDestroy():
		return model.Replace, model.CreateThenDelete
	case len(actions) == 1 && actions[0] != "":
		return model.Action(model.Printable(string(actions[0]))), 0
	}
	words := make([]string, len(actions))
	for i, action := range actions {
		words[i] = string(action)
	}
	joined := strings.Join(words, "+")
	if joined == "create+forget" || joined == "forget+create" {
		return model.Replace, model.CreateAndForget
	}
	return model.Action(cmp.Or(model.Printable(joined), "unspecified")), 0
}

func paths(list model.Value) (paths []model.Path) {
	for _, path := range list.Items() {
		var steps []model.Step
		for _, step := range path.Items() {
			if index, err := strconv.Atoi(step.Reveal()); err == nil && step.Kind() == model.Number {
				steps = append(steps, model.Step{Kind: model.IndexStep, Index: index})
			} else if step.Kind() == model.String {
				steps = append(steps, model.Step{Kind: model.FieldStep, Name: step.Reveal()})
			} else {
				break // an element of a set, given by its whole value
			}
		}
		paths = append(paths, model.NewPath(steps...))
	}
	return paths
}
