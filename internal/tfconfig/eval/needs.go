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
	n.add(m.needsOf(symbol{kind: callSymbol}))
	if name.Mode != model.Output {
		configuring, provider := m.provider(providerName(b, name.Type))
		n.add(configuring.needsOf(named(providerSymbol, provider)))
	}
	return n
}

// unreferring lists the arguments that look like references and are none.
var unreferring = map[string][]string{
	"lifecycle": {tfconfig.IgnoreChanges}, "variable": {"type"}, "dynamic": {"iterator"}, "module": {"providers"},
}

func (m *plannedModule) addBlock(n *needs, b *tfconfig.Block) {
	if b == nil {
		return
	}
	n.partial = n.partial || b.Outlined
	for name, a := range b.Attributes {
		if !slices.Contains(unreferring[b.Kind], name) {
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
		sym, rest := symbolOf(tfconfig.StepsOf(traversal))
		if sym.kind == moduleSymbol {
			if child := m.child(sym.block.Name); child.outputIn(rest) != "" {
				n.add(child.needsOf(named(outputSymbol, child.outputIn(rest))))
				continue
			}
		}
		n.add(m.needsOf(sym))
	}
}

func (m *plannedModule) needsOf(sym symbol) *needs {
	n := m.needs[sym]
	if n != nil {
		return n
	}
	n = newNeeds()
	m.needs[sym] = n // before it is filled, which ends cycles
	switch name := sym.block.Name; sym.kind {
	case resourceSymbol:
		m.addResource(n, sym.block)
	case localSymbol:
		n.partial = m.local(name) == nil
		m.addAttribute(n, m.local(name))
	case variableSymbol:
		m.addBlock(n, m.variable(name))
		m.addFromCall(n, name)
	case callSymbol:
		m.addFromCall(n, "count", "for_each", "depends_on")
		if m.parent != nil {
			n.add(m.parent.needsOf(sym))
		}
	case outputSymbol:
		output := m.block(model.Block{Mode: model.Output, Name: name})
		n.partial = output == nil
		m.addBlock(n, output)
		n.add(m.needsOf(symbol{kind: callSymbol}))
	case providerSymbol:
		m.addBlock(n, m.written.Find(tfconfig.ProviderKey.Named(name)))
	case moduleSymbol:
		m.addWholeModule(n, name)
	}
	return n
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
			n.add(child.needsOf(named(moduleSymbol, name)))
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
