package eval

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// moduleInstance is one instance of a module, or any of them.
type moduleInstance struct {
	module *plannedModule
	parent *moduleInstance
	// key is absent without count or for_each, and unknown for any instance.
	key model.Value
	// prefix starts the addresses in the instance. It is valid only if exact is set: no key on the way here is unknown.
	prefix string
	exact  bool

	top      *scope
	children tfconfig.Cache[childKey, *moduleInstance]
	values   tfconfig.Cache[valueKey, cty.Value]
}

type childKey struct{ name, key string }

func newModuleInstance(m *plannedModule) *moduleInstance {
	in := &moduleInstance{module: m, exact: true}
	in.top = &scope{in: in}
	return in
}

func (in *moduleInstance) child(name string, key model.Value) *moduleInstance {
	return in.children.Get(childKey{name, tfconfig.KeyText(key)}, func() *moduleInstance {
		child := newModuleInstance(in.module.child(name))
		child.parent, child.key = in, key
		child.prefix, child.exact = in.prefix+tfconfig.ModulePrefix(model.ModuleStep{Name: name, Key: key}), in.exact && !key.Unknown()
		return child
	})
}

func (in *moduleInstance) descendant(steps []model.ModuleStep) *moduleInstance {
	for _, step := range steps {
		in = in.child(step.Name, step.Key)
	}
	return in
}

// anyInstance returns the instance that stands for all those of a module below the root.
func (in *moduleInstance) anyInstance(path model.ModulePath) *moduleInstance {
	parts := strings.Split(string(path), ".")
	for i := 1; i < len(parts); i += 2 {
		key := model.UnknownValue()
		if call := in.module.child(parts[i]).call; call != nil && !call.Outlined && call.Repetition() == nil {
			key = model.Value{}
		}
		in = in.child(parts[i], key)
	}
	return in
}

// address returns the address of a resource instance in the module instance, or zero if either key is unknown.
func (in *moduleInstance) address(name model.Block, key model.Value) model.Address {
	if !in.exact || key.Kind() == model.Unknown {
		return model.Address{}
	}
	name.Module = ""
	address, _ := model.ParseAddress(in.prefix + name.String() + tfconfig.KeyText(key)) // zero if it is none
	return address
}

// knownPrefix starts the addresses in every instance that in stands for.
func (in *moduleInstance) knownPrefix() string {
	for !in.exact {
		in = in.parent
	}
	return in.prefix
}

// scope is where an expression is evaluated: a module instance, and the names bound around the expression.
type scope struct {
	in *moduleInstance
	// outer is nil at the top of a module, where nothing is bound.
	outer *scope
	name  string
	value cty.Value

	role role
	// member leads to the member of the collection that the name iterates over. It has no expression for count.
	member spot
}

// role says what a bound name stands for.
type role uint8

const (
	iteratorRole role = iota // an object with key and value, as each is
	valueRole                // the member itself, in a for expression
	keyRole                  // its key or index
)

// lookup returns the scope that binds a name, or nil.
func (s *scope) lookup(name string) *scope {
	for ; s.outer != nil; s = s.outer {
		if s.name == name {
			return s
		}
	}
	return nil
}

func (s *scope) bind(name string, r role, value cty.Value, member spot) *scope {
	return &scope{in: s.in, outer: s, name: name, role: r, value: value, member: member}
}

func (s *scope) bindIterator(name string, key, value cty.Value, collection spot) *scope {
	pair := cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
	return s.bind(name, iteratorRole, pair, collection.below(tfconfig.KeyStep(key)))
}

type instanceKey struct {
	in    *moduleInstance
	block *tfconfig.Block
	key   string
}

// scopeOf returns the scope of one instance of a resource or module block, with count or each bound.
func (c *Config) scopeOf(in *moduleInstance, b *tfconfig.Block, key model.Value) *scope {
	if b == nil || key.Kind() == model.Absent {
		return in.top
	}
	return c.scopes.Get(instanceKey{in, b, tfconfig.KeyText(key)}, func() *scope { return c.bindInstance(in, b, toCty(key)) })
}

func (c *Config) bindInstance(in *moduleInstance, b *tfconfig.Block, key cty.Value) *scope {
	forEach := b.Attributes["for_each"]
	if b.Outlined {
		// An outline mixes the references of for_each with those of depends_on.
		forEach = b.Attributes["depends_on"]
	}
	if forEach == nil {
		return in.top.bind("count", keyRole, cty.ObjectVal(map[string]cty.Value{"index": key}), spot{})
	}
	collection := c.eval(forEach.Expr, in.top)
	value := key
	if !collection.Type().IsSetType() {
		value = orUnknown(descend(collection, []model.Step{tfconfig.KeyStep(key)}))
	}
	return in.top.bindIterator("each", key, value, spotOf(forEach, in.top))
}

// instanceKeys returns the keys of a repeated block's instances, if they can be worked out.
func (c *Config) instanceKeys(in *moduleInstance, b *tfconfig.Block) (keys []model.Value, known bool) {
	repetition := fromCty(c.eval(b.Repetition().Expr, in.top))
	switch counted := b.Attributes["count"] != nil; {
	case counted:
		return indexesBelow(repetition)
	case repetition.Kind() == model.List:
		return repetition.Items(), !repetition.HoldsUnknown()
	}
	for _, entry := range repetition.Entries() {
		keys = append(keys, model.StringValue(entry.Key))
	}
	return keys, repetition.Kind() == model.Map
}
