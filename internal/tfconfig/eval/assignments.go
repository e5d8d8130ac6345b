package eval

import (
	"io/fs"
	"maps"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// WithAssignments is [New] where it is known which lines set some root variables.
// Those variables take their values from there, and [Config.Locate] leads there.
func WithAssignments(s *tfconfig.Sources, plan *model.Plan, assignments map[string]*tfconfig.Attribute) *Config {
	rest := *plan
	rest.Variables = maps.Clone(plan.Variables)
	maps.DeleteFunc(rest.Variables, func(name string, _ model.Value) bool { return assignments[name] != nil })
	c := New(s, &rest)
	c.revision = assigned{s, assignments}
	return c
}

type assigned struct {
	sources     *tfconfig.Sources
	assignments map[string]*tfconfig.Attribute
}

func (a assigned) Root() Module                               { return loaded(a.sources, "") }
func (a assigned) Open(dir string) fs.FS                      { return a.sources.Open(dir) }
func (a assigned) Assignment(name string) *tfconfig.Attribute { return a.assignments[name] }

// BodyIn returns a block of a module instance, which must have it. The block's own count and each are unknown.
func (c *Config) BodyIn(module []model.ModuleStep, key tfconfig.Key) Body {
	c.mu.Lock()
	defer c.mu.Unlock()
	in := c.root.descendant(module)
	return Body{in.module.written.Find(key), c, in.top}
}

// Formula returns the formula of an argument, or of the nested blocks of one type.
func (b Body) Formula(member string) model.Digest {
	b.config.mu.Lock()
	defer b.config.mu.Unlock()
	return b.config.memberTerm(body{b.Block, b.scope}, member).digest
}

// KeysFormula returns the formula of the keys that the block's for_each gives.
func (b Body) KeysFormula() model.Digest {
	forEach := b.Block.Attributes["for_each"]
	if forEach == nil {
		return model.Digest{}
	}
	b.config.mu.Lock()
	defer b.config.mu.Unlock()
	return b.config.keysOfTerm(spotOf(forEach, b.scope)).digest
}
