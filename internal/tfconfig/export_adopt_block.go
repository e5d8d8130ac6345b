package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/model"
)

// memberChange removes a member from a block's body, or adds one after it.
type memberChange struct {
	block *block
	// at is an offset in the member. For an addition, -1 is the start of the body.
	at int
	// added is empty for a removal.
	added []string
}

func (m memberChange) equal(other memberChange) bool {
	return m.block.syntax == other.block.syntax && m.at == other.at && slices.Equal(m.added, other.added)
}

// bodyChanges gathers the changes of each body, because several attributes may make one unfold.
type bodyChanges map[*hclsyntax.Block][]memberChange

func (b bodyChanges) add(changes []memberChange) {
	for _, change := range changes {
		b[change.block.syntax] = append(b[change.block.syntax], change)
	}
}

func (b bodyChanges) splices() (splices []splice) {
	for _, changes := range b {
		c, r := changes[0].block.container(), newRearrangement()
		for _, change := range changes {
			switch {
			case len(change.added) == 0:
				r.removed[c.position(change.at)] = true
			case change.at < 0:
				r.add(-1, change.added...)
			default:
				r.add(c.position(change.at), change.added...)
			}
		}
		splices = append(splices, c.rearrange(r)...)
	}
	return splices
}

// member adopts an argument of a block, or its nested blocks of one type.
func (ad *adopter) member(b Body, s shift) {
	a, nested := b.Block.attributes[s.name()], b.Block.nested(s.name())
	switch {
	case b.Block.outlined || a != nil && a.file == nil:
		ad.refuse(s, "it has been edited since the plan was made")
	case a != nil && s.to.Unset() && isLiteral(a.expr) && a.file == b.Block.file && a.json == nil:
		ad.members = append(ad.members, memberChange{block: b.Block, at: a.expr.Range().Start.Byte})
	case a != nil:
		ad.expression(b.Argument(s.name()), s)
	case len(nested) == 0 && (s.to.Unset() || s.shape != nil && !s.shape.Settable && !s.shape.Block):
	case b.Block.json != nil:
		ad.refuse(s, "it would need a new member in JSON, at "+b.Block.location().String())
	case len(nested) > 0 || s.isBlocks():
		ad.blocks(b, nested, s)
	case IsInherited(s.path.String()):
		ad.refuse(s, "it comes from the provider's defaults, at "+ad.export.config.Locate(ad.Address, s.firstKey()).Source.String())
	case ad.writable(s, b.Block.location()):
		c := b.Block.container()
		text := s.name() + " = " + c.file.formatValue(s.to, c.indent())
		ad.members = append(ad.members, memberChange{b.Block, lastArgument(b.Block), []string{text}})
	}
}

// isBlocks reports whether the configuration would write the value as nested blocks.
func (s shift) isBlocks() bool {
	if s.shape != nil {
		return s.shape.Block
	}
	return s.to.Kind() == model.List && s.to.Item(0).Kind() == model.Map
}

// lastArgument returns the offset of the last attribute of a block, or -1.
func lastArgument(b *block) int {
	last := -1
	for _, a := range b.syntax.Body.Attributes {
		last = max(last, a.SrcRange.Start.Byte)
	}
	return last
}

func (ad *adopter) blocks(parent Body, nested []*block, s shift) {
	for _, b := range nested {
		if forEach := parent.Nested(b).Argument("for_each"); b.isDynamic() && forEach.Syntax != nil {
			ad.refuse(s, "a dynamic block makes it from "+ad.export.describeSource(forEach.Locate().Origin))
			return
		}
		if b.file != parent.Block.file {
			ad.refuse(s, "an override file sets it, at "+b.location().String())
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
		ad.refuse(s, "its blocks at "+parent.Block.location().String()+" cannot be matched with the live ones")
		return
	}
	for _, item := range edits {
		switch {
		case item.added():
			ad.addBlock(parent.Block, nested, s.name(), item)
		case item.to.Kind() == model.Absent:
			ad.members = append(ad.members, memberChange{block: parent.Block, at: nested[item.position].syntax.TypeRange.Start.Byte})
		default:
			for _, field := range item.keys(model.FieldStep) {
				ad.field(parent.Nested(nested[item.position]), field)
			}
		}
	}
}

// field passes over a field that is not written and only swaps null for a zero value.
func (ad *adopter) field(b Body, s shift) {
	if b.Block.writes(s.name()) || !isZero(s.from) || !isZero(s.to) {
		ad.member(b, s)
	}
}

func asList(v model.Value) model.Value {
	if v.Unset() || v.Sensitive() {
		return v
	}
	return model.ListValue(v)
}

func isZero(v model.Value) bool {
	return v.Empty() || v.Kind() == model.Number && v.Reveal() == "0" || v.Kind() == model.Bool && v.Reveal() == "false"
}

func (ad *adopter) addBlock(parent *block, siblings []*block, kind string, item itemEdit) {
	if !ad.writable(item.shift, parent.location()) {
		return
	}
	c, after := parent.container(), lastArgument(parent)
	if len(siblings) > 0 && item.position >= 0 {
		after = siblings[item.position].syntax.TypeRange.Start.Byte
	} else if len(siblings) > 0 {
		after = c.Before(siblings[0].syntax.TypeRange.Start.Byte)
	}
	sibling := &block{}
	if len(siblings) > 0 {
		sibling = siblings[0]
	}
	added := []string{"", c.file.formatNested(kind, c.indent(), item.shift, sibling)}
	if after < 0 {
		added = added[1:]
	}
	ad.members = append(ad.members, memberChange{parent, after, added})
}

// formatNested writes a live object as a block. Providers fill unset fields with zero
// values that they would refuse in a configuration, so those are left out unless a sibling has them.
func (f *file) formatNested(kind, indent string, s shift, sibling *block) string {
	var arguments, blocks []string
	inner := indent + f.indentUnit()
	for _, field := range s.keys(model.FieldStep) {
		switch name := field.name(); {
		case field.to.Empty(), isZero(field.to) && sibling.attributes[name] == nil:
		case field.isBlocks():
			items, shape := field.to.Items(), field.shape.Member(anyMember)
			if field.to.Kind() == model.Map {
				items, shape = []model.Value{field.to}, field.shape
			}
			for _, item := range items {
				blocks = append(blocks, "", f.formatNested(name, inner, shift{shape: shape, to: item}, sibling.first(name)))
			}
		case field.shape != nil && field.shape.Settable, field.shape == nil && (name != "id" || sibling.attributes[name] != nil):
			arguments = append(arguments, name+" = "+f.formatValue(field.to, inner))
		}
	}
	if len(arguments) == 0 && len(blocks) > 0 {
		blocks = blocks[1:]
	}
	return f.formatBlock(kind, indent, slices.Concat(arguments, blocks))
}
