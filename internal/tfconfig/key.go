package tfconfig

import "github.com/tfsift/tfsift/model"

// Key names a declaration within its module.
type Key struct {
	Kind KeyKind
	// Block has only a Name, unless the key is a resource's or an output's. Its Module is empty.
	Block model.Block
}

// KeyKind says what a [Key] names.
type KeyKind uint8

// The kinds of declaration.
const (
	BlockKey KeyKind = iota // a resource, data source or output
	LocalKey
	CallKey
	VariableKey
	ProviderKey // named as in aws or aws.west
	BuiltInKey  // what no block declares, such as path.module and each.key
)

// KeyOf returns the key of a resource, data source or output.
func KeyOf(b model.Block) Key {
	b.Module = ""
	return Key{BlockKey, b}
}

// Named returns the key of the declaration with that name.
func (k KeyKind) Named(name string) Key { return Key{k, model.Block{Name: name}} }

// kindsByPrefix has the words that start a reference to anything but a resource.
var kindsByPrefix = map[string]KeyKind{
	"var": VariableKey, "local": LocalKey, "module": CallKey,
	"each": BuiltInKey, "count": BuiltInKey, "self": BuiltInKey, "path": BuiltInKey, "terraform": BuiltInKey, "tofu": BuiltInKey,
}

// KeyIn returns what a reference names, and the steps that follow the name. For var.sizes["web"] those are var.sizes and ["web"].
func KeyIn(reference []model.Step) (key Key, rest []model.Step) {
	mode, hasMode := ResourceModes[reference[0].Name]
	switch kind, hasPrefix := kindsByPrefix[reference[0].Name]; {
	case hasMode && len(reference) >= 3:
		return KeyOf(model.Block{Mode: mode, Type: reference[1].Name, Name: reference[2].Name}), reference[3:]
	case hasMode || len(reference) < 2:
		return BuiltInKey.Named(""), nil
	case hasPrefix:
		return kind.Named(reference[1].Name), reference[2:]
	}
	return KeyOf(model.Block{Type: reference[0].Name, Name: reference[1].Name}), reference[2:]
}

// String returns the name as a reference writes it, such as var.size.
func (k Key) String() string {
	if k.Kind == BlockKey {
		return k.Block.String()
	}
	return [...]string{LocalKey: "local.", CallKey: "module.", VariableKey: "var.", ProviderKey: "provider.", BuiltInKey: ""}[k.Kind] + k.Block.Name
}

// Find returns the block that declares something, or nil. For a local value, that is its locals block.
func (c *Contents) Find(key Key) *Block {
	switch name := key.Block.Name; key.Kind {
	case LocalKey:
		return c.localsBlocks[name]
	case CallKey:
		return c.Calls[name]
	case VariableKey:
		return c.Variables[name]
	case ProviderKey:
		return c.Providers[name]
	default:
		return c.Blocks[key.Block]
	}
}
