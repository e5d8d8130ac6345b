package eval

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/funcs"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
	"github.com/zclconf/go-cty/cty"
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
	// seeksSecrets gives ephemeral variables their values, and lets nonsensitive() take its mark off.
	seeksSecrets bool

	// mu guards everything below, all of which is filled in on demand.
	mu           sync.Mutex
	root         *moduleInstance
	changes      func() map[model.Address]*model.Change
	declarations tfconfig.Cache[model.Block, model.Declaration]
	readsInput   tfconfig.Cache[model.Block, bool]
	read         map[blockAttribute]bool
	scopes       tfconfig.Cache[instanceKey, *scope]
	// keySets has the keys of each repeated block, as addresses write them. A set is nil where they are unknown.
	keySets    tfconfig.Cache[instanceKey, map[string]bool]
	uses       tfconfig.Cache[hclsyntax.Expression, *uses]
	evaluated  tfconfig.Cache[scopedExpr, cty.Value]
	objects    tfconfig.Cache[scopedExpr, objectIndex]
	tuples     tfconfig.Cache[scopedExpr, *match.Identities]
	traces     tfconfig.Cache[spotKey, trace]
	terms      tfconfig.Cache[spotKey, term]
	members    tfconfig.Cache[spotKey, map[string]spot]
	expansions tfconfig.Cache[expansionKey, *expansion]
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
	other.Changes = slices.DeleteFunc(slices.Clone(other.Changes), func(change model.Change) bool { return change.Address.Mode() == model.Data })
	return c.OnPlan(&other)
}

// OnOtherLineEndings implements [model.Config]. It is for a Config from [New].
func (c *Config) OnOtherLineEndings() model.Config {
	other := New(c.sources, c.plan)
	other.library.SwapsLineEndings = true
	return other
}

// OnPlan returns the same configuration with another plan. It is for a Config from [New].
func (c *Config) OnPlan(plan *model.Plan) model.Config { return New(c.sources, plan) }

func newConfig(plan *model.Plan, root *plannedModule, open func(dir string) fs.FS) *Config {
	return &Config{
		plan: plan, library: funcs.Library{Open: open}, root: newModuleInstance(root),
		changes: sync.OnceValue(func() map[model.Address]*model.Change { return model.ByAddress(plan.Changes) }),
	}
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
	if change := c.changes()[address]; change != nil {
		setting.Value = markLike(markLike(setting.Value, change.Desired, path.Steps()), change.Live, path.Steps())
	}
	return setting
}

// trace follows a path from the block of an instance or output.
func (c *Config) trace(address model.Address, path model.Path) trace {
	b, found := c.bodyOf(address)
	steps := path.Steps()
	switch {
	case !found:
		return untraceable()
	case address.Mode() == model.Output:
		steps = slices.Concat([]model.Step{{Kind: model.FieldStep, Name: "value"}}, steps)
	case b.block.Outlined && len(steps) > 0 && !b.block.Writes(steps[0].Name) && c.mayBeDynamic(b.block, address, steps[0].Name):
		return untraceable()
	}
	if t, inherited := c.traceInherited(b, address.Type(), steps); inherited {
		return t
	}
	return c.traceBody(b, steps)
}

// mayBeDynamic reports whether what an outlined block seems to lack could be dynamic blocks.
func (c *Config) mayBeDynamic(b *tfconfig.Block, address model.Address, name string) bool {
	change := c.changes()[address]
	if change == nil || len(b.Attributes)+len(b.Blocks) == 0 {
		return true
	}
	value := change.Desired.Get(name)
	if value.Unknown() {
		value = change.Live.Get(name)
	}
	return value.Item(0).Kind() == model.Map
}

// bodyOf returns the block of an instance or output, and whether the configuration has it.
func (c *Config) bodyOf(address model.Address) (b body, found bool) {
	in := c.root.descendant(address.ModuleSteps())
	block := in.module.block(address.Block())
	return body{block, c.scopeOf(in, block, address.Key())}, block != nil
}

// Declaration implements [model.Config].
func (c *Config) Declaration(name model.Block) (model.Declaration, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	in := c.root.anyInstance(name.Module)
	b := in.module.block(name)
	if b == nil {
		return model.Declaration{}, false
	}
	return c.declarations.Get(name, func() model.Declaration { return c.declaration(in, name, b) }), true
}

func (c *Config) declaration(in *moduleInstance, name model.Block, b *tfconfig.Block) model.Declaration {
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
	return d
}
