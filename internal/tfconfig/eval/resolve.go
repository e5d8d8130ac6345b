package eval

import (
	"slices"
	"strconv"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// referent is what a reference names, as seen from one scope. Tracing, formulas and [Expr.Inputs] all start from it.
type referent struct {
	tfconfig.Key
	// in is the module instance that has the reference.
	in *moduleInstance
	// bound is set for a name that count, for_each, a dynamic block or a for expression binds.
	bound *scope
	// block declares the variable, the module call or the resource. It is nil for a call or a resource that is not at hand.
	block *tfconfig.Block
	// instance is the key that the reference picks of a module call or a resource. It is unknown where any may be meant.
	instance model.Value
	// rest has the steps that follow the name and that key.
	rest []model.Step
	// given is where the value is written: in a local, in the argument that a caller gives for a variable,
	// or in a module's output. It has no expression for anything else.
	given spot
}

// resolve returns what a reference names.
func (c *Config) resolve(s *scope, reference []model.Step) referent {
	r := referent{Key: tfconfig.BuiltInKey.Named(""), in: s.in, bound: s.lookup(reference[0].Name), rest: reference[1:]}
	if r.bound != nil {
		return r
	}
	r.Key, r.rest = tfconfig.KeyIn(reference)
	switch name, module := r.Block.Name, s.in.module; r.Kind {
	case tfconfig.LocalKey:
		if local := module.local(name); local != nil {
			r.given = spotOf(local, s.in.top).below(r.rest...)
		}
	case tfconfig.VariableKey:
		r.block, r.given = module.variable(name), c.argument(s.in, name).below(r.rest...)
	case tfconfig.CallKey:
		if r.pickInstance(module.child(name).call); r.block != nil && len(r.rest) > 0 {
			r.given = r.called().output(r.rest[0].Name).below(r.rest[1:]...)
		}
	case tfconfig.BlockKey:
		r.pickInstance(module.block(r.Block))
	}
	return r
}

func (r *referent) pickInstance(b *tfconfig.Block) {
	if r.block = b; b != nil {
		r.instance, r.rest = splitKey(b, r.rest)
	}
}

// called returns the module instance that a reference to a module call picks.
func (r *referent) called() *moduleInstance { return r.in.child(r.Block.Name, r.instance) }

// read returns the part of a resource or data source that the reference reads.
func (r *referent) read() model.Reference {
	// Another resource may name its elements and the parts of its documents differently, so the path ends above those.
	steps := r.rest
	if end := slices.IndexFunc(steps, func(s model.Step) bool { return s == tfconfig.AnyMember || s.Kind == model.ElementStep || s.InDocument }); end >= 0 {
		steps = steps[:end]
	}
	if len(steps) > 0 && steps[0].IsNamed() {
		steps = slices.Concat([]model.Step{{Kind: model.FieldStep, Name: steps[0].Name}}, steps[1:])
	}
	name := r.Block
	name.Module = r.in.module.path
	return model.Reference{Block: name, Instance: r.in.address(name, r.instance), Within: r.in.knownPrefix(), Path: model.NewPath(steps...)}
}

// argument returns what a module's caller writes for a variable. It has no expression if the caller writes nothing.
func (c *Config) argument(in *moduleInstance, name string) spot {
	call := in.module.call
	if call == nil || call.Attributes[name] == nil {
		return spot{}
	}
	return spotOf(call.Attributes[name], c.scopeOf(in.parent, call, in.key))
}

// output returns the value of one of the module's outputs. It has no expression if there is no such output.
func (in *moduleInstance) output(name string) spot {
	if b := in.module.outputBlock(name); b != nil && b.Attributes["value"] != nil {
		return spotOf(b.Attributes["value"], in.top)
	}
	return spot{}
}

// outputIn returns the output that the steps after a module's name pick, or nothing.
func (m *plannedModule) outputIn(steps []model.Step) string {
	if m.call == nil {
		return ""
	}
	if _, steps = splitKey(m.call, steps); len(steps) == 0 {
		return ""
	}
	return steps[0].Name
}

// splitKey takes the instance key off the steps that follow the name of a resource or module.
func splitKey(b *tfconfig.Block, steps []model.Step) (model.Value, []model.Step) {
	keyed := len(steps) > 0 && steps[0].Kind != model.FieldStep
	switch {
	case b.Outlined && !keyed:
		return model.UnknownValue(), steps
	case !b.Outlined && b.Repetition() == nil:
		if keyed && steps[0] == tfconfig.AnyMember {
			steps = steps[1:] // a splat makes a list of one
		}
		return model.Value{}, steps
	case len(steps) == 0 || steps[0] == tfconfig.AnyMember || steps[0].Kind == model.ElementStep:
		return model.UnknownValue(), belowMember(steps)
	}
	text, isIndex := steps[0].Name, steps[0].Kind == model.IndexStep
	if isIndex {
		text = strconv.Itoa(steps[0].Index)
	}
	// An outline does not show count, so there an index stands for it.
	looksCounted := b.Outlined && isIndex
	if looksCounted || b.Attributes["count"] != nil {
		return model.NumberValue(text), steps[1:]
	}
	return model.StringValue(text), steps[1:]
}
