package eval

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// blockAttribute has no name where it stands for all attributes.
type blockAttribute struct {
	block model.Block
	name  string
}

// Reads implements [model.Config].
func (c *Config) Reads(name model.Block) []model.Reference {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.readsOf(name)
}

func (c *Config) readsOf(name model.Block) (reads []model.Reference) {
	in := c.root.anyInstance(name.Module)
	b := in.module.block(name)
	if b == nil {
		return nil
	}
	for _, member := range b.MemberNames() {
		reads = append(reads, c.traceBody(body{b, c.scopeOf(in, b, model.UnknownValue())}, model.AttributePath(member).Steps()).reads...)
	}
	return reads
}

// KeyReads implements [model.Config].
func (c *Config) KeyReads(name model.Block) []model.Reference {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.keyReadsOf(name)
}

// keyReadsOf leaves out whole objects, as in for_each = aws_subnet.private, whose keys are their own.
func (c *Config) keyReadsOf(name model.Block) (reads []model.Reference) {
	for _, at := range c.repetitions(name) {
		reads = append(reads, c.followShared(at).reads...)
	}
	return slices.DeleteFunc(reads, func(read model.Reference) bool { return read.Path.IsWhole() })
}

// IsRead implements [model.Config].
func (c *Config) IsRead(block model.Block, attribute string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.read == nil {
		c.read = map[blockAttribute]bool{}
		c.noteReads(c.root.module)
	}
	return c.read[blockAttribute{block, attribute}] || c.read[blockAttribute{block: block}]
}

func (c *Config) noteReads(m *plannedModule) {
	for _, name := range m.blockNames() {
		if name.Module = m.path; name.Mode == model.Output {
			continue
		}
		for _, read := range slices.Concat(c.readsOf(name), c.keyReadsOf(name)) {
			c.read[blockAttribute{read.Block, read.Path.Attribute()}] = true
		}
	}
	for _, call := range m.callNames() {
		c.noteReads(m.child(call))
	}
}
