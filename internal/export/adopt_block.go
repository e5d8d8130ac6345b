package export

import (
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// member adopts an argument of a block, or its nested blocks of one type.
func (ad *adopter) member(b eval.Body, s valueChange) {
	a, nested := b.Block.Attributes[s.name()], b.Block.Nested(s.name())
	switch {
	case b.Block.Outlined, a != nil && a.File == nil:
		ad.refuse(s, "it has been edited since the plan was made")
	case a != nil && s.to.Unset() && isRemovable(a, b.Block):
		ad.members = append(ad.members, memberChange{block: b.Block, at: a.Expr.Range().Start.Byte})
	case a != nil:
		ad.expression(b.Argument(s.name()), s)
	case len(nested) == 0 && s.to.Unset(), len(nested) == 0 && isReadOnly(s.shape):
	case b.Block.JSON != nil:
		ad.refuse(s, "it would need a new member in JSON, at "+b.Block.Location().String())
	case len(nested) > 0 || s.isBlocks():
		ad.blocks(b, nested, s)
	case model.IsMirror(s.path.String()):
		ad.refuse(s, "it comes from the provider's defaults, at "+ad.export.config.Locate(ad.Address, s.firstKey()).Source.String())
	case s.isComputed():
		ad.refuse(s, "the provider computes it, and the configuration does not set it")
	case ad.writable(s, b.Block.Location()):
		ad.addArgument(b.Block, s.name(), s.to)
	}
}

// isRemovable reports whether an argument is a literal in the block's own text.
func isRemovable(a *tfconfig.Attribute, b *tfconfig.Block) bool {
	return isLiteral(a.Expr) && a.File == b.File && a.JSON == nil
}

func isReadOnly(shape *model.Shape) bool { return shape != nil && !shape.Settable && !shape.Block }

// isComputed reports whether the provider works out an argument that is not written, as it does a
// kubernetes_manifest's object. A schema calls one with a default computed too, but a default is a known scalar.
func (s valueChange) isComputed() bool {
	mayBe := s.shape == nil || s.shape.Computed
	isNoDefault := s.from.HoldsUnknown() || s.from.Len() > 0
	return mayBe && isNoDefault
}

// isBlocks reports whether the configuration would write the value as nested blocks.
func (s valueChange) isBlocks() bool {
	if s.shape != nil {
		return s.shape.Block
	}
	return s.to.Kind() == model.List && s.to.Item(0).Kind() == model.Map
}

// lastArgument returns the offset of the last attribute of a block, or -1.
func lastArgument(b *tfconfig.Block) int {
	last := -1
	for _, a := range b.Syntax.Body.Attributes {
		last = max(last, a.SrcRange.Start.Byte)
	}
	return last
}

func (ad *adopter) blocks(parent eval.Body, nested []*tfconfig.Block, s valueChange) {
	for _, b := range nested {
		if forEach := parent.Nested(b).Argument("for_each"); b.IsDynamic() && forEach.Syntax != nil {
			if !ad.generated(s) {
				ad.refuse(s, "a dynamic block makes it from "+ad.export.describeSource(forEach.Locate().Origin))
			}
			return
		}
		if b.File != parent.Block.File {
			ad.refuse(s, "an override file sets it, at "+b.Location().String())
			return
		}
	}
	if s.from.Kind() == model.Map || s.to.Kind() == model.Map {
		s.from, s.to = asList(s.from), asList(s.to) // a block of which there can only be one
		if s.shape != nil {
			s.shape = &model.Shape{Form: model.ListForm, Element: s.shape}
		}
	}
	written := make([]model.Value, len(nested))
	for i, b := range nested {
		written[i] = parent.Nested(b).Value()
	}
	edits, matched := alignItems(written, s)
	if !matched || !s.isOpen(model.List) {
		ad.refuse(s, "its blocks at "+parent.Block.Location().String()+" cannot be matched with the live ones")
		return
	}
	for _, item := range edits {
		switch {
		case item.added():
			ad.addBlock(parent.Block, nested, s.name(), item)
		case item.to.Kind() == model.Absent:
			ad.members = append(ad.members, memberChange{block: parent.Block, at: nested[item.position].Syntax.TypeRange.Start.Byte})
		default:
			for _, field := range item.keys(model.FieldStep) {
				ad.field(parent.Nested(nested[item.position]), field)
			}
		}
	}
}

// field passes over a field that is not written and only swaps null for a zero value.
func (ad *adopter) field(b eval.Body, s valueChange) {
	if b.Block.Writes(s.name()) || !s.from.Zero() || !s.to.Zero() {
		ad.member(b, s)
	}
}

func asList(v model.Value) model.Value {
	if v.Unset() || v.Sensitive() {
		return v
	}
	return model.ListValue(v)
}

func (ad *adopter) addBlock(parent *tfconfig.Block, siblings []*tfconfig.Block, kind string, item itemEdit) {
	if !ad.writable(item.valueChange, parent.Location()) {
		return
	}
	c, after := edit.BodyOf(parent), lastArgument(parent)
	if len(siblings) > 0 && item.position >= 0 {
		after = siblings[item.position].Syntax.TypeRange.Start.Byte
	} else if len(siblings) > 0 {
		after = c.Before(siblings[0].Syntax.TypeRange.Start.Byte)
	}
	added := []string{"", formatNested(c.File, kind, c.Indent(), item.valueChange, parent.First(kind))}
	if after < 0 {
		added = added[1:]
	}
	ad.members = append(ad.members, memberChange{parent, after, added})
}

// formatNested writes a live object as a block. Providers fill unset fields with zero
// values that they would refuse in a configuration, so those are left out unless a sibling has them.
func formatNested(f *tfconfig.File, kind, indent string, s valueChange, sibling *tfconfig.Block) string {
	var arguments, blocks []string
	inner := indent + edit.IndentUnit(f)
	for _, field := range s.keys(model.FieldStep) {
		switch name := field.name(); {
		case field.to.Empty(), field.to.Zero() && sibling.Attributes[name] == nil:
		case field.isBlocks():
			items, shape := field.to.Items(), field.shape.Member(tfconfig.AnyMember)
			if field.to.Kind() == model.Map {
				items, shape = []model.Value{field.to}, field.shape
			}
			for _, item := range items {
				blocks = append(blocks, "", formatNested(f, name, inner, valueChange{shape: shape, to: item}, sibling.First(name)))
			}
		case field.isArgumentBeside(sibling):
			arguments = append(arguments, name+" = "+edit.FormatValue(f, field.to, inner))
		}
	}
	if len(arguments) == 0 && len(blocks) > 0 {
		blocks = blocks[1:]
	}
	return edit.FormatBlock(f, kind, indent, slices.Concat(arguments, blocks))
}

// isArgumentBeside reports whether a field of a new block can be written. Without a schema, only an id is taken to be read-only.
func (s valueChange) isArgumentBeside(sibling *tfconfig.Block) bool {
	if s.shape != nil {
		return s.shape.Settable
	}
	return s.name() != "id" || sibling.Attributes["id"] != nil
}
