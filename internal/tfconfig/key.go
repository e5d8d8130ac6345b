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
)

// KeyOf returns the key of a resource, data source or output.
func KeyOf(b model.Block) Key {
	b.Module = ""
	return Key{BlockKey, b}
}

// Named returns the key of the declaration with that name.
func (k KeyKind) Named(name string) Key { return Key{k, model.Block{Name: name}} }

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
