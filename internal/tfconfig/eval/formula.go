package eval

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Formula returns the formula of the narrowest expression around a place in an instance. The whole
// path stands for all its arguments. Two revisions with one formula give one value from the same inputs.
func (c *Config) Formula(address model.Address, path model.Path) model.Digest {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, found := c.bodyOf(address)
	switch {
	case !found:
		return model.Digest{}
	case path.IsWhole():
		return c.bodyTerm(b).digest
	case b.block.Attributes[path.Attribute()] == nil:
		return c.memberTerm(b, path.Attribute()).digest
	}
	at := spotOf(b.block.Attributes[path.Attribute()], b.scope)
	for _, step := range path.Steps()[1:] {
		member, isWritten := c.membersOf(at)[step.Name]
		if !isWritten || !step.IsNamed() {
			break
		}
		at = member
	}
	return c.term(at).digest
}

// Formulas implements [model.Config].
func (c *Config) Formulas(address model.Address) []model.Formula {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, found := c.bodyOf(address)
	if !found || !c.mayReadInput(address.Block()) {
		return nil
	}
	list := formulaList{Config: c, outlined: b.block.Outlined}
	if address.Mode() == model.Output {
		list.add([]string{"value"}, c.memberTerm(b, "value"), false)
		for i := range list.all {
			list.all[i].Names = nil
		}
		return list.all
	}
	list.add(nil, c.keysTerm(address.Block()), false)
	list.addBody(nil, b)
	list.addDefaults(b, address.Type())
	return list.all
}

// mayReadInput reports whether any instance of a block may read an input. Most blocks read none,
// and asking once for the block saves making a formula for each of its instances.
func (c *Config) mayReadInput(name model.Block) bool {
	return c.readsInput.Get(name, func() bool {
		in := c.root.anyInstance(name.Module)
		b := body{in.module.block(name), c.scopeOf(in, in.module.block(name), model.UnknownValue())}
		list := formulaList{Config: c}
		list.add(nil, combine("", c.bodyTerm(b), c.keysTerm(name)), false)
		list.addDefaults(b, name.Type)
		return len(list.all) > 0
	})
}

// formulaList gathers the formulas that read an input, each before those of its parts.
type formulaList struct {
	*Config
	outlined bool
	all      []model.Formula
}

func (l *formulaList) add(names []string, t term, split bool) (readsInput bool) {
	if len(t.inputs) == 0 {
		return false
	}
	l.all = append(l.all, model.Formula{Names: names, Split: split, Digest: t.digest, Inputs: t.inputs, Secret: t.secret, Partial: t.partial || l.outlined})
	return true
}

func (l *formulaList) addBody(above []string, b body) {
	for _, name := range b.block.MemberNames() {
		names, nested := slices.Concat(above, []string{name}), b.block.Nested(name)
		isSingle := len(nested) == 1 && !nested[0].IsDynamic()
		if a := b.block.Attributes[name]; a != nil {
			l.addValue(names, spotOf(a, b.scope))
		} else if l.add(names, l.memberTerm(b, name), isSingle) && isSingle {
			l.addBody(names, body{nested[0], b.scope})
		}
	}
}

func (l *formulaList) addValue(names []string, s spot) {
	t := l.term(s)
	if len(t.inputs) == 0 {
		return
	}
	members := l.membersOf(s)
	l.add(names, t, members != nil)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		l.addValue(slices.Concat(names, []string{key}), members[key])
	}
}

// addDefaults adds what the provider's block gives to a map such as tags_all.
func (l *formulaList) addDefaults(b body, resourceType string) {
	provider, _ := l.providerOf(b, resourceType)
	for _, name := range slices.Sorted(maps.Keys(model.Mirrors)) {
		block := provider.block
		for _, step := range model.Mirrors[name].Defaults {
			if block == nil || step.Name == "" {
				continue
			}
			if a := block.Attributes[step.Name]; a != nil {
				l.addValue([]string{name}, spotOf(a, provider.scope))
			}
			block = block.First(step.Name)
		}
	}
}

func (c *Config) keysTerm(name model.Block) term {
	var levels []term
	for _, at := range c.repetitions(name) {
		levels = append(levels, c.keysOfTerm(at))
	}
	return combine("keys", levels...)
}

// repetitions returns all that decides which instances a block has: its count, for_each and enabled, and those of the module calls around it.
func (c *Config) repetitions(name model.Block) (all []spot) {
	in := c.root.anyInstance(name.Module)
	for b := in.module.block(name); b != nil; in, b = in.parent, in.module.call {
		for _, a := range []*tfconfig.Attribute{b.Repetition(), b.Lifecycle("enabled")} {
			if a != nil {
				all = append(all, spotOf(a, in.top))
			}
		}
	}
	return all
}

// keysOfTerm leaves out the values of a map that is written key by key.
func (c *Config) keysOfTerm(s spot) term {
	if members := c.membersOf(s); members != nil {
		return labelled(slices.Sorted(maps.Keys(members))...)
	}
	return c.term(s)
}

func (c *Config) bodyTerm(b body) term {
	var members []term
	for _, name := range b.block.MemberNames() {
		members = append(members, combine(name, c.memberTerm(b, name)))
	}
	return combine("block", members...)
}

// memberTerm covers an argument, or the nested blocks of one type.
func (c *Config) memberTerm(b body, name string) term {
	if a := b.block.Attributes[name]; a != nil {
		return c.term(spotOf(a, b.scope))
	}
	var blocks []term
	for _, nested := range b.block.Nested(name) {
		forEach := nested.Attributes["for_each"]
		if !nested.IsDynamic() || forEach == nil {
			blocks = append(blocks, c.bodyTerm(body{nested, b.scope}))
			continue
		}
		var generated expansion
		collection := spotOf(forEach, b.scope)
		if t := c.term(collection); t.isFixed {
			c.generate(&generated, nested, collection)
		} else {
			blocks = append(blocks, combine("dynamic", t))
			generated.addAny(nested, collection)
		}
		for _, one := range generated.bodies {
			blocks = append(blocks, c.bodyTerm(one))
		}
	}
	return combine("blocks", blocks...)
}
