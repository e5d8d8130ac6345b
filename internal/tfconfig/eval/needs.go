package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// needs is the resource and data blocks that something waits for. Unlike a
// trace it evaluates nothing: the engines order by every reference that is written.
type needs struct {
	blocks map[model.Block]bool
	// partial is set where a source file is not at hand.
	partial bool
}

func newNeeds() *needs { return &needs{blocks: map[model.Block]bool{}} }

func (n *needs) add(other *needs) {
	maps.Copy(n.blocks, other.blocks)
	n.partial = n.partial || other.partial
}

func (n *needs) sorted(except model.Block) []model.Block {
	delete(n.blocks, except)
	return slices.SortedFunc(maps.Keys(n.blocks), func(a, b model.Block) int { return strings.Compare(a.String(), b.String()) })
}

func (m *plannedModule) needsOfBlock(name model.Block, b *tfconfig.Block) *needs {
	n := newNeeds()
	m.addBlock(n, b)
	m.addCalls(n)
	if name.Mode != model.Output {
		configuring, provider := m.provider(providerName(b, name.Type))
		n.add(configuring.needsOf(tfconfig.ProviderKey.Named(provider)))
	}
	return n
}

// notReferences lists, by kind of block, the arguments that only look like references.
var notReferences = map[string][]string{
	"lifecycle": {tfconfig.IgnoreChanges}, "variable": {"type"}, "dynamic": {"iterator"}, "module": {"providers"},
}

func (m *plannedModule) addBlock(n *needs, b *tfconfig.Block) {
	if b == nil {
		return
	}
	n.partial = n.partial || b.Outlined
	for name, a := range b.Attributes {
		if !slices.Contains(notReferences[b.Kind], name) {
			m.addAttribute(n, a)
		}
	}
	for _, child := range b.Blocks {
		m.addBlock(n, child)
	}
}

func (m *plannedModule) addAttribute(n *needs, a *tfconfig.Attribute) {
	if a == nil {
		return
	}
	for _, traversal := range a.Expr.Variables() {
		owner := m
		key, rest := tfconfig.KeyIn(tfconfig.StepsOf(traversal))
		if key.Kind == tfconfig.CallKey {
			if child := m.child(key.Block.Name); child.outputIn(rest) != "" {
				owner, key = child, tfconfig.KeyOf(model.Block{Mode: model.Output, Name: child.outputIn(rest)})
			}
		}
		n.add(owner.needsOf(key))
	}
}

// needsOf returns what a reference to one of the module's declarations waits for.
func (m *plannedModule) needsOf(key tfconfig.Key) *needs {
	n := newNeeds()
	return m.needs.GetRecursive(key, n, func() *needs {
		switch name := key.Block.Name; {
		case key.Block.Mode == model.Output:
			n.partial = m.outputBlock(name) == nil
			m.addBlock(n, m.outputBlock(name))
			m.addCalls(n)
		case key.Kind == tfconfig.BlockKey:
			m.addResource(n, key.Block)
		case key.Kind == tfconfig.LocalKey:
			n.partial = m.local(name) == nil
			m.addAttribute(n, m.local(name))
		case key.Kind == tfconfig.VariableKey:
			m.addBlock(n, m.variable(name))
			m.addFromCall(n, name)
		case key.Kind == tfconfig.ProviderKey:
			m.addBlock(n, m.written.Find(key))
		case key.Kind == tfconfig.CallKey:
			m.addWholeModule(n, name)
		}
		return n
	})
}

// addCalls adds what decides whether the module has instances, in its own call and in those above.
func (m *plannedModule) addCalls(n *needs) {
	for ; m != nil; m = m.parent {
		m.addFromCall(n, "count", "for_each", "depends_on")
	}
}

// addResource adds a block if there is one: the iterator of a dynamic block looks the same in a reference.
func (m *plannedModule) addResource(n *needs, name model.Block) {
	if m.block(name) != nil {
		name.Module = m.path
		n.blocks[name] = true
	}
}

func (m *plannedModule) addFromCall(n *needs, arguments ...string) {
	if m.call == nil {
		n.partial = n.partial || m.parent != nil
		return
	}
	for _, name := range arguments {
		m.parent.addAttribute(n, m.call.Attributes[name])
	}
}

// addWholeModule adds everything in a module and below it, as a reference to the module itself waits for.
func (m *plannedModule) addWholeModule(n *needs, call string) {
	child := m.child(call)
	m.addBlock(n, child.call)
	n.partial = n.partial || !child.atHand()
	for _, name := range child.blockNames() {
		if name.Mode != model.Output {
			child.addResource(n, name)
		}
	}
	if child.atHand() || child.outline != nil {
		for _, name := range child.callNames() {
			n.add(child.needsOf(tfconfig.CallKey.Named(name)))
		}
	}
}

// waits returns the depends_on arguments of a block and of the module calls around it.
func (m *plannedModule) waits(name model.Block, b *tfconfig.Block) (waits []model.Wait) {
	for in := name.String(); m != nil && b != nil; m, b, in = m.parent, m.call, string(m.path) {
		if a := b.Attributes["depends_on"]; a != nil {
			n := newNeeds()
			m.addAttribute(n, a)
			waits = append(waits, model.Wait{In: model.Printable(in), Source: a.Location(a.Expr), For: n.sorted(name)})
		}
	}
	return waits
}
