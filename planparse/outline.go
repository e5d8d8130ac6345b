package planparse

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/model"
)

func (d *planReader) readConfiguration() {
	for key := range d.members() {
		if string(key) == "root_module" {
			d.plan.Outline = d.readModule(d.sensitiveOutputs)
		}
	}
}

// readModule also notes which of the module's outputs are sensitive.
func (d *planReader) readModule(sensitiveOutputs map[string]bool) *model.Outline {
	module := &model.Outline{
		Outputs:   map[string]model.Expression{},
		Calls:     map[string]model.OutlineCall{},
		Variables: map[string]model.OutlineVariable{},
	}
	for key := range d.members() {
		switch string(key) {
		case "resources":
			d.readEach(func() { module.Resources = append(module.Resources, outlineBlock(d.value())) })
		case "outputs":
			for _, entry := range d.value().Entries() {
				output := expression(entry.Value.Get("expression"))
				if isTrue(entry.Value.Get("sensitive")) {
					sensitiveOutputs[entry.Key], output.Constant = true, d.declareSecret(output.Constant)
				}
				module.Outputs[entry.Key] = output
			}
		case "variables":
			for _, entry := range d.value().Entries() {
				module.Variables[entry.Key] = d.outlineVariable(entry.Value)
			}
		case "module_calls":
			for key := range d.members() {
				name := string(key)
				module.Calls[name] = d.readCall()
			}
		}
	}
	return module
}

func (d *planReader) outlineVariable(v model.Value) model.OutlineVariable {
	variable := model.OutlineVariable{Default: v.Get("default"), Sensitive: isTrue(v.Get("sensitive")), Ephemeral: isTrue(v.Get("ephemeral"))}
	if variable.Sensitive {
		variable.Default = d.declareSecret(variable.Default)
	}
	return variable
}

func (d *planReader) readCall() model.OutlineCall {
	var fields []model.Entry
	module := new(model.Outline)
	for key := range d.members() {
		if name := d.intern(key); name == "module" {
			module = d.readModule(map[string]bool{})
		} else {
			fields = append(fields, model.Entry{Key: name, Value: d.value()})
		}
	}
	v := model.MapValue(fields...)
	call := model.OutlineCall{Source: v.Get("source").Reveal(), Arguments: arguments(v.Get("expressions")), Depends: depends(v), Module: module}
	for name, argument := range call.Arguments {
		if module.Variables[name].Sensitive {
			argument.Constant = d.declareSecret(argument.Constant)
			call.Arguments[name] = argument
		}
	}
	return call
}

func outlineBlock(v model.Value) model.OutlineBlock {
	block := model.Block{Type: v.Get("type").Reveal(), Name: v.Get("name").Reveal()}
	switch tfjson.ResourceMode(v.Get("mode").Reveal()) {
	case tfjson.DataResourceMode:
		block.Mode = model.Data
	case "ephemeral":
		block.Mode = model.Ephemeral
	}
	return model.OutlineBlock{Block: block, Arguments: arguments(v.Get("expressions")), Depends: depends(v)}
}

func depends(block model.Value) []string {
	return slices.Concat(
		stringsIn(block.Get("depends_on")),
		stringsIn(block.Get("count_expression").Get("references")),
		stringsIn(block.Get("for_each_expression").Get("references")),
	)
}

func arguments(block model.Value) map[string]model.Expression {
	arguments := make(map[string]model.Expression, block.Len())
	for _, entry := range block.Entries() {
		arguments[entry.Key] = expression(entry.Value)
	}
	return arguments
}

// expression reads an argument. A single nested block is an object as an
// expression is, and only its keys tell the two apart.
func expression(v model.Value) (e model.Expression) {
	switch {
	case v.Kind() == model.List:
		for _, block := range v.Items() {
			e.Blocks = append(e.Blocks, arguments(block))
		}
	case slices.ContainsFunc(v.Entries(), isArgument):
		e.Blocks = append(e.Blocks, arguments(v))
	default:
		e.Constant, e.References = v.Get("constant_value"), stringsIn(v.Get("references"))
	}
	return e
}

func isArgument(entry model.Entry) bool {
	if entry.Key == "references" {
		return entry.Value.Kind() == model.Map || entry.Value.Item(0).Kind() == model.Map
	}
	return entry.Key != "constant_value"
}

func stringsIn(list model.Value) (texts []string) {
	for _, item := range list.Items() {
		texts = append(texts, item.Reveal())
	}
	return texts
}
