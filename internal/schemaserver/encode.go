package schemaserver

import (
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded message of tfplugin6.proto, whose field numbers these are. The generated code for it cannot be imported.
type message []byte

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) number(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) flag(field protowire.Number, value bool) message {
	return m.number(field, protowire.EncodeBool(value))
}

// named starts a message, or an entry of a map, whose first field is its name.
func named(name string) message { return message{}.bytes(1, []byte(name)) }

func (m message) typed(t cty.Type) message {
	text, _ := t.MarshalJSON() // it was read from JSON
	return m.bytes(2, text)
}

func providerSchema(p *tfjson.ProviderSchema) message {
	m := message{}.bytes(1, schema(p.ConfigSchema))
	for field, schemas := range map[protowire.Number]map[string]*tfjson.Schema{2: p.ResourceSchemas, 3: p.DataSourceSchemas, 8: p.EphemeralResourceSchemas} {
		for name, s := range schemas {
			m = m.bytes(field, named(name).bytes(2, schema(s)))
		}
	}
	for name, action := range p.ActionSchemas {
		m = m.bytes(11, named(name).bytes(2, message{}.bytes(1, schema(&tfjson.Schema{Block: action.Block}))))
	}
	return m
}

func schema(s *tfjson.Schema) message {
	if s == nil {
		s = &tfjson.Schema{}
	}
	return message{}.number(1, s.Version).bytes(2, block(s.Block))
}

var nestings = map[tfjson.SchemaNestingMode]uint64{
	tfjson.SchemaNestingModeSingle: 1, tfjson.SchemaNestingModeList: 2, tfjson.SchemaNestingModeSet: 3,
	tfjson.SchemaNestingModeMap: 4, tfjson.SchemaNestingModeGroup: 5,
}

func block(b *tfjson.SchemaBlock) message {
	if b == nil {
		return nil
	}
	m := attributes(2, b.Attributes)
	for name, nested := range b.NestedBlocks {
		m = m.bytes(3, named(name).bytes(2, block(nested.Block)).number(3, nestings[nested.NestingMode]).number(4, nested.MinItems).number(5, nested.MaxItems))
	}
	return m
}

func attributes(field protowire.Number, all map[string]*tfjson.SchemaAttribute) (m message) {
	for name, a := range all {
		attribute := named(name).flag(4, a.Required).flag(5, a.Optional).flag(6, a.Computed).flag(7, a.Sensitive).flag(11, a.WriteOnly)
		if nested := a.AttributeNestedType; nested != nil {
			attribute = attribute.bytes(10, attributes(1, nested.Attributes).number(3, nestings[nested.NestingMode]))
		} else {
			attribute = attribute.typed(a.AttributeType)
		}
		m = m.bytes(field, attribute)
	}
	return m
}

func identitySchemas(p *tfjson.ProviderSchema) (m message) {
	for name, s := range p.ResourceIdentitySchemas {
		identity := message{}.number(1, s.Version)
		for name, a := range s.Attributes {
			identity = identity.bytes(2, named(name).typed(a.IdentityType).flag(3, a.RequiredForImport).flag(4, a.OptionalForImport))
		}
		m = m.bytes(1, named(name).bytes(2, identity))
	}
	return m
}
