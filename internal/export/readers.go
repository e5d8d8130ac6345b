package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// reader is an argument, or the nested blocks of one type, whose value has an effect of its own.
// A local or a module's input has none: it only passes a value on.
type reader struct {
	// instance is set for a managed resource. For any other block, module leads to the module instance that has it.
	instance model.Address
	module   []model.ModuleStep
	block    tfconfig.Key
	// name is the block's, for a note.
	name, member string
	// keysOnly is set for a for_each whose values count only where other readers use them.
	keysOnly bool
}

func (r reader) String() string { return r.name + " (" + r.member + ")" }

// formula changes whenever what the reader gets does, even where that is unknown.
func (r reader) formula(in evaluated) model.Digest {
	if !r.instance.IsZero() {
		return in.config.Formula(r.instance, model.AttributePath(r.member))
	}
	body := in.config.BodyIn(r.module, r.block)
	if r.keysOnly {
		return body.KeysFormula()
	}
	return body.Formula(r.member)
}

// readers lists them for all of the plan.
func (x *draft) readers() (readers []reader) {
	modules := map[string][]model.ModuleStep{"": nil}
	for _, address := range tfconfig.Instances(x.plan) {
		for steps := address.ModuleSteps(); len(steps) > 0; steps = steps[:len(steps)-1] {
			modules[tfconfig.ModulePrefix(steps...)] = steps
		}
		if _, b := x.sources.Find(address.Block()); b != nil {
			for _, member := range append(b.MemberNames(), "provisioner", "connection") {
				readers = append(readers, reader{instance: address, name: address.String(), member: member})
			}
		}
	}
	for _, prefix := range slices.Sorted(maps.Keys(modules)) {
		readers = append(readers, x.moduleReaders(prefix, modules[prefix])...)
	}
	return readers
}

// moduleReaders returns the readers in a module instance, other than the arguments of its resources.
func (x *draft) moduleReaders(prefix string, steps []model.ModuleStep) (readers []reader) {
	var path model.ModulePath
	for _, step := range steps {
		path = path.Child(step.Name)
	}
	m := x.sources.Modules[path]
	if m == nil {
		return nil
	}
	add := func(key tfconfig.Key, passesOn bool) {
		members := []string{"count", "for_each"}
		if !passesOn {
			members = slices.Compact(slices.Sorted(slices.Values(append(members, m.Find(key).MemberNames()...))))
		}
		for _, member := range members {
			readers = append(readers, reader{module: steps, block: key, name: prefix + key.String(), member: member, keysOnly: passesOn && member == "for_each"})
		}
	}
	for b := range m.Blocks {
		isModuleOutput := b.Mode == model.Output && len(steps) > 0
		add(tfconfig.KeyOf(b), b.Mode == model.Managed || isModuleOutput)
	}
	for name := range m.Calls {
		add(tfconfig.CallKey.Named(name), x.showsReaders(path.Child(name)))
	}
	for name := range m.Providers {
		add(tfconfig.ProviderKey.Named(name), false)
	}
	slices.SortStableFunc(readers, func(a, b reader) int { return strings.Compare(a.name, b.name) })
	return readers
}

// showsReaders reports whether a module's files are at hand, and it has a resource whose instances lead to them.
func (x *draft) showsReaders(path model.ModulePath) bool {
	m := x.sources.Modules[path]
	if m == nil {
		return false
	}
	for b := range m.Blocks {
		if b.Mode == model.Managed {
			return true
		}
	}
	for name := range m.Calls {
		if x.showsReaders(path.Child(name)) {
			return true
		}
	}
	return false
}
