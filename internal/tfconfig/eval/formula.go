package eval

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Formula is the digest of a [model.Formula]. Two revisions with one formula give one value from the same inputs.
type Formula = model.Digest

// Formula returns the formula of an instance's top-level attribute, or of all its arguments if attribute is empty.
func (c *Config) Formula(address model.Address, attribute string) Formula {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, found := c.bodyOf(address)
	switch {
	case !found:
		return Formula{}
	case attribute == "":
		return c.bodyTerm(b).digest
	}
	return c.memberTerm(b, attribute).digest
}

func (c *Config) bodyOf(address model.Address) (b body, found bool) {
	in := c.instanceOf(address)
	block := in.module.block(address.Block())
	return body{block, c.scopeOf(in, block, address.Key())}, block != nil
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
	list.add(nil, c.keysTerm(address), false)
	list.addBody(nil, b)
	list.addDefaults(b, address.Type())
	return list.all
}

// mayReadInput spares most blocks the work. Their instances are asked about one by one, and may be many.
func (c *Config) mayReadInput(name model.Block) bool {
	reads, known := c.readsInput[name]
	if !known {
		in := c.root.anyInstance(name.Module)
		b := body{in.module.block(name), c.scopeOf(in, in.module.block(name), model.UnknownValue())}
		list := formulaList{Config: c}
		list.add(nil, combine("", c.bodyTerm(b), c.repetitionsTerm(in, b.block)), false)
		list.addDefaults(b, name.Type)
		reads = len(list.all) > 0
		c.readsInput[name] = reads
	}
	return reads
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

// keysTerm stands for all that decides which instances a block has. It is the same for each of them.
func (c *Config) keysTerm(address model.Address) term {
	in := c.root.anyInstance(address.Block().Module)
	return c.repetitionsTerm(in, in.module.block(address.Block()))
}

// repetitionsTerm covers count, for_each and enabled, of a block and of the module calls around it.
func (c *Config) repetitionsTerm(in *moduleInstance, b *tfconfig.Block) term {
	var levels []term
	for ; in != nil && b != nil; in, b = in.parent, in.module.call {
		for _, a := range []*tfconfig.Attribute{b.Repetition(), b.Lifecycle("enabled")} {
			if a != nil {
				levels = append(levels, c.keysOfTerm(spotOf(a, in.top)))
			}
		}
	}
	return combine("keys", levels...)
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
