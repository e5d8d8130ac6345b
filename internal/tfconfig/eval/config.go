package eval

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/funcs"
	"github.com/tfsift/tfsift/model"
)

// Config is a configuration together with the plan that was made from it.
// It implements [model.Config], and is safe for concurrent use.
type Config struct {
	plan    *model.Plan
	sources *tfconfig.Sources
	library funcs.Library
	// revision is nil for the configuration that the plan was made from.
	revision Revision
	// workspace is empty where it is not known.
	workspace         string
	isOnPreviousState bool

	// mu guards everything below, all of which is filled in on demand.
	mu           sync.Mutex
	root         *moduleInstance
	changes      map[model.Address]*model.Change
	declarations map[model.Block]model.Declaration
	evaluator
	tracer
}

// New joins the sources with a plan. Where the files lack a block or have
// changed since the plan was made, the plan's outline stands in for them.
func New(s *tfconfig.Sources, plan *model.Plan) *Config {
	c := newConfig(plan, newPlannedModule(loaded(s, ""), plan.Outline, s.Saved), s.Open)
	c.sources = s
	return c
}

// OnPreviousState returns the same configuration, in which every reference to a
// resource gives what state held before the refresh. It is for a Config from [New].
func (c *Config) OnPreviousState() model.Config {
	before := *c.plan
	before.Changes = slices.Clone(before.Changes)
	for i := range before.Changes {
		before.Changes[i].Desired = before.Changes[i].Previous
	}
	previous := New(c.sources, &before)
	previous.isOnPreviousState = true
	return previous
}

// OnAnswers implements [model.Config]. It is for a Config from [New].
func (c *Config) OnAnswers(answers model.Objects) model.Config {
	other := *c.plan
	other.Objects = answers
	return c.OnPlan(&other)
}

// OnPlan returns the same configuration with another plan. It is for a Config from [New].
func (c *Config) OnPlan(plan *model.Plan) model.Config { return New(c.sources, plan) }

func newConfig(plan *model.Plan, root *plannedModule, open func(dir string) fs.FS) *Config {
	return &Config{
		plan: plan, library: funcs.Library{Open: open}, root: newModuleInstance(root),
		declarations: map[model.Block]model.Declaration{}, evaluator: newEvaluator(), tracer: newTracer(),
	}
}

// change returns the plan's change to the current object at an address, or nil.
func (c *Config) change(address model.Address) *model.Change {
	if c.changes == nil {
		c.changes = model.ByAddress(c.plan.Changes)
	}
	return c.changes[address]
}

// Setting implements [model.Config].
func (c *Config) Setting(address model.Address, path model.Path) model.Setting {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.trace(address, path)
	setting := model.Setting{Value: fromCty(t.value), Reads: slices.Clip(distinctReads(t.reads)), Partial: t.partial, Source: t.source}
	switch {
	case setting.Value.Unset():
		setting.Presence = model.NotWritten
	case setting.Value.Kind() != model.Unknown || t.reached():
		setting.Presence = model.Written
	}
	setting.Value = c.plan.Secrets.Mark(setting.Value)
	if change := c.change(address); change != nil {
		setting.Value = markLike(markLike(setting.Value, change.Desired, path.Steps()), change.Live, path.Steps())
	}
	return setting
}

// trace follows a path from the block of an instance or output.
func (c *Config) trace(address model.Address, path model.Path) trace {
	in, steps := c.instanceOf(address), path.Steps()
	b := in.module.block(address.Block())
	switch {
	case b == nil:
		return untraceable()
	case address.Mode() == model.Output:
		steps = slices.Concat([]model.Step{{Kind: model.FieldStep, Name: "value"}}, steps)
	case b.Outlined && len(steps) > 0 && !b.Writes(steps[0].Name) && c.mayBeDynamic(b, address, steps):
		return untraceable()
	}
	whole := body{b, c.scopeOf(in, b, address.Key())}
	if t, inherited := c.traceInherited(whole, address.Type(), steps); inherited {
		return t
	}
	return c.traceBody(whole, steps)
}

// mayBeDynamic reports whether what an outlined block seems to lack could be dynamic blocks.
func (c *Config) mayBeDynamic(b *tfconfig.Block, address model.Address, steps []model.Step) bool {
	change := c.change(address)
	if change == nil || len(b.Attributes)+len(b.Blocks) == 0 {
		return true
	}
	desired := change.Desired.Get(steps[0].Name)
	return desired.Kind() == model.Unknown && change.Live.Get(steps[0].Name).Item(0).Kind() == model.Map ||
		desired.Kind() == model.List && desired.Item(0).Kind() == model.Map
}

// instanceOf returns the module instance that holds an address.
func (c *Config) instanceOf(address model.Address) *moduleInstance {
	in := c.root
	for _, step := range address.ModuleSteps() {
		in = in.child(step.Name, step.Key)
	}
	return in
}

// Declaration implements [model.Config].
func (c *Config) Declaration(name model.Block) (model.Declaration, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if d, done := c.declarations[name]; done {
		return d, true
	}
	in := c.root.anyInstance(name.Module)
	b := in.module.block(name)
	if b == nil {
		return model.Declaration{}, false
	}
	ignored, needs := b.Ignored(), in.module.needsOfBlock(name, b)
	d := model.Declaration{Source: b.Location(), IgnoreAll: ignored.All, DependsOn: needs.sorted(name), Partial: needs.partial}
	d.Waits = in.module.waits(name, b)
	for _, entry := range ignored.Entries {
		d.IgnoreChanges = append(d.IgnoreChanges, entry.Path)
	}
	triggers := b.Lifecycle(tfconfig.ReplaceTriggeredBy)
	for _, item := range tfconfig.ListItems(triggers) {
		at := spot{attribute: triggers, expr: item, scope: c.scopeOf(in, b, model.UnknownValue())}
		d.ReplaceTriggeredBy = append(d.ReplaceTriggeredBy, c.follow(at).reads...)
	}
	c.declarations[name] = d
	return d, true
}
