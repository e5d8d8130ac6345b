package planparse

import (
	"cmp"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/model"
)

var errNoSchemas = errors.New("these are not provider schemas in a known format; print them with `terraform providers schema -json`")

// ReadSchemas reads the output of `providers schema -json`. A resource type
// whose schema cannot be understood is left out.
func ReadSchemas(r io.Reader) (model.Schemas, error) {
	s, err := openText(r)
	if err != nil {
		return nil, err
	}
	for f := (finder{stream: s}); f.find(); {
		if schemas, ok := readSchemaDocument(s); ok && s.err == nil {
			return schemas, nil
		}
	}
	if s.err != nil {
		return nil, errors.Join(errNoSchemas, s.err)
	}
	return nil, errNoSchemas
}

func readSchemaDocument(s *stream) (schemas model.Schemas, ok bool) {
	var keys keySet
	var header tfjson.ProviderSchemas
	schemas = model.Schemas{}
	for key := range s.members() {
		switch keys.add(key); string(key) {
		case "format_version":
			header.FormatVersion = s.text()
		case "provider_schemas":
			for range s.members() {
				readProvider(s, schemas)
			}
		}
	}
	// With no provider, the engines print the version alone.
	isSchemas := keys.hasAny(schemasKey) || keys == versionKey
	return schemas, isSchemas && header.Validate() == nil
}

func readProvider(s *stream, schemas model.Schemas) {
	for key := range s.members() {
		prefix, isWanted := map[string]string{"resource_schemas": "", "data_source_schemas": "data."}[string(key)]
		if !isWanted {
			continue
		}
		for key := range s.members() {
			name := prefix + string(key)
			var schema tfjson.Schema
			if json.Unmarshal(s.raw(), &schema) == nil && schema.Block != nil {
				schemas[name] = blockShape(schema.Block)
			}
		}
	}
}

func blockShape(block *tfjson.SchemaBlock) *model.Shape {
	shape := objectShape(block.Attributes)
	for name, nested := range block.NestedBlocks {
		if nested != nil {
			field := nest(blockShape(cmp.Or(nested.Block, new(tfjson.SchemaBlock))), nested.NestingMode)
			field.Block, field.Lone = true, nested.MaxItems == 1
			shape.Fields[name] = field
		}
	}
	return shape
}

func objectShape(attributes map[string]*tfjson.SchemaAttribute) *model.Shape {
	shape := &model.Shape{Form: model.ObjectForm, Settable: true, Fields: make(map[string]*model.Shape, len(attributes))}
	for name, attribute := range attributes {
		if attribute != nil {
			shape.Fields[name] = attributeShape(attribute)
		}
	}
	return shape
}

func attributeShape(attribute *tfjson.SchemaAttribute) *model.Shape {
	flags := model.Shape{
		Settable: attribute.Required || attribute.Optional, Required: attribute.Required,
		Computed: attribute.Computed, Sensitive: attribute.Sensitive,
	}
	nested := attribute.AttributeNestedType
	if nested == nil {
		return typeShape(attribute.AttributeType, flags)
	}
	shape := nest(objectShape(nested.Attributes), nested.NestingMode)
	shape.Settable, shape.Required, shape.Computed, shape.Sensitive = flags.Settable, flags.Required, flags.Computed, flags.Sensitive
	return shape
}

var nestingForms = map[tfjson.SchemaNestingMode]model.Form{
	tfjson.SchemaNestingModeList: model.ListForm,
	tfjson.SchemaNestingModeSet:  model.SetForm,
	tfjson.SchemaNestingModeMap:  model.MapForm,
}

func nest(object *model.Shape, mode tfjson.SchemaNestingMode) *model.Shape {
	if form, many := nestingForms[mode]; many {
		return &model.Shape{Form: form, Settable: true, Element: object}
	}
	return object
}

// typeShape gives each level of a type the flags of its attribute.
func typeShape(t cty.Type, flags model.Shape) *model.Shape {
	shape := flags
	switch {
	case t.IsPrimitiveType():
		shape.Form = model.ScalarForm
	case t.IsObjectType():
		shape.Form, shape.Fields = model.ObjectForm, map[string]*model.Shape{}
		for name, field := range t.AttributeTypes() {
			shape.Fields[name] = typeShape(field, flags)
		}
	case t.IsMapType():
		shape.Form = model.MapForm
	case t.IsSetType():
		shape.Form = model.SetForm
	case t.IsListType() || t.IsTupleType():
		shape.Form = model.ListForm
	}
	if t.IsCollectionType() {
		shape.Element = typeShape(t.ElementType(), flags)
	}
	return &shape
}
