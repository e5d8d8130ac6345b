package planparse_test

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

func TestReadSchemas(t *testing.T) {
	schemas, err := planparse.ReadSchemas(strings.NewReader(`[command]terraform providers schema -json
		{"format_version":"1.0","provider_schemas":{"acme/t":{"data_source_schemas":{"t_data":{"block":{}}},"resource_schemas":{
			"t_future":{"block":{"attributes":{"x":{"type":"qubit"}}}},
			"t_thing":{"block":{
				"attributes":{
					"id":{"type":"string","computed":true},
					"input":{"type":"dynamic","required":true,"sensitive":true},
					"rules":{"type":["set",["object",{"ports":["list","number"]}]],"optional":true},
					"users":{"nested_type":{"nesting_mode":"map","attributes":{"id":{"type":"string","computed":true}}},"optional":true}},
				"block_types":{"disk":{"nesting_mode":"list","block":{}},"timeouts":{"nesting_mode":"single"}}}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	type fields = map[string]*model.Shape
	id := &model.Shape{Form: model.ScalarForm, Computed: true}
	holding := func(form model.Form, element *model.Shape) *model.Shape {
		return &model.Shape{Form: form, Settable: true, Element: element}
	}
	object := func(members fields) *model.Shape {
		return &model.Shape{Form: model.ObjectForm, Settable: true, Fields: members}
	}
	expect(t, schemas, model.Schemas{"data.t_data": object(fields{}), "t_thing": object(fields{
		"id":       id,
		"input":    {Form: model.DynamicForm, Settable: true, Required: true, Sensitive: true},
		"rules":    holding(model.SetForm, object(fields{"ports": holding(model.ListForm, holding(model.ScalarForm, nil))})),
		"users":    holding(model.MapForm, object(fields{"id": id})),
		"disk":     {Form: model.ListForm, Block: true, Settable: true, Element: object(fields{})},
		"timeouts": {Form: model.ObjectForm, Block: true, Settable: true, Fields: fields{}},
	})})
}

func TestWhatIsNotSchemas(t *testing.T) {
	for text, valid := range map[string]bool{
		`{"format_version":"1.0"}`:                       true,
		`{"format_version":"2.0","provider_schemas":{}}`: false,
		`{"format_version":"1.0","provider_schemas":{`:   false,
		smallPlan: false,
		"":        false,
	} {
		if _, err := planparse.ReadSchemas(strings.NewReader(text)); (err == nil) != valid {
			t.Errorf("%s gave the error %v", text, err)
		}
	}
}
