package eval

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// plannedModule is a module as it was planned: its source files where they
// agree with the plan's outline, and the outline where they do not.
type plannedModule struct {
	// exact is set where the files are just what was planned, as those of a saved plan are.
	exact  bool
	path   model.ModulePath
	parent *plannedModule
	// call is the module block in the parent. It is nil for the root module, and where there is none.
	call *tfconfig.Block

	// found has the module's files, or is nil. written is the same, but is empty if the files share nothing with the plan.
	found, written Module
	// outline is nil where the files need no checking, or the plan has none.
	outline  *model.Outline
	outlined map[model.Block]*model.OutlineBlock

	blocks   tfconfig.Cache[model.Block, *tfconfig.Block]
	children tfconfig.Cache[string, *plannedModule]
	needs    tfconfig.Cache[tfconfig.Key, *needs]
}

func newPlannedModule(root Module, outline *model.Outline, exact bool) *plannedModule {
	if outline != nil && len(outline.Resources)+len(outline.Calls)+len(outline.Outputs) == 0 {
		outline = nil
	}
	return (&plannedModule{exact: exact, found: root, outline: outline}).prepare()
}

func (m *plannedModule) prepare() *plannedModule {
	m.outlined = map[model.Block]*model.OutlineBlock{}
	if m.outline != nil {
		for i := range m.outline.Resources {
			m.outlined[m.outline.Resources[i].Block] = &m.outline.Resources[i]
		}
	}
	m.written = noModule{}
	if m.found != nil && m.resembles(m.found) {
		m.written = m.found
	}
	return m
}

// atHand reports whether the module's files could be read.
func (m *plannedModule) atHand() bool { return m.written != noModule{} }

// resembles reports whether files share anything with the outline.
func (m *plannedModule) resembles(written Module) bool {
	if m.outline == nil {
		return true
	}
	for name := range m.outlined {
		if written.Find(tfconfig.KeyOf(name)) != nil {
			return true
		}
	}
	for name := range m.outline.Calls {
		if written.Find(tfconfig.CallKey.Named(name)) != nil {
			return true
		}
	}
	return len(m.outlined)+len(m.outline.Calls) == 0
}

// block returns a resource, data or output block of the module, or nil. The name's Module does not count.
func (m *plannedModule) block(name model.Block) *tfconfig.Block {
	name.Module = ""
	return m.blocks.Get(name, func() *tfconfig.Block { return m.reconcileBlock(name) })
}

func (m *plannedModule) reconcileBlock(name model.Block) *tfconfig.Block {
	written := m.written.Find(tfconfig.KeyOf(name))
	isAsPlanned := written != nil && m.exact
	if m.outline == nil || name.Mode == model.Ephemeral || isAsPlanned {
		return written
	}
	if name.Mode == model.Output {
		if value, planned := m.outline.Outputs[name.Name]; planned {
			return reconcile(written, "output", map[string]model.Expression{"value": value}, nil)
		}
	} else if outlined := m.outlined[name]; outlined != nil {
		return reconcile(written, "resource", outlined.Arguments, outlined.Depends)
	}
	return nil
}

// child returns the module that m calls by name. It is empty if there is no such call.
func (m *plannedModule) child(name string) *plannedModule {
	return m.children.Get(name, func() *plannedModule { return m.newChild(name) })
}

func (m *plannedModule) newChild(name string) *plannedModule {
	child := &plannedModule{exact: m.exact, path: m.path.Child(name), parent: m, call: m.written.Find(tfconfig.CallKey.Named(name))}
	if m.found != nil {
		child.found = m.found.Child(name)
	}
	if m.outline != nil {
		if call, planned := m.outline.Calls[name]; planned {
			child.outline = call.Module
			if child.call == nil || !m.exact {
				child.call = reconcile(child.call, "module", call.Arguments, call.Depends)
			}
		}
	}
	return child.prepare()
}

// blockNames lists the module's resource, data and output blocks.
func (m *plannedModule) blockNames() []model.Block {
	names := slices.Collect(maps.Keys(m.written.All().Blocks))
	if m.outline != nil {
		names = slices.AppendSeq(names, maps.Keys(m.outlined))
		for name := range m.outline.Outputs {
			names = append(names, model.Block{Mode: model.Output, Name: name})
		}
	}
	return slices.DeleteFunc(names, func(name model.Block) bool { return m.block(name) == nil })
}

// outputNames lists the module's outputs that have a value, sorted.
func (m *plannedModule) outputNames() []string {
	var names []string
	for _, name := range m.blockNames() {
		if name.Mode == model.Output && m.block(name).Attributes["value"] != nil {
			names = append(names, name.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// outputBlock returns the block of an output, or nil.
func (m *plannedModule) outputBlock(name string) *tfconfig.Block {
	return m.block(model.Block{Mode: model.Output, Name: name})
}

func (m *plannedModule) callNames() []string {
	if m.outline != nil {
		return slices.Collect(maps.Keys(m.outline.Calls))
	}
	return slices.Collect(maps.Keys(m.written.All().Calls))
}

// local returns a local value, or nil.
func (m *plannedModule) local(name string) *tfconfig.Attribute {
	if b := m.written.Find(tfconfig.LocalKey.Named(name)); b != nil {
		return b.Attributes[name]
	}
	return nil
}

// variable returns a variable's block, which is empty if the files are not at hand.
func (m *plannedModule) variable(name string) *tfconfig.Block {
	if b := m.written.Find(tfconfig.VariableKey.Named(name)); b != nil {
		return b
	}
	return &tfconfig.Block{}
}
