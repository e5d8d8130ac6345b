package eval

import (
	"io/fs"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Revision is a configuration that no plan was made from, such as that of an earlier commit.
type Revision interface {
	Root() Module
	// Open returns the files of a directory, given from the root module with slashes.
	Open(dir string) fs.FS
	// Assignment returns what the variables files set a root variable to, or nil.
	Assignment(name string) *tfconfig.Attribute
}

// Surroundings is what a revision reads besides its files.
type Surroundings struct {
	// Variables has the root module's inputs that come from no file.
	Variables map[string]model.Value
	// Objects has the values of resources and data sources. One that is missing is unknown.
	Objects   model.Objects
	Workspace string
}

// At returns the configuration of a revision. It asks the revision only for what each question needs.
func At(r Revision, around Surroundings) *Config {
	c := newConfig(&model.Plan{Variables: around.Variables, Objects: around.Objects}, newPlannedModule(r.Root(), nil, false), r.Open)
	c.revision, c.workspace = r, around.Workspace
	return c
}

// assignment returns the expression that gives a root variable its value in a revision, or nil.
func (c *Config) assignment(name string) *tfconfig.Attribute {
	if _, given := c.plan.Variables[name]; given || c.revision == nil {
		return nil
	}
	if a := c.revision.Assignment(name); a != nil {
		return a
	}
	return c.root.module.variable(name).Attributes["default"]
}

// Gives reports whether a line, which may be nil, gives a root variable the value that the plan has for it, once both have its type.
func (c *Config) Gives(name string, line *tfconfig.Attribute) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	typed := func(v cty.Value) model.Value { return fromCty(asDeclared(c.root.module.variable(name), v)) }
	return line != nil && typed(valueOf(line.Expr, nil)).Equal(typed(toCty(c.plan.Variables[name])))
}

// Document returns what an attribute's JSON or YAML text is made from, or else unknown. One unknown field makes a
// text unknown as a whole, while here the other fields stay known.
func (c *Config) Document(address model.Address, attribute string) model.Value {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.trace(address, model.AttributePath(attribute))
	if !t.reached() {
		return model.UnknownValue()
	}
	switch e := t.origin.expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		encodes := e.Name == "jsonencode" || e.Name == "yamlencode"
		if encodes && len(e.Args) == 1 {
			return fromCty(c.eval(e.Args[0], t.origin.scope))
		}
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr:
		if reads := c.narrow(t.origin).reads; len(reads) == 1 && c.rendersPolicy(reads[0].Instance) && strings.HasSuffix(reads[0].Path.String(), "json") {
			_, policy := c.policyAt(reads[0].Instance)
			return policy
		}
	}
	return model.UnknownValue()
}

// Has says whether the configuration asks for an instance or output: whether it has the
// block, and whether count and for_each give its key and those of the modules around it.
func (c *Config) Has(address model.Address) model.Presence {
	c.mu.Lock()
	defer c.mu.Unlock()
	in := c.root
	for _, step := range address.ModuleSteps() {
		if presence := c.hasInstance(in, in.module.child(step.Name).call, step.Key); presence != model.Written {
			return presence
		}
		if in = in.child(step.Name, step.Key); !in.module.atHand() {
			return model.MayBeWritten
		}
	}
	return c.hasInstance(in, in.module.block(address.Block()), address.Key())
}

func (c *Config) hasInstance(in *moduleInstance, b *tfconfig.Block, key model.Value) model.Presence {
	if b == nil || (b.Repetition() == nil) != (key.Kind() == model.Absent) {
		return model.NotWritten
	}
	var has cty.Value
	switch enabled := b.Lifecycle("enabled"); {
	case enabled != nil:
		has = c.eval(enabled.Expr, in.top)
	case b.Repetition() == nil:
		has = cty.True
	default:
		has = c.hasKey(in, b, key)
	}
	switch fromCty(has).Reveal() {
	case "true":
		return model.Written
	case "false":
		return model.NotWritten
	}
	return model.MayBeWritten
}

func (c *Config) hasKey(in *moduleInstance, b *tfconfig.Block, key model.Value) cty.Value {
	set := c.keySets.Get(instanceKey{in: in, block: b}, func() map[string]bool {
		keys, known := c.instanceKeys(in, b)
		if !known {
			return nil
		}
		set := make(map[string]bool, len(keys))
		for _, k := range keys {
			set[tfconfig.KeyText(k)] = true
		}
		return set
	})
	if set == nil {
		return cty.DynamicVal
	}
	return cty.BoolVal(set[tfconfig.KeyText(key)])
}
