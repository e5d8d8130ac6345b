package tfconfig

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/model"
)

// Block is a block of any kind, in one form for native syntax, JSON and a plan's outline.
type Block struct {
	Kind       string
	Labels     []string
	Attributes map[string]*Attribute
	Blocks     []*Block

	// File is nil for a block from a plan's outline.
	File *File
	line int
	// Syntax is nil unless the block is in native syntax. It does not show overrides.
	Syntax *hclsyntax.Block
	// JSON is the object that stands for the block in a JSON file.
	JSON hcl.Expression
	// Outlined is set where the block comes from a plan's outline, which leaves out dynamic blocks and lifecycle.
	Outlined bool
}

// Attribute is an argument's expression. JSON cannot tell nested blocks from
// objects without a schema, so there most nested blocks are attributes too.
type Attribute struct {
	Expr hclsyntax.Expression
	// File is nil for an attribute from a plan's outline.
	File *File
	// Source is the native syntax that expr's ranges point into.
	Source []byte
	// JSON is the value as a JSON file has it.
	JSON hcl.Expression
}

// TextOf returns a part of the attribute's expression in native syntax.
func (a *Attribute) TextOf(expr hclsyntax.Expression) string {
	return string(expr.Range().SliceBytes(a.Source))
}

// Location returns where a part of the attribute's expression starts.
func (a *Attribute) Location(expr hclsyntax.Expression) model.Location {
	if a.File == nil {
		return model.Location{}
	}
	return a.File.location(expr.Range().Ptr())
}

// Location returns where the block starts.
func (b *Block) Location() model.Location {
	if b.File == nil {
		return model.Location{}
	}
	return model.Location{File: b.File.Name, Line: b.line}
}

// Repetition returns the count or for_each argument, or nil.
func (b *Block) Repetition() *Attribute {
	return cmp.Or(b.Attributes["count"], b.Attributes["for_each"])
}

// MetaArguments are the names in a resource or module block that belong to the language, not to a provider.
var MetaArguments = []string{"count", "for_each", "depends_on", "provider", "providers", "lifecycle", "provisioner", "connection"}

// MemberNames returns the names of the attributes and nested blocks, sorted.
func (b *Block) MemberNames() []string {
	names := slices.Collect(maps.Keys(b.Attributes))
	for _, child := range b.Blocks {
		names = append(names, child.Produces())
	}
	if _, isResource := ResourceModes[b.Kind]; isResource {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(MetaArguments, name) })
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// IsDynamic reports whether b is a dynamic block.
func (b *Block) IsDynamic() bool { return b.Kind == "dynamic" && len(b.Labels) == 1 }

// Produces returns the type of the blocks that b stands for.
func (b *Block) Produces() string {
	if b.IsDynamic() {
		return b.Labels[0]
	}
	return b.Kind
}

// Nested returns the nested blocks of a type, dynamic ones included.
func (b *Block) Nested(kind string) []*Block {
	var found []*Block
	for _, child := range b.Blocks {
		if child.Produces() == kind {
			found = append(found, child)
		}
	}
	return found
}

// Writes reports whether the block has an attribute or nested blocks of a name.
func (b *Block) Writes(name string) bool {
	return b.Attributes[name] != nil || slices.ContainsFunc(b.Blocks, func(child *Block) bool { return child.Produces() == name })
}

// First returns the first nested block of a type, or an empty block.
func (b *Block) First(kind string) *Block {
	if i := slices.IndexFunc(b.Blocks, func(child *Block) bool { return child.Kind == kind }); i >= 0 {
		return b.Blocks[i]
	}
	return &Block{}
}

// overriddenBy returns b merged with a block of an override file: an attribute
// replaces its namesake, and nested blocks replace all of their type.
func (b *Block) overriddenBy(override *Block) *Block {
	merged := *b
	merged.Attributes = make(map[string]*Attribute, len(b.Attributes))
	maps.Copy(merged.Attributes, b.Attributes)
	replaced := map[string]bool{}
	for name := range override.Attributes {
		replaced[name] = true
	}
	for _, child := range override.Blocks {
		replaced[child.Produces()] = true
		delete(merged.Attributes, child.Produces())
	}
	maps.Copy(merged.Attributes, override.Attributes)
	merged.Blocks = slices.DeleteFunc(slices.Clone(b.Blocks), func(child *Block) bool { return replaced[child.Produces()] })
	for _, child := range override.Blocks {
		if child.Kind == "lifecycle" {
			child = overrideLifecycle(b.First("lifecycle"), child)
		}
		merged.Blocks = append(merged.Blocks, child)
	}
	return &merged
}

// IsSet reports whether an argument, such as sensitive, is true.
func (b *Block) IsSet(flag string) bool {
	a := b.Attributes[flag]
	if a == nil {
		return false
	}
	v, _ := a.Expr.Value(nil) // unknown if it is no constant
	return v.RawEquals(cty.True) || v.RawEquals(cty.StringVal("true"))
}

// Lifecycle returns an argument of the block's lifecycle, or nil.
func (b *Block) Lifecycle(name string) *Attribute { return b.First("lifecycle").Attributes[name] }

// Written returns the attribute's value as its file has it.
func (a *Attribute) Written() hcl.Expression {
	if a.JSON != nil {
		return a.JSON
	}
	return a.Expr
}
