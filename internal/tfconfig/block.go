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

// block is a block of any kind, in one form for native syntax, JSON and a plan's outline.
type block struct {
	kind       string
	labels     []string
	attributes map[string]*attribute
	blocks     []*block

	// file is nil for a block from a plan's outline.
	file *file
	line int
	// syntax is nil unless the block is in native syntax. It does not show overrides.
	syntax *hclsyntax.Block
	// json is the object that stands for the block in a JSON file.
	json hcl.Expression
	// outlined is set where the block comes from a plan's outline, which leaves out dynamic blocks and lifecycle.
	outlined bool
}

// attribute is an argument's expression. JSON cannot tell nested blocks from
// objects without a schema, so there most nested blocks are attributes too.
type attribute struct {
	expr hclsyntax.Expression
	// file is nil for an attribute from a plan's outline.
	file *file
	// source is the native syntax that expr's ranges point into.
	source []byte
	// json is the value as a JSON file has it.
	json hcl.Expression
}

// textOf returns a part of the attribute's expression in native syntax.
func (a *attribute) textOf(expr hclsyntax.Expression) string {
	return string(expr.Range().SliceBytes(a.source))
}

func (a *attribute) location(expr hclsyntax.Expression) model.Location {
	if a.file == nil {
		return model.Location{}
	}
	return a.file.location(expr.Range().Ptr())
}

func (b *block) location() model.Location {
	if b.file == nil {
		return model.Location{}
	}
	return model.Location{File: b.file.name, Line: b.line}
}

// repetition returns the count or for_each argument, or nil.
func (b *block) repetition() *attribute {
	return cmp.Or(b.attributes["count"], b.attributes["for_each"])
}

// metaArguments are the names in a resource or module block that belong to the language, not to a provider.
var metaArguments = []string{"count", "for_each", "depends_on", "provider", "providers", "lifecycle", "provisioner", "connection"}

// memberNames returns the names of the attributes and nested blocks, sorted.
func (b *block) memberNames() []string {
	names := slices.Collect(maps.Keys(b.attributes))
	for _, child := range b.blocks {
		names = append(names, child.produces())
	}
	if _, isResource := resourceModes[b.kind]; isResource {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(metaArguments, name) })
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (b *block) isDynamic() bool { return b.kind == "dynamic" && len(b.labels) == 1 }

// produces returns the type of the blocks that b stands for.
func (b *block) produces() string {
	if b.isDynamic() {
		return b.labels[0]
	}
	return b.kind
}

// nested returns the nested blocks of a type, dynamic ones included.
func (b *block) nested(kind string) []*block {
	var found []*block
	for _, child := range b.blocks {
		if child.produces() == kind {
			found = append(found, child)
		}
	}
	return found
}

// writes reports whether the block has an attribute or nested blocks of a name.
func (b *block) writes(name string) bool {
	return b.attributes[name] != nil || slices.ContainsFunc(b.blocks, func(child *block) bool { return child.produces() == name })
}

// first returns the first nested block of a type, or an empty block.
func (b *block) first(kind string) *block {
	if i := slices.IndexFunc(b.blocks, func(child *block) bool { return child.kind == kind }); i >= 0 {
		return b.blocks[i]
	}
	return &block{}
}

// overriddenBy returns b merged with a block of an override file: an attribute
// replaces its namesake, and nested blocks replace all of their type.
func (b *block) overriddenBy(override *block) *block {
	merged := *b
	merged.attributes = make(map[string]*attribute, len(b.attributes))
	maps.Copy(merged.attributes, b.attributes)
	replaced := map[string]bool{}
	for name := range override.attributes {
		replaced[name] = true
	}
	for _, child := range override.blocks {
		replaced[child.produces()] = true
		delete(merged.attributes, child.produces())
	}
	maps.Copy(merged.attributes, override.attributes)
	merged.blocks = slices.DeleteFunc(slices.Clone(b.blocks), func(child *block) bool { return replaced[child.produces()] })
	for _, child := range override.blocks {
		if child.kind == "lifecycle" {
			child = overrideLifecycle(b.first("lifecycle"), child)
		}
		merged.blocks = append(merged.blocks, child)
	}
	return &merged
}

// IsSet reports whether an argument, such as sensitive, is true.
func (b *block) IsSet(flag string) bool {
	a := b.attributes[flag]
	if a == nil {
		return false
	}
	v, _ := a.expr.Value(nil) // unknown if it is no constant
	return v.RawEquals(cty.True) || v.RawEquals(cty.StringVal("true"))
}

// Lifecycle returns an argument of the block's lifecycle, or nil.
func (b *block) Lifecycle(name string) *attribute { return b.first("lifecycle").attributes[name] }
